"""Simulated episodes. A person's frames are drawn from the background model, moved by an offset of their own."""

import zlib
from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np
from msgspec.structs import replace

from podfacts.core.records.base import Span
from podfacts.core.records.feed import Cast, CastMember, Episode
from podfacts.core.records.speech import Audio, Diarization, Speech, Transcript, Voiceprint, Word
from podfacts.core.slots import AUDIO, CAST, DIARIZATION, TRANSCRIPT
from podfacts.speech.features import FRAMES_PER_S, SAMPLE_RATE
from podfacts.speech.identification.background import load_background
from podfacts.speech.identification.decisions import turn_edits
from podfacts.speech.identification.enrolments import EnrolmentClip
from podfacts.speech.identification.frames import FRAMES, Frames, store_frames
from podfacts.speech.identification.roster import name_voices, rebuild_roster
from podfacts.speech.identification.turns import find_turns
from podfacts.speech.recording import Recording

_MARKS = {"*": ("speaks", "show"), "-": ("absent", "description"), "~": ("mentioned", "description")}


def generator(*keys):
    return np.random.default_rng(zlib.crc32(repr(keys).encode()))


def cast_of(*names):
    """*Name is named for the show, -Name is away, ~Name is mentioned."""
    return Cast(
        tuple(CastMember(name.lstrip("*-~"), *_MARKS.get(name[0], ("speaks", "description"))) for name in names)
    )


@cache
def _roots():
    return np.linalg.inv(load_background().sounds.inverse_roots)


def mfcc_of(person, seconds, random, room=0.0):
    """`person` may be a blend such as {"ann": 0.4, "cold": 0.9}. `room` is how much all voices share."""
    sounds = load_background().sounds
    blend = ({person: 1.0} if isinstance(person, str) else person) | {"the room": room}
    offsets = sum(weight * generator(key).standard_normal(sounds.means.shape) for key, weight in blend.items())
    weights = sounds.sorter.weights.astype(float)
    components = random.choice(len(weights), round(seconds * FRAMES_PER_S), p=weights / weights.sum())
    noise = random.standard_normal((len(components), sounds.means.shape[1]))
    moves = (0.55 * offsets[components] + 0.2 * offsets[0] + noise).astype(np.float32)
    frames = sounds.means[components] + (moves[:, None] @ _roots()[components])[:, 0]
    return np.pad(frames, ((0, 0), (1, 0))).astype(np.float32)


def recording_of(mfcc):
    recording = Recording(np.zeros(len(mfcc) * SAMPLE_RATE // FRAMES_PER_S, np.float32))
    recording.mfcc, recording.speech = mfcc, [Span(0, recording.duration_s)]
    return recording


def clip_of(person, seconds=30):
    return EnrolmentClip(recording_of(mfcc_of(person, seconds, generator("clip", person))), None, (), None)


class Studio:
    def __init__(self, archive):
        self.archive, self.episodes, self.labels = archive, {}, {}

    def record(
        self, key, cast, lines, *, show="show", diarized=None, sounds=None, model=None, prints=None, room=0.0, bias=0.5
    ):
        """A line is a person, or (person, seconds) or (person, seconds, text).

        `diarized` is whom the diarizer hears in each line. `sounds` and `prints` change what a person's frames
        and voiceprints are drawn from. `room` and `bias` are how much all frames and all voiceprints share.
        """
        random, lines = generator(key), [(line, 30) if isinstance(line, str) else line for line in lines]
        heard = diarized or [line[0] for line in lines]
        labels = self.labels[key] = {who: f"SPEAKER_{index:02}" for index, who in enumerate(dict.fromkeys(heard))}
        blocks, speech, words, voiceprints, now = [], [], [], [], 0.0
        for (person, seconds, *said), who in zip(lines, heard, strict=True):
            blocks.append(mfcc_of((sounds or {}).get(person, person), seconds + 0.5, random, room))
            speech.append(Speech(now, now + seconds, labels[who]))
            text = said[0] if said else " ".join(f"w{n}" for n in random.integers(9999, size=int(seconds) + 1)) + "."
            times = np.linspace(now, now + seconds, len(text.split()) + 1).tolist()
            words += [Word(times[index], times[index + 1], f" {word}") for index, word in enumerate(text.split())]
            if model:
                vector = generator("print", (prints or {}).get(person, person)).standard_normal(192)
                noisy = vector + bias * generator(model).standard_normal(192) + 0.6 * random.standard_normal(192)
                voiceprints.append(Voiceprint(labels[who], now, now + seconds, tuple(noisy.tolist())))
            now += seconds + 0.5
        diarization = Diarization(tuple(speech), tuple(speech), "found", tuple(voiceprints), model)
        transcript = Transcript("en", tuple(words))
        self.store(key, cast_of(*cast), recording_of(np.concatenate(blocks)), transcript, diarization, show)

    def store(self, key, cast, recording, transcript, diarization, show="show"):
        folder = self.archive.episode_folder(key)
        CAST.write(folder, cast, "")
        AUDIO.write(folder, Audio("audio", key, 1, recording.duration_s), "")
        TRANSCRIPT.write(folder, transcript, "")
        store_frames(folder, recording, diarization, "diarized")
        DIARIZATION.write(folder, diarization, "diarized")
        published_at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=len(self.episodes))
        self.episodes.setdefault(key, Episode(key, show, key, key, "", published_at=published_at))

    def label(self, key, names, *, audible=False):
        """Makes the episode one from an existing transcript, which gives `names` to whoever the diarizer heard."""
        folder, by_voice = self.archive.episode_folder(key), {self.labels[key][who]: names[who] for who in names}
        DIARIZATION.write(folder, replace(DIARIZATION.read(folder), names=by_voice), "diarized")
        if not audible:
            FRAMES.write(folder, Frames.empty(), "diarized")

    def rebuild(self):
        return rebuild_roster(self.archive, list(self.episodes.values()))

    def namings(self, key, roster=None):
        """By who really speaks."""
        people = {label: who for who, label in self.labels[key].items()}
        namings = name_voices(self.archive, roster or self.rebuild(), self.episodes[key])
        return {people.get(naming.voice, naming.voice): naming for naming in namings}

    def names(self, key):
        return {who: naming.name for who, naming in self.namings(key).items() if not naming.suggestion}

    def suggestions(self, key):
        return {who: naming.name for who, naming in self.namings(key).items() if naming.suggestion}

    def turns(self, key):
        folder = self.archive.episode_folder(key)
        return find_turns(folder, TRANSCRIPT.read(folder), DIARIZATION.read(folder), turn_edits(self.archive, key))
