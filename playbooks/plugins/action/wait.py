"""The task untild.untild.wait. Its options are described in plugins/modules/wait.py."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from ansible import constants
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display
from ansible.utils.unsafe_proxy import wrap_var

from ..module_utils.command import run_command
from ..module_utils.k8s_auth import CLUSTER_VARIABLES
from ..module_utils.progress import ProgressLines
from ..module_utils.protocol import Json, WaitError
from ..plugin_utils.host import Host, ModuleFailed
from ..plugin_utils.machine import Machine
from ..plugin_utils.report import MAX_LINE, end_of_log, failure_message, one_line
from ..plugin_utils.service import Service
from ..plugin_utils.single_file import default_executable, default_single_file, platform_of
from ..plugin_utils.subject import about_this_host, named_file, reads_cluster

# All other options are the check's parameters.
OWN_OPTIONS = (
    "check",
    "run_on",
    "server",
    "token",
    "ca_path",
    "kubeconfig",
    "credentials",
    "executable",
    "single_file",
)
# untild gives these reasons when it can't use a kubeconfig, a file that the kubeconfig names, or its server.
FILE_OR_PORT = ("NoKubeconfig", "Unreachable")
COLLECTION = Path(__file__).parents[2].resolve()


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        self._variables = task_vars or {}
        self._host = self._variables.get("inventory_hostname", "localhost")
        result: Json
        try:
            result = self._wait()
        except WaitError as error:
            result = {"failed": True, "msg": str(error)}
        except ModuleFailed as error:
            result = error.result
        # Messages quote the cluster, so Ansible must never take them for templates.
        safe: Json = wrap_var({"changed": False, **result})
        return safe

    def _wait(self) -> Json:
        check = self._option("check")
        if check is None:
            raise WaitError("check: is required, as in check=node-ready")
        if "format" in self._task.args:
            raise WaitError("format: is set by the task itself; leave it out")
        params = {key: value for key, value in self._task.args.items() if key not in OWN_OPTIONS}
        if not self._task.no_log:
            params.setdefault("title", f"{self._task.name or check} {self._host}")

        run_on = self._option("run_on", "untild_run_on")
        if run_on not in (None, "controller", "host"):
            raise WaitError("run_on: must be controller or host")
        server = self._server(run_on)
        if run_on is None:
            self._refuse_if_ambiguous(server, check, params)
        if server:
            return self._through_service(server, check, params)
        request = {
            "check": check,
            "params": params,
            "reads_cluster": any(reads_cluster(check, params)),
            "kubeconfig": self._option("kubeconfig"),
            "credentials": self._credentials(),
            "executable": self._option("executable", "untild_executable"),
        }
        return self._on_host(request) if run_on == "host" else self._on_controller(request)

    def _server(self, run_on: str | None) -> str | None:
        """A task that says what only the command can do means the command, even in a play that has a service."""
        is_named = "server" in self._task.args
        for option in ("kubeconfig", "credentials"):
            if option in self._task.args and is_named:
                raise WaitError(f"{option}: a server uses its own; give either server or {option}")
        if run_on == "host" and is_named:
            raise WaitError("server: is called from the controller; leave it out, or set run_on: controller")
        if run_on == "host" or "kubeconfig" in self._task.args or "credentials" in self._task.args:
            return None
        return self._option("server", "untild_url")

    def _refuse_if_ambiguous(self, server: str | None, check: str, params: Json) -> None:
        """Any other task would act on its host or delegate, so the default could answer about the wrong machine."""
        machine = Machine(self, self._host)
        if machine.is_controller() or (server and machine.runs(server)):
            return
        subject = about_this_host(check, params, through_service=bool(server))
        if not subject and machine.is_delegate:
            options = {**self._task.args, "credentials": self._credentials()}
            subject = named_file(check, params, options, self._task_environment())
        if not subject:
            return
        relation = "is delegated to" if machine.is_delegate else "is for"
        other = "the service's machine" if server else "the controller"
        without = " with no server" if "server" in self._task.args else ""
        raise WaitError(
            f"run_on: the task {relation} {machine.name}, so {subject} could mean that host or {other}. "
            f"Set run_on: host{without} for {machine.name}, or run_on: controller for {other}"
        )

    def _through_service(self, server: str, check: str, params: Json) -> Json:
        ignored = list(filter(self._environment().get, CLUSTER_VARIABLES))
        if ignored and any(reads_cluster(check, params)):
            Display().warning(
                f"untild's service answers from its own cluster, which may not be that of {' and '.join(ignored)}"
            )
        ca_path = self._option("ca_path")
        service = Service(server, self._token(), ca_path and self._path(ca_path))
        with ProgressLines(self._show) as on_progress:
            return self._result(service.wait(check, params, on_progress))

    def _on_controller(self, request: Json) -> Json:
        looks_at_machine = not all(reads_cluster(request["check"], request["params"]))

        def place(said: Json) -> str:
            return " (looked on the controller)" if looks_at_machine or said.get("reason") in FILE_OR_PORT else ""

        def show(line: Json) -> None:
            self._show(line, place(line))

        request = {**request, "machine": "the controller", "executable": request["executable"] or default_executable()}
        reply = run_command(request, self._environment(), self._directory(), constants.DEFAULT_LOCAL_TMP, show)
        result = self._result(reply)
        return {**result, "msg": result["msg"] + place(reply)}

    def _on_host(self, request: Json) -> Json:
        named = self._option("single_file", "untild_single_file")
        if named and not platform_of(self._path(named)):
            raise WaitError("single_file: is missing on the controller, or is no program for Linux")
        single_file = self._path(named) if named else default_single_file()
        host = Host(self, self._variables, self._task.delegate_to or self._host)
        reply = host.wait({**request, "machine": "this host"}, single_file, self._show)
        return {**self._result(reply), **host.discovered}

    def _option(self, name: str, variable: str | None = None) -> str | None:
        """An option of the task, or else a variable. An empty one is refused: the default may be another cluster."""
        if name in self._task.args:
            source, value = name, self._task.args[name]
        elif variable and variable in self._variables:
            source, value = variable, self._templar.template(self._variables[variable])
        else:
            return None
        if isinstance(value, (dict, list)):
            raise WaitError(f"{source}: must be text")
        if value is None or not str(value).strip():
            raise WaitError(f"{source}: is empty; is a variable unset?")
        return str(value).strip()

    def _token(self) -> str | None:
        """As in the role untild_wait, an empty token means none."""
        if "token" in self._task.args:
            token = self._task.args["token"]
        else:
            token = self._templar.template(self._variables.get("untild_token"))
        return str(token).strip() if token else None

    def _directory(self) -> str:
        """Where relative paths start. Nobody keeps files beside the collection's own playbooks."""
        of_playbook: str = self._loader.get_basedir()
        return os.getcwd() if Path(of_playbook).resolve() == COLLECTION else of_playbook

    def _path(self, path: str) -> str:
        return os.path.join(self._directory(), os.path.expanduser(path))

    def _credentials(self) -> Json:
        entries: Json = self._task.args.get("credentials", {})
        if not isinstance(entries, Mapping) or not all(isinstance(entry, Mapping) for entry in entries.values()):
            raise WaitError(
                "credentials: must be a map from names to entries, as in {etcd: {target: ..., ca_file: ...}}"
            )
        return entries

    def _task_environment(self) -> dict[str, str]:
        of_task: Json = {}
        self._compute_environment_string(of_task)
        return {name: str(value) for name, value in of_task.items()}

    def _environment(self) -> dict[str, str]:
        """The controller's environment and the task's."""
        return {**os.environ, **self._task_environment()}

    def _show(self, line: Json, place: str = "") -> None:
        if not self._task.no_log:
            # stdout belongs to the callback, which may be writing JSON there.
            Display().display(f"waiting: [{self._host}] {one_line(line['msg'], MAX_LINE)}{place}", stderr=True)

    def _result(self, reply: Json) -> Json:
        if reply["ok"] is True:
            return {"msg": reply["msg"], "reply": reply}
        # Newer Ansible prints the message of a failure even under no_log.
        hidden = f"the outcome was {reply.get('outcome')}; no_log hides the cause"
        failure = {"failed": True, "msg": hidden if self._task.no_log else failure_message(reply)}
        log = end_of_log(reply)
        if log:
            failure["log"] = log
        # Ansible prints all of a failed result, so the long reply is there only for a task that can use it.
        return {**failure, "reply": reply} if self._task.register else failure
