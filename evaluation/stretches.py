"""Several tracks of labelled time, cut wherever any of them changes."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from ..core.records.speech import Speech

Track = Iterable[tuple[float, float, Hashable]]


def track(speech: Iterable[Speech]) -> Track:
    return [(each.start_s, each.end_s, each.voice) for each in speech]


def stretches(*tracks: Track) -> Iterator[tuple[float, float, tuple[frozenset[Any], ...]]]:
    """In order of time: a start, an end, and the labels that each track has in between."""
    edges = [
        edge
        for place, spans in enumerate(tracks)
        for start_s, end_s, label in spans
        if end_s > start_s
        for edge in ((start_s, place, label, 1), (end_s, place, label, -1))
    ]
    active: list[Counter[Hashable]] = [Counter() for _ in tracks]
    reached_s = 0.0
    for time_s, place, label, change in sorted(edges, key=lambda edge: edge[0]):
        if time_s > reached_s and any(active):
            yield reached_s, time_s, tuple(map(frozenset, active))
        active[place] += Counter({label: change})  # Drops the labels that reach zero.
        reached_s = time_s
