"""The little that naming needs of an episode, kept beside it so that a rebuild reads no frames and no words."""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np

from ...core.episode_state import EpisodeState
from ...core.files import digest
from ...core.names import same_person
from ...core.records.base import Record
from ...core.records.feed import Cast
from ...core.records.speech import Diarization, Transcript
from ...core.records.turns import TurnEdit
from ...core.slots import AUDIO, CAST, DIARIZATION, TRANSCRIPT
from ...core.store import Slot
from ..recording import Floats
from . import IDENTIFICATION_VERSION
from .alignment import align
from .background import load_background
from .cues import Cues, find_cues
from .frames import FRAMES, Frames
from .profiles import Gallery, Profile, build_profile, cosines, sameness
from .splitting import PERHAPS_TWO, mixedness
from .timeline import STEPS_PER_S, Timeline, build_timeline, steps

_LONGEST_REPLAY_S = 600  # Adverts, trailers and the voice of a jingle speak for less.
_TWIN_SAMENESS = 0.55
_TWIN_COSINE = 0.6
_COSINE_SPREAD = 0.08
_PHRASE_WORDS, _PHRASES_KEPT = 4, 16


class HeardVoice(Record, frozen=True):
    voice: str
    seconds: float
    profile: Profile | None
    cues: Cues
    twins: tuple[str, ...]  # The other voices that the diarizer made of the same person.
    phrases: tuple[int, ...]  # A sample of hashes, to find the same recording in other episodes.
    label: str | None = None  # The name that an existing transcript gives it.
    mixedness: float = 0.0


class Summary(Record, frozen=True):
    cast: Cast
    voices: tuple[HeardVoice, ...]


SUMMARY = Slot("voices", Summary, "msgpack")


def results_fingerprint(folder: Path) -> str:
    made = EpisodeState(folder).stamps
    stamps = [*(made.get(slot.name) for slot in (CAST, AUDIO, TRANSCRIPT, DIARIZATION)), FRAMES.stamp(folder)]
    return digest(IDENTIFICATION_VERSION, [stamp and stamp.digest for stamp in stamps])


def load_summary(folder: Path, edits: Sequence[TurnEdit]) -> Summary:
    fingerprint = digest(results_fingerprint(folder), edits)
    if (stamp := SUMMARY.stamp(folder)) and stamp.fingerprint == fingerprint:
        return SUMMARY.read(folder)
    summary = _summarise(
        CAST.read(folder), TRANSCRIPT.read(folder), DIARIZATION.read(folder), FRAMES.read(folder), edits
    )
    SUMMARY.write(folder, summary, fingerprint)
    return summary


def main_person_share(diarization: Diarization, frames: Frames) -> float:
    """Of the speech by voices that are long enough to tell apart."""
    timeline = build_timeline(diarization)
    values = _frames_by_voice(timeline, frames)
    profiles, twins = _related(_profiles(timeline, diarization, values), values)
    spoken = {voice: int(timeline.of(voice).sum()) for voice in profiles}
    people = [sum(spoken[each] for each in (voice, *twins[voice])) for voice in profiles]
    return max(people) / sum(spoken.values()) if people else 1.0


def _summarise(
    cast: Cast, transcript: Transcript, diarization: Diarization, frames: Frames, edits: Sequence[TurnEdit]
) -> Summary:
    timeline = build_timeline(diarization, edits)
    passages = align(transcript.words, timeline, edits)
    dialogue = [(passage.voice, transcript.text(passage.first_word, passage.end_word)) for passage in passages]
    cues = find_cues(dialogue, cast)
    values = _frames_by_voice(timeline, frames)
    profiles, twins = _related(_profiles(timeline, diarization, values), values)
    # An embedding model seldom takes two people for one, and rightly keeps one person on two microphones together.
    may_mix = diarization.count == "found" and not diarization.embedding_model and not diarization.names
    voices = []
    for voice in timeline.voices:
        seconds = int(timeline.of(voice).sum()) / STEPS_PER_S
        phrases = _phrases([text for speaker, text in dialogue if speaker == voice and seconds < _LONGEST_REPLAY_S])
        label = _in_full(diarization.names[voice], cast) if voice in diarization.names else None
        mixed = mixedness(values[voice]) if may_mix else 0.0
        said, profile = cues.get(voice, Cues()), profiles.get(voice)
        voices.append(HeardVoice(voice, seconds, profile, said, tuple(twins[voice]), phrases, label, mixed))
    return Summary(cast, tuple(voices))


def _in_full(label: str, cast: Cast) -> str:
    """The label Adam is the cast's Adam Curry, if no other Adam speaks."""
    fitting = [member.name for member in cast.members if member.role == "speaks" and same_person(member.name, label)]
    return fitting[0] if len(fitting) == 1 and " " in fitting[0] else label


def _frames_by_voice(timeline: Timeline, frames: Frames) -> dict[str, Floats]:
    return {voice: frames.values(frames.rows(timeline.alone(voice))) for voice in timeline.voices}


def _profiles(timeline: Timeline, diarization: Diarization, values: Mapping[str, Floats]) -> dict[str, Profile]:
    voiceprints = defaultdict(list)
    original = build_timeline(diarization)
    for voiceprint in diarization.voiceprints:
        if voiceprint.voice in original.voices:
            # It follows an edit only if it was taken from that speech alone.
            around = slice(steps(voiceprint.start_s), steps(voiceprint.end_s))
            owners = timeline.owners[around][original.owners[around] == original.voices.index(voiceprint.voice)]
            counts = np.bincount(owners, minlength=1)
            if counts.max() > 0.8 * len(owners):
                voiceprints[timeline.voices[counts.argmax()]].append(voiceprint.vector)
    profiles = {}
    for voice in timeline.voices:
        if profile := build_profile(values[voice], voiceprints[voice], diarization.embedding_model, load_background()):
            profiles[voice] = profile
    return profiles


def _related(
    profiles: dict[str, Profile], values: Mapping[str, Floats]
) -> tuple[dict[str, Profile], dict[str, list[str]]]:
    """The profiles with how alike the episode's different people sound, and each voice's twins."""
    gallery = Gallery.of(list(profiles.values()), load_background())
    scores = {voice: dict(zip(profiles, gallery.by_gmm(profile), strict=True)) for voice, profile in profiles.items()}
    twins, by_gmm, by_voiceprint = defaultdict(list), [], defaultdict(list)
    for a, b in combinations(profiles, 2):
        pair = cosines(profiles[a], profiles[b])
        alike = sameness(profiles[a], profiles[b]) > _TWIN_SAMENESS and min(pair.values(), default=1) > _TWIN_COSINE
        if alike and not _fall_apart(values[a], values[b]):
            twins[a].append(b)
            twins[b].append(a)
            continue
        by_gmm.append(scores[a][b])
        for model, cosine in pair.items():
            by_voiceprint[model].append(cosine)
    kinship = _at_least(by_gmm, 1.0)
    centres = {model: _at_least(values, _COSINE_SPREAD) for model, values in by_voiceprint.items()}
    related = {voice: msgspec.structs.replace(profile, kinship=kinship) for voice, profile in profiles.items()}
    return {voice: profile.with_centres(centres) for voice, profile in related.items()}, twins


def _fall_apart(a: Floats, b: Floats) -> bool:
    """An echoing room makes everyone in it alike, but equal shares of two people still form two camps."""
    length = min(len(a), len(b))
    return mixedness(np.concatenate([a[:length], b[:length]])) > PERHAPS_TWO


def _at_least(values: Sequence[float], spread: float) -> float:
    """The median less a standard error, so that a chance likeness of two people costs little."""
    return max(0.0, round(float(np.median(values)) - spread / len(values) ** 0.5, 3)) if values else 0.0


def _phrases(texts: Sequence[str]) -> tuple[int, ...]:
    words = ["".join(filter(str.isalnum, word)) for text in texts for word in text.casefold().split()]
    runs = (" ".join(words[first : first + _PHRASE_WORDS]) for first in range(len(words) - _PHRASE_WORDS + 1))
    hashes = sorted({zlib.crc32(run.encode()) for run in runs})
    return tuple(hashes[:_PHRASES_KEPT]) if len(hashes) >= _PHRASES_KEPT else ()
