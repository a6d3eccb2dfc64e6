"""`podfacts evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.models import NONE
from ...core.settings import load_settings
from ..terminal import print_table

app = typer.Typer(help="Measure accuracy against references.", no_args_is_help=True)


@app.command()
def masked_turns(
    file: Annotated[Path, typer.Argument(help="JSON lines of masked turns, as docs/refinement.md describes.")],
    limit: Annotated[int | None, typer.Option(min=1, help="Score only this many cases.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score how often the LLM finds the speaker of a masked turn."""
    from ...refinement.masked_turns import evaluate_masked_turns
    from ...refinement.runtimes.selection import choose_llm, load_llm

    archive = Archive.open()
    model = choose_llm(archive, load_settings(archive).llm)
    if model == NONE:
        raise PodfactsError("There is no LLM to evaluate: the setting llm is none.")
    figures = {"model": model} | evaluate_masked_turns(file, load_llm(model), limit)
    if as_json:
        print(json.dumps(figures))
    else:
        print_table(["figure", "value"], figures.items())
