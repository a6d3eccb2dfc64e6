"""Spelling names as the cast and the vocabulary do.

A prompt makes Whisper spell a name right, but it may also recite the prompt or skip speech. So a window is decoded
without one, and again with one only if it holds something like a known term. Of the second text, only known terms that
stand in place of like-sounding words are taken.
"""

import math
import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from anyascii import anyascii
from rapidfuzz.distance import Indel

MAX_TERMS = 500
_PROMPT_TERMS = 8
_LONGEST_GUESS = 3  # Words that Whisper may make of one that it does not know.
_SHORTEST_KEY = 3
_LONG_KEY = 6
_ALIKE = 0.7
_VERY_ALIKE = 0.88
_WORD = re.compile(r"\w+(?:[-.]\w+)*")
_SAME_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("[^a-z0-9]", ""),
        ("s?ch|sh", "S"),
        ("ph|v|w", "f"),
        ("x", "ks"),
        ("c(?=[eiy])|z", "s"),
        ("[cqg]", "k"),
        ("(?<=.)h", ""),
        ("b", "p"),
        ("d", "t"),
        ("ee|ie|y", "i"),
        ("oo|ou", "u"),
        (r"(.)\1+", r"\1"),
    )
]


class Spellings:
    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = tuple(dict.fromkeys(" ".join(term.split()) for term in terms if term.strip()))[:MAX_TERMS]
        self._terms_by_word = {word: term for term in reversed(self.terms) for word in _WORD.findall(term)}
        self._keys = {word: key for word in self._terms_by_word if len(key := _sound(word)) >= _SHORTEST_KEY}

    def prompt(self, text: str) -> str | None:
        """The terms that `text` may have misspelled, or None if it needs no second try."""
        words = _WORD.findall(text)
        guesses = [(guess, _sound(guess)) for guess in _guesses(words)]
        suspects = {
            self._terms_by_word[word]: None
            for word, key in self._keys.items()
            if any(self._resembles(guess, sound, key) for guess, sound in guesses)
        }
        return f" {', '.join(list(suspects)[:_PROMPT_TERMS])}." if suspects else None

    def respell(self, text: str, prompted: str) -> str:
        old, new = list(_WORD.finditer(text)), _WORD.findall(prompted)
        changes = SequenceMatcher(None, [match[0] for match in old], new, autojunk=False).get_opcodes()
        edits: list[tuple[int, int, str]] = []
        for change, first, end, new_first, new_end in changes:
            for word in new[new_first:new_end] if change == "replace" else ():
                if word in self._keys and (place := self._place(word, old[first:end])):
                    edits.append((old[first + place.start].start(), old[first + place.stop - 1].end(), word))
                    first += place.stop
        for start, stop, word in reversed(edits):
            text = text[:start] + word + text[stop:]
        return text

    def _place(self, word: str, replaced: list[re.Match[str]]) -> slice | None:
        """The run of words that sounds most like `word`, if any is near enough."""
        likeness = {
            (first, end): _likeness(_sound("".join(match[0] for match in replaced[first:end])), self._keys[word])
            for first in range(len(replaced))
            for end in range(first + 1, min(first + _LONGEST_GUESS, len(replaced)) + 1)
        }
        best = max(likeness, key=likeness.__getitem__, default=None)
        return slice(*best) if best and likeness[best] >= _ALIKE else None

    def _resembles(self, guess: str, sound: str, key: str) -> bool:
        """Common words come close to every short name, and Whisper gives a name a capital even where it is wrong."""
        words = guess.split()
        is_long, is_name = len(key) >= _LONG_KEY, all(word[0].isupper() for word in words)
        if is_name:
            needed = _ALIKE if is_long else _VERY_ALIKE if len(words) == 1 else 1
        else:
            needed = _VERY_ALIKE if is_long else 1 if guess != guess.lower() and len(key) > _SHORTEST_KEY else math.inf
        return _likeness(sound, key) >= needed and not any(word in self._terms_by_word for word in words)


def _guesses(words: list[str]) -> Iterator[str]:
    for length in range(1, _LONGEST_GUESS + 1):
        for first in range(len(words) - length + 1):
            yield " ".join(words[first : first + length])


def _likeness(sound: str, key: str) -> float:
    return Indel.normalized_similarity(sound, key)


def _sound(text: str) -> str:
    """Letters that English or German speakers can mistake for each other, made the same."""
    key = anyascii(text).lower()
    for letters, sound in _SAME_SOUNDS:
        key = letters.sub(sound, key)
    return key
