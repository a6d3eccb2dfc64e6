"""Corrections and audio, on the ingested demo. Relearning is held back here, and runs for real in the browser."""

import queue
import re
import threading

import msgspec
import pytest
from starlette.testclient import TestClient
from support import DEMO, rows

from podfacts.app.web import relearning
from podfacts.app.web.site import build_site
from podfacts.core.archive import Archive
from podfacts.core.slots import AUDIO
from podfacts.speech.identification.decisions import load_decisions

pytestmark = pytest.mark.model


class Site:
    def __init__(self, home):
        self.archive = Archive.open(home)
        self.client = TestClient(build_site(self.archive), "http://localhost", headers={"origin": "http://localhost"})
        ((self.episode_id, self.voice),) = rows(
            home, "SELECT episode_id, voice FROM voices JOIN episodes USING (episode_id) "
            "WHERE guid = 'cables' AND speaker = 'Alice Morgan' ORDER BY talk_s DESC LIMIT 1",
        )  # fmt: skip
        self.address = f"/episodes/{self.episode_id}"
        self.started, self.outcomes = threading.Semaphore(0), queue.Queue()

    def settle(self, _):
        self.thread = threading.current_thread()
        self.started.release()
        return self.outcomes.get()

    def finish(self, error=None):
        assert self.started.acquire(timeout=60)
        self.outcomes.put(error)
        self.thread.join(60)
        return self.client.get("/status").json()

    def answer(self, action, **fields):
        labels = re.search(r'name="labels" value="(\w+)"', self.client.get(self.address).text)[1]
        about = {"episode_id": self.episode_id, "voice": self.voice, "labels": labels}
        return self.client.post("/answers", json={"action": action} | about | fields)

    @property
    def decisions(self):
        return [type(decision).__name__ for decision in load_decisions(self.archive).standing]


@pytest.fixture
def site(copy, monkeypatch):
    site = Site(copy)
    monkeypatch.setattr(relearning, "_settle_in_a_process", site.settle)
    return site


def test_answers_show_at_once_and_quick_ones_share_a_round(site):
    site.answer("rename", name="Ada King").raise_for_status()
    assert "→ Ada King" in site.client.get(site.address).text
    assert site.started.acquire(timeout=60)
    site.answer("confirm", name="Alice Morgan").raise_for_status()
    site.answer("reject", name="Alice Morgan").raise_for_status()
    site.answer("merge", name="nora-bennett", into="tom-fletcher").raise_for_status()
    site.outcomes.put(None)
    assert not site.finish()["busy"]
    assert site.decisions == ["Named", "Named", "Rejected", "Merged"]
    assert "tag pending" not in site.client.get(site.address).text


def test_a_failed_round_keeps_the_answer_and_can_be_tried_again(site):
    site.answer("rename", name="Ada King")
    assert site.finish("No space left")["error"] == "No space left"
    assert "→ Ada King" in site.client.get(site.address).text
    site.answer("retry")
    assert site.finish()["error"] is None
    assert site.decisions == ["Named"]


@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("rename", {"name": " "}, "needs a letter"),
        ("rename", {"name": "Ada", "episode_id": "../people"}, "no episode"),
        ("rename", {"name": "Ada", "labels": "of another diarization"}, "worked out anew"),
        ("reject", {"name": "Tom Fletcher"}, "has changed"),
        ("undo", {"decisions": "as another tab saw them"}, "has changed"),
        ("reassign", {"name": "Ada", "start_s": 9, "end_s": 2}, "not a stretch"),
        ("forget", {"name": "Tom Fletcher"}, "not an answer"),
        ("rename", {"name": "a" * 10_000}, "10,000 bytes"),
    ],
)
def test_a_bad_or_outdated_answer_records_nothing(site, action, fields, cause):
    response = site.answer(action, **fields)
    assert response.is_client_error
    assert cause in response.json()["message"]
    assert site.decisions == []


def test_audio_seeks_by_range(site):
    response = site.client.get(f"{site.address}/audio", headers={"range": "bytes=1000-1999"})
    assert response.status_code == 206
    assert response.headers["content-type"].startswith("audio/")
    assert response.content == (DEMO / "cables.opus").read_bytes()[1000:2000]


def test_audio_that_is_not_the_transcribed_copy_is_not_served(site):
    folder = site.archive.episode_folder(site.episode_id)
    AUDIO.write(folder, msgspec.structs.replace(AUDIO.read(folder), size_bytes=1), "of another copy")
    assert site.client.get(f"{site.address}/audio").status_code == 404
