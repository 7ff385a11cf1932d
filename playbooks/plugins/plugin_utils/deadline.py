"""When a wait ends. untild validates timeout and deadline; they are read here only to know when to stop repeating."""

from __future__ import annotations

import datetime
import re
import time

from ..module_utils.protocol import Json

DEFAULT_TIMEOUT = 300
NUMBER = r"\d+\.?\d*|\.\d+"
UNITS = {"ns": 1e-9, "us": 1e-6, "\u00b5s": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
PART = re.compile(f"({NUMBER})({'|'.join(UNITS)})")


def _seconds(duration: str) -> float:
    if re.fullmatch(NUMBER, duration):
        return float(duration)
    if not duration or PART.sub("", duration):
        raise ValueError
    return sum(float(amount) * UNITS[unit] for amount, unit in PART.findall(duration))


def _unix_time(moment: str) -> float:
    if re.fullmatch(NUMBER, moment):
        return float(moment)
    # Before 3.11, Python reads neither "Z" nor every length of fraction.
    parsed = datetime.datetime.fromisoformat(re.sub(r"\.\d+", "", moment.upper()).replace("Z", "+00:00"))
    if parsed.tzinfo is None:
        raise ValueError
    return parsed.timestamp()


def fix_deadline(params: Json) -> tuple[Json, float]:
    """Returns parameters with which a repeated call ends when the first would have, and that end as a Unix time."""
    timeout, deadline = params.get("timeout"), params.get("deadline")
    if timeout is None and deadline is None:
        timeout = DEFAULT_TIMEOUT
    try:
        by_timeout = float("inf") if timeout is None else time.time() + _seconds(str(timeout).strip())
        by_deadline = float("inf") if deadline is None else _unix_time(str(deadline).strip())
    except ValueError:
        # untild will say what is wrong with it.
        return params, time.time()
    if by_deadline <= by_timeout:
        return params, by_deadline
    # The timeout stays, and bounds the wait even where the service's clock is behind this one.
    return {**params, "timeout": timeout, "deadline": round(by_timeout, 3)}, by_timeout
