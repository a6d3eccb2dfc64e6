"""`podfacts ingest` and `podfacts add`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.failures import MAX_ATTEMPTS, clear_failure
from ...core.records.feed import Episode
from ...core.settings import load_layers
from ...core.slots import VERIFICATION
from ...feeds.removal import without_removed
from ...graph.warehouse.queries import query
from ..options import Since
from ..terminal import complain, count, say

if TYPE_CHECKING:
    from ...feeds.subscriptions import Listing

Asset = Literal[
    "cast", "audio", "transcript", "diarization", "roster",
    "identification", "refinement", "verification", "facts", "warehouse",
]  # fmt: skip
_SOURCES = "Feed addresses, feed or OPML files, media or transcript files, or folders of them."


def ingest(
    sources: Annotated[list[str] | None, typer.Argument(metavar="[SOURCE]...", help=_SOURCES)] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Only the newest N episodes of each source.")] = None,
    since: Since = None,
    until: Annotated[
        Asset, typer.Option(case_sensitive=False, help="Make this asset and what it needs.")
    ] = "warehouse",
    retry: Annotated[
        bool, typer.Option("--retry", help="With no source: also the episodes that were given up.")
    ] = False,
) -> None:
    """Subscribe, run the episodes and publish. With no source, bring the archive up to date."""
    archive = Archive.open(create=bool(sources))
    load_layers(archive)
    if sources:
        listings, problems = _subscribe(archive, sources)
        groups = [listed_episodes(archive, listing) for listing in listings]
    else:
        groups, problems = _poll(archive, retry)
    for problem in problems:
        complain(f"podfacts: {problem}")
    if problems and not groups:
        raise typer.Exit(1)

    episode_ids = [episode.episode_id for group in groups for episode in _select(group, limit, since)]
    if not run_episodes(archive, list(dict.fromkeys(episode_ids)), until) or problems:
        raise typer.Exit(1)


def add(sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCES)]) -> None:
    """Subscribe and list the episodes, without downloading any."""
    archive = Archive.open()
    load_layers(archive)
    listings, problems = _subscribe(archive, sources)
    for problem in problems:
        complain(f"podfacts: {problem}")
    if listings:
        from ...orchestration.ingestion import open_ingestion

        with open_ingestion(archive) as ingestion:
            ingestion.publish()
        for listing in listings:
            say(f"{listing.show.title}: {count(len(listing.listed), 'episode')} listed as {listing.show.show_id}")
        say("Backfill them in `podfacts ui`, or with `podfacts ingest SOURCE`. New ones run on the schedule.")
    if problems:
        raise typer.Exit(1)


def run_episodes(archive: Archive, episode_ids: Sequence[str], until: str = "warehouse") -> bool:
    """Run them and report. False if one failed or has a disputed name."""
    from ...orchestration.ingestion import open_ingestion

    with open_ingestion(archive) as ingestion:
        ingestion.ingest(episode_ids, until)

    titles = defaultdict(list)
    for title, message in sorted(_troubles(archive, episode_ids)):
        titles[message].append(title)
    for message, affected in titles.items():
        complain(f"podfacts: {affected[0] if len(affected) == 1 else count(len(affected), 'episode')}: {message}")
    say(f"{count(len(episode_ids), 'episode')}{_fact_counts(archive, episode_ids)} in {archive.database}")
    return not titles


def _troubles(archive: Archive, episode_ids: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Titles with their failures and disputed names."""
    from ...assets.workspace import Workspace

    for work in map(Workspace(archive).episode, episode_ids):
        state = work.state()
        for failure in state.failures[:1]:
            yield work.episode.title, f"{failure.stage}: {failure.message}"
        if (stamp := state.finished.get(VERIFICATION.name)) and stamp.summary["verdict"] == "disputed":
            for finding in work.read(VERIFICATION).findings:
                if finding.severity == "discrepancy":
                    yield work.episode.title, f"disputed: {finding.reason}"


def _fact_counts(archive: Archive, episode_ids: Sequence[str]) -> str:
    """Empty while another program has the database open for writing, which is no fault of this ingest."""
    sql = "SELECT count(*), count(speaker) FROM facts WHERE NOT recurring AND episode_id IN (SELECT unnest(?::TEXT[]))"
    with suppress(PodfactsError):
        ((facts, named),) = query(archive, sql, [episode_ids]).rows
        return f", {count(facts, 'fact')} ({named:,} with a name)"
    return ""


def _subscribe(archive: Archive, sources: Sequence[str]) -> tuple[list["Listing"], list[str]]:
    """One bad source holds up no other."""
    from ...feeds.subscriptions import expand_source, subscribe

    listings, problems, feeds = [], [], []
    for source in sources:
        try:
            feeds += expand_source(source)
        except PodfactsError as error:
            problems.append(str(error))
    for feed in feeds:
        try:
            listings.append(subscribe(archive, feed))
            clear_failure(archive.failures_folder, listings[-1].show.show_id)
        except PodfactsError as error:
            problems.append(str(error))
    return listings, problems


def _poll(archive: Archive, retry: bool) -> tuple[list[list[Episode]], list[str]]:
    from ...assets.workspace import Workspace
    from ...orchestration.polling import poll_all, wanted_episodes

    problems = poll_all(archive)
    workspace = Workspace(archive)
    if not workspace.shows:
        raise PodfactsError(f"{archive.home} has no subscriptions yet. Run: podfacts ingest FEED")
    groups: dict[str, list[Episode]] = {show.show_id: [] for show in workspace.shows}
    given_up = 0
    for work in wanted_episodes(workspace):
        if work.state().given_up and not retry:
            given_up += 1
        else:
            groups[work.show.show_id].append(work.episode)
    if given_up:
        left_out = f"{count(given_up, 'episode')} that failed {MAX_ATTEMPTS} times"
        complain(f"Leaving out {left_out}. `podfacts status` says why, and `podfacts ingest --retry` tries again.")
    return list(groups.values()), problems


def listed_episodes(archive: Archive, listing: "Listing") -> list[Episode]:
    (show,) = without_removed(archive, [listing.show])
    episodes = {episode.episode_id: episode for episode in show.episodes}
    if removed := len(set(listing.listed) - episodes.keys()):
        complain(f"Leaving out {count(removed, 'removed episode')}. `podfacts remove --keep-listed` lists one again.")
    return [episodes[episode_id] for episode_id in listing.listed if episode_id in episodes]


def _select(newest_first: Sequence[Episode], limit: int | None, since: datetime | None) -> list[Episode]:
    """`since` leaves out episodes that have no date."""
    start = since and since.replace(tzinfo=UTC)
    recent = [each for each in newest_first if not start or (each.published_at and each.published_at >= start)]
    return recent[:limit]
