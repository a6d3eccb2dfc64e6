from ..core.files import digest
from ..core.records.speech import Diarization
from ..core.slots import AUDIO, DIARIZATION
from ..core.store import Summary
from ..speech.diarization.diarizers import DIARIZATION_VERSION, choose_diarizer, load_diarizer
from ..speech.identification.frames import FRAMES, store_frames
from .stage import Stage
from .workspace import EpisodeWork


def _diarize(work: EpisodeWork) -> Diarization:
    diarizer = load_diarizer(choose_diarizer(work.archive, work.settings.diarizer))
    result = diarizer.diarize(work.recording, work.settings.speaker_count)
    store_frames(work.folder, work.recording, result, digest(work.read(AUDIO).sha256, result))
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
    inputs=lambda work: work.settings.speaker_count,
    roles=lambda state: ("diarization",),
    companion=FRAMES,
    make=_diarize,
    summarise=_summarise,
)
