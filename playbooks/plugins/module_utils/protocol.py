"""What the command and the service have in common: parameters as JSON, and an answer in format=ndjson."""

import datetime
import json
from typing import Any, Callable, Dict, Iterable, Mapping, Optional

Json = Dict[str, Any]
# It takes a line of progress, which has a `msg` and may have a `reason` and a `brief`.
OnProgress = Callable[[Json], None]


class WaitError(Exception):
    """There is no reply from untild. The message says why."""


def _to_plain(value: object) -> object:
    """YAML's dates, a vault's strings and Ansible's own mappings are unknown to json."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset, range)):
        return list(value)
    return str(value)


def encode(params: Json) -> bytes:
    return json.dumps(params, default=_to_plain).encode()


def read_reply(lines: Iterable[bytes], on_progress: OnProgress) -> Optional[Json]:
    """Passes on each change, and returns the reply. Returns None if the stream ends first, or is not untild's."""
    for line in lines:
        try:
            message = json.loads(line)
        except ValueError:
            return None
        if not isinstance(message, dict) or not isinstance(message.get("msg"), str):
            return None
        if "ok" in message:
            return message
        # The line's time is left out, so that two lines are equal if they say the same.
        on_progress({"msg": message["msg"], "reason": message.get("reason"), "brief": message.get("brief")})
    return None
