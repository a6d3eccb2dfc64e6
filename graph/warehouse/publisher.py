"""Publishing: change a copy of the database and swap it in, so that readers neither block nor see half of it."""

import logging
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import msgspec

from ...core.archive import FORMAT_VERSION, Archive, read_json, write_json
from ...core.episode_state import EpisodeState
from ...core.errors import PodfactsError
from ...core.files import digest
from ...core.records.base import Record
from ...core.records.feed import Episode, Show
from ..entities import EpisodeMention, resolve_entities
from .rows import EpisodeRows, Row
from .schema import ARCHIVE_TABLES, EPISODE_TABLES, literal, statements

log = logging.getLogger(__name__)

_ROWS_VERSION = 1  # Raise it when the same results give other rows or entities.
_LAYOUT = digest(_ROWS_VERSION, list(statements()))


class _Receipt(Record, frozen=True):
    fingerprint: str
    size_bytes: int


@dataclass(frozen=True)
class _Entry:
    show: Show
    episode: Episode
    state: EpisodeState

    @property
    def fingerprint(self) -> str:
        state = self.state
        errors = [(failure.stage, failure.message) for failure in state.failures]
        return digest(_LAYOUT, self.show.language, self.episode, state.finished, errors, state.requested)


def pending_publication(archive: Archive, shows: Sequence[Show], people: Mapping[str, str]) -> str | None:
    """The fingerprint that `publish` would give, or None if the database has it already."""
    wanted = _fingerprint(shows, people, {key: entry.fingerprint for key, entry in _entries(archive, shows).items()})
    try:
        receipt = read_json(_receipt(archive), _Receipt)
        with archive.database.open("rb") as file:
            is_duckdb, size_bytes = file.read(12).endswith(b"DUCK"), file.seek(0, os.SEEK_END)
    except (FileNotFoundError, PodfactsError):
        return wanted
    is_current = receipt and receipt.fingerprint == wanted and is_duckdb and size_bytes >= receipt.size_bytes
    return None if is_current else wanted


def publish(archive: Archive, shows: Sequence[Show], people: Mapping[str, str]) -> dict[str, int]:
    """Bring the database up to date, and return how many rows its main tables hold."""
    with archive.lock("warehouse"):
        scratch = archive.home / "publishing"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        copy = scratch / archive.database.name
        with _open_copy(archive.database, copy) as database:
            fingerprints = _update_episodes(database, _entries(archive, shows), scratch)
            _update_archive_tables(database, shows, people, scratch)
            counts = {table: _count(database, table) for table in ("episodes", "turns", "facts", "entities")}
        # Left by a client that wrote to the old file. It has been applied to the copy.
        _write_ahead_log(archive.database).unlink(missing_ok=True)
        copy.replace(archive.database)
        write_json(
            _receipt(archive), _Receipt(_fingerprint(shows, people, fingerprints), archive.database.stat().st_size)
        )
        shutil.rmtree(scratch)
    return counts


def _entries(archive: Archive, shows: Sequence[Show]) -> dict[str, _Entry]:
    return {
        episode.episode_id: _Entry(show, episode, EpisodeState(archive.episode_folder(episode.episode_id)))
        for show in shows
        for episode in show.episodes
    }


def _fingerprint(shows: Sequence[Show], people: Mapping[str, str], episodes: Mapping[str, str]) -> str:
    return digest(_LAYOUT, list(map(_show_row, shows)), people, episodes)


def _receipt(archive: Archive) -> Path:
    return archive.home / "published.json"


def _write_ahead_log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _open_copy(original: Path, copy: Path) -> duckdb.DuckDBPyConnection:
    for source in filter(Path.exists, (original, _write_ahead_log(original))):
        shutil.copyfile(source, copy.with_name(source.name))
    config: dict[str, str | bool | int | float | list[str]] = {"storage_compatibility_version": "v1.0.0"}
    try:
        return duckdb.connect(copy, config=config)
    except duckdb.Error:
        log.warning("%s is damaged. It is rebuilt, and the old file is kept as podfacts.damaged.", original)
        copy.replace(original.with_suffix(".damaged"))
        _write_ahead_log(copy).unlink(missing_ok=True)
        return duckdb.connect(copy, config=config)


def _update_episodes(database: duckdb.DuckDBPyConnection, entries: dict[str, _Entry], scratch: Path) -> dict[str, str]:
    database.execute("""
        CREATE SCHEMA IF NOT EXISTS internal;
        CREATE TABLE IF NOT EXISTS internal.archive (format_version INTEGER, layout VARCHAR);
        CREATE TABLE IF NOT EXISTS internal.published (episode_id VARCHAR, fingerprint VARCHAR)""")
    present = set(database.execute("SELECT table_name, column_name FROM information_schema.columns").fetchall())
    ours = {(table.name, column.name) for table in ARCHIVE_TABLES + EPISODE_TABLES for column in table.columns}
    if database.execute("SELECT layout FROM internal.archive").fetchone() != (_LAYOUT,) or not ours <= present:
        database.execute("; ".join([*statements(), "DELETE FROM internal.archive", "DELETE FROM internal.published"]))
        database.execute("INSERT INTO internal.archive VALUES (?, ?)", [FORMAT_VERSION, _LAYOUT])

    published = dict(database.execute("SELECT * FROM internal.published").fetchall())
    fingerprints = {key: entry.fingerprint for key, entry in entries.items()}
    outdated = ({"episode_id": key} for key in published if published[key] != fingerprints.get(key))
    database.execute("CREATE TEMP TABLE outdated (episode_id VARCHAR)")
    _insert(database, "outdated", outdated, scratch)
    files = {table.name: scratch / f"{table.name}.jsonl" for table in EPISODE_TABLES}
    for key, entry in entries.items():
        if published.get(key) != fingerprints[key]:
            for name, rows in _episode_rows(entry).items():
                if rows:
                    with files[name].open("ab") as file:
                        file.write(msgspec.json.Encoder().encode_lines(row | {"episode_id": key} for row in rows))
    for name, file in files.items():
        database.execute(f"DELETE FROM {name} WHERE episode_id IN (FROM outdated)")
        if file.exists():
            _load(database, name, file)
    _replace(
        database, "internal.published", ({"episode_id": k, "fingerprint": v} for k, v in fingerprints.items()), scratch
    )
    return fingerprints


def _episode_rows(entry: _Entry) -> dict[str, list[Row]]:
    """A run may replace a result while it is read here. Its rows are then read again, never mixed."""
    state = entry.state
    while True:
        try:
            rows = EpisodeRows(entry.show, entry.episode, state)
        except PodfactsError as error:
            log.warning("%s", error)
            rows = None
        before, state = state, EpisodeState(state.folder)
        if rows and state.stamps == before.stamps:
            return {table.name: list(getattr(rows, table.name)()) for table in EPISODE_TABLES}


def _update_archive_tables(
    database: duckdb.DuckDBPyConnection, shows: Sequence[Show], people: Mapping[str, str], scratch: Path
) -> None:
    mentions = database.execute("SELECT episode_id, name, kind, count(*) FROM mentions GROUP BY ALL ORDER BY ALL")
    spoken_of = [EpisodeMention(*row) for row in mentions.fetchall()]
    casts = database.execute("""
        SELECT episode_id, list(DISTINCT name ORDER BY name)
        FROM (SELECT episode_id, name FROM feed_cast
              UNION SELECT episode_id, speaker FROM voices WHERE speaker NOT NULL)
        GROUP BY ALL""")
    resolution = resolve_entities(spoken_of, people, dict(casts.fetchall()))
    _replace(database, "shows", map(_show_row, shows), scratch)
    _replace(database, "people", ({"person_id": key, "name": name} for key, name in people.items()), scratch)
    _replace(database, "entities", resolution.entities, scratch)

    database.execute("CREATE TEMP TABLE links (episode_id VARCHAR, name VARCHAR, entity_id VARCHAR)")
    links = ({"episode_id": key, "name": name, "entity_id": to} for (key, name), to in resolution.entity_of.items())
    _insert(database, "links", links, scratch)
    for table, name, target, condition in (
        ("mentions", "name", "entity_id", "true"),
        ("relations", "subject", "subject_id", "NOT subject_is_speaker"),
        ("relations", "object", "object_id", "NOT object_is_speaker"),
    ):
        database.execute(f"""
            UPDATE {table} t SET {target} = links.entity_id FROM links
            WHERE t.episode_id = links.episode_id AND t.{name} = links.name AND {condition}
              AND t.{target} IS DISTINCT FROM links.entity_id""")


def _show_row(show: Show) -> Row:
    return {"show_id": show.show_id, "title": show.title, "language": show.language}


def _replace(database: duckdb.DuckDBPyConnection, table: str, rows: Iterable[object], scratch: Path) -> None:
    database.execute(f"DELETE FROM {table}")
    _insert(database, table, rows, scratch)


def _insert(database: duckdb.DuckDBPyConnection, table: str, rows: Iterable[object], scratch: Path) -> None:
    """Through a file, which DuckDB reads hundreds of times faster than it binds Python values."""
    file = scratch / "rows.jsonl"
    if file.write_bytes(msgspec.json.Encoder().encode_lines(rows)):
        _load(database, table, file)


def _load(database: duckdb.DuckDBPyConnection, table: str, file: Path) -> None:
    database.execute(f"COPY {table} FROM {literal(str(file))} (FORMAT json)")


def _count(database: duckdb.DuckDBPyConnection, table: str) -> int:
    return database.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0]
