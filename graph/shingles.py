"""Fingerprints of a transcript's wording, by which the same text is found in other episodes."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .search.spelling import folded

SHINGLE_WORDS = 8
# Of this many neighbouring shingles the smallest is kept, so two texts that share twelve words share a kept one.
_WINDOW = 5
_WEIGHTS = np.array([pow(0x9E3779B97F4A7C15, power, 1 << 64) for power in range(1, SHINGLE_WORDS + 1)], np.uint64)


def shingles(words: Sequence[str]) -> list[tuple[int, int, int]]:
    """The first word, last word and hash of about a third of all runs of words. Case and punctuation do not count."""
    if len(words) < SHINGLE_WORDS + _WINDOW - 1:
        return []
    runs = sliding_window_view(np.fromiter(map(_word_hash, words), np.uint64), SHINGLE_WORDS)
    hashes = ((runs @ _WEIGHTS) >> 32).astype(np.int32)
    smallest = sliding_window_view(hashes, _WINDOW).argmin(axis=1)
    kept = np.unique(smallest + np.arange(len(smallest)))
    return list(zip(kept.tolist(), (kept + SHINGLE_WORDS - 1).tolist(), hashes[kept].tolist(), strict=True))


@lru_cache(maxsize=1 << 16)
def _word_hash(word: str) -> int:
    return zlib.crc32(re.sub(r"\W", "", folded(word)).encode())
