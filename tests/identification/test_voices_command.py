"""`podfacts voices` on a stored archive, in this process."""

import json
import shutil

import pytest
from scipy.io import wavfile
from support import DEMO, ROOT, rows
from typer.testing import CliRunner

from podfacts.app.cli import app
from podfacts.core.errors import PodfactsError
from podfacts.speech.decoding import decode


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PODFACTS_LLM", "none")
    monkeypatch.setenv("PODFACTS_NER_MODEL", "none")
    return shutil.copytree(ROOT / "tests" / "data" / "format-1", tmp_path / "archive")


def voices(*arguments):
    return CliRunner().invoke(app, ["voices", *map(str, arguments)], catch_exceptions=False).stdout


def test_a_correction_waits_for_review_when_the_audio_differs_and_forgetting_is_final(home):
    log = home / "people" / "decisions.jsonl"
    (named,) = (entry for entry in map(json.loads, log.read_text().splitlines()) if entry["decision"] == "named")
    episode_id, sha256 = named["anchor"]["episode_id"], named["anchor"]["audio_sha256"]
    log.write_text(log.read_text().replace(sha256, "an earlier download"))
    assert "Alice Morgan" in voices("review")
    with pytest.raises(PodfactsError, match="either --drop"):
        voices("review", episode_id, "--keep", "--drop")

    voices("review", episode_id, "--keep")
    assert "No correction waits" in voices("review")
    listed = json.loads(voices("list", episode_id, "--json"))
    assert ("Alice Morgan", "correction", 1) in [(row["speaker"], row["method"], row["confidence"]) for row in listed]

    assert "Stored: forgot Alice Morgan." in voices("forget", "alice morgan")
    assert rows(home, "FROM turns WHERE 'Alice Morgan' IN (speaker, suggested_speaker)") == []
    assert rows(home, "FROM findings WHERE contains(reason, 'Alice Morgan')") == []
    with pytest.raises(PodfactsError, match="final"):
        voices("undo")


@pytest.mark.model
def test_a_folder_per_person_enrols_all_whose_recordings_are_theirs_alone(home, tmp_path):
    people, rttm = tmp_path / "people", ROOT / "tests" / "data" / "demo" / "repairs.rttm"
    for folder in ("Zoë_Fletcher", "Two People", "Nobody"):
        (people / folder).mkdir(parents=True)
        (people / folder / "notes.txt").write_text("Not a recording.")
    recording = decode(shutil.copyfile(DEMO / "repairs.opus", people / "Two People" / "talk.opus"))
    for line in map(str.split, rttm.read_text().splitlines()):
        if line[7] == "Tom_Fletcher":
            start_s, end_s = float(line[3]), float(line[3]) + float(line[4])
            wavfile.write(people / "Zoë_Fletcher" / f"{start_s}.wav", 16_000, recording.clip(start_s, end_s))

    with pytest.raises(PodfactsError, match=r"no recording in .*Nobody.* More than one person speaks in .*Two People"):
        voices("enroll", people)
    assert rows(home, "SELECT count(*) FROM voices WHERE 'Zoë Fletcher' IN (speaker, suggested_speaker)") == [(3,)]
