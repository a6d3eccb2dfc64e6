"""`podfacts export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...graph.exports.graphs import export_graph
from ...graph.exports.tables import export_tables
from ...graph.exports.transcripts import WRITERS, export_transcripts
from ...graph.network import load_graph
from ...graph.warehouse.queries import connect
from ..options import episode_ids, find_episode
from ..terminal import say

Form = Literal["graphml", "gexf", "json", "parquet", "csv", "txt", "md", "srt", "vtt", "podcast-json", "rttm"]


def export(
    form: Annotated[Form, typer.Argument(metavar="FORMAT", case_sensitive=False)],
    folder: Annotated[Path, typer.Argument(help="Where the files go.")] = Path("podfacts-export"),
    episode: Annotated[
        str | None, typer.Option(help="Transcripts only: just this episode.", autocompletion=episode_ids)
    ] = None,
) -> None:
    """Write the graph, the tables or the transcripts as files for other tools.

    The graph: graphml, gexf, json. The tables: parquet, csv. Transcripts: txt, md, srt, vtt, podcast-json, rttm.
    """
    archive = Archive.open(create=False)
    if episode and form not in WRITERS:
        raise PodfactsError(f"--episode is for transcripts, and {form} holds the whole archive.")
    with connect(archive.home) as database:
        if form in WRITERS:
            episode_id = None if episode is None else find_episode(archive, episode).episode_id
            paths = list(export_transcripts(database, form, folder, episode_id))
        elif form in ("parquet", "csv"):
            paths = list(export_tables(database, form, folder))
        else:
            paths = [export_graph(load_graph(archive.home), form, folder)]
    if not paths:
        raise PodfactsError("There are no turns to export yet. See: podfacts status")
    for path in paths:
        say(str(path))
