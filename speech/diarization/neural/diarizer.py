"""Diarization with a pyannote pipeline's own models and clustering."""

import hashlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from msgspec.structs import replace
from pyannote.audio import Pipeline
from pyannote.audio.pipelines import SpeakerDiarization
from pyannote.audio.utils.reproducibility import fix_reproducibility

from ....core.errors import PodfactsError
from ....core.files import digest, file_sha256
from ....core.machine import cores
from ....core.records.base import Span
from ....core.records.speech import Diarization, SpeakerCount, Voiceprint
from ...recording import Recording
from ..channels import follow_channels
from ..labels import to_diarization
from ..music import without_music
from .clustering import cluster, vote
from .embeddings import exact_embeddings
from .segmentation import segment, share_filters
from .self_check import may_share_trunk
from .sharpening import sharpen
from .trunk import shared_trunk_embeddings
from .voiceprints import enrol_voiceprints, pick_voiceprints

_USUAL_STEP = 0.1


@dataclass
class NeuralDiarizer:
    pipeline: Any  # pyannote's SpeakerDiarization, whose parts are private and untyped.
    embedding_model: str | None

    @classmethod
    def load(cls, model: str, folder: Path) -> "NeuralDiarizer":
        pipeline = _load_pipeline(model, folder)
        embedding_model = _weights_identity(pipeline._embedding)
        device = best_device()
        if device.type == "cpu":  # A GPU gains little, and Apple's refuses so long a convolution before macOS 15.1.
            share_filters(pipeline)
        pipeline.to(device)
        fix_reproducibility(pipeline.device)
        return cls(pipeline, embedding_model)

    def diarize(self, recording: Recording, count: SpeakerCount) -> Diarization:
        torch.set_num_threads(cores())
        pipeline = self.pipeline
        windows = segment(pipeline, recording.samples)
        identity = digest(self.embedding_model, pipeline.segmentation_step, pipeline.parameters(instantiated=True))
        embed = shared_trunk_embeddings if may_share_trunk(pipeline, identity, windows) else exact_embeddings
        embeddings = embed(pipeline, windows)
        labels = vote(pipeline, windows, cluster(pipeline, windows, embeddings, count))
        labels = without_music(labels, recording)
        if pipeline.segmentation_step > _USUAL_STEP:
            labels = sharpen(labels, recording)
        labels = follow_channels(labels, recording.channel_power, count)
        voiceprints = pick_voiceprints(windows, embeddings, labels)
        return replace(to_diarization(labels, count), voiceprints=voiceprints, embedding_model=self.embedding_model)

    def voiceprints(self, recording: Recording, spans: Sequence[Span]) -> tuple[Voiceprint, ...]:
        return enrol_voiceprints(self.pipeline, recording, spans)


def _load_pipeline(model: str, folder: Path) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            pipeline: Any = Pipeline.from_pretrained(folder)
    except Exception as error:  # A configuration can name any class, so anything can be raised.
        reason = str(error).strip().partition("\n")[0]
        raise PodfactsError(f"The diarizer {model} does not load as a pyannote pipeline: {reason}") from error
    if not issubclass(type(pipeline), SpeakerDiarization) or not pipeline._segmentation.model.specifications.powerset:
        raise PodfactsError(f"The diarizer {model} is not a SpeakerDiarization pipeline of pyannote 3 or later.")
    if not pipeline.instantiated:
        raise PodfactsError(f"The diarizer {model} leaves out some of the params in its config.yaml.")
    return pipeline


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu")


def _weights_identity(embedder: Any) -> str:
    """The same for the same weights, wherever they lie."""
    if not hasattr(embedder, "model_"):
        source = Path(embedder.embedding)
        return file_sha256(source)[:16] if source.is_file() else embedder.embedding
    hashed = hashlib.sha256()
    for tensor in embedder.model_.state_dict().values():
        hashed.update(tensor.cpu().numpy().tobytes())
    return hashed.hexdigest()[:16]
