"""Commands that need no model."""

import json
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pytest
from support import DEMO, podfacts, rows

from podfacts.app.options import seconds
from podfacts.app.terminal import print_result, print_table
from podfacts.core.errors import PodfactsError
from podfacts.graph.warehouse.queries import Result


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.xml", None, "does not exist"),
        ("page.xml", "<html><body>Hello</body></html>", "not a"),
        ("episode.mp3", "words, not sound", "audio"),
    ],
)
def test_a_bad_source_gets_one_line_and_stores_nothing(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_text(content)
    (line,) = podfacts(tmp_path / "home", "ingest", tmp_path / name, status=1).stderr.splitlines()
    assert name in line
    assert cause in line
    assert list((tmp_path / "home" / "shows").iterdir()) == []


@pytest.mark.parametrize(("variable", "value"), [("PODFACTS_SPEAKERS", "two"), ("PODFACTS_SCHEDULE", "often")])
def test_a_bad_setting_gets_one_line(tmp_path, variable, value):
    (line,) = podfacts(tmp_path, "ingest", DEMO / "feed.xml", status=1, **{variable: value}).stderr.splitlines()
    assert value in line


def test_add_lists_a_back_catalogue_that_runs_only_on_request(tmp_path):
    podfacts(tmp_path, "add", DEMO / "feed.xml")
    podfacts(tmp_path, "ingest")
    assert rows(tmp_path, "SELECT status, count(*) FROM episodes GROUP BY 1") == [("listed", 3)]

    podfacts(tmp_path, "ingest", DEMO / "feed.xml", "--until", "cast", "--since", "2026-10-12", "--limit", "5")
    assert rows(tmp_path, "SELECT guid FROM episodes WHERE status = 'partial' ORDER BY 1") == [
        ("cables",),
        ("repairs",),
    ]
    assert rows(tmp_path, "SELECT name FROM feed_cast WHERE role = 'absent'") == [("Nora Bennett",)]
    podfacts(tmp_path, "ingest")
    assert rows(tmp_path, "SELECT DISTINCT stage FROM results") == [("cast",)]


def test_the_demo_keeps_out_of_an_archive_that_holds_a_real_show(archive, tmp_path, monkeypatch):
    from podfacts.app.commands import demo
    from podfacts.feeds.subscriptions import subscribe

    monkeypatch.setattr(demo, "user_data_path", lambda *_, **__: tmp_path / "own")
    assert demo.demo_archive() == archive
    subscribe(archive, str(DEMO / "cables.opus"))
    assert demo.demo_archive().home == tmp_path / "own"


def test_help_loads_neither_dagster_nor_a_model_library():
    code = "import sys, podfacts.app.cli; print({'dagster', 'torch', 'numpy', 'duckdb', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True).strip() == "set()"


def test_text_from_a_feed_is_printed_as_text(capsys):
    print_table(["[bold]title"], [["[/red]\x1b[2J:smile:"]])
    printed = capsys.readouterr().out
    assert "[bold]title" in printed
    assert "[/red][2J:smile:" in printed


def test_times_are_read_as_people_write_them():
    assert [seconds(time) for time in ("83.5", "1:23.5", "1:02:03")] == [83.5, 83.5, 3723]
    with pytest.raises(PodfactsError, match="not a time"):
        seconds("-1")


def test_a_show_with_a_bad_setting_holds_up_no_other_and_a_stray_section_is_named(tmp_path):
    (tmp_path / "podfacts.toml").write_text(
        'diarizer = "gmm"\n[shows."signals (podfacts demo)"]\ndiarizer = "/missing"\n[shows.typo]\nspeakers = 2'
    )
    run = podfacts(tmp_path, "ingest", DEMO / "feed.xml", DEMO / "cables.opus", "--until", "diarization", status=1)
    assert '[shows."typo"]' in run.stderr
    statuses = "SELECT list(status ORDER BY status) FROM episodes GROUP BY show_id ORDER BY 1"
    assert rows(tmp_path, statuses) == [(["failed", "failed", "partial"],), (["partial"],)]


def test_json_keeps_every_column_and_stays_valid(capsys):
    print_result(Result(["a", "a", "b"], [(float("nan"), {date(2026, 1, 2): 1}, Decimal("1.5"))]), as_json=True)
    assert json.loads(capsys.readouterr().out) == [{"a": None, "a_1": {"2026-01-02": 1}, "b": 1.5}]
