import numpy as np
import pytest
from scipy.signal import lfilter

from podfacts.core.records.speech import Speech
from podfacts.evaluation.acoustics import measure_sound
from podfacts.evaluation.voice_type import sounds_of, voice_type
from podfacts.speech.features import SAMPLE_RATE
from podfacts.speech.recording import Recording

LOW, HIGH = (110, 1000), (210, 1180)


def vowel(pitch_hz, spacing_hz, seconds=2):
    """Glottal pulses through a uniform tube."""
    pulses = np.arange(round(seconds * SAMPLE_RATE)) % round(SAMPLE_RATE / pitch_hz) == 0
    poles = 0.97 * np.exp(2j * np.pi * (np.arange(6) + 0.5) * spacing_hz / SAMPLE_RATE)
    samples = lfilter([1], np.poly([0.95, *poles, *poles.conj()]).real, pulses)
    return (0.5 * samples / abs(samples).max()).astype(np.float32)


def type_of(*pieces):
    recording = Recording(np.concatenate(pieces))
    return voice_type(sounds_of(recording, [Speech(0, recording.duration_s, "x")])["x"])


@pytest.mark.parametrize(("pitch_hz", "spacing_hz"), [(75, 950), LOW, HIGH, (300, 1250)])
def test_pitch_and_resonance_of_a_known_tube(pitch_hz, spacing_hz):
    sound = measure_sound(vowel(pitch_hz, spacing_hz))
    assert (sound.pitch_hz, sound.resonance_hz) == pytest.approx((pitch_hz, spacing_hz), rel=0.04)


def test_the_majority_of_segments_gives_the_label():
    found = type_of(vowel(*LOW, 6), vowel(*HIGH, 2))
    assert (found.label, found.agreeing, found.segments) == ("lower", 3, 4)
    assert type_of(vowel(*HIGH, 6)).label == "higher"


def test_it_abstains_with_the_reason():
    noise = np.random.default_rng(0).normal(0, 0.1, 8 * SAMPLE_RATE).astype(np.float32)
    for pieces in ([vowel(*LOW, 4)], [noise], [0 * noise]):
        assert type_of(*pieces).abstained == "too little speech"
    for pieces in ([vowel(HIGH[0], LOW[1], 8)], [vowel(*LOW, 4), vowel(*HIGH, 4)]):
        assert (type_of(*pieces).label, type_of(*pieces).abstained) == (None, "mixed cues")


def test_overlapped_speech_is_not_measured():
    sounds = sounds_of(Recording(vowel(*LOW, 8)), [Speech(0, 8, "x"), Speech(2, 8, "y")])
    assert (len(sounds["x"]), sounds["y"]) == (1, [])
