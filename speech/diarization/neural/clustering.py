"""From the slots of all windows to voices: pyannote's clustering and voting, in memory that stays bounded."""

from typing import Any

import numpy as np
from pyannote.core import SlidingWindow, SlidingWindowFeature
from scipy.spatial.distance import cdist

from ....core.records.speech import SpeakerCount
from ...features import FRAMES_PER_S, SAMPLE_RATE
from ...recording import Floats
from ..labels import NOBODY, Ints, Labels
from .segmentation import Windows

_MOST_CLUSTERED = 6_000  # Linkage is quadratic. This is a little over an hour at community-1's density.


def cluster(pipeline: Any, windows: Windows, embeddings: Floats, count: SpeakerCount) -> Ints:
    """(window, slot) each slot's voice, negative where it has none."""
    speaking = windows.activity.max(axis=1) > 0
    usable, _, _ = pipeline.clustering.filter_embeddings(embeddings, windows.segmentation)
    if len(usable) < 2:
        return np.where(speaking, 0, NOBODY)
    stride = -(-len(usable) // _MOST_CLUSTERED)
    voices, centroids = _cluster_sample(pipeline.clustering, windows, embeddings, count, stride)
    if stride > 1:
        distances = cdist(embeddings.reshape(speaking.size, -1), centroids, pipeline.clustering.metric)
        closeness = np.where(speaking[:, :, None], -distances.reshape(*speaking.shape, -1), -np.nanmax(distances) - 1)
        # As in pyannote, a count that had to be forced lets two slots of a window share a voice.
        forced = len(centroids) in (count.at_least, count.at_most)
        constrained = pipeline.clustering.constrained_assignment and not forced
        voices = pipeline.clustering.constrained_argmax(closeness) if constrained else closeness.argmax(axis=2)
    return np.where(speaking, voices, NOBODY)


def _cluster_sample(
    clustering: Any, windows: Windows, embeddings: Floats, count: SpeakerCount, stride: int
) -> tuple[Ints, Floats]:
    parameters = clustering.parameters(instantiated=True)
    if "Fb" in parameters:  # With this, VBx weighs each sampled embedding as the `stride` that it stands for.
        clustering.instantiate(parameters | {"Fb": parameters["Fb"] / stride})
    try:
        voices, _, centroids = clustering(
            embeddings=embeddings[::stride],
            segmentations=SlidingWindowFeature(windows.activity[::stride], windows.segmentation.sliding_window),
            min_clusters=count.at_least,
            max_clusters=count.at_most,
        )
    finally:
        clustering.instantiate(parameters)
    return voices, centroids


def vote(pipeline: Any, windows: Windows, voices: Ints) -> Labels:
    """Each moment goes to the voices that most windows hear, as many as the windows hear on average."""
    field = pipeline._segmentation.model.receptive_field
    steps = SlidingWindow(start=0.0, duration=field.duration, step=field.step)
    speakers = pipeline.speaker_count(windows.segmentation, steps, warm_up=(0.0, 0.0)).data  # (step, 1)
    votes = np.zeros((len(speakers), max(voices.max(), 0) + 1), np.float32)
    for window, activity in enumerate(windows.activity):
        first = steps.closest_frame(windows.first_sample(window) / SAMPLE_RATE + steps.duration / 2)
        for voice in np.unique(voices[window][voices[window] >= 0]):
            votes[first : first + len(activity), voice] += activity[:, voices[window] == voice].max(axis=1)

    ranked = np.full((len(votes), max(speakers.max(), 1)), NOBODY, np.int16)
    every_step = np.arange(len(votes))
    for rank in range(ranked.shape[1]):
        best = votes.argmax(axis=1)
        ranked[:, rank] = np.where((speakers[:, 0] > rank) & (votes[every_step, best] > 0), best, NOBODY)
        votes[every_step, best] = 0

    times_s = (np.arange(len(windows.samples) * FRAMES_PER_S // SAMPLE_RATE) + 0.5) / FRAMES_PER_S
    return ranked[((times_s - steps.duration / 2) // steps.step).astype(int).clip(0, len(ranked) - 1)]
