"""Comparing words with detected speech: Whisper drops whole sentences without any sign of doubt."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from ...core.records.base import Span
from ...core.records.speech import Word
from .windows import Window

_SHORTEST_GAP_S = 1.0  # Of speech. Anything shorter is usually a breath, a laugh or an "um".
_SHORTEST_HOLE_S = 0.3
_HOLE_REACH_S = 1.0  # Alignment scatters a word or two over dropped speech, which breaks a gap into holes.
_EVERYWHERE = Span(0.0, float("inf"))


class SpeechMap:
    def __init__(self, speech: Sequence[Span]) -> None:
        self._speech = speech
        self._starts = [span.start_s for span in speech]
        self._ends = [span.end_s for span in speech]

    def within(self, start_s: float, end_s: float) -> list[Span]:
        return [Span(max(span.start_s, start_s), min(span.end_s, end_s)) for span in self._touching(start_s, end_s)]

    def seconds(self, start_s: float, end_s: float) -> float:
        return total_s(self.within(start_s, end_s))

    def place(self, word: Word, window: Window) -> Word:
        """From a window's times to the recording's. Alignment lets a word swallow the pause, or the dropped speech,
        that comes before it."""
        span = window.locate(max(word.start_s, word.end_s - _longest_s(word.text)), word.end_s)
        spoken = max(self.within(span.start_s, span.end_s), key=lambda part: part.end_s - part.start_s, default=span)
        return Word(_rounded_down(spoken.start_s), _rounded_down(span.end_s), word.text)

    def gaps(self, words: Sequence[Word], bounds: Span = _EVERYWHERE) -> list[Span]:
        """Stretches that hold a good deal of speech and next to no words."""
        starts = [bounds.start_s, *(word.end_s for word in words)]
        ends = [*(word.start_s for word in words), bounds.end_s]
        groups: list[list[Span]] = []
        for start_s, end_s in zip(starts, ends, strict=True):
            hole = self.within(start_s, end_s) if end_s > start_s else []
            if total_s(hole) < _SHORTEST_HOLE_S:
                continue
            if groups and hole[0].start_s - groups[-1][-1].end_s <= _HOLE_REACH_S:
                groups[-1] += hole
            else:
                groups.append(hole)
        return [Span(holes[0].start_s, holes[-1].end_s) for holes in groups if total_s(holes) >= _SHORTEST_GAP_S]

    def phrases_around(self, gaps: Sequence[Span]) -> list[Span]:
        """Each gap with its neighbouring words, widened to pauses so that it can be replaced without cutting one."""
        phrases: list[Span] = []
        for gap in gaps:
            touching = self._touching(gap.start_s, gap.end_s + _HOLE_REACH_S)
            start_s, end_s = touching[0].start_s, touching[-1].end_s
            if phrases and start_s <= phrases[-1].end_s:
                start_s = phrases.pop().start_s
            phrases.append(Span(start_s, end_s))
        return phrases

    def _touching(self, start_s: float, end_s: float) -> Sequence[Span]:
        return self._speech[bisect_right(self._ends, start_s) : bisect_left(self._starts, end_s)]


def total_s(spans: Iterable[Span]) -> float:
    return sum(span.end_s - span.start_s for span in spans)


def _rounded_down(time_s: float) -> float:
    return int(time_s * 100 + 1e-6) / 100


def _longest_s(text: str) -> float:
    """How long slow speech takes over a word. A digit stands for a whole word, and so does a Chinese character."""
    return 0.35 + 0.09 * len(text.strip(" .,?!").encode()) + 0.35 * sum(map(str.isdigit, text))
