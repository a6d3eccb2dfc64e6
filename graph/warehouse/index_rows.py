"""One episode's rows of the index tables, made from its rows of the public ones."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from ...core.records.facts import SPEAKER
from ..claims import claim_of
from ..entities.senses import episode_senses
from ..search.codes import Code
from ..search.passages import Piece, located, passages, sentences
from ..search.quotes import LONGEST_QUOTE
from ..search.spelling import folded
from ..shingles import shingles
from .index_schema import CODE_COLUMNS
from .published import Row


def number_for(*parts: object) -> int:
    """A hash that fits a BIGINT."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), signed=True)


class IndexRows:
    """Has one method for each of `INDEX_TABLES`. `encode` gives None, and so `codes` is, where there are no vectors."""

    def __init__(
        self, episode_id: str, rows: Mapping[str, Sequence[Row]], encode: Callable[[list[str]], dict[str, Code] | None]
    ) -> None:
        self._episode_id, self._rows = episode_id, rows
        words = defaultdict(list)
        for word in rows["words"]:
            words[word["turn_id"]].append((word["word"], word["start_s"], word["end_s"]))
        self._sentences = [
            (turn, list(sentences(turn["text"], located(turn["text"], words[turn["turn_id"]]))))
            for turn in rows["turns"]
        ]
        self._passages = [(turn, passage) for turn, pieces in self._sentences for passage in passages(pieces)]
        self.codes = encode([*map(_nameless, rows["facts"]), *(each.of(turn["text"]) for turn, each in self._passages)])

    def fact_wording(self) -> Iterator[Row]:
        for fact in self._rows["facts"]:
            text = " ".join(dict.fromkeys((fact["quote"], fact["statement"])))
            yield self._said(fact) | {"fact_id": fact["fact_id"], "folded": folded(text)}

    def turn_wording(self) -> Iterator[Row]:
        for turn, pieces in self._sentences:
            lines = "\n".join(piece.of(turn["text"]).replace("\n", " ") for piece in pieces)
            places = list(map(_place, pieces)) if len(turn["text"]) > LONGEST_QUOTE else None
            yield self._said(turn) | {"folded": folded(lines), "sentences": places}

    def meanings(self) -> Iterator[Row]:
        if not self.codes:
            return
        found = [(fact, _nameless(fact), {"fact_id": fact["fact_id"]}) for fact in self._rows["facts"]]
        found += [(turn, passage.of(turn["text"]), _place(passage)) for turn, passage in self._passages]
        for said, text, place in found:
            yield self._said(said) | place | dict(zip(CODE_COLUMNS, self.codes[text], strict=True))

    def shingles(self) -> Iterator[Row]:
        words = self._rows["words"]
        for first, last, value in shingles([word["word"] for word in words]):
            yield {"hash": value, "position": first, "start_s": words[first]["start_s"], "end_s": words[last]["end_s"]}

    def claims(self) -> Iterator[Row]:
        names = defaultdict(list)
        for mention in self._rows["mentions"]:
            if mention["kind"] != "topic":
                names[mention["fact_id"]].append(mention["name"])
        turns = {turn["turn_id"]: turn for turn in self._rows["turns"]}
        for fact in self._rows["facts"]:
            turn = turns[fact["turn_id"]]
            unnamed = turn["turn_id"] if turn["near_tie"] else f"{self._episode_id}/{turn['voice']}"
            claim = claim_of(fact["template"], names[fact["fact_id"]], fact["speaker_id"] or unnamed, self._episode_id)
            if claim.stems:
                code = self.codes[_nameless(fact)] if self.codes else None
                yield {
                    "fact_id": fact["fact_id"],
                    "start_s": fact["start_s"],
                    "form": number_for(*claim, code),
                    "keys": [number_for(*key) for key in claim.keys],
                    "stems": " ".join(claim.stems),
                    "code": code,
                }

    def senses(self) -> Iterator[Row]:
        cast = {member["name"] for member in self._rows["feed_cast"]}
        cast |= {voice["speaker"] for voice in self._rows["voices"] if voice.get("speaker")}
        mentions = ((mention["name"], mention["kind"]) for mention in self._rows["mentions"])
        for sense in episode_senses(self._episode_id, mentions, cast):
            numbers = {"sense": number_for(*sense[:4]), "block": number_for(sense.block)}
            yield sense._asdict() | numbers | {"is_lone": sense.is_lone}

    def _said(self, said: Row) -> Row:
        (episode,) = self._rows["episodes"]
        own = {name: said.get(name) for name in ("speaker_id", "turn_id", "start_s", "end_s")}
        return own | {"show_id": episode["show_id"], "published_at": episode["published_at"]}


def _nameless(fact: Row) -> str:
    """So that naming a voice embeds nothing."""
    return fact["template"].replace(SPEAKER, "someone")


def _place(piece: Piece) -> Row:
    return {"first": piece.first, "end": piece.end, "start_s": piece.start_s, "end_s": piece.end_s}
