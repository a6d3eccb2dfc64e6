"""Who speaks in each 10 ms frame, and the stored record that is made from it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...core.records.base import Span
from ...core.records.speech import Diarization, SpeakerCount, Speech
from ..activity import runs
from ..features import FRAMES_PER_S

Ints = NDArray[np.intp]
# (frame, rank) numbers of voices. Rank 0 is the main voice, and further ranks are voices that overlap it.
Labels = NDArray[np.int16]

NOBODY = -1


def frames_of(span: Span) -> slice:
    return slice(max(round(span.start_s * FRAMES_PER_S), 0), round(span.end_s * FRAMES_PER_S))


def frame_mask(spans: Sequence[Span], frame_count: int) -> NDArray[np.bool_]:
    mask = np.zeros(frame_count, bool)
    for span in spans:
        mask[frames_of(span)] = True
    return mask


def voice_names(labels: Labels) -> dict[int, str]:
    """The name of each voice's number, in order of first speech."""
    numbers, firsts = np.unique(labels[labels != NOBODY], return_index=True)
    return {number: f"SPEAKER_{place:02d}" for place, number in enumerate(numbers[firsts.argsort()].tolist())}


def to_diarization(labels: Labels, count: SpeakerCount) -> Diarization:
    names = voice_names(labels)
    given = count.at_least == count.at_most == len(names)
    return Diarization(_speech(labels, names), _speech(labels[:, :1], names), "given" if given else "found")


def _speech(labels: Labels, names: dict[int, str]) -> tuple[Speech, ...]:
    found = [
        (first, end, name)
        for number, name in names.items()
        for first, end in runs(np.any(labels == number, axis=1)).tolist()
    ]
    return tuple(Speech(first / FRAMES_PER_S, end / FRAMES_PER_S, name) for first, end, name in sorted(found))
