"""Packing speech into Whisper's 30-second windows. The encoder costs the same for a full window as for an empty one."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from ...core.records.base import Span
from ..activity import STEP_S
from ..recording import Floats

WINDOW_S = 29.9
_MARGIN_S = 0.25  # Kept around speech, because detection clips soft starts and ends.
_EARLIEST_CUT_S = 24.0


@dataclass(frozen=True)
class Window:
    """Stretches of the recording, played one after the other."""

    pieces: tuple[Span, ...]

    @cached_property
    def _offsets(self) -> list[float]:
        return [0.0, *accumulate(piece.end_s - piece.start_s for piece in self.pieces)]

    @property
    def duration_s(self) -> float:
        return self._offsets[-1]

    def locate(self, start_s: float, end_s: float) -> Span:
        """Where a stretch of the window lies in the recording, within the one piece that holds most of it."""
        offsets = self._offsets
        first, last = (min(bisect_right(offsets, time_s), len(self.pieces)) - 1 for time_s in (start_s, end_s))
        index = max(range(first, last + 1), key=lambda i: min(end_s, offsets[i + 1]) - max(start_s, offsets[i]))
        piece, shift_s = self.pieces[index], self.pieces[index].start_s - offsets[index]
        return Span(*(min(max(time_s + shift_s, piece.start_s), piece.end_s) for time_s in (start_s, end_s)))


def pack(speech: Sequence[Span], probabilities: Floats, duration_s: float) -> list[Window]:
    """Windows that hold all of `speech` once, each cut at the clearest pause near its end."""
    windows: list[Window] = []
    pending: list[Span] = []
    for piece in _with_margins(speech, duration_s):
        pending.append(piece)
        while (window := Window(tuple(pending))).duration_s > WINDOW_S:
            cut_s = _clearest_pause(window, probabilities)
            head = [Span(p.start_s, min(p.end_s, cut_s)) for p in pending if p.start_s < cut_s]
            pending = [Span(max(p.start_s, cut_s), p.end_s) for p in pending if p.end_s > cut_s]
            windows.append(Window(tuple(head)))
    return [*windows, Window(tuple(pending))] if pending else windows


def _with_margins(speech: Sequence[Span], duration_s: float) -> Iterator[Span]:
    current = None
    for span in speech:
        widened = Span(max(0.0, span.start_s - _MARGIN_S), min(duration_s, span.end_s + _MARGIN_S))
        if current and widened.start_s <= current.end_s:
            widened = Span(current.start_s, widened.end_s)
        elif current:
            yield current
        current = widened
    if current:
        yield current


def _clearest_pause(window: Window, probabilities: Floats) -> float:
    """A time in the recording: the last join of two pieces that fits, else the least speech-like moment."""
    ends = accumulate(piece.end_s - piece.start_s for piece in window.pieces)
    joins = [piece.end_s for piece, end in zip(window.pieces, ends, strict=True) if _EARLIEST_CUT_S <= end <= WINDOW_S]
    if joins:
        return joins[-1]
    candidates = window.locate(_EARLIEST_CUT_S, WINDOW_S)
    first, end = int(candidates.start_s / STEP_S) + 1, int(candidates.end_s / STEP_S)
    # Smoothing prefers a breath between phrases to the closure of a consonant.
    smoothed = np.convolve(np.pad(probabilities[first:end], 3, constant_values=1), np.ones(7), "valid")
    return (first + int(smoothed.argmin()) + 0.5) * STEP_S
