"""What a sentence says of each run of capitalised words. No word list is loaded here, so a whole show reads quickly."""

import re
from collections.abc import Iterator

from ...core.records.base import Record
from . import phrases
from .cues import Cue, cue_of
from .groups import Group, groups
from .runs import sentences, without_titles

_MAX_COMPANY = 6
_MORE = re.compile(r",? (?:and|und|&|sowie|plus|along with|as well as) (?:by |with |mit |to )?")
_AFFILIATION = re.compile(r" (?:of|from|at|as|aka|vo[nm]|aus)(?: the| der| dem)? | \(")


class Mention(Record, frozen=True):
    run: str
    cue: Cue
    is_firm: bool = False  # The wording is used of people only, so an unfamiliar name will do.
    company: tuple[str, ...] = ()  # The others of its list.
    is_return: bool = False  # "Again", "back".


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
    for group in groups(sentence, lowered):
        start = group.members[0].start
        is_now = not another_time or start < another_time.start() or bool(now and now.start() < start)
        cue, is_firm = cue_of(group, sentence, lowered, in_title=in_title) if is_now else ("none", False)
        if cue in ("none", "acts") and is_now and listed != "none" and _continues_list(group.lead):
            cue = listed
        if cue in ("host", "guest"):
            listed = cue
        elif cue not in ("none", "acts") or phrases.TOPIC_STARTS.search(group.lead):
            listed = "none"
        rest = listed if cue in ("none", "acts") and _starts_with_affiliation(group, lowered) else cue
        if cue == "none" and is_now:
            cue, rest = _after_detour(group, lowered) or (cue, rest)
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


def _starts_with_affiliation(group: Group, lowered: str) -> bool:
    """In "Ann Lee of Acme and Bo Chen", the employer has taken the second guest into its group."""
    return bool(_AFFILIATION.fullmatch(group.lead)) or lowered.startswith((", and", ", und"), group.members[0].end)


def _after_detour(group: Group, lowered: str) -> tuple[Cue, Cue] | None:
    """The cues of the first member and of the rest, where a guest is described before being named."""
    detour = phrases.DETOUR.search(group.lead)
    if not (detour and phrases.GUEST_BEFORE.search(group.lead[: detour.start()])):
        return None
    if ":" in detour[0]:
        return "guest", "guest"
    return ("none", "guest") if lowered.startswith(",", group.members[0].end) else None


def _continues_list(lead: str) -> bool:
    joints = list(_MORE.finditer(lead))
    if not joints:
        return bool(re.fullmatch(r"[^()]*\), ", lead))
    described, rest = lead[: joints[-1].start()], lead[joints[-1].end() :]
    is_role = not rest or (phrases.ROLE_NOUN.search(rest) and phrases.WITH_BEFORE.match(f"with {rest}"))
    return bool(is_role) and not phrases.TOPIC_STARTS.search(described)
