"""An episode's media file: downloaded, or the user's own where it lies."""

from pathlib import Path

from ..core.errors import PodfactsError
from ..core.records.feed import Episode, Show
from .addresses import is_web, media_suffix

COMPACT_COPY = "compact.opus"
_DOWNLOAD = "media.*"


def has_recording(episode: Episode) -> bool:
    return episode.media != episode.transcript


def local_path(episode: Episode) -> Path | None:
    """The user's own file, which podfacts never changes or deletes. None for media on the web."""
    path = Path(episode.media)
    return path if path.is_absolute() and has_recording(episode) else None


def kept_download(folder: Path) -> Path | None:
    return next(folder.glob(_DOWNLOAD), None)


def kept_recording(episode: Episode, folder: Path) -> Path | None:
    """The user's own file, the download or its compact copy. None if there is no such file."""
    path = local_path(episode) or kept_download(folder) or folder / COMPACT_COPY
    return path if path.is_file() else None


def drop_downloads(folder: Path) -> None:
    for path in [*folder.glob(_DOWNLOAD), folder / COMPACT_COPY]:
        path.unlink(missing_ok=True)


def login_source(show: Show) -> str:
    """The address whose login may go with a request to the same host."""
    return show.source if is_web(show.source) else ""


def fetch_media(show: Show, episode: Episode, folder: Path) -> Path:
    if path := local_path(episode):
        if not path.is_file():
            raise PodfactsError(f"{path} does not exist.")
        return path
    if not is_web(episode.media):
        raise PodfactsError(f'The media of "{episode.title}" is not at an http or https address.')
    from .download import download

    target = folder / f"media{media_suffix(episode.media) or '.bin'}"
    try:
        download(episode.media, target, source=login_source(show), may_be_private=show.media_may_be_private)
    except (PodfactsError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise PodfactsError(f'"{episode.title}" could not be downloaded: {cause}') from None
    return target
