"""What refinement and fact extraction ask of a local LLM, whichever runtime serves it."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypedDict


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class LanguageModel(Protocol):
    """Deterministic. A call that starts like the previous one does not read the shared start again."""

    def log_likelihoods(self, prefix: str, continuations: Sequence[str]) -> list[float]:
        """The natural-log probability of each continuation of plain text."""
        ...

    def reply(self, messages: Sequence[Message], max_tokens: int, stop: Sequence[str] = ()) -> str:
        """The greedy answer under the model's chat template."""
        ...
