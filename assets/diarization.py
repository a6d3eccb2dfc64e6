from ..core.files import digest
from ..core.records.speech import Audio, Diarization, Script
from ..core.slots import AUDIO, DIARIZATION
from ..core.store import Summary
from ..feeds.media import local_path
from ..feeds.transcripts.voices import script_diarization
from ..speech.diarization.diarizers import DIARIZATION_VERSION, choose_diarizer, load_diarizer
from ..speech.identification.frames import FRAMES, Frames, store_frames
from .stage import Stage
from .workspace import EpisodeWork

_UNTRANSCRIBED_END_S = 30


def _diarize(work: EpisodeWork) -> Diarization:
    audio = work.read(AUDIO)
    if audio.script and work.script_part("voices"):
        return _from_script(work, audio, audio.script)
    diarizer = load_diarizer(choose_diarizer(work.archive, work.settings.diarizer))
    result = diarizer.diarize(work.recording, work.settings.speaker_count)
    store_frames(work.folder, work.recording, result, digest(audio.sha256, result))
    return result


def _from_script(work: EpisodeWork, audio: Audio, script: Script) -> Diarization:
    """Voices are learnt only where the times fit the recording. Inserted ads would teach one voice as another."""
    result = script_diarization(script)
    fits = abs(audio.duration_s - script.words[-1].end_s) <= _UNTRANSCRIBED_END_S
    own_file = local_path(work.episode)
    if own_file and own_file.is_file() and not work.has_publishers_transcript and fits:
        store_frames(work.folder, work.recording, result, digest(audio.sha256, result))
    else:
        FRAMES.write(work.folder, Frames.empty(), digest(audio.sha256, result))
    return result


def _summarise(work: EpisodeWork, result: Diarization) -> Summary:
    return {
        "voices": len(result.voices),
        "count": result.count,
        "speech_minutes": round(sum(speech.end_s - speech.start_s for speech in result.exclusive) / 60, 1),
    }


diarization = Stage(
    DIARIZATION,
    "The anonymous voices of one episode, with overlap and without.",
    version=DIARIZATION_VERSION,
    reads=("audio.content",),
    inputs=lambda work: work.script_part("voices") or work.settings.speaker_count,
    roles=lambda state: () if "voices" in state.finished[AUDIO.name].parts else ("diarization",),
    companion=FRAMES,
    make=_diarize,
    summarise=_summarise,
)
