import numpy as np

from podfacts.core.records.speech import SpeakerCount, Speech
from podfacts.speech.diarization.channels import follow_channels
from podfacts.speech.diarization.labels import NOBODY, to_diarization

LEFT, RIGHT, MIDDLE = (1, 0.01), (0.01, 1), (1, 0.8)


def test_voices_are_named_by_first_speech_and_only_the_main_one_is_exclusive():
    labels = np.repeat([[NOBODY, NOBODY], [7, NOBODY], [7, 2], [2, NOBODY]], 100, axis=0)
    found = to_diarization(labels, SpeakerCount())
    assert found.speech == (Speech(1, 3, "SPEAKER_00"), Speech(2, 4, "SPEAKER_01"))
    assert found.exclusive == (Speech(1, 3, "SPEAKER_00"), Speech(3, 4, "SPEAKER_01"))


def by_channel(*turns, **count):
    """The voice in the middle of each (seconds, voice, powers) turn."""
    seconds, voices, powers = map(np.array, zip(*turns, strict=True))
    labels = np.repeat(voices, seconds * 100)[:, None].astype(np.int16)
    result = follow_channels(labels, np.repeat(powers, seconds * 100, axis=0), SpeakerCount(**count))
    return result[seconds.cumsum() * 100 - seconds * 50, 0].tolist()


def test_two_people_who_sound_alike_are_split_by_their_channels():
    assert by_channel((9, 0, LEFT), (5, 0, RIGHT), (4, 0, LEFT)) == [0, 1, 0]


def test_speech_on_the_wrong_side_goes_to_the_person_of_that_side():
    assert by_channel((20, 0, LEFT), (1, 0, RIGHT), (9, 1, RIGHT)) == [0, 1, 1]


def test_one_channel_can_hold_two_people():
    assert by_channel((9, 0, LEFT), (9, 1, RIGHT), (9, 2, RIGHT)) == [0, 1, 2]


def test_a_voice_in_the_middle_of_a_sided_episode_keeps_its_speech():
    assert by_channel((30, 0, LEFT), (30, 1, RIGHT), (5, 2, MIDDLE), (1, 2, RIGHT), (3, 2, (0.8, 1))) == [0, 1, 2, 2, 2]


def test_a_centred_intro_stays_with_the_voice_that_reads_it():
    assert by_channel((5, 1, MIDDLE), (30, 0, LEFT), (30, 1, RIGHT)) == [1, 0, 1]


def test_channels_never_exceed_the_given_count():
    assert by_channel((9, 0, LEFT), (5, 0, RIGHT), at_most=1) == [0, 0]


def test_an_ordinary_stereo_mix_and_a_dead_channel_change_nothing():
    assert by_channel((20, 0, MIDDLE), (3, 0, LEFT), (3, 0, RIGHT)) == [0, 0, 0]
    assert by_channel((9, 0, LEFT), (9, 1, LEFT)) == [0, 1]
