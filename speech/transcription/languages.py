"""Which language an episode is in, and which of its passages are in another. Whisper would translate those."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from ...core.records.base import Span
from .coverage import SpeechMap
from .whisper import LANGUAGE_SLICE_S
from .windows import Window

Shares = Mapping[str, float]  # The probability of each language in one slice of a window.

_HINT_WEIGHT = 2.0  # Feeds often carry their host's default tag, so it only settles close calls.
_PLAIN_SHARE = 0.6
_SURE_SHARE = 0.9


def main_language(slices: Sequence[Shares], hint: str | None) -> str:
    votes: Counter[str] = Counter()
    for shares in slices:
        votes.update(shares)
    return max(votes, key=lambda language: votes[language] * (_HINT_WEIGHT if language == hint else 1))


def spans_by_language(window: Window, slices: Sequence[Shares], main: str, speech: SpeechMap) -> dict[str, list[Span]]:
    """The window's speech, each stretch under the language of the slice that holds its middle."""
    labels = _labels(slices, main) if window.duration_s >= LANGUAGE_SLICE_S else [main]
    found: dict[str, list[Span]] = defaultdict(list)
    offset_s = 0.0
    for piece in window.pieces:
        for span in speech.within(piece.start_s, piece.end_s):
            middle_s = offset_s + (span.start_s + span.end_s) / 2 - piece.start_s
            found[labels[min(int(middle_s / LANGUAGE_SLICE_S), len(labels) - 1)]].append(span)
        offset_s += piece.end_s - piece.start_s
    return found


def _labels(slices: Sequence[Shares], main: str) -> list[str]:
    """Another language needs two plain slices in a row, or a sure one. It takes in one unclear slice within it."""
    labels: list[str | None] = []
    for language, group in groupby(slices, lambda shares: _plain_language(shares, main)):
        run = list(group)
        holds = language in (main, None) or len(run) > 1 or run[0][language] > _SURE_SHARE
        labels += [language if holds else None] * len(run)
    neighbours = ({*labels[max(0, index - 1) : index], *labels[index + 1 : index + 2]} for index in range(len(labels)))
    return [label or (len(near) == 1 and near.pop()) or main for label, near in zip(labels, neighbours, strict=True)]


def _plain_language(shares: Shares, main: str) -> str | None:
    """An accent can make the speaker's first language the likeliest, but it does not rule out the main one."""
    likeliest = max(shares, key=shares.__getitem__)
    is_plain = shares[likeliest] > _PLAIN_SHARE and (likeliest == main or shares[likeliest] > 10 * shares.get(main, 0))
    return likeliest if is_plain else None
