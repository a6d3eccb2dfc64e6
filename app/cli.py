"""The `podfacts` command. Commands import what they need when they run, so that `--help` stays quick."""

import os
import signal
import sys
from typing import Annotated

import typer

from ..core.errors import PodfactsError, describe
from ..core.exiting import exit_past_threads
from .commands import (
    demo,
    doctor,
    entities,
    evaluate,
    export,
    ingest,
    mcp,
    query,
    remove,
    serve,
    status,
    ui,
    voices,
    withdraw,
    worker,
)
from .terminal import complain, say, show_progress

_INTERRUPTED = 130

app = typer.Typer(
    help="Turn a podcast feed into a DuckDB file and a graph of who said what. PODFACTS_HOME names the archive folder.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    ingest.ingest,
    ingest.add,
    ui.ui,
    serve.serve,
    mcp.mcp,
    status.status,
    doctor.doctor,
    query.sql,
    query.search,
    export.export,
    withdraw.withdraw,
    remove.remove,
    worker.worker,
):
    # The list of commands wraps a summary that it is given, but cuts short one that it finds itself.
    app.command(short_help=(command.__doc__ or "").partition("\n\n")[0])(command)
app.add_typer(voices.app, name="voices")
app.add_typer(entities.app, name="entities")
app.add_typer(evaluate.app, name="evaluate")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"podfacts {version('podfacts')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    # Dagster handles SIGTERM as it finds SIGINT, which a shell ignores for background jobs: they would never stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    show_progress()
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        app(prog_name="podfacts")
    except (PodfactsError, OSError) as error:
        complain(f"podfacts: {describe(error)}")
        sys.exit(1)
    except SystemExit as end:
        if end.code == _INTERRUPTED:
            exit_past_threads(_INTERRUPTED)
        raise
