"""How an episode's names compare with its feed."""

from typing import Literal

from .base import Record

Verdict = Literal["verified", "resolved_by_refinement", "from_feed", "unchecked", "disputed"]


class Finding(Record, frozen=True):
    severity: Literal["warning", "discrepancy"]
    reason: str  # One sentence that a person can act on.
    voice: str | None = None  # A discrepancy demotes this voice's name to a suggestion.


class Verification(Record, frozen=True):
    verdict: Verdict
    verdict_before_refinement: Verdict
    findings: tuple[Finding, ...] = ()  # After refinement.

    @property
    def disputed_voices(self) -> set[str | None]:
        return {finding.voice for finding in self.findings if finding.severity == "discrepancy"}
