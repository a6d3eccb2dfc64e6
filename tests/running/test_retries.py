"""Which episodes are tried again, given up or withdrawn, and what `status` says of them. No model runs."""

import logging
import time

import dagster as dg
import pytest
import typer
from dagster._core.storage.sqlite_storage import DagsterSqliteStorage
from short_show import statuses

from podfacts.app.commands.ingest import ingest
from podfacts.app.commands.status import status
from podfacts.app.commands.withdraw import withdraw
from podfacts.assets import warehouse
from podfacts.assets.workspace import Workspace
from podfacts.core import failures
from podfacts.core.archive import Archive
from podfacts.core.errors import PodfactsError
from podfacts.core.settings import Settings
from podfacts.orchestration import capacity
from podfacts.orchestration.instance import open_instance
from podfacts.orchestration.pace import is_publication_due, time_left_s
from podfacts.orchestration.polling import wanted_episodes


def fails(*sources, **options):
    with pytest.raises(typer.Exit):
        ingest(list(sources), until="audio", **options)


def reported(capsys):
    capsys.readouterr()
    status()
    return capsys.readouterr().out


def test_a_lasting_fault_is_given_up_with_its_cause_until_asked_again(show, home, capsys):
    show.listed, show.missing = ["first"], {"first"}
    fails(show.feed)
    for _ in range(failures.MAX_ATTEMPTS - 1):
        assert "given up" not in reported(capsys)
        fails()
    ingest(until="audio")
    assert show.requests["first"] == failures.MAX_ATTEMPTS
    assert "404" in reported(capsys).partition("given up")[2]

    show.missing = set()
    ingest(until="audio", retry=True)
    assert statuses(home) == {"first": "partial"}


def test_the_schedule_waits_longer_after_each_failure_that_is_the_episodes_own(tmp_path, monkeypatch):
    def due_after(hours):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda now=time.time(): now + hours * 3600)  # noqa: B008
            return failures.read_failure(tmp_path, "audio").is_due

    for message in [failures.INTERRUPTED, "No space left on device: media.mp3"] * 5:
        failures.record_failure(tmp_path, "audio", message)
    waits = []
    for _ in range(failures.MAX_ATTEMPTS):
        failures.record_failure(tmp_path, "audio", "HTTP 503")
        waits.append(next((hours for hours in (0, 6, 48, 1000) if due_after(hours)), None))
    assert waits == [0, 0, 6, 48, None]


def test_withdrawn_episodes_keep_their_results_and_run_again_only_on_request(show, home, capsys):
    show.missing = {"first"}
    fails(show.feed)
    withdraw("first")
    assert [work.episode.guid for work in wanted_episodes(Workspace(Archive.open()))] == ["third", "second"]
    withdraw()
    ingest()
    assert statuses(home) == {"first": "listed", "second": "partial", "third": "partial"}
    assert "Withdrawn: 3 episodes" in reported(capsys)

    show.missing = set()
    ingest([show.feed], until="audio")
    assert set(statuses(home).values()) == {"partial"}
    assert "Withdrawn" not in reported(capsys)


def test_status_shows_a_dead_feed_and_a_failed_publication_until_they_pass(show, home, capsys, monkeypatch):
    def refuse(*_, **__):
        raise PodfactsError("The database cannot be replaced.")

    with monkeypatch.context() as patch, pytest.raises(PodfactsError, match=r"^The database cannot"):
        patch.setattr(warehouse, "publish", refuse)
        ingest([show.feed], until="cast", limit=1)
    assert "The database cannot be replaced." in reported(capsys)
    show.missing = {"feed"}
    fails()
    report = reported(capsys)
    assert "Shorts (the last 1 poll)" in report
    assert "cannot be replaced" not in report
    show.missing = set()
    ingest()
    assert "could not be read" not in reported(capsys)


def test_progress_reaches_the_terminal_and_dagsters_log(show, home, monkeypatch, caplog):
    from podfacts.assets import cast

    def slowly(source, read=cast.read_cast):
        logging.getLogger("podfacts.core.progress").info("Reading: 50%, about 1 min left")
        return read(source)

    monkeypatch.setattr(cast, "read_cast", slowly)
    monkeypatch.setattr(logging.getLogger("podfacts"), "propagate", True)
    with caplog.at_level(logging.INFO, "podfacts"):
        ingest([show.feed], until="cast", limit=2)
    assert "[2/2] second: cast" in caplog.text
    assert "about 1 min left" in caplog.text
    with open_instance(Archive.open()) as instance:
        run = instance.get_runs(dg.RunsFilter(job_name="process_episode"))[0]
        assert run.tags["podfacts/progress"] == "2/2"
        assert "Reading: 50%, about 1 min left" in [entry.user_message for entry in instance.all_logs(run.run_id)]


@pytest.mark.parametrize(
    ("cores", "memory_gb", "runs"), [(2, 4, 1), (64, 16, 1), (6, 256, 1), (16, 32, 3), (16, 99, 4)]
)
def test_concurrency_exhausts_neither_cores_nor_memory(cores, memory_gb, runs, monkeypatch):
    monkeypatch.setattr(capacity, "cores", lambda: cores)
    monkeypatch.setattr(capacity, "memory_gb", lambda: memory_gb)
    monkeypatch.setattr(capacity, "is_apple_silicon", lambda: False)
    monkeypatch.setenv("PATH", "")
    assert capacity.concurrency(Settings()) == runs
    assert runs * int(capacity.thread_limits(runs).get("OMP_NUM_THREADS", cores)) <= cores
    assert capacity.concurrency(Settings(concurrency=7)) == 7


def test_a_slow_publication_is_repeated_less_often():
    assert [is_publication_due(90, took_s) for took_s in (1, 10)] == [True, False]
    assert not is_publication_due(30, 0)


@pytest.mark.parametrize(
    ("starts_s", "at_once", "left_s"),
    [
        ([0, 500], 1, None),
        ([0, 500, 560], 1, 8 * 60),
        ([0, 0, 500, 500], 2, None),
        ([0, 0, 500, 500, 560, 560], 2, 3 * 60),
    ],
)
def test_the_time_left_counts_neither_loading_the_models_nor_half_a_round(starts_s, at_once, left_s):
    assert time_left_s(starts_s, at_once, total=10) == left_s


def test_history_in_dagsters_own_layout_stays_in_use(archive):
    earlier = DagsterSqliteStorage.from_local(str(archive.dagster_home))
    earlier.event_log_storage.add_dynamic_partitions("episode", ["stored"])
    with open_instance(archive) as instance:
        assert instance.get_dynamic_partitions("episode") == ["stored"]
