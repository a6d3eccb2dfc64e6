"""Feed and OPML files, and telling them from media and transcripts."""

from pathlib import Path

from ..core.errors import PodfactsError
from .addresses import MEDIA_SUFFIXES, TRANSCRIPT_SUFFIXES
from .markup import decode_xml
from .parsing import MAX_FEED_BYTES

_FEED_SUFFIXES = frozenset({".xml", ".rss", ".atom", ".rdf", ".opml", ".html", ".htm"})


def is_document(path: Path) -> bool:
    """Whether to read a file as a feed or an OPML list, and not as media or a transcript."""
    suffix = path.suffix.lower()
    if suffix in MEDIA_SUFFIXES or suffix in TRANSCRIPT_SUFFIXES:
        return False
    return suffix in _FEED_SUFFIXES or bool(decode_xml(_read(path, 8192))[0])


def read_document(path: Path) -> bytes:
    data = _read(path, MAX_FEED_BYTES + 1)
    if len(data) > MAX_FEED_BYTES:
        raise PodfactsError(f"{path} is larger than the limit of {MAX_FEED_BYTES >> 20} MB for a feed.")
    return data


def _read(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise PodfactsError(f"{path} cannot be read: {error.strerror}.") from error
