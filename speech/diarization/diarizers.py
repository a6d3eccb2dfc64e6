"""Choosing and loading a diarizer."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from ...core.archive import Archive
from ...core.models import choose, fetch
from ...core.records.base import Span
from ...core.records.speech import Diarization, SpeakerCount, Voiceprint
from ..recording import Recording

DIARIZATION_VERSION = 1

GMM = "gmm"
COMMUNITY = "pyannote/speaker-diarization-community-1"
_ADVICE = (
    f"For better voices and overlap, accept the terms at https://huggingface.co/{COMMUNITY}, set HF_TOKEN, "
    f'and put diarizer = "{COMMUNITY}" in podfacts.toml, because this choice is kept.'
)


class Diarizer(Protocol):
    embedding_model: str | None  # Stands for the weights behind the voiceprints. None where there are none.

    def diarize(self, recording: Recording, count: SpeakerCount) -> Diarization: ...

    def voiceprints(self, recording: Recording, spans: Sequence[Span]) -> tuple[Voiceprint, ...]:
        """Voiceprints of the one person who speaks in `spans`."""
        ...


def choose_diarizer(archive: Archive, setting: str) -> str:
    return choose(archive, "diarization", setting, lambda: (COMMUNITY, GMM), _obtain, _ADVICE)


@cache
def load_diarizer(model: str) -> Diarizer:
    """`model` is "gmm", or the hub id or folder of a pyannote pipeline."""
    if model == GMM:
        from .gmm import GmmDiarizer

        return GmmDiarizer()
    folder = _fetch_pipeline(model)

    from .neural.diarizer import NeuralDiarizer

    return NeuralDiarizer.load(model, folder)


def _obtain(model: str) -> None:
    if model != GMM:
        _fetch_pipeline(model)


def _fetch_pipeline(model: str) -> Path:
    # A gated repository lists its files and refuses only their download, so one small file goes first.
    fetch(model, ["config.yaml"])
    return fetch(model, ["*.yaml", "*.bin", "*.npz", "*.onnx"])
