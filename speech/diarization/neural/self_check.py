"""The shared trunk is used only once it has agreed with the exact mode, on this machine and these weights."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from ....core.archive import read_json, write_json
from ....core.models import converted
from ....core.records.base import Record
from ....core.records.speech import SpeakerCount
from ...features import SAMPLE_RATE
from ..labels import NOBODY, Ints, Labels
from .clustering import cluster, vote
from .embeddings import exact_embeddings, resnet_of
from .segmentation import Windows, segment
from .trunk import shared_trunk_embeddings

log = logging.getLogger(__name__)

CHECK_S = 120
_CHECK_VERSION = 1
_LEAST_SPEECH_SHARE = 0.5
_LEAST_SIMILARITY = 0.9  # Two windows of one person are usually further apart than this.
_MOST_DISAGREEMENT = 0.02
_FILE = "agreement.json"


class Agreement(Record, frozen=True):
    similarity: float  # The mean cosine between the two modes' embeddings of a slot.
    disagreement: float  # The share of speech that they give to different voices.

    @property
    def holds(self) -> bool:
        return self.similarity >= _LEAST_SIMILARITY and self.disagreement <= _MOST_DISAGREEMENT


def may_share_trunk(pipeline: Any, identity: str, windows: Windows) -> bool:
    """A recording with too little speech for the check is always exact, so the order of episodes does not matter."""
    if not resnet_of(pipeline) or (first := _liveliest_start(windows)) is None:
        return False

    def check(folder: Path) -> None:
        log.info("Checking once, on %d seconds of speech, that the fast diarization agrees with pyannote's.", CHECK_S)
        agreement = compare_modes(pipeline, segment(pipeline, windows.samples[first : first + CHECK_S * SAMPLE_RATE]))
        log.info("It agrees." if agreement.holds else "It does not, so the slower exact mode stays on.")
        write_json(folder / _FILE, agreement)

    # Both modes agree on a monologue by construction, so its outcome must not stand for dialogue.
    kind = "dialogue" if _speakers(windows).max() > 1 else "monologue"
    folder = converted(f"{identity}-{pipeline.device.type}-{kind}-{_CHECK_VERSION}", "diarizer-checks", check)
    agreement = read_json(folder / _FILE, Agreement)
    return agreement is not None and agreement.holds


def compare_modes(pipeline: Any, windows: Windows) -> Agreement:
    modes = [embed(pipeline, windows) for embed in (exact_embeddings, shared_trunk_embeddings)]
    _, *usable = pipeline.clustering.filter_embeddings(modes[0], windows.segmentation)
    exact, shared = (mode[*usable] for mode in modes)
    if not len(exact) or not np.isfinite(shared).all():
        return Agreement(0.0, 1.0)
    cosines = (exact * shared).sum(axis=1) / np.linalg.norm(exact, axis=1) / np.linalg.norm(shared, axis=1)
    labels = [vote(pipeline, windows, cluster(pipeline, windows, mode, SpeakerCount())) for mode in modes]
    return Agreement(float(cosines.mean()), _disagreement(*labels))


def _liveliest_start(windows: Windows) -> int | None:
    """The first sample of the `CHECK_S` with the most speakers, among those that are mostly speech."""
    count = (CHECK_S * SAMPLE_RATE - windows.length) // windows.first_sample(1) + 1
    if len(windows.activity) < count:
        return None
    speech = np.convolve(windows.activity.max(axis=2).mean(axis=1), np.ones(count) / count, "valid")
    speakers = np.convolve(_speakers(windows), np.ones(count), "valid")
    enough = speech >= _LEAST_SPEECH_SHARE
    return windows.first_sample(int((speakers * enough).argmax())) if enough.any() else None


def _speakers(windows: Windows) -> Ints:
    """(window,) how many speak for more than a moment."""
    return (windows.activity.mean(axis=1) > 0.1).sum(axis=1)


def _disagreement(first: Labels, second: Labels) -> float:
    both = (first[:, 0] != NOBODY) & (second[:, 0] != NOBODY)
    together = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(together, (first[both, 0], second[both, 0]), 1)
    return float(1 - together[linear_sum_assignment(together, maximize=True)].sum() / max(both.sum(), 1))
