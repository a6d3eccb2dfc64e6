"""Subscribing to sources and polling them."""

import hashlib
import logging
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.records.feed import Episode, Show, Validators
from .addresses import feed_identity, file_name, file_url_path, host_of, is_web, media_identity, resolve
from .catalogue import CATALOGUE_LOCK, load_show, load_shows, save_show
from .keys import mint_episode_id, mint_show_id
from .local import folder_items, is_document, media_item, read_document
from .markup import decode_xml
from .opml import feed_addresses
from .page import Page
from .parsing import parse_feed
from .reconciling import with_items

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Listing:
    show: Show
    listed: tuple[str, ...]  # The episodes that the source names now, newest first.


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
    """Store the show of a feed, a media file or a folder. For a known source, this is a refresh."""
    source = _normalized(source)
    if is_web(source):
        known = _at_source(load_shows(archive), source)
        # An address that the feed has left leads to its present one.
        left = known is not None and feed_identity(source) != feed_identity(known.source) and is_web(known.source)
        if known and left:
            return poll(archive, known.show_id)
        return _read_remote(archive, source, known, may_be_private=True)
    if "://" in source:
        raise PodfactsError(f"The address at {host_of(source)} must start with http:// or https://.")
    path = Path(source)
    if os.path.isdir(path):  # noqa: PTH112
        return _read_media(archive, path.resolve(), "folder", is_poll=False)
    if not os.path.isfile(path):  # noqa: PTH113
        raise PodfactsError(f"{source} does not exist.")
    if is_document(path):
        return _read_feed_file(archive, path, _at_source(load_shows(archive), source))
    return _read_media(archive, path, "files", is_poll=False)


def poll(archive: Archive, show_id: str) -> Listing:
    show = load_show(archive, show_id)
    if show.kind == "folder":
        if not Path(show.source).is_dir():
            raise PodfactsError(f"The folder {show.source} does not exist any more.")
        return _read_media(archive, Path(show.source), "folder", is_poll=True)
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

    validators = known.validators if known and known.source == source else Validators()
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
    validators = Validators(etag=hashlib.sha256(data).hexdigest())
    if known and known.validators == validators and known.source == str(path):
        return Listing(known, known.listed)
    page = parse_feed(data, str(path), str(path))
    if page.next_page or page.new_address:
        link = "further pages" if page.next_page else "a new address"
        logger.info("%s names %s, but a feed file is read alone. Give the feed's address to follow that.", path, link)
    reached = Show("", page.title or path.stem, str(path), validators=validators, media_may_be_private=True)
    return _store_feed(archive, str(path), reached, page)


def _store_feed(archive: Archive, asked: str, reached: Show, page: Page) -> Listing:
    """`reached` holds what was learnt about the source while reading it, and no episodes."""
    with archive.lock(CATALOGUE_LOCK):
        shows = load_shows(archive)
        known = _at_source(shows, asked) or _at_source(shows, reached.source) or _by_content(shows, reached, page)
        if known is None and not page.items:
            raise PodfactsError(f"The feed {reached.title} lists no episodes with audio.")
        before = known or _new_show(shows, reached.title, reached.source)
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
        )
        show = with_items(show, page.items, all_are_old=known is None)
        if show != known:
            save_show(archive, show)
    if known and feed_identity(known.source) != feed_identity(show.source):
        logger.info("%s has moved to %s.", show.title, host_of(show.source) if is_web(show.source) else show.source)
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


def _new_show(shows: Sequence[Show], title: str, source: str) -> Show:
    return Show(mint_show_id(title, feed_identity(source), {show.show_id for show in shows}), title, source)


def _read_media(archive: Archive, path: Path, kind: Literal["folder", "files"], *, is_poll: bool) -> Listing:
    """A folder is a show, and a loose file is an episode of its folder's show. A file is known by its path."""
    folder = path if kind == "folder" else path.parent
    items = folder_items(path, _loose(load_shows(archive)), archive.home) if kind == "folder" else [media_item(path)]
    if not items and not is_poll:
        raise PodfactsError(f"{path} holds no audio files.")
    with archive.lock(CATALOGUE_LOCK):
        shows = load_shows(archive)
        stored = _loose(shows)
        known = _show_of_folder(shows, folder)
        show = known or replace(_new_show(shows, folder.name or str(folder), str(folder)), kind=kind)
        episodes, listed = {episode.episode_id: episode for episode in show.episodes}, []
        for item in items:
            previous = stored.get(item.media)
            if previous and previous.show_id != show.show_id:
                logger.info("%s is already an episode of the show %s.", item.media, previous.show_id)
                continue
            episode_id = (
                previous.episode_id
                if previous
                else mint_episode_id(show.show_id, item.title, None, item.media, episodes)
            )
            old = previous.back_catalogue if previous else not is_poll
            episodes[episode_id] = replace(item, episode_id=episode_id, show_id=show.show_id, back_catalogue=old)
            listed.append(episode_id)
        show = replace(show, episodes=tuple(sorted(episodes.values(), key=lambda e: Path(e.media), reverse=True)))
        if kind == "folder" and show.source == str(path):
            show = replace(show, kind=kind, listed=tuple(listed))
        if show != known:
            save_show(archive, show)
    return Listing(show, tuple(listed))


def _loose(shows: Sequence[Show]) -> dict[str, Episode]:
    return {episode.media: episode for show in shows if show.kind in ("folder", "files") for episode in show.episodes}


def _show_of_folder(shows: Sequence[Show], folder: Path) -> Show | None:
    """The folder's own show, or that of the nearest subscribed folder above it."""
    holders = [
        show
        for show in shows
        if show.source == str(folder) or (show.kind == "folder" and folder.is_relative_to(show.source))
    ]
    return max(holders, key=lambda show: len(show.source), default=None)
