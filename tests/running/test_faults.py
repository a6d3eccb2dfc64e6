"""After any fault the next `ingest` finishes, repeats no finished work and gives the rows of an undisturbed one."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter

import duckdb
import pytest
from short_show import all_rows, statuses, wait_for
from support import PODFACTS, ROOT, environment, podfacts, result_times

from podfacts.app.commands.ingest import ingest
from podfacts.app.commands.withdraw import withdraw
from podfacts.core.archive import Archive
from podfacts.core.slots import EPISODE_SLOTS
from podfacts.orchestration.instance import open_instance
from podfacts.orchestration.runs import unfinished_runs

pytestmark = [pytest.mark.model, pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")]

RESULTS = [slot.file_name for slot in EPISODE_SLOTS]


def with_faults(home, feed, fault, names):
    command = [sys.executable, "-P", ROOT / "tests" / "faulty_ingest.py", feed, fault, *names]
    done = subprocess.run(command, env=environment(home), capture_output=True, text=True, timeout=900, check=True)
    assert "Traceback" not in done.stderr, done.stderr
    events = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    faults, stored, exits = ([each[key] for each in events if key in each] for key in ("fault", "stored", "exit"))
    assert sorted(faults) == sorted(names)
    assert set(Counter(path for path in stored if path.rpartition("/")[2] in RESULTS).values()) == {1}
    return exits, done.stderr


def start_ingest(home, *arguments):
    return subprocess.Popen([*PODFACTS, "ingest", *arguments], env=environment(home), stderr=subprocess.PIPE, text=True)


def test_killed_at_every_stage_and_while_publishing(undisturbed, show, home):
    names = [*RESULTS, "roster.msgpack", "podfacts.duckdb", "published.json"]
    exits, _ = with_faults(home, show.feed, "kill", names)
    assert exits == [-signal.SIGKILL] * len(names) + [0]
    assert all_rows(home) == undisturbed
    with open_instance(Archive.open()) as instance:
        assert unfinished_runs(instance) == []
    assert list(home.glob("episodes/**/.*.partial")) == []


def test_a_full_disk_stops_it_with_one_line(undisturbed, show, home):
    exits, errors = with_faults(home, show.feed, "full", ["media.wav", "podfacts.duckdb"])
    assert exits == [1, 1, 0]
    assert sum("No space left on device" in line for line in errors.splitlines()) == 2
    assert all_rows(home) == undisturbed


def test_two_at_once_while_a_reader_holds_the_database(undisturbed, show, home):
    ingest([show.feed], until="cast")
    with duckdb.connect(home / "podfacts.duckdb", read_only=True) as reader:
        both = [start_ingest(home, show.feed) for _ in range(2)]
        logs = [process.communicate(timeout=900)[1] for process in both]
        assert reader.execute("SELECT count(*) FROM words").fetchall() == [(0,)]
    assert [process.returncode for process in both] == [0, 0], logs
    assert sorted(log.count("transcript, diarization") for log in logs) == [0, 3]
    assert [show.requests[guid] for guid in show.listed] == [1, 1, 1]
    assert all_rows(home) == undisturbed


def test_the_next_episode_is_fetched_ahead_and_ctrl_c_does_not_wait_for_it(undisturbed, show, home):
    show.stalled = {"second"}
    process = start_ingest(home, show.feed)
    wait_for(lambda: show.requests["second"], 1)
    assert list(home.glob("episodes/*/diarization.jsonl")) == []
    wait_for(lambda: len(list(home.glob("episodes/*/diarization.jsonl"))), 1)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0

    show.stalled, before = set(), result_times(home)
    ingest()
    assert before.items() <= result_times(home).items()
    assert all_rows(home) == undisturbed


def test_a_moved_archive_without_its_database_and_history_is_rebuilt(undisturbed, undisturbed_home, show, tmp_path):
    home = shutil.copytree(undisturbed_home, tmp_path / "archive")
    before = result_times(home)
    (home / "podfacts.duckdb").unlink()
    shutil.rmtree(home / "dagster")
    ingest()
    assert result_times(home) == before
    assert all_rows(home) == undisturbed
    with duckdb.connect(home / "podfacts.duckdb"):
        assert "3 episodes in" in podfacts(home, "ingest").stdout


def test_a_newer_format_is_refused_and_left_alone(show, home):
    (home / "archive.json").write_text('{"format_version": 2, "later": true}')
    (line,) = podfacts(home, "ingest", show.feed, status=1).stderr.splitlines()
    assert "format 2" in line
    assert sorted(path.name for path in home.iterdir()) == ["archive.json", "podfacts.toml"]


def test_with_two_runs_at_a_time_a_stalled_episode_holds_up_no_other(show, home):
    show.stalled = {"third"}
    command = [*PODFACTS, "ingest", show.feed, "--until", "audio"]
    process = subprocess.Popen(command, env=environment(home, PODFACTS_CONCURRENCY="2"))
    wait_for(lambda: len(list(home.glob("episodes/*/audio.jsonl"))), 2)
    show.stalled = set()
    assert process.wait(900) == 0
    assert list(statuses(home).values()) == ["partial"] * 3


def test_withdrawing_stops_the_episode_that_an_ingest_is_at_and_no_other(show, home):
    show.stalled = {"third"}
    process = start_ingest(home, show.feed, "--until", "audio")
    wait_for(lambda: show.requests["third"], 1)
    withdraw("third")
    assert "Traceback" not in process.communicate(timeout=300)[1]
    assert (process.returncode, statuses(home)) == (0, {"first": "partial", "second": "partial", "third": "listed"})
