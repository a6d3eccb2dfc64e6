import os
import pickle
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings
from support import SMALL_MODELS, podfacts

from podfacts.core.archive import Archive

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The processes of a run share the cores, and inherit this."""
    if config.getoption("numprocesses"):
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LOKY_MAX_CPU_COUNT="1")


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
    """Made once for all the processes of a test run."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "demo"
    with FileLock(f"{folder}.lock"):
        if not (folder / "run").exists():
            run = podfacts(folder / "archive", "demo", **SMALL_MODELS)
            (folder / "run").write_bytes(pickle.dumps(run))
    return folder / "archive", pickle.loads((folder / "run").read_bytes())


@pytest.fixture
def demo(demo_run):
    """The ingested demo show. Not to be changed."""
    return demo_run[0]


@pytest.fixture
def copy(demo, tmp_path):
    return shutil.copytree(demo, tmp_path / "moved archive's folder")
