"""The end of the task untild.untild.wait that runs on a managed host."""

DOCUMENTATION = r"""
module: wait_step
short_description: Internal to the task untild.untild.wait
description:
  - M(untild.untild.wait) calls this module for I(run_on=host). It is not for playbooks, and may change in any release.
author: The untild project (!UNKNOWN)
options:
  step:
    description: Find untild, keep a copy of the single file, start a wait, or follow it.
    type: str
    required: true
    choices: [find, keep, start, follow]
  given:
    description: What the step needs, as JSON.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Wait on the host, which calls this module
  untild.untild.wait:
    run_on: host
    check: systemd-unit
    unit: kubelet.service
"""

import json

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.background import follow, start
from ..module_utils.program import find_program, keep_copy, version_of
from ..module_utils.protocol import Json, WaitError


def take_step(step: str, given: Json) -> Json:
    """plugin_utils/host.py asks for these steps, each in a call of its own."""
    if step == "follow":
        return follow(given["directory"], given["shown"])
    if step == "keep":
        keep_copy(given["source"], given["checksum"])
        return {}
    executable = given["request"]["executable"] or find_program(given["version"], given["single_file"])
    if not executable:
        return {"needs_copy": True}
    if step == "find":
        return {}
    state = follow(start({**given["request"], "executable": executable}), None)
    if "error" in state and not given["request"]["executable"]:
        # If this host can't run the program at all, this raises an error that names the cause.
        version_of(executable)
    return state


def main() -> None:
    # As one text, the parameters stay out of the host's log, and Ansible does not blank their words in the reply.
    options = {
        "step": {"type": "str", "required": True, "choices": ["find", "keep", "start", "follow"]},
        "given": {"type": "str", "required": True, "no_log": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)
    try:
        module.exit_json(**take_step(module.params["step"], json.loads(module.params["given"])))
    except (WaitError, OSError) as error:
        module.exit_json(error=str(error))


if __name__ == "__main__":
    main()
