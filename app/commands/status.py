"""`podfacts status`."""

from collections import Counter
from typing import TYPE_CHECKING

from ...core.archive import Archive
from ...core.episode_state import EpisodeState
from ...core.errors import PodfactsError
from ...core.failures import MAX_ATTEMPTS, PUBLICATION, read_failure
from ...core.records.feed import Show
from ...feeds.removal import current_shows
from ...graph.warehouse.queries import connect
from ...graph.warehouse.receipt import list_entries, load_receipt
from ..terminal import count, print_table, say

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SHOWN = 15
_STATUSES = ("done", "partial", "waiting", "failed", "listed")

_PUBLISHED = """
    SELECT (SELECT count(*) FROM facts WHERE NOT recurring), (SELECT count(*) FROM people),
           sum(if(speaker IS NULL, 0, end_s - start_s)) / nullif(sum(end_s - start_s), 0) FROM turns"""

_SECTIONS = {
    "Verdicts": """
        SELECT concat(verdict, ': ', count(*), ' (' || nullif(earlier, verdict) || ' before refinement)')
        FROM (SELECT verdict, verdict_before_refinement AS earlier FROM episodes)
        WHERE verdict NOT NULL GROUP BY verdict, earlier ORDER BY 1""",
    "Reasons for the verdicts (table `findings`)": """
        SELECT concat_ws(': ', severity, episode_id, reason) FROM findings ORDER BY 1""",
    'Voices without a name (`podfacts voices name EPISODE VOICE "Name"`)': """
        SELECT concat(episode_id, ' ', voice, ': ', round(talk_s / 60, 1), ' min', ', perhaps ' || suggested_speaker)
        FROM voices WHERE state IN ('suggested', 'unknown') ORDER BY talk_s DESC""",
    "Speech that could not be transcribed (table `gaps`)": """
        SELECT concat(episode_id, ': ', ceil(sum(end_s - start_s))::INT, ' s, the longest gap at ',
                      to_seconds(floor(arg_max(start_s, end_s - start_s))))
        FROM gaps GROUP BY episode_id ORDER BY sum(end_s - start_s) DESC""",
}

_MODEL_LANGUAGES = """
    SELECT DISTINCT s.title, e.language, unnest(string_split(model, ', '))
    FROM results JOIN episodes e USING (episode_id) JOIN shows s USING (show_id)
    WHERE model NOT NULL AND e.language NOT NULL ORDER BY ALL"""
_ENGLISH_ONLY = ("dslim/bert-base-NER", "HuggingFaceTB/SmolLM2")


def status() -> None:
    """Show what is done, what failed and what waits for review."""
    archive = Archive.at()
    shows = current_shows(Archive.open()) if archive.shows_folder.exists() else []
    if not shows:
        say(f"There is nothing in {archive.home} yet. Try `podfacts demo`, or `podfacts ingest FEED`.")
        return
    say(f"Archive: {archive.home}\n")
    _report_episodes(archive, shows)
    _report_other_failures(archive, shows)
    _report_corrections(archive)
    if not archive.database.exists():
        say("\nNothing is published. `podfacts ingest` builds the database from the files.")
        return
    import duckdb

    try:
        with connect(archive.home) as database:
            _report_database(database)
    except (PodfactsError, duckdb.Error) as error:
        say(f"\nNothing is known of the published results. {str(error).splitlines()[0]}")


def _report_episodes(archive: Archive, shows: list[Show]) -> None:
    """From the files, which are ahead of the database while an ingest runs."""
    rows, passing, lasting, withdrawn = [], [], [], 0
    entries = list_entries(archive, shows, load_receipt(archive).looks)
    for show in shows:
        statuses: Counter[str] = Counter()
        for episode in show.episodes:
            entry = entries[episode.episode_id]
            statuses[entry.look.status] += 1
            withdrawn += entry.look.withdrawn
            for failure in EpisodeState(entry.folder).failures if entry.look.status == "failed" else ():
                line = f"{episode.episode_id}: {failure.stage}: {failure.message}"
                (lasting if failure.is_lasting else passing).append(line)
        rows.append([show.title, len(show.episodes), *(statuses[name] for name in _STATUSES)])
    print_table(["show", "episodes", *_STATUSES], rows)
    if any(row[-1] for row in rows):
        say("\nA back catalogue stays listed until you ask for it: in `podfacts ui`, or with `podfacts ingest SOURCE`.")
    if withdrawn:
        say(f"\nWithdrawn: {count(withdrawn, 'episode')}")
    _section("Failed (the schedule and `podfacts ingest` try again; `podfacts withdraw` stops that)", passing)
    _section(f"Failed {MAX_ATTEMPTS} times and given up (`podfacts ingest --retry` tries again)", lasting)


def _report_other_failures(archive: Archive, shows: list[Show]) -> None:
    polls = ((show, read_failure(archive.failures_folder, show.show_id)) for show in shows)
    _section(
        "Sources that could not be read",
        [f"{show.title} (the last {count(each.attempts, 'poll')}): {each.message}" for show, each in polls if each],
    )
    if failure := read_failure(archive.failures_folder, PUBLICATION):
        _section("Publishing failed, so the database is behind (`podfacts ingest` tries again)", [failure.message])


def _report_corrections(archive: Archive) -> None:
    from ...speech.identification.decisions import waiting_corrections

    _section(
        "Corrections of an earlier copy of the audio (`podfacts voices review`)",
        [f"{key}: {count(len(each), 'correction')}" for key, each in waiting_corrections(archive).items()],
    )


def _report_database(database: "DuckDBPyConnection") -> None:
    ((facts, people, named),) = database.execute(_PUBLISHED).fetchall()
    say(f"\nPublished: {count(facts, 'fact')}, {people:,} in the roster, {named or 0:.0%} of speech named")
    for heading, sql in _SECTIONS.items():
        _section(heading, [line for (line,) in database.execute(sql).fetchall()])
    _section(
        "Models that lack a show's language",
        [
            f"{show} is in {language}, and {model} knows English only"
            for show, language, model in database.execute(_MODEL_LANGUAGES).fetchall()
            if not language.lower().startswith("en") and (model.startswith(_ENGLISH_ONLY) or model.endswith(".en"))
        ],
    )


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        say(f"\n{heading}")
        for line in lines[:_SHOWN]:
            say(f"  {line}")
        if len(lines) > _SHOWN:
            say(f"  and {len(lines) - _SHOWN:,} more")
