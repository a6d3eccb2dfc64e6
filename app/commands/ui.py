"""`podfacts ui`."""

from typing import Annotated

import typer

from ...core.archive import Archive
from ..terminal import say


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 3000) -> None:
    """Start the Dagster UI and daemon on this archive. The schedule runs for as long as this does."""
    from ...orchestration.ui import run_ui

    raise typer.Exit(run_ui(Archive.open(), port, say))
