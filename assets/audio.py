from ..core.errors import PodfactsError
from ..core.files import file_sha256
from ..core.records.speech import Audio
from ..core.slots import AUDIO
from ..feeds.media import fetch_media, local_path
from .stage import Stage
from .workspace import EpisodeWork


def _own_file_version(work: EpisodeWork) -> tuple[int, int] | None:
    """A download is never repeated, but a user's own file can be edited. One that has gone changes nothing."""
    path = local_path(work.episode)
    if path and path.is_file():
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    stored = work.read(AUDIO) if path and AUDIO.stamp(work.folder) else None
    return (stored.size_bytes, stored.modified_ns) if stored else None


def _fetch(work: EpisodeWork) -> Audio:
    from ..speech.decoding import probe_duration_s

    path = fetch_media(work.show, work.episode, work.folder)
    is_download = local_path(work.episode) is None
    try:
        duration_s = probe_duration_s(path, "The download" if is_download else str(path))
    except PodfactsError:
        if is_download:
            path.unlink()
        raise
    status = path.stat()
    return Audio(path.name, file_sha256(path), status.st_size, duration_s, status.st_mtime_ns)


audio = Stage(
    AUDIO,
    "The media file of one episode, with its hash. Every time in the archive refers to this copy.",
    version=1,
    inputs=_own_file_version,
    make=_fetch,
    parts=lambda audio: {"content": audio.sha256},
    summarise=lambda work, audio: {
        "minutes": round(audio.duration_s / 60, 1),
        "megabytes": round(audio.size_bytes / 1e6, 1),
        "sha256": audio.sha256,
    },
)
