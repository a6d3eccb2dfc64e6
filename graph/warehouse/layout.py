"""All tables and views together, and whether a database has them as this release makes them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.archive import FORMAT_VERSION
from ...core.files import digest
from .index_schema import INDEX_TABLES, STATE_TABLES
from .schema import ARCHIVE_TABLES, EPISODE_TABLES
from .views import VIEWS

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ROWS_VERSION = 4  # Raise it when the same results give other rows, entities or links.
_TABLES = ARCHIVE_TABLES + EPISODE_TABLES + INDEX_TABLES + STATE_TABLES
PUBLIC = ARCHIVE_TABLES + EPISODE_TABLES + VIEWS
LAYOUT = digest(_ROWS_VERSION, _TABLES, VIEWS)


def statements() -> Iterator[str]:
    """SQL that replaces every table and view of ours with an empty one, and leaves the user's own alone."""
    yield "CREATE SCHEMA IF NOT EXISTS internal"
    for each in _TABLES + VIEWS:
        yield from each.statements()
    yield f"INSERT INTO internal.archive VALUES ({FORMAT_VERSION}, '{LAYOUT}', NULL)"


def is_of_this_release(database: "DuckDBPyConnection") -> bool:
    import duckdb

    try:
        return database.execute("SELECT layout FROM internal.archive").fetchall() == [(LAYOUT,)]
    except duckdb.CatalogException:
        return False


def is_whole(database: "DuckDBPyConnection") -> bool:
    """False also once a user has dropped one of our tables or columns."""
    sql = "SELECT if(schema_name = 'main', '', schema_name || '.') || table_name, column_name FROM duckdb_columns()"
    ours = {(each.name, column.name) for each in _TABLES + VIEWS for column in each.columns}
    return is_of_this_release(database) and ours <= set(database.execute(sql).fetchall())
