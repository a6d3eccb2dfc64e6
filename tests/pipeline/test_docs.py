"""The queries and code in the docs run as printed."""

import re

import pytest
from support import ROOT, rows

pytestmark = pytest.mark.model


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "querying.md").read_text("utf-8"), re.S)


def test_every_query_finds_rows_in_the_demo(demo):
    readme = re.findall(r'podfacts sql "(.*?)"', (ROOT / "README.md").read_text("utf-8"), re.S)
    assert readme
    assert [sql for sql in [*readme, *blocks("sql")] if not rows(demo, sql)] == []


def test_the_python_example_prints_a_quote(demo, monkeypatch, capsys):
    monkeypatch.setenv("PODFACTS_HOME", str(demo))
    (code,) = blocks("python")
    exec(code, {})
    assert "Alice Morgan said" in capsys.readouterr().out
