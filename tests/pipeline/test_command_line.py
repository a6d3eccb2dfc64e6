"""Help, completion, hints and Ctrl-C."""

import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
from support import ROOT
from typer.testing import CliRunner

from podfacts.app.cli import app
from podfacts.app.options import find_episode
from podfacts.app.terminal import print_table
from podfacts.core.archive import Archive
from podfacts.core.errors import PodfactsError


@pytest.fixture
def stored(tmp_path):
    return Archive.open(shutil.copytree(ROOT / "tests" / "data" / "format-1", tmp_path / "archive"))


def completions(line):
    words = {"COMP_WORDS": line, "COMP_CWORD": str(line.count(" ")), "_PODFACTS_COMPLETE": "complete_bash"}
    return CliRunner().invoke(app, env=words, prog_name="podfacts", catch_exceptions=False).stdout.split()


def test_the_version_is_the_packages():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"podfacts {version('podfacts')}\n"


@pytest.mark.parametrize("group", [[], ["voices"], ["entities"]])
def test_no_summary_of_a_command_is_cut_short(group):
    commands = CliRunner().invoke(app, [*group, "-h"]).stdout.partition("Commands:")[2]
    assert commands
    assert "..." not in commands


def test_the_shell_completes_episodes_and_people(stored):
    assert find_episode(stored, "cables").episode_id in completions("podfacts voices name sig")
    assert completions("podfacts voices forget ali") == ["alice-morgan"]


def test_completion_without_an_archive_offers_nothing_and_makes_none():
    assert completions("podfacts voices name sig") == completions("podfacts voices forget ali") == []
    assert not Archive.at().home.exists()


@pytest.mark.parametrize("typed", ["under the", "cabels under the ocean"])
def test_a_mistyped_episode_is_not_acted_on_but_its_title_is_offered(stored, typed):
    with pytest.raises(PodfactsError, match='Did you mean "Cables under the ocean"'):
        find_episode(stored, typed)


@pytest.mark.parametrize(("width", "second_line"), [(80, "───"), (20, "speaker   Alice Morgan")])
def test_columns_that_a_terminal_cannot_hold_go_one_below_the_other(width, second_line, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "xterm")
    print_table(["title", "speaker"], [["Cables under the ocean", "Alice Morgan"]])
    assert capsys.readouterr().out.splitlines()[1].startswith(second_line)


def test_ctrl_c_ends_a_command_while_a_thread_is_still_at_work():
    code = """
import threading
from podfacts.app.cli import app, main

@app.command()
def busy():
    threading.Thread(target=threading.Event().wait).start()
    print("begun", end="")
    raise KeyboardInterrupt

main()
"""
    done = subprocess.run([sys.executable, "-P", "-c", code, "busy"], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (130, "begun")
