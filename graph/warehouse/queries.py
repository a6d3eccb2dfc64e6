"""Reading the published database."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.archive import Archive
from ...core.errors import PodfactsError

if TYPE_CHECKING:
    import duckdb


@dataclass(frozen=True)
class Result:
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def connect(home: str | Path | None = None) -> "duckdb.DuckDBPyConnection":
    """A read-only connection to the archive in `home`, by default `PODFACTS_HOME`, as it is published now."""
    import duckdb

    archive = Archive.open(home, create=False)
    if not archive.database.exists():
        raise PodfactsError(f"Nothing is published in {archive.home} yet. Run: podfacts ingest")
    try:
        return duckdb.connect(archive.database, read_only=True, config={"autoinstall_known_extensions": False})
    except duckdb.Error as error:
        raise PodfactsError(f"Cannot open {archive.database}: {str(error).splitlines()[0]}") from error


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

    def holds(column: str, parameter: str) -> str:
        return f"contains(strip_accents(lower({column})), strip_accents(lower({parameter})))"

    words = {f"word{index}": word for index, word in enumerate(text.split())}
    in_fact, in_turn = (
        " AND ".join(holds(column, f"${name}") for name in words) for column in ("quote || ' ' || statement", "text")
    )
    sql = f"""
        WITH fact_hits AS (SELECT turn_id, episode_id, speaker, start_s, quote, kind FROM facts WHERE {in_fact}),
        hits AS (
            FROM fact_hits UNION ALL
            SELECT turn_id, episode_id, speaker, start_s, text, 'turn' FROM turns ANTI JOIN fact_hits USING (turn_id)
            WHERE {in_turn})
        SELECT speaker, quote, kind, e.title AS episode, published_at::DATE AS date, start_s
        FROM hits JOIN episodes e USING (episode_id) JOIN shows s USING (show_id)
        WHERE ($speaker IS NULL OR {holds("speaker", "$speaker")})
          AND ($show IS NULL OR show_id = $show OR {holds("s.title", "$show")})
          AND ($since IS NULL OR published_at >= $since)
        ORDER BY kind = 'turn', published_at DESC, episode_id, start_s LIMIT $limit"""
    return query(archive, sql, words | {"speaker": speaker, "show": show, "since": since, "limit": limit})
