"""Progress as log lines, which reach both the terminal and Dagster's run log."""

import logging
import time

log = logging.getLogger(__name__)

_INTERVAL_S = 30


class Progress:
    def __init__(self, task: str, total: int) -> None:
        self._task, self._total, self._done = task, total, 0
        self._started = self._reported = time.monotonic()

    def advance(self) -> None:
        self._done += 1
        now = time.monotonic()
        if now - self._reported >= _INTERVAL_S and self._done < self._total:
            self._reported = now
            minutes_left = (now - self._started) / self._done * (self._total - self._done) / 60
            log.info("%s: %d%%, about %.0f min left", self._task, 100 * self._done / self._total, max(1, minutes_left))
