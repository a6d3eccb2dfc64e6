"""The labels that references give to speakers, and who they stand for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from anyascii import anyascii

from ..core.names import name_key, same_person
from ..feeds.transcripts.labels import name_in

NOBODY = ""  # The label of words whose speaker the reference does not give.
_MOST_LISTED = 3


@dataclass(frozen=True, order=True)
class Person:
    """A speaker of the references. "Speaker 1" of two episodes is two people, and "Ann Lee" or "MEE009" is one."""

    key: str
    episode_id: str
    label: str = field(compare=False)

    @classmethod
    def of(cls, label: str, episode_id: str) -> "Person":
        return cls(plain(label), "" if name_in(label) else episode_id, label)


def plain(text: str) -> str:
    """Without case, accents and punctuation. Titles stay: Mr Lee is not Mrs Lee."""
    return " ".join(re.findall(r"[a-z]+|\d+", re.sub(r"['’]", "", anyascii(text).lower())))


def some_of(names: Sequence[str]) -> str:
    others = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + others


def is_name(label: str) -> bool:
    return name_in(label) is not None and not re.search(r"\d", label)


def label_for(name: str, labels: Iterable[str]) -> str | None:
    """The one label that means this person: by its spelling if possible, else as a listener would take it."""
    labels = list(labels)
    names = list(filter(is_name, labels)) if is_name(name) else []
    found = (
        [label for label in labels if plain(label) == plain(name)]
        or [label for label in names if name_key(label) == name_key(name)]
        or [label for label in names if same_person(label, name)]
    )
    return found[0] if len(found) == 1 else None
