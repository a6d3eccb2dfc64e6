"""Replacing the rows of the episodes that have changed, in only those tables where they differ."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from ...core.episode_state import EpisodeState
from ...core.errors import PodfactsError
from ...core.progress import Progress
from ..search.codes import Coder
from .draft import JSON_LINES, Draft
from .index_rows import IndexRows
from .index_schema import INDEX_TABLES
from .published import Row
from .receipt import Entry
from .rows import EpisodeRows
from .schema import EPISODE_TABLES

log = logging.getLogger(__name__)

_LINKED = ("internal.shingles", "internal.claims", "internal.senses")


class _Record(NamedTuple):
    """An episode's row in `internal.published`."""

    fingerprint: str
    vectors: str | None  # The version of their model.
    digests: str


@dataclass(frozen=True)
class Changes:
    """The temporary table `changed` lists the same episodes.

    For each of `_LINKED`, `new_NAME` holds the rows that came, and `rewritten_NAME` the episodes whose rows came
    or went. `old_senses` holds the senses that went.
    """

    episode_ids: list[str]
    has_vectors: bool
    lacks_vectors: bool


def update_episodes(draft: Draft, entries: Mapping[str, Entry], coder: Coder | None) -> Changes:
    published = {key: _Record(*rest) for key, *rest in draft.run("FROM internal.published")}
    vectors = {key: published[key].vectors for key in published.keys() & entries.keys()}
    stale = [key for key, entry in entries.items() if _is_stale(entry, published.get(key), coder)]
    removed = sorted(published.keys() - entries.keys())
    draft.stage_values("changed", "VARCHAR", stale + removed)
    draft.run("DELETE FROM internal.published WHERE episode_id IN (FROM changed)")

    rewritten, outdated, records = defaultdict(list), set(), []
    progress = Progress("Publishing", len(stale))
    for key in stale + removed:
        rows, vectors[key] = _rows(entries[key], coder) if key in entries else ({}, None)
        lines = {name: JSON_LINES(row | {"episode_id": key} for row in each) for name, each in rows.items() if each}
        old = msgspec.json.decode(published[key].digests) if key in published else {}
        new = {name: hashlib.sha256(each).hexdigest()[:16] for name, each in lines.items()}
        for name in old.keys() | new.keys():
            if old.get(name) != new.get(name):
                rewritten[name].append(key)
                outdated |= old.keys() & {name}
                with (draft.scratch / f"{name}.jsonl").open("ab") as file:
                    file.write(lines.get(name, b""))
        if key in entries:
            record = _Record(entries[key].fingerprint, vectors[key], msgspec.json.encode(new).decode())
            records.append({"episode_id": key, **record._asdict()})
            progress.advance()
    draft.insert("internal.published", records)
    for table in EPISODE_TABLES + INDEX_TABLES:
        if table.name in rewritten or table.name in _LINKED:
            _rewrite(draft, table.name, rewritten[table.name], table.name in outdated)
    lacking = coder is not None and any(entry.has_facts and not vectors[key] for key, entry in entries.items())
    return Changes(stale + removed, any(vectors.values()), lacking)


def _is_stale(entry: Entry, published: _Record | None, coder: Coder | None) -> bool:
    if published is None or published.fingerprint != entry.fingerprint:
        return True
    if coder is None or not entry.has_facts:
        return published.vectors is not None
    return published.vectors != coder.version and (published.vectors is not None or coder.encoder is not None)


def _rows(entry: Entry, coder: Coder | None) -> tuple[dict[str, list[Row]], str | None]:
    """By table, and the version of their vectors. Until the facts are in, turns may still change, and get none."""
    rows, coder = _public_rows(entry), coder if entry.has_facts else None
    index = IndexRows(entry.episode.episode_id, rows, lambda texts: coder and coder.codes(entry.folder, texts))
    rows |= {table.name: list(getattr(index, table.name.removeprefix("internal."))()) for table in INDEX_TABLES}
    return rows, coder.version if coder and index.codes is not None else None


def _public_rows(entry: Entry) -> dict[str, list[Row]]:
    """A run may replace a result while it is read here. Its rows are then read again, never mixed."""
    state = EpisodeState(entry.folder)
    while True:
        try:
            rows = EpisodeRows(entry.show, entry.episode, state)
        except PodfactsError as error:
            log.warning("%s", error)
            rows = None
        before, state = state, EpisodeState(state.folder)
        if rows and state.stamps == before.stamps:
            return {table.name: list(getattr(rows, table.name)()) for table in EPISODE_TABLES}


def _rewrite(draft: Draft, table: str, episode_ids: list[str], has_old_rows: bool) -> None:
    name, file = table.removeprefix("internal."), draft.scratch / f"{table}.jsonl"
    if has_old_rows or table in _LINKED:
        draft.stage_values(f"rewritten_{name}", "VARCHAR", episode_ids)
    # Finding no rows would take as long as finding some.
    old = f"FROM {table} WHERE " + (f"episode_id IN (FROM rewritten_{name})" if has_old_rows else "false")
    if name == "senses":
        draft.run(f"CREATE TEMP TABLE old_senses AS {old}")
    if has_old_rows:
        draft.run(f"DELETE {old}")
    if table in _LINKED:
        draft.run(f"CREATE TEMP TABLE new_{name} AS FROM {table} LIMIT 0")
    if episode_ids and file.stat().st_size:
        draft.load(f"new_{name}" if table in _LINKED else table, file)
        if table in _LINKED:
            draft.run(f"INSERT INTO {table} FROM new_{name}")
