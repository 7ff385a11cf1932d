"""What a wait asks about, as far as that depends on the machine that runs it. untild validates the parameters."""

from __future__ import annotations

import contextlib
import ipaddress
import json
import socket
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from ..module_utils.protocol import Json

HOST_CHECKS = ("cgroups-writable", "host-image", "host-node", "host-runtime", "host-static-pods", "systemd-unit")
NETWORK_CHECKS = ("http", "tcp")
KUBECONFIG_VARIABLES = ("UNTILD_KUBECONFIG", "K8S_AUTH_KUBECONFIG", "KUBECONFIG")
LOOPBACK_NAMES = ("localhost", "localhost4", "localhost6", "ip6-localhost")


def _as_list(value: Any) -> list[Any]:
    """untild also takes a list as JSON in a string."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    return list(value) if isinstance(value, (list, tuple)) else [value]


def _parts(check: str, params: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if check not in ("all", "any"):
        yield check, params
        return
    for part in _as_list(params.get("checks")):
        if isinstance(part, Mapping):
            yield from _parts(str(part.get("check")), part)


def host_of(url: str) -> str:
    try:
        return urlsplit(url.strip()).hostname or ""
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    name = host.strip().strip("[]").rstrip(".").lower()
    with contextlib.suppress(OSError, ValueError):
        # This also reads the short forms, such as 127.1.
        name = socket.inet_ntoa(socket.inet_aton(name.removeprefix("::ffff:")))
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name.split(".")[0] in LOOPBACK_NAMES or name.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _targets(check: str, params: Mapping[str, Any]) -> list[str]:
    if check == "http":
        return [host_of(str(params.get("url")))]
    return [host for hosts in _as_list(params.get("host")) for host in str(hosts).split(",")] if check == "tcp" else []


def about_this_host(check: str, params: Json, through_service: bool) -> str | None:
    """In words, the first thing in the wait that means whichever machine answers."""
    for name, part in _parts(check, params):
        # The service itself refuses if it is on another machine than the one expected.
        if name in HOST_CHECKS and not (through_service and part.get("expect_hostname")):
            return f"the check {name}"
        if any(map(is_loopback, _targets(name, part))):
            return f"{name} on loopback"
    return None


def named_file(check: str, params: Json, options: Json, environment: Json) -> str | None:
    """The first option, or variable of the task's environment, that names a kubeconfig or a credential's file."""
    if "kubeconfig" in options:
        return "kubeconfig"
    if any(str(key).endswith("_file") for entry in options["credentials"].values() for key in entry):
        return "a file of credentials"
    # A whole play may share an environment, so only what this wait would read counts.
    variables = list(KUBECONFIG_VARIABLES) if any(reads_cluster(check, params)) else []
    if any("credential" in part for _, part in _parts(check, params)) and not options["credentials"]:
        variables.append("UNTILD_CREDENTIALS")
    return next((name for name in variables if environment.get(name)), None)


def reads_cluster(check: str, params: Json) -> list[bool]:
    """For each part of the wait, whether it reads a cluster. The others look at the machine, or connect from it."""
    return [name not in HOST_CHECKS + NETWORK_CHECKS for name, _ in _parts(check, params)]
