"""Transcripts through Dagster to the tables, and out again."""

import pytest
from support import rows

from podfacts.app.commands.ingest import ingest
from podfacts.app.commands.remove import remove
from podfacts.assets.workspace import Workspace
from podfacts.orchestration.ingestion import open_ingestion
from podfacts.orchestration.instance import open_instance
from podfacts.speech.identification.corrections import name_voice, reassign

from .documents import subtitles

TIDES = subtitles(
    "<v Ann Lee>I think that the harbour of Dover needs a higher wall against the spring tides.",
    "<v Speaker 2>Really?",
    "<v Zebulon Quill>It does.",
    "<v Ann Lee>Yes.",
)
BRIDGES = subtitles("ANN LEE: Über die Größe der Brücke streiten wir später.", "Sprecher 2: Das sagt auch die Stadt.")


@pytest.fixture(autouse=True)
def no_models(monkeypatch):
    for role in ("LLM", "NER_MODEL", "VECTOR_MODEL"):
        monkeypatch.setenv(f"PODFACTS_{role}", "none")
    monkeypatch.setenv("PODFACTS_ASR_MODEL", "never/loaded")
    monkeypatch.setenv("PODFACTS_CONCURRENCY", "1")


def test_transcripts_give_names_and_facts_take_corrections_and_can_be_removed(archive, tmp_path):
    (folder := tmp_path / "talks").mkdir()
    (folder / "tides.vtt").write_text(TIDES, "utf-8")
    (folder / "bridges.srt").write_text(BRIDGES, "utf-8")
    ingest([str(folder)])

    def speakers(title):
        sql = "SELECT speaker FROM turns JOIN episodes USING (episode_id) WHERE title = ? ORDER BY start_s"
        return [speaker for (speaker,) in rows(archive.home, sql, title)]

    assert (speakers("tides"), speakers("bridges")) == (
        ["Ann Lee", None, "Zebulon Quill", "Ann Lee"],
        ["Ann Lee", None],
    )
    assert rows(archive.home, "SELECT DISTINCT speaker_id FROM turns WHERE speaker = 'Ann Lee'") == [("ann-lee",)]
    assert rows(archive.home, "SELECT language, status FROM episodes ORDER BY 1") == [("de", "done"), ("en", "done")]
    assert rows(archive.home, "SELECT speaker FROM facts WHERE quote LIKE '%Dover%'") == [("Ann Lee",)]

    ids = dict(rows(archive.home, "SELECT title, episode_id FROM episodes"))
    name_voice(archive, ids["tides"], "SPEAKER_01", "Bo Lind")
    reassign(archive, ids["tides"], 6, 8, "Bo Lind")
    with open_ingestion(archive) as ingestion:
        ingestion.apply_decisions()
    assert speakers("tides") == ["Ann Lee", "Bo Lind", "Zebulon Quill", "Bo Lind"]
    assert speakers("bridges") == ["Ann Lee", None]

    remove("tides")
    ingest()
    tables = rows(
        archive.home, "SELECT schema_name || '.' || table_name FROM duckdb_columns WHERE column_name = 'episode_id'"
    )
    left = {key for (table,) in tables for (key,) in rows(archive.home, f"SELECT DISTINCT episode_id FROM {table}")}
    assert left - {None} == {ids["bridges"]} == {path.name for path in (archive.home / "episodes").iterdir()}
    assert [person.name for person in Workspace(archive).roster.people] == ["Ann Lee"]
    with open_instance(archive) as instance:
        assert instance.get_dynamic_partitions("episode") == [ids["bridges"]]
        assert ids["tides"] not in {run.tags.get("dagster/partition") for run in instance.get_runs()}
    assert (folder / "tides.vtt").read_text("utf-8") == TIDES

    remove("talks", keep_listed=True)
    assert rows(archive.home, "SELECT title, status FROM episodes") == [("bridges", "listed")]
