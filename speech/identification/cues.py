"""What speakers say about who they are: introductions and address, in English and German."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from ...core.names import TITLES, name_key, same_person
from ...core.records.base import Record
from ...core.records.feed import Cast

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
_SOUNDS = (
    (r"sch|sh", "x"), (r"ph|v|w", "f"), (r"c(?=[eiy])|z", "s"), (r"ck|ch|[cqg]", "k"), (r"th|d", "t"), (r"b", "p"),
    (r"(?<=.)h| ", ""), (r"[aeiouy]+", "a"), (r"(.)\1+", r"\1"), (r"(?<=...)a$", ""),
)  # fmt: skip
_NEAR_THE_CHANGE = 60  # Characters. An address further into a turn may be meant for anyone.


class Cues(Record, frozen=True):
    """What is said of one voice, by names as the cast spells them."""

    introduced: tuple[str, ...] = ()
    addressed: dict[str, int] = {}  # noqa: RUF012 (times called by the name, less times calling another by it)


def find_cues(dialogue: Sequence[tuple[str, str]], cast: Cast) -> dict[str, Cues]:
    """`dialogue` is (voice, text) in order. Only names in the cast count."""
    absent = {member.name for member in cast.members if member.role == "absent"}
    speaking = sorted({member.name for member in cast.members if member.role == "speaks"} - absent)
    everyone = sorted({member.name for member in cast.members} - absent)
    turns = [
        (voice, " ".join(text for _, text in run).replace("’", "'"))
        for voice, run in groupby(dialogue, key=lambda turn: turn[0])
    ]
    introduced: dict[str, set[str]] = {voice: set() for voice, _ in turns}
    addressed: dict[str, Counter[str]] = {voice: Counter() for voice, _ in turns}
    for index, (voice, text) in enumerate(turns if everyone else []):
        for name, start, end in _names_after(_INTRODUCTION, text, speaking, everyone):
            phrase = text[start:end].lower()
            if all(rest.match(text, end) for opening, rest in _MUST_GO_ON.items() if phrase.startswith(opening)):
                introduced[voice].add(name)
        addresses = set(_addresses(text, speaking))
        for name, offset in sorted(addresses):
            addressed[voice][name] -= 1
            is_only_one = all(other == name for other, meant in addresses if meant == offset)
            if offset and is_only_one and 0 <= index + offset < len(turns):
                addressed[turns[index + offset][0]][name] += 1
    return {voice: Cues(tuple(sorted(introduced[voice])), dict(addressed[voice])) for voice in introduced}


def _addresses(text: str, names: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Each name that the turn calls out, and the turn that it means: -1, 1, or 0 where that is unclear."""
    for pattern in (_THANKS, _HANDOVER):
        for name, start, end in _names_after(pattern, text, names, names):
            if text[end : end + 1] not in ",.!?":
                continue
            opens, closes = start < _NEAR_THE_CHANGE / 3, len(text) - end < _NEAR_THE_CHANGE
            if pattern is _THANKS:
                yield name, -1 if opens else 0
            else:
                yield name, 1 if closes else 0


def _names_after(
    pattern: re.Pattern[str], text: str, by_first_name: Sequence[str], in_full: Sequence[str]
) -> Iterator[tuple[str, int, int]]:
    """The one cast name that follows each match, where the phrase starts and where the name ends."""
    for match in pattern.finditer(text):
        words, ends = _capitalised_words(text, match.end())
        if not words or _NOT_MEANT.search(_SENTENCE_BREAK.split(text[max(0, match.start() - 60) : match.start()])[-1]):
            continue
        for count in range(len(words), 0, -1):
            heard, end = " ".join(words[:count]), ends[count - 1]
            # A first name that runs on into another surname is someone else's.
            names = in_full if count > 1 else by_first_name if len(words) == 1 else ()
            found = [name for name in names if same_person(heard, name)]
            found = found or [name for name in names if _sounds_like(heard, name)]
            if len(found) == 1 and not _SOMEONE_OF.match(text, ends[-1]) and not _REPORTED_AFTER.match(text, end):
                yield found[0], match.start(), end
            if found:
                break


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


def _sounds_like(heard: str, name: str) -> bool:
    """Whisper spells an unfamiliar name by ear."""
    said, meant = name_key(heard), name_key(name)
    if said == meant + "s":  # "Ich bin Joyce Martins Kollegin."
        return False
    if " " not in said:
        first = meant.partition(" ")[0]
        return (
            len(first) > 3 and _sound(said) == _sound(first) and _likeness(said, first) >= 0.7 and said != first + "s"
        )
    # A relative shares the surname, so each end of the name has to be close by itself.
    ends_agree = all(_likeness(_sound(said.split()[end]), _sound(meant.split()[end])) >= 0.7 for end in (0, -1))
    whole = _likeness(_sound(said), _sound(meant))
    return _likeness(said, meant) >= 0.65 and (whole >= 0.95 or (ends_agree and whole >= 0.8))


def _sound(key: str) -> str:
    for spelling, sound in _SOUNDS:
        key = re.sub(spelling, sound, key)
    return key


def _likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, a, b).ratio()
