"""Whether a run of capitalised words is a person's name, by Faker's name lists and pyspellchecker's dictionaries."""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from anyascii import anyascii

from .phrases import words
from .runs import PARTICLES

# Uses in pyspellchecker's English corpus, above which a first name is more often a word: "brain", "summer".
_EVERYDAY = 30_000
_MAX_NAME_WORDS = 4
_ORGANISATIONS = words("""
    academy agency business association audio bank books broadcasting capital center centre channel club college
    committee community company conference corp corporation council crew daily department digital entertainment
    festival fm foundation games gazette global group inc institute international journal lab labs league library
    limited llc ltd magazine media museum network news online partners podcast podcasts post press production
    productions project public publishing radio records review school security services show society software
    solutions sports staff stadium state street studio studios systems team technologies technology theater theatre
    times tribune tv university ventures weekly works world
    ag akademie bibliothek funk gmbh hochschule institut magazin medien redaktion rundfunk schule stiftung uni
    universitat verein verlag zeitung zentrum
""")
_PLACES = words("new san santa los las saint st north south east west fort lake mount united")
_GERMAN_NOUN = re.compile(
    r".{4,}(?:erin|istin|orin|login|loge|ologe|ung|heit|keit|schaft|tion|ler|iker|forscher|experte|expertin|chef|chefin)"
)


class Person(NamedTuple):
    name: str
    # Familiar: a known first name. Likely: no part is an ordinary word. Otherwise only firm wording makes it a name.
    is_familiar: bool
    is_likely: bool


@dataclass(frozen=True)
class _Lists:
    first_names: frozenset[str]
    surnames: frozenset[str]
    english: dict[str, int]
    german: dict[str, int]


def person_in(run: str) -> Person | None:
    """The name inside a run such as "Historikerin Jana Roth", if it can hold one."""
    parts = (run.title() if run.isupper() and " " in run else run).split()
    start = next((at for at, part in enumerate(parts[:-1]) if _is_first_name(part)), None)
    if start is None:
        start = next((at for at, part in enumerate(parts[:-2]) if not _is_label(part)), max(len(parts) - 2, 0))
        if len(parts) - start == 2 and _GERMAN_NOUN.fullmatch(parts[start].lower()):
            start += 1
    while start and not _is_label(parts[start - 1]):  # An unfamiliar first name before a familiar middle one.
        start -= 1
    parts = parts[start:]
    if any(_folded(part) in _ORGANISATIONS for part in parts):
        return None
    while len(parts) > 2 and _is_word(parts[-1]) and not _is_surname(parts[-1]) and _can_end_name(parts[-2]):
        parts.pop()
    first, last = parts[0], parts[-1]
    too_long = sum(part not in PARTICLES for part in parts) > _MAX_NAME_WORDS
    if too_long or first in PARTICLES or not _can_end_name(last) or _is_brand(first) or _folded(first) in _PLACES:
        return None
    name = " ".join(parts)
    if len(parts) == 1:
        return Person(name, _is_first_name(first), not _is_word(first))
    surname_fits = _is_surname(last) or not _is_word(last)
    is_known = _folded(first) in _lists().first_names or (_is_initial(first) and _is_first_name(parts[1]))
    is_familiar = (is_known and surname_fits) or (_is_first_name(first) and _uses(last) < _EVERYDAY / 10)
    if not (surname_fits or is_familiar or not _is_word(first)) or last.isupper():
        return None
    return Person(name, is_familiar, is_familiar or (surname_fits and not _is_word(first) and not first.isupper()))


def _is_first_name(word: str) -> bool:
    known = _folded(word.partition("-")[0]) in _lists().first_names and not word.isupper()
    # Mark, Will and Grace are everyday words too, but among the commonest English names.
    return known and (_uses(word) < _EVERYDAY or _folded(word) in ("mark", "will", "rich", "art", "hope", "faith"))


def _is_surname(word: str) -> bool:
    return _folded(word.rpartition("-")[2]) in _lists().surnames or _is_first_name(word)


def _is_word(word: str) -> bool:
    lowered, lists = word.lower().rpartition("-")[2], _lists()
    # Both dictionaries also hold proper names, at about their lowest count.
    return _uses(lowered) > 300 or lowered in lists.german or bool(_GERMAN_NOUN.fullmatch(lowered) and len(word) > 11)


def _is_label(word: str) -> bool:
    """Whether a word before a name is no part of it."""
    is_noun = _is_word(word) or len(word) > 11 or _GERMAN_NOUN.fullmatch(word.lower())
    return not _is_initial(word) and bool(is_noun or _is_brand(word) or _uses(word) or word in PARTICLES)


def _is_brand(word: str) -> bool:
    is_acronym = word.isupper() and word.isalpha() and len(word) > 2
    return is_acronym or bool(re.search(r"[a-z]{3}[A-Z]", word))


def _is_initial(word: str) -> bool:
    return len(word) == 1 or word.endswith(".")


def _can_end_name(word: str) -> bool:
    return not _is_initial(word) and word not in PARTICLES


def _uses(word: str) -> int:
    return _lists().english.get(word.lower(), 0)


def _folded(word: str) -> str:
    return anyascii(word).lower()


@cache
def _lists() -> _Lists:
    from faker.providers import person
    from spellchecker import SpellChecker

    locales = (module.name for module in pkgutil.iter_modules(person.__path__))
    providers = [importlib.import_module(f"{person.__name__}.{locale}").Provider for locale in locales]

    def names(attribute: str) -> frozenset[str]:
        lists = (getattr(provider, attribute) for provider in providers)
        spelt = (name for listed in lists if not isinstance(listed, property) for name in listed)
        return frozenset(_folded(name) for name in spelt if name[:1] < "\u0250")  # Latin letters only.

    english, german = (SpellChecker(language).word_frequency.dictionary for language in ("en", "de"))
    return _Lists(names("first_names"), names("last_names"), english, german)
