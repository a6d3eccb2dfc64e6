"""What was heard in an episode, before anyone has a name."""

from itertools import pairwise
from typing import Literal

from .base import Record, Span

MAX_HOURS = 24  # Of an episode.
SHORTEST_S = 4  # With less of a voice, nothing can tell whose it is.


class Word(Record, array_like=True, frozen=True):
    start_s: float
    end_s: float
    text: str  # With its leading space, so that joining works in scripts that have none.


class Transcript(Record, frozen=True):
    language: str | None
    words: tuple[Word, ...]  # In order of time.
    gaps: tuple[Span, ...] = ()  # Speech for which no attempt gave trustworthy words.
    repeats_removed: int = 0
    spellings: tuple[str, ...] = ()  # The names and terms that the decoder was given as a hint.

    def text(self, first_word: int = 0, end_word: int | None = None) -> str:
        return "".join(word.text for word in self.words[first_word:end_word]).strip()


class Speech(Record, array_like=True, frozen=True):
    start_s: float
    end_s: float
    voice: str


class VoiceChange(Record, array_like=True, frozen=True):
    first_word: int
    voice: str


class Script(Record, frozen=True):
    """An existing transcript, which stands in for transcription."""

    language: str | None  # As the file states it.
    words: tuple[Word, ...]  # In order of time.
    changes: tuple[VoiceChange, ...]  # The first is at the first word.
    speech: tuple[Speech, ...]  # The cues' own times, with overlap.
    has_speakers: bool  # Otherwise all of it is one voice.
    names: dict[str, str]  # By voice. A label such as "Speaker 2" is no name.
    labels: dict[str, str] = {}  # noqa: RUF012 - By voice, as the file writes them.

    @property
    def word_voices(self) -> list[str]:
        edges = pairwise([*(change.first_word for change in self.changes), len(self.words)])
        return [change.voice for change, edge in zip(self.changes, edges, strict=True) for _ in range(*edge)]


class Audio(Record, frozen=True):
    """Of an episode with a transcript alone, `file` is empty and `sha256` is that of the transcript's times."""

    file: str  # Its name. A download lies in the episode's folder, and a user's own file stays where it is.
    sha256: str
    size_bytes: int
    duration_s: float
    modified_ns: int = 0
    script: Script | None = None
    script_version: tuple[int, int] | None = None  # The size and time of the user's transcript file.


class Voiceprint(Record, frozen=True):
    """A speaker embedding of one voice alone, around one moment."""

    voice: str
    start_s: float
    end_s: float
    vector: tuple[float, ...]


class SpeakerCount(Record, frozen=True):
    at_least: int | None = None
    at_most: int | None = None


class Diarization(Record, frozen=True):
    speech: tuple[Speech, ...]  # By start, with overlap. Voices are SPEAKER_00... in order of first speech.
    exclusive: tuple[Speech, ...]  # By start, one voice at a time.
    count: Literal["given", "found"] = "found"
    voiceprints: tuple[Voiceprint, ...] = ()
    embedding_model: str | None = None  # Voiceprints compare only where this is equal.
    names: dict[str, str] = {}  # noqa: RUF012 - By voice, where an existing transcript names its speakers.

    @property
    def voices(self) -> list[str]:
        return sorted({speech.voice for speech in self.speech})
