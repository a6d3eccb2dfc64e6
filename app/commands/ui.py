"""`podfacts ui`."""

from typing import Annotated

import typer

from ...core.archive import Archive
from ..terminal import say


def ui(port: Annotated[int, typer.Option(min=1, max=65535)] = 3000) -> None:
    """Start the Dagster UI and daemon on this archive. The schedule runs for as long as this does."""
    from ...orchestration.ui import HOST, run_ui

    archive = Archive.open()
    say(f"Starting Dagster on {archive.home} at http://{HOST}:{port} (Ctrl-C stops it)")
    raise typer.Exit(run_ui(archive, port))
