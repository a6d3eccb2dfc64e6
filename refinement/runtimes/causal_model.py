"""Scoring and greedy generation over any runtime, reading a shared start only once."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...core.errors import PodfactsError
from ...core.language_model import Message

CONTEXT_TOKENS = 4096
BATCH_TOKENS = 128  # Also the most rows of logits that exist at once.

_TOKEN_BREAK = "\0"
_LOOKUP_LENGTHS = (4, 3, 2)
_GUESSED_TOKENS = 3  # With the token before them they fill the four rows of llama.cpp's CPU kernels.


class Runtime(Protocol):
    """A loaded model with its tokenizer and one key-value cache."""

    start_tokens: list[int]  # What goes before plain text.
    special_spellings: list[str]

    def encode(self, text: str) -> list[int]:
        """Adds no token, and reads the spelling of a special token as that token."""
        ...

    def decode(self, tokens: Sequence[int]) -> str: ...

    def ends_reply(self, token: int) -> bool: ...

    def chat_prompt(self, messages: Sequence[Message]) -> str: ...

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

    def reply(self, messages: Sequence[Message], max_tokens: int, stop: Sequence[str] = ()) -> str:
        plain = [Message(role=message["role"], content=self._as_plain_text(message["content"])) for message in messages]
        prompt = self._encode(self._runtime.chat_prompt(plain))
        self._check_fits(len(prompt) + max_tokens)
        answer: list[int] = []
        text = ""
        for token in islice(self._greedy_tokens(prompt), max_tokens):
            if self._runtime.ends_reply(token):
                break
            answer.append(token)
            text = self._runtime.decode(answer)
            if stops := [text.index(ending) for ending in stop if ending in text]:
                return text[: min(stops)]
        return text

    def _log_likelihood(self, tokens: list[int], first: int) -> float:
        self._check_fits(len(tokens))
        if len(tokens) <= first:
            return 0.0
        total = 0.0
        for logits, token in zip(self._logits(tokens[:-1], first - 1), tokens[first:], strict=True):
            peak = logits.max()
            total += float(logits[token] - peak - np.log(np.exp(logits - peak).sum()))
        return total

    def _greedy_tokens(self, prompt: list[int]) -> Iterator[int]:
        """Checks a guess at the next few tokens in the same pass, and keeps those the model chose itself."""
        [logits] = self._logits(prompt, len(prompt) - 1)
        tokens, accepted = list(prompt), [int(logits.argmax())]
        while True:
            yield from accepted
            tokens += accepted
            guess = _guess_by_lookup(tokens)[: CONTEXT_TOKENS - len(tokens)]
            chosen = self._read([tokens[-1], *guess], len(tokens) - 1, 1 + len(guess)).argmax(axis=1).tolist()
            accepted = chosen[: _shared_length(guess, chosen) + 1]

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
        """Breaks each spelling of a special token, so that spoken words cannot end or open a message."""
        return self._special.sub(lambda spelling: _TOKEN_BREAK.join(spelling[0]), text)

    def _encode(self, text: str) -> list[int]:
        return [token for piece in text.split(_TOKEN_BREAK) for token in self._runtime.encode(piece)]

    def _check_fits(self, count: int) -> None:
        if count > CONTEXT_TOKENS:
            raise PodfactsError(f"A passage needs {count} tokens, but the LLM reads at most {CONTEXT_TOKENS} at once.")


def _shared_length(left: Sequence[int], right: Sequence[int]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(left), len(right)))


def _guess_by_lookup(tokens: list[int]) -> list[int]:
    """What followed the latest, longest earlier occurrence of the last few tokens."""
    earlier = [end for end in range(len(tokens) - 1, 0, -1) if tokens[end - 1] == tokens[-1]]
    for length in _LOOKUP_LENGTHS:
        for end in earlier:
            if tokens[end - length : end] == tokens[-length:]:
                return tokens[end : end + _GUESSED_TOKENS]
    return []
