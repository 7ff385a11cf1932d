"""The machine that Ansible would run a task on: its delegate, or else its host."""

from __future__ import annotations

import re
from typing import Any

from ansible.plugins.action import ActionBase

from .subject import host_of, is_loopback

SSH_ARGUMENTS = ("ssh_args", "ssh_common_args", "ssh_extra_args")
# With one of these, ssh may end up elsewhere than at the address and port that Ansible knows of.
DETOUR = re.compile(r"(^|\s)-[FJp]|(?i:proxy|port|hostname)")


class Machine:
    def __init__(self, action: ActionBase, host: str) -> None:
        self.is_delegate = bool(action._task.delegate_to)
        self.name = str(action._task.delegate_to or host)
        self._connection = action._connection
        self._address = str(self._setting("host") or action._play_context.remote_addr or self.name)

    def is_controller(self) -> bool:
        """
        An inventory may list localhost with no connection, so that Ansible logs in to the controller by SSH. But
        loopback also leads to other machines, as through Vagrant's forwarded ports.
        """
        if self._connection.transport == "local":
            return True
        return (
            self._connection.transport == "ssh"
            and is_loopback(self.name)
            and is_loopback(self._address)
            and str(self._setting("port") or 22) == "22"
            and not any(DETOUR.search(self._setting(name) or "") for name in SSH_ARGUMENTS)
        )

    def runs(self, server: str) -> bool:
        """Whether this is the machine's own service. The controller makes the call, so loopback is the controller."""
        host = host_of(server)
        return not is_loopback(host) and host in (self.name.lower(), self._address.lower())

    def _setting(self, name: str) -> Any:
        return self._connection.get_option(name) if self._connection.transport == "ssh" else None
