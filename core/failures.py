"""What failed and how often, which decides when it is tried again."""

import errno
import os
import time
from contextlib import suppress
from pathlib import Path

from .archive import read_json, write_json
from .errors import describe
from .records.base import Record

FAILURE_SUFFIX = ".failure.json"
PUBLICATION = "_publication"  # What a failed publication is recorded as, beside the ids of shows.
MAX_ATTEMPTS = 5
DIED = "Its process ended without a result: it was killed, or ran out of memory."
INTERRUPTED = describe(KeyboardInterrupt())

_WAIT_S = {3: 6 * 3600, 4: 48 * 3600}  # By attempts, so that a host which is down for a weekend loses nothing.


class Failure(Record, frozen=True):
    stage: str
    message: str
    attempts: int  # Without interruptions and full disks, which say nothing about the work itself.
    at_s: float = 0.0  # Since the epoch.

    @property
    def is_lasting(self) -> bool:
        return self.attempts >= MAX_ATTEMPTS

    @property
    def is_due(self) -> bool:
        """Whether the schedule should try again now."""
        return not self.is_lasting and time.time() >= self.at_s + _WAIT_S.get(self.attempts, 0)


def is_full_disk(message: str) -> bool:
    return any(os.strerror(number) in message for number in (errno.ENOSPC, errno.EDQUOT)) or "disk is full" in message


def read_failure(folder: Path, stage: str) -> Failure | None:
    return read_json(folder / (stage + FAILURE_SUFFIX), Failure)


def record_failure(folder: Path, stage: str, message: str) -> None:
    previous = read_failure(folder, stage)
    attempts = (previous.attempts if previous else 0) + (message != INTERRUPTED and not is_full_disk(message))
    # A disk that cannot take this must not hide the failure itself.
    with suppress(OSError):
        write_json(folder / (stage + FAILURE_SUFFIX), Failure(stage, message, attempts, time.time()))


def clear_failure(folder: Path, stage: str) -> None:
    (folder / (stage + FAILURE_SUFFIX)).unlink(missing_ok=True)
