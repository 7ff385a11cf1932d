"""A wait with no service: `untild wait` on the controller."""

from __future__ import annotations

import contextlib
import subprocess
import tempfile

from .protocol import Json, OnProgress, WaitError, encode, read_reply

MAX_ERROR_BYTES = 600


def run_command(
    executable: str,
    check: str,
    params: Json,
    environment: dict[str, str],
    directory: str,
    on_progress: OnProgress,
) -> Json:
    """Returns the reply. The parameters go by stdin, since any user of the machine can read a process's arguments."""
    argv = [executable, "wait", "--stdin", "--", check, "format=ndjson"]
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=environment, cwd=directory
            )
        except OSError as error:
            raise WaitError(
                f"cannot run {executable} on the controller: {error.strerror}. Install it, or set executable or server"
            ) from None
        assert process.stdin and process.stdout
        try:
            # If untild refuses a flag it never reads its stdin, and its own message says more than this error.
            with contextlib.suppress(BrokenPipeError), process.stdin:
                process.stdin.write(encode(params))
            reply = read_reply(process.stdout, on_progress)
        finally:
            # It is still running if Ansible has interrupted the task.
            process.terminate()
            process.stdout.close()
            process.wait()
        if reply:
            return reply
        errors.seek(0)
        said = errors.read(MAX_ERROR_BYTES).decode(errors="replace").strip()
        raise WaitError(f"{executable} ended with {process.returncode} and no reply: {said}")
