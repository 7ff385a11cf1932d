"""What the task prints: lines while it waits, and the message of a failure."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable

from .protocol import Json

# A wait that ends sooner than this prints no progress.
FIRST_LINE_SECONDS = 1
LINE_GAP_SECONDS = 3
MAX_LINE = 400
# With what Ansible prints around it, a failure stays under 1,000 characters.
MAX_FAILURE = 800
MAX_MSG = 500
MAX_BLOCKER = 160


def _printed_length(text: str) -> int:
    """Ansible prints a result as JSON, where a quote or a backslash takes two characters."""
    return len(json.dumps(text, ensure_ascii=False))


def _one_line(text: str, limit: int) -> str:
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
    message = _one_line(reply["msg"], MAX_MSG)
    blockers = reply.get("blockers") or []
    # The message already tells all about a single blocker.
    if len(blockers) < 2:
        return message
    for shown, blocker in enumerate(blockers):
        text = f"{blocker['kind']} {_name(blocker)}: {blocker['reason']}: {blocker.get('cause') or blocker['message']}"
        longer = f"{message} | {_one_line(text, MAX_BLOCKER)}"
        if _printed_length(longer) > MAX_FAILURE:
            return f"{message} | and {len(blockers) - shown} more in the reply"
        message = longer
    return message


class ProgressLines:
    """Shows the latest message when it has changed, at most once every few seconds. No change is lost for good."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._latest: str | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def update(self, message: str) -> None:
        self._latest = message

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        shown = None
        pause = FIRST_LINE_SECONDS
        while not self._stopped.wait(pause):
            latest = self._latest
            pause = FIRST_LINE_SECONDS
            if latest is not None and latest != shown:
                self._show(_one_line(latest, MAX_LINE))
                shown = latest
                pause = LINE_GAP_SECONDS
