"""How far an episode has come: what was asked for, what is finished and what failed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from .archive import read_json, write_json
from .records.base import Record
from .slots import EPISODE_SLOTS
from .store import Stamp

_REQUEST = "request.json"
_FAILURE_SUFFIX = ".failure.json"


class Failure(Record, frozen=True):
    stage: str
    message: str
    attempts: int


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
        return {path.name for path in self.folder.iterdir()} if self.folder.is_dir() else set()

    @cached_property
    def stamps(self) -> dict[str, Stamp]:
        found = ((slot.name, slot.stamp(self.folder)) for slot in EPISODE_SLOTS) if self._files else ()
        return {name: stamp for name, stamp in found if stamp}

    @cached_property
    def finished(self) -> dict[str, Stamp]:
        """The results that fit together. Turns, say, are worthless once their transcript has been made again."""
        finished: dict[str, Stamp] = {}
        for name, stamp in self.stamps.items():
            if all(source_digest(finished, source) == digest for source, digest in stamp.sources.items()):
                finished[name] = stamp
        return finished

    @cached_property
    def failures(self) -> list[Failure]:
        """Earliest stage first."""
        names = (slot.name + _FAILURE_SUFFIX for slot in EPISODE_SLOTS)
        found = (read_json(self.folder / name, Failure) for name in names if name in self._files)
        return [failure for failure in found if failure]

    @cached_property
    def requested(self) -> set[str]:
        """The stages that the user has asked for."""
        return (_REQUEST in self._files and read_json(self.folder / _REQUEST, set[str])) or set()

    @property
    def status(self) -> Literal["listed", "waiting", "partial", "done", "failed"]:
        if self.failures:
            return "failed"
        if len(self.finished) == len(EPISODE_SLOTS):
            return "done"
        return "partial" if self.finished else "waiting" if self.requested else "listed"


def record_request(folder: Path, stages: Collection[str]) -> None:
    if EpisodeState(folder).requested != set(stages):
        write_json(folder / _REQUEST, sorted(stages))


def record_failure(folder: Path, stage: str, message: str) -> None:
    path = folder / (stage + _FAILURE_SUFFIX)
    previous = read_json(path, Failure)
    write_json(path, Failure(stage, message, previous.attempts + 1 if previous else 1))


def clear_failure(folder: Path, stage: str) -> None:
    (folder / (stage + _FAILURE_SUFFIX)).unlink(missing_ok=True)
