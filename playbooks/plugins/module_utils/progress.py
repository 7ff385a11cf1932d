"""Which of a wait's many changes are worth a line in the console."""

import threading
from typing import Optional

from .protocol import Json, OnProgress

LOOK_SECONDS = 0.2
# A line is held back for this long. The last one says that the check holds, and the reply then comes in its place.
HOLD_SECONDS = 1
PAUSE_SECONDS = 2


class ProgressLines:
    """Shows the latest line when it has changed, at most once every few seconds. No change is lost for good."""

    def __init__(self, show: OnProgress) -> None:
        self._show = show
        self._latest: Optional[Json] = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> OnProgress:
        self._thread.start()
        return self._update

    def __exit__(self, *_error: object) -> None:
        self._stopped.set()
        self._thread.join()

    def _update(self, line: Json) -> None:
        self._latest = line

    def _run(self) -> None:
        shown = None
        while not self._stopped.wait(LOOK_SECONDS):
            latest = self._latest
            if latest is not None and latest != shown and not self._stopped.wait(HOLD_SECONDS):
                self._show(latest)
                shown = latest
                self._stopped.wait(PAUSE_SECONDS)
