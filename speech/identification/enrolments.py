"""Speech that the user gave as a sample of a person. Its frames are kept, so it outlives a new background model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.archive import Archive
from ...core.records.base import Record, Span
from ...core.records.speech import SHORTEST_S, Voiceprint
from ...core.store import Slot
from ..recording import Recording
from .background import load_background
from .frames import Frames
from .profiles import Profile, build_profile, pool
from .timeline import STEPS_PER_S


@dataclass(frozen=True)
class EnrolmentClip:
    recording: Recording
    spans: Sequence[Span] | None = None  # Where the person speaks alone. None: all through.
    voiceprints: Sequence[Voiceprint] = ()
    embedding_model: str | None = None


class Sample(Record, frozen=True):
    frames: Frames
    voiceprints: tuple[tuple[float, ...], ...]
    embedding_model: str | None

    @classmethod
    def of(cls, clip: EnrolmentClip) -> "Sample":
        speech = [
            Span(max(heard.start_s, span.start_s), min(heard.end_s, span.end_s))
            for span in ([Span(0, clip.recording.duration_s)] if clip.spans is None else clip.spans)
            for heard in clip.recording.speech
        ]
        vectors = tuple(voiceprint.vector for voiceprint in clip.voiceprints)
        return cls(Frames.of(clip.recording, speech), vectors, clip.embedding_model)


ENROLMENT = Slot("enrolment", tuple[Sample, ...], "msgpack")


def enrolled_profile(samples: Sequence[Sample]) -> Profile | None:
    """Samples too short to stand alone count as one recording."""
    short = [sample for sample in samples if len(sample.frames.steps) < SHORTEST_S * STEPS_PER_S]
    batches = [[sample] for sample in samples if sample not in short] + ([short] if short else [])
    profiles = [profile for batch in batches if (profile := _profile(batch))]
    return pool(profiles) if profiles else None


def _profile(samples: Sequence[Sample]) -> Profile | None:
    frames = np.concatenate([sample.frames.values(slice(None)) for sample in samples])
    model = samples[0].embedding_model
    voiceprints = [vector for sample in samples if sample.embedding_model == model for vector in sample.voiceprints]
    return build_profile(frames, voiceprints, model, load_background())


def enrolment_folder(archive: Archive, enrolment_id: str) -> Path:
    return archive.people_folder / "enrolments" / enrolment_id
