from contextlib import suppress

from ..core.records.speech import Transcript
from ..core.settings import language_code
from ..core.slots import AUDIO, CAST, TRANSCRIPT
from ..core.store import Summary
from ..feeds.transcripts.language import text_language
from ..speech.transcription.checkpoints import choose_whisper
from ..speech.transcription.coverage import total_s
from ..speech.transcription.transcriber import TRANSCRIPTION_VERSION, transcribe
from ..speech.transcription.whisper import load_whisper
from .stage import Stage
from .workspace import EpisodeWork

_PREVIEW_WORDS = 80


def _transcribe(work: EpisodeWork) -> Transcript:
    hint = None
    with suppress(ValueError):
        hint = language_code(work.show.language or "")
    if script := work.read(AUDIO).script:
        text = "".join(word.text for word in script.words)
        return Transcript(work.settings.language or script.language or text_language(text, hint), script.words)
    whisper = load_whisper(choose_whisper(work.archive, work.settings.asr_model))
    return transcribe(work.recording, whisper, work.settings.language, hint, _spellings(work))


def _spellings(work: EpisodeWork) -> list[str]:
    members = work.read(CAST).members if CAST.stamp(work.folder) else ()
    names = (member.name for member in sorted(members, key=lambda member: member.role != "speaks"))
    return list(dict.fromkeys([*work.settings.vocabulary, *names]))


def _inputs(work: EpisodeWork) -> object:
    words = work.script_part("words")
    return (work.settings.language, words) if words else work.settings.language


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
    "The words of one episode with their times, from faster-whisper without loops, or from an existing transcript.",
    version=TRANSCRIPTION_VERSION,
    reads=("audio.content",),
    after=("cast",),
    inputs=_inputs,
    roles=lambda state: () if "words" in state.finished[AUDIO.name].parts else ("transcription",),
    make=_transcribe,
    summarise=_summarise,
)
