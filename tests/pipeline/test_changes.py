"""After a change, only what depends on it is made again."""

import dataclasses
import shutil

import duckdb
import pytest
from support import DEMO, SMALL_MODELS, podfacts, result_times, rows, stages_rewritten

from podfacts.assets import pipeline
from podfacts.assets.workspace import Workspace
from podfacts.core.archive import Archive
from podfacts.core.slots import DIARIZATION, TRANSCRIPT
from podfacts.orchestration.instance import open_instance
from podfacts.speech.identification.frames import FRAMES

pytestmark = pytest.mark.model

FACTS = "SELECT fact_id, speaker, statement FROM facts ORDER BY 1"


def voice_of(home, guid, name):
    sql = "SELECT voice FROM voices JOIN episodes USING (episode_id) WHERE guid = ? AND speaker = ?"
    return rows(home, sql, guid, name)[0][0]


def test_a_changed_prompt_outdates_only_its_own_stage(demo, monkeypatch):
    for name, value in SMALL_MODELS.items():
        monkeypatch.setenv(name, value)
    changed = [dataclasses.replace(each, version="new") if each.name == "facts" else each for each in pipeline.STAGES]
    monkeypatch.setattr(pipeline, "STAGES", changed)
    works = Workspace(Archive.open(demo)).episodes()
    assert [pipeline.outstanding(work, pipeline.stages_until("warehouse")) for work in works] == [["facts"]] * 3


def test_another_llm_reads_no_audio(copy):
    before = result_times(copy)
    podfacts(copy, "ingest", **SMALL_MODELS | {"PODFACTS_LLM": "none", "PODFACTS_NER_MODEL": "none"})
    assert {"facts"} <= stages_rewritten(copy, before) <= {"refinement", "verification", "facts"}


def test_auto_keeps_what_a_named_model_made(demo):
    works = Workspace(Archive.open(demo)).episodes()
    assert [pipeline.outstanding(work, pipeline.stages_until("warehouse")) for work in works] == [[]] * 3


def test_a_correction_renames_facts_without_extracting_them_again_and_can_be_undone(copy):
    before, facts = result_times(copy), rows(copy, FACTS)
    podfacts(copy, "voices", "name", "cables", voice_of(copy, "cables", "Alice Morgan"), "Zoë O'Neill")
    assert stages_rewritten(copy, before) == {"identification", "verification"}
    assert rows(copy, "SELECT count(*) > 0 FROM facts WHERE statement LIKE 'Zoë O''Neill %'") == [(True,)]
    assert podfacts(copy, "voices", "undo").stderr == ""
    assert rows(copy, FACTS) == facts


def test_an_enrolment_names_its_voice_everywhere_and_one_of_two_people_is_refused(copy):
    run = podfacts(copy, "voices", "enroll", "Ada King", DEMO / "lighthouses.opus", status=1, PODFACTS_DIARIZER="gmm")
    assert "More than one person" in run.stderr
    sample = ("--episode", "lighthouses", "--start", "12", "--end", "25")
    podfacts(copy, "voices", "enroll", "Nora Bennett", *sample, PODFACTS_DIARIZER="gmm")
    assert ("enrolment",) in rows(copy, "SELECT method FROM voices WHERE speaker = 'Nora Bennett'")


def test_names_are_only_suggested_while_their_verification_is_outstanding(copy):
    (verification,) = copy.glob("episodes/*cables*/verification.jsonl")
    verification.unlink()
    podfacts(copy, "add", DEMO / "cables.opus")
    in_cables = "FROM voices JOIN episodes USING (episode_id) WHERE guid = 'cables'"
    assert rows(copy, f"SELECT count(speaker), count(suggested_speaker) {in_cables}") == [(0, 3)]


def test_a_person_whom_the_feed_marks_as_away_is_disputed_and_only_suggested(tmp_path, demo):
    feed = shutil.copytree(DEMO, tmp_path / "show") / "feed.xml"
    home, settings = tmp_path / "home", SMALL_MODELS | {"PODFACTS_LLM": "none"}
    podfacts(home, "ingest", feed, "--until", "audio", **settings)
    for heard, folder in zip(sorted(demo.glob("episodes/*")), sorted(home.glob("episodes/*")), strict=True):
        for slot in (TRANSCRIPT, DIARIZATION, FRAMES):  # The recordings are the demo's, so no model need run again.
            shutil.copy(slot.path(heard), folder)
    podfacts(home, "ingest", feed, "--until", "refinement", **settings)
    assert set(rows(home, "SELECT status, verdict FROM episodes")) == {("partial", None)}
    assert rows(home, "SELECT count(DISTINCT speaker) FROM turns") == [(3,)]

    before = result_times(home)
    feed.write_text(
        feed.read_text().replace("With Nora away this week, Tom talks", "With Tom away this week, Nora talks")
    )
    run = podfacts(home, "ingest", feed, "--until", "verification", status=1, **settings)
    assert "Tom Fletcher" in run.stderr.splitlines()[-1]
    assert stages_rewritten(home, before).isdisjoint({"audio", "transcript", "diarization"})
    assert rows(home, "SELECT guid FROM episodes WHERE verdict = 'disputed'") == [("repairs",)]
    in_repairs = "FROM voices JOIN episodes USING (episode_id) WHERE guid = 'repairs'"
    assert set(rows(home, f"SELECT speaker, suggested_speaker {in_repairs}")) == {
        ("Alice Morgan", None),
        (None, "Tom Fletcher"),
    }


@pytest.mark.parametrize("content", [None, b"not a database", bytes(10_000_000)], ids=["deleted", "short", "zeroed"])
def test_a_lost_database_is_rebuilt_from_the_files(copy, content):
    before, facts, database = result_times(copy), rows(copy, FACTS), copy / "podfacts.duckdb"
    database.write_bytes(content) if content else database.unlink()
    podfacts(copy, "ingest", **SMALL_MODELS)
    assert rows(copy, FACTS) == facts
    assert stages_rewritten(copy, before) == set()


def test_publishing_keeps_the_users_own_tables_and_is_not_blocked_by_their_connection(copy):
    with duckdb.connect(copy / "podfacts.duckdb") as database:
        database.execute("CREATE TABLE notes AS SELECT 'mine' AS note")
        podfacts(copy, "add", DEMO / "cables.opus")
        assert database.execute("SELECT count(*) FROM episodes").fetchall() == [(3,)]
    assert rows(copy, "SELECT note, count(*) FROM notes, episodes GROUP BY 1") == [("mine", 4)]


def test_a_model_that_cannot_be_had_is_one_line_and_loses_nothing(copy, tmp_path):
    facts = rows(copy, FACTS)
    run = podfacts(copy, "ingest", status=1, **SMALL_MODELS | {"PODFACTS_ASR_MODEL": str(tmp_path / "missing")})
    assert len([line for line in run.stderr.splitlines() if "missing" in line]) == 1
    assert rows(copy, FACTS) == facts
    podfacts(copy, "ingest", **SMALL_MODELS)
    assert rows(copy, "SELECT DISTINCT status FROM episodes") == [("done",)]


def test_a_removed_episode_stays_out_and_a_removed_show_leaves_nothing_but_the_users_files(copy, demo):
    podfacts(copy, "remove", "repairs")
    podfacts(copy, "ingest", demo / "demo" / "feed.xml", **SMALL_MODELS)
    assert rows(copy, "SELECT DISTINCT guid FROM episodes FULL JOIN words USING (episode_id) ORDER BY 1") == [
        ("cables",),
        ("lighthouses",),
    ]
    podfacts(copy, "remove", "signals (podfacts demo)")
    assert rows(copy, "FROM people UNION ALL BY NAME FROM facts UNION ALL BY NAME FROM shows") == []
    assert list((copy / "episodes").iterdir()) == []
    assert (demo / "demo" / "repairs.opus").exists()
    with open_instance(Archive.open(copy)) as instance:
        assert instance.get_dynamic_partitions("episode") == []
