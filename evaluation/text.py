"""The lines of a file that the user wrote."""

import unicodedata
from pathlib import Path

from ..core.errors import PodfactsError
from ..core.files import read_text
from ..feeds.transcripts.reading import MAX_TRANSCRIPT_BYTES


def read_lines(path: Path) -> list[str]:
    if path.stat().st_size > MAX_TRANSCRIPT_BYTES:
        raise PodfactsError(f"{path} is larger than the limit of {MAX_TRANSCRIPT_BYTES >> 20} MB.")
    # Files that were joined with `cat` have a byte-order mark in the middle.
    text = read_text(path).replace("\ufeff", "").rstrip("\x00\x1a")
    return unicodedata.normalize("NFKC", text).splitlines()
