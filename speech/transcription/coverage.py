"""Comparing words with detected speech: Whisper drops whole sentences without any sign of doubt."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from ...core.records.base import Span
from ...core.records.speech import Word

_SHORTEST_GAP_S = 1.2  # Of speech. Anything shorter is usually a breath, a laugh or an "um".
_LONGEST_WORD_S = 1.2


class SpeechMap:
    def __init__(self, speech: Sequence[Span]) -> None:
        self._speech = speech
        self._starts = [span.start_s for span in speech]
        self._ends = [span.end_s for span in speech]

    def within(self, start_s: float, end_s: float) -> list[Span]:
        touching = self._speech[bisect_right(self._ends, start_s) : bisect_left(self._starts, end_s)]
        return [Span(max(span.start_s, start_s), min(span.end_s, end_s)) for span in touching]

    def seconds(self, start_s: float, end_s: float) -> float:
        return sum(span.end_s - span.start_s for span in self.within(start_s, end_s))

    def tighten(self, word: Word) -> Word:
        """Alignment lets a word swallow the pause, or the dropped speech, that comes before it."""
        start_s = max(word.start_s, word.end_s - _LONGEST_WORD_S)
        spoken = self.within(start_s, word.end_s)
        if spoken:
            start_s = max(spoken, key=lambda span: span.end_s - span.start_s).start_s
        return Word(round(start_s, 2), round(word.end_s, 2), word.text)

    def gaps(self, words: Sequence[Word]) -> list[Span]:
        """Stretches between words that hold a good deal of speech."""
        starts = [0.0, *(word.end_s for word in words)]
        ends = [*(word.start_s for word in words), float("inf")]
        holes = (self.within(start_s, end_s) for start_s, end_s in zip(starts, ends, strict=True) if end_s > start_s)
        return [
            Span(spoken[0].start_s, spoken[-1].end_s)
            for spoken in holes
            if sum(span.end_s - span.start_s for span in spoken) >= _SHORTEST_GAP_S
        ]
