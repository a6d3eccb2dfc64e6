"""What `podfacts voices` does. Each records a decision; names follow when the roster is next rebuilt."""

import difflib
import math
import shutil
import uuid
from collections.abc import Sequence
from itertools import chain, count

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.names import name_key, same_person
from ...core.records.base import Span
from ...core.records.speech import SHORTEST_S
from ...core.records.turns import Naming
from ...core.slots import AUDIO, CAST, DIARIZATION, TRANSCRIPT
from .decisions import (
    Anchor,
    Enrolled,
    Forgotten,
    Identity,
    Merged,
    Named,
    Reassigned,
    Rejected,
    Reviewed,
    Split,
    Undone,
    append_decision,
    load_decisions,
    turn_edits,
    waiting_corrections,
)
from .enrolments import ENROLMENT, EnrolmentClip, Sample, enrolled_profile, enrolment_folder
from .erasure import erase_forgotten
from .frames import FRAMES
from .namings import Person
from .roster import ROSTER, Roster, load_roster
from .splitting import second_person
from .timeline import Mask, build_timeline, spans_of

_LONGEST_NAME = 200


def enroll(archive: Archive, name: str, clips: Sequence[EnrolmentClip], *, namesake: bool = False) -> None:
    person = _identity(archive, name, namesake=namesake)
    samples = tuple(map(Sample.of, clips))
    if enrolled_profile(samples) is None:
        raise PodfactsError(f"Enrolling {person.name} takes at least {SHORTEST_S} s of speech; 30 s is better.")
    enrolment_id = uuid.uuid4().hex
    ENROLMENT.write(enrolment_folder(archive, enrolment_id), samples, enrolment_id)
    append_decision(archive, Enrolled(f"enrolled {person.name}", person, enrolment_id))


def name_voice(archive: Archive, episode_id: str, voice: str, name: str, *, namesake: bool = False) -> None:
    """Names the voice, and with it the same voice in every other episode."""
    person = _identity(archive, name, namesake=namesake)
    anchor = _anchor(archive, episode_id, _speech(archive, episode_id, voice))
    append_decision(archive, Named(f"named {voice} of {episode_id} {person.name}", person, anchor))


def reassign(archive: Archive, episode_id: str, start_s: float, end_s: float, name: str) -> None:
    """Gives the words between two times to a person, as a turn of their own."""
    person, folder = _identity(archive, name), archive.episode_folder(episode_id)
    audio = AUDIO.read(folder)
    if not 0 <= start_s < end_s < math.inf:
        raise PodfactsError(f"{start_s:g} to {end_s:g} s is not a stretch of time.")
    if not any(start_s <= (word.start_s + word.end_s) / 2 < end_s for word in TRANSCRIPT.read(folder).words):
        raise PodfactsError(f"{episode_id} has no words between {start_s:g} and {end_s:g} s.")
    anchor = Anchor(episode_id, audio.sha256, (Span(start_s, min(end_s, max(audio.duration_s, start_s) + 60)),))
    summary = f"gave {start_s:g} to {end_s:g} s of {episode_id} to {person.name}"
    append_decision(archive, Reassigned(summary, person, anchor))


def split_voice(archive: Archive, episode_id: str, voice: str) -> str:
    """Parts a voice that mixes two people, and returns the label of the new, smaller one."""
    speech = _speech(archive, episode_id, voice)
    part = second_person(FRAMES.read(archive.episode_folder(episode_id)), speech)
    if part is None:
        raise PodfactsError(f"No second person can be told apart in {voice}. Use `podfacts voices reassign` on turns.")
    append_decision(archive, Split(f"split {voice} of {episode_id}", _anchor(archive, episode_id, part)))
    return turn_edits(archive, episode_id)[-1].voice


def reject(archive: Archive, episode_id: str, voice: str) -> None:
    """The voice is not who it is named or suggested to be."""
    anchor = _anchor(archive, episode_id, _speech(archive, episode_id, voice))
    naming = next((each for each in _namings(archive, load_roster(archive), episode_id) if each.voice == voice), None)
    if naming is None:
        raise PodfactsError(f"{voice} of {episode_id} has no name or suggestion to reject.")
    summary, person = f"rejected {naming.name} for {voice} of {episode_id}", Identity(naming.person_id, naming.name)
    append_decision(archive, Rejected(summary, person, anchor, apart=not naming.suggestion))


def merge(archive: Archive, name_or_id: str, into_name_or_id: str) -> None:
    """Makes one person of two. From then on the first name, in any feed, means the second person."""
    roster = load_roster(archive)
    kept = _known(roster, into_name_or_id)
    if not _find(roster, name_or_id) and (listed := _listed_as(archive, kept, name_or_id)):
        if any(same_person(listed, each.person.name) for each in load_decisions(archive).forgotten.values()):
            raise PodfactsError(f"{listed} was forgotten, which is final, and cannot be merged.")
        # A feed's misspelling leaves the roster as soon as the voice has its right name.
        identities = Identity(kept.person_id, kept.name), Identity.named(listed)
        append_decision(archive, Merged(f"merged {listed} into {kept.name}", *identities, ()))
        return
    merged = _known(roster, name_or_id)
    if merged is kept:
        raise PodfactsError(f"{name_or_id} and {into_name_or_id} are one person already.")
    anchors = (*_appearances(archive, roster, merged), *_appearances(archive, roster, kept, first_only=True))
    identities = Identity(kept.person_id, kept.name), Identity(merged.person_id, merged.name)
    append_decision(archive, Merged(f"merged {merged.name} into {kept.name}", *identities, anchors))


def forget(archive: Archive, name_or_id: str) -> None:
    """Deletes every model of the person's voice, and stops their name being given. This cannot be undone."""
    roster = load_roster(archive)
    person = _known(roster, name_or_id)
    others = tuple(other for other in roster.people if other is not person)
    shows = person.show_ids if any(name_key(other.name) == name_key(person.name) for other in others) else None
    anchors, identity = _appearances(archive, roster, person), Identity(person.person_id, person.name)
    append_decision(archive, Forgotten(f"forgot {person.name}", identity, anchors, shows))
    _delete_unused_enrolments(archive)
    for anchor in anchors:
        erase_forgotten(archive, anchor.episode_id)
    if stamp := ROSTER.stamp(archive.people_folder):
        ROSTER.write(archive.people_folder, Roster(others, roster.episodes), "stale", model=stamp.model)


def review(archive: Archive, episode_id: str, shift_s: float | None) -> None:
    """Applies the episode's waiting corrections to its present audio, `shift_s` later. None drops them."""
    if episode_id not in waiting_corrections(archive):
        raise PodfactsError(f"No correction of {episode_id} waits for review.")
    summary = f"{'dropped' if shift_s is None else 'kept'} the corrections of an earlier copy of {episode_id}"
    sha256 = AUDIO.read(archive.episode_folder(episode_id)).sha256
    append_decision(archive, Reviewed(summary, episode_id, sha256, shift_s))


def undo(archive: Archive) -> str:
    """Takes back the latest decision, and says which that was."""
    standing = load_decisions(archive).standing
    if not standing:
        raise PodfactsError("There is nothing to undo.")
    if isinstance(latest := standing[-1], Forgotten):
        raise PodfactsError(f"Forgetting {latest.person.name} is final, and nothing before it can be undone.")
    append_decision(archive, Undone(latest.summary))
    _delete_unused_enrolments(archive)
    return f"Undone: {latest.summary}."


def _find(roster: Roster, name_or_id: str) -> Person | None:
    found = [person for person in roster.people if person.person_id == name_or_id]
    found = found or [person for person in roster.people if name_key(person.name) == name_key(name_or_id)]
    if len(found) > 1:
        ids = " or ".join(person.person_id for person in found)
        raise PodfactsError(f"{len(found)} people are called {name_or_id}. Give the id instead: {ids}.")
    return found[0] if found else None


def _known(roster: Roster, name_or_id: str) -> Person:
    if person := _find(roster, name_or_id):
        return person
    close = difflib.get_close_matches(name_or_id, [person.name for person in roster.people], n=1, cutoff=0.5)
    hint = f"Did you mean {close[0]}?" if close else "`podfacts voices list` shows who is."
    raise PodfactsError(f"Nobody called {name_or_id} is known. {hint}")


def _listed_as(archive: Archive, person: Person, name: str) -> str | None:
    """`name` as the feed spells it, if it does for an episode of this person."""
    folders = map(archive.episode_folder, person.episode_ids)
    names = (member.name for folder in folders if CAST.stamp(folder) for member in CAST.read(folder).members)
    return next((each for each in names if name_key(each) == name_key(name)), None)


def _identity(archive: Archive, name_or_id: str, *, namesake: bool = False) -> Identity:
    """Someone on the roster, or else a new person."""
    name = " ".join(name_or_id.split())
    if not name_key(name) or len(name) > _LONGEST_NAME or any(letter < " " for letter in name):
        raise PodfactsError(f"A name needs a letter, and at most {_LONGEST_NAME} printable characters.")
    roster, new = load_roster(archive), Identity.named(name)
    if not namesake and (person := _find(roster, name)):
        is_respelt = name != person.person_id and _care(name) > _care(person.name)
        return Identity(person.person_id, name if is_respelt else person.name)
    taken = {person.person_id for person in roster.people}
    if namesake:  # The id of someone forgotten would bring them back.
        taken |= load_decisions(archive).forgotten.keys()
    ids = chain([new.person_id], (f"{new.person_id}-{number}" for number in count(2)))
    return Identity(next(person_id for person_id in ids if person_id not in taken), name)


def _care(spelling: str) -> tuple[bool, int]:
    """A name typed in haste loses capitals and accents, so only one that adds them corrects the roster's."""
    return not spelling.islower() and not spelling.isupper(), sum(not letter.isascii() for letter in spelling)


def _speech(archive: Archive, episode_id: str, voice: str) -> Mask:
    timeline = build_timeline(DIARIZATION.read(archive.episode_folder(episode_id)), turn_edits(archive, episode_id))
    if voice not in timeline.voices or not timeline.of(voice).any():
        voices = ", ".join(other for other in timeline.voices if timeline.of(other).any()) or "none"
        raise PodfactsError(f"{episode_id} has no voice {voice}. Its voices are: {voices}.")
    return timeline.of(voice)


def _anchor(archive: Archive, episode_id: str, speech: Mask) -> Anchor:
    return Anchor(episode_id, AUDIO.read(archive.episode_folder(episode_id)).sha256, spans_of(speech))


def _namings(archive: Archive, roster: Roster, episode_id: str) -> tuple[Naming, ...]:
    """After a new diarization, the roster's voice labels would point at other people."""
    stored, stamp = roster.episodes.get(episode_id), DIARIZATION.stamp(archive.episode_folder(episode_id))
    if stamp and (not stored or stored.diarization != stamp.fingerprint):
        raise PodfactsError(f"The names in {episode_id} are out of date. First run: podfacts ingest")
    return stored.namings if stored and stamp else ()


def _appearances(archive: Archive, roster: Roster, person: Person, *, first_only: bool = False) -> tuple[Anchor, ...]:
    voices = [
        (episode_id, naming.voice)
        for episode_id in person.episode_ids
        for naming in _namings(archive, roster, episode_id)
        if naming.person_id == person.person_id and not naming.suggestion
    ]
    chosen = voices[:1] if first_only else voices
    return tuple(_anchor(archive, episode_id, _speech(archive, episode_id, voice)) for episode_id, voice in chosen)


def _delete_unused_enrolments(archive: Archive) -> None:
    decisions = load_decisions(archive)
    used = {enrolled.enrolment_id for enrolled in decisions.enrolments}
    for folder in enrolment_folder(archive, "").glob("*"):
        if folder.name not in used:
            shutil.rmtree(folder)
