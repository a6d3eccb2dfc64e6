"""What was said, with everything that it takes to cite it."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..warehouse.published import Published, Row
from .citation import clock, day, web_link
from .passages import Piece, joined, located

LONGEST_QUOTE = 300  # Characters. Of a longer turn, only the part that was asked for is quoted.

Match = Literal["words", "meaning"]


@dataclass(frozen=True)
class Quote:
    speaker: str | None  # None unless the name is sure.
    speaker_id: str | None
    suggested_speaker: str | None
    method: str | None
    voice: str
    quote: str
    statement: str | None  # Of a fact.
    kind: str  # A fact's kind, or "turn".
    show: str
    episode: str
    episode_id: str
    date: datetime.date | None
    start_s: float
    end_s: float
    verdict: str | None
    link: str | None
    turn_id: str
    fact_id: str | None
    recurring: bool  # Part of an intro, an advert or the like.
    match: Match | None  # How a search found it.

    @property
    def citation(self) -> str:
        """A suggestion is never cited."""
        source = f"{self.show}, “{self.episode}”, {day(self.date)}, at {clock(self.start_s)}."
        return f"{self.speaker or 'Unidentified speaker'}: “{self.quote}” {source} {web_link(self.link) or ''}".strip()


class Hit(NamedTuple):
    """A fact, a turn, or a piece of a turn."""

    turn_id: str
    fact_id: str | None
    piece: Piece | None = None
    match: Match | None = None


def quotes_of(published: Published, hits: Sequence[Hit]) -> list[Quote]:
    of_turn = "episode_id, speaker, speaker_id, suggested_speaker, method, voice, start_s, end_s, text AS quote"
    turns = _by_id(published, "turns", "turn_id", of_turn, {hit.turn_id for hit in hits})
    of_fact = "quote, statement, kind, start_s, end_s"
    facts = _by_id(published, "facts", "fact_id", of_fact, {hit.fact_id for hit in hits if hit.fact_id})
    episodes, stretches = _episodes(published, {turn["episode_id"] for turn in turns.values()})
    quotes = []
    for hit in hits:
        said = turns[hit.turn_id] | {"statement": None, "kind": "turn", "fact_id": None}
        if hit.fact_id:
            said |= facts[hit.fact_id]
        elif piece := hit.piece:
            said |= {"quote": piece.of(said["quote"]), "start_s": piece.start_s, "end_s": piece.end_s}
        middle_s, key = (said["start_s"] + said["end_s"]) / 2, said["episode_id"]
        recurring = any(s["episode_id"] == key and s["start_s"] <= middle_s <= s["end_s"] for s in stretches)
        quotes.append(Quote(**said | episodes[key], recurring=recurring, match=hit.match))
    return quotes


def facts_by_id(published: Published, fact_ids: Sequence[str]) -> dict[str | None, Quote]:
    facts = _by_id(published, "facts", "fact_id", "turn_id", fact_ids)
    return {each.fact_id: each for each in quotes_of(published, [Hit(**fact) for fact in facts.values()])}


def turns_between(published: Published, episode_id: str, start_s: float, end_s: float, limit: int) -> list[Quote]:
    """A long turn is cut to the words within that time."""
    sql = """
        SELECT turn_id, text, list((word, w.start_s, w.end_s) ORDER BY position) AS words
        FROM turns t JOIN words w USING (episode_id, turn_id)
        WHERE episode_id = $id AND t.end_s > $start_s AND t.start_s < $end_s
        GROUP BY turn_id, text ORDER BY min(position) LIMIT $limit"""
    hits = []
    for turn in published.rows(sql, id=episode_id, start_s=start_s, end_s=end_s, limit=limit):
        words = located(turn["text"], turn["words"])
        # They cross where the window lies in a pause.
        first, last = sorted((sum(w.end_s <= start_s for w in words[:-1]), sum(w.start_s < end_s for w in words[1:])))
        is_long = len(turn["text"]) > LONGEST_QUOTE
        hits.append(Hit(turn["turn_id"], None, joined(words[first : last + 1]) if is_long else None))
    return quotes_of(published, hits)


def _by_id(published: Published, table: str, key: str, columns: str, ids: Collection[str]) -> dict[str, Row]:
    if not ids:
        return {}
    found = published.rows(f"SELECT rowid FROM {table} WHERE {key} IN (SELECT unnest($ids))", ids=list(ids))
    return {row[key]: row for row in published.fetch(table, f"{key}, {columns}", [row["rowid"] for row in found])}


def _episodes(published: Published, ids: Collection[str]) -> tuple[dict[str, Row], list[Row]]:
    """By id, and their recurring stretches."""
    among = "episode_id IN (SELECT unnest($ids::VARCHAR[]))"
    sql = f"""
        SELECT episode_id, e.title AS episode, published_at::DATE AS date, verdict, link, s.title AS show
        FROM episodes e JOIN shows s USING (show_id) WHERE {among}"""
    episodes = {row["episode_id"]: row for row in published.rows(sql, ids=list(ids))}
    return episodes, published.rows(f"FROM recurring WHERE {among}", ids=list(ids))
