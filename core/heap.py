"""Keeping freed memory in the process while a model runs. Only glibc needs it, and only it has these switches.

glibc hands each large block back to the system, and faulting those in again took a fifth of Whisper's time.
"""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -3, -4, -8
_KEEPING = {_MMAP_MAX: 0, _TRIM_THRESHOLD: 2**31 - 1}
_USUAL = {_MMAP_MAX: 2**16, _MMAP_THRESHOLD: 2**25, _TRIM_THRESHOLD: 2**26}  # Where glibc's own adjustment ends.
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """A thread's own heap cannot keep large blocks. Call this before threads start; child processes inherit it."""
    os.environ.setdefault("MALLOC_ARENA_MAX", "1")
    _set({_ARENA_MAX: 1})


@contextmanager
def keeping_freed_memory() -> Iterator[None]:
    _set(_KEEPING)
    try:
        yield
    finally:
        _set(_USUAL)
        if _GLIBC:
            _GLIBC.malloc_trim(0)


def _set(options: dict[int, int]) -> None:
    if _GLIBC:
        for option, value in options.items():
            _GLIBC.mallopt(option, value)
