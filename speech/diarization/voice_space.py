"""The shipped space in which stretches of speech lie close together when one person speaks them.

A small GMM sorts frames into kinds of sound. A stretch is described by how far its MFCCs lie from the
episode's average for each kind, seen along the directions in which people differ more than one person varies.
`tools/fit_voice_space.py` fits both on LibriSpeech (Panayotov, Chen, Povey and Khudanpur; CC BY 4.0).
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..features import FRAMES_PER_S
from ..recording import Floats
from .labels import Ints

VOICE_SPACE_FILE = Path(__file__).with_name("voice_space.npz")

_CENTRING_FRAMES = 3 * FRAMES_PER_S
_SOFTENING = 2.0  # Neighbouring kinds of sound share a frame, which steadies short stretches.
_BLOCK_FRAMES = 30_000
_BLOCK_STRETCHES = 2_000


def locally_centred(mfcc: Floats) -> Floats:
    """Without their running mean, MFCCs say more about the sound and less about who makes it."""
    from scipy.ndimage import uniform_filter1d

    running_mean = uniform_filter1d(mfcc, _CENTRING_FRAMES, axis=0)
    return np.subtract(mfcc, running_mean, out=running_mean, dtype=np.float32)


@dataclass(frozen=True)
class Sounds:
    """A GMM with diagonal covariances over locally centred MFCCs."""

    weights: Floats  # (sound,)
    means: Floats  # (sound, coefficient)
    variances: Floats  # (sound, coefficient)

    def shares(self, mfcc: Floats) -> Floats:
        """(frame, sound) how much of each frame belongs to each kind of sound."""
        from scipy.special import softmax

        constants = np.log(self.weights) - 0.5 * (self.means**2 / self.variances + np.log(self.variances)).sum(axis=1)
        linear, square = (self.means / self.variances).T, (0.5 / self.variances).T
        blocks = np.array_split(locally_centred(mfcc), len(mfcc) // _BLOCK_FRAMES + 1)
        scores = (frames @ linear - frames**2 @ square + constants for frames in blocks)
        return np.concatenate([softmax(block / _SOFTENING, axis=1) for block in scores])


def sum_by_sound(mfcc: Floats, shares: Floats, cuts: Ints) -> tuple[Floats, Floats]:
    """Frames (stretch, sound) and sums of MFCCs without loudness (stretch, sound, coefficient) between `cuts`."""
    stretches = [slice(first, end) for first, end in pairwise(cuts.tolist())]
    return (
        np.stack([shares[stretch].sum(axis=0) for stretch in stretches]),
        np.stack([shares[stretch].T @ mfcc[stretch, 1:] for stretch in stretches]),
    )


@dataclass(frozen=True)
class VoiceSpace:
    sounds: Sounds
    projection: Floats  # (sound * coefficient, dimension), scaled so that one voice scatters by 1 a frame and dimension

    def place(self, mfcc: Floats, cuts: Ints) -> Floats:
        """(stretch, dimension) the sum over the frames between `cuts`, with the episode's average at the origin."""
        shares = self.sounds.shares(mfcc)
        frames = shares.sum(axis=0, dtype=float)[:, None] + 1e-6
        average = (shares.T @ mfcc[:, 1:] / frames).astype(np.float32)
        usual = frames + FRAMES_PER_S * self.sounds.weights[:, None]
        scale = np.sqrt(usual.sum() / usual).astype(np.float32)
        placed = []
        for first in range(0, len(cuts) - 1, _BLOCK_STRETCHES):
            counts, sums = sum_by_sound(mfcc, shares, cuts[first : first + _BLOCK_STRETCHES + 1])
            placed.append(((sums - counts[:, :, None] * average) * scale).reshape(len(sums), -1) @ self.projection)
        return np.concatenate(placed)


@cache
def load_voice_space() -> VoiceSpace:
    with np.load(VOICE_SPACE_FILE) as arrays:
        sounds = Sounds(arrays["weights"], arrays["means"], arrays["variances"])
        return VoiceSpace(sounds, arrays["projection"].astype(np.float32))
