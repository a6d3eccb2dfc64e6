import os
import shutil

import pytest
from hypothesis import settings
from support import SMALL_MODELS, podfacts

from podfacts.core.archive import Archive

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_user_settings(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PODFACTS_") and name != "PODFACTS_CACHE"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PODFACTS_HOME", str(tmp_path / "archive"))


@pytest.fixture
def archive(no_user_settings):
    return Archive.open()


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    home = tmp_path_factory.mktemp("demo") / "archive"
    return home, podfacts(home, "demo", **SMALL_MODELS)


@pytest.fixture
def demo(demo_run):
    """The ingested demo show. Not to be changed."""
    return demo_run[0]


@pytest.fixture
def copy(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "moved archive's folder")
