"""What the words around a list of names say that its people do."""

import re
from typing import Literal

from . import phrases
from .groups import CONTEXT, Group, is_frame

# speaker: in the episode, as host or guest. acts: leads a sentence with just any verb. lives: is described in the
# present tense. billed: has a part of the title to itself. pronoun: "she tells us", with no name.
Cue = Literal["host", "guest", "speaker", "acts", "lives", "billed", "absent", "pronoun", "none"]

SPEAKING: tuple[Cue, ...] = ("host", "guest", "speaker")

_TITLE_BREAK = re.compile(r"(?:[|:]| [–—-]) $")


def cue_of(group: Group, sentence: str, lowered: str, *, in_title: bool) -> tuple[Cue, bool]:
    """The first cue that fits, from the surest down, and whether its wording is used of people only."""
    lead, start, end = group.word_before + group.lead, group.members[0].start, group.members[-1].end
    before, after = lowered[max(0, start - 2 * CONTEXT) : start], lowered[end : end + 2 * CONTEXT]
    apposition = phrases.APPOSITION.match(sentence, end)
    afters = [after, lowered[apposition.end() : apposition.end() + CONTEXT]] if apposition else [after]
    is_topic = bool(phrases.TOPIC_BEFORE.search(lead[-25:])) or lead.endswith("(")

    def follows(pattern: re.Pattern[str]) -> bool:
        return not is_topic and any(map(pattern.match, afters))

    def surrounds(patterns: tuple[re.Pattern[str], re.Pattern[str]]) -> bool:
        return bool(any(map(patterns[1].match, afters)) and patterns[0].search(lead))

    if follows(phrases.ABSENT_AFTER) or phrases.ABSENT_BEFORE.search(lead[-50:]) or surrounds(phrases.ABSENT_AROUND):
        return "absent", False
    if re.match(r"['’]s? absence", after) or (after.startswith(", who") and phrases.ABSENT_AFTER.match(after)):
        return "absent", False
    if phrases.CREDIT.search(lead[-40:]) or phrases.ANOTHER_TIME_AFTER.match(after):
        return "none", False
    if phrases.HOST_BEFORE.search(lead):
        return ("guest" if "guest host" in lead else "host"), True
    if phrases.GUEST_BEFORE.search(lead) and not re.search(r"\b(?:his|her|their|1\d{3}) \w+ with [^,]*$", lead):
        return "guest", True
    if follows(phrases.GUEST_AFTER) or phrases.JOINING.match(before) or surrounds(phrases.GUEST_AROUND):
        return "guest", True
    if follows(phrases.HOST_AFTER) or surrounds(phrases.ALONE_AROUND):
        return "host", True
    if phrases.WITH_BEFORE.search(lead):
        is_company = in_title or _is_company(group, before, after)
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
            return ("speaker" if is_pair or is_frame(lead) else "acts"), False
        if not lead and phrases.EXPOUNDS.match(after):
            return "speaker", False
    if len(group.members) > 1 and not is_topic and re.match(r" (?!were|was|had|waren|hatten)[a-z]", after):
        return "acts", False
    return ("lives" if follows(phrases.LIVES_NOW) or lead.endswith(("says ", "sagt ")) else "none"), False


def _is_company(group: Group, before: str, after: str) -> bool:
    """Whether "with" brings someone into the episode. "With Jane Doe in Spain, ..." does not."""
    if phrases.WITH_LEADS.match(before) and not phrases.TALK.search(before):
        return bool(phrases.WITH_ENDS.match(after) or phrases.SPEAKS_AFTER.match(after))
    is_co_host = group.lead == ", with " and re.search(r"(?:hosted|presented) by", before)
    return bool(is_co_host or phrases.TALK.search(before + after[:60]))


def _joins_someone(sentence: str, position: int, *, in_title: bool) -> bool:
    """To join "Ann and Bo" is an appearance, and to join "Acme as its chief" is news."""
    rest = sentence[position : position + CONTEXT]
    return not in_title and bool(re.match(r" joins? (?:[\w-]*hosts? )?[A-Z](?!.*\b(?:as|after)\b)", rest))


def _title_cue(before: str, after: str) -> Cue:
    if not (_TITLE_BREAK.search(before) or not re.search(r"[a-z]{3}", re.sub(r"episode|folge", "", before))):
        return "none"
    if phrases.EXPOUNDS.match(after) or re.match(r" (?:talks|discusses|spricht|erzählt)\b", after):
        return "guest"
    if not after and before.endswith("| ") and len(re.findall(r"[^\W\d]{2,}", before)) >= 3:
        return "guest"  # "How to sleep | Jane Doe"
    return "billed" if re.match(r"$|[:,]| [|(–—-]", after) else "none"


def _starts_clause(lead: str) -> bool:
    return not re.search(r"\w $", lead) or bool(phrases.CLAUSE_STARTS.search(lead)) or is_frame(lead)
