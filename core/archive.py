"""The archive folder: where everything lives, and which format it has."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from .errors import PodfactsError
from .files import write_atomically
from .records.base import Record

FORMAT_VERSION = 1

T = TypeVar("T")


class _Manifest(Record, frozen=True):
    format_version: int


def read_json(path: Path, record_type: type[T]) -> T | None:
    """The stored record, or None if there is none."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=record_type)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise PodfactsError(f"{path} is damaged: {error}.") from error


def write_json(path: Path, record: object) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(record), indent=1))


@dataclass(frozen=True)
class Archive:
    home: Path

    @classmethod
    def at(cls, home: str | Path | None = None) -> "Archive":
        """Where the archive is or would be, without touching it."""
        home = home or os.environ.get("PODFACTS_HOME") or user_data_path("podfacts", appauthor=False)
        return cls(Path(home).expanduser().resolve())

    @classmethod
    def open(cls, home: str | Path | None = None, *, create: bool = True) -> "Archive":
        archive = cls.at(home)
        if archive.home.is_file():
            raise PodfactsError(f"{archive.home} is a file, but an archive is a folder.")
        manifest_path = archive.home / "archive.json"
        manifest = read_json(manifest_path, _Manifest)
        if manifest is None:
            if not create:
                raise PodfactsError(f"There is no archive in {archive.home}. Start one with: podfacts ingest FEED")
            # They will hold the addresses of private feeds, and voiceprints.
            for folder in (archive.shows_folder, archive.people_folder, archive.home / "episodes"):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_json(manifest_path, _Manifest(FORMAT_VERSION))
        elif manifest.format_version > FORMAT_VERSION:
            raise PodfactsError(
                f"{archive.home} has format {manifest.format_version}, and this podfacts reads up to "
                f"{FORMAT_VERSION}. Upgrade podfacts."
            )
        return archive

    @property
    def database(self) -> Path:
        return self.home / "podfacts.duckdb"

    @property
    def settings_file(self) -> Path:
        return self.home / "podfacts.toml"

    @property
    def dagster_home(self) -> Path:
        return self.home / "dagster"

    @property
    def shows_folder(self) -> Path:
        return self.home / "shows"

    @property
    def people_folder(self) -> Path:
        return self.home / "people"

    @property
    def failures_folder(self) -> Path:
        """For what fails outside an episode: a show's feed, or publishing."""
        return self.home / "failures"

    @property
    def locks_folder(self) -> Path:
        return self.home / "locks"

    def episode_folder(self, episode_id: str) -> Path:
        return self.home / f"episodes/{episode_id}"

    def lock(self, name: str) -> BaseFileLock:
        """Held across processes, and released by the system if its holder dies."""
        return FileLock(self.locks_folder / f"{name}.lock")

    def is_locked(self, name: str) -> bool:
        try:
            with self.lock(name).acquire(blocking=False):
                return False
        except Timeout:
            return True
