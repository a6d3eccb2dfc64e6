"""The user's own decisions about voices: a log that only grows, anchored to audio time and never to voice labels."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import msgspec

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.files import digest, write_atomically
from ...core.names import name_key, same_person
from ...core.records.base import Record, Span
from ...core.records.turns import TurnEdit
from ...core.slots import AUDIO


class Identity(Record, frozen=True):
    person_id: str
    name: str

    @classmethod
    def named(cls, name: str) -> "Identity":
        return cls(name_key(name).replace(" ", "-"), name)


class Anchor(Record, frozen=True):
    """Speech in one copy of an episode's audio. Another download may hold other adverts, and so other times."""

    episode_id: str
    audio_sha256: str
    spans: tuple[Span, ...]


class _Entry(Record, frozen=True, tag=str.lower, tag_field="decision"):
    summary: str  # For the user, on undoing it.


class Enrolled(_Entry, frozen=True):
    person: Identity
    enrolment_id: str


class Named(_Entry, frozen=True):
    person: Identity
    anchor: Anchor


class Reassigned(_Entry, frozen=True):
    person: Identity
    anchor: Anchor


class Split(_Entry, frozen=True):
    anchor: Anchor  # The speech that becomes a new voice.


class Rejected(_Entry, frozen=True):
    person: Identity
    anchor: Anchor
    apart: bool  # The name was published, so the link to other episodes' voices was wrong too.


class Merged(_Entry, frozen=True):
    person: Identity
    merged: Identity
    anchors: tuple[Anchor, ...]


class Forgotten(_Entry, frozen=True):
    person: Identity
    anchors: tuple[Anchor, ...]
    shows: tuple[str, ...] | None  # Where the name is no longer given: everywhere, unless there is a namesake.


class Reviewed(_Entry, frozen=True):
    """Settles the corrections of an episode that were made on another copy of its audio than this one."""

    episode_id: str
    audio_sha256: str
    shift_s: float | None  # How much later their speech comes in this copy. None drops them.


class Undone(_Entry, frozen=True):
    """Takes back the latest decision that still stands."""


UserDecision = Enrolled | Named | Reassigned | Split | Rejected | Merged | Forgotten


@dataclass
class Decisions:
    """The log, played through. It is shared between callers, so leave it unchanged."""

    standing: list[UserDecision | Reviewed]
    fingerprint: str
    anchored: dict[str, list[tuple[UserDecision, Anchor]]] = field(default_factory=lambda: defaultdict(list))
    enrolments: list[Enrolled] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)  # From the key of a merged name to the name that stays.
    forgotten: dict[str, Forgotten] = field(default_factory=dict)  # By person id.

    def is_retired(self, name: str, show_id: str) -> bool:
        """Whether a name that the show's feed lists was forgotten or merged away, and must not be proposed."""
        return name_key(name) in self.aliases or any(
            same_person(name, decision.person.name) and (decision.shows is None or show_id in decision.shows)
            for decision in self.forgotten.values()
        )


def load_decisions(archive: Archive) -> Decisions:
    path = _log_file(archive)
    status = path.stat() if path.exists() else None
    return _played(path, status and (status.st_ino, status.st_size, status.st_mtime_ns))


def append_decision(archive: Archive, entry: UserDecision | Reviewed | Undone) -> None:
    path = _log_file(archive)
    with archive.lock("decisions"):
        earlier = path.read_bytes().splitlines() if path.exists() else []
        write_atomically(path, b"\n".join([*earlier, msgspec.json.encode(entry), b""]))


def without_corrections(decisions: Decisions, episode_ids: Collection[str]) -> Decisions:
    """As if the user had corrected nothing in these episodes. Forgetting is final even here."""
    return _play(
        [
            decision
            for decision in decisions.standing
            if isinstance(decision, Forgotten | Reviewed)
            or not any(anchor.episode_id in episode_ids for anchor in _anchors(decision))
        ]
    )


def anchored_decisions(
    archive: Archive, episode_id: str, decisions: Decisions | None = None
) -> list[tuple[UserDecision, Anchor]]:
    """Those about this copy of the episode's audio, oldest first."""
    anchored = (decisions or load_decisions(archive)).anchored.get(episode_id, [])
    sha256 = AUDIO.read(archive.episode_folder(episode_id)).sha256 if anchored else None
    return [(decision, anchor) for decision, anchor in anchored if anchor.audio_sha256 == sha256]


def waiting_corrections(archive: Archive) -> dict[str, list[UserDecision]]:
    """By episode id, those that were made on another copy of the audio, and have no effect until reviewed."""
    waiting = {}
    for episode_id, anchored in sorted(load_decisions(archive).anchored.items()):
        if AUDIO.stamp(folder := archive.episode_folder(episode_id)):
            sha256 = AUDIO.read(folder).sha256
            stale = dict.fromkeys(decision for decision, anchor in anchored if anchor.audio_sha256 != sha256)
            if stale:
                waiting[episode_id] = list(stale)
    return waiting


def turn_edits(archive: Archive, episode_id: str, decisions: Decisions | None = None) -> tuple[TurnEdit, ...]:
    anchored = anchored_decisions(archive, episode_id, decisions)
    edits = [pair for pair in anchored if isinstance(pair[0], Reassigned | Split)]
    return tuple(
        TurnEdit(f"EDIT_{number:02}", anchor.spans, exact=isinstance(decision, Reassigned))
        for number, (decision, anchor) in enumerate(edits)
    )


def _log_file(archive: Archive) -> Path:
    return archive.people_folder / "decisions.jsonl"


@lru_cache(maxsize=4)
def _played(path: Path, file_state: tuple[int, int, int] | None) -> Decisions:
    standing: list[UserDecision | Reviewed] = []
    for entry in _entries(path) if file_state else ():
        if isinstance(entry, Undone):
            del standing[-1:]
        else:
            standing.append(entry)
    return _play(standing)


def _play(standing: list[UserDecision | Reviewed]) -> Decisions:
    decisions = Decisions(standing, digest(standing))
    for decision in _after_merges(standing):
        if isinstance(decision, Reviewed):
            decisions.anchored[decision.episode_id] = list(_reviewed(decisions.anchored[decision.episode_id], decision))
            continue
        for anchor in _anchors(decision):
            decisions.anchored[anchor.episode_id].append((decision, anchor))
        if isinstance(decision, Forgotten):
            decisions.forgotten[decision.person.person_id] = decision
            decisions.enrolments = [kept for kept in decisions.enrolments if kept.person != decision.person]
        elif isinstance(decision, Enrolled | Named | Reassigned | Merged):
            # Only the user can bring back a name that they had forgotten.
            decisions.forgotten.pop(decision.person.person_id, None)
            decisions.aliases.pop(name_key(decision.person.name), None)
        if isinstance(decision, Enrolled):
            decisions.enrolments.append(decision)
        elif isinstance(decision, Merged) and name_key(decision.merged.name) != name_key(decision.person.name):
            decisions.aliases[name_key(decision.merged.name)] = decision.person.name
    return decisions


def _reviewed(anchored: list[tuple[UserDecision, Anchor]], review: Reviewed) -> Iterator[tuple[UserDecision, Anchor]]:
    for decision, anchor in anchored:
        if anchor.audio_sha256 == review.audio_sha256:
            yield decision, anchor
        elif (shift_s := review.shift_s) is not None:
            spans = tuple(Span(span.start_s + shift_s, span.end_s + shift_s) for span in anchor.spans)
            yield decision, Anchor(anchor.episode_id, review.audio_sha256, spans)


def _entries(path: Path) -> Iterator[UserDecision | Reviewed | Undone]:
    decoder = msgspec.json.Decoder(UserDecision | Reviewed | Undone)
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        try:
            if line.strip():
                yield decoder.decode(line)
        except msgspec.DecodeError as error:
            raise PodfactsError(f"Line {number} of {path} is damaged: {error}.") from error


def _after_merges(standing: list[UserDecision | Reviewed]) -> list[UserDecision | Reviewed]:
    """Each decision about the person that its subject has since become, in the latest spelling."""
    became: dict[str, Identity] = {}
    result = []
    for decision in reversed(standing):
        if not isinstance(decision, Split | Reviewed):
            person = became.setdefault(decision.person.person_id, decision.person)
            decision = msgspec.structs.replace(decision, person=person)
        if isinstance(decision, Merged):
            became[decision.merged.person_id] = decision.person
        result.append(decision)
    return result[::-1]


def _anchors(decision: UserDecision) -> tuple[Anchor, ...]:
    if isinstance(decision, Enrolled):
        return ()
    return decision.anchors if isinstance(decision, Merged | Forgotten) else (decision.anchor,)
