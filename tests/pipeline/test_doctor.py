import pytest
from support import DEMO, SMALL_MODELS, podfacts

from podfacts.app import model_plan
from podfacts.app.forecast import Entry, forecast, measured_costs
from podfacts.core.episode_state import EpisodeState
from podfacts.core.errors import ModelRefusedError
from podfacts.core.records.feed import Episode
from podfacts.core.records.speech import Audio, Transcript
from podfacts.core.settings import Settings
from podfacts.core.slots import AUDIO, TRANSCRIPT


def entry(folder, duration_s=3600, size_bytes=None, **settings):
    episode = Episode(
        folder.name, "s", "g", "t", "https://example.org/a.mp3", "", None, duration_s, size_bytes=size_bytes
    )
    return Entry(episode, EpisodeState(folder), Settings(**settings), ["audio", "transcript"])


def test_the_time_of_a_backfill_follows_what_finished_episodes_took(tmp_path):
    AUDIO.write(tmp_path / "done", Audio("a", "", 1, 1800), "", summary={"minutes": 30})
    TRANSCRIPT.write(tmp_path / "done", Transcript("en", ()), "", seconds=900)
    costs = measured_costs([entry(tmp_path / "done")], runs_at_once=1)
    assert costs == {"transcript": 0.5}
    assert forecast([entry(tmp_path / "waiting")], costs, cores=2).work_s == pytest.approx(1800, abs=5)


def test_the_disk_follows_the_stated_size_unless_that_is_absurd_or_the_audio_is_not_kept(tmp_path):
    def audio_mb(**details):
        bare, kept = (forecast([entry(tmp_path, **each)], {}, 2) for each in ({"keep_audio": "none"}, details))
        return round((kept.disk_bytes - bare.disk_bytes) / 1e6)

    assert [audio_mb(size_bytes=90_000_000), audio_mb(size_bytes=1), audio_mb(keep_audio="compact")] == [90, 58, 11]


def test_a_refused_first_choice_is_explained_and_nothing_is_recorded(archive, monkeypatch):
    def fetch(model, patterns):
        if model.startswith("pyannote/"):
            raise ModelRefusedError(model)

    monkeypatch.setattr(model_plan, "fetch", fetch)
    plans = {plan.role: plan for plan in model_plan.plan_models(archive, [Settings(llm="none")])}
    assert (plans["diarization"].model, plans["diarization"].device) == ("gmm", "CPU")
    assert "refuses pyannote/" in plans["diarization"].why
    assert "HF_TOKEN" in plans["diarization"].advice
    assert (plans["llm"].model, plans["llm"].why) == ("none", "your setting")
    assert not (archive.home / "models").exists()


@pytest.mark.model
def test_doctor_shows_the_backlog_and_fails_for_a_missing_model(tmp_path):
    podfacts(tmp_path, "add", DEMO / "feed.xml")
    shown = podfacts(tmp_path, "doctor", status=1, **SMALL_MODELS | {"PODFACTS_LLM": "/missing/model"}).stdout
    assert "not asked for yet   3" in shown
    assert "Problem: The model /missing/model is neither a path" in shown
