"""`podfacts demo`."""

import os
import shlex
import shutil
from pathlib import Path

import typer
from platformdirs import user_data_path

from ...core.archive import Archive
from ...core.settings import load_layers
from ...feeds.catalogue import load_shows
from ...graph.warehouse.queries import query
from ..terminal import complain, print_result, say
from .ingest import listed_episodes, run_episodes

_BUNDLE = Path(__file__).parent.parent / "demo"
_SUGGESTIONS = (
    "sql \"SELECT speaker, time, quote FROM quotes WHERE kind = 'opinion'\"",
    "search cable",
    "serve    # listen, check and correct in the browser",
    "ui       # the pipeline in Dagster",
)


def demo() -> None:
    """Ingest a bundled show of three short synthetic episodes, and print facts from it."""
    from ...feeds.subscriptions import subscribe

    archive = demo_archive()
    load_layers(archive)
    complain(f"The demo show is synthetic: fictional people, generated voices. Its archive is {archive.home}")
    # A copy, so that the archive outlives this installation.
    shutil.copytree(_BUNDLE, archive.home / "demo", dirs_exist_ok=True)
    episodes = listed_episodes(archive, subscribe(archive, str(_feed(archive))))
    if not run_episodes(archive, [episode.episode_id for episode in episodes]):
        raise typer.Exit(1)

    say()
    print_result(query(archive, "SELECT episode, time, speaker, statement FROM quotes ORDER BY date, start_s"))
    say("\nWhat to try next:")
    if archive != Archive.at():
        say(f"  export PODFACTS_HOME={shlex.quote(str(archive.home))}")
    command = "uv run podfacts" if "UV" in os.environ else "podfacts"
    for arguments in _SUGGESTIONS:
        say(f"  {command} {arguments}")
    say(f"Then point PODFACTS_HOME at a new folder, and run: {command} ingest FEED_URL --limit 1")


def demo_archive() -> Archive:
    """Fictional people must never enter the roster of a real show."""
    if os.environ.get("PODFACTS_HOME"):
        archive = Archive.open()
        if all(show.source == str(_feed(archive)) for show in load_shows(archive)):
            return archive
    return Archive.open(user_data_path("podfacts-demo", appauthor=False))


def _feed(archive: Archive) -> Path:
    return archive.home / "demo" / "feed.xml"
