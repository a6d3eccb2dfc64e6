from itertools import pairwise

import numpy as np
import pytest
import torch
from pyannote.audio import Pipeline

from podfacts.core.errors import PodfactsError
from podfacts.core.records.base import Span
from podfacts.core.records.speech import SpeakerCount
from podfacts.speech.diarization.diarizers import load_diarizer
from podfacts.speech.diarization.labels import to_diarization
from podfacts.speech.diarization.neural import clustering, self_check, trunk
from podfacts.speech.diarization.neural.embeddings import exact_embeddings
from podfacts.speech.diarization.neural.segmentation import segment
from podfacts.speech.features import SAMPLE_RATE
from podfacts.speech.recording import Recording

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def standin(pipelines):
    return load_diarizer(str(pipelines.standin))


@pytest.fixture(scope="module")
def community(pipelines):
    return load_diarizer(str(pipelines.community))


@pytest.fixture(scope="module")
def cables(standin, episode):
    return standin.diarize(episode("cables")[0], SpeakerCount())


@pytest.fixture(scope="module")
def crosstalk(speech_of):
    """Two people, who overlap from 4 to 6 s."""
    first, second = speech_of("Nora")[: 6 * SAMPLE_RATE], speech_of("Tom")[: round(6.5 * SAMPLE_RATE)]
    return np.pad(first, (0, round(4.5 * SAMPLE_RATE))) + np.pad(second, (4 * SAMPLE_RATE, 0))


def test_the_stand_in_tells_the_demo_voices_apart(cables, episode, confusion):
    assert len(cables.voices) == 3
    assert confusion(cables, episode("cables")[1]) < 0.02


def test_an_enrolment_clip_matches_the_voiceprints_of_its_voice(standin, cables, episode, speech_of):
    clip = Recording(speech_of("Tom"))
    (enrolled,) = standin.voiceprints(clip, [Span(0, 3), Span(4, 7)])
    start_s, end_s, _ = next(turn for turn in episode("cables")[1] if turn[2].startswith("Tom"))
    toms = next(speech.voice for speech in cables.exclusive if speech.end_s > (start_s + end_s) / 2)
    scores = {True: [], False: []}
    for voiceprint in cables.voiceprints:
        scores[voiceprint.voice == toms].append(np.dot(voiceprint.vector, enrolled.vector))
    assert min(scores[True]) > max(scores[False]) + 0.1
    assert cables.embedding_model == standin.embedding_model is not None
    assert standin.voiceprints(clip, [Span(0, 0.5)]) == ()


def test_each_voice_has_voiceprints_from_separate_moments(cables):
    for voice in cables.voices:
        moments = [voiceprint for voiceprint in cables.voiceprints if voiceprint.voice == voice]
        assert len(moments) >= 2
        assert all(one.end_s <= following.start_s for one, following in pairwise(moments))


def test_overlap_is_kept_in_speech_and_not_in_the_exclusive_version(standin, crosstalk):
    found = standin.diarize(Recording(crosstalk), SpeakerCount(2, 2))
    assert found.count == "given"
    assert any(one.end_s > following.start_s + 0.5 for one, following in pairwise(found.speech))
    assert all(one.end_s <= following.start_s for one, following in pairwise(found.exclusive))


@pytest.mark.parametrize(("samples", "loudness", "voices"), [(100, 0, 0), (50_000, 0, 0), (SAMPLE_RATE, 1, 1)])
def test_silence_and_one_second_give_a_trivial_result(standin, speech_of, samples, loudness, voices):
    found = standin.diarize(Recording(speech_of("Tom")[:samples] * loudness), SpeakerCount(at_least=2))
    assert (len(found.voices), found.voiceprints) == (voices, ())


@pytest.mark.parametrize("name", ["standin", "community"])
def test_the_exact_mode_equals_stock_pyannote(pipelines, crosstalk, name):
    folder, steps = getattr(pipelines, name), {}
    stock = Pipeline.from_pretrained(folder)(
        {"waveform": torch.from_numpy(crosstalk)[None], "sample_rate": SAMPLE_RATE},
        num_speakers=2,
        hook=lambda step, result, **_: steps.update({step: result}),
    )
    pipeline = load_diarizer(str(folder)).pipeline
    windows = segment(pipeline, crosstalk)
    embeddings = exact_embeddings(pipeline, windows)
    speaking = windows.activity.any(axis=1)
    assert not speaking.all()
    assert np.array_equal(windows.activity, steps["segmentation"].data)
    np.testing.assert_allclose(embeddings[speaking], steps["embeddings"][speaking], atol=1e-5)

    labels = clustering.vote(pipeline, windows, clustering.cluster(pipeline, windows, embeddings, SpeakerCount(2, 2)))
    ours = to_diarization(labels, SpeakerCount()).speech
    theirs = list(stock.speaker_diarization.itertracks(yield_label=True))
    times = [(turn.start, min(turn.end, 10.5)) for turn, _, _ in theirs]
    np.testing.assert_allclose([(speech.start_s, speech.end_s) for speech in ours], times, atol=0.031)
    assert len({(speech.voice, label) for speech, (_, _, label) in zip(ours, theirs, strict=True)}) == 2


def test_the_shared_trunk_stays_close_to_exact_embeddings_across_its_seams(community, crosstalk, monkeypatch):
    monkeypatch.setattr(trunk, "_BLOCK_COLUMNS", 70)
    windows = segment(community.pipeline, crosstalk)
    speaking = windows.activity.any(axis=1)
    exact = exact_embeddings(community.pipeline, windows)[speaking]
    shared = trunk.shared_trunk_embeddings(community.pipeline, windows)[speaking]
    between_slots = np.linalg.norm(exact - exact.mean(axis=0), axis=1).mean() * 2
    assert np.linalg.norm(shared - exact, axis=1).mean() < between_slots / 3


@pytest.mark.parametrize("sound", [True, False])
def test_the_shared_trunk_is_checked_once_and_used_only_if_it_agrees(
    community, crosstalk, monkeypatch, tmp_path, sound
):
    runs = []

    def shared(pipeline, windows):
        runs.append(len(windows.samples) // SAMPLE_RATE)
        embeddings = trunk.shared_trunk_embeddings(pipeline, windows)
        return embeddings if sound else embeddings[:, :, ::-1]

    monkeypatch.setenv("PODFACTS_CACHE", str(tmp_path))
    monkeypatch.setattr(self_check, "CHECK_S", 10)
    monkeypatch.setattr(self_check, "shared_trunk_embeddings", shared)
    windows = segment(community.pipeline, crosstalk)
    assert [self_check.may_share_trunk(community.pipeline, "weights", windows) for _ in range(2)] == [sound, sound]
    assert runs == [10]


def test_a_short_recording_is_exact_and_settles_no_check(community, crosstalk, monkeypatch, tmp_path):
    monkeypatch.setenv("PODFACTS_CACHE", str(tmp_path / "cache"))
    assert community.diarize(Recording(crosstalk[: 5 * SAMPLE_RATE]), SpeakerCount()).voices == ["SPEAKER_00"]
    assert not (tmp_path / "cache").exists()


def test_vbx_on_a_sample_of_a_long_episode_finds_the_same_voices(community, crosstalk, monkeypatch):
    windows = segment(community.pipeline, crosstalk)
    windows.segmentation.data = np.tile(windows.activity, (100, 1, 1))
    random, speaking = np.random.default_rng(0), windows.activity.any(axis=1)
    people = np.array([random.permutation(4)[:3] for _ in speaking])
    embeddings = random.normal(size=(4, 256))[people] + 0.3 * random.normal(size=(*people.shape, 256))
    monkeypatch.setattr(clustering, "_MOST_CLUSTERED", 150)
    voices = clustering.cluster(community.pipeline, windows, embeddings, SpeakerCount())
    assert len(set(zip(people[speaking], voices[speaking], strict=True))) == len(set(voices[speaking])) == 4
    assert community.pipeline.clustering.Fb == 0.8


def test_a_folder_that_is_no_pipeline_gets_one_clear_line(tmp_path):
    with pytest.raises(PodfactsError, match=r"does not load as a pyannote pipeline: .*config\.yaml"):
        load_diarizer(str(tmp_path))
