"""A wait through an untild service. It uses no proxy and follows no redirect, so the token goes nowhere else."""

from __future__ import annotations

import contextlib
import http.client
import re
import socket
import ssl
import time
from urllib.parse import quote, urlsplit

from ..module_utils.protocol import Json, OnProgress, WaitError, encode, read_reply
from .deadline import fix_deadline

REPEAT_STATUSES = (429, 503)
PAUSE_SECONDS = 1
CONNECT_SECONDS = 10
# How long after the deadline a reply may still come. untild itself needs three.
GRACE_SECONDS = 30
LONGEST_WAIT_SECONDS = 24 * 3600
# With these, the kernel notices within half a minute that the service's machine has gone.
KEEP_ALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}


class TryAgain(WaitError):
    """The call may go better when it is repeated."""

    def __init__(self, message: str, reply: Json | None = None) -> None:
        super().__init__(message)
        self.reply = reply


class UnixConnection(http.client.HTTPConnection):
    def __init__(self, path: str) -> None:
        super().__init__("localhost")
        self.path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(CONNECT_SECONDS)
        self.sock.connect(self.path)


def _keep_alive(sock: socket.socket) -> None:
    if sock.family == socket.AF_UNIX:
        return
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in KEEP_ALIVE.items():
        if hasattr(socket, name):
            sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


class Service:
    def __init__(self, server: str, token: str | None, ca_path: str | None) -> None:
        # Messages quote it. A query is never sent, and may hold a token.
        self.server = server if server.startswith("unix:") else re.split("[?#]", server)[0]
        if "@" in server and not server.startswith("unix:"):
            raise WaitError("server: must be http://HOST:PORT or https://HOST:PORT, with no user or password")
        self.ca_path = ca_path
        self.headers = {"Content-Type": "application/json"}
        if token:
            if not (token.isascii() and token.isprintable()):
                raise WaitError("token: has a line break or another character that cannot be sent")
            self.headers["Authorization"] = f"Bearer {token}"

    def wait(self, check: str, params: Json, on_progress: OnProgress) -> Json:
        """Returns the reply. Until the deadline, it repeats the call after a lost connection, a 429 or a 503."""
        params, deadline = fix_deadline(params)
        body = encode(params)
        # From here on, a step of the wall clock changes nothing.
        end = time.monotonic() + min(deadline - time.time(), LONGEST_WAIT_SECONDS)
        while True:
            try:
                return self._call(check, body, max(0, end - time.monotonic()), on_progress)
            except TryAgain as error:
                if time.monotonic() >= end:
                    if error.reply:
                        return error.reply
                    raise
                on_progress({"msg": f"{error}; trying again"})
                time.sleep(PAUSE_SECONDS)

    def _call(self, check: str, body: bytes, seconds_left: float, on_progress: OnProgress) -> Json:
        connection, prefix = self._connection()
        try:
            with contextlib.closing(connection):
                connection.connect()
                _keep_alive(connection.sock)
                connection.sock.settimeout(seconds_left + GRACE_SECONDS)
                path = f"{prefix}/v1/wait/{quote(check, safe='')}?format=ndjson"
                connection.request("POST", path, body, self.headers)
                response = connection.getresponse()
                reply = read_reply(response, on_progress)
        except ssl.SSLCertVerificationError as error:
            raise WaitError(f"the certificate of {self.server} is not trusted: {error.verify_message}") from None
        except (OSError, http.client.HTTPException) as error:
            raise TryAgain(f"no reply from untild at {self.server}: {error}") from None
        return self._final_reply(response, reply)

    def _final_reply(self, response: http.client.HTTPResponse, reply: Json | None) -> Json:
        if reply:
            # Once progress has begun the status is 200, so a shutdown shows only in the reply.
            if response.status in REPEAT_STATUSES or reply.get("reason") == "ShuttingDown":
                raise TryAgain(reply["msg"], reply)
            return reply
        if response.getheader("Content-Type") == "application/x-ndjson":
            raise TryAgain(f"no reply from untild at {self.server}: the connection was lost")
        message = f"{self.server} answered {response.status}, and not with a reply of untild"
        raise TryAgain(message) if response.status in REPEAT_STATUSES else WaitError(message)

    def _connection(self) -> tuple[http.client.HTTPConnection, str]:
        """A connection that is not open yet, and the path below which untild is served."""
        if self.server.startswith("unix:"):
            return UnixConnection(self.server[len("unix:") :]), ""
        try:
            url = urlsplit(self.server)
            if url.scheme not in ("http", "https") or not url.hostname:
                raise ValueError
            port = url.port or (443 if url.scheme == "https" else 80)
        except ValueError:
            raise WaitError("server: must be http://HOST:PORT, https://HOST:PORT or unix:PATH") from None
        prefix = url.path.rstrip("/")
        if url.scheme == "http":
            return http.client.HTTPConnection(url.hostname, port, timeout=CONNECT_SECONDS), prefix
        try:
            context = ssl.create_default_context(cafile=self.ca_path)
        except OSError as error:
            raise WaitError(f"ca_path: cannot be read on the controller: {error.strerror}") from None
        # From 3.13 on, Python refuses home-made certificates that lack optional extensions, which curl accepts.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return http.client.HTTPSConnection(url.hostname, port, timeout=CONNECT_SECONDS, context=context), prefix
