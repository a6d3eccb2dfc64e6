"""An assistant's SQL: one SELECT, in a process of its own because not every DuckDB function can be interrupted."""

import subprocess
import sys
from typing import Any

import duckdb
import msgspec

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...graph.warehouse.published import open_published

MOST_ROWS = 200
MOST_BYTES = 100_000
LONGEST_S = 10
_MEMORY = "1GB"


def run_sql(archive: Archive, query: str) -> dict[str, Any]:
    with open_published(archive):
        pass  # After an upgrade this rebuilds the database, which may take longer than a query may.
    command = [sys.executable, "-P", "-m", __name__, str(archive.home)]
    try:
        done = subprocess.run(command, input=query.encode(), capture_output=True, timeout=LONGEST_S)
    except subprocess.TimeoutExpired:
        raise PodfactsError(f"The query was stopped after {LONGEST_S} s. Narrow it.") from None
    if done.returncode:
        raise PodfactsError(done.stderr.decode(errors="replace").strip()[-1000:] or "The query ran out of memory.")
    return msgspec.json.decode(done.stdout)


def _answer(archive: Archive, query: str) -> bytes:
    with open_published(archive, _MEMORY) as published:
        statements = published.connection.extract_statements(query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise PodfactsError("Give exactly one SELECT statement. The archive is read-only here.")
        cursor = published.connection.execute(statements[0])
        columns, found = [column[0] for column in cursor.description], cursor.fetchmany(MOST_ROWS + 1)
    encode = msgspec.json.Encoder(enc_hook=str, decimal_format="number").encode
    rows, size = [], len(encode(columns))
    for row in map(encode, found[:MOST_ROWS]):
        if (size := size + len(row)) > MOST_BYTES:
            break
        rows.append(msgspec.Raw(row))
    if size > MOST_BYTES and not rows:
        raise PodfactsError(f"One row is over {MOST_BYTES:,} bytes. Select less.")
    return encode({"columns": columns, "rows": rows, "truncated": len(rows) < len(found)})


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(_answer(Archive.at(sys.argv[1]), sys.stdin.buffer.read().decode()))
    except (PodfactsError, duckdb.Error) as error:
        sys.exit(str(error)[:1000])
