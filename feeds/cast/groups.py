"""The lists of names in a sentence, each with the words that lead up to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from . import phrases
from .runs import Run, runs

CONTEXT = 110  # Characters on either side of a name in which its cue is looked for.

_AND = re.compile(r",? (?:and|und|&|sowie|\+|as well as) |, | / ")


@dataclass(frozen=True)
class Group:
    """Runs joined by commas and "and"."""

    members: list[Run]
    lead: str  # From the group before, in lower case.
    opens_sentence: bool
    word_before: str = ""  # The group before, if that is one word: it may be a capitalised cue, such as "Moderated".


def groups(sentence: str, lowered: str) -> Iterator[Group]:
    lists: list[list[Run]] = []
    has_ended = False
    for run in runs(sentence):
        gap = lowered[lists[-1][-1].end : run.start] if lists else ""
        if _AND.fullmatch(gap) and not (has_ended and gap[0] == ","):
            lists[-1].append(run)
            has_ended = gap not in (", ", " / ")
        else:
            lists.append([run])
            has_ended = False
    position, carried, word = 0, "", ""
    for number, members in enumerate(lists):
        lead = (carried + lowered[position : members[0].start])[-CONTEXT:]
        opens = position == 0 or bool(carried or phrases.CLAUSE_STARTS.search(lead[-8:]))
        position, carried = members[-1].end, ""
        gap = lowered[position : lists[number + 1][0].start] if number + 1 < len(lists) else ""
        if _describes_next(members[-1], gap):
            # "Mark Twain scholar Jane Doe": the cue before Mark Twain is Jane Doe's.
            carried = lead + "x"
            if len(members) > 1:
                yield Group(members[:-1], lead, opens)
            yield Group(members[-1:], "of ", False)
        elif cut := _clause_break(members, lead, lowered):
            yield Group(members[:cut], lead, opens, word)
            yield Group(members[cut:], ", ", True)
        else:
            yield Group(members, lead, opens, word)
        word = members[0].text.lower() if len(members) == 1 and not carried and " " not in members[0].text else ""


def _describes_next(run: Run, gap: str) -> bool:
    if " " not in run.text and gap in (" des ", " der ", " für "):
        return True
    if not re.fullmatch(r"(?:['’]s?)? (?:[\w-]+ ){0,3}", gap) or gap == " " or "guest" in gap:
        return False
    words = gap.split()
    is_noun = gap[0] != " " or phrases.ROLE_NOUN.search(gap)
    return bool(is_noun) and phrases.GRAMMAR_WORDS.isdisjoint(words) and not phrases.SPEAKS_AFTER.match(gap)


def _clause_break(members: list[Run], lead: str, lowered: str) -> int:
    """Where a list is really the end of one clause and the subject of the next: "Without Ann, | Bo and Cy talk"."""
    if len(members) < 2 or not re.search(r"\w $", lead):
        return 0
    after = lowered[members[-1].end :]
    is_singular = re.match(r" (?:ist|\w+[^s]s) ", after) or after.startswith(" is ")
    if is_singular and (phrases.ABSENT_AFTER.match(after) or phrases.SPEAKS_AFTER.match(after)):
        return len(members) - 1
    is_subject = phrases.SPEAKS_AFTER.match(after) or phrases.OTHER_VERB.match(after)
    is_whole = phrases.HOST_BEFORE.search(lead) or phrases.SPEAKS_BEFORE.search(lead) or is_frame(lead)
    return int(bool(is_subject) and not is_whole and lowered[members[0].end] == ",")


def is_frame(lead: str) -> bool:
    """Whether the lead is no more than "In this episode,"."""
    frame = phrases.THIS_EPISODE.match(lead)
    return frame is not None and len(lead) - frame.end() <= 2
