"""What one reading of a source gives, before it meets the catalogue."""

from dataclasses import dataclass

from ..core.records.feed import Episode, PersonTag

MAX_EPISODES = 100_000


@dataclass(frozen=True)
class Page:
    title: str
    items: tuple[Episode, ...]  # In the source's order, with no ids yet, and an empty guid where it gives none.
    language: str | None = None
    description: str = ""
    people: tuple[PersonTag, ...] = ()
    next_page: str | None = None
    new_address: str | None = None
    complete: bool = True  # False if it breaks off, or one of its pages failed.
