"""Finding what was said, with everything that it takes to cite it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import partial

from ...core.errors import PodfactsError
from ...graph.warehouse.queries import hits, pattern
from .entities import TIES
from .published import Published, Row
from .wording import clock, day, web_link

_LONGEST_SEARCH = 300
_LONGEST_QUOTE = 300  # Characters. Of a longer turn, only the part that was asked for is quoted.
_WORDS_AROUND = 25
_SENTENCE_ENDS = (".", "?", "!", "。")

_CONDITIONS = {
    "speaker_id": "speaker_id = $speaker_id",
    "show_id": "show_id = $show_id",
    "episode_id": "episode_id = $episode_id",
    "since": "published_at::DATE >= $since",
    "until": "published_at::DATE <= $until",
    "about": f"fact_id IN (SELECT fact_id FROM ({TIES}) WHERE entity_id = $about)",
    "tied_to": f"fact_id IN (SELECT fact_id FROM ({TIES}) WHERE entity_id = $tied_to)",
}
_TURNS = """
    SELECT *, text AS quote, 'turn' AS kind, NULL AS fact_id, NULL AS statement FROM turns
    WHERE end_s > $start_s AND start_s < $end_s"""


@dataclass(frozen=True)
class Filters:
    speaker_id: str | None = None
    show_id: str | None = None
    episode_id: str | None = None
    since: date | None = None
    until: date | None = None
    about: str | None = None  # An entity that says the fact or is named in it.
    tied_to: str | None = None  # A second one.


@dataclass(frozen=True)
class Quote:
    speaker: str | None
    speaker_id: str | None
    suggested_speaker: str | None
    method: str | None
    voice: str
    quote: str
    statement: str | None
    kind: str  # A fact's kind, or "turn".
    show: str
    episode: str
    episode_id: str
    date: date | None
    start_s: float
    end_s: float
    verdict: str | None
    link: str | None
    turn_id: str
    fact_id: str | None

    @property
    def citation(self) -> str:
        """A suggestion is never cited."""
        source = f"{self.show}, “{self.episode}”, {day(self.date)}, at {clock(self.start_s)}."
        return f"{self.speaker or 'Unidentified speaker'}: “{self.quote}” {source} {web_link(self.link) or ''}".strip()


def search(published: Published, text: str, filters: Filters, limit: int, offset: int = 0) -> list[Quote]:
    """What `podfacts search` finds, or with no text every fact."""
    if len(text) > _LONGEST_SEARCH:
        raise PodfactsError(f"A search takes at most {_LONGEST_SEARCH} characters.")
    if not text.split():
        return _quotes(published, "FROM facts", {}, filters, limit, offset)
    found = _quotes(published, *hits(text), filters, limit, offset)
    return list(_excerpts(published, found, partial(_sentence, re.compile(pattern(max(text.split(), key=len))))))


def statements_on(published: Published, speaker_id: str, topic: str, ids: Sequence[str], limit: int) -> list[Quote]:
    """A person's facts that hold the words of `topic`, or name one of the entities `ids` in any spelling."""
    found, words = hits(topic[:_LONGEST_SEARCH])
    source = f"""
        FROM facts WHERE fact_id IN (SELECT fact_id FROM ({found}))
                      OR fact_id IN (SELECT fact_id FROM mentions WHERE list_contains($ids, entity_id))"""
    return _quotes(published, source, {**words, "ids": list(ids)}, Filters(speaker_id), limit)


def turns_between(published: Published, episode_id: str, start_s: float, end_s: float, limit: int) -> list[Quote]:
    def within(_: Quote, words: Sequence[Row]) -> tuple[int, int]:
        first = sum(word["end_s"] <= start_s for word in words[:-1])
        last = sum(word["start_s"] < end_s for word in words[1:])
        return min(first, last), max(first, last)  # They cross where the window lies in a pause.

    found = _quotes(published, _TURNS, {"start_s": start_s, "end_s": end_s}, Filters(episode_id=episode_id), limit)
    return list(_excerpts(published, found, within))


def facts_by_id(published: Published, fact_ids: Sequence[str]) -> dict[str | None, Quote]:
    source = "FROM facts WHERE fact_id IN (SELECT unnest($ids::VARCHAR[]))"
    return {each.fact_id: each for each in _quotes(published, source, {"ids": fact_ids}, Filters(), len(fact_ids))}


def _quotes(
    published: Published, source: str, parameters: Row, filters: Filters, limit: int, offset: int = 0
) -> list[Quote]:
    given = {name: value for name, value in asdict(filters).items() if value}
    order = "kind = 'turn', published_at DESC, episode_id, start_s, fact_id"
    sql = f"""
        WITH page AS (
            SELECT speaker, speaker_id, quote, statement, kind, episode_id, start_s, end_s, turn_id, fact_id,
                   title AS episode, published_at, verdict, link, show_id
            FROM ({source}) JOIN episodes USING (episode_id)
            WHERE {" AND ".join(_CONDITIONS[name] for name in given) or "true"}
            ORDER BY {order} LIMIT $limit OFFSET $offset)
        SELECT * EXCLUDE (published_at, show_id), published_at::DATE AS date
        FROM page JOIN (SELECT turn_id, suggested_speaker, method, voice FROM turns) USING (turn_id)
        JOIN (SELECT show_id, title AS show FROM shows) USING (show_id) ORDER BY {order}"""
    return [Quote(**row) for row in published.rows(sql, **parameters, **given, limit=limit, offset=offset)]


def _excerpts(
    published: Published, quotes: Sequence[Quote], choose: Callable[[Quote, Sequence[Row]], tuple[int, int]]
) -> Iterator[Quote]:
    """Cuts each long turn to the words that `choose` gives. It stays an exact part of the text, with its own times."""
    long = [quote for quote in quotes if quote.kind == "turn" and len(quote.quote) > _LONGEST_QUOTE]
    words_of = _words(published, long) if long else {}
    for quote in quotes:
        if quote in long and (words := words_of.get(quote.turn_id)):
            (first, last), offsets = choose(quote, words), _offsets(quote, words)
            text = quote.quote[offsets[first] : offsets[last + 1]].strip()
            quote = replace(quote, quote=text, start_s=words[first]["start_s"], end_s=words[last]["end_s"])
        yield quote


def _words(published: Published, turns: Sequence[Quote]) -> dict[str, list[Row]]:
    # Finding the rows by episode and time first is several times faster than reading every word's turn_id.
    sql = """
        SELECT turn_id, word, start_s, end_s FROM words WHERE rowid IN (
            SELECT words.rowid FROM words
            JOIN (SELECT unnest($episodes) AS episode_id, unnest($starts) AS first_s, unnest($ends) AS last_s)
            USING (episode_id) WHERE start_s BETWEEN first_s AND last_s)
        ORDER BY position"""
    episodes, starts, ends = map(list, zip(*((t.episode_id, t.start_s, t.end_s) for t in turns), strict=True))
    words = defaultdict(list)
    for word in published.rows(sql, episodes=episodes, starts=starts, ends=ends):
        words[word["turn_id"]].append(word)
    return words


def _sentence(sought: re.Pattern[str], turn: Quote, words: Sequence[Row]) -> tuple[int, int]:
    """The first and last word of the sentence that holds the hit."""
    match = sought.search(turn.quote)
    first = last = hit = sum(end <= match.start() for end in _offsets(turn, words)[1:-1]) if match else 0
    while first > max(0, hit - _WORDS_AROUND) and not words[first - 1]["word"].endswith(_SENTENCE_ENDS):
        first -= 1
    while last < min(len(words) - 1, hit + _WORDS_AROUND) and not words[last]["word"].endswith(_SENTENCE_ENDS):
        last += 1
    return first, last


def _offsets(turn: Quote, words: Sequence[Row]) -> list[int]:
    """Zero, then where each word ends in the turn's text."""
    ends = [0]
    for word in words:
        ends.append(turn.quote.find(word["word"], ends[-1]) + len(word["word"]))
    return ends
