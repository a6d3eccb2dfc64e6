"""What a feed says: shows, their episodes, and who is in them."""

from datetime import datetime
from typing import Literal

from .base import Record


class PersonTag(Record, frozen=True):
    """A `podcast:person`, contributor or author element, as written. An author need not be a person."""

    name: str
    role: str


class Episode(Record, frozen=True):
    episode_id: str
    show_id: str
    guid: str
    title: str
    media: str  # An address or an absolute path. It may hold a private feed's token: never log or publish it.
    description: str = ""  # Plain text, with a line for each paragraph.
    published_at: datetime | None = None
    duration_s: float | None = None
    link: str | None = None
    subtitle: str = ""
    people: tuple[PersonTag, ...] = ()
    size_bytes: int | None = None  # As the feed states it, which is often wrong.
    back_catalogue: bool = True  # False once it is new since subscribing: the schedule runs those unasked.
    # An existing transcript, as secret as `media`. An episode that has no recording holds it in `media` too.
    transcript: str | None = None
    transcript_copies: tuple[str, ...] = ()  # Files beside it that hold the same words in another format.


class Validators(Record, frozen=True):
    """What lets the next poll ask whether anything has changed."""

    etag: str | None = None
    last_modified: str | None = None
    sha256: str | None = None  # Spares parsing a feed file, or the answer of a host that ignores the other two.


class Show(Record, frozen=True):
    show_id: str
    title: str
    source: str  # As secret as `Episode.media`.
    language: str | None = None
    episodes: tuple[Episode, ...] = ()  # Newest first, with those that have dropped out of the feed.
    # "files" holds only the files of the folder `source` that were named; "recording" is one address of media.
    kind: Literal["feed", "folder", "files", "recording"] = "feed"
    description: str = ""
    people: tuple[PersonTag, ...] = ()
    listed: tuple[str, ...] = ()  # The episodes that the source named when it was last read.
    former_sources: tuple[str, ...] = ()
    validators: Validators = Validators()
    source_is_private: bool = False  # The user subscribed to an address on their own network.
    media_may_be_private: bool = False  # The feed itself came from there, or from a file.
    reader_version: int = 0  # An unchanged feed is read again once podfacts takes more from feeds.


class CastMember(Record, frozen=True):
    name: str
    role: Literal["speaks", "mentioned", "absent"]
    # "show" marks someone named for the whole feed, such as a host, who need not be in this episode.
    source: Literal["description", "tag", "show"]


class Cast(Record, frozen=True):
    members: tuple[CastMember, ...] = ()
