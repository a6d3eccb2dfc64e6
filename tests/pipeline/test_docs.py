"""The commands, queries and code in the docs run as printed, on the demo show."""

import re
import shlex
import shutil
import wave
from pathlib import Path

import pytest
import typer
from support import ROOT, SMALL_MODELS, rows
from typer.testing import CliRunner

from podfacts.app.cli import app
from podfacts.core.settings import load_layers

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These run until they are stopped, or are the fixture itself. Each has a test of its own.
ONLY_PARSED = {"demo", "ui", "serve", "mcp", "worker"}
INTERVIEW = "WEBVTT\n\n00:00.000 --> 00:04.000\n<v Ann Lee>The harbour wall was rebuilt in {}.\n"


def blocks(page, language):
    return re.findall(rf"```(?:{language})\n(.*?)```", page.read_text("utf-8"), re.S)


def commands(page):
    """The variables and the arguments of each `podfacts` command."""
    for line in "".join(blocks(page, "sh|console")).splitlines():
        if match := re.fullmatch(r"(?:\$ )?((?:\w+=\S+ )*)(?:uv run (?:--\S+ )*)?podfacts (.*)", line):
            yield dict(each.split("=") for each in match[1].split()), shlex.split(match[2], comments=True)


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """What the examples take for granted."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests" / "data" / "demo", "references")
    Path("speakers.csv").write_text("speaker,role\nNora Bennett,host\nTom Fletcher,host\nAlice Morgan,guest\n")
    Path("interview.vtt").write_text(INTERVIEW.format(1990))
    Path("transcripts").mkdir()
    Path("transcripts/second.vtt").write_text(INTERVIEW.format(2010))
    Path("recordings").mkdir()
    with wave.open("recordings/silence.wav", "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(bytes(32_000))


@pytest.mark.model
@pytest.mark.parametrize("page", [page for page in PAGES if any(commands(page))], ids=lambda page: page.stem)
def test_every_command_succeeds(page, demo, copy, users_files):
    for variables, arguments in commands(page):
        if arguments[0] in ONLY_PARSED or page.stem == "benchmarks":
            command = typer.main.get_command(app).commands[arguments[0]]
            assert command.make_context(arguments[0], arguments[1:])
            continue
        arguments = [str(demo / "demo" / "feed.xml") if each.endswith("feed.xml") else each for each in arguments]
        result = CliRunner().invoke(app, arguments, env=SMALL_MODELS | variables | {"PODFACTS_HOME": str(copy)})
        assert result.exit_code == 0, (arguments, result.output, result.exception)


@pytest.mark.model
def test_every_query_runs_and_those_of_the_cookbook_find_rows(demo):
    found = {(page.stem, sql): rows(demo, sql) for page in PAGES for sql in blocks(page, "sql")}
    cookbook = {sql: result for (page, sql), result in found.items() if page == "querying"}
    assert len(cookbook) >= 10
    assert [sql for sql, result in cookbook.items() if not result] == []


@pytest.mark.model
def test_the_python_example_prints_a_quote(demo, monkeypatch, capsys):
    monkeypatch.setenv("PODFACTS_HOME", str(demo))
    (code,) = blocks(ROOT / "docs" / "querying.md", "python")
    exec(code, {})
    assert "Alice Morgan said" in capsys.readouterr().out


@pytest.mark.parametrize("example", [block for page in PAGES for block in blocks(page, "toml")])
def test_every_example_of_settings_sets_something(archive, example):
    archive.settings_file.write_text(example, "utf-8")
    layers = load_layers(archive)
    assert layers.archive or layers.shows


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_between_pages_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], anchor
