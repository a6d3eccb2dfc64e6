import logging
import shutil
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ..core.episode_state import EpisodeState
from ..core.errors import PodfactsError
from ..core.files import FileVersion, digest, file_sha256, file_version
from ..core.records.speech import MAX_HOURS, Audio, Script
from ..core.slots import AUDIO
from ..core.store import Summary
from ..feeds.addresses import is_web
from ..feeds.media import drop_downloads, fetch_media, has_recording, kept_recording, local_path, login_source
from ..feeds.transcripts.reading import SCRIPT_VERSION, download_script, read_script
from .diarization import diarization
from .stage import Stage
from .transcript import transcript
from .workspace import EpisodeWork

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _AudioStage(Stage[Audio]):
    def is_current(self, work: EpisodeWork, state: EpisodeState) -> bool:
        """A download that was dropped is missed only when a stage has to listen to it again."""
        if not super().is_current(work, state):
            return False
        if not is_web(work.episode.media) or _is_kept(work):
            return True
        given = state.finished[self.name].parts
        listeners = {"words": transcript, "voices": diarization}
        return all(part in given or stage.is_current(work, state) for part, stage in listeners.items())


def _is_kept(work: EpisodeWork) -> bool:
    return kept_recording(work.episode, work.folder) is not None


def _stored(work: EpisodeWork) -> Audio | None:
    return work.read(AUDIO) if AUDIO.stamp(work.folder) else None


def _file_version(path: Path) -> FileVersion | None:
    return file_version(path) if path.is_file() else None


def _inputs(work: EpisodeWork) -> object:
    """A download is never repeated, but a user's own files can be edited. One that has gone changes nothing."""
    path, source = local_path(work.episode), work.script_source
    version = path and _file_version(path)
    if path and not version and (stored := _stored(work)):
        version = stored.size_bytes, stored.modified_ns
    return (version, SCRIPT_VERSION, _script_version(work, source)) if source else version


def _script_version(work: EpisodeWork, source: str | None) -> FileVersion | None:
    if not source or not Path(source).is_absolute():
        return None
    return _file_version(Path(source)) or ((stored := _stored(work)) and stored.script_version)


def _fetch(work: EpisodeWork) -> Audio:
    source = work.script_source
    version, script = _script_version(work, source), _script(work, source) if source else None
    return replace(_media(work, script), script=script, script_version=version)


def _script(work: EpisodeWork, source: str) -> Script | None:
    """One that was read before outlives its source. Without its publisher's, an episode is transcribed."""
    from ..feeds.web import PassingError

    path, show = Path(source), work.show
    try:
        if path.is_absolute():
            return read_script(path)
        return download_script(source, source=login_source(show), may_be_private=show.media_may_be_private)
    except PassingError:
        raise
    except PodfactsError as error:
        stored = _stored(work)
        if stored and stored.script and not (path.is_absolute() and path.exists()):
            return stored.script
        if not work.has_publishers_transcript:
            raise
        log.warning('"%s" is transcribed, as its own transcript cannot be used: %s', work.episode.title, error)
        return None


def _media(work: EpisodeWork, script: Script | None) -> Audio:
    stored, own_file = _stored(work), local_path(work.episode)
    # Once made from a transcript with speakers, an episode needs its recording only for playing.
    is_spared = script and script.has_speakers and not own_file and work.settings.keep_audio == "none"
    must_fetch = own_file.is_file() if own_file else not (is_spared or _is_kept(work))
    if stored and stored.file and not must_fetch:
        return stored
    if script and (is_spared or not has_recording(work.episode)):
        times = digest([(speech.start_s, speech.end_s) for speech in script.speech])
        return Audio("", times, 0, max(speech.end_s for speech in script.speech))
    return _described(fetch_media(work.show, work.episode, work.folder), str(own_file)) if own_file else _download(work)


def _download(work: EpisodeWork) -> Audio:
    """Takes its place only once checked, so that no kill leaves one copy's times beside another copy."""
    stored, incoming = _stored(work), work.folder / "incoming"
    try:
        path = fetch_media(work.show, work.episode, incoming)
        fetched = _described(path, "The download")
        if stored and stored.sha256 == fetched.sha256:
            fetched = stored
        elif stored:
            log.info('The host of "%s" now sends another copy, so the episode is made again.', work.episode.title)
            AUDIO.path(work.folder).unlink()
        drop_downloads(work.folder)
        path.replace(work.folder / path.name)
    finally:
        shutil.rmtree(incoming, ignore_errors=True)
    return fetched


def _described(path: Path, name: str) -> Audio:
    from ..speech.decoding import probe_duration_s

    duration_s = probe_duration_s(path, name)
    if duration_s > MAX_HOURS * 3600:
        raise PodfactsError(f"{name} is longer than the limit of {MAX_HOURS} hours.")
    status = path.stat()
    return Audio(path.name, file_sha256(path), status.st_size, duration_s, status.st_mtime_ns)


def _parts(audio: Audio) -> dict[str, object]:
    """`words` and `voices` are there if an existing transcript gives them, so that no model has to."""
    parts: dict[str, object] = {"content": audio.sha256}
    if script := audio.script:
        parts["words"] = script.language, script.words
        if script.has_speakers or not audio.file:
            parts["voices"] = script
    return parts


def _summarise(work: EpisodeWork, audio: Audio) -> Summary:
    return {
        "minutes": round(audio.duration_s / 60, 1),
        "megabytes": round(audio.size_bytes / 1e6, 1),
        "sha256": audio.sha256 if audio.file else None,
        "existing_transcript": "yes" if audio.script else None,
    }


audio = _AudioStage(
    AUDIO,
    "The media file of one episode with its hash, and its existing transcript. Every time refers to this copy.",
    version=1,
    inputs=_inputs,
    make=_fetch,
    parts=_parts,
    summarise=_summarise,
)
