"""`podfacts sql` and `podfacts search`."""

from datetime import datetime
from operator import attrgetter
from typing import Annotated

import typer

from ...core.archive import Archive
from ...graph.search import finding
from ...graph.warehouse import queries
from ..options import Since
from ..terminal import AsCsv, AsJson, complain, print_result

_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y"]
_SHOWN = ("speaker", "quote", "kind", "episode", "date", "start_s", "match")
_FOR_PROGRAMS = ("statement", "show", "episode_id", "fact_id", "recurring")


def sql(query: str, as_csv: AsCsv = False, as_json: AsJson = False) -> None:
    """Run a read-only query on podfacts.duckdb."""
    print_result(queries.query(Archive.open(create=False), query), as_csv, as_json)


def search(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="Some words or a question, in any case.")],
    speaker: Annotated[str | None, typer.Option(help="Only this speaker; part of the name is enough.")] = None,
    show: Annotated[str | None, typer.Option(help="Only this show, by id or part of its title.")] = None,
    since: Since = None,
    until: Annotated[
        datetime | None,
        typer.Option(formats=_DAYS, metavar="DATE", help="Only episodes published on or before this day."),
    ] = None,
    by: Annotated[finding.By, typer.Option(case_sensitive=False)] = "both",
    limit: Annotated[int, typer.Option(min=1, max=10**9)] = 20,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Find facts and turns that hold all the words, then those that are close in meaning, in any language."""
    last_day = until and until.date()
    found = finding.search(
        " ".join(text), speaker=speaker, show=show, since=since, until=last_day, by=by, limit=limit, mapped=True
    )
    columns = [*_SHOWN, *(_FOR_PROGRAMS if as_csv or as_json else ())]
    if found or as_csv or as_json:
        print_result(queries.Result(columns, list(map(attrgetter(*columns), found))), as_csv, as_json)
    else:
        complain("Nothing found.")
