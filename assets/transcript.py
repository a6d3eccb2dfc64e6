from contextlib import suppress

from ..core.records.speech import Transcript
from ..core.settings import language_code
from ..core.slots import TRANSCRIPT
from ..core.store import Summary
from ..speech.transcription.checkpoints import choose_whisper
from ..speech.transcription.coverage import total_s
from ..speech.transcription.transcriber import TRANSCRIPTION_VERSION, transcribe
from ..speech.transcription.whisper import load_whisper
from .stage import Stage
from .workspace import EpisodeWork

_PREVIEW_WORDS = 80


def _transcribe(work: EpisodeWork) -> Transcript:
    whisper = load_whisper(choose_whisper(work.archive, work.settings.asr_model))
    hint = None
    with suppress(ValueError):
        hint = language_code(work.show.language or "")
    return transcribe(work.recording, whisper, work.settings.language, hint)


def _summarise(work: EpisodeWork, transcript: Transcript) -> Summary:
    return {
        "preview": transcript.text(0, _PREVIEW_WORDS),
        "language": transcript.language,
        "words": len(transcript.words),
        "repeats_removed": transcript.repeats_removed,
        "gap_s": round(total_s(transcript.gaps), 1),
    }


transcript = Stage(
    TRANSCRIPT,
    "The words of one episode with their times, from faster-whisper, without loops.",
    version=TRANSCRIPTION_VERSION,
    reads=("audio.content",),
    inputs=lambda work: work.settings.language,
    roles=lambda state: ("transcription",),
    make=_transcribe,
    summarise=_summarise,
)
