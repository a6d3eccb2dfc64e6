"""The likeliest name of each voice that stays unnamed."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import numpy as np

from .background import load_background
from .decisions import Identity
from .deduction import Known
from .linking import Group, cutoffs
from .listings import Names
from .matching import Claim
from .profiles import Gallery

_NEARLY = math.log(30)  # A match that thirty times as many strangers would pass is still worth suggesting.

Suggestion = tuple[Identity, Literal["feed", "introduction", "voice"]]


def suggest(
    unnamed: Sequence[Group],
    claims: Sequence[Claim],
    sure: Mapping[Known, Identity],
    names: Names,
    stranger_rate: float,
) -> dict[Group, Suggestion]:
    """A near match comes before a name that is spoken, and that before one that is listed."""

    def person(group: Group, name: str) -> Identity:
        namesakes = (known for known in sure if known.key == names.key(name) and known.show_ids & group.show_ids)
        return next((sure[known] for known in namesakes), Identity.named(names.current(name)))

    found: dict[Group, Suggestion] = {claim.group: (person(claim.group, claim.name), "feed") for claim in claims}
    for group in unnamed:
        if spoken := [speaker.other_name for speaker in group.speakers if speaker.other_name]:
            found[group] = person(group, max(spoken, key=len)), "introduction"
    for group, known in _near_matches(unnamed, list(sure), stranger_rate):
        found[group] = sure[known], "voice"
    return found


def _near_matches(
    unnamed: Sequence[Group], sure: Sequence[Known], stranger_rate: float
) -> Iterator[tuple[Group, Known]]:
    """Voices just below the cutoff, or above it where the GMM and the voiceprint disagree."""
    places = [(person, group, group.profile) for person in sure for group in person.groups if group.profile]
    if not places:
        return
    gallery = Gallery.of([profile for _, _, profile in places], load_background())
    sizes = np.array([len(group.speakers) for _, group, _ in places], float)
    needed = cutoffs(sizes, np.array([group.person is not None for _, group, _ in places]), stranger_rate)
    for group in unnamed:
        if group.profile:
            surplus = gallery.match(group.profile).evidence - needed
            if surplus.max() >= -_NEARLY:
                yield group, places[surplus.argmax()][0]
