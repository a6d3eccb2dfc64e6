"""The subscribed shows and their episodes: one JSON file for each show."""

from pathlib import Path

from ..core.archive import Archive, read_json, write_json
from ..core.errors import PodfactsError
from ..core.records.feed import Show
from .keys import show_id_of

__all__ = ["CATALOGUE_LOCK", "load_show", "load_shows", "save_show", "show_id_of", "show_path"]

CATALOGUE_LOCK = "catalogue"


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
