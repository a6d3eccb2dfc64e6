"""Reading a feed from the web: conditionally, at its newest address, and through all its pages."""

import hashlib
import logging
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..core.errors import PodfactsError
from ..core.records.feed import Episode, Validators
from . import web
from .addresses import feed_identity, file_name, host_of, media_suffix, redacted
from .page import MAX_EPISODES, Page
from .parsing import MAX_FEED_BYTES, parse_feed

MAX_PAGES = 1_000
MAX_MOVES = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RemoteFeed:
    page: Page
    source: str  # Where to poll from now on.
    validators: Validators
    source_is_private: bool
    media_may_be_private: bool
    is_recording: bool  # The address gave media, not a feed.


def read_remote(source: str, *, may_be_private: bool, validators: Validators) -> RemoteFeed | None:
    """None if the feed has not changed since `validators`."""
    feed = _fetch(source, source, may_be_private, validators)
    return _with_all_pages(_at_newest_address(feed)) if feed else None


def _at_newest_address(first: RemoteFeed) -> RemoteFeed:
    feed, left = first, set()
    while (target := feed.page.new_address) and not _differs_at_most_in_query(target, feed.source):
        left.add(feed_identity(feed.source))
        try:
            moved = _follow(target, feed)
        except PodfactsError as error:
            log.warning("%s names a new address that fails, so the old one is kept: %s", feed.page.title, error)
            return replace(feed, validators=Validators())
        if feed_identity(moved.source) in left or len(left) > MAX_MOVES:
            return first
        feed = moved
    return feed


def _differs_at_most_in_query(target: str, source: str) -> bool:
    """A private feed often names its public address as the new one, and going there would drop the token."""
    identity = feed_identity(source)
    return feed_identity(target) in (identity, identity.partition("?")[0] + "?")


def _with_all_pages(feed: RemoteFeed) -> RemoteFeed:
    page, items, complete = feed.page, list(feed.page.items), feed.page.complete
    seen_addresses, seen_items, text_size = {feed_identity(feed.source)}, set(items), 0
    while page.next_page and feed_identity(page.next_page) not in seen_addresses:
        seen_addresses.add(feed_identity(page.next_page))
        text_size += sum(len(item.description) for item in page.items)
        if len(seen_addresses) > MAX_PAGES or len(items) > MAX_EPISODES or text_size > MAX_FEED_BYTES:
            limits = f"{MAX_PAGES:,} pages, {MAX_EPISODES:,} episodes or {MAX_FEED_BYTES >> 20} MB of text"
            log.warning("%s goes on past the limit of %s. The rest is left out.", feed.page.title, limits)
            break
        try:
            later = _follow(page.next_page, feed)
        except PodfactsError as error:
            number = len(seen_addresses)
            log.warning("Page %d of %s is left for the next poll: %s", number, feed.page.title, error)
            complete = False
            break
        page, complete = later.page, complete and later.page.complete
        if page.items and seen_items.issuperset(page.items):  # A cycle under ever new addresses.
            break
        seen_items.update(page.items)
        items += page.items
        feed = replace(feed, media_may_be_private=later.media_may_be_private)
    whole = replace(feed.page, items=tuple(items), complete=complete)
    # Without validators the next poll reads everything again.
    return replace(feed, page=whole, validators=feed.validators if complete else Validators())


def _follow(address: str, linking: RemoteFeed) -> RemoteFeed:
    feed = _fetch(address, linking.source, linking.media_may_be_private, Validators())
    if feed is None or feed.is_recording:
        raise PodfactsError(f"{host_of(address)} sent no feed.")
    return feed


def _fetch(address: str, source: str, may_be_private: bool, validators: Validators) -> RemoteFeed | None:
    conditions = {"If-None-Match": validators.etag, "If-Modified-Since": validators.last_modified}
    headers = {"Accept-Encoding": "gzip"} | {name: value for name, value in conditions.items() if value}

    def attempt() -> RemoteFeed | None:
        with web.get(address, source=source, may_be_private=may_be_private, headers=headers) as reply:
            if reply.response.status_code == 304:
                has_moved = validators != Validators() and reply.permanent_hops > 0
                return _fetch(address, source, may_be_private, Validators()) if has_moved else None
            received = reply.response.headers
            content_type = received.get("content-type", "").lower()
            is_recording = content_type.startswith(("audio/", "video/")) or bool(
                media_suffix(reply.address) and content_type.endswith(("octet-stream", "/ogg"))
            )
            data = b"" if is_recording else b"".join(reply.chunks(MAX_FEED_BYTES))
        sha256 = None if is_recording else hashlib.sha256(data).hexdigest()
        if sha256 and sha256 == validators.sha256 and not reply.permanent_hops:
            return None
        name = f"The answer of {host_of(reply.address)}"
        if is_recording:
            page = _recording(address)
        else:
            page = parse_feed(data, reply.address, name, source=source, content_type=content_type)
        kept = (received.get(header, "") for header in ("etag", "last-modified"))
        etag, last_modified = (value if value and value.isascii() else None for value in kept)
        return RemoteFeed(
            page=replace(page, title=page.title or host_of(address)),
            source=reply.permanent_address,
            validators=Validators(etag, last_modified, sha256),
            source_is_private=reply.private_hops[reply.permanent_hops],
            media_may_be_private=reply.private_hops[0] if is_recording else all(reply.private_hops),
            is_recording=is_recording,
        )

    return web.retrying(attempt)


def _recording(address: str) -> Page:
    title = redacted(PurePosixPath(file_name(address)).stem, address) or host_of(address)
    return Page(title, (Episode(episode_id="", show_id="", guid="", title=title, media=address),))
