"""Transcripts from written text, and doubles for the models of fact extraction."""

import re

from podfacts.core.records.speech import Transcript, Word
from podfacts.graph.extraction.recognizers import Name

NAMES = {
    "person": ["Ada Lovelace", "Grace Hopper", "Anna Schmidt"],
    "organisation": ["Mozilla", "Google", "Siemens", "GitHub", "Microsoft"],
    "place": ["Lisbon", "Norway", "Hamburg"],
    "topic": ["Rust", "Postgres", "Node.js"],
}


def spoken(*turns, language="en"):
    """The transcript and its passages. A "|" is a second of silence."""
    words, passages, clock = [], [], 0.0
    for turn in turns:
        first = len(words)
        for text in turn.split():
            if text != "|":
                words.append(Word(clock, clock + 0.3, f" {text}"))
            clock += 1.0 if text == "|" else 0.3
        passages.append((first, len(words)))
    return Transcript(language, tuple(words)), passages


class ListedNames:
    def __init__(self, language=None):
        self.language = language
        self.texts = []

    def knows(self, language):
        return self.language in {None, language}

    def names(self, text):
        self.texts.append(text)
        found = [
            Name(*match.span(), kind, 1.0)
            for kind, names in NAMES.items()
            for name in names
            for match in re.finditer(re.escape(name), text)
        ]
        return sorted(found, key=lambda name: name.start)


class FixedAnswer:
    def __init__(self, answer):
        self.answer = answer

    def log_likelihoods(self, prefix, continuations):
        return [0.0 if text.strip() == self.answer else -5.0 for text in continuations]
