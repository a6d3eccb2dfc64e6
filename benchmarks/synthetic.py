"""A large archive without audio. Its first episodes are published from result files, and the rest are copies in SQL.

Episodes last 81 minutes, and the first five hours: 160 words a minute, 40 to a turn, a fact in every other turn.
Words and names follow Zipf's law. Each has an intro, an advert, three hosts and a guest, who is named in every other.
"""

import dataclasses
import os
import random
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from typing import Any
from unittest.mock import patch

import duckdb
import msgspec
import numpy as np

from podfacts.assets.pipeline import AFTER_ROSTER, BEFORE_ROSTER, STAGES
from podfacts.assets.stage import Stage
from podfacts.assets.workspace import EpisodeWork, Workspace
from podfacts.core.archive import Archive
from podfacts.core.episode_state import record_request
from podfacts.core.files import digest
from podfacts.core.names import name_key
from podfacts.core.records.facts import SPEAKER, Fact, Facts, Mention, Relation
from podfacts.core.records.feed import Episode, Show
from podfacts.core.records.speech import Audio, Diarization, Speech, Transcript, Word
from podfacts.core.records.turns import Identification, Turn
from podfacts.core.slots import AUDIO, DIARIZATION, FACTS, IDENTIFICATION, TRANSCRIPT
from podfacts.core.store import Slot
from podfacts.feeds.catalogue import save_show
from podfacts.graph.vectors import DEFAULT_MODEL, load_encoder
from podfacts.graph.warehouse.draft import Draft
from podfacts.graph.warehouse.publisher import pending_publication, publish
from podfacts.graph.warehouse.receipt import list_entries
from podfacts.speech.identification.frames import FRAMES, Frames
from podfacts.speech.identification.roster import name_voices, rebuild_roster

EPISODE = "a-synthetic-show_episode-"  # Real ids share a long prefix too, which defeats DuckDB's zone maps.
_ORIGINALS = 26  # The long one, and those that are copied.

_CHANCE = random.Random(0)
_SYLLABLES = [first + rest for first in "bdfghklmnprstwz" for rest in [*"aeiou", "en", "er", "an", "it"] * 2 + ["ü"]]
# The commonest are shortest, and there are about as many umlauts as in German.
WORDS = ["".join(_CHANCE.choices(_SYLLABLES, k=len(str(rank)))) for rank in range(1, 20001)]
HOSTS = [f"Host {word.title()}" for word in WORDS[900:903]]
HOST_ID = name_key(HOSTS[0]).replace(" ", "-")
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
    """Every stage's result is current, so `ingest` finds nothing to do."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._episodes: list[Episode] = []
        self._people: dict[str, str] = {}

    def fill(self, episodes: int) -> None:
        """Beyond the first 26, episodes come 25 at a time."""
        numbers, copies = range(min(episodes, _ORIGINALS)), (episodes - 1) // (_ORIGINALS - 1)
        for number in numbers:
            self.list_episode(number)
            self.write_results(number, BEFORE_ROSTER)
        originals = tuple(self._episodes)
        rebuild_roster(self._archive, originals)  # For each episode's summary, which its copies share.
        copied = {f"{each.episode_id}-{copy}": each for copy in range(1, copies + 1) for each in originals[1:]}
        self._episodes += (msgspec.structs.replace(each, episode_id=key) for key, each in copied.items())
        self._link_files(copied)
        rebuild_roster(self._archive, self._episodes)
        for number in numbers:
            self.write_results(number, AFTER_ROSTER)
        self._link_files(copied)
        self._publish([_show(originals)])
        self._copy_rows(copies)
        save_show(self._archive, *self._shows)
        self.publish()

    def list_episode(self, number: int) -> None:
        self._episodes.append(_episode(number))

    def write_results(self, number: int, stages: Sequence[Stage[Any]] = STAGES) -> None:
        """What a model would make is invented, and the other stages run."""
        episode = _episode(number)
        work = EpisodeWork(Workspace(self._archive), _show([episode]), episode)
        invented = _invented(number)
        record_request(work.folder, [stage.name for stage in STAGES])
        for stage in stages:
            dataclasses.replace(stage, make=invented.get(stage.slot, stage.make)).ensure(work)
        if identification := work.state().result(IDENTIFICATION):
            self._people |= {naming.person_id: naming.name for naming in identification.namings}

    def publish(self) -> None:
        self._publish(self._shows)

    def is_published(self) -> bool:
        return pending_publication(self._archive, self._shows, self._people) is None

    @property
    def _shows(self) -> list[Show]:
        return [_show(self._episodes)]

    def _publish(self, shows: Sequence[Show]) -> None:
        with patch("podfacts.graph.search.codes.load_encoder", lambda model: _RandomEncoder()):
            publish(self._archive, shows, self._people)

    def _link_files(self, originals: Mapping[str, Episode]) -> None:
        for key, original in originals.items():
            (folder := self._archive.episode_folder(key)).mkdir(exist_ok=True)
            for file in self._archive.episode_folder(original.episode_id).glob("*.*"):
                with suppress(FileExistsError):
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


def _show(episodes: Sequence[Episode]) -> Show:
    return Show("show", "A synthetic show", "", "de", tuple(episodes), kind="files")  # A kind that no poll reads.


def _episode(number: int) -> Episode:
    day = datetime(2020, 1, 6, tzinfo=UTC) + timedelta(number)
    return Episode(f"{EPISODE}{number}", "show", "", f"Episode {number}", "", "Notes. " * 99, day)


def _invented(number: int) -> dict[Slot[Any], Callable[[EpisodeWork], object]]:
    chance = random.Random(number)
    texts = chance.choices(WORDS, cum_weights=_ZIPF, k=160 * (81 if number else 300))
    texts[:80], texts[4000:4080] = _RECURRING[:80], _RECURRING[80:]
    words = tuple(Word(n * 0.375, n * 0.375 + 0.25, f" {text}{'.' * (n % 20 == 19)}") for n, text in enumerate(texts))
    turns = tuple(
        Turn(first, first + 40, words[first].start_s, words[first + 39].end_s, f"SPEAKER_0{chance.randrange(4)}")
        for first in range(0, len(words), 40)
    )
    speakers = [*HOSTS, f"Guest {WORDS[1000 + number].title()}"] if number % 2 else HOSTS
    speech = tuple(Speech(turn.start_s, turn.end_s, turn.voice) for turn in turns)
    transcript = Transcript("de", words)

    def diarize(work: EpisodeWork) -> Diarization:
        FRAMES.write(work.folder, Frames.empty(), "")
        return Diarization(speech, speech, names={f"SPEAKER_0{n}": name for n, name in enumerate(speakers)})

    def identify(work: EpisodeWork) -> Identification:
        return Identification(turns, name_voices(work.archive, work.workspace.roster, work.episode))

    return {
        AUDIO: lambda _: Audio("media.mp3", digest(number), 0, words[-1].end_s),
        TRANSCRIPT: lambda _: transcript,
        DIARIZATION: diarize,
        IDENTIFICATION: identify,
        FACTS: lambda _: _facts(transcript, chance),
    }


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
