"""Whether a voice sounds lower or higher. This is an acoustic inference for audits, and nothing else reads it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from statistics import median
from typing import Literal

import numpy as np

from ..core.errors import PodfactsError
from ..core.records.base import Record, Span
from ..core.records.feed import Episode
from ..core.records.speech import Speech
from ..feeds.transcripts.scripts import joined_speech
from ..speech.recording import Recording
from .acoustics import Sound, measure_sound
from .labels import Person
from .stretches import stretches, track

log = logging.getLogger(__name__)

CAVEAT = "Voice type is an acoustic inference from pitch and resonance. It does not tell anyone's gender."

# Set on 147 LibriSpeech readers. A segment votes where its pitch is clear and its resonance does not contradict it.
_LOWER = Sound(pitch_hz=149, resonance_hz=1127)
_HIGHER = Sound(pitch_hz=161, resonance_hz=1083)
_SHORTEST_SEGMENT_S, _SEGMENT_S = 1.0, 2.0
_LEAST_SEGMENTS, _SEGMENTS_AN_EPISODE, _ENOUGH_SEGMENTS = 3, 30, 90

Label = Literal["lower", "higher"]


class VoiceType(Record, frozen=True):
    label: Label | None
    abstained: Literal["too little speech", "mixed cues", "no audio"] | None
    segments: int = 0
    agreeing: int = 0  # The segments that vote for the likelier label.
    pitch_hz: int | None = None
    resonance_hz: int | None = None

    @property
    def group(self) -> str:
        return f"{self.label} voice (inferred)" if self.label else f"no voice type: {self.abstained}"


def voice_type(sounds: Sequence[Sound]) -> VoiceType:
    if not sounds:
        return VoiceType(None, "too little speech")
    votes = Counter(map(_vote, sounds))
    label: Label = "lower" if votes["lower"] > votes["higher"] else "higher"
    agreeing = votes[label]
    pitch_hz, resonance_hz = median(each.pitch_hz for each in sounds), median(each.resonance_hz for each in sounds)
    details = (len(sounds), agreeing, round(pitch_hz), round(resonance_hz))
    if len(sounds) < _LEAST_SEGMENTS:
        return VoiceType(None, "too little speech", *details)
    return VoiceType(label, None, *details) if 2 * agreeing > len(sounds) else VoiceType(None, "mixed cues", *details)


def sounds_of(recording: Recording, speech: Sequence[Speech]) -> dict[str, list[Sound]]:
    """Each voice's segments, from all over the time in which it speaks alone."""
    alone = [
        Speech(start_s, end_s, *voices) for start_s, end_s, (voices,) in stretches(track(speech)) if len(voices) == 1
    ]
    segments: dict[str, list[Span]] = {each.voice: [] for each in speech}
    for each in joined_speech(alone):
        segments[each.voice] += _segments(each)
    sounds = {}
    for voice, spans in segments.items():
        chosen = np.unique(np.linspace(0, len(spans) - 1, min(len(spans), _SEGMENTS_AN_EPISODE)).astype(int))
        clips = (recording.clip(spans[place].start_s, spans[place].end_s) for place in chosen)
        sounds[voice] = list(filter(None, map(measure_sound, clips)))
    return sounds


def voice_types(
    people: Collection[Person], speech: Mapping[Episode, Sequence[Speech]], decode: Callable[[Episode], Recording]
) -> dict[Person, VoiceType]:
    sounds: dict[Person, list[Sound]] = defaultdict(list)
    without_audio: set[Person] = set()
    for episode, spoken in speech.items():
        here = {voice: Person.of(voice, episode.episode_id) for voice in {each.voice for each in spoken}}
        wanted = {voice for voice, who in here.items() if who in people and len(sounds[who]) < _ENOUGH_SEGMENTS}
        try:
            heard = sounds_of(decode(episode), spoken) if wanted else {}
        except PodfactsError as error:
            log.warning("No voice type is measured in this episode: %s", error)
            without_audio.update(here.values())
            continue
        for voice in wanted:
            sounds[here[voice]] += heard[voice]
    return {
        person: VoiceType(None, "no audio")
        if person in without_audio and not sounds[person]
        else voice_type(sounds[person])
        for person in people
    }


def _vote(sound: Sound) -> Label | None:
    if sound.pitch_hz < _LOWER.pitch_hz and sound.resonance_hz < _LOWER.resonance_hz:
        return "lower"
    return "higher" if sound.pitch_hz > _HIGHER.pitch_hz and sound.resonance_hz > _HIGHER.resonance_hz else None


def _segments(speech: Speech) -> Iterator[Span]:
    start_s = speech.start_s
    while start_s + _SHORTEST_SEGMENT_S <= speech.end_s:
        yield Span(start_s, min(start_s + _SEGMENT_S, speech.end_s))
        start_s += _SEGMENT_S
