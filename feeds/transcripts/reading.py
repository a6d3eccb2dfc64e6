"""Reading an existing transcript, whatever its name says of its format."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

from ...core.errors import PodfactsError
from ...core.files import read_text
from ...core.records.speech import Script
from ...core.settings import language_code
from .scripts import script_of
from .segments import read_segments
from .subtitles import read_subtitles

SCRIPT_VERSION = 1
MAX_TRANSCRIPT_BYTES = 50 << 20


class NoTranscriptError(PodfactsError):
    """The file holds something else, as opposed to a damaged transcript."""


def read_script(path: Path, name: str | None = None) -> Script:
    """Errors call the file `name`."""
    name = name or str(path)
    try:
        if path.stat().st_size > MAX_TRANSCRIPT_BYTES:
            raise PodfactsError(f"{name} is larger than the limit of {MAX_TRANSCRIPT_BYTES >> 20} MB for a transcript.")
        text = _text(path, name)
    except OSError as error:
        raise PodfactsError(f"{name} cannot be read: {error.strerror}.") from error
    return parse_script(text, name)


def download_script(address: str, *, source: str, may_be_private: bool) -> Script:
    from .. import web
    from ..addresses import host_of

    def attempt() -> bytes:
        with web.get(address, source=source, may_be_private=may_be_private, headers={}) as reply:
            return b"".join(reply.chunks(MAX_TRANSCRIPT_BYTES))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript")
        path.write_bytes(web.retrying(attempt))
        return read_script(path, f"The transcript at {host_of(address)}")


def parse_script(text: str, name: str) -> Script:
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    try:
        captions = read_segments(text) if re.match(r"\s*(\{|\[\s*[{\]])", text) else read_subtitles(text)
        script = script_of(captions.cues, _language(captions.language))
    except ValueError as error:
        raise PodfactsError(f"{name} cannot be read as a transcript: {error}.") from None
    if not script.words:
        raise NoTranscriptError(f"{name} holds no timed words. A transcript is WebVTT, SRT, or JSON with segments.")
    return script


def _text(path: Path, name: str) -> str:
    try:
        return read_text(path)
    except PodfactsError:
        raise NoTranscriptError(f"{name} is not a text file.") from None


def _language(stated: str | None) -> str | None:
    with suppress(ValueError):
        return language_code(stated or "")
    return None
