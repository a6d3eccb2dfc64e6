import shutil

import pytest
from support import SMALL_MODELS, podfacts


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
