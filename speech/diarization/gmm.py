"""The built-in diarizer: MFCCs and a small shipped GMM, with nothing to download. It finds no overlap."""

from collections.abc import Sequence

import numpy as np

from ...core.records.base import Span
from ...core.records.speech import Diarization, SpeakerCount, Voiceprint
from ..music import spoken_spans
from ..recording import Recording
from .channels import follow_channels
from .counting import find_voices, reassigned
from .labels import NOBODY, frame_mask, to_diarization
from .stretches import cut_cells


class GmmDiarizer:
    embedding_model: str | None = None

    def diarize(self, recording: Recording, count: SpeakerCount) -> Diarization:
        labels = np.full((len(recording.mfcc), 1), NOBODY, np.int16)
        spoken = frame_mask(spoken_spans(recording), len(labels))
        if spoken.any():
            cells = cut_cells(recording.mfcc, spoken)
            voices = find_voices(cells.joined(), count)[cells.pieces]
            voices = reassigned(cells, voices, count.at_least or 1)
            labels[spoken, 0] = np.repeat(voices, cells.frames.astype(int))
        return to_diarization(follow_channels(labels, recording.channel_power, count), count)

    def voiceprints(self, recording: Recording, spans: Sequence[Span]) -> tuple[Voiceprint, ...]:
        return ()
