"""The database while a publication changes it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from .tables import literal

JSON_LINES = msgspec.json.Encoder().encode_lines


@dataclass(frozen=True)
class Draft:
    connection: duckdb.DuckDBPyConnection
    scratch: Path

    def run(self, sql: str) -> list[tuple[Any, ...]]:
        return self.connection.execute(sql).fetchall()

    def stage(self, name: str, columns: str, rows: Iterable[object]) -> None:
        """A temporary table of `rows`, which are mappings or records."""
        self.run(f"CREATE OR REPLACE TEMP TABLE {name} ({columns})")
        self.insert(name, rows)

    def stage_values(self, name: str, kind: str, values: Iterable[object]) -> None:
        self.stage(name, f"value {kind}", ({"value": value} for value in values))

    def insert(self, table: str, rows: Iterable[object]) -> None:
        """Through a file, which DuckDB reads hundreds of times faster than it binds Python values."""
        file = self.scratch / "rows.jsonl"
        if file.write_bytes(JSON_LINES(rows)):
            self.load(table, file)

    def load(self, table: str, file: Path) -> None:
        self.run(f"COPY {table} FROM {literal(str(file))} (FORMAT json)")
