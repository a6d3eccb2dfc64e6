"""Model answers kept by content, one small file each, so that a killed run resumes where it stopped."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from .files import digest, write_atomically

T = TypeVar("T")


def cached(folder: Path, key_parts: Sequence[object], record_type: type[T], compute: Callable[[], T]) -> T:
    """What `compute` gave for `key_parts`. A missing or damaged answer is computed and stored."""
    path = folder / f"{digest(*key_parts)}.json"
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=record_type)
    answer = compute()
    write_atomically(path, msgspec.json.encode(answer))
    return answer
