"""Who speaks in each cue, and which labels are names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..cast.lexicon import person_in
from .cues import Cue

_ROLE = (
    r"speaker|spk|spkr|sprecher(?:in)?|voice|stimme|person|participant|teilnehmer(?:in)?|locutor|hablante|intervenant"
    r"|(?:co-?)?host|guest|gast|gastgeber(?:in)?|moderator(?:in)?|moderation|interviewer(?:in)?|interviewee|caller"
    r"|narrator|erzähler(?:in)?|announcer|reporter|audience|publikum|man|woman|mann|frau|male|female|all|alle|both"
    r"|everyone|unknown|unidentified|unnamed|uncertain|unbekannte?r?|other|edit|channel|track|mic|none|null"
    r"|voice-?over|jingles?|intro|outro|music|musik|clip|ad|advert(?:isement)?|commercial|sponsor|werbung"
)
_PLACEHOLDER = re.compile(
    rf"(?i)(?:(?:{_ROLE})[\s_#-]*){{1,3}}(?:\d+|(?<![a-z])[a-z]|one|two|three|\?)?|[a-z]?[\d\W_]*"
)
_PARTICLE = re.compile(r"von|van|de[lnr]?|d[aiu]|zu|l[ae]|bin|al|\d{1,3}")
_PREFIX = re.compile(r"(?:\[([^\[\]]{1,60})\](:?)|([^\s:\[][^:]{0,59}?) ?(:))(?:\s+|$)")
_CHANGE = re.compile(r">>+\s*|[-–]\s+")
_NOTE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]$")  # "Ann Lee (she/her)", "Speaker 1 [00:12]"
_LONGEST_NAME = 100
_MOST_NAME_WORDS = 5
_REGULAR = 3  # A word that opens so many cues of a labelled file is a label, though it is no known name.
_OPENING_CUES = 3


def name_in(label: str) -> str | None:
    """None for a label that tells voices apart and names nobody, such as "Speaker 2" or "Host"."""
    name = _NOTE.sub("", label[: 2 * _LONGEST_NAME]).rstrip(": ")
    if len(name) > _LONGEST_NAME or _PLACEHOLDER.fullmatch(name):
        return None
    name = name.replace("_", " ")
    return name.title() if name.isupper() and len(name) > 2 else name


def with_labels(cues: Sequence[Cue]) -> list[Cue]:
    """One cue for each stretch of one voice, without the labels in its text."""
    # "Steve Jobs: a life" is text in a file whose format names the speakers.
    speakers = set() if any(cue.label for cue in cues) else _speakers(cues)
    pieces = [piece for cue in cues for piece in _pieces(cue, speakers)]
    labels = [piece.label for piece in pieces if piece.label]
    # Most files label a change of speaker. Where each cue has its label, one that has none is nobody's.
    if 2 * len(labels) > len(pieces) and 4 * sum(a == b for a, b in pairwise(labels)) > len(labels):
        return [piece._replace(label=piece.label or "") for piece in pieces]
    return pieces


def _pieces(cue: Cue, speakers: set[str]) -> Iterator[Cue]:
    label, lines = cue.label, list[str]()
    is_dialogue = cue.text.startswith("-") and "\n-" in cue.text  # A lone dash continues a sentence.
    for line in filter(None, cue.text.split("\n")):
        prefix, is_marked, rest = _prefix(line)
        changes = is_marked and (line.startswith(">") or is_dialogue)
        if prefix in speakers or (changes and not cue.label):
            if lines:
                yield cue._replace(text=" ".join(lines), label=label)
            label, lines = (prefix, [rest]) if prefix in speakers else ("", [_CHANGE.sub("", line, count=1)])
        else:
            lines.append(line)
    if lines:
        yield cue._replace(text=" ".join(lines), label=label)


def _prefix(line: str) -> tuple[str | None, bool, str]:
    """What may be a label, whether a mark for a new speaker comes first, and the text after both."""
    mark = _CHANGE.match(line)
    line = line[mark.end() :] if mark else line
    match = _PREFIX.match(line)
    label = match and (match[1] or match[3]).strip()
    if not match or not label or not _has_form_of_label(label, has_colon=bool(match[2] or match[4])):
        return None, bool(mark), line
    return label, bool(mark), line[match.end() :]


def _has_form_of_label(label: str, *, has_colon: bool) -> bool:
    if not any(map(str.isalpha, label)):
        return False
    if not has_colon:  # "[Music]" is a sound.
        return bool(re.search(r"\d", label)) if name_in(label) is None else _is_person(label)
    if name_in(label) is None:
        return not label.islower() or not label.isalpha()
    words = _NOTE.sub("", label).split()
    return (
        0 < len(words) <= _MOST_NAME_WORDS
        and not words[0].islower()
        and all(re.fullmatch(r"[^\W\d](?:[\w'’.-]*)", word) or word.isdecimal() for word in words)
        and all(not word.islower() or _PARTICLE.fullmatch(word) for word in words)
    )


def _speakers(cues: Sequence[Cue]) -> set[str]:
    """The prefixes that label speakers. "Problem: nobody came" is no label, nor is one "Steve Jobs:" in a talk."""
    found = [
        (at, prefix) for at, cue in enumerate(cues) for line in cue.text.split("\n") if (prefix := _prefix(line)[0])
    ]
    counts = Counter(prefix for _, prefix in found)
    likely = {label for label in counts if name_in(label) is None or _is_person(label)}
    regular = {label for label in counts if counts[label] >= _REGULAR}
    opens = any(at < _OPENING_CUES and prefix in likely | regular for at, prefix in found)
    if not opens and len(likely & regular) < 2:
        return set()
    return likely | regular


def _is_person(label: str) -> bool:
    name = name_in(label) or ""
    person = person_in(name) if name.strip(" .") else None
    first = person_in(name.split()[0]) if name.split() else None
    return bool((person and (person.is_familiar or person.is_likely)) or (first and first.is_familiar))
