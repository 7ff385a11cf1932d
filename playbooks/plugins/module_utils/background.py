"""
A wait on a managed host. A module can't speak before it ends, so the wait runs in the background, and the controller
follows it in short calls. They meet in a private directory, and the wait ends when that is removed or left alone.
"""

import contextlib
import fcntl
import json
import os
import select
import shutil
import signal
import sys
import tempfile
import time
from typing import Optional

from .command import run_command
from .protocol import Json, WaitError, encode

STDOUT = 1
LOOK_SECONDS = 0.05
# A wait that already holds ends within moments, so a call looks more often at first.
EARLY_LOOK_SECONDS = 0.005
EARLY_SECONDS = 0.5
FOLLOW_SECONDS = 10
# A connection that goes silent tells nobody. The wait ends this long after the last call began.
LEASE_SECONDS = 60


def start(request: Json) -> str:
    """Returns the directory of the new wait."""
    directory = tempfile.mkdtemp(prefix="untild-")
    with open(os.path.join(directory, "lease"), "w") as lease:
        # The child inherits the lock, and holds it for as long as it lives.
        fcntl.flock(lease, fcntl.LOCK_EX)
        if os.fork() == 0:
            try:
                _detach(lease.fileno())
                _supervise(request, directory)
            finally:
                shutil.rmtree(directory, ignore_errors=True)
                os._exit(0)
    return directory


def follow(directory: str, shown: Optional[Json]) -> Json:
    """Returns the wait's `reply` or `error`. If there is none soon, returns its `directory` and latest `progress`."""
    hang_up = select.poll()
    # Under Mitogen, sys.stdout is no file.
    hang_up.register(STDOUT, 0)
    began = time.monotonic()
    pause = EARLY_LOOK_SECONDS
    with contextlib.suppress(FileNotFoundError), open(os.path.join(directory, "lease"), "a") as lease:
        lease.write(".")
        lease.flush()
        while _is_locked(lease.fileno()) and not hang_up.poll(pause * 1000):
            state = _read_state(directory)
            if "progress" not in state:
                shutil.rmtree(directory, ignore_errors=True)
                return state
            waited = time.monotonic() - began
            if state["progress"] != shown or waited > FOLLOW_SECONDS:
                return {**state, "directory": directory}
            if waited > EARLY_SECONDS:
                pause = LOOK_SECONDS
    shutil.rmtree(directory, ignore_errors=True)
    raise WaitError(f"the wait is gone: it was killed, or the controller did not call for {LEASE_SECONDS}s")


def _is_locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def _read_state(directory: str) -> Json:
    try:
        with open(os.path.join(directory, "state"), encoding="utf-8") as file:
            state: Json = json.load(file)
            return state
    except FileNotFoundError:
        return {"progress": None}


def _write_state(directory: str, state: Json) -> None:
    with open(os.path.join(directory, "next"), "wb") as file:
        file.write(encode(state))
    os.replace(file.name, os.path.join(directory, "state"))


def _detach(keep: int) -> None:
    """
    Lets go of the connection, which would otherwise stay open until the wait ends. Mitogen has it on descriptors of its
    own. They are replaced and not closed, since its objects may yet close those numbers.
    """
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor != keep:
            os.dup2(nowhere, descriptor)


def _supervise(request: Json, directory: str) -> None:
    def show(line: Json) -> None:
        _write_state(directory, {"progress": line})

    _exit_when_abandoned(os.path.join(directory, "lease"))
    try:
        reply = run_command(request, os.environ, os.getcwd(), directory, show)
        _write_state(directory, {"reply": reply})
    except (WaitError, OSError) as error:
        _write_state(directory, {"error": str(error)})
    # The directory stays until the controller has fetched the outcome.
    while True:
        signal.pause()


def _exit_when_abandoned(lease: str) -> None:
    """Each call makes the file longer. Its time would not do, since an installer may set the host's clock."""
    size, renewed = 0, time.monotonic()

    def leave(*_signal: object) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        sys.exit()

    def look(*_signal: object) -> None:
        nonlocal size, renewed
        try:
            latest = os.path.getsize(lease)
        except OSError:
            return leave()
        if latest != size:
            size, renewed = latest, time.monotonic()
        if time.monotonic() - renewed > LEASE_SECONDS:
            leave()

    signal.signal(signal.SIGTERM, leave)
    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
