"""The task untild.untild.wait. Its options are described in plugins/modules/wait.py."""

from __future__ import annotations

import os
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.display import Display
from ansible.utils.unsafe_proxy import wrap_var

from ..plugin_utils.command import run_command
from ..plugin_utils.protocol import Json, OnProgress, WaitError
from ..plugin_utils.report import ProgressLines, failure_message
from ..plugin_utils.service import Service

# All other options are the check's parameters.
OWN_OPTIONS = ("check", "server", "token", "ca_path", "kubeconfig", "executable")


class ActionModule(ActionBase):
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        self._variables = task_vars or {}
        host = self._variables.get("inventory_hostname", "localhost")
        progress = ProgressLines(lambda msg: self._show(f"waiting: [{host}] {msg}"))
        result: Json
        try:
            reply = self._wait(host, progress.update)
        except WaitError as error:
            result = {"failed": True, "msg": str(error)}
        else:
            result = self._result(reply)
        finally:
            progress.stop()
        # Messages quote the cluster, so Ansible must never take them for templates.
        safe: Json = wrap_var({"changed": False, **result})
        return safe

    def _wait(self, host: str, on_progress: OnProgress) -> Json:
        check = self._option("check")
        if check is None:
            raise WaitError("check: is required, as in check=node-ready")
        if "format" in self._task.args:
            raise WaitError("format: is set by the task itself; leave it out")
        params = {key: value for key, value in self._task.args.items() if key not in OWN_OPTIONS}
        if not self._task.no_log:
            params.setdefault("title", f"{self._task.name or check} {host}")

        kubeconfig = self._option("kubeconfig")
        if kubeconfig and "server" in self._task.args:
            raise WaitError("kubeconfig: a server uses its own; give either server or kubeconfig")
        # A task that names its kubeconfig means that cluster, even in a play that has a service.
        server = None if kubeconfig else self._option("server", "untild_url")
        if server:
            ca_path = self._option("ca_path")
            service = Service(server, self._token(), ca_path and self._path(ca_path))
            return service.wait(check, params, on_progress)

        executable = os.path.expanduser(self._option("executable", "untild_executable") or "untild")
        environment = self._environment(kubeconfig, params.get("context"))
        return run_command(executable, check, params, environment, self._loader.get_basedir(), on_progress)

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

    def _path(self, path: str) -> str:
        return os.path.join(self._loader.get_basedir(), os.path.expanduser(path))

    def _environment(self, kubeconfig: str | None, context: Any) -> dict[str, str]:
        """The controller's environment and the task's. Flags go here too, which keeps them out of the process list."""
        of_task: Json = {}
        self._compute_environment_string(of_task)
        environment = {**os.environ, **{name: str(value) for name, value in of_task.items()}}
        if kubeconfig:
            environment["UNTILD_KUBECONFIG"] = self._path(kubeconfig)
        if context:
            environment["UNTILD_CONTEXT"] = str(context)
        return environment

    def _show(self, line: str) -> None:
        if not self._task.no_log:
            Display().display(line)

    def _result(self, reply: Json) -> Json:
        if reply["ok"] is True:
            return {"msg": reply["msg"], "reply": reply}
        # Newer Ansible prints the message of a failure even under no_log.
        hidden = f"the outcome was {reply.get('outcome')}; no_log hides the cause"
        failure = {"failed": True, "msg": hidden if self._task.no_log else failure_message(reply)}
        if not self._task.register:
            return failure
        # Ansible prints all of a failed result, except that of a debug task it prints only msg, while it still
        # registers the rest. This changes only the worker's copy of the task, which has now run.
        self._task.action = "ansible.builtin.debug"
        return {**failure, "reply": reply}
