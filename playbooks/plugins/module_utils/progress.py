"""Which of a wait's many changes are worth a line in the console."""

import threading
from typing import Optional, Tuple

from .protocol import Json, OnProgress

LOOK_SECONDS = 0.2
# A line is held back for this long. The last one says that the check holds, and the reply then comes in its place.
HOLD_SECONDS = 1
PAUSE_SECONDS = 2


class ProgressLines:
    """Shows the latest line when it has changed, at most once every few seconds. No change is lost for good."""

    def __init__(self, show: OnProgress) -> None:
        self._show = show
        # The latest line, and how many lines so far have had a new cause.
        self._latest: Tuple[Optional[Json], int] = (None, 0)
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> OnProgress:
        self._thread.start()
        return self._update

    def __exit__(self, *_error: object) -> None:
        self._stopped.set()
        self._thread.join()

    def _update(self, line: Json) -> None:
        causes = self._latest[1]
        self._latest = (line, causes if line.get("brief") else causes + 1)

    def _run(self) -> None:
        shown, shown_causes = None, -1
        while not self._stopped.wait(LOOK_SECONDS):
            latest, causes = self._latest
            if latest is not None and latest != shown and not self._stopped.wait(HOLD_SECONDS):
                # The brief form leaves out the cause, so it serves only if the line that had it was shown.
                self._show({**latest, "msg": latest["brief"]} if causes == shown_causes else latest)
                shown, shown_causes = latest, causes
                self._stopped.wait(PAUSE_SECONDS)
