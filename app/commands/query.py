"""`podfacts sql` and `podfacts search`."""

from typing import Annotated

import typer

from ...core.archive import Archive
from ...graph.warehouse import queries
from ..options import Since
from ..terminal import AsCsv, AsJson, complain, print_result


def sql(query: str, as_csv: AsCsv = False, as_json: AsJson = False) -> None:
    """Run a read-only query on podfacts.duckdb."""
    print_result(queries.query(Archive.open(create=False), query), as_csv, as_json)


def search(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words that must all occur, in any case.")],
    speaker: Annotated[str | None, typer.Option(help="Only this speaker; part of the name is enough.")] = None,
    show: Annotated[str | None, typer.Option(help="Only this show, by id or part of its title.")] = None,
    since: Since = None,
    limit: Annotated[int, typer.Option(min=1)] = 20,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Find facts, then other turns, by their words."""
    result = queries.search(Archive.open(create=False), " ".join(text), speaker, show, since, limit)
    if result.rows or as_csv or as_json:
        print_result(result, as_csv, as_json)
    else:
        complain("Nothing found.")
