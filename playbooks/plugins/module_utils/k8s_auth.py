"""The cluster that kubernetes.core would use. The order is that of its module_utils/k8s/client.py, in version 2.4."""

import os
from typing import Mapping, Optional, Tuple

from .paths import Paths
from .protocol import Json

SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount"
OVERRIDES = "UNTILD_KUBECONFIG_OVERRIDES"
# The variables that choose a cluster. The others say how to log in to it.
CLUSTER_VARIABLES = ("K8S_AUTH_KUBECONFIG", "K8S_AUTH_CONTEXT", "K8S_AUTH_HOST")


def cluster_settings(environment: Mapping[str, str], context: Optional[str], paths: Paths) -> Json:
    """untild's variables for the K8S_AUTH_* ones. A file is given by its path, or by its contents."""
    cluster, user = _stanzas(environment, paths)
    has_login = user.get("token") or user.keys() >= {"username", "password"}
    has_certificate = user.keys() >= {"client-certificate", "client-key"}
    if "server" in cluster and (has_login or has_certificate):
        return {"UNTILD_KUBECONFIG": _kubeconfig(context or "K8S_AUTH_HOST", cluster, user)}

    settings: Json = {}
    if environment.get("K8S_AUTH_KUBECONFIG"):
        settings["UNTILD_KUBECONFIG"] = paths.several("K8S_AUTH_KUBECONFIG", environment["K8S_AUTH_KUBECONFIG"])
    if not context and environment.get("K8S_AUTH_CONTEXT"):
        settings["UNTILD_CONTEXT"] = environment["K8S_AUTH_CONTEXT"]
    if not (cluster or user):
        return settings
    pod = None if settings or context else _own_pod(environment)
    if pod:
        settings["UNTILD_KUBECONFIG"] = pod
    return {**settings, OVERRIDES: {"cluster": cluster, "user": user}}


def _stanzas(environment: Mapping[str, str], paths: Paths) -> Tuple[Json, Json]:
    """The variables, as fields of a kubeconfig's cluster and user. None takes out a field that would win otherwise."""

    def variable(*names: str) -> str:
        return next(filter(None, (environment.get(f"K8S_AUTH_{name}") for name in names)), "")

    def text(field: str, value: str) -> Json:
        return {field: value} if value else {}

    def file(field: str, *names: str) -> Json:
        name = next(filter(variable, names), None)
        return {field: paths.one(f"K8S_AUTH_{name}", variable(name)), f"{field}-data": None} if name else {}

    cluster = {
        **text("server", variable("HOST")),
        **text("proxy-url", variable("PROXY")),
        **file("certificate-authority", "CA_CERT", "SSL_CA_CERT"),
    }
    verify = variable("VALIDATE_CERTS", "VERIFY_SSL").lower()
    if verify in ("0", "false", "no"):
        cluster.update({"insecure-skip-tls-verify": True, "certificate-authority": None})
        cluster["certificate-authority-data"] = None
    elif verify:
        cluster["insecure-skip-tls-verify"] = False

    user = {
        **text("username", variable("USERNAME")),
        **text("password", variable("PASSWORD")),
        **text("as", variable("IMPERSONATE_USER")),
        **file("client-certificate", "CLIENT_CERT", "CERT_FILE"),
        **file("client-key", "CLIENT_KEY", "KEY_FILE"),
    }
    if variable("IMPERSONATE_GROUPS"):
        user["as-groups"] = list(filter(None, variable("IMPERSONATE_GROUPS").split(",")))
    if variable("API_KEY"):
        user.update({"token": variable("API_KEY").strip(), "tokenFile": None, "exec": None, "auth-provider": None})
    return cluster, user


def _own_pod(environment: Mapping[str, str]) -> Optional[Json]:
    host, port = environment.get("KUBERNETES_SERVICE_HOST"), environment.get("KUBERNETES_SERVICE_PORT")
    if not (host and port and os.path.exists(f"{SERVICE_ACCOUNT}/token")):
        return None
    address = f"[{host}]" if ":" in host else host
    cluster = {"server": f"https://{address}:{port}", "certificate-authority": f"{SERVICE_ACCOUNT}/ca.crt"}
    return _kubeconfig("pod", cluster, {"tokenFile": f"{SERVICE_ACCOUNT}/token"})


def _kubeconfig(name: str, cluster: Json, user: Json) -> Json:
    return {
        "current-context": name,
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "clusters": [{"name": name, "cluster": cluster}],
        "users": [{"name": name, "user": user}],
    }
