"""A text's meaning in 48 bytes: the signs of its vector. Each episode keeps its own, so nothing is embedded twice."""

import logging
import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.files import digest, write_atomically
from ...core.models import model_version
from ..vectors import DEFAULT_MODEL, Encoder, choose_vector_model, load_encoder
from ..warehouse.index_schema import CODE_COLUMNS

log = logging.getLogger(__name__)

Code = list[int]  # 64 signs in each.
_BITS = 64 * len(CODE_COLUMNS)


def codes_of(vectors: NDArray[np.float32]) -> list[Code]:
    return np.packbits(_fitted(vectors) > 0, axis=1).view("<u8").tolist()


def similarities(vector: NDArray[np.float32], codes: Sequence[Code]) -> NDArray[np.float32]:
    """Estimates of the cosine between `vector` and those that the codes were made from."""
    signs = np.unpackbits(np.array(codes, "<u8").reshape(-1, len(CODE_COLUMNS)).view(np.uint8), axis=1) * 2.0 - 1
    (fitted,) = _fitted(vector[None])
    return signs @ fitted / np.abs(fitted).sum()


def code_similarity(one: Code, other: Code) -> float:
    """A rougher estimate of the cosine, from two codes."""
    return math.cos(math.pi * sum((a ^ b).bit_count() for a, b in zip(one, other, strict=True)) / _BITS)


def _fitted(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """A longer vector is cut, and a shorter one repeated."""
    return np.take(vectors, np.arange(_BITS), axis=1, mode="wrap")


class Coder:
    """Without its model it still gives the codes that are stored."""

    def __init__(self, archive: Archive, model: str, setting: str, may_load: bool) -> None:
        self._archive, self._model, self._setting, self._may_load = archive, model, setting, may_load
        self.version = digest(model_version(model))[:12]

    @cached_property
    def encoder(self) -> Encoder | None:
        if not self._may_load:
            return None
        try:
            if self._model == DEFAULT_MODEL:
                choose_vector_model(self._archive, self._setting)  # Says so, the first time.
            return load_encoder(self._model)
        except PodfactsError as error:
            log.warning("%s Until it can be had, new episodes are found by their words only.", error)
            return None

    def codes(self, episode_folder: Path, texts: Sequence[str]) -> dict[str, Code] | None:
        """By text, or None if that takes the model and it cannot be had."""
        path = episode_folder / "cache" / f"vectors-{self.version}.msgpack"
        stored: dict[str, Code] = {}
        with suppress(FileNotFoundError, msgspec.DecodeError):
            stored = msgspec.msgpack.decode(path.read_bytes(), type=dict[str, Code])
        keys = {text: digest(text)[:16] for text in texts}
        if new := [text for text, key in keys.items() if key not in stored]:
            if self.encoder is None:
                return None
            stored |= zip(map(keys.__getitem__, new), codes_of(self.encoder.encode(new)), strict=True)
            if episode_folder.exists():  # It may have been removed meanwhile.
                write_atomically(path, msgspec.msgpack.encode(stored))
        return {text: stored[key] for text, key in keys.items()}
