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

HOST_CHECKS = ("cgroups-writable", "host-image", "host-static-pods", "systemd-unit")
NETWORK_CHECKS = ("http", "tcp")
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


def asks_about_this_host(check: str, params: Json) -> bool:
    return any(
        name in HOST_CHECKS or any(map(is_loopback, _targets(name, part))) for name, part in _parts(check, params)
    )


def reads_cluster(check: str, params: Json) -> list[bool]:
    """For each part of the wait, whether it reads a cluster. The others look at the machine, or connect from it."""
    return [name not in HOST_CHECKS + NETWORK_CHECKS for name, _ in _parts(check, params)]
