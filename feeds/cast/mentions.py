"""What a sentence says of each run of capitalised words. No word list is loaded here, so a whole show reads quickly."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...core.records.base import Record
from . import phrases
from .runs import Run, runs, sentences, without_titles

# speaker: in the episode, as host or guest. acts: leads a sentence with just any verb. lives: is described in the
# present tense. billed: has a part of the title to itself. pronoun: "she tells us", with no name.
Cue = Literal["host", "guest", "speaker", "acts", "lives", "billed", "absent", "pronoun", "none"]

SPEAKING: tuple[Cue, ...] = ("host", "guest", "speaker")

_CONTEXT = 110
_MAX_COMPANY = 6
_AND = re.compile(r",? (?:and|und|&|sowie|\+|as well as) |, | / ")
_MORE = re.compile(r",? (?:and|und|&|sowie|plus|along with|as well as) (?:by |with |mit |to )?")
_AFFILIATION = re.compile(r" (?:of|from|at|as|aka|vo[nm]|aus)(?: the| der| dem)? | \(")
_TITLE_BREAK = re.compile(r"(?:[|:]| [–—-]) $")


class Mention(Record, frozen=True):
    run: str
    cue: Cue
    is_firm: bool = False  # The wording is used of people only, so an unfamiliar name will do.
    company: tuple[str, ...] = ()  # The others of its list.
    is_return: bool = False  # "Again", "back".


@dataclass(frozen=True)
class _Group:
    """Runs joined by commas and "and"."""

    members: list[Run]
    lead: str  # From the group before, in lower case.
    opens_sentence: bool
    word_before: str = ""  # The group before, if that is one word: it may be a capitalised cue, such as "Moderated".


def title_mentions(title: str) -> list[Mention]:
    return list(_mentions(without_titles(title), in_title=True))


def text_mentions(text: str) -> list[Mention]:
    return [mention for sentence in sentences(text) for mention in _mentions(sentence, in_title=False)]


def _mentions(sentence: str, *, in_title: bool) -> Iterator[Mention]:
    lowered = sentence.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    another_time = phrases.ANOTHER_TIME.search(lowered)
    now = another_time and phrases.NOW.search(lowered)
    is_return = bool(phrases.AGAIN.search(lowered))
    listed: Cue = "none"  # The cue of a list that may go on after a description.
    for group in _groups(sentence, lowered):
        start = group.members[0].start
        is_now = not another_time or start < another_time.start() or bool(now and now.start() < start)
        cue, is_firm = _cue(group, sentence, lowered, in_title=in_title) if is_now else ("none", False)
        if cue in ("none", "acts") and is_now and listed != "none" and _continues_list(group.lead):
            cue = listed
        if cue in ("host", "guest"):
            listed = cue
        elif cue not in ("none", "acts") or phrases.TOPIC_STARTS.search(group.lead):
            listed = "none"
        # In "Ann Lee of Acme and Bo Chen", the affiliation has taken the second guest into its group.
        rest = listed if cue in ("none", "acts") and _AFFILIATION.fullmatch(group.lead) else cue
        if cue == "none" and is_now and (detour := phrases.DETOUR.search(group.lead)):
            is_named = ":" in detour[0] or lowered.startswith(",", group.members[0].end)
            if is_named and phrases.GUEST_BEFORE.search(group.lead[: detour.start()]):
                cue, rest = "guest" if ":" in detour[0] else cue, "guest"
        # Without an "and", what follows a comma may be an employer: "Jane Doe, Acme".
        is_list = _MORE.search(lowered, start, group.members[-1].start) is not None
        for position, run in enumerate(group.members):
            own = rest if position else cue
            if own != "absent" and re.match(r"['’]s?\s(?!guest)", lowered[run.end : run.end + 9]):
                own = "none"
            company = tuple(other.text for other in group.members[:_MAX_COMPANY] if other is not run and is_list)
            yield Mention(run.text, own, is_firm and (is_list or not position), company, is_return)
    if not in_title and not another_time and phrases.PRONOUN_SPEAKS.search(lowered):
        yield Mention("", "pronoun")


def _groups(sentence: str, lowered: str) -> Iterator[_Group]:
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
        lead = (carried + lowered[position : members[0].start])[-_CONTEXT:]
        opens = position == 0 or bool(carried or phrases.CLAUSE_STARTS.search(lead[-8:]))
        position, carried = members[-1].end, ""
        gap = lowered[position : lists[number + 1][0].start] if number + 1 < len(lists) else ""
        if _describes_next(members[-1], gap):
            # "Mark Twain scholar Jane Doe": the cue before Mark Twain is Jane Doe's.
            carried = lead + "x"
            if len(members) > 1:
                yield _Group(members[:-1], lead, opens)
            yield _Group(members[-1:], "of ", False)
        elif cut := _clause_break(members, lead, lowered):
            yield _Group(members[:cut], lead, opens, word)
            yield _Group(members[cut:], ", ", True)
        else:
            yield _Group(members, lead, opens, word)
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
    if re.match(r" (?:is|ist) ", after) and phrases.ABSENT_AFTER.match(after):
        return len(members) - 1
    is_subject = phrases.SPEAKS_AFTER.match(after) or phrases.OTHER_VERB.match(after)
    is_whole = phrases.HOST_BEFORE.search(lead) or phrases.SPEAKS_BEFORE.search(lead) or _is_frame(lead)
    return int(bool(is_subject) and not is_whole and lowered[members[0].end] == ",")


def _starts_clause(lead: str) -> bool:
    return not re.search(r"\w $", lead) or bool(phrases.CLAUSE_STARTS.search(lead)) or _is_frame(lead)


def _is_frame(lead: str) -> bool:
    frame = phrases.THIS_EPISODE.match(lead)
    return frame is not None and len(lead) - frame.end() <= 2


def _continues_list(lead: str) -> bool:
    joints = list(_MORE.finditer(lead))
    if not joints:
        return bool(re.fullmatch(r"[^()]*\), ", lead))
    described, rest = lead[: joints[-1].start()], lead[joints[-1].end() :]
    is_role = not rest or (phrases.ROLE_NOUN.search(rest) and phrases.WITH_BEFORE.match(f"with {rest}"))
    return bool(is_role) and not phrases.TOPIC_STARTS.search(described)


def _cue(group: _Group, sentence: str, lowered: str, *, in_title: bool) -> tuple[Cue, bool]:
    lead, start, end = group.word_before + group.lead, group.members[0].start, group.members[-1].end
    before, after = lowered[max(0, start - 2 * _CONTEXT) : start], lowered[end : end + 2 * _CONTEXT]
    apposition = phrases.APPOSITION.match(sentence, end)
    afters = [after, lowered[apposition.end() : apposition.end() + _CONTEXT]] if apposition else [after]
    is_topic = bool(phrases.TOPIC_BEFORE.search(lead[-25:])) or lead.endswith("(")

    def follows(pattern: re.Pattern[str]) -> bool:
        return not is_topic and any(map(pattern.match, afters))

    def surrounds(patterns: tuple[re.Pattern[str], re.Pattern[str]]) -> bool:
        return bool(any(map(patterns[1].match, afters)) and patterns[0].search(lead))

    if follows(phrases.ABSENT_AFTER) or phrases.ABSENT_BEFORE.search(lead[-50:]) or surrounds(phrases.ABSENT_AROUND):
        return "absent", False
    if re.match(r"['’]s? absence", after):
        return "absent", False
    if phrases.CREDIT.search(lead[-40:]) or phrases.ANOTHER_TIME_AFTER.match(after):
        return "none", False
    if phrases.HOST_BEFORE.search(lead):
        return ("guest" if "guest host" in lead else "host"), True
    if phrases.GUEST_BEFORE.search(lead) and not re.search(r"\b(?:his|her|their|1\d{3}) \w+ with [^,]*$", lead):
        return "guest", True
    if follows(phrases.GUEST_AFTER) or phrases.JOINING.match(before) or surrounds(phrases.GUEST_AROUND):
        return "guest", True
    if follows(phrases.HOST_AFTER):
        return "host", True
    if phrases.WITH_BEFORE.search(lead):
        is_company = in_title or phrases.WITH_LEADS.match(before) or phrases.TALK.search(before + after[:60])
        return ("guest" if is_company and not phrases.NOT_COMPANY.search(before) else "none"), False
    if phrases.JOINS.fullmatch(group.lead):
        return "host", False
    if not is_topic and _joins_someone(sentence, end + len(apposition[0]) if apposition else end, in_title=in_title):
        return "guest", False
    if in_title:
        return _title_cue(before, after), False
    if follows(phrases.SPEAKS_AFTER) or phrases.SPEAKS_BEFORE.search(lead[-60:]):
        return "speaker", len(group.members) > 1 or group.opens_sentence
    if group.opens_sentence and not is_topic and _starts_clause(group.lead):
        if follows(phrases.OTHER_VERB) and not follows(phrases.LIVES_NOW):
            is_pair = len(group.members) > 1 and not re.match(r" \w+[^s]s\b", after)
            return ("speaker" if is_pair or _is_frame(lead) else "acts"), False
        if not lead and phrases.EXPOUNDS.match(after):
            return "speaker", False
    if len(group.members) > 1 and not is_topic and re.match(r" (?!were|was|had|waren|hatten)[a-z]", after):
        return "acts", False
    return ("lives" if follows(phrases.LIVES_NOW) or lead.endswith(("says ", "sagt ")) else "none"), False


def _joins_someone(sentence: str, position: int, *, in_title: bool) -> bool:
    """ "Joins Ann and Bo to talk" is an appearance, and "joins Acme as its chief" is news."""
    rest = sentence[position : position + _CONTEXT]
    return not in_title and bool(re.match(r" joins? (?:[\w-]*hosts? )?[A-Z](?!.*\b(?:as|after)\b)", rest))


def _title_cue(before: str, after: str) -> Cue:
    if not (_TITLE_BREAK.search(before) or not re.search(r"[a-z]{3}", re.sub(r"episode|folge", "", before))):
        return "none"
    if phrases.EXPOUNDS.match(after) or re.match(r" (?:talks|discusses|spricht|erzählt)\b", after):
        return "guest"
    if (
        not after and re.search(r"(?:[^\W\d]{2,}\W+){3}$", before) and before.endswith("| ")
    ):  # "How to sleep | Jane Doe"
        return "guest"
    return "billed" if re.match(r"$|[:,]| [|(–—-]", after) else "none"
