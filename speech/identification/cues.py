"""What speakers say about who they are: introductions and address, in English and German."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

from ...core.names import TITLES, same_person
from ...core.records.base import Record
from ...core.records.feed import Cast
from ...feeds.cast.lexicon import person_in
from .mishearing import may_be_part_of, sounds_like

_INTRODUCTION = re.compile(
    r"\b(?:i'm|i am|my name is|my name's|ich bin|ich hei(?:ß|ss)e|mein name ist|this is|hier ist),?\s+"
    r"(?:(?:your|the) (?:co-?)?host(?: today)?,?\s+|(?:eure?r?|ihre?) (?:gastgeber|moderator)(?:in)?,?\s+"
    r"|(?:der|die)\s+)?",
    re.IGNORECASE,
)
_MUST_GO_ON = {
    # German marks no dative on a name: "Ich bin Jörg dankbar."
    "ich bin": re.compile(r"\s*(?:$|[,.!?;:–-]|(?:und|aus|von|vom|eure?r?|ihre?)\b)"),
    # These present someone else as often as oneself.
    "this is": re.compile(r",? (?:one of )?your (?:co-?)?host|(?:\.|,? and) I(?:'m| am) (?:an?|the|your|here with)\b"),
    "hier ist": re.compile(r",? (?:euer|eure|ihre?) (?:gastgeber|moderator)", re.IGNORECASE),
}
_THANKS = re.compile(
    r"\b(?:thanks|thank you|danke(?: ?schön)?|(?:vielen|herzlichen) dank)"
    r"(?: (?:so much|very much|a lot|dir|ihnen))?,?\s+",
    re.IGNORECASE,
)
_HANDOVER = re.compile(
    r"\b(?:welcome(?: back)?(?: to the (?:show|podcast))?|hello|hi|hey|over to you|what do you think|how about you"
    r"|willkommen(?: zurück)?|hallo|moin|was (?:meinst|denkst|sagst) du(?: dazu)?),?\s+",
    re.IGNORECASE,
)
# Reported, imagined or denied, earlier in the same sentence.
_NOT_MEANT = re.compile(
    r"\b(?:said|says|say(?! (?:that )?i\b)|saying|told|tells|goes|went|(?:was|is|'s|were) like|wrote|writes|replied"
    r"|answered|cried|shouted|asked|thinks?|thought|if|as though|imagine|pretend\w*|suppose"
    r"|sagte?n?|gesagt|meinte?|schrieb|schreibt|rief|antwortete|denkt|denken|dachte|stell\w* \w+ vor)\b"
    r"|\bthey say\b|[\"“„«»]",
    re.IGNORECASE,
)
_REPORTED_AFTER = re.compile(
    r"[,\"”“«» ]*(?:(?:he|she|they) (?:said|says|replied)|said|says|sagte?n?)\b", re.IGNORECASE
)
_SOMEONE_OF = re.compile(r"(?:'s\b|'(?=\s))")
_WORD = re.compile(r"\s*([^\W\d_]+(?:(?:-|'(?!s\b))[^\W\d_]+)*)")
_SENTENCE_BREAK = re.compile(r"[.?!]\s")
_NEAR_THE_CHANGE = 60  # Characters. An address further into a turn may be meant for anyone.
_LEAST_MENTIONS = 4  # People do say their own name now and then.

# From capitalised words, a name and how many of the words it takes.
_Reader = Callable[[list[str]], tuple[str, int] | None]


class Cues(Record, frozen=True):
    """What is said of one voice, by names as the cast spells them."""

    introduced: tuple[str, ...] = ()
    addressed: dict[str, int] = {}  # noqa: RUF012 (times called by the name, less times calling another by it)
    speaks_of: tuple[str, ...] = ()  # As of someone else.
    other_name: str | None = None  # What the voice goes by, where that is nobody in the cast.


def find_cues(dialogue: Sequence[tuple[str, str]], cast: Cast) -> dict[str, Cues]:
    """`dialogue` is (voice, text) in order."""
    absent = {member.name for member in cast.members if member.role == "absent"}
    speaking = sorted({member.name for member in cast.members if member.role == "speaks"} - absent)
    everyone = sorted({member.name for member in cast.members} - absent)
    turns = [
        (voice, " ".join(text for _, text in run).replace("’", "'"))
        for voice, run in groupby(dialogue, key=lambda turn: turn[0])
    ]
    introduced, addressed = _said(
        turns, partial(_cast_name, speaking, everyone), partial(_cast_name, speaking, speaking)
    )
    outsider = partial(_outsider, [*everyone, *absent])
    introduced_as, addressed_as = _said(turns, outsider, outsider)
    cues = {}
    for voice, own in introduced.items():
        text = " ".join(text for speaker, text in turns if speaker == voice)
        speaks_of = tuple(name for name in speaking if name not in own and _mentions(name, text) >= _LEAST_MENTIONS)
        goes_by_cast = own or max(addressed[voice].values(), default=0) > 0
        other_name = None if goes_by_cast else _other_name(introduced_as[voice], addressed_as[voice])
        cues[voice] = Cues(tuple(sorted(own)), dict(addressed[voice]), speaks_of, other_name)
    return cues


def _said(
    turns: Sequence[tuple[str, str]], introducing: _Reader, addressing: _Reader
) -> tuple[dict[str, set[str]], dict[str, Counter[str]]]:
    """By voice, the names that it gives itself, and how often it is called by each."""
    introduced: dict[str, set[str]] = {voice: set() for voice, _ in turns}
    addressed: dict[str, Counter[str]] = {voice: Counter() for voice, _ in turns}
    for index, (voice, text) in enumerate(turns):
        for name, start, end in _names_after(_INTRODUCTION, text, introducing):
            phrase = text[start:end].lower()
            if all(rest.match(text, end) for opening, rest in _MUST_GO_ON.items() if phrase.startswith(opening)):
                introduced[voice].add(name)
        addresses = set(_addresses(text, addressing))
        for name, offset in sorted(addresses):
            addressed[voice][name] -= 1
            is_only_one = all(other == name for other, meant in addresses if meant == offset)
            if offset and is_only_one and 0 <= index + offset < len(turns):
                addressed[turns[index + offset][0]][name] += 1
    return introduced, addressed


def _addresses(text: str, read: _Reader) -> Iterator[tuple[str, int]]:
    """Each name that the turn calls out, and the turn that it means: -1, 1, or 0 where that is unclear."""
    for pattern in (_THANKS, _HANDOVER):
        for name, start, end in _names_after(pattern, text, read):
            if text[end : end + 1] not in ",.!?":
                continue
            opens, closes = start < _NEAR_THE_CHANGE / 3, len(text) - end < _NEAR_THE_CHANGE
            if pattern is _THANKS:
                yield name, -1 if opens else 0
            else:
                yield name, 1 if closes else 0


def _names_after(pattern: re.Pattern[str], text: str, read: _Reader) -> Iterator[tuple[str, int, int]]:
    """The name that follows each match, where the phrase starts and where the name ends."""
    for match in pattern.finditer(text):
        words, ends = _capitalised_words(text, match.end())
        if not words or _NOT_MEANT.search(_SENTENCE_BREAK.split(text[max(0, match.start() - 60) : match.start()])[-1]):
            continue
        if (found := read(words)) and not _SOMEONE_OF.match(text, ends[-1]):
            name, count = found
            if not _REPORTED_AFTER.match(text, ends[count - 1]):
                yield name, match.start(), ends[count - 1]


def _cast_name(by_first_name: Sequence[str], in_full: Sequence[str], words: list[str]) -> tuple[str, int] | None:
    for count in range(len(words), 0, -1):
        heard = " ".join(words[:count])
        # A first name that runs on into another surname is someone else's.
        names = in_full if count > 1 else by_first_name if len(words) == 1 else ()
        found = [name for name in names if same_person(heard, name)]
        if found := found or [name for name in names if sounds_like(heard, name)]:
            return (found[0], count) if len(found) == 1 else None
    return None


def _outsider(cast: Sequence[str], words: list[str]) -> tuple[str, int] | None:
    """A familiar name with no part that could be a cast member's, misheard or shortened."""
    if any(may_be_part_of(word, name) for word in words for name in cast):
        return None
    person = person_in(" ".join(words))
    return (person.name, len(words)) if person and person.is_familiar and person.name.split() == words else None


def _other_name(introduced: set[str], addressed: Counter[str]) -> str | None:
    names = introduced or set(+addressed)
    return min(names) if len(names) == 1 else None


def _mentions(name: str, text: str) -> int:
    """Of the surname. After another capitalised word it may be a relative's, or part of a place."""
    *given, surname = name.split()
    found = re.finditer(rf"(?:\b([^\W\d_]+) )?\b{re.escape(surname)}\b(?!\.\w| [A-Z]\w)", text) if given else ()
    return sum(not match[1] or match[1].islower() or match[1] in given for match in found)


def _capitalised_words(text: str, position: int) -> tuple[list[str], list[int]]:
    words, ends = [], []
    while len(words) < 4 and (match := _WORD.match(text, position)):
        word, position = match[1], match.end()
        is_particle = bool(words) and word in {"von", "van", "de", "der", "da", "di"}
        if word == "I" or not (word[0].isupper() or is_particle):
            break
        if (word.lower() in TITLES or len(word) == 1) and text.startswith(".", position):
            position += 1
        words.append(word)
        ends.append(position)
    while words and words[-1].islower():
        del words[-1], ends[-1]
    return words, ends
