"""The known people and the names in each episode: a pure function of the episodes and the user's decisions."""

from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from ...core.archive import Archive
from ...core.files import digest
from ...core.records.base import Record
from ...core.records.feed import Episode
from ...core.records.turns import Naming
from ...core.settings import load_settings
from ...core.slots import DIARIZATION
from ...core.store import Slot
from . import IDENTIFICATION_VERSION
from .decisions import Decisions, Identity, load_decisions, without_corrections
from .erasure import erase_forgotten
from .linking import STRANGER_RATES
from .namings import Person, episode_order, name_speakers
from .speakers import Ruling, Speaker, enrolled_speakers, heard_speakers
from .summaries import results_fingerprint


class EpisodeNames(Record, frozen=True):
    built_from: str
    diarization: str | None  # The fingerprint of the one whose voices these are.
    namings: tuple[Naming, ...]


class Roster(Record, frozen=True):
    people: tuple[Person, ...] = ()
    episodes: dict[str, EpisodeNames] = {}  # noqa: RUF012

    @property
    def names(self) -> dict[str, str]:
        """By person id."""
        return {person.person_id: person.name for person in self.people}


ROSTER = Slot("roster", Roster, "msgpack")
_MODEL = f"gmm-{IDENTIFICATION_VERSION}"


def load_roster(archive: Archive) -> Roster:
    """Empty at first. After an upgrade whose models cannot be compared with the stored ones, it comes without them."""
    if not (stamp := ROSTER.stamp(archive.people_folder)):
        return Roster()
    roster = ROSTER.read(archive.people_folder)
    if stamp.model == _MODEL:
        return roster
    return replace(roster, people=tuple(replace(person, profiles=()) for person in roster.people))


def roster_fingerprint(archive: Archive, episodes: Sequence[Episode]) -> str:
    inputs = [
        (episode.show_id, episode.episode_id, results_fingerprint(archive.episode_folder(episode.episode_id)))
        for episode in sorted(episodes, key=episode_order)
    ]
    return digest(_MODEL, load_settings(archive).strictness, load_decisions(archive).fingerprint, inputs)


def rebuild_roster(archive: Archive, episodes: Sequence[Episode]) -> Roster:
    episodes = sorted(episodes, key=episode_order)
    for episode in episodes:
        erase_forgotten(archive, episode.episode_id)
    # Taken first, so that a result which changes meanwhile leaves the roster stale.
    fingerprint = roster_fingerprint(archive, episodes)
    sources = {
        episode.episode_id: (_source(archive, episode), DIARIZATION.stamp(archive.episode_folder(episode.episode_id)))
        for episode in episodes
    }
    people, namings = _name(archive, episodes, enrolled_speakers(archive), load_decisions(archive))
    names = {
        key: EpisodeNames(source, stamp and stamp.fingerprint, tuple(namings.get(key, ())))
        for key, (source, stamp) in sources.items()
    }
    roster = Roster(tuple(people), names)
    ROSTER.write(archive.people_folder, roster, fingerprint, model=_MODEL, summary={"people": len(people)})
    return roster


def trial_namings(
    archive: Archive, episodes: Sequence[Episode], strictness: str, uncorrected: Collection[str] = ()
) -> Mapping[str, Sequence[Naming]]:
    """By episode id, what a rebuild would give at this strictness, without the corrections made in `uncorrected`."""
    decisions = without_corrections(load_decisions(archive), uncorrected)
    return _name(archive, sorted(episodes, key=episode_order), enrolled_speakers(archive), decisions, strictness)[1]


def name_voices(archive: Archive, roster: Roster, episode: Episode) -> tuple[Naming, ...]:
    """The roster's own namings if it was built from this episode as it is, else what the roster can tell of it."""
    stored = roster.episodes.get(episode.episode_id)
    if stored and stored.built_from == _source(archive, episode):
        return stored.namings
    decisions = load_decisions(archive)
    known = [
        Speaker(profile, Ruling(Identity(person.person_id, person.name)), enrolled=person.known_by == "enrolment")
        for person in roster.people
        # Someone known from this episode alone would only confirm themselves.
        if person.person_id not in decisions.forgotten
        and (person.known_by == "enrolment" or person.episode_ids != (episode.episode_id,))
        for profile in person.profiles
    ]
    return tuple(_name(archive, [episode], known, decisions)[1].get(episode.episode_id, ()))


def _name(
    archive: Archive,
    episodes: Sequence[Episode],
    known: Sequence[Speaker],
    decisions: Decisions,
    strictness: str | None = None,
) -> tuple[list[Person], dict[str, list[Naming]]]:
    heard, casts = heard_speakers(archive, episodes, decisions)
    stranger_rate = STRANGER_RATES[strictness or load_settings(archive).strictness]
    return name_speakers([*known, *heard], episodes, casts, decisions, stranger_rate)


def _source(archive: Archive, episode: Episode) -> str:
    return digest(results_fingerprint(archive.episode_folder(episode.episode_id)), load_decisions(archive).fingerprint)
