"""Progress as log lines, which reach both the terminal and Dagster's run log."""

import logging
import time

log = logging.getLogger(__name__)

_INTERVAL_S = 30


class Progress:
    def __init__(self, task: str, total: int, at_once: int = 1) -> None:
        self._task, self._total, self._at_once, self._done = task, total, at_once, 0
        self._started = self._reported = time.monotonic()

    def advance(self) -> None:
        self._done += 1
        now = time.monotonic()
        # Steps that run side by side end together, so the first of them alone would show a fraction of the pace.
        if self._done % self._at_once == 0 and now - self._reported >= _INTERVAL_S and self._done < self._total:
            self._reported = now
            minutes_left = (now - self._started) / self._done * (self._total - self._done) / 60
            log.info("%s: %d%%, about %.0f min left", self._task, 100 * self._done / self._total, max(1, minutes_left))
