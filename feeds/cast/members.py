"""From mentions and tags to one member for each person."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from ...core.names import name_key, same_person
from ...core.records.feed import Cast, CastMember, PersonTag
from .cues import SPEAKING, Cue
from .lexicon import Person, person_in
from .mentions import Mention, text_mentions, title_mentions
from .runs import runs, sentences
from .sources import SPEAKING_ROLES, CastSource

CAST_VERSION = 1

_MAX_TAGS = 100


def read_cast(source: CastSource) -> Cast:
    of_show = _merged(_show_members(source))
    # An item that repeats the feed's author says nothing about this episode.
    own_tags = [tag for tag in source.people if tag.role != "author" or tag not in source.show_people]
    tagged = list(_tag_members(own_tags, "tag", source.show_title))
    known = [member.name for member in (*tagged, *of_show) if member.role == "speaks"]
    return Cast(tuple(_merged([*tagged, *_text_members(source, known), *of_show])))


def _show_members(source: CastSource) -> Iterator[CastMember]:
    yield from _tag_members(source.show_people, "show", source.show_title)
    # Guests in a show's description are examples. "With" in its title gives the host.
    mentions = [mention for mention in title_mentions(source.show_title) if mention.cue in SPEAKING]
    mentions += (mention for mention in text_mentions(source.show_text) if mention.cue in ("host", "speaker"))
    for mention in mentions:
        person = person_in(mention.run)
        if person and (person.is_familiar or (mention.is_firm and person.is_likely and " " in person.name)):
            yield CastMember(person.name, "speaks", "show")


def _tag_members(tags: Sequence[PersonTag], source: Literal["tag", "show"], show_title: str) -> Iterator[CastMember]:
    for tag in tags[:_MAX_TAGS]:
        if tag.role != "author":
            yield CastMember(tag.name, "speaks" if tag.role in SPEAKING_ROLES else "mentioned", source)
            continue
        for run in (run for sentence in sentences(tag.name) for run in runs(sentence)):
            person = person_in(run.text)
            # What was cut off the run, or follows it, makes it a firm's name: "Jane Doe Productions".
            is_whole = person is not None and person.name == run.text and " " in run.text
            if person and is_whole and (person.is_familiar or (person.is_likely and run.text != show_title)):
                yield CastMember(person.name, "speaks", source)


def _text_members(source: CastSource, known: list[str]) -> Iterator[CastMember]:
    namesakes = [(person.name, found.is_regular) for found in source.namesakes if (person := person_in(found.run))]
    regulars = known + [name for name, is_regular in namesakes if is_regular and " " in name]
    visitors = [name for name, is_regular in namesakes if not is_regular and " " in name]
    cues: dict[str, set[Cue]] = {}
    for mention in title_mentions(source.title) + text_mentions(source.text):
        if mention.cue == "pronoun":
            for name in _antecedent(cues):
                cues[name].add("guest")
        elif name := _name(mention, cues, regulars, visitors):
            cues.setdefault(name, set()).add(mention.cue)
    for name, found in cues.items():
        is_regular = any(same_person(name, regular) for regular in regulars)
        speaks = (
            not found.isdisjoint(SPEAKING)
            or ("acts" in found and is_regular)
            or ("billed" in found and not found.isdisjoint(("acts", "lives")))
        )
        if "absent" in found or speaks or " " in name:
            yield CastMember(
                name, "absent" if "absent" in found else "speaks" if speaks else "mentioned", "description"
            )


def _name(mention: Mention, earlier: dict[str, set[Cue]], regulars: list[str], visitors: list[str]) -> str | None:
    """The fullest name that the mention surely has, or None if it is no person."""
    person = person_in(mention.run)
    if person is None:
        return None
    if " " in person.name:
        is_known = any(" " in name and same_person(name, person.name) for name in (*earlier, *regulars))
        return person.name if is_known or _is_credible(person, mention) else None
    # "Tom talks with Tom Hanks": a host is not the guest of the same name.
    here = [name for name, cues in earlier.items() if not (mention.cue == "host" and "guest" in cues)]
    candidates = _full_names(person.name, [*here, *regulars])
    if not candidates:
        candidates = [name for name in here if " " in name and name_key(name.split()[-1]) == name_key(person.name)]
    if not candidates and mention.is_return:
        candidates = _full_names(person.name, visitors)
    if len(candidates) == 1:
        # A word that is also a first name ("Will it last?") needs a cue to be taken for the person.
        return candidates[0] if mention.cue != "none" else None
    return person.name if candidates or _is_credible(person, mention) else None


def _is_credible(person: Person, mention: Mention) -> bool:
    """An unfamiliar name needs firm wording, or a list of other names to stand in."""
    if person.is_familiar:
        return True
    company = [other for other in map(person_in, mention.company) if other]
    if " " not in person.name:
        among_first_names = any(other.is_familiar and " " not in other.name for other in company)
        return person.is_likely and mention.cue in (*SPEAKING, "absent") and among_first_names
    is_vouched = person.is_likely or any(other.is_likely and " " in other.name for other in company)
    return mention.is_firm or (is_vouched and mention.cue not in ("none", "lives"))


def _full_names(first_name: str, names: Iterable[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        if " " in name and same_person(first_name, name) and not any(same_person(name, other) for other in distinct):
            distinct.append(name)
    return distinct


def _antecedent(cues: dict[str, set[Cue]]) -> list[str]:
    """Who "she" is, if only one person can be meant."""
    others = [name for name, found in cues.items() if " " in name and found.isdisjoint(("host", "absent"))]
    if any("guest" in cues[name] for name in others):
        return []
    introduced = [name for name in others if not cues[name].isdisjoint(("billed", "lives", "acts"))]
    candidates = introduced or others
    return candidates if len(candidates) == 1 else []


def _merged(members: Iterable[CastMember]) -> list[CastMember]:
    """A first name joins the one full name that fits it, and stays apart from two."""
    people: list[list[CastMember]] = []
    for member in sorted(members, key=lambda member: " " not in member.name):
        fitting = [entries for entries in people if same_person(entries[0].name, member.name)]
        same = [entries for entries in fitting if name_key(entries[0].name) == name_key(member.name)] or fitting
        if len(same) == 1 and not _is_host_and_namesake(member, same[0]):
            same[0].append(member)
        else:
            people.append([member])
    return [_strongest(entries) for entries in people]


def _is_host_and_namesake(member: CastMember, entries: list[CastMember]) -> bool:
    """The text's first names were resolved where that is safe. One that is left is somebody else."""
    return " " not in member.name and " " in entries[0].name and entries[0].source == "description"


def _strongest(entries: list[CastMember]) -> CastMember:
    best = min(entries, key=lambda entry: (("absent", "speaks", "mentioned").index(entry.role), entry.source == "show"))
    # The feed's own spelling keeps a host's name the same in every episode.
    spelt = max(entries, key=lambda entry: (" " in entry.name, entry.source == "show", len(entry.name)))
    return CastMember(spelt.name, best.role, best.source)
