"""A show whose results are written from text, so that publishing can be tested without audio or models."""

import re
import zlib
from datetime import UTC, datetime

import numpy as np

from podfacts import connect
from podfacts.core.records.facts import Fact, Facts, Mention
from podfacts.core.records.feed import Episode, Show
from podfacts.core.records.speech import Transcript, Word
from podfacts.core.records.turns import Identification, Naming, Turn
from podfacts.core.slots import FACTS, IDENTIFICATION, TRANSCRIPT
from podfacts.feeds.catalogue import save_show
from podfacts.graph.warehouse.publisher import pending_publication, publish

KINDS = {"p": "person", "o": "organisation", "l": "place", "t": "topic"}


class WordCounts:
    """A double for the encoder: texts are as close as they share words."""

    def __init__(self):
        self.texts = []

    def encode(self, texts):
        self.texts += texts
        words = ([zlib.crc32(word.encode()) for word in re.findall(r"\w+", text.lower())] for text in texts)
        vectors = np.array([sum(np.random.default_rng(seed).normal(size=384) for seed in [0, *each]) for each in words])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class WrittenShow:
    """A line is a turn, a word a second. "Ann Lee: ..." is named and "?: ..." is not. A turn that ends in "!" is a
    fact, with the placeholder for an opening "I". "o/Acme_Ltd" is the mention of an organisation.
    """

    def __init__(self, archive):
        self.archive, self.episodes, self.speakers = archive, {}, {}

    def write(self, key, *lines, day=None, language="en"):
        words, turns, facts, mentions, voices = [], [], [], [], {}
        for line in lines:
            speaker, text = line.split(": ", 1)
            first = len(words)
            for token in text.split():
                kind, _, name = token.partition("/")
                spoken = name.split("_") if kind in KINDS and name else [token]
                if spoken != [token]:
                    mentions.append(
                        Mention(" ".join(spoken).rstrip(".,!"), KINDS[kind], len(words), len(words) + len(spoken))
                    )
                words += [Word(at, at + 1, f" {word}") for at, word in enumerate(spoken, len(words))]
            turns.append(
                Turn(first, len(words), first, len(words), voices.setdefault(speaker, f"SPEAKER_0{len(voices)}"))
            )
            if text.endswith("!"):
                quote = "".join(word.text for word in words[first:]).strip()
                facts.append(Fact(first, len(words), re.sub(r"^I\b", "{speaker}", quote), "claim"))
        self.speakers[key] = {name.lower().replace(" ", "-"): name for name in voices if name != "?"}
        namings = (Naming(voices[name], person, name, "voice", 0.99) for person, name in self.speakers[key].items())
        folder = self.archive.episode_folder(key)
        TRANSCRIPT.write(folder, Transcript(language, tuple(words)), "")
        IDENTIFICATION.write(folder, Identification(tuple(turns), tuple(namings)), "")
        FACTS.write(folder, Facts(tuple(facts), tuple(mentions)), "")
        published_at = datetime(2026, 1, day or len(self.episodes) + 1, tzinfo=UTC)
        self.episodes[key] = Episode(key, "show", key, key.title(), "https://example.org/s3cret.mp3", "", published_at)
        return self

    def remove(self, key):
        del self.episodes[key], self.speakers[key]

    @property
    def people(self):
        return {person: name for speakers in self.speakers.values() for person, name in speakers.items()}

    @property
    def shows(self):
        return [Show("show", "The Show", "https://example.org/feed", episodes=tuple(self.episodes.values()))]

    def publish(self, **options):
        save_show(self.archive, *self.shows)
        publish(self.archive, self.shows, self.people, **options)
        return self

    @property
    def is_pending(self):
        return pending_publication(self.archive, self.shows, self.people) is not None

    def rows(self, sql):
        with connect(self.archive.home) as database:
            return database.execute(sql).fetchall()
