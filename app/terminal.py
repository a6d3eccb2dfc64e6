"""Writing to the terminal. Text from feeds and audio is never read as markup, escape codes or formulas."""

import logging
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import msgspec
import typer

from ..core.errors import PodfactsError
from ..graph.exports.tables import write_csv
from ..graph.warehouse.queries import Result

AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print a JSON array of objects.")]

_MANY_ROWS = 200  # rich takes a second to lay out two thousand.
_NARROWEST = 14  # Of a column with its padding, below which its words are broken up.
_JSON = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    print(_CONTROL.sub("", text), flush=True)


def complain(text: str) -> None:
    print(_CONTROL.sub("", text), file=sys.stderr, flush=True)


class _ProgressHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


def show_progress() -> None:
    logger = logging.getLogger("podfacts")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    if not any(isinstance(handler, _ProgressHandler) for handler in logger.handlers):
        logger.addHandler(_ProgressHandler())


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_result(result: Result, as_csv: bool = False, as_json: bool = False) -> None:
    if as_csv and as_json:
        raise PodfactsError("Choose one of --csv and --json.")
    if as_json:
        print(msgspec.json.format(_JSON.encode(result.records()), indent=1).decode())
    elif as_csv:
        write_csv(sys.stdout, result.columns, result.rows)
    else:
        print_table(result.columns, result.rows)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cells = [["" if value is None else _CONTROL.sub("", str(value)) for value in row] for row in rows]
    # In a pipe, a row stays on one line.
    console = Console(width=None if sys.stdout.isatty() else 100_000)
    widths = (max(map(len, column)) + 3 for column in zip(columns, *cells, strict=True))
    if cells and sum(min(width, _NARROWEST) for width in widths) > console.width:
        _print_records(columns, cells)
        return
    if len(cells) > _MANY_ROWS and (lines := _unwrapped(columns, cells, console.width)):
        say("\n".join(lines))
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in columns:
        table.add_column(Text(name), overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console.print(table)


def _unwrapped(columns: Sequence[str], rows: Sequence[Sequence[str]], room: int) -> list[str] | None:
    """The lines that rich would draw, if no cell needs a second one."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(columns, *rows, strict=True)]
    header, *lines = ("   ".join(map(set_cell_size, row, widths)) for row in (columns, *rows))
    fits = cell_len(header) <= room and not any("\n" in line or "\t" in line for line in lines)
    return [header, "─" * cell_len(header), *lines] if fits else None


def _print_records(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A line for each value, where the columns do not fit side by side."""
    width = max(map(len, columns))
    records = ("\n".join(f"{name:{width}}   {cell}" for name, cell in zip(columns, row, strict=True)) for row in rows)
    say("\n\n".join(records))
