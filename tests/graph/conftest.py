from types import SimpleNamespace

import pytest
from typer.testing import CliRunner
from written_show import WordCounts, WrittenShow

from podfacts.graph import vectors
from podfacts.graph.search import codes
from podfacts.graph.warehouse import republishing


@pytest.fixture
def encoder(monkeypatch):
    encoder = WordCounts()
    for module in (codes, vectors):
        monkeypatch.setattr(module, "load_encoder", lambda model: encoder)
    return encoder


@pytest.fixture
def show(archive, encoder, monkeypatch):
    show = WrittenShow(archive)
    monkeypatch.setattr(republishing, "load_roster", lambda _: SimpleNamespace(names=show.people))
    return show


@pytest.fixture
def run():
    """What a command prints, run in this process."""
    from podfacts.app.cli import app

    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
