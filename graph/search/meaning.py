"""The facts and passages nearest to a vector: DuckDB counts differing signs, and the best are weighed more finely."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..warehouse.index_schema import CODE_COLUMNS
from ..warehouse.published import Published, Row
from .codes import codes_of, similarities
from .filters import Filters
from .passages import Piece
from .quotes import Hit

_CANDIDATES = 300
_MOST_HITS = 50  # Up to here DuckDB fetches single rows.
_LEAST_SIMILARITY = 0.4
_DISTANCE = " + ".join(f"bit_count(xor({name}, ${name}::UBIGINT))::INT" for name in CODE_COLUMNS)


def nearest(
    published: Published, vector: NDArray[np.float32], filters: Filters, only_facts: bool, found: Sequence[Hit]
) -> list[Hit]:
    """Best first. None repeats another's text or time, or lies in a turn that is `found` already."""
    (code,) = codes_of(vector[None])
    sql = f"""
        SELECT rowid, [{", ".join(CODE_COLUMNS)}] AS code FROM (
            SELECT rowid, {", ".join(CODE_COLUMNS)} FROM internal.meanings
            WHERE {filters.condition} {"AND fact_id NOT NULL" if only_facts else ""}
            ORDER BY {_DISTANCE}, rowid LIMIT {_CANDIDATES})"""
    candidates = published.rows(sql, **dict(zip(CODE_COLUMNS, code, strict=True)), **filters.parameters)
    scores = similarities(vector, [each["code"] for each in candidates])
    best: dict[tuple[int, ...], int] = {}
    for index in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= _LEAST_SIMILARITY)]:
        best.setdefault(tuple(candidates[index]["code"]), candidates[index]["rowid"])
    columns = 'turn_id, fact_id, "first", "end", start_s, end_s'
    taken = {hit.turn_id for hit in found}
    kept: list[Row] = []
    for row in published.fetch("internal.meanings", columns, list(best.values())[:_MOST_HITS]):
        if row["turn_id"] not in taken and not any(_overlap(row, other) for other in kept):
            kept.append(row)
    return [Hit(row["turn_id"], row["fact_id"], None if row["fact_id"] else _piece(row), "meaning") for row in kept]


def _overlap(one: Row, other: Row) -> bool:
    return one["turn_id"] == other["turn_id"] and one["start_s"] < other["end_s"] and other["start_s"] < one["end_s"]


def _piece(row: Row) -> Piece:
    return Piece(row["first"], row["end"], row["start_s"], row["end_s"])
