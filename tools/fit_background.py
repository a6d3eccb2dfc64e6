"""Fit the background model that ships in speech/identification/.

usage: python tools/fit_background.py FOLDER

FOLDER holds one clip of about 12 s for each of a hundred or more people. The shipped model is fitted on 147 readers
of LibriSpeech (Panayotov, Chen, Povey and Khudanpur; read by LibriVox volunteers), CC BY 4.0.
After refitting, raise IDENTIFICATION_VERSION.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly
from sklearn.mixture import GaussianMixture

from podfacts.core.records.base import Span
from podfacts.core.records.speech import SHORTEST_S
from podfacts.speech.decoding import decode
from podfacts.speech.identification.background import (
    BACKGROUND_FILE,
    TAIL_SHARE,
    Background,
    Mixture,
    Sounds,
    Strangers,
    Whitening,
    unit,
    without_channel,
)
from podfacts.speech.identification.frames import Frames
from podfacts.speech.identification.timeline import STEPS_PER_S
from podfacts.speech.recording import Floats, Recording

COMPONENTS = 128
SORTING_COEFFICIENTS = 13
CORRELATION_TRUST = 0.95
AXES = 160
FOLDS = 5
# In twentieths. A voice played faster or slower is, to a GMM, another person.
STRETCHES = (20, 18, 22, 19, 21)


def read_person(path: Path) -> list[Floats]:
    """The frames of one person's speech at each speed."""
    recording = decode(path)
    versions = []
    for twentieths in STRETCHES:
        stretched = Recording(resample_poly(recording.samples, twentieths, 20).astype(np.float32))
        speech = [Span(span.start_s * twentieths / 20, span.end_s * twentieths / 20) for span in recording.speech]
        versions.append(Frames.of(stretched, speech).values(slice(None)))
    return versions


def fit(people: Sequence[Sequence[Floats]], mixture: Mixture | None = None) -> Background:
    """Recognition does not use `mixture`, so a benchmark may pass one and save the time."""
    usable = [person for person in people if len(person[0]) >= SHORTEST_S * STEPS_PER_S]
    clips = [[without_channel(frames) for frames in person] for person in usable]
    sample = np.concatenate([frames[::3] for person in clips for frames in person[:3]])
    sorter = _fit_mixture(sample[:, :SORTING_COEFFICIENTS])
    sounds = _fit_sounds(sorter, np.concatenate([frames[::2] for person in clips for frames in person]))
    directions = np.array([[sounds.direction(frames) for frames in person] for person in clips])
    return Background(mixture or _fit_mixture(sample), sounds, _fit_whitening(directions), _fit_strangers(directions))


def _fit_mixture(frames: Floats) -> Mixture:
    scale = frames.std(axis=0)
    fitted = GaussianMixture(COMPONENTS, covariance_type="diag", tol=3e-3, init_params="k-means++", random_state=0)
    fitted.fit(frames / scale)
    weights, means, variances = (
        np.asarray(values, np.float32) for values in (fitted.weights_, fitted.means_, fitted.covariances_)
    )
    return Mixture(weights, means * scale, variances * scale**2)


def _fit_sounds(sorter: Mixture, frames: Floats) -> Sounds:
    means, inverse_roots = [], []
    for shares in sorter.shares(frames[:, :SORTING_COEFFICIENTS]).T:
        own = shares > 0.02 * shares.max()
        means.append(np.average(frames[own], axis=0, weights=shares[own]))
        covariance = np.cov(frames[own].T, aweights=shares[own], bias=True)
        spreads = np.sqrt(np.maximum(covariance.diagonal(), 0.05 * frames[::100].var(axis=0)))  # Silence has none.
        variances, axes = np.linalg.eigh(covariance / np.outer(spreads, spreads))
        variances = CORRELATION_TRUST * variances + 1 - CORRELATION_TRUST
        inverse_roots.append(axes / np.sqrt(variances) @ axes.T / spreads[:, None])
    return Sounds(sorter, np.array(means, np.float32), np.array(inverse_roots, np.float32))


def _fit_whitening(directions: Floats) -> Whitening:
    """`directions` is (person, speed, dimension)."""
    rows = directions.reshape(-1, directions.shape[-1])
    centre = rows.mean(axis=0)
    centred = rows - centre
    variances, mixes = np.linalg.eigh(centred @ centred.T)  # There are far fewer rows than dimensions.
    variances = variances[::-1]
    return Whitening(centre, unit(mixes.T[::-1][:AXES] @ centred), 1 - variances[AXES] / variances[:AXES])


def _fit_strangers(directions: Floats) -> Strangers:
    """Whitening pushes apart the people it was fitted on, so each pair is scored by a whitening that saw neither."""
    random = np.random.default_rng(0)
    pairs = []
    for _ in range(10):
        for held_out in np.array_split(random.permutation(len(directions)), FOLDS):
            whitening = _fit_whitening(np.delete(directions, held_out, axis=0))
            vectors = whitening.normalised(whitening.apply(directions[held_out, 0]))
            pairs.append((vectors @ vectors.T)[np.triu_indices(len(held_out), 1)])
    products = np.concatenate(pairs)
    spread = float(np.sqrt(np.mean(products**2)))
    scores = products / spread
    start = float(np.quantile(scores, 1 - TAIL_SHARE))
    # The most likely shape, where the share of pairs above `peak * start` is TAIL_SHARE ** (peak ** shape).
    peaks, shapes = scores[scores > start, None] / start, np.linspace(0.5, 2, 151)
    likelihoods = (np.log(shapes) + shapes * np.log(peaks) + np.log(TAIL_SHARE) * peaks**shapes).sum(axis=0)
    return Strangers(spread, start, float(shapes[likelihoods.argmax()]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    background = fit([read_person(path) for path in sorted(Path(sys.argv[1]).iterdir())])
    background.save(BACKGROUND_FILE)
    print(f"Wrote {BACKGROUND_FILE}: {background.strangers}")
