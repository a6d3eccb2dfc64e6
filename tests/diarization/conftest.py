import os
import runpy
import subprocess
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from support import DEMO, ROOT

from podfacts.core.files import file_sha256
from podfacts.core.models import converted
from podfacts.speech.decoding import decode

STANDIN_SCRIPT = ROOT / "benchmarks" / "standin.py"


@pytest.fixture(scope="session")
def episode():
    """A demo episode by name, with its true (start_s, end_s, person) turns."""

    @cache
    def load(name):
        lines = (ROOT / "tests" / "data" / "demo" / f"{name}.rttm").read_text().splitlines()
        turns = [(float(row[3]), float(row[3]) + float(row[4]), row[7]) for row in map(str.split, lines)]
        return decode(DEMO / f"{name}.opus"), turns

    return load


@pytest.fixture(scope="session")
def speech_of(episode):
    """All that one person says in the first episode."""
    recording, turns = episode("lighthouses")
    return lambda name: np.concatenate([recording.clip(a, b) for a, b, person in turns if person.startswith(name)])


@pytest.fixture(scope="session")
def confusion():
    """The share of the diarized speech that lies outside the turns of its voice's main person."""

    def measure(diarization, turns):
        people = sorted({person for _, _, person in turns})
        shared = np.zeros((len(diarization.voices), len(people)))
        for speech in diarization.exclusive:
            for start_s, end_s, person in turns:
                overlap_s = max(0, min(end_s, speech.end_s) - max(start_s, speech.start_s))
                shared[diarization.voices.index(speech.voice), people.index(person)] += overlap_s
        return 1 - shared.max(axis=1).sum() / shared.sum()

    return measure


@pytest.fixture(scope="session")
def pipelines(tmp_path_factory):
    """Folders of pyannote pipelines with stand-in weights, which are fetched once per machine."""
    script = runpy.run_path(str(STANDIN_SCRIPT))
    try:
        weights = converted(f"standin-{file_sha256(STANDIN_SCRIPT)[:8]}", "tests", script["fetch_weights"])
    except subprocess.CalledProcessError:
        if os.environ.get("CI"):
            raise
        pytest.skip("pip could not download the stand-in weights")
    folders = SimpleNamespace(standin=tmp_path_factory.mktemp("standin"), community=tmp_path_factory.mktemp("shape"))
    script["write_standin"](folders.standin, weights)
    script["write_community_shape"](folders.community, weights)
    return folders
