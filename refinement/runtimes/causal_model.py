"""Scoring text over any runtime, reading a shared start only once."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...core.errors import PodfactsError

CONTEXT_TOKENS = 4096
BATCH_TOKENS = 128  # Also the most rows of logits that exist at once.

_TOKEN_BREAK = "\0"


class Runtime(Protocol):
    """A loaded model with its tokenizer and one key-value cache."""

    start_tokens: list[int]  # What goes before plain text.
    special_spellings: list[str]

    def encode(self, text: str) -> list[int]:
        """Adds no token, and reads the spelling of a special token as that token."""
        ...

    def read(self, tokens: Sequence[int], position: int, outputs: int) -> NDArray[np.float32]:
        """Replace the cache from `position` on. Returns the logits after the last tokens: (outputs, vocabulary)."""
        ...


class CausalModel:
    """The `LanguageModel` that a runtime makes."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self._name = name
        self._runtime = runtime
        self._cached: list[int] = []
        self._special = re.compile("|".join(map(re.escape, runtime.special_spellings)) or "(?!)")

    def log_likelihoods(self, prefix: str, continuations: Sequence[str]) -> list[float]:
        start, *texts = (
            self._runtime.start_tokens + self._encode(self._as_plain_text(prefix + continuation))
            for continuation in ("", *continuations)
        )
        # A token may span the end of the prefix, so all are scored from where the first of them parts from it.
        first = max(1, min((_shared_length(start, tokens) for tokens in texts), default=0))
        return [self._log_likelihood(tokens, first) for tokens in texts]

    def _log_likelihood(self, tokens: list[int], first: int) -> float:
        self._check_fits(len(tokens))
        if len(tokens) <= first:
            return 0.0
        total = 0.0
        for logits, token in zip(self._logits(tokens[:-1], first - 1), tokens[first:], strict=True):
            peak = logits.max()
            total += float(logits[token] - peak - np.log(np.exp(logits - peak).sum()))
        return total

    def _logits(self, tokens: list[int], first: int) -> Iterator[NDArray[np.float32]]:
        """The logits after each of `tokens[first:]`."""
        for start in range(min(first, _shared_length(self._cached, tokens)), len(tokens), BATCH_TOKENS):
            end = min(start + BATCH_TOKENS, len(tokens))
            # A lone token is rounded differently, which would make results depend on what was cached.
            position = max(0, min(start, end - 2))
            self._cached = tokens[:position]  # All that is left if the batch fails.
            logits = self._read(tokens[position:end], position, max(0, end - max(start, first)))
            self._cached = tokens[:end]
            yield from logits

    def _read(self, tokens: list[int], position: int, outputs: int) -> NDArray[np.float32]:
        try:
            logits = self._runtime.read(tokens, position, outputs)
        except RuntimeError as error:
            raise PodfactsError(f"The LLM {self._name} failed: {error}") from error
        if np.isnan(logits).any():
            raise PodfactsError(f"The LLM {self._name} gave no usable scores: its weights may be damaged.")
        return logits

    def _as_plain_text(self, text: str) -> str:
        """Breaks each spelling of a special token, so that spoken words stay words."""
        return self._special.sub(lambda spelling: _TOKEN_BREAK.join(spelling[0]), text)

    def _encode(self, text: str) -> list[int]:
        return [token for piece in text.split(_TOKEN_BREAK) for token in self._runtime.encode(piece)]

    def _check_fits(self, count: int) -> None:
        if count > CONTEXT_TOKENS:
            raise PodfactsError(f"A passage needs {count} tokens, but the LLM reads at most {CONTEXT_TOKENS} at once.")


def _shared_length(left: Sequence[int], right: Sequence[int]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(left), len(right)))
