"""An episode's media file: downloaded, or the user's own where it lies."""

from pathlib import Path

from ..core.errors import PodfactsError
from ..core.records.feed import Episode, Show
from .addresses import is_web, media_suffix


def local_path(episode: Episode) -> Path | None:
    """The user's own file, which podfacts never changes or deletes. None for media on the web."""
    path = Path(episode.media)
    return path if path.is_absolute() else None


def fetch_media(show: Show, episode: Episode, folder: Path) -> Path:
    if path := local_path(episode):
        if not path.is_file():
            raise PodfactsError(f"{path} does not exist.")
        return path
    if not is_web(episode.media):
        raise PodfactsError(f'The media of "{episode.title}" is not at an http or https address.')
    from .download import download

    target = folder / f"media{media_suffix(episode.media) or '.bin'}"
    source = show.source if is_web(show.source) else ""
    try:
        download(episode.media, target, source=source, may_be_private=show.media_may_be_private)
    except (PodfactsError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise PodfactsError(f'"{episode.title}" could not be downloaded: {cause}') from None
    return target
