"""Refinement measured on dialogues in which one turn's speaker is hidden, with no help from acoustics."""

import math
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import msgspec

from ..core.errors import PodfactsError
from ..core.files import read_text
from ..core.language_model import LanguageModel
from ..core.progress import Progress
from ..core.records.base import Record
from ..core.records.speech import Transcript, Word
from ..core.records.turns import BACKCHANNEL_WORDS, Decision, Identification, Turn
from ..core.settings import language_code
from .refiner import refine
from .window import MASK, Window, window_around

_Text = Annotated[str, msgspec.Meta(pattern=r"\S")]


class MaskedTurn(Record, frozen=True):
    before: tuple[tuple[str, _Text], ...]  # Speaker and text.
    text: _Text
    after: tuple[tuple[str, _Text], ...]
    candidates: Annotated[tuple[str, ...], msgspec.Meta(min_length=2)]
    speaker: str
    dialogue: str = ""
    kind: str = "unknown"
    language: str = "en"

    def episode(self) -> tuple[Transcript, Identification]:
        """A word a second, and a near tie whose candidates sound equally likely. `speaker` has no part in it."""
        words: list[Word] = []
        turns = []
        for voice, text in (*self.before, (None, self.text), *self.after):
            first = len(words)
            words += [Word(second, second + 1, f" {word}") for second, word in enumerate(text.split(), first)]
            even = dict.fromkeys(self.candidates, -math.log(len(self.candidates))) if voice is None else {}
            turns.append(Turn(first, len(words), first, len(words), voice or MASK, voice is None, even))
        return Transcript(self.language, tuple(words)), Identification(tuple(turns), ())

    def window(self) -> Window:
        transcript, identification = self.episode()
        return window_around(transcript, identification.turns, len(self.before))


@dataclass(frozen=True)
class Outcome:
    case: MaskedTurn
    decision: Decision
    without_llm: Decision

    @classmethod
    def of(cls, case: MaskedTurn, llm: LanguageModel, cache_folder: Path) -> "Outcome":
        [decision] = refine(*case.episode(), lambda: llm, cache_folder).decisions
        [without_llm] = refine(*case.episode(), None, cache_folder).decisions
        return cls(case, decision, without_llm)

    @property
    def right(self) -> bool:
        return self.decision.decided and self.decision.voice == self.case.speaker

    @property
    def right_without_llm(self) -> bool:
        return self.without_llm.decided and self.without_llm.voice == self.case.speaker


def evaluate_masked_turns(path: Path, llm: LanguageModel, limit: int | None) -> dict[str, Any]:
    cases = read_masked_turns(path, limit)
    progress, outcomes = Progress("Scoring masked turns", len(cases)), []
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            outcomes.append(Outcome.of(case, llm, Path(scratch)))
            progress.advance()
    return figures(outcomes)


def figures(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Every accuracy counts an undecided case as wrong."""
    settled = [outcome for outcome in outcomes if outcome.decision.settled]
    return {
        "accuracy": _share(outcome.right for outcome in outcomes),
        "n": len(outcomes),
        "by_kind": _accuracy_by(outcomes, lambda case: case.kind),
        "by_language": _accuracy_by(outcomes, lambda case: case.language),
        "rule_accuracy": _share(_by_rule(outcome.case) == outcome.case.speaker for outcome in outcomes),
        "accuracy_without_llm": _share(outcome.right_without_llm for outcome in outcomes),
        "llm_share": _share(bool(outcome.decision.llm_scores) for outcome in outcomes),
        "undecided_share": _share(not outcome.decision.decided for outcome in outcomes),
        "settled_share": _share(outcome.decision.settled for outcome in outcomes),
        "settled_accuracy": _share(outcome.right for outcome in settled) if settled else None,
    }


def read_masked_turns(path: Path, limit: int | None) -> list[MaskedTurn]:
    """The cases of a JSON Lines file. A limit takes the same sample each time, with the kinds in turn."""
    if limit is not None and limit < 1:
        raise PodfactsError(f"The limit must be 1 or more, not {limit}.")
    try:
        lines = read_text(path).encode().splitlines()  # As bytes, because a JSON string may hold U+2028.
    except OSError as error:
        raise PodfactsError(f"Cannot read {path}: {error.strerror}.") from error
    cases = [_parsed(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not cases:
        raise PodfactsError(f"{path} holds no masked turns.")
    random.Random(0).shuffle(cases)
    kinds = defaultdict(list)
    for case in cases:
        kinds[case.kind].append(case)
    return [case for row in zip_longest(*kinds.values()) for case in row if case][:limit]


def _parsed(line: bytes, where: str) -> MaskedTurn:
    try:
        case = msgspec.json.decode(line, type=MaskedTurn)
        language = language_code(case.language)
    except ValueError as error:
        raise PodfactsError(f"{where} is not a masked turn: {error}.") from error
    if case.speaker not in case.candidates or len(set(case.candidates)) < len(case.candidates):
        raise PodfactsError(f"{where}: the candidates must differ, and include the speaker.")
    return msgspec.structs.replace(case, language=language)


def _by_rule(case: MaskedTurn) -> str | None:
    """With no model: the speaker changes after a question and for a few words, and otherwise goes on."""
    previous, said = case.before[-1] if case.before else (None, "")
    if said.rstrip().endswith("?") or len(case.text.split()) <= BACKCHANNEL_WORDS:
        return min(set(case.candidates) - {previous})
    return previous


def _share(truths: Iterable[bool]) -> float:
    return round(fmean(truths), 4)


def _accuracy_by(outcomes: Sequence[Outcome], key: Callable[[MaskedTurn], str]) -> dict[str, float]:
    groups = sorted({key(outcome.case) for outcome in outcomes})
    return {group: _share(outcome.right for outcome in outcomes if key(outcome.case) == group) for group in groups}
