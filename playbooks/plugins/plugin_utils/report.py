"""What the task prints: lines while it waits, and the message of a failure."""

from __future__ import annotations

import json

from ..module_utils.protocol import Json

MAX_LINE = 400
# With what Ansible prints around it, a failure's message stays under 1,000 characters.
MAX_FAILURE = 800
MAX_MSG = 500
MAX_BLOCKER = 160


def _printed_length(text: str) -> int:
    """Ansible prints a result as JSON, where a quote or a backslash takes two characters."""
    return len(json.dumps(text, ensure_ascii=False))


def one_line(text: str, limit: int) -> str:
    line = "".join(character if character.isprintable() else " " for character in text[: limit + 1])
    if _printed_length(line) <= limit:
        return line
    while _printed_length(line + "...") > limit:
        line = line[:-1]
    return line + "..."


def _name(blocker: Json) -> str:
    return "/".join(filter(None, [blocker.get("namespace"), blocker["name"]]))


def failure_message(reply: Json) -> str:
    """untild's message, and then as many blockers as fit."""
    message = one_line(reply["msg"], MAX_MSG)
    blockers = reply.get("blockers") or []
    # The message already tells all about a single blocker.
    if len(blockers) < 2:
        return message
    for shown, blocker in enumerate(blockers):
        text = f"{blocker['kind']} {_name(blocker)}: {blocker['reason']}: {blocker.get('cause') or blocker['message']}"
        longer = f"{message} | {one_line(text, MAX_BLOCKER)}"
        if _printed_length(longer) > MAX_FAILURE:
            return f"{message} | and {len(blockers) - shown} more in the reply"
        message = longer
    return message


def end_of_log(reply: Json) -> list[str]:
    """The last lines of the first container that crashed. untild has already cut them to size."""
    return next((blocker["log"] for blocker in reply.get("blockers") or [] if blocker.get("log")), [])
