"""`podfacts entities`: what is spoken of. Each change is stored with the archive and published at once."""

from collections.abc import Callable
from typing import Annotated

import typer

from ...core.archive import Archive
from ...core.records.facts import EntityKind
from ...graph.entities import corrections
from ...graph.entities.decisions import Decision, load_decisions, record_decision, undo_decision
from ...graph.search.spelling import pattern
from ...graph.warehouse.published import Published, open_published
from ...graph.warehouse.queries import query
from ..options import find_episode
from ..terminal import AsCsv, AsJson, print_result, say

app = typer.Typer(help="List and correct the people, things and topics spoken of.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="ENTITY", help="Its id, name or alias.")]

_LIST = """
    SELECT entity_id, name, kind, coalesce(mentions, 0) AS mentions, coalesce(episodes, 0) AS episodes,
           array_to_string(aliases, ', ') AS aliases
    FROM entities LEFT JOIN (SELECT entity_id, count(*) AS mentions, count(DISTINCT episode_id) AS episodes
                             FROM mentions WHERE NOT recurring GROUP BY entity_id) USING (entity_id)
    WHERE regexp_matches(array_to_string([name] || entities.aliases, ' '), $1) AND kind = coalesce($2, kind)
    ORDER BY mentions DESC, name, entity_id LIMIT $3"""


@app.command("list")
def list_entities(
    part: Annotated[str, typer.Argument(metavar="[TEXT]", help="Part of a name or alias.")] = "",
    kind: Annotated[EntityKind | None, typer.Option(case_sensitive=False)] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9)] = 50,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """List entities, the most often mentioned first."""
    print_result(query(Archive.open(create=False), _LIST, [pattern(part.strip()), kind, limit]), as_csv, as_json)


@app.command()
def merge(name: Name, into: Annotated[str, typer.Argument(help="The one that stays.")]) -> None:
    """Make two entities one, now and in later episodes."""
    _decide(Archive.open(create=False), lambda published: corrections.merge(published, name, into))


@app.command(short_help="Give some of an entity's mentions to a new one.")
def split(
    name: Name,
    alias: Annotated[list[str] | None, typer.Option(help="Mentions spelt so. May be repeated.")] = None,
    episode: Annotated[list[str] | None, typer.Option(help="Mentions in this episode. May be repeated.")] = None,
) -> None:
    """Give some of an entity's mentions to a new one: an alias that means something else, or a namesake."""
    archive = Archive.open(create=False)
    episode_ids = [find_episode(archive, each).episode_id for each in episode or ()]
    earlier = load_decisions(archive)
    _decide(archive, lambda published: corrections.split(published, name, alias or (), episode_ids, earlier))


@app.command()
def rename(
    name: Name,
    new_name: str,
    kind: Annotated[EntityKind | None, typer.Option(case_sensitive=False, help="Also correct its kind.")] = None,
) -> None:
    """Change what an entity is called. Quotes keep their wording."""
    _decide(Archive.open(create=False), lambda published: corrections.rename(published, name, new_name, kind))


@app.command()
def undo() -> None:
    """Take back the last merge, split or rename."""
    archive = Archive.open(create=False)
    _publish(archive, f"Taken back: {undo_decision(archive).summary}")


def _decide(archive: Archive, decide: Callable[[Published], Decision]) -> None:
    with open_published(archive) as published:
        decision = decide(published)
    record_decision(archive, decision)
    _publish(archive, decision.summary)


def _publish(archive: Archive, message: str) -> None:
    from ...graph.warehouse.republishing import republish

    republish(archive)
    say(message)
