"""The models of fact extraction. Answers are cached by content, and a model loads only for a missing one."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...core.cache import cached
from ...core.files import digest
from ...core.language_model import LanguageModel
from ...core.records.base import Record
from .pronouns import Question
from .recognizers import Name, Recognizer
from .selector import PROBE, load_selector

_NAMES_VERSION = 1


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]: ...


class Recognition(Record, frozen=True):
    names: list[Name]
    knows_language: bool


class Models:
    """`cache_folder` must be another one for other models."""

    def __init__(
        self,
        cache_folder: Path,
        llm: Callable[[], LanguageModel] | None = None,
        recognizer: Callable[[], Recognizer] | None = None,
        encoder: Callable[[], Encoder] | None = None,
    ) -> None:
        self._folder = cache_folder
        self._llm = llm and cache(llm)
        self._recognizer = recognizer and cache(recognizer)
        self._encoder = encoder and cache(encoder)

    def recognize(self, text: str, language: str) -> Recognition:
        load = self._recognizer
        if load is None or not text.strip():
            return Recognition([], True)
        key = ("names", _NAMES_VERSION, language, text)
        return cached(self._folder, key, Recognition, lambda: Recognition(load().names(text), load().knows(language)))

    def confirms(self, question: Question) -> bool:
        load, key = self._llm, (question.text, question.answers)
        if load is None:
            return False
        return question.is_confirmed(cached(self._folder, key, list[float], lambda: load().log_likelihoods(*key)))

    @cached_property
    def has_fitted_encoder(self) -> bool:
        load = self._encoder
        if load is None:
            return False
        probe = cached(self._folder, (PROBE,), list[float], lambda: load().encode([PROBE])[0].tolist())
        return load_selector().suits(np.array(probe, np.float32))

    def meanings(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        """What the selector makes of each text's vector, which is far smaller to keep than the vector."""
        load = self._encoder
        if load is None or not self.has_fitted_encoder:
            return None
        weights, version = _vector_weights()
        key = ("meanings", version, texts)
        rows = cached(self._folder, key, list[list[float]], lambda: (load().encode(texts) @ weights).round(3).tolist())
        return np.array(rows, np.float32)


@cache
def _vector_weights() -> tuple[NDArray[np.float64], str]:
    weights = load_selector().with_vectors.vectors
    return np.array(weights), digest(weights)
