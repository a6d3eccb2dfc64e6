"""What a search is narrowed to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date

from ..warehouse.published import Row

# Each fact with the entities that say it or are named in it. An unnamed voice is nobody, so it ties nothing together.
TIES = """
    FROM (SELECT fact_id, speaker_id AS entity_id FROM facts WHERE speaker_id NOT NULL
          UNION ALL SELECT fact_id, entity_id FROM mentions WHERE fact_id NOT NULL
          UNION ALL SELECT fact_id, unnest([subject_id, object_id]) FROM relations)
    WHERE fact_id NOT IN (SELECT fact_id FROM facts WHERE recurring)"""

_CONDITIONS = {
    "speaker_ids": "list_contains($speaker_ids::VARCHAR[], speaker_id)",
    "show_ids": "list_contains($show_ids::VARCHAR[], show_id)",
    "episode_id": "episode_id = $episode_id",
    "since": "published_at >= $since",
    "until": "published_at::DATE <= $until",
    "about": f"fact_id IN (SELECT fact_id FROM ({TIES}) WHERE entity_id = $about)",
    "tied_to": f"fact_id IN (SELECT fact_id FROM ({TIES}) WHERE entity_id = $tied_to)",
}


@dataclass(frozen=True)
class Filters:
    speaker_ids: Sequence[str] | None = None
    show_ids: Sequence[str] | None = None
    episode_id: str | None = None
    since: date | None = None
    until: date | None = None
    about: str | None = None  # For facts alone: an entity that says the fact or is named in it.
    tied_to: str | None = None  # A second one.

    @property
    def parameters(self) -> Row:
        return {name: value for name, value in asdict(self).items() if value is not None}

    @property
    def condition(self) -> str:
        return " AND ".join(_CONDITIONS[name] for name in self.parameters) or "true"
