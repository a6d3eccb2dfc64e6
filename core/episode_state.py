"""How far an episode has come: what was asked for, what is finished and what failed."""

import os
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from .archive import read_json, write_json
from .failures import FAILURE_SUFFIX, Failure, clear_failure, read_failure
from .files import CLOCK_STEP_NS, write_atomically
from .slots import EPISODE_SLOTS
from .store import Slot, Stamp

_REQUEST = "request.json"
_WITHDRAWN = "withdrawn"

R = TypeVar("R")
_Stamps = dict[str, Stamp]  # By stage.


def source_digest(stamps: Mapping[str, Stamp], source: str) -> str | None:
    """The digest of `stage` or `stage.part`."""
    stage, _, part = source.partition(".")
    stamp = stamps.get(stage)
    return stamp and (stamp.parts.get(part) if part else stamp.digest)


@dataclass
class EpisodeState:
    """A snapshot: make a new one after writing."""

    folder: Path

    @cached_property
    def _files(self) -> set[str]:
        try:
            return set(os.listdir(self.folder))  # noqa: PTH208
        except FileNotFoundError:
            return set()

    def has(self, slot: Slot[Any]) -> bool:
        return slot.file_name in self._files

    @cached_property
    def _results(self) -> tuple[_Stamps, _Stamps]:
        if not self._files:
            return {}, {}
        changed_ns = self.folder.stat().st_ctime_ns
        is_at_rest = time.time_ns() - changed_ns > CLOCK_STEP_NS
        return _remembered_results(str(self.folder), changed_ns) if is_at_rest else _read_results(self.folder)

    @property
    def stamps(self) -> _Stamps:
        return self._results[0]

    @property
    def finished(self) -> _Stamps:
        """The results that fit together. Turns, say, are worthless once their transcript has been made again."""
        return self._results[1]

    def result(self, slot: Slot[R]) -> R | None:
        """None unless it is finished."""
        return slot.read(self.folder) if slot.name in self.finished else None

    @cached_property
    def failures(self) -> list[Failure]:
        """Earliest stage first."""
        stages = (slot.name for slot in EPISODE_SLOTS if slot.name + FAILURE_SUFFIX in self._files)
        return [failure for stage in stages if (failure := read_failure(self.folder, stage))]

    @cached_property
    def requested(self) -> set[str]:
        """The stages that the user has asked for."""
        return (_REQUEST in self._files and read_json(self.folder / _REQUEST, set[str])) or set()

    @property
    def withdrawn(self) -> bool:
        """Nothing more is made for it until the user asks again."""
        return _WITHDRAWN in self._files

    @property
    def given_up(self) -> bool:
        return any(failure.is_lasting for failure in self.failures)

    @property
    def status(self) -> Literal["listed", "waiting", "partial", "done", "failed"]:
        if self.failures:
            return "failed"
        if len(self.finished) == len(EPISODE_SLOTS):
            return "done"
        return "partial" if self.finished else "waiting" if self.requested else "listed"


def record_request(folder: Path, stages: Collection[str]) -> None:
    state = EpisodeState(folder)
    if state.requested != set(stages):
        write_json(folder / _REQUEST, sorted(stages))
    if state.withdrawn:
        (folder / _WITHDRAWN).unlink(missing_ok=True)


def withdraw_request(folder: Path) -> None:
    """Results stay, and so does the request beside them: names that still lack their verification stay withheld."""
    state = EpisodeState(folder)
    write_atomically(folder / _WITHDRAWN, b"")
    if not state.stamps:
        (folder / _REQUEST).unlink(missing_ok=True)
    for failure in state.failures:
        clear_failure(folder, failure.stage)


@lru_cache(maxsize=5000)
def _remembered_results(folder: str, changed_ns: int) -> tuple[_Stamps, _Stamps]:
    """Results are only ever renamed into place, which changes their folder."""
    return _read_results(Path(folder))


def _read_results(folder: Path) -> tuple[_Stamps, _Stamps]:
    stamps = {slot.name: stamp for slot in EPISODE_SLOTS if (stamp := slot.stamp(folder))}
    finished: _Stamps = {}
    for name, stamp in stamps.items():
        if all(source_digest(finished, source) == digest for source, digest in stamp.sources.items()):
            finished[name] = stamp
    return stamps, finished
