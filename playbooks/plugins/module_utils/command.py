"""A wait with no service: `untild wait` on this machine, which is the controller or a managed host."""

import contextlib
import os
import subprocess
import tempfile
from typing import Dict, List, Mapping

from .k8s_auth import OVERRIDES, cluster_settings
from .progress import ProgressLines
from .protocol import Json, OnProgress, WaitError, encode, read_reply

MAX_ERROR_BYTES = 600


def run_command(request: Json, environment: Mapping[str, str], directory: str, scratch: str, show: OnProgress) -> Json:
    """
    Returns the reply. `request` has the task's executable, check, params, kubeconfig and credentials, and the name of
    the machine. Relative paths start at `directory`.

    Any user of a machine can read a process's arguments. So the parameters go by stdin, the flags as variables, and
    credentials in private files below `scratch`, which the caller removes even if this process is killed.
    """
    with tempfile.TemporaryDirectory(dir=scratch) as private:
        variables = dict(environment)
        for name, value in _settings(request, environment, directory).items():
            variables[name] = value if isinstance(value, str) else _write(os.path.join(private, name), value)
        argv = [os.path.expanduser(request["executable"]), "wait", "--stdin", "--", request["check"], "format=ndjson"]
        if OVERRIDES in variables:
            # An older untild refuses the flag, where it would ignore the variable and ask another cluster.
            argv.insert(2, f"--kubeconfig-overrides={variables[OVERRIDES]}")
        return _run(argv, request, variables, directory, show)


def _settings(request: Json, environment: Mapping[str, str], directory: str) -> Json:
    """untild's variables. One that names a file may have the file's contents as its value."""

    def absolute(path: str) -> str:
        return os.path.join(directory, os.path.expanduser(path))

    settings: Json = {}
    context = request["params"].get("context")
    if request["kubeconfig"]:
        settings["UNTILD_KUBECONFIG"] = absolute(request["kubeconfig"])
    elif "UNTILD_KUBECONFIG" not in environment:
        settings = cluster_settings(environment, context or environment.get("UNTILD_CONTEXT"), absolute)
    if context:
        settings["UNTILD_CONTEXT"] = str(context)
    if request["credentials"]:
        settings["UNTILD_CREDENTIALS"] = {
            name: {key: absolute(str(value)) if key.endswith("_file") else value for key, value in entry.items()}
            for name, entry in request["credentials"].items()
        }
    return settings


def _write(path: str, contents: Json) -> str:
    with open(path, "wb") as file:
        file.write(encode(contents))
    return path


def _run(argv: List[str], request: Json, variables: Dict[str, str], directory: str, show: OnProgress) -> Json:
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, env=variables, cwd=directory
            )
        except OSError as error:
            raise WaitError(
                f"cannot run {argv[0]} on {request['machine']}: {error.strerror}. Install it, or set executable"
            ) from None
        assert process.stdin and process.stdout
        try:
            # If untild refuses a flag it never reads its stdin, and its own message says more than this error.
            with contextlib.suppress(BrokenPipeError), process.stdin:
                process.stdin.write(encode(request["params"]))
            with ProgressLines(show) as on_progress:
                reply = read_reply(process.stdout, on_progress)
        finally:
            # It is still running if the task has been interrupted.
            process.terminate()
            process.stdout.close()
            process.wait()
        if reply:
            return reply
        errors.seek(0)
        said = errors.read(MAX_ERROR_BYTES).decode(errors="replace").strip()
        raise WaitError(f"{argv[0]} ended with {process.returncode} and no reply: {said}")
