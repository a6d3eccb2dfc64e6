"""The subscribed shows and their episodes: one JSON file for each show."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.archive import Archive, read_json, write_json
from ..core.errors import PodfactsError
from ..core.records.feed import Show
from .addresses import feed_identity
from .keys import mint_show_id

CATALOGUE_LOCK = "catalogue"


@dataclass(frozen=True)
class Listing:
    show: Show
    listed: tuple[str, ...]  # The episodes that a source names now, newest first.


def new_show(shows: Sequence[Show], title: str, source: str) -> Show:
    return Show(mint_show_id(title, feed_identity(source), {show.show_id for show in shows}), title, source)


def load_shows(archive: Archive) -> list[Show]:
    shows = (read_json(path, Show) for path in sorted(archive.shows_folder.glob("[a-z0-9]*.json")))
    return [show for show in shows if show]


def load_show(archive: Archive, show_id: str) -> Show:
    show = read_json(show_path(archive, show_id), Show) if Path(show_id).name == show_id else None
    if show is None:
        raise PodfactsError(f"The archive has no show {show_id}.")
    return show


def save_show(archive: Archive, show: Show) -> None:
    """The caller holds `archive.lock(CATALOGUE_LOCK)` from reading the show until here."""
    write_json(show_path(archive, show.show_id), show)


def show_path(archive: Archive, show_id: str) -> Path:
    return archive.shows_folder / f"{show_id}.json"


def shows_called(shows: Sequence[Show], name: str) -> list[Show]:
    """By id or title, in any case."""
    return [show for show in shows if name.casefold() in (show.show_id, show.title.casefold())]


def show_of_folder(shows: Sequence[Show], folder: Path) -> Show | None:
    """The folder's own show, or that of the nearest subscribed folder above it."""
    holders = [
        show
        for show in shows
        if show.source == str(folder) or (show.kind == "folder" and folder.is_relative_to(show.source))
    ]
    return max(holders, key=lambda show: len(show.source), default=None)
