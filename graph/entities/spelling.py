"""Spellings by which names compare, from the exact to the rough."""

import re
import unicodedata
from functools import lru_cache

from ...core.names import name_key, same_person, without_umlauts

_REMEMBERED_NAMES = 1 << 17
_SHORTEST_MISHEARD_SURNAME = 5
_LEGAL_FORM = re.compile(r"^the |,? (?:inc|corp|corporation|ltd|llc|plc|gmbh|ag|e\.? ?v)\.?$")
_SPELLINGS = [
    (re.compile(spelling), replacement)
    for spelling, replacement in [
        ("ph", "f"),
        ("ck|c(?![eihy])|q", "k"),
        ("c(?!h)|z", "s"),
        ("y", "i"),
        ("dt", "t"),
        (r"([^\d+])\1", r"\1"),
    ]
]


@lru_cache(maxsize=_REMEMBERED_NAMES)
def is_full(name: str) -> bool:
    return " " in name_key(name)


def is_part(name: str, full_name: str) -> bool:
    parts = name_key(full_name).split() or [""]
    return same_person(name, full_name) or sound(name) in {sound(parts[0]), sound(parts[-1])}


def is_misheard(name: str, known: str) -> bool:
    """Only a long surname may differ in its vowels: Tim is not Tom, nor Hall Hill."""
    if not is_full(known):
        return False
    if same_person(name, known) or sound(name) == sound(known):
        return True
    (first, *_, surname), (known_first, *_, known_surname) = name_key(name).split(), name_key(known).split()
    return (
        (same_person(first, known) or sound(first) == sound(known_first))
        and len(known_surname) >= _SHORTEST_MISHEARD_SURNAME
        and rough_sound(surname) == rough_sound(known_surname)
    )


@lru_cache(maxsize=_REMEMBERED_NAMES)
def key(name: str) -> str:
    """Without case, accents, spaces, punctuation and legal form, but C, C++ and C# stay three names."""
    letters = unicodedata.normalize("NFKD", _LEGAL_FORM.sub("", name.casefold()))
    return re.sub(r"[\u0300-\u036f\s.,'’/_-]", "", letters) or name


def singular(word: str) -> str:
    """The same for a noun and its plural in -s. It need not be a word: "movy" stands for movie and movies."""
    return re.sub(r"(?<=..)ie$", "y", re.sub(r"(?<=ss|ch|sh)es?$|(?<=x)es$|(?<=..[^su])s$", "", word))


@lru_cache(maxsize=_REMEMBERED_NAMES)
def sound(name: str) -> str:
    """The same for spellings that are spoken alike, such as Bennett and Bennet."""
    spoken = name_key(name).replace(" ", "")
    for spelling, replacement in _SPELLINGS:
        spoken = spelling.sub(replacement, spoken)
    return spoken or name


@lru_cache(maxsize=_REMEMBERED_NAMES)
def rough_sound(word: str) -> str:
    """Also blind to the vowels after the first syllable, which are what speech recognition gets wrong."""
    if not word.isalpha():
        return word
    first_syllable, *rest = re.split(r"(?<=[aeiou])(?=[^aeiou])", sound(word), maxsplit=1)
    return first_syllable + re.sub(r"[aeiou]+(?=.)", "*", "".join(rest))


@lru_cache(maxsize=_REMEMBERED_NAMES)
def surname_sound(name: str) -> str:
    return sound(without_umlauts(name_key(name).rpartition(" ")[2]))


def consonants(spoken: str) -> str:
    """Of a sound, and without a final s: the same for all spellings that any function here takes for one."""
    return re.sub("[aeiou]", "", spoken).rstrip("s")
