"""A large archive without audio. Its first episodes are published from result files, and the rest are copies in SQL.

Episodes last 81 minutes, and the first five hours: 160 words a minute, 40 to a turn, a fact in every other turn.
Words and names follow Zipf's law. Each has an intro, an advert, three hosts and a guest, who is named in every other.
"""

import os
import random
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from unittest.mock import patch

import duckdb
import msgspec
import numpy as np

from podfacts.core.archive import Archive
from podfacts.core.records.facts import SPEAKER, Fact, Facts, Mention, Relation
from podfacts.core.records.feed import Episode, Show
from podfacts.core.records.speech import Diarization, Speech, Transcript, Word
from podfacts.core.records.turns import Identification, Naming, Turn
from podfacts.core.slots import DIARIZATION, FACTS, IDENTIFICATION, TRANSCRIPT
from podfacts.graph.vectors import DEFAULT_MODEL, load_encoder
from podfacts.graph.warehouse.draft import Draft
from podfacts.graph.warehouse.publisher import pending_publication, publish
from podfacts.graph.warehouse.receipt import list_entries

EPISODE = "a-synthetic-show_episode-"  # Real ids share a long prefix too, which defeats DuckDB's zone maps.
_ORIGINALS = 26  # The long one, and those that are copied.

_CHANCE = random.Random(0)
_SYLLABLES = [first + rest for first in "bdfghklmnprstwz" for rest in [*"aeiou", "en", "er", "an", "it"] * 2 + ["ü"]]
# The commonest are shortest, and there are about as many umlauts as in German.
WORDS = ["".join(_CHANCE.choices(_SYLLABLES, k=len(str(rank)))) for rank in range(1, 20001)]
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
_RECURRING = _CHANCE.choices(WORDS, k=160)

# How each column of a copy differs. What recurs stays the same, as do one claim in twenty and all but the rare names.
_RARE = "ends_with(name, ' Labs')"
_OWN = "xor({0}, (hash(copy) >> 1)::BIGINT)"
_COPIED = {
    "episode_id": "episode_id || '-' || copy",
    "turn_id": "replace(turn_id, ':', '-' || copy || ':')",
    "fact_id": "left(md5(fact_id || copy), 16)",
    "published_at": "published_at - to_days(copy::INT * 25)",
    "hash": "if(hash IN (SELECT hash FROM internal.echoes), hash, xor(hash, (hash(copy) >> 33)::INT))",
    "form": f"if(hash(form, copy) % 20 = 0, form, {_OWN.format('form')})",
    "keys": f"[{_OWN.format('key')} FOR key IN keys]",
    "sense": f"if({_RARE}, {_OWN.format('sense')}, sense)",
    "block": f"if({_RARE}, {_OWN.format('block')}, block)",
    "entity_id": f"if({_RARE}, entity_id || copy // 2, entity_id)",
    "code5": "xor(code5, copy::UBIGINT)",
}


class _RandomEncoder:
    """One vector in a hundred lies near a real sentence's, so that a search by meaning has hits."""

    def encode(self, texts: list[str]) -> np.ndarray:
        (real,) = load_encoder(DEFAULT_MODEL).encode(["The lighthouse keeper lived alone."])
        vectors = np.random.default_rng(len("".join(texts))).normal(0, 0.05, (len(texts), len(real)))
        vectors[::100] += 3 * real
        return vectors


class SyntheticArchive:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._episodes: list[Episode] = []
        self._people = {f"host-{number}": f"Host {WORDS[900 + number].title()}" for number in range(3)}

    def fill(self, episodes: int) -> None:
        for number in range(_ORIGINALS):
            self.list_episode(number)
            self.write_results(number)
        self.publish()
        copies = (episodes - 1) // (_ORIGINALS - 1)
        for copy in range(1, copies + 1):
            for original in self._episodes[1:_ORIGINALS]:
                self._copy_files(original, copy)
        self._copy_rows(copies)
        self.publish()

    def list_episode(self, number: int) -> None:
        day = datetime(2020, 1, 6, tzinfo=UTC) + timedelta(number)
        self._episodes.append(Episode(f"{EPISODE}{number}", "show", "", f"Episode {number}", "", "Notes. " * 99, day))

    def write_results(self, number: int) -> None:
        chance, folder = random.Random(number), self._archive.episode_folder(f"{EPISODE}{number}")
        texts = chance.choices(WORDS, cum_weights=_ZIPF, k=160 * (81 if number else 300))
        texts[:80], texts[4000:4080] = _RECURRING[:80], _RECURRING[80:]
        words = tuple(
            Word(n * 0.375, n * 0.375 + 0.25, f" {text}{'.' * (n % 20 == 19)}") for n, text in enumerate(texts)
        )
        turns = tuple(
            Turn(first, first + 40, words[first].start_s, words[first + 39].end_s, f"SPEAKER_0{chance.randrange(4)}")
            for first in range(0, len(words), 40)
        )
        if number % 2:
            self._people[f"guest-{number}"] = f"Guest {WORDS[1000 + number].title()}"
        speakers = [key for key in ("host-0", "host-1", "host-2", f"guest-{number}") if key in self._people]
        namings = tuple(
            Naming(f"SPEAKER_0{n}", key, self._people[key], "voice", 0.99) for n, key in enumerate(speakers)
        )
        speech = tuple(Speech(turn.start_s, turn.end_s, turn.voice) for turn in turns)
        transcript = Transcript("de", words)
        TRANSCRIPT.write(folder, transcript, "")
        DIARIZATION.write(folder, Diarization(speech, speech), "")
        IDENTIFICATION.write(folder, Identification(turns, namings), "")
        FACTS.write(folder, _facts(transcript, chance), "")

    def publish(self) -> None:
        with patch("podfacts.graph.search.codes.load_encoder", lambda model: _RandomEncoder()):
            publish(self._archive, self._shows, self._people)

    def is_published(self) -> bool:
        return pending_publication(self._archive, self._shows, self._people) is None

    @property
    def _shows(self) -> list[Show]:
        return [Show("show", "A synthetic show", "", "de", tuple(self._episodes))]

    def _copy_files(self, original: Episode, copy: int) -> None:
        episode = msgspec.structs.replace(original, episode_id=f"{original.episode_id}-{copy}")
        self._episodes.append(episode)
        (folder := self._archive.episode_folder(episode.episode_id)).mkdir()
        for file in self._archive.episode_folder(original.episode_id).glob("*.jsonl"):
            os.link(file, folder / file.name)

    def _copy_rows(self, copies: int) -> None:
        with duckdb.connect(self._archive.database, config={"storage_compatibility_version": "v1.0.0"}) as database:
            draft = Draft(database, self._archive.episode_folder(f"{EPISODE}0"))
            tables = draft.run("""
                SELECT schema_name || '.' || table_name, list(column_name) FROM duckdb_columns()
                SEMI JOIN duckdb_tables() USING (table_oid) GROUP BY 1 HAVING 'episode_id' IN list(column_name)""")
            for table, columns in tables:
                changes = ", ".join(f'{_COPIED[name]} AS "{name}"' for name in columns if name in _COPIED)
                draft.run(f"CREATE OR REPLACE TEMP TABLE originals AS FROM {table} WHERE episode_id != '{EPISODE}0'")
                copy = f"SELECT * EXCLUDE (copy) REPLACE ({changes}) FROM originals, (SELECT {{}} AS copy)"
                inserts = (f"INSERT INTO {table} {copy.format(number)}" for number in range(1, copies + 1))
                draft.run("; ".join(["BEGIN", *inserts, "COMMIT"]))
            draft.run("""
                INSERT INTO entities SELECT entity_id, min(name), min(kind), [] FROM internal.senses
                ANTI JOIN entities USING (entity_id) GROUP BY entity_id""")
            draft.run("UPDATE internal.senses SET decided = true WHERE is_lone")  # So that they get ids of their own.
            entries = list_entries(self._archive, self._shows, {})
            rows = ({"episode_id": key, "wanted": entry.fingerprint} for key, entry in entries.items())
            draft.stage("fingerprints", "episode_id VARCHAR, wanted VARCHAR", rows)
            draft.run("""
                UPDATE internal.published p SET fingerprint = wanted FROM fingerprints f
                WHERE p.episode_id = f.episode_id""")


def _facts(transcript: Transcript, chance: random.Random) -> Facts:
    facts, mentions = [], []
    for first in range(0, len(transcript.words), 80):
        topic, thing = chance.choices(WORDS[1000:], cum_weights=_ZIPF[:-1000], k=2)
        name, kind = chance.choices(
            [
                (thing.title(), "organisation"),
                (f"{chance.choice(WORDS).title()} Labs", "organisation"),
                (f"{topic} {thing}".title(), "person"),
                (chance.choice(WORDS[100:600]).title(), "person"),
            ],
            [12, 4, 3, 1],
        )[0]
        mentions += [Mention(topic, "topic", first + 3, first + 4), Mention(name, kind, first + 9, first + 10)]
        quote = transcript.text(first, first + 20)
        relations = (Relation(SPEAKER, "recommends", name),) if chance.random() < 0.1 else ()
        facts.append(Fact(first, first + 20, f"{SPEAKER} thinks {quote}" if first % 3 else quote, "claim", relations))
    return Facts(tuple(facts), tuple(mentions))
