"""The people heard in each episode, before they are linked or named, with the user's decisions applied to them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.archive import Archive
from ...core.records.feed import Cast, Episode
from ...core.records.turns import TurnEdit
from ...core.slots import DIARIZATION
from .background import load_background
from .cues import Cues
from .decisions import Decisions, Forgotten, Identity, Rejected, Split, anchored_decisions, load_decisions, turn_edits
from .enrolments import ENROLMENT, enrolled_profile, enrolment_folder
from .profiles import RESEMBLANCE, Gallery, Profile, pool
from .splitting import PERHAPS_TWO, SURELY_TWO
from .summaries import HeardVoice, load_summary
from .timeline import build_timeline

_ANCHORED_SHARE = 0.6  # Of a voice's speech. A new diarizer's voice that mixes two people follows neither's anchor.
_BRIEF_S = 120
_MINOR_SHARE = 0.15  # Of an equal share of the episode's speech.


@dataclass(frozen=True)
class Ruling:
    """What the user decided about a voice."""

    person: Identity | None = None
    rejected: frozenset[str] = frozenset()  # Names.
    apart: bool = False


@dataclass(frozen=True, eq=False)
class Speaker:
    """One person in one episode, or without an episode a sample of a known person."""

    profile: Profile | None
    ruling: Ruling
    episode: Episode | None = None
    voices: tuple[str, ...] = ()
    cues: tuple[Cues, ...] = ()
    minor: bool = False  # Too brief, or too often replayed, to be someone whom the feed lists.
    aside: bool = False  # A scrap that the user named, beside which the person may have a voice of their own.
    enrolled: bool = False
    mixed: bool = False  # Perhaps two people, so it gets no more than a suggestion and teaches nothing.
    label: str | None = None  # The name in an existing transcript, unless the user overruled it.

    @property
    def other_name(self) -> str | None:
        spoken = (cues.other_name for cues in self.cues if cues.other_name not in self.ruling.rejected)
        return next(filter(None, spoken), None)


def enrolled_speakers(archive: Archive) -> list[Speaker]:
    speakers = []
    for enrolled in load_decisions(archive).enrolments:
        samples = ENROLMENT.read(enrolment_folder(archive, enrolled.enrolment_id))
        speakers.append(Speaker(enrolled_profile(samples), Ruling(enrolled.person), enrolled=True))
    return speakers


def heard_speakers(
    archive: Archive, episodes: Sequence[Episode], decisions: Decisions | None = None
) -> tuple[list[Speaker], dict[str, Cast]]:
    """The speakers of these episodes, and each episode's cast."""
    decisions = decisions or load_decisions(archive)
    edits = {episode.episode_id: turn_edits(archive, episode.episode_id, decisions) for episode in episodes}
    summaries = {key: load_summary(archive.episode_folder(key), edits[key]) for key in edits}
    plays = Counter(phrase for summary in summaries.values() for voice in summary.voices for phrase in voice.phrases)
    speakers = []
    for episode in episodes:
        voices, rulings = summaries[episode.episode_id].voices, _rulings(archive, episode.episode_id, decisions)
        edited = {edit.voice: edit for edit in edits[episode.episode_id]}
        people = _people(voices, rulings, set(edited))
        teaching = _teaching_profiles(archive, episode.episode_id, voices, edits[episode.episode_id])
        equal_share_s = sum(voice.seconds for voice in voices) / max(len(people), 1)
        replayed = [_is_replayed(person, plays) for person in people]
        expected = sum(member.role == "speaks" for member in summaries[episode.episode_id].cast.members)
        most_mixedness = PERHAPS_TWO if len(people) < expected else SURELY_TWO
        for person, is_replayed in zip(people, replayed, strict=True):
            own = tuple(voice.voice for voice in person)
            profiles = [teaching[voice] for voice in own if voice in teaching]
            brief = sum(voice.seconds for voice in person) < min(_BRIEF_S, _MINOR_SHARE * equal_share_s)
            ruling = next((rulings[voice] for voice in own if rulings[voice].person), rulings[own[0]])
            scrap = brief or not profiles or (own[0] in edited and edited[own[0]].exact)
            label = None if ruling.person or ruling.rejected else person[0].label
            speaker = Speaker(
                pool(profiles) if profiles else None,
                ruling,
                episode,
                own,
                (Cues(introduced=(label,)),) if label else tuple(voice.cues for voice in person),
                minor=brief or (is_replayed and not all(replayed)),  # All of them: the episode is a rerun.
                aside=scrap and ruling.person is not None and not ruling.apart,
                mixed=not ruling.person and any(voice.mixedness > most_mixedness for voice in person),
                label=label,
            )
            speakers.append(speaker)
    return speakers, {key: summary.cast for key, summary in summaries.items()}


def _teaching_profiles(
    archive: Archive, episode_id: str, voices: Sequence[HeardVoice], edits: Sequence[TurnEdit]
) -> dict[str, Profile]:
    """A reassigned stretch that sounds like the voice it was cut from would rename that voice across the archive."""
    profiles = {voice.voice: voice.profile for voice in voices if voice.profile}
    for place, edit in enumerate(edits):
        if edit.exact and edit.voice in profiles:
            before = build_timeline(DIARIZATION.read(archive.episode_folder(episode_id)), edits[:place])
            sources = [
                profiles[key] for key, share in before.covered_by(edit.spans).items() if share and key in profiles
            ]
            if (
                sources
                and max(Gallery.of(sources, load_background()).match(profiles[edit.voice]).evidence) > RESEMBLANCE
            ):
                del profiles[edit.voice]
    return profiles


def _rulings(archive: Archive, episode_id: str, decisions: Decisions) -> dict[str, Ruling]:
    rulings: dict[str, Ruling] = defaultdict(Ruling)
    if not (anchored := anchored_decisions(archive, episode_id, decisions)):
        return rulings
    edits = turn_edits(archive, episode_id, decisions)
    timeline = build_timeline(DIARIZATION.read(archive.episode_folder(episode_id)), edits)
    for decision, anchor in anchored:
        for voice in [voice for voice, share in timeline.covered_by(anchor.spans).items() if share >= _ANCHORED_SHARE]:
            before = rulings[voice]
            if isinstance(decision, Split):
                rulings[voice] = Ruling()
            elif isinstance(decision, Rejected):
                rulings[voice] = Ruling(None, before.rejected | {decision.person.name}, before.apart or decision.apart)
            elif isinstance(decision, Forgotten):
                rulings[voice] = Ruling(decision.person, frozenset([decision.person.name]), apart=True)
            else:
                rulings[voice] = replace(before, person=decision.person, rejected=frozenset())
    return rulings


def _people(voices: Sequence[HeardVoice], rulings: dict[str, Ruling], edited: set[str]) -> list[list[HeardVoice]]:
    """Twins together, unless the user or their own introductions tell them apart."""

    def are_one(a: HeardVoice, b: HeardVoice) -> bool:
        first, second = rulings[a.voice], rulings[b.voice]
        return (
            a.voice in b.twins
            and a.label == b.label
            and not edited & {a.voice, b.voice}
            and (first.rejected, first.apart) == (second.rejected, second.apart)
            and len({first.person, second.person} - {None}) < 2
            and len({*a.cues.introduced, *b.cues.introduced}) < 2
        )

    people: list[list[HeardVoice]] = []
    for voice in voices:
        if person := next((person for person in people if all(are_one(voice, other) for other in person)), None):
            person.append(voice)
        elif voice.profile or voice.label or rulings[voice.voice].person:
            people.append([voice])
    return people


def _is_replayed(person: Sequence[HeardVoice], plays: Counter[int]) -> bool:
    """A longer voice that is played once more is likelier a guest in a best-of than an advert."""
    usual = 1 if sum(voice.seconds for voice in person) < _BRIEF_S else 2
    return all(2 * sum(plays[phrase] > usual for phrase in voice.phrases) > len(voice.phrases) for voice in person)
