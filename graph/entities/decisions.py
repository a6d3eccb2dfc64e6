"""The user's merges, splits and names of entities. They are applied in order at every publication."""

from collections.abc import Iterable
from pathlib import Path

from ...core.archive import Archive, read_json, write_json
from ...core.errors import PodfactsError
from ...core.records.base import Record
from ...core.records.facts import EntityKind

_LOCK = "entity-decisions"


class _Decision(Record, frozen=True, tag=str.lower, tag_field="action"):
    summary: str
    entity_id: str


class Merged(_Decision, frozen=True):
    into: str
    name: str  # With the kind, what the entity that stays was called.
    kind: EntityKind


class Split(_Decision, frozen=True):
    into: str  # A new id.
    aliases: tuple[str, ...]  # Any, if empty.
    episode_ids: tuple[str, ...]  # Any, if empty.

    def takes(self, name: str, episode_id: str) -> bool:
        spelt_so = not self.aliases or name.casefold() in map(str.casefold, self.aliases)
        return spelt_so and (not self.episode_ids or episode_id in self.episode_ids)


class Renamed(_Decision, frozen=True):
    name: str
    kind: EntityKind


Decision = Merged | Split | Renamed


def load_decisions(archive: Archive) -> list[Decision]:
    return read_json(_path(archive), list[Decision]) or []


def record_decision(archive: Archive, decision: Decision) -> None:
    with archive.lock(_LOCK):
        write_json(_path(archive), [*load_decisions(archive), decision])


def undo_decision(archive: Archive) -> Decision:
    with archive.lock(_LOCK):
        decisions = load_decisions(archive)
        if not decisions:
            raise PodfactsError("There is no change to an entity to take back.")
        write_json(_path(archive), decisions[:-1])
    return decisions[-1]


def decided_ids(decisions: Iterable[Decision]) -> set[str]:
    return {key for each in decisions for key in (each.entity_id, getattr(each, "into", each.entity_id))}


def split_episodes(decisions: Iterable[Decision]) -> list[str]:
    """Those whose senses cannot be pooled with other episodes'."""
    return sorted({key for each in decisions if isinstance(each, Split) for key in each.episode_ids})


def _path(archive: Archive) -> Path:
    return archive.home / "entities.json"
