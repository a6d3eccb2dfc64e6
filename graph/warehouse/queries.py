"""Reading the published database."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.archive import Archive
from ...core.errors import PodfactsError
from .schema import literal

if TYPE_CHECKING:
    import duckdb

_ACCENT = "[\u0300-\u036f]"


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        """A column name that repeats gets a number, as in DuckDB."""
        names: list[str] = []
        for column in self.columns:
            candidates = chain([column], (f"{column}_{number}" for number in count(1)))
            names.append(next(name for name in candidates if name not in names))
        return [dict(zip(names, row, strict=True)) for row in self.rows]


def connect(home: str | Path | None = None) -> "duckdb.DuckDBPyConnection":
    """A read-only connection to the archive in `home`, by default `PODFACTS_HOME`, as it is published now."""
    import duckdb

    archive = Archive.open(home, create=False)
    if not archive.database.exists():
        raise PodfactsError(f"Nothing is published in {archive.home} yet. Run: podfacts ingest")
    # Connecting by path would return an older file for as long as this process has that open.
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    try:
        database.execute(f"ATTACH {literal(str(archive.database))} AS podfacts (READ_ONLY); USE podfacts")
    except duckdb.Error as error:
        cause = str(error).splitlines()[0]
        if "set lock" in cause:
            cause = "another program has it open for writing. Open it read-only there, as with `duckdb -readonly`."
        raise PodfactsError(f"Cannot open {archive.database}: {cause}") from error
    return database


def query(archive: Archive, sql: str, parameters: object = None) -> Result:
    import duckdb

    with connect(archive.home) as database:
        try:
            cursor = database.execute(sql, parameters)
            if cursor is None:
                raise PodfactsError("The query is empty.")
            return Result([column[0] for column in cursor.description], cursor.fetchall())
        except duckdb.Error as error:
            raise PodfactsError(" ".join(str(error).partition("\n\nLINE")[0].split())) from error


def search(
    archive: Archive, text: str, speaker: str | None, show: str | None, since: date | None, limit: int
) -> Result:
    """Facts that hold every word of `text`, newest first, then turns that do and have no such fact."""
    if not text.split():
        raise PodfactsError("Give some words to search for.")
    found, words = hits(text)
    sql = f"""
        SELECT speaker, quote, kind, e.title AS episode, published_at::DATE AS date, start_s
        FROM ({found}) JOIN episodes e USING (episode_id) JOIN shows s USING (show_id)
        WHERE ($speaker IS NULL OR regexp_matches(speaker, $speaker))
          AND ($show IS NULL OR show_id = $show OR regexp_matches(s.title, $title))
          AND ($since IS NULL OR published_at >= $since)
        ORDER BY kind = 'turn', published_at DESC, episode_id, start_s LIMIT $limit"""
    filters = {"speaker": speaker and pattern(speaker), "show": show, "title": pattern(show or ""), "since": since}
    return query(archive, sql, words | filters | {"limit": limit})


def hits(text: str) -> tuple[str, dict[str, str]]:
    """SQL, and its parameters, for the facts that hold every word of `text` and the other turns that do."""
    words = {f"word{index}": pattern(word) for index, word in enumerate(text.split())}
    in_fact, in_turn = (
        " AND ".join(f"regexp_matches({column}, ${name})" for name in words)
        for column in ("if(quote = statement, quote, quote || ' ' || statement)", "text")
    )
    shared = "turn_id, episode_id, speaker, speaker_id, start_s, end_s"
    sql = f"""
        WITH fact_hits AS (SELECT {shared}, quote, kind, fact_id, statement FROM facts WHERE {in_fact})
        FROM fact_hits UNION ALL
        SELECT {shared}, text, 'turn', NULL, NULL FROM turns ANTI JOIN fact_hits USING (turn_id) WHERE {in_turn}"""
    return sql, words


def pattern(*texts: str) -> str:
    """A regular expression, for DuckDB and Python alike, that finds any of `texts` in any case and with any accents.

    DuckDB matches it seven times faster than it strips the accents from a German transcript.
    """
    spellings = _accented_letters()
    letters = ([f"[{re.escape(letter)}{spellings.get(letter, '')}]{_ACCENT}*" for letter in _bare(t)] for t in texts)
    return f"(?i:{'|'.join(map(''.join, letters))})"


def _bare(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub(_ACCENT, "", unicodedata.normalize("NFD", text.lower())))


@cache
def _accented_letters() -> dict[str, str]:
    spellings: dict[str, str] = defaultdict(str)
    for letter in map(chr, range(0xC0, 0x2000)):
        if _bare(letter) != letter.lower():
            spellings[_bare(letter)] += letter
    return dict(spellings) | dict.fromkeys("'’", "'’")
