import logging
import subprocess
import sys

from podfacts.core.errors import ModelRefusedError
from podfacts.speech.diarization import diarizers


def test_auto_takes_gmm_and_says_how_to_do_better_when_the_hub_refuses(archive, monkeypatch, caplog):
    def refuse(model, patterns):
        raise ModelRefusedError(model)

    monkeypatch.setattr(diarizers, "fetch", refuse)
    with caplog.at_level(logging.INFO):
        assert diarizers.choose_diarizer(archive, "auto") == "gmm"
    (line,) = caplog.messages
    assert all(advice in line for advice in ("accept the terms", "HF_TOKEN", "podfacts.toml"))


def test_auto_takes_pyannote_when_it_can_be_had(archive, monkeypatch, tmp_path):
    monkeypatch.setattr(diarizers, "fetch", lambda model, patterns: tmp_path)
    assert diarizers.choose_diarizer(archive, "auto") == diarizers.COMMUNITY


def test_the_built_in_diarizer_loads_without_torch():
    script = (
        "import sys; from podfacts.speech.diarization.diarizers import load_diarizer; "
        "load_diarizer('gmm'); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-P", "-c", script]).returncode == 0
