"""The controller's side of run_on=host. The steps that it asks for are in modules/wait_step.py."""

from __future__ import annotations

import fcntl
import hashlib
from pathlib import Path

from ansible import constants
from ansible.plugins.action import ActionBase

from ..module_utils.checksum import remembered_checksum
from ..module_utils.protocol import Json, OnProgress, WaitError, encode
from .single_file import VERSION, platform_of


class ModuleFailed(Exception):
    """Ansible could not run the module, as when the host has no Python. Its own result says why."""

    def __init__(self, result: Json) -> None:
        super().__init__()
        self.result = result


def _shared_file(purpose: str) -> Path:
    """A private file that all forks of this run of Ansible share. Ansible removes it when the run ends."""
    return Path(constants.DEFAULT_LOCAL_TMP, hashlib.sha256(purpose.encode()).hexdigest())


class Host:
    def __init__(self, action: ActionBase, variables: Json, name: str) -> None:
        self._action = action
        # Mitogen otherwise runs a host's calls one by one in one process, and a wait could miss its turn for too long.
        self._variables = {**variables, "mitogen_task_isolation": "fork"}
        self._name = name
        # Which Python Ansible has found there. The task hands that on, so that the next one need not look again.
        self.discovered: Json = {}

    def wait(self, request: Json, single_file: str | None, show: OnProgress) -> Json:
        """Returns the reply."""
        given: Json = {"request": request, "version": VERSION, "single_file": None}
        if single_file:
            checksum = remembered_checksum(single_file, _shared_file(f"checksum of {single_file}"))
            given["single_file"] = {"checksum": checksum, "platform": platform_of(single_file)}
        state = self._step("start", given)
        if single_file and state.get("needs_copy"):
            self._copy(single_file, given)
            state = self._step("start", given)
        shown = None
        while "directory" in state:
            if state["progress"] != shown:
                shown = state["progress"]
                show(shown)
            state = self._step("follow", {"directory": state["directory"], "shown": shown})
        if "reply" not in state:
            raise WaitError(f"on {self._name}: the copy of untild was removed before it could run")
        reply: Json = state["reply"]
        return reply

    def _copy(self, single_file: str, given: Json) -> None:
        """Forks that share a host take turns, and only the first finds that the copy is missing."""
        action = self._action
        address = str(action._play_context.remote_addr or self._name)
        with open(_shared_file(f"turn at {address}"), "w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            if not self._step("find", given).get("needs_copy"):
                return
            shell = action._connection._shell
            folder = shell.tmpdir or action._make_tmp_path()
            source = action._transfer_file(single_file, shell.join_path(folder, "untild"))
            action._fixup_perms2((folder, source))
            self._step("keep", {"source": source, "checksum": given["single_file"]["checksum"]})

    def _step(self, step: str, given: Json) -> Json:
        arguments = {"step": step, "given": encode(given).decode()}
        result: Json = self._action._execute_module("untild.untild.wait_step", arguments, task_vars=self._variables)
        if result.get("failed"):
            raise ModuleFailed(result)
        if "ansible_facts" in result:
            self.discovered = {"ansible_facts": result["ansible_facts"]}
        if "error" in result:
            raise WaitError(f"on {self._name}: {result['error']}")
        return result
