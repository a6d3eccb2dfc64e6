"""Publishing: bringing the database in line with the archive, at the cost of what has changed."""

import os
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.files import digest, file_version
from ...core.models import AUTO, NONE, model_version, recorded_choice
from ...core.records.feed import Show
from ...core.settings import load_settings
from ..entities.decisions import Decision, load_decisions
from ..search.codes import Coder
from ..vectors import DEFAULT_MODEL
from .draft import Draft
from .entity_tables import update_entities
from .episode_tables import Changes, update_episodes
from .layout import LAYOUT, is_whole, statements
from .published import Row
from .receipt import Entry, Receipt, list_entries, load_receipt, store_receipt
from .recurrence import update_recurrence
from .repeats import update_repeats
from .swapping import open_copy, swap_in

_RETRY_VECTORS_S = 600
_MOST_TO_CATCH_UP = 10  # Episodes. Beyond that a copy is cheaper than a spare.
_COUNTS = {"episodes": "true", "turns": "true", "facts": "NOT recurring", "entities": "true"}


def pending_publication(archive: Archive, shows: Sequence[Show], people: Mapping[str, str]) -> str | None:
    """The fingerprint that `publish` would give, or None if the database has it already."""
    receipt = load_receipt(archive)
    model = _vector_model(archive, load_settings(archive).vector_model, receipt)
    wanted = _fingerprint(shows, people, load_decisions(archive), model, list_entries(archive, shows, receipt.looks))
    try:
        with archive.database.open("rb") as file:
            is_duckdb, size_bytes = file.read(12).endswith(b"DUCK"), file.seek(0, os.SEEK_END)
    except FileNotFoundError:
        return wanted
    if receipt.embed_after is not None and time.time() >= receipt.embed_after:
        return digest(wanted, receipt.embed_after)
    return None if receipt.fingerprint == wanted and is_duckdb and size_bytes >= receipt.size_bytes else wanted


def publish(archive: Archive, shows: Sequence[Show], people: Mapping[str, str], embed: bool = True) -> dict[str, int]:
    """Returns how many rows the main tables hold. Without `embed`, missing vectors wait for the next publication."""
    with archive.lock("warehouse"), _scratch(archive) as scratch, _plain_disk_errors(archive):
        receipt, decisions = load_receipt(archive), load_decisions(archive)
        setting = load_settings(archive).vector_model
        model, entries = _vector_model(archive, setting, receipt), list_entries(archive, shows, receipt.looks)
        copy = scratch / archive.database.name
        with open_copy(archive.database, copy, receipt) as connection:
            draft = Draft(connection, scratch)
            changes = _update(draft, shows, entries, Coder(archive, model, setting, embed) if model else None)
            update_entities(draft, people, decisions)
            connection.execute(
                "UPDATE internal.archive SET vector_model = $1 WHERE vector_model IS DISTINCT FROM $1", [model]
            )
            counts = {name: draft.run(f"SELECT count(*) FROM {name} WHERE {_COUNTS[name]}")[0][0] for name in _COUNTS}
            draft.run("CHECKPOINT")  # Closing does this too, but keeps quiet about a full disk.
        # What the user has removed or forgotten does not linger in a spare.
        is_harmless = receipt.describes(archive.database) and not receipt.holds_more_than(entries, people)
        # After a kill, the old receipt must not vouch for the new file.
        store_receipt(archive, Receipt(vector_model=receipt.vector_model))
        spare = swap_in(copy, archive.database, is_harmless and len(changes.episode_ids) <= _MOST_TO_CATCH_UP)
        size_bytes, modified_ns = file_version(archive.database) or (0, 0)
        published = Receipt(
            fingerprint=_fingerprint(shows, people, decisions, model, entries),
            size_bytes=size_bytes,
            modified_ns=modified_ns,
            spare=spare,
            # A model that has made nothing, perhaps because its name is mistyped, is not one for `auto` to keep.
            vector_model=model if changes.has_vectors else receipt.vector_model,
            embed_after=time.time() + embed * _RETRY_VECTORS_S if changes.lacks_vectors else None,
            looks={key: entry.look for key, entry in entries.items()},
            person_ids=tuple(people),
        )
        store_receipt(archive, published)
    return counts


@contextmanager
def _scratch(archive: Archive) -> Iterator[Path]:
    folder = archive.home / "publishing"
    shutil.rmtree(folder, ignore_errors=True)  # Left by a kill.
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


@contextmanager
def _plain_disk_errors(archive: Archive) -> Iterator[None]:
    """DuckDB reports a full disk as any of these, by what it was doing."""
    try:
        yield
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise PodfactsError(f"Cannot publish {archive.database}: {str(error).splitlines()[0]}") from error


def _update(draft: Draft, shows: Sequence[Show], entries: Mapping[str, Entry], coder: Coder | None) -> Changes:
    if not is_whole(draft.connection):
        draft.run("; ".join(statements()))
    draft.run("DELETE FROM shows")
    draft.insert("shows", map(_show_row, shows))
    changes = update_episodes(draft, entries, coder)
    if changes.episode_ids:
        update_recurrence(draft)
        update_repeats(draft)
    return changes


def _vector_model(archive: Archive, setting: str, receipt: Receipt) -> str | None:
    """`auto` keeps the model in use, so that a forgotten variable does not embed an archive again."""
    chosen = (setting == AUTO and receipt.vector_model) or recorded_choice(archive, "sentence vectors", setting)
    if chosen == NONE:
        return None
    local = Path(chosen or DEFAULT_MODEL).expanduser()
    return str(local.resolve()) if local.exists() else chosen or DEFAULT_MODEL


def _fingerprint(
    shows: Sequence[Show],
    people: Mapping[str, str],
    decisions: Sequence[Decision],
    model: str | None,
    entries: Mapping[str, Entry],
) -> str:
    episodes = [entry.fingerprint for entry in entries.values()]
    return digest(LAYOUT, list(map(_show_row, shows)), people, decisions, model and model_version(model), episodes)


def _show_row(show: Show) -> Row:
    return {"show_id": show.show_id, "title": show.title, "language": show.language}
