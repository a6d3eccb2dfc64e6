"""The figures of an evaluation. Each is a ratio of sums, so it holds alike for a speaker, a group and an episode."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.records.base import Record

Tally = defaultdict[str, float]  # Seconds and words, by what became of them.
Figures = dict[str, float | None]  # Percentages by measure, and None where the references cannot tell.

_RESAMPLES = 2000


@dataclass(frozen=True)
class Measure:
    title: str
    part: str
    whole: str
    at_most: float = 100  # False alarms and inserted words have no bound.


MEASURES = {
    "der": Measure("Diarization error (DER)", "errors", "speech", math.inf),
    "missed": Measure("Missed speech", "missed", "speech"),
    "false_alarm": Measure("False alarm", "false_alarm", "speech", math.inf),
    "confusion": Measure("Confusion", "confusion", "voiced"),
    "confusion_within": Measure("Confusion within the group", "within", "voiced"),
    "confusion_across": Measure("Confusion across groups", "across", "voiced"),
    "der_overlapped": Measure("DER in overlapped speech", "overlapped_errors", "overlapped", math.inf),
    "der_not_overlapped": Measure("DER elsewhere", "single_errors", "single", math.inf),
    "der_of_turns": Measure("DER with refinement's moves", "turn_errors", "speech", math.inf),
    "confusion_of_turns": Measure("Confusion with refinement's moves", "turn_confusion", "voiced"),
    "wer": Measure("Word error (WER)", "word_errors", "words", math.inf),
    "cpwer": Measure("Word error by speaker (cpWER)", "speaker_word_errors", "speaker_words", math.inf),
    "named": Measure("Right name", "named", "nameable"),
    "misnamed": Measure("Wrong name", "misnamed", "checkable"),
    "unnamed": Measure("No name", "unnamed", "nameable"),
    "suggested": Measure("No name, but rightly suggested", "suggested", "nameable"),
}
BY_GROUP_ONLY = ("confusion_within", "confusion_across")


class Estimate(Record, frozen=True):
    """A percentage, and its 95% interval where there are two speakers or more."""

    value: float
    low: float | None = None
    high: float | None = None


def new_tally() -> Tally:
    return defaultdict(float)


def total(tallies: Iterable[Tally]) -> Tally:
    result = new_tally()
    for tally in tallies:
        for key, amount in tally.items():
            result[key] += amount
    return result


def percentage(tally: Tally, measure: Measure) -> float | None:
    whole = tally.get(measure.whole)
    return round(100 * tally.get(measure.part, 0) / whole, 3) if whole else None


def figures(tally: Tally) -> Figures:
    return {name: percentage(tally, measure) for name, measure in MEASURES.items() if name not in BY_GROUP_ONLY}


def estimate(speakers: Sequence[Tally], measure: Measure) -> Estimate | None:
    """Resamples speakers, since one person's errors are not independent of each other.

    A resample's percentiles are too narrow for a handful of speakers, so its spread is widened by Student's t.
    """
    from scipy.special import stdtrit

    scored = [tally for tally in speakers if tally.get(measure.whole)]
    value, count = percentage(total(speakers), measure), len(scored)
    if value is None or count < 2:
        return None if value is None else Estimate(value)
    amounts = np.array([(tally.get(measure.part, 0), tally[measure.whole]) for tally in scored])
    parts, wholes = (np.random.default_rng(0).multinomial(count, [1 / count] * count, _RESAMPLES) @ amounts).T
    reach = float(100 * (parts / wholes).std() * math.sqrt(count / (count - 1)) * stdtrit(count - 1, 0.975))
    return Estimate(value, round(max(0, value - reach), 3), round(min(max(measure.at_most, value), value + reach), 3))
