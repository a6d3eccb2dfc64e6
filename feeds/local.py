"""Sources on disk: feed files, media files and folders. They are only ever read."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path

from ..core.errors import PodfactsError
from ..core.records.feed import Episode
from .addresses import MEDIA_SUFFIXES
from .markup import decode_xml
from .page import MAX_EPISODES
from .parsing import MAX_FEED_BYTES

_FEED_SUFFIXES = frozenset({".xml", ".rss", ".atom", ".rdf", ".opml", ".html", ".htm"})
_TRANSCRIPT_SUFFIXES = frozenset({".vtt", ".srt", ".json", ".txt"})

logger = logging.getLogger(__name__)


def is_document(path: Path) -> bool:
    """Whether to read a file as a feed or an OPML list, and not as media."""
    suffix = path.suffix.lower()
    if suffix in MEDIA_SUFFIXES:
        return False
    if suffix in _FEED_SUFFIXES or decode_xml(_read(path, 8192))[0]:
        return True
    if suffix in _TRANSCRIPT_SUFFIXES:
        raise PodfactsError(f"{path} is neither a feed nor audio. If it is a transcript, give its recording instead.")
    return False


def read_document(path: Path) -> bytes:
    data = _read(path, MAX_FEED_BYTES + 1)
    if len(data) > MAX_FEED_BYTES:
        raise PodfactsError(f"{path} is larger than the limit of {MAX_FEED_BYTES >> 20} MB for a feed.")
    return data


def media_item(path: Path) -> Episode:
    from ..speech.decoding import probe_duration_s

    if str(path) != str(path).encode(errors="replace").decode():
        raise PodfactsError(f"The name of {str(path)!a} is not valid Unicode. Rename it.")
    duration_s = probe_duration_s(path, str(path)) or None
    return Episode(episode_id="", show_id="", guid=path.stem, title=path.stem, media=str(path), duration_s=duration_s)


def folder_items(folder: Path, known: Mapping[str, Episode], archive_home: Path) -> list[Episode]:
    """The media in a folder and below it, the last by name first. Only files that are not `known` are opened."""
    items = []
    for path in sorted(_media_paths(folder, archive_home), reverse=True):
        try:
            items.append(known.get(str(path)) or media_item(path))
        except PodfactsError as error:
            logger.warning("%s It is left out.", error)
    return items


def _media_paths(folder: Path, archive_home: Path) -> list[Path]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != archive_home]
        visible = (Path(parent, name) for name in names if not name.startswith("."))
        paths += (path for path in visible if path.suffix.lower() in MEDIA_SUFFIXES)
        if len(paths) > MAX_EPISODES:
            raise PodfactsError(f"{folder} holds more than the limit of {MAX_EPISODES:,} media files.")
    return paths


def _read(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise PodfactsError(f"{path} cannot be read: {error.strerror}.") from error
