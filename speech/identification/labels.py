"""Speakers whom an existing transcript names. A label stands as it is, and only has to find its person."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...core.names import same_person
from .deduction import Known
from .linking import Group
from .listings import Names
from .speakers import Speaker


def with_labelled(known: Sequence[Known], speakers: Sequence[Speaker], names: Names) -> list[Known]:
    """The people, each with the speakers who bear their name, and a new person for any other label.

    A speaker stays with the person whose voice it has, if the label fits them or the user named them.
    """
    people, placed = defaultdict[str, list[Known]](list), set[Speaker]()
    for person in known:
        for place, group in enumerate(person.groups):
            kept = tuple(
                speaker
                for speaker in group.speakers
                if person.identity or not speaker.label or bears_name(speaker, person.name, names)
            )
            person.groups[place] = replace(group, speakers=kept)
            placed.update(kept)
        if any(group.speakers for group in person.groups):
            people[person.key].append(person)
    for speaker in speakers:
        if speaker.label and speaker.episode and speaker not in placed:
            key = names.key(speaker.label)
            if not (person := _namesake(people[key], speaker.episode.show_id)):
                people[key].append(person := Known(key, names.current(speaker.label), None, []))
            # No voice ties this speaker to the others, so it neither vouches for them nor teaches a model.
            person.groups.append(Group((replace(speaker, cues=()),), None, None, frozenset()))
    return [person for namesakes in people.values() for person in namesakes]


def bears_name(speaker: Speaker, name: str, names: Names) -> bool:
    return speaker.label is not None and same_person(names.current(speaker.label), name)


def _namesake(people: Sequence[Known], show_id: str) -> Known | None:
    """That of the same show, or else the only one. A first name alone means nothing on another show."""
    sure = [person for person in people if not person.rival]
    if here := [person for person in sure if show_id in person.show_ids]:
        return here[0]
    return sure[0] if len(sure) == 1 and " " in sure[0].key else None
