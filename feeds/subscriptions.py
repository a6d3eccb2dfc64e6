"""Subscribing to sources and polling them."""

import hashlib
import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.records.feed import Episode, Show, Validators
from .addresses import feed_identity, file_name, file_url_path, host_of, is_web, media_identity, resolve
from .catalogue import CATALOGUE_LOCK, Listing, load_show, load_shows, new_show, save_show
from .local import is_document, read_document
from .loose import store_media
from .markup import decode_xml
from .opml import feed_addresses
from .page import Page
from .parsing import READER_VERSION, parse_feed
from .reconciling import with_items

log = logging.getLogger(__name__)


def expand_source(source: str) -> list[str]:
    """The feeds of an OPML file, or else the source itself."""
    path = Path(_normalized(source))
    if not (os.path.isfile(path) and is_document(path)):  # noqa: PTH113 - Path.is_file raises on a very long name.
        return [source]
    root, text = decode_xml(read_document(path))
    if root != "opml":
        return [source]
    addresses = feed_addresses(text, str(path))
    if not addresses:
        raise PodfactsError(f"{path} lists no feeds.")
    return [address if "://" in address else resolve(address, str(path)) for address in addresses]


def subscribe(archive: Archive, source: str) -> Listing:
    """Store the show of a feed, a media or transcript file, or a folder. For a known source, this is a refresh."""
    source = _normalized(source)
    if is_web(source):
        known = _at_source(load_shows(archive), source)
        # An address that the feed has left leads to its present one.
        if known and feed_identity(source) != feed_identity(known.source):
            return poll(archive, known.show_id)
        return _read_remote(archive, source, known, may_be_private=True)
    if "://" in source:
        raise PodfactsError(f"The address at {host_of(source)} must start with http:// or https://.")
    path = Path(source)
    if os.path.isdir(path):  # noqa: PTH112
        return store_media(archive, path.resolve(), "folder", is_poll=False)
    if not os.path.isfile(path):  # noqa: PTH113
        raise PodfactsError(f"{source} does not exist. If it is an address, start it with http:// or https://.")
    if is_document(path):
        return _read_feed_file(archive, path, _at_source(load_shows(archive), source))
    return store_media(archive, path, "files", is_poll=False)


def poll(archive: Archive, show_id: str) -> Listing:
    show = load_show(archive, show_id)
    if show.kind == "folder":
        if not Path(show.source).is_dir():
            raise PodfactsError(f"The folder {show.source} does not exist any more.")
        return store_media(archive, Path(show.source), "folder", is_poll=True)
    if show.kind != "feed":
        return Listing(show, tuple(episode.episode_id for episode in show.episodes))
    if is_web(show.source):
        return _read_remote(archive, show.source, show, may_be_private=show.source_is_private)
    return _read_feed_file(archive, Path(show.source), show)


def _normalized(source: str) -> str:
    """A web address, or an absolute path."""
    if not source.strip():
        raise PodfactsError("The source is empty. Give a feed's address, a file or a folder.")
    address = re.sub(r"(?i)^(?:feed|itpc|pcast|podcast):(?://)?(?:(https?://))?", lambda m: m[1] or "http://", source)
    if source.lower().startswith("file:"):
        source = file_url_path(source)
    elif "://" in address:
        return address.strip()
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on an unknown user.
    host = re.match(r"(?:[^/@]*@)?((?:[\w-]+\.)+[a-z]{2,}(?::\d+)?)[/?]", source)
    if host and not os.path.exists(path.parts[0]):  # noqa: PTH110
        raise PodfactsError(f"There is no folder {host[1]}. A feed's address starts with https://.")
    # A link to a file keeps its own name and folder.
    return os.path.normpath(path.parent.resolve() / path.name)


def _read_remote(archive: Archive, source: str, known: Show | None, *, may_be_private: bool) -> Listing:
    from .remote import read_remote

    validators = _validators(known, source)
    feed = read_remote(source, may_be_private=may_be_private, validators=validators)
    if feed is None and known:
        return Listing(known, known.listed)
    if feed is None or (known and feed.is_recording != (known.kind == "recording")):
        raise PodfactsError(f"{host_of(source)} sent no feed.")
    reached = Show(
        show_id="",
        title=feed.page.title,
        source=source if feed.is_recording else feed.source,
        kind="recording" if feed.is_recording else "feed",
        validators=feed.validators,
        source_is_private=feed.source_is_private,
        media_may_be_private=feed.media_may_be_private,
    )
    return _store_feed(archive, source, reached, feed.page)


def _read_feed_file(archive: Archive, path: Path, known: Show | None) -> Listing:
    data = read_document(path)
    validators = Validators(sha256=hashlib.sha256(data).hexdigest())
    if known and _validators(known, str(path)) == validators:
        return Listing(known, known.listed)
    page = parse_feed(data, str(path), str(path))
    if page.next_page or page.new_address:
        link = "further pages" if page.next_page else "a new address"
        log.info("%s names %s, but a feed file is read alone. Give the feed's address to follow that.", path, link)
    reached = Show("", page.title or path.stem, str(path), validators=validators, media_may_be_private=True)
    return _store_feed(archive, str(path), reached, page)


def _validators(known: Show | None, source: str) -> Validators:
    is_same_reading = known and (known.source, known.reader_version) == (source, READER_VERSION)
    return known.validators if known and is_same_reading else Validators()


def _store_feed(archive: Archive, asked: str, reached: Show, page: Page) -> Listing:
    """`reached` holds what was learnt about the source while reading it, and no episodes."""
    with archive.lock(CATALOGUE_LOCK):
        shows = load_shows(archive)
        known = _at_source(shows, asked) or _at_source(shows, reached.source) or _by_content(shows, reached, page)
        if known is None and not page.items:
            raise PodfactsError(f"The feed {reached.title} lists no episodes with audio.")
        before = known or new_show(shows, reached.title, reached.source)
        sources = {feed_identity(source): source for source in (*before.former_sources, before.source, asked)}
        sources.pop(feed_identity(reached.source), None)
        show = replace(
            reached,
            show_id=before.show_id,
            episodes=before.episodes,
            former_sources=tuple(sources.values()),
            language=page.language,
            description=page.description,
            people=page.people,
            reader_version=READER_VERSION,
        )
        show = with_items(show, page.items, all_are_old=known is None)
        if show != known:
            save_show(archive, show)
    if known and feed_identity(known.source) != feed_identity(show.source):
        log.info("%s has moved to %s.", show.title, host_of(show.source) if is_web(show.source) else show.source)
    return Listing(show, show.listed)


def _at_source(shows: Sequence[Show], source: str) -> Show | None:
    identity = feed_identity(source)
    present = (show for show in shows if feed_identity(show.source) == identity)
    former = (show for show in shows if is_web(source) and identity in map(feed_identity, show.former_sources))
    return next(present, None) or next(former, None)


def _by_content(shows: Sequence[Show], reached: Show, page: Page) -> Show | None:
    """The same show under an unknown address, such as one with a renewed token, or a feed file that was moved."""
    on_web = is_web(reached.source)

    def marks(episodes: Sequence[Episode]) -> set[tuple[str, str]]:
        return {(episode.title, (media_identity if on_web else file_name)(episode.media)) for episode in episodes}

    for show in shows:
        may_have_moved = on_web or not (is_web(show.source) or Path(show.source).exists())
        if show.kind == reached.kind == "feed" and show.title == reached.title and may_have_moved:
            stored, offered = marks(show.episodes), marks(page.items)
            if 2 * len(stored & offered) > min(len(stored), len(offered)):
                return show
    return None
