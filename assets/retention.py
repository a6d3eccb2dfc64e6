"""Keeping less of a download once it has been listened to. A user's own file never lies where this looks."""

import logging

from ..core.errors import describe
from ..core.files import replacing
from ..feeds.media import COMPACT_COPY, drop_downloads, kept_download
from .audio import audio
from .diarization import diarization
from .transcript import transcript
from .workspace import EpisodeWork

log = logging.getLogger(__name__)


def is_retention_due(work: EpisodeWork) -> bool:
    keep = work.settings.keep_audio
    if keep == "original" or not (
        kept_download(work.folder) or (keep == "none" and (work.folder / COMPACT_COPY).exists())
    ):
        return False
    state = work.state()
    return all(stage.is_current(work, state) for stage in (audio, transcript, diarization))


def apply_retention(work: EpisodeWork) -> None:
    """Compacts or drops the audio as `keep_audio` says. No result changes, and a failure leaves the download."""
    if not is_retention_due(work):
        return
    try:
        with work.archive.lock(f"{work.episode_id}.{audio.name}"):
            _reduce(work)
    except Exception as error:
        log.warning('The download of "%s" is kept for now: %s', work.episode.title, describe(error))


def _reduce(work: EpisodeWork) -> None:
    if work.settings.keep_audio == "none":
        drop_downloads(work.folder)
    elif download := kept_download(work.folder):
        from ..speech.compacting import write_compact

        with replacing(work.folder / COMPACT_COPY) as scratch:
            write_compact(work.recording, scratch)
        download.unlink()
        # A sweep over a whole archive would otherwise hold every episode's decoded audio.
        work.workspace.recordings.pop(work.episode_id, None)
