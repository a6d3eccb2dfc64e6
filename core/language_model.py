"""What refinement and fact extraction ask of a local LLM, whichever runtime serves it."""

from collections.abc import Sequence
from typing import Protocol


class LanguageModel(Protocol):
    """Deterministic. A call that starts like the previous one does not read the shared start again."""

    def log_likelihoods(self, prefix: str, continuations: Sequence[str]) -> list[float]:
        """The natural-log probability of each continuation of plain text."""
        ...
