"""The built-in diarizer: MFCCs and a small shipped GMM, with nothing to download. It finds no overlap."""

from collections.abc import Sequence

import numpy as np

from ...core.records.base import Span
from ...core.records.speech import Diarization, SpeakerCount, Voiceprint
from ..recording import Recording
from .channels import follow_channels
from .counting import find_voices, reassigned
from .labels import NOBODY, Ints, to_diarization
from .music import frames_of, spoken_spans
from .stretches import Stretches
from .voice_space import load_voice_space

PIECE_FRAMES = 150  # Long enough to tell a voice by, and short enough to hold only one.
_CELL_FRAMES = 15  # How finely a change of voice is placed.


class GmmDiarizer:
    embedding_model: str | None = None

    def diarize(self, recording: Recording, count: SpeakerCount) -> Diarization:
        labels = np.full((len(recording.mfcc), 1), NOBODY, np.int16)
        if spans := [np.arange(*frames_of(span).indices(len(labels))) for span in spoken_spans(recording)]:
            cells = _cells(recording, spans)
            voices = find_voices(cells.joined(), count)[cells.pieces]
            voices = reassigned(cells, voices, count.at_least or 1)
            labels[np.concatenate(spans), 0] = np.repeat(voices, cells.frames.astype(int))
        return to_diarization(follow_channels(labels, recording.channel_power, count), count)

    def voiceprints(self, recording: Recording, spans: Sequence[Span]) -> tuple[Voiceprint, ...]:
        return ()


def even_lengths(length: int, about: int) -> Ints:
    """Nearly equal parts of `length`, each of about `about`."""
    parts = max(1, round(length / about))
    return np.diff(np.arange(parts + 1) * length // parts)


def _cells(recording: Recording, spans: list[Ints]) -> Stretches:
    piece_lengths = [length for span in spans for length in even_lengths(len(span), PIECE_FRAMES).tolist()]
    cells_by_piece = [even_lengths(length, _CELL_FRAMES) for length in piece_lengths]
    lengths = np.concatenate(cells_by_piece)
    cuts = np.concatenate([[0], lengths.cumsum()])
    span_starts = np.cumsum([0, *map(len, spans)])
    return Stretches(
        frames=lengths.astype(np.float32),
        sums=load_voice_space().place(recording.mfcc[np.concatenate(spans)], cuts),
        after_pause=np.isin(cuts[:-1], span_starts),
        pieces=np.repeat(np.arange(len(piece_lengths)), [len(cells) for cells in cells_by_piece]),
    )
