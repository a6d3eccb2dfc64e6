"""The whole pipeline on real models, through the real command."""

import csv
import json

import pytest
from support import SMALL_MODELS, podfacts, result_times, rows, stages_rewritten, true_speaker

import podfacts as api

pytestmark = pytest.mark.model

PEOPLE = {"Alice Morgan", "Nora Bennett", "Tom Fletcher"}


def test_the_demo_finds_facts_names_most_and_misnames_none(demo):
    facts = rows(demo, "SELECT guid, (start_s + end_s) / 2, speaker FROM facts JOIN episodes USING (episode_id)")
    named = [(speaker, true_speaker(guid, middle_s)) for guid, middle_s, speaker in facts if speaker]
    assert len(facts) >= 10
    assert len(named) >= 0.8 * len(facts)
    assert all(speaker == truth for speaker, truth in named)


def test_each_person_is_recognised_beyond_their_introduction(demo):
    heard = dict(rows(demo, "SELECT speaker, count(DISTINCT episode_id) FROM turns WHERE speaker NOT NULL GROUP BY 1"))
    assert heard.keys() == PEOPLE
    assert min(heard.values()) >= 2
    assert set(rows(demo, "SELECT status, verdict FROM episodes")) == {("done", "verified")}


def test_the_demo_shows_progress_then_facts_then_what_to_try(demo_run):
    _, run = demo_run
    assert "synthetic" in run.stderr
    assert "[3/3" in run.stderr
    assert all(f"[naming {number}/3" in run.stderr for number in (1, 2, 3))
    assert run.stdout.index("Alice Morgan") < run.stdout.index("What to try next")


def test_every_quote_is_verbatim_and_inside_its_turn(demo):
    sound = "contains(t.text, quote) AND f.start_s >= t.start_s AND f.end_s <= t.end_s AND statement NOT LIKE '%{%'"
    assert rows(demo, f"SELECT DISTINCT {sound} FROM facts f LEFT JOIN turns t USING (turn_id)") == [(True,)]


def test_every_table_and_column_has_a_comment(demo):
    assert rows(demo, "FROM duckdb_tables() WHERE schema_name = 'main' AND comment IS NULL") == []
    assert rows(demo, """FROM duckdb_columns() c SEMI JOIN duckdb_tables() USING (table_oid)
                         WHERE schema_name = 'main' AND c.comment IS NULL""") == []  # fmt: skip


def test_the_graph_ties_people_to_facts_and_entities_with_their_quotes(demo):
    graph = api.load_graph(demo)
    labels = dict(graph.nodes(data="label"))
    said = [(labels[source], data) for source, _, data in graph.edges(data=True) if data["predicate"] == "said"]
    assert len(said) == rows(demo, "SELECT count(*) FROM facts")[0][0]
    assert {speaker for speaker, _ in said} >= PEOPLE
    assert all(data["quote"] for _, data in said)
    assert rows(demo, "SELECT count(*) > 0 FROM relations") == [(True,)]
    near = api.load_graph(demo, around="scotland")
    assert "Tom Fletcher" in dict(near.nodes(data="label")).values()
    assert len(near) < len(graph)


def test_a_second_demo_or_ingest_makes_nothing_again(demo):
    before, published = result_times(demo), (demo / "podfacts.duckdb").stat().st_mtime_ns
    for command in ("demo", "ingest"):
        podfacts(demo, command, **SMALL_MODELS, HF_HUB_OFFLINE="1")
    assert stages_rewritten(demo, before) == set()
    assert (demo / "podfacts.duckdb").stat().st_mtime_ns == published


def test_sql_search_and_status_answer_from_the_archive(demo):
    sql = "SELECT speaker, '=1+1' AS formula FROM voices GROUP BY ALL ORDER BY 1 LIMIT 1"
    assert json.loads(podfacts(demo, "sql", sql, "--json").stdout) == [{"speaker": "Alice Morgan", "formula": "=1+1"}]
    assert list(csv.reader(podfacts(demo, "sql", sql, "--csv").stdout.splitlines()))[1] == ["Alice Morgan", "'=1+1"]
    hits = json.loads(podfacts(demo, "search", "CABLE", "--speaker", "alice", "--json").stdout)
    assert hits
    assert all(hit["speaker"] == "Alice Morgan" and "cable" in hit["quote"].lower() for hit in hits)
    assert "verified: 3" in podfacts(demo, "status").stdout
    assert "read-only" in podfacts(demo, "sql", "DROP TABLE facts", status=1).stderr
