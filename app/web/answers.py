"""The changes that a page can ask for. Each is one of the corrections of `podfacts voices`."""

from typing import Annotated

import msgspec

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.files import digest
from ...core.records.base import Record
from ...core.records.speech import Speech
from ...core.slots import DIARIZATION
from ...graph.warehouse.published import Published
from ...speech.identification import corrections
from ...speech.identification.decisions import load_decisions
from ...speech.identification.roster import load_roster
from ..options import find_episode

_OUTDATED = "That has changed since this page was shown, so nothing was recorded. Look again."

Name = Annotated[str, msgspec.Meta(max_length=200)]


class _Answer(Record, frozen=True, tag=str.lower, tag_field="action"):
    pass


class VoiceAnswer(_Answer, frozen=True):
    episode_id: str
    voice: str
    labels: str  # What `labels` gave for the page.
    name: Name


class Rename(VoiceAnswer, frozen=True):
    pass


class Confirm(VoiceAnswer, frozen=True):
    pass


class Reject(VoiceAnswer, frozen=True):
    pass


class Reassign(_Answer, frozen=True):
    episode_id: str
    start_s: float
    end_s: float
    name: Name


class Merge(_Answer, frozen=True):
    name: Name
    into: Name


class Undo(_Answer, frozen=True):
    decisions: str  # Their fingerprint as the page showed them, so that a second tab undoes nothing unseen.


class Retry(_Answer, frozen=True):
    """Records nothing, and so only starts relearning again."""


Answer = Rename | Confirm | Reject | Reassign | Merge | Undo | Retry


def labels(published: Published, episode_id: str) -> str:
    """Stands for what the episode's voice labels mean. After a new diarization they mean other people."""
    rows = published.rows("SELECT start_s, end_s, voice FROM speech WHERE episode_id = $id", id=episode_id)
    return _digest([Speech(**row) for row in rows])


def record(archive: Archive, answer: Answer) -> str:
    """Returns what to tell the user."""
    match answer:
        case VoiceAnswer():
            return _record_about_voice(archive, find_episode(archive, answer.episode_id).episode_id, answer)
        case Reassign():
            episode_id = find_episode(archive, answer.episode_id).episode_id
            corrections.reassign(archive, episode_id, answer.start_s, answer.end_s, answer.name)
            return f"Gave the turn to {answer.name}."
        case Merge():
            corrections.merge(archive, answer.name, answer.into)
            return "Merged."
        case Undo():
            if answer.decisions != load_decisions(archive).fingerprint:
                raise PodfactsError(_OUTDATED)
            corrections.undo(archive)
            return "Undone."
        case Retry():
            return "Trying again."


def _record_about_voice(archive: Archive, episode_id: str, answer: VoiceAnswer) -> str:
    if answer.labels != _digest(list(DIARIZATION.read(archive.episode_folder(episode_id)).speech)):
        raise PodfactsError("This episode's voices have been worked out anew. To publish them: podfacts ingest")
    roster = load_roster(archive)
    stored = roster.episodes.get(episode_id)
    ids = {(each.voice, each.name): each.person_id for each in stored.namings} if stored else {}
    shown_id = ids.get((answer.voice, answer.name), "")
    if isinstance(answer, Reject):
        if stored and not shown_id:
            raise PodfactsError(_OUTDATED)
        corrections.reject(archive, episode_id, answer.voice)
        return f"Not {answer.name}."
    # A suggestion's id says which of two namesakes is meant.
    known = isinstance(answer, Confirm) and any(person.person_id == shown_id for person in roster.people)
    corrections.name_voice(archive, episode_id, answer.voice, shown_id if known else answer.name)
    return f"Named {answer.name}."


def _digest(speech: list[Speech]) -> str:
    return digest(sorted((each.start_s, each.end_s, each.voice) for each in speech))
