"""Who speaks in each cue, and which labels are names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..cast.lexicon import person_in
from .cues import Cue

_ROLE = (
    r"speakers?|spk|spkr|sprecher(?:in)?|voice|stimme|person|participant|teilnehmer(?:in)?|locutor|hablante|intervenant"
    r"|(?:co-?)?host|guest|gast|gastgeber(?:in)?|moderator(?:in)?|moderation|interviewer(?:in)?|interviewee|caller"
    r"|narrator|erzähler(?:in)?|announcer|reporter|audience|publikum|man|woman|mann|frau|male|female|all|alle|both"
    r"|everyone|unknown|unidentified|unnamed|uncertain|unbekannte?r?|other|edit|channel|track|mic|none|null"
    r"|voice-?over|jingles?|intro|outro|music|musik|clip|ad|advert(?:isement)?|commercial|sponsor|werbung"
    r"|member|multiple|various|several|mehrere|crosstalk|panell?ist|student|listener|me|you|ich|n/a|nan|undefined|default"
)
_NUMBER = (
    r"\d+[a-z]?|(?<![a-z])(?:[a-z]|[iv]{2,4})|(?<=speaker)[a-z]|\?|one|two|three|four|five|six|seven|eight|nine|ten"
    r"|eins|zwei|drei|vier|fünf|sechs"
)
_PLACEHOLDER = re.compile(rf"(?i)(?:{_ROLE})(?:[\s_-]+(?:{_ROLE})){{0,2}}[\s_#-]*(?:{_NUMBER})?|[a-z]?[\d\W_]*")
_NUMBERED = re.compile(r"\D+[^\da-z]\d{1,2}", re.IGNORECASE)  # "Speaker 2" in any language, but also "Apollo 11".
_SEVERAL = re.compile(r"\s(?:and|und)\s|[&+/]")
_DISCOURSE = re.compile(
    r"(?i)(?:note|question|answer|problem|solution|example|warning|update|reminder|disclaimer|spoiler|tip|fact|quote"
    r"|first|second|third|finally|next|again|so|yes|no|well|look|listen|remember|plus|step|part|chapter|number|rule"
    r"|point|episode|one|two|three|also|aber|und|ja|nein|erstens|zweitens|drittens|frage|antwort|beispiel|hinweis"
    r"|achtung|zitat|fazit|stichwort|sprich|heißt|nämlich|übrigens|merke|schritt|teil|kapitel|punkt|folge)(?: \d+)?"
)
_PARTICLE = re.compile(r"von|van|de[lnr]?|d[aiu]|zu|l[ae]|bin|al|and|und|&|\d{1,3}")
_PREFIX = re.compile(r"(?:\[([^\[\]]{1,60})\](:?)|([^\s:\[][^:]{0,59}?) ?(:\**))(?:\s+|$)")
_INNER_PREFIX = re.compile(r"(?<=[.?!…]) (?=([^:.?!\n]{1,60}): )")
_CHANGE = re.compile(r">>+\s*|[-–]\s+")
_NOTE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]$")  # "Ann Lee (she/her)"
_SENTENCE_ENDS = (*'.?!…"”“)]-–—',)
_LONGEST_NAME = 100
_MOST_NAME_WORDS = 5
_REGULAR = 3  # A word that opens so many lines of a labelled file is a label, though it is no known name.
_OPENING_LINES = 6


class _Line(NamedTuple):
    text: str  # Without a mark for a new speaker.
    is_marked: bool
    prefix: str | None  # What may be a label.
    rest: str


def name_in(label: str) -> str | None:
    """None for a label that tells voices apart and names no one person, such as "Speaker 2" or "Host"."""
    name = _NOTE.sub("", label[: 2 * _LONGEST_NAME].strip("*: "))
    if len(name) > _LONGEST_NAME or _is_anonymous(name) or _NUMBERED.fullmatch(name):
        return None
    name = " ".join(name.replace("_", " ").split())
    return name.title() if name.isupper() and len(name) > 2 else name


def with_labels(cues: Sequence[Cue]) -> list[Cue]:
    """One cue for each stretch of one voice, without the labels in its text."""
    # "Steve Jobs: a life" is text in a file whose format names the speakers.
    speakers, doubtful = (set(), set()) if any(cue.label for cue in cues) else _speakers(cues)
    pieces = [piece for cue in cues for piece in _pieces(cue, speakers, doubtful)]
    labels = [piece.label for piece in pieces if piece.label]
    # Most files label a change of speaker. Where each cue has its label, one that has none is nobody's.
    if 2 * len(labels) > len(pieces) and 4 * sum(a == b for a, b in pairwise(labels)) > len(labels):
        return [piece._replace(label=piece.label or "") for piece in pieces]
    return pieces


def _lines(cue_text: str) -> list[_Line]:
    is_dialogue = cue_text.startswith("-") and "\n-" in cue_text  # A lone dash continues a sentence.
    lines: list[_Line] = []
    for text in filter(None, cue_text.split("\n")):
        mark = _CHANGE.match(text)
        bare = text[mark.end() :] if mark else text
        is_marked = bool(mark) and (is_dialogue or text.startswith(">"))
        may_change = not lines or is_marked or lines[-1].text.endswith(_SENTENCE_ENDS)
        match = _PREFIX.match(bare) if may_change else None
        prefix = _label_in(match) if match else None
        lines.append(_Line(bare if is_marked else text, is_marked, prefix, bare[match.end() :] if match else bare))
    return lines


def _label_in(match: re.Match[str]) -> str | None:
    label = (match[1] or match[3]).strip("* ")
    if not any(map(str.isalpha, label)) or len(label.split()) > _MOST_NAME_WORDS or _DISCOURSE.fullmatch(label):
        return None
    if match[2] or match[4]:
        return label
    is_speaker = any(map(str.isdecimal, label)) if name_in(label) is None else _is_person(label)
    return label if is_speaker else None  # "[Music]" is a sound.


def _pieces(cue: Cue, speakers: set[str], doubtful: set[str]) -> Iterator[Cue]:
    label, texts = cue.label, list[str]()
    for line in _lines(_INNER_PREFIX.sub(lambda space: "\n" if space[1] in speakers else " ", cue.text)):
        is_labelled = line.prefix in speakers
        # In the middle of a sentence, a speaker's label may be an interruption or the text "I said to Ann: go".
        is_doubtful = line.prefix in doubtful or (": " in line.text and line.text.partition(": ")[0] in speakers)
        if is_labelled or is_doubtful or (line.is_marked and not cue.label):
            if texts:
                yield cue._replace(text=" ".join(texts), label=label)
            label, texts = line.prefix if is_labelled else "", []
        texts.append(line.rest if is_labelled else line.text)
    if texts:
        yield cue._replace(text=" ".join(texts), label=label)


def _speakers(cues: Sequence[Cue]) -> tuple[set[str], set[str]]:
    """The prefixes that label speakers, and those that only may: what follows one of these is nobody's."""
    by_cue = [own for cue in cues if (own := _lines(cue.text))]
    lines = [line for own in by_cue for line in own]
    counts = Counter(line.prefix for line in lines if line.prefix)
    shaped = set(filter(_is_shaped_like_a_label, counts))
    possible = shaped | set(filter(_may_be_a_label, counts))
    opening = Counter(own[0].prefix for own in by_cue if own[0].prefix)
    if len(by_cue) > 1 and opening.total() >= 0.8 * len(by_cue):
        speakers = possible | {label for label in opening if opening[label] > 1}
        return speakers, opening.keys() - speakers
    # One "Steve Jobs:" in the middle of a sentence may be the title of a book.
    afresh = {b.prefix for a, b in pairwise([None, *lines]) if b and (not a or a.text.endswith(_SENTENCE_ENDS))}
    likely = {label for label in shaped if _is_anonymous(label) or _is_person(label)}
    regular = {label for label in possible if counts[label] >= _REGULAR}
    speakers = regular | {label for label in likely if label in afresh or counts[label] > 1}
    is_labelled = any(line.prefix in speakers for line in lines[:_OPENING_LINES]) or len(likely & regular) > 1
    return (speakers, possible - speakers) if is_labelled else (set(), set())


def _is_shaped_like_a_label(prefix: str) -> bool:
    if _PLACEHOLDER.fullmatch(prefix):
        return not (prefix.islower() and prefix.isalpha())
    words = _NOTE.sub("", prefix).split()
    return bool(words) and all(
        (re.fullmatch(r"[^\W\d][\w'’.-]*", word) and not word.islower()) or (at and _PARTICLE.fullmatch(word))
        for at, word in enumerate(words)
    )


def _may_be_a_label(prefix: str) -> bool:
    """As are "ann lee" and "Ann Lee, CEO", which could also be the start of a sentence."""
    if prefix.islower():
        return len(prefix.split()) <= 2 and _is_person(prefix.title())
    return _is_shaped_like_a_label(prefix.replace(",", ""))


def _is_anonymous(label: str) -> bool:
    bare = _NOTE.sub("", label)
    return bool(_PLACEHOLDER.fullmatch(bare) or _SEVERAL.search(bare))


def _is_person(label: str) -> bool:
    words = (name_in(label) or "").split()
    whole, first = (person_in(" ".join(part)) if part else None for part in (words, words[:1]))
    return bool((whole and (whole.is_familiar or whole.is_likely)) or (first and first.is_familiar))
