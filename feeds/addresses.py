"""Addresses of feeds and media: comparing and resolving them, and keeping their secrets out of sight."""

import os
import re
from functools import lru_cache
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin

MEDIA_SUFFIXES = frozenset({
    ".aac", ".ac3", ".aif", ".aiff", ".amr", ".avi", ".caf", ".flac", ".flv", ".m4a", ".m4b", ".m4v", ".mka", ".mkv",
    ".mov", ".mp2", ".mp3", ".mp4", ".mpeg", ".mpg", ".oga", ".ogg", ".ogv", ".opus", ".wav", ".webm", ".wma", ".wmv",
})  # fmt: skip
TRANSCRIPT_SUFFIXES = (".json", ".vtt", ".srt")  # Those with the finest times first.

# Unlike urlsplit, this takes any text: a feed's broken address must fail its episode and nothing else.
_PARTS = re.compile(
    r"(?:(?P<scheme>[a-z][\w+.-]*)://(?:(?P<login>[^/?#]*)@)?(?P<host>[^/?#]*))?(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?",
    re.IGNORECASE,
)
_HOST_IN_PATH = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?::\d+)?|(?:localhost|\d+(?:\.\d+){3})(?::\d+)?")
_SECRET_PARAMETER = re.compile(r"auth|token|key|secret|sig|pass|pw|code|access", re.IGNORECASE)


def is_web(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def host_of(address: str) -> str:
    """All that a message may show of an address: a token can be anywhere else in it."""
    host = _parts(address)["host"].lower()
    return host if re.fullmatch(r"(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?", host) else "an unreadable address"


def without_login(address: str) -> str:
    return re.sub(r"(?<=://)[^/?#\s]*@", "", address, count=1)


def feed_identity(source: str) -> str:
    """Equal for two spellings of one feed's address."""
    if not is_web(source):
        return source
    parts = _parts(source)
    return f"{re.sub(r':(80|443)$', '', parts['host'].lower())}{parts['path'].rstrip('/')}?{parts['query']}"


def media_identity(media: str) -> str:
    """The address without its tracking prefixes and, where the path names a file, without its changing query."""
    if not is_web(media):
        return media
    parts = _parts(media)
    segments = [parts["host"].lower(), *filter(None, unquote(parts["path"]).split("/"))]
    start = max((at for at, segment in enumerate(segments[:-1]) if _HOST_IN_PATH.fullmatch(segment)), default=0)
    return "/".join(segments[start:]) + ("" if media_suffix(media) else f"?{parts['query']}")


def file_name(media: str) -> str:
    return PurePosixPath(unquote(_parts(media)["path"])).name if is_web(media) else Path(media).name


def media_suffix(media: str) -> str | None:
    suffix = PurePosixPath(file_name(media).partition("?")[0]).suffix.lower()
    return suffix if suffix in MEDIA_SUFFIXES else None


def resolve(reference: str, feed: str) -> str:
    """What a link in a feed points to. Only a feed file can point to a path."""
    if is_web(reference):
        return reference
    if not is_web(feed):
        return _beside(reference, Path(feed).parent)
    try:
        address = urljoin(without_login(feed), reference)
    except ValueError:
        address = reference
    return address if is_web(address) else f"unsupported:{address}"


def file_url_path(address: str) -> str:
    from urllib.request import url2pathname

    return url2pathname(re.sub(r"(?i)^file:(//(localhost)?(?=/))?", "", address))


def redacted(text: str, source: str) -> str:
    """Text from a feed, without the password and tokens of the feed's address: publishers repeat them in links."""
    for secret in _secrets(source):
        text = text.replace(secret, "***")
    return re.sub(r"(?<=://)[^/?#\s:]*:[^/?#\s]*@", "", text)


@lru_cache(maxsize=16)
def _secrets(source: str) -> list[str]:
    if not is_web(source):
        return []
    parts = _parts(source)
    user, _, password = parts["login"].partition(":")
    parameters = [parameter.rpartition("=") for parameter in parts["query"].split("&")]
    found = [password or user]
    found += [value for name, _, value in parameters if _SECRET_PARAMETER.search(name) or _looks_random(value)]
    found += filter(_looks_random, re.split(r"[/.]", parts["path"]))
    found += re.findall(r"(?i)/(?:token|key|auth|private|secret)/([^/]+)(?=/)", parts["path"])
    spellings = {spelling for secret in found for spelling in (secret, unquote(secret)) if len(spelling) >= 6}
    return sorted(spellings, key=lambda secret: (-len(secret), secret))


def _looks_random(word: str) -> bool:
    return len(word) >= 12 and len(re.findall(r"\d[a-zA-Z]|[a-z][A-Z]|[a-zA-Z]\d", word)) >= 3


def _beside(reference: str, folder: Path) -> str:
    if reference.startswith("//"):
        return f"https:{reference}"
    if reference.lower().startswith("file:"):
        spellings = [file_url_path(reference)]
    elif re.match(r"[a-zA-Z][\w+.-]+://", reference):
        return f"unsupported:{reference}"
    else:
        # People type a file's name as it is, and programs percent-encode it.
        spellings = [unquote(reference.replace("\\", "/").partition("?")[0]), reference]
    paths = [os.path.normpath(folder / spelling) for spelling in spellings]
    return next(filter(os.path.exists, paths), paths[0])


def _parts(address: str) -> dict[str, str]:
    match = _PARTS.match(address)
    return match.groupdict("") if match else {}
