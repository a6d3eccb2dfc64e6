"""Stage results as files: a one-line stamp, then the result. Whether it is current takes only the stamp."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Generic, Literal, TypeVar

import msgspec

from .errors import PodfactsError
from .files import write_atomically
from .records.base import Record

R = TypeVar("R")

Summary = dict[str, str | int | float | None]


class Stamp(Record, frozen=True):
    fingerprint: str  # Of the inputs, model, settings and code version.
    digest: str  # Of the result. Later stages fingerprint this, so a rerun with the same result stops here.
    model: str | None
    seconds: float
    summary: Summary
    parts: dict[str, str]  # Digests of parts of the result, for stages that read only that part.
    sources: dict[str, str]  # The digests that it was made from, by `stage` or `stage.part`.
    model_versions: dict[str, str]  # By role.


_STAMP = msgspec.json.Decoder(Stamp)


@dataclass(frozen=True)
class Slot(Generic[R]):
    """One kind of result, with one file in each folder that holds it."""

    name: str
    record_type: type[R]
    encoding: Literal["jsonl", "msgpack"] = "jsonl"

    @property
    def file_name(self) -> str:
        return f"{self.name}.{self.encoding}"

    def path(self, folder: Path) -> Path:
        return folder / self.file_name

    def stamp(self, folder: Path) -> Stamp | None:
        """None also for a damaged stamp, so that the result is made again."""
        try:
            # Without pathlib, which would take most of the time of a scan of the archive.
            with open(f"{folder}/{self.file_name}", "rb", buffering=4096) as file:  # noqa: PTH123
                return _STAMP.decode(file.readline())
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def read(self, folder: Path) -> R:
        path = self.path(folder)
        try:
            return self._codec.decode(path.read_bytes().partition(b"\n")[2], type=self.record_type)
        except FileNotFoundError:
            raise PodfactsError(f"{folder.name} has no {self.name} yet.") from None
        except msgspec.DecodeError as error:
            path.replace(path.with_suffix(".damaged"))
            raise PodfactsError(f"{path} was damaged and is set aside. To make it again: podfacts ingest") from error

    def write(
        self,
        folder: Path,
        result: R,
        fingerprint: str,
        *,
        model: str | None = None,
        seconds: float = 0.0,
        summary: Summary | None = None,
        parts: dict[str, str] | None = None,
        sources: dict[str, str] | None = None,
        model_versions: dict[str, str] | None = None,
    ) -> Stamp:
        details = (summary or {}, parts or {}, sources or {}, model_versions or {})
        return self.rewrite(folder, result, Stamp(fingerprint, "", model, round(seconds, 2), *details))

    def rewrite(self, folder: Path, result: R, stamp: Stamp) -> Stamp:
        """Store `result` under `stamp`, with its own digest."""
        body = self._codec.encode(result, order="deterministic")
        stamp = msgspec.structs.replace(stamp, digest=hashlib.sha256(body).hexdigest()[:24])
        write_atomically(self.path(folder), msgspec.json.encode(stamp) + b"\n" + body)
        return stamp

    @property
    def _codec(self) -> ModuleType:
        return msgspec.json if self.encoding == "jsonl" else msgspec.msgpack
