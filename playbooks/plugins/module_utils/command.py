"""A wait with no service: `untild wait` on this machine, which is the controller or a managed host."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
from typing import Callable, Dict, List, Mapping, Optional

from .current_context import refuse_disagreement
from .k8s_auth import OVERRIDES, cluster_settings
from .paths import Paths
from .progress import ProgressLines
from .protocol import Json, OnProgress, WaitError, encode, read_reply

MAX_ERROR_BYTES = 600
PR_SET_PDEATHSIG = 1


def run_command(request: Json, environment: Mapping[str, str], directory: str, scratch: str, show: OnProgress) -> Json:
    """
    Returns the reply. `request` has the task's executable, check, params, kubeconfig and credentials, the name of the
    machine, and whether the wait reads a cluster. Relative paths start at `directory`.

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
        kubeconfigs = variables.get("UNTILD_KUBECONFIG", variables.get("KUBECONFIG", ""))
        if not request["reads_cluster"] or "UNTILD_CONTEXT" in variables:
            return _run(argv, request, variables, directory, show)
        refuse_disagreement(kubeconfigs)
        reply = _run(argv, request, variables, directory, show)
        # A file may have come during the wait.
        refuse_disagreement(kubeconfigs)
        return reply


def _settings(request: Json, environment: Mapping[str, str], directory: str) -> Json:
    """untild's variables. One that names a file may have the file's contents as its value."""
    paths = Paths(directory)
    settings: Json = {}
    context = request["params"].get("context")
    if request["kubeconfig"]:
        settings["UNTILD_KUBECONFIG"] = paths.several("kubeconfig", request["kubeconfig"])
    elif environment.get("UNTILD_KUBECONFIG"):
        settings["UNTILD_KUBECONFIG"] = paths.several("UNTILD_KUBECONFIG", environment["UNTILD_KUBECONFIG"])
    elif "UNTILD_KUBECONFIG" not in environment:
        settings = cluster_settings(environment, context or environment.get("UNTILD_CONTEXT"), paths)
        if "UNTILD_KUBECONFIG" not in settings and environment.get("KUBECONFIG"):
            settings["KUBECONFIG"] = paths.several("KUBECONFIG", environment["KUBECONFIG"])
    if context:
        settings["UNTILD_CONTEXT"] = str(context)
    if request["credentials"]:
        settings["UNTILD_CREDENTIALS"] = {
            name: {
                key: paths.one(f"credentials.{name}.{key}", str(value)) if key.endswith("_file") else value
                for key, value in entry.items()
            }
            for name, entry in request["credentials"].items()
        }
    return settings


def _write(path: str, contents: Json) -> str:
    with open(path, "wb") as file:
        file.write(encode(contents))
    return path


def _end_with_parent() -> Optional[Callable[[], object]]:
    """What a child runs so that Linux ends it with this thread, even after a SIGKILL."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))


def _run(argv: List[str], request: Json, variables: Dict[str, str], directory: str, show: OnProgress) -> Json:
    with tempfile.TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                argv,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=variables,
                cwd=directory,
                preexec_fn=_end_with_parent(),
            )
        except OSError as error:
            # What can't be run may be no path, so it is not quoted.
            raise WaitError(
                f"cannot run untild on {request['machine']}: {error.strerror}. Install it, or check executable"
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
