"""Downloading one media file, whole or not at all."""

import codecs
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import httpx

from ..core.errors import PodfactsError
from ..core.files import replacing
from . import web
from .addresses import host_of

MAX_MEDIA_BYTES = 8 << 30


def download(address: str, target: Path, *, source: str, may_be_private: bool) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    # A file with no name leaves nothing behind even if the process is killed.
    with tempfile.TemporaryFile(dir=target.parent) as file:
        web.retrying(_Transfer(address, source, may_be_private, file).attempt)
        file.seek(0)
        start = file.read(512).removeprefix(codecs.BOM_UTF8).lstrip()
        if not start:
            raise PodfactsError(f"{host_of(address)} sent an empty file.")
        if start.startswith((b"<", b'{"')):  # Not by Content-Type: real audio comes as text/html too.
            raise PodfactsError(f"{host_of(address)} sent a web page instead of audio.")
        file.seek(0)
        with replacing(target) as scratch, scratch.open("wb") as copy:
            shutil.copyfileobj(file, copy)


@dataclass
class _Transfer:
    """Hosts insert other ads on each download, so an attempt goes on only with the very same file."""

    address: str
    source: str
    may_be_private: bool
    file: IO[bytes]
    version: str | None = None
    total_bytes: int | None = None

    def attempt(self) -> None:
        have = self.file.tell()
        headers = {"Accept-Encoding": "identity"}
        if have and self.version:
            headers |= {"Range": f"bytes={have}-", "If-Range": self.version}
        with web.get(self.address, source=self.source, may_be_private=self.may_be_private, headers=headers) as reply:
            response = reply.response
            first_byte, total_bytes = _extent(response)
            version = _version(response.headers)
            if first_byte == 0:
                self.file.seek(0)
                self.file.truncate()
                self.version, self.total_bytes = version, total_bytes
            elif not version or (first_byte, version, total_bytes) != (
                have,
                self.version,
                self.total_bytes or total_bytes,
            ):
                self.version = None
                raise web.PassingError(f"{host_of(self.address)} changed the file during the download.")
            for chunk in reply.chunks(MAX_MEDIA_BYTES, self.file.tell()):
                self.file.write(chunk)
        if total_bytes is not None and self.file.tell() != total_bytes:
            raise web.PassingError(f"{host_of(self.address)} broke off before the end.")


def _extent(response: httpx.Response) -> tuple[int | None, int | None]:
    """Where in the file the body starts, and the file's size. None for what the response does not say."""
    if response.status_code in (200, 203):
        length = response.headers.get("content-length", "")
        return 0, int(length) if length.isdecimal() and not _is_compressed(response.headers) else None
    extent = re.fullmatch(r"bytes (\d{1,15})-\d+/(\d{1,15})", response.headers.get("content-range", ""))
    return (int(extent[1]), int(extent[2])) if extent else (None, None)


def _version(headers: httpx.Headers) -> str | None:
    """What promises the same bytes. A weak ETag does not."""
    version = headers.get("etag") or headers.get("last-modified")
    return version if version and version.isascii() and version[:2] != "W/" and not _is_compressed(headers) else None


def _is_compressed(headers: httpx.Headers) -> bool:
    return headers.get("content-encoding", "identity") != "identity"
