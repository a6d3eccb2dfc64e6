"""From what a user asks for to a decision, checked against the published entities."""

from collections.abc import Sequence

from ...core.errors import PodfactsError
from ...core.files import digest
from ...core.records.facts import EntityKind
from ..search.naming import entity_id
from ..warehouse.published import Published, Row
from .decisions import Decision, Merged, Renamed, Split

_LONGEST_NAME = 200


def merge(published: Published, name: str, into: str) -> Merged:
    """A speaker is always the one that stays."""
    gone, kept = _entity(published, name), _entity(published, into)
    if gone == kept:
        raise PodfactsError(f"{name} and {into} are one entity already.")
    if gone["speaks"] and kept["speaks"]:
        raise PodfactsError(f"Both are speakers. Use: podfacts voices merge {gone['entity_id']} {kept['entity_id']}")
    if gone["speaks"]:
        gone, kept = kept, gone
    summary = f"Merged {gone['name']} into {kept['name']}."
    return Merged(summary, gone["entity_id"], kept["entity_id"], kept["name"], kept["kind"])


def split(
    published: Published, name: str, aliases: Sequence[str], episode_ids: Sequence[str], earlier: Sequence[Decision]
) -> Split:
    if not aliases and not episode_ids:
        raise PodfactsError("Say which mentions mean something else, with --alias or --episode.")
    entity = _entity(published, name)
    new_id = f"split-{digest(entity['entity_id'], aliases, episode_ids, len(earlier))[:12]}"
    summary = f"Split {', '.join(aliases) or 'the mentions in those episodes'} from {entity['name']}, as {new_id}."
    decision = Split(summary, entity["entity_id"], new_id, tuple(map(str.strip, aliases)), tuple(episode_ids))
    mentions = published.rows(
        "SELECT DISTINCT name, episode_id FROM mentions WHERE entity_id = $id", id=entity["entity_id"]
    )
    taken = [each for each in mentions if decision.takes(each["name"], each["episode_id"])]
    unheard = {alias.casefold() for alias in decision.aliases} - {each["name"].casefold() for each in taken}
    if unheard or not taken:
        heard = ", ".join(sorted({each["name"] for each in mentions})) or "nothing"
        raise PodfactsError(f"No mention of {entity['name']} fits that. In all episodes it was heard as: {heard}")
    if len(taken) == len(mentions) and not entity["speaks"]:
        raise PodfactsError(f"That is every mention of {entity['name']}. Use: podfacts entities rename")
    return decision


def rename(published: Published, name: str, new_name: str, kind: EntityKind | None) -> Renamed:
    entity, new_name = _entity(published, name), " ".join(new_name.split())
    if entity["speaks"]:
        raise PodfactsError(f"{entity['name']} is a speaker. Give their voice the new name with: podfacts voices name")
    if not any(map(str.isalnum, new_name)) or len(new_name) > _LONGEST_NAME or not new_name.isprintable():
        raise PodfactsError(f"A name needs a letter or digit, and has at most {_LONGEST_NAME} printable characters.")
    new_kind = entity["kind"] if kind is None else kind
    return Renamed(f"Renamed {entity['name']} to {new_name} ({new_kind}).", entity["entity_id"], new_name, new_kind)


def _entity(published: Published, name: str) -> Row:
    return published.entity(entity_id(published, name))
