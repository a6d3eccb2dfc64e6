import os

import pytest
from hypothesis import settings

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
