"""Refinement measured on dialogues in which one turn's speaker is hidden, with no help from acoustics."""

import math
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import msgspec

from ..core.errors import PodfactsError
from ..core.language_model import LanguageModel
from ..core.records.base import Record
from ..core.records.speech import Transcript, Word
from ..core.records.turns import Identification, Turn
from .refiner import BACKCHANNEL_WORDS, refine
from .window import MASK

_Text = Annotated[str, msgspec.Meta(pattern=r"\S")]


class MaskedTurn(Record, frozen=True):
    before: tuple[tuple[str, _Text], ...]  # Speaker and text.
    text: _Text
    after: tuple[tuple[str, _Text], ...]
    candidates: Annotated[tuple[str, ...], msgspec.Meta(min_length=2)]
    speaker: str
    dialogue: str = ""
    kind: str = "unknown"
    language: str = "unknown"

    def episode(self) -> tuple[Transcript, Identification]:
        """A word a second, and a near tie whose candidates sound equally likely."""
        words: list[Word] = []
        turns = []
        for voice, text in (*self.before, (None, self.text), *self.after):
            first = len(words)
            words += [Word(second, second + 1, f" {word}") for second, word in enumerate(text.split(), first)]
            even = dict.fromkeys(self.candidates, -math.log(len(self.candidates))) if voice is None else {}
            turns.append(Turn(first, len(words), first, len(words), voice or MASK, voice is None, even))
        return Transcript(self.language, tuple(words)), Identification(tuple(turns), ())


@dataclass(frozen=True)
class _Outcome:
    case: MaskedTurn
    right: bool
    settled: bool


def evaluate_masked_turns(
    path: Path,
    llm: LanguageModel,
    limit: int | None,
    cache_folder: Path | None = None,
) -> dict[str, Any]:
    """`accuracy` is the share whose most probable voice is right; one that no voice leads counts as wrong."""
    cases = read_masked_turns(path, limit)
    outcomes = []
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            [decision] = refine(*case.episode(), lambda: llm, cache_folder or Path(scratch)).decisions
            rivals = (share for voice, share in decision.probabilities.items() if voice != case.speaker)
            outcomes.append(_Outcome(case, decision.probabilities[case.speaker] > max(rivals), decision.settled))
    settled = [outcome for outcome in outcomes if outcome.settled]
    return {
        "accuracy": _accuracy(outcomes),
        "n": len(outcomes),
        "by_kind": _accuracy_by(outcomes, lambda case: case.kind),
        "by_language": _accuracy_by(outcomes, lambda case: case.language),
        "rule_accuracy": round(fmean(_by_rule(case) == case.speaker for case in cases), 4),
        "settled_share": round(len(settled) / len(outcomes), 4),
        "settled_accuracy": _accuracy(settled) if settled else None,
    }


def read_masked_turns(path: Path, limit: int | None) -> list[MaskedTurn]:
    """The cases of a JSON Lines file. A limit takes the same sample each time, with the kinds in turn."""
    if limit is not None and limit < 1:
        raise PodfactsError(f"The limit must be 1 or more, not {limit}.")
    try:
        lines = path.read_bytes().splitlines()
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
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise PodfactsError(f"{where} is not a masked turn: {error}.") from error
    if case.speaker not in case.candidates or len(set(case.candidates)) < len(case.candidates):
        raise PodfactsError(f"{where}: the candidates must differ, and include the speaker.")
    return case


def _by_rule(case: MaskedTurn) -> str | None:
    """With no model: the speaker changes after a question and for a few words, and otherwise goes on."""
    previous, said = case.before[-1] if case.before else (None, "")
    if said.rstrip().endswith("?") or len(case.text.split()) <= BACKCHANNEL_WORDS:
        return min(set(case.candidates) - {previous})
    return previous


def _accuracy(outcomes: Sequence[_Outcome]) -> float:
    return round(fmean(outcome.right for outcome in outcomes), 4)


def _accuracy_by(outcomes: Sequence[_Outcome], key: Callable[[MaskedTurn], str]) -> dict[str, float]:
    groups = sorted({key(outcome.case) for outcome in outcomes})
    return {group: _accuracy([outcome for outcome in outcomes if key(outcome.case) == group]) for group in groups}
