"""`podfacts status`."""

from collections import Counter

from ...core.archive import Archive
from ...core.episode_state import EpisodeState
from ...core.records.feed import Show
from ...feeds.removal import current_shows
from ...graph.warehouse.queries import query
from ..terminal import count, print_table, say

_SHOWN = 15
_STATUSES = ("done", "partial", "waiting", "failed", "listed")

_PUBLISHED = """
    SELECT (SELECT count(*) FROM facts), (SELECT count(*) FROM people),
           sum(if(speaker IS NULL, 0, end_s - start_s)) / nullif(sum(end_s - start_s), 0) FROM turns"""

_SECTIONS = {
    "Verdicts": "SELECT verdict || ': ' || count(*) FROM episodes WHERE verdict NOT NULL GROUP BY verdict ORDER BY 1",
    "Findings": "SELECT concat_ws(': ', severity, episode_id, reason) FROM findings ORDER BY 1",
    'Voices without a name (`podfacts voices name EPISODE VOICE "Name"`)': """
        SELECT concat(episode_id, ' ', voice, ': ', round(talk_s / 60, 1), ' min', ', perhaps ' || suggested_speaker)
        FROM voices WHERE state IN ('suggested', 'unknown') ORDER BY talk_s DESC""",
    "Speech that could not be transcribed (table `gaps`)": """
        SELECT concat(episode_id, ': ', round(sum(end_s - start_s))::INT, ' s') FROM gaps
        GROUP BY episode_id ORDER BY sum(end_s - start_s) DESC""",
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
    if archive.database.exists():
        _report_database(archive)


def _report_episodes(archive: Archive, shows: list[Show]) -> None:
    """From the files, which are ahead of the database while an ingest runs."""
    rows, failures = [], []
    for show in shows:
        states = [EpisodeState(archive.episode_folder(episode.episode_id)) for episode in show.episodes]
        statuses = Counter(state.status for state in states)
        rows.append([show.title, len(states), *(statuses[name] for name in _STATUSES)])
        failures += [
            f"{state.folder.name}: {each.stage}: {each.message}" for state in states for each in state.failures
        ]
    print_table(["show", "episodes", *_STATUSES], rows)
    _section("Failed (`podfacts ingest` tries again)", failures)


def _report_database(archive: Archive) -> None:
    ((facts, people, named),) = query(archive, _PUBLISHED).rows
    say(f"\nPublished: {count(facts, 'fact')}, {people:,} in the roster, {named or 0:.0%} of speech named")
    for heading, sql in _SECTIONS.items():
        _section(heading, [line for (line,) in query(archive, sql).rows])
    _section(
        "Models that lack a show's language",
        [
            f"{show} is in {language}, and {model} knows English only"
            for show, language, model in query(archive, _MODEL_LANGUAGES).rows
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
