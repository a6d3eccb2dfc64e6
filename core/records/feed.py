"""What a feed says: shows, their episodes, and who is in them."""

from datetime import datetime
from typing import Literal

from .base import Record


class Episode(Record, frozen=True):
    episode_id: str
    show_id: str
    guid: str
    title: str
    media: str  # An address or an absolute path. It may hold a private feed's token: never log or publish it.
    description: str = ""
    published_at: datetime | None = None
    duration_s: float | None = None
    link: str | None = None


class Show(Record, frozen=True):
    show_id: str
    title: str
    source: str  # As secret as `Episode.media`.
    language: str | None = None
    episodes: tuple[Episode, ...] = ()  # Newest first, with those that have dropped out of the feed.


class CastMember(Record, frozen=True):
    name: str
    role: Literal["speaks", "mentioned", "absent"]
    # "show" marks someone named for the whole feed, such as a host, who need not be in this episode.
    source: Literal["description", "tag", "show"]


class Cast(Record, frozen=True):
    members: tuple[CastMember, ...] = ()
