"""Atomic writes, content hashes and reading text that people saved."""

import codecs
import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from .errors import PodfactsError

CLOCK_STEP_NS = 3 * 10**9  # Two changes this close together may leave a file or folder with the same time.

FileVersion = tuple[int, int]  # Its size and time.


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def digest(*values: object) -> str:
    """A short hash of records and plain values that is the same in every process."""
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:24]


def file_version(path: Path) -> FileVersion | None:
    with suppress(FileNotFoundError):
        found = path.stat()
        return found.st_size, found.st_mtime_ns
    return None


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_text(path: Path) -> str:
    """A text file in UTF-8, UTF-16 or Windows-1252. Guessing among more encodings misreads valid UTF-8."""
    from bs4.dammit import UnicodeDammit

    content = path.read_bytes()
    if not content.removeprefix(codecs.BOM_UTF8):
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    if decoded.unicode_markup is None or decoded.contains_replacement_characters:
        raise PodfactsError(f"{path} is not a text file. If it is one, save it as UTF-8.")
    return decoded.unicode_markup
