"""Search: what holds every word, newest first, and then what comes closest in meaning."""

import logging
from collections.abc import Collection, Sequence
from datetime import date
from pathlib import Path
from typing import Literal

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ..warehouse.published import Published, Row, open_published
from . import naming
from .filters import Filters
from .passages import Piece
from .quotes import Hit, Quote, quotes_of
from .spelling import folded

log = logging.getLogger(__name__)

By = Literal["both", "words", "meaning"]
LONGEST_SEARCH = 300
_PUNCTUATION = '"“”„«»?!,;:'  # Not the full stop, which is part of ".NET".
_ORDER = "ORDER BY published_at DESC, episode_id, start_s, id"


def search(
    text: str,
    home: str | Path | None = None,
    *,
    speaker: str | None = None,
    show: str | None = None,
    since: date | None = None,
    until: date | None = None,
    by: By = "both",
    limit: int = 20,
    mapped: bool = False,
) -> list[Quote]:
    """What `podfacts search` finds in the archive in `home`. `speaker` and `show` are ids, or parts of names.

    `mapped` is faster, but kills the process if another machine replaces the database on a shared disk meanwhile.
    """
    if not text.split():
        raise PodfactsError("Give some words to search for.")
    if limit < 1 or by not in ("both", "words", "meaning"):
        raise PodfactsError("A search takes a limit of 1 or more, and goes by words, meaning or both.")
    with open_published(Archive.open(home, create=False), mapped=mapped) as published:
        speaker_ids = naming.people_like(published, speaker) if speaker else None
        filters = Filters(speaker_ids, naming.shows_like(published, show) if show else None, since=since, until=until)
        if by != "words" and (lacking := episodes_without_vectors(published)):
            log.info("Episodes found by their words only, until the next `podfacts ingest`: %d", lacking)
        return find(published, text, filters, limit, by=by)


def find(
    published: Published, text: str, filters: Filters, limit: int, offset: int = 0, by: By = "both"
) -> list[Quote]:
    """Facts, then other turns, that hold every word of `text`. Then facts and passages that mean the like."""
    wanted, (condition, words) = limit + offset, _holding(text)
    hits = [] if by == "meaning" else _by_words(published, condition, words, filters, wanted)
    if by != "words" and len(hits) < wanted:
        hits += _by_meaning(published, text, filters, hits, only_facts=False, required=by == "meaning")
    return quotes_of(published, hits[offset:wanted])


def latest_facts(published: Published, filters: Filters, limit: int, offset: int = 0) -> list[Quote]:
    """Recurring text is shown within its episode only."""
    condition = "true" if filters.episode_id else "fact_id NOT IN (SELECT fact_id FROM facts WHERE recurring)"
    return quotes_of(published, _facts(published, condition, {}, filters, limit + offset)[offset:])


def statements_on(published: Published, speaker_id: str, topic: str, limit: int) -> list[Quote]:
    """A person's facts that hold the words of `topic` or name it in any spelling, then those that mean the like."""
    (condition, words), filters = _holding(topic), Filters([speaker_id])
    either = f"({condition} OR fact_id IN (SELECT fact_id FROM mentions WHERE list_contains($ids, entity_id)))"
    found = _facts(published, either, words | {"ids": naming.entities_called(published, topic)}, filters, limit)
    hits = [hit._replace(match="words") for hit in found]
    if len(hits) < limit:
        hits += _by_meaning(published, topic, filters, hits, only_facts=True, required=False)
    return quotes_of(published, hits[:limit])


def vector_model(published: Published) -> str | None:
    """None also while no episode has vectors."""
    sql = "SELECT vector_model FROM internal.archive WHERE EXISTS (FROM internal.published WHERE vectors NOT NULL)"
    return next((row["vector_model"] for row in published.rows(sql)), None)


def episodes_without_vectors(published: Published) -> int:
    sql = """
        SELECT count(*) AS lacking FROM internal.published JOIN results USING (episode_id), internal.archive
        WHERE stage = 'facts' AND vectors IS NULL AND vector_model NOT NULL"""
    return published.rows(sql)[0]["lacking"]


def _holding(text: str) -> tuple[str, Row]:
    """The longest word comes first, being likely the rarest."""
    if len(text) > LONGEST_SEARCH:
        raise PodfactsError(f"A search takes at most {LONGEST_SEARCH} characters.")
    bare = [word.strip(_PUNCTUATION) or word for word in folded(text).split()]
    ordered = sorted(bare or [text], key=len, reverse=True)
    words = {f"word{index}": word for index, word in enumerate(ordered)}
    return " AND ".join(f"contains(folded, ${name})" for name in words), words


def _newest(table: str, condition: str, filters: Filters) -> str:
    return f"""
        SELECT '{table}' AS source, list(id {_ORDER}) AS row_ids FROM (
            SELECT rowid AS id, published_at, episode_id, start_s FROM internal.{table}_wording
            WHERE {filters.condition} AND {condition} {_ORDER} LIMIT $limit)"""


def _facts(published: Published, condition: str, parameters: Row, filters: Filters, limit: int) -> list[Hit]:
    (found,) = published.rows(_newest("fact", condition, filters), **parameters, **filters.parameters, limit=limit)
    return _fact_hits(published, found["row_ids"])


def _fact_hits(published: Published, row_ids: list[int] | None) -> list[Hit]:
    return [Hit(**row) for row in published.fetch("internal.fact_wording", "turn_id, fact_id", row_ids or [])]


def _by_words(published: Published, condition: str, words: Row, filters: Filters, limit: int) -> list[Hit]:
    # As one query, so that both tables are read at once.
    sql = " UNION ALL ".join(_newest(table, condition, filters) for table in ("fact", "turn"))
    found = {row["source"]: row["row_ids"] for row in published.rows(sql, **words, **filters.parameters, limit=limit)}
    hits = _fact_hits(published, found["fact"])
    if len(hits) < limit:
        quoted = {hit.turn_id for hit in hits}
        turns = published.fetch("internal.turn_wording", "turn_id, folded, sentences", found["turn"] or [])
        others = (turn for turn in turns if turn["turn_id"] not in quoted)
        hits += [Hit(turn["turn_id"], None, _best_sentence(turn, words.values())) for turn in others]
    return [hit._replace(match="words") for hit in hits]


def _best_sentence(turn: Row, words: Collection[str]) -> Piece | None:
    """Of a long turn, the first that holds the most of the words' letters."""
    if not turn["sentences"]:
        return None
    held = [sum(len(word) for word in words if word in sentence) for sentence in turn["folded"].split("\n")]
    return Piece(**turn["sentences"][held.index(max(held))])


def _by_meaning(
    published: Published, text: str, filters: Filters, found: Sequence[Hit], only_facts: bool, required: bool
) -> list[Hit]:
    from ..vectors import load_encoder
    from .meaning import nearest

    model = vector_model(published)
    if model is None:
        if required:
            raise PodfactsError("No episode has sentence vectors. With vector_model on, run: podfacts ingest")
        return []
    try:
        (vector,) = load_encoder(model).encode([text])
    except PodfactsError as error:
        if required:
            raise
        log.warning("%s This search is by words only.", error)
        return []
    return nearest(published, vector, filters, only_facts, found)
