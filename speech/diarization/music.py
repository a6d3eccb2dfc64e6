"""Dropping the voices that a neural diarizer hears in music."""

from ..activity import runs
from ..music import STEADY_LOUDNESS, spoken_spans
from ..recording import Recording
from .labels import NOBODY, Labels, frame_mask


def without_music(labels: Labels, recording: Recording) -> Labels:
    """pyannote hears voices in music. Drop its steady stretches in which the speech detector finds no speech."""
    spoken = frame_mask(spoken_spans(recording), len(labels))
    result = labels.copy()
    for first, end in (run for voice in range(labels.max(initial=NOBODY) + 1) for run in runs(labels[:, 0] == voice)):
        if not spoken[first:end].any() and recording.mfcc[first:end, 0].std() < STEADY_LOUDNESS:
            result[first:end] = NOBODY
    return result
