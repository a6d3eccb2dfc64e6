"""Speech that the user gave as a sample of a person. Its frames are kept, so it outlives a new background model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...core.archive import Archive
from ...core.records.base import Record, Span
from ...core.records.speech import Voiceprint
from ...core.store import Slot
from ..recording import Recording
from .background import load_background
from .frames import Frames
from .profiles import Profile, build_profile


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

    def profile(self) -> Profile | None:
        return build_profile(self.frames.values(slice(None)), self.voiceprints, self.embedding_model, load_background())


ENROLMENT = Slot("enrolment", tuple[Sample, ...], "msgpack")


def enrolment_folder(archive: Archive, enrolment_id: str) -> Path:
    return archive.people_folder / "enrolments" / enrolment_id
