"""What the database was last made from, so that telling whether it is current opens neither it nor the results."""

import os
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ...core.archive import Archive, read_json
from ...core.episode_state import EpisodeState
from ...core.errors import PodfactsError
from ...core.files import CLOCK_STEP_NS, FileVersion, digest, file_version, write_atomically
from ...core.records.base import Record
from ...core.records.feed import Episode, Show
from ...core.slots import FACTS


class Look(Record, array_like=True, frozen=True):
    """At an episode's folder. Results are renamed into it, so it is unchanged for as long as its time is."""

    modified_ns: int | None
    state: str
    has_results: bool
    has_facts: bool
    status: str = ""
    withdrawn: bool = False


class Receipt(Record, frozen=True):
    fingerprint: str = ""
    size_bytes: int = 0
    modified_ns: int = 0
    spare: FileVersion | None = None
    vector_model: str | None = None
    embed_after: float | None = None  # Set while episodes lack vectors: the time from which to try again.
    looks: dict[str, Look] = {}  # noqa: RUF012
    person_ids: tuple[str, ...] = ()

    def describes(self, database: Path) -> bool:
        """False once anyone else has written to it, or it has been copied."""
        return file_version(database) == (self.size_bytes, self.modified_ns)

    def holds_more_than(self, entries: Mapping[str, "Entry"], person_ids: Collection[str]) -> bool:
        """Whether an episode, all of its results or a person has gone since."""
        return any(key not in person_ids for key in self.person_ids) or any(
            key not in entries or (look.has_results and not entries[key].look.has_results)
            for key, look in self.looks.items()
        )


@dataclass(frozen=True)
class Entry:
    show: Show
    episode: Episode
    archive: Archive
    look: Look
    fingerprint: str

    @property
    def folder(self) -> Path:
        return self.archive.episode_folder(self.episode.episode_id)

    @property
    def has_facts(self) -> bool:
        return self.look.has_facts


def load_receipt(archive: Archive) -> Receipt:
    with suppress(PodfactsError):
        return read_json(_path(archive), Receipt) or Receipt()
    return Receipt()


def store_receipt(archive: Archive, receipt: Receipt) -> None:
    write_atomically(_path(archive), msgspec.json.encode(receipt))


def list_entries(archive: Archive, shows: Sequence[Show], looks: Mapping[str, Look]) -> dict[str, Entry]:
    settled_ns, times = time.time_ns() - CLOCK_STEP_NS, {}
    with suppress(FileNotFoundError), os.scandir(archive.episode_folder("")) as folders:
        for folder in folders:
            with suppress(FileNotFoundError):
                found = folder.stat()
                times[folder.name] = max(found.st_mtime_ns, found.st_ctime_ns)
    entries = {}
    for show in shows:
        for episode in show.episodes:
            key = episode.episode_id
            look, modified_ns = looks.get(key), times.get(key, 0)
            if look is None or not look.status or look.modified_ns != modified_ns:
                look = _look(archive.episode_folder(key), modified_ns if modified_ns < settled_ns else None)
            entries[key] = Entry(show, episode, archive, look, digest(show.language, episode, look.state))
    return entries


def _look(folder: Path, modified_ns: int | None) -> Look:
    state = EpisodeState(folder)
    errors = [(failure.stage, failure.message) for failure in state.failures]
    seen = digest(state.finished, errors, state.requested, state.status)
    return Look(modified_ns, seen, bool(state.finished), FACTS.name in state.finished, state.status, state.withdrawn)


def _path(archive: Archive) -> Path:
    return archive.home / "published.json"
