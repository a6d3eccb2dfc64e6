"""A prior on changes of speaker from the wording on both sides: punctuation, lengths, first words and pronouns.

`tools/fit_cues.py` fits the weights on dialogues of Changelog Media, Logbuch Netzpolitik and Podlovers (CC BY-SA 4.0).
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product, takewhile
from pathlib import Path

from .window import Window

WEIGHTS_FILE = Path(__file__).with_name("cue_weights.json")
SENTENCE_BREAK = re.compile(r"(?<=[.?!…؟।])\s+|(?<=[。？！])")

_WORD = re.compile(r"[\w']+")
_ENDING = re.compile(r"""(\.\.\.|--|[.?!,])["”“»«)]*$""")
_AS_ASCII = str.maketrans(
    {"’": "'", "…": "...", "—": "--", "。": ".", "।": ".", "？": "?", "؟": "?", "！": "!", "，": ",", "、": ","}
)
_SIZES = (1, 2, 4, 7, 12, 20)  # The most words of each class of length.
_PERSONS = {
    **dict.fromkeys(("i", "i'm", "i've", "i'd", "i'll", "me", "my"), "I"),
    **dict.fromkeys(("you", "you're", "you've", "your"), "you"),
    **dict.fromkeys(("we", "we're", "we've", "us", "our"), "we"),
}
# There is little German to fit on, so its small words borrow the weights of their English counterparts.
_GERMAN_PAIRS = """
    ja=yeah jo=yeah joa=yeah jup=yep genau=exactly richtig=right stimmt=right klar=sure absolut=absolutely ok=okay
    mhm=yeah hm=hm nein=no nee=no ne=no naja=well na=well tja=well ach=oh ah=oh gut=alright super=awesome schön=nice
    danke=thanks hallo=hello also=so deswegen=so und=and aber=but oder=or weil=because denn=because dann=then wenn=if
    das=that es=it da=there die=the der=the ist=is was=what wie=how warum=why wo=where wer=who vielleicht=maybe
    jetzt=now ich=i mir=me mich=me mein=my meine=my du=you dir=you dich=you ihr=you euch=you wir=we uns=us glaube=think
"""
_GERMAN: dict[str, str] = dict(re.findall(r"(\w+)=(\w+)", _GERMAN_PAIRS))


@dataclass(frozen=True)
class _Sentence:
    words: tuple[str, ...]
    ending: str
    lower_case: bool

    @property
    def size(self) -> int:
        return _size(len(self.words))

    @property
    def persons(self) -> list[str]:
        return sorted({_PERSONS[word] for word in self.words if word in _PERSONS}) or ["nobody"]


def cue_scores(window: Window, voices: Iterable[str], language: str | None) -> dict[str, float]:
    """The log odds that the wording gives each of `voices` as the speaker of the doubtful turn."""
    weights = load_weights()
    return {voice: sum(weights.get(cue, 0.0) for cue in cues(window, voice, language)) for voice in voices}


@cache
def load_weights() -> dict[str, float]:
    return json.loads(WEIGHTS_FILE.read_bytes())


def cues(window: Window, voice: str, language: str | None) -> Iterator[str]:
    """What holds at each change of speaker that there is if `voice` speaks the doubtful turn."""
    turn = _sentences(window.text, language)
    opens, closes = window.previous_voice not in (None, voice), window.next_voice not in (None, voice)
    if opens:
        previous = _sentences(window.before[-1].text, language)[-1]
        yield from _change(previous, turn[0], "opening")
        yield f"held the floor {_floor_held(window)}, ends {previous.ending}"
    if closes:
        following = _sentences(window.following, language)
        yield from _change(turn[-1], following[0], "closing")
        yield f"takes the floor {_size(len(window.following.split()))}, goes on {len(following) > 1}"
    if opens and closes:
        yield from ("alone", f"alone, size {turn[0].size}", f"alone, ends {turn[-1].ending}")
        yield f"alone, starts {turn[0].words[0]}"


def _change(last: _Sentence, first: _Sentence, side: str) -> Iterator[str]:
    """`last` is the sentence before the change, and `first` the one after it."""
    for cue in (
        "change",
        f"last ends {last.ending}",
        f"first ends {first.ending}",
        f"last size {last.size}",
        f"first size {first.size}",
        f"endings {last.ending} {first.ending}",
        f"sizes {last.size // 2} {first.size // 2}",
        f"last ends {last.ending}, last size {last.size}",
        f"last ends {last.ending}, first size {first.size}",
        f"last ends {last.ending}, lower case {first.lower_case}",
    ):
        yield from (cue, f"{side}: {cue}")
    asks, brief = last.ending == "?", len(first.words) < 3
    repeated = {word for word in last.words if len(word) > 3}.intersection(first.words)
    yield f"runs on {last.ending in ('nothing', ',') and first.lower_case}"
    yield f"repeats {min(len(repeated), 2)}, brief {brief}"
    yield f"echoes {last.words[-1] in first.words[:4]}"
    yield f"starts alike {last.words[0] == first.words[0]}"
    yield from (f"{one} then {other}, question {asks}" for one, other in product(last.persons, first.persons))
    yield f"starts {first.words[0]}, question {asks}"
    yield f"starts {first.words[0]}, brief {brief}"
    yield f"starts {first.words[0]}, last brief {len(last.words) < 3}"
    yield f"starts {' '.join(first.words[:2])}"
    yield f"last word {last.words[-1]}, question {asks}"


def _floor_held(window: Window) -> str:
    """How long the previous voice has spoken, as a class of length."""
    lines = list(takewhile(lambda line: line.voice == window.previous_voice, reversed(window.before)))
    if len(lines) == len(window.before):
        return "throughout"
    return str(_size(sum(len(line.text.split()) for line in lines)))


def _size(words: int) -> int:
    return bisect_left(_SIZES, words)


def _sentences(text: str, language: str | None) -> list[_Sentence]:
    parts = [part.strip().translate(_AS_ASCII) for part in SENTENCE_BREAK.split(text) if _WORD.search(part)]
    return [_sentence(part, _GERMAN if language == "de" else {}) for part in parts or [""]]


def _sentence(text: str, glossary: dict[str, str]) -> _Sentence:
    words = tuple(glossary.get(word[0], word[0]) for word in _WORD.finditer(text.lower()))
    ending = _ENDING.search(text)
    return _Sentence(words or ("",), ending[1] if ending else "nothing", text[:1].islower())
