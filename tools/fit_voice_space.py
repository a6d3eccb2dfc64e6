"""Fit the voice space of the built-in diarizer.

usage: python tools/fit_voice_space.py FOLDER

FOLDER holds one clip for each of many speakers. The shipped file was fitted on 147 readers of LibriSpeech
(Panayotov, Chen, Povey and Khudanpur; read by LibriVox volunteers; CC BY 4.0).
"""

import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy.linalg import block_diag
from scipy.signal import resample_poly
from sklearn.mixture import GaussianMixture

from podfacts.speech.decoding import decode
from podfacts.speech.diarization.stretches import PIECE_FRAMES, even_lengths
from podfacts.speech.diarization.voice_space import VOICE_SPACE_FILE, Sounds, locally_centred, sum_by_sound
from podfacts.speech.features import mfcc
from podfacts.speech.recording import Floats

SOUNDS = 16
DIMENSIONS = 120
SPEEDS = (20, 18, 19, 21, 22)  # In twentieths. Played faster or slower, a reader passes for another person.
TONE_COEFFICIENTS = 5  # A shift of these is mostly the microphone and the distance from it.
TONE_DISCOUNT = 20.0
WITHIN_TRUST = 0.4  # So few clips give only a rough estimate of how one voice varies.
HALF_GAIN_VARIANCE = 0.05  # Directions in which people differ less than this fade out.


def read_speakers(folder: Path) -> list[Floats]:
    """The MFCCs of the speech of each clip at each speed."""
    speakers = []
    for path in sorted(folder.iterdir()):
        recording = decode(path)
        speech = np.concatenate([recording.clip(span.start_s, span.end_s) for span in recording.speech])
        speakers += [mfcc(resample_poly(speech, speed, 20).astype(np.float32)) for speed in SPEEDS]
    return speakers


def fit_sounds(speakers: list[Floats]) -> Sounds:
    frames = np.concatenate([locally_centred(speaker) for speaker in speakers[:: len(SPEEDS)]])[::3]
    mixture = GaussianMixture(SOUNDS, covariance_type="diag", tol=1e-2, random_state=0).fit(frames)
    return Sounds(*(np.asarray(part, np.float32) for part in (mixture.weights_, mixture.means_, mixture.covariances_)))


def inverse_root(covariance: np.ndarray) -> np.ndarray:
    variances, directions = np.linalg.eigh(covariance)
    return directions / np.sqrt(variances) @ directions.T


def fit_projection(speakers: list[Floats], sounds: Sounds) -> np.ndarray:
    shares = [sounds.shares(speaker) for speaker in speakers]
    frames, all_shares = np.concatenate(speakers)[:, 1:], np.concatenate(shares)
    weights = all_shares.mean(axis=0, dtype=float)[:, None]
    centres = all_shares.T @ frames / (weights * len(frames))

    shifts, means, deviations = [], [], []
    for speaker, share in zip(speakers, shares, strict=True):
        counts, sums = sum_by_sound(speaker, share, np.cumsum([0, *even_lengths(len(speaker), PIECE_FRAMES)]))
        counts = counts[:, :, None]
        offsets = sums - counts * centres  # (piece, sound, coefficient)
        shifts.append(offsets.sum(axis=(0, 1)) / len(speaker))
        mean = offsets.sum(axis=0) / (counts.sum(axis=0) + 1)
        means.append((mean * np.sqrt(weights)).ravel())
        deviation = (offsets - counts * mean) / np.sqrt(weights * counts.sum(axis=1, keepdims=True))
        deviations.append(deviation.reshape(len(counts), -1) * np.sqrt(len(counts) / max(len(counts) - 1, 1)))

    frames = frames - np.repeat(shifts, [len(speaker) for speaker in speakers], axis=0)
    whiten = block_diag(*(inverse_root(np.cov(frames.T, aweights=share)) for share in all_shares.T))
    within = np.cov((np.concatenate(deviations) @ whiten).T)
    between = np.cov((np.array(means) @ whiten).T)
    tones = np.array(shifts) * (np.arange(frames.shape[1]) < TONE_COEFFICIENTS)
    tone = np.cov((np.kron(np.sqrt(weights).T, tones) @ whiten).T)

    nuisance = WITHIN_TRUST * within / within.diagonal().mean() + (1 - WITHIN_TRUST) * np.eye(len(within))
    flatten = inverse_root(nuisance + TONE_DISCOUNT * tone)
    variances, directions = np.linalg.eigh(flatten @ between @ flatten)
    variances, directions = variances[-DIMENSIONS:], directions[:, -DIMENSIONS:]
    projection = flatten @ directions * np.sqrt(variances / (variances + HALF_GAIN_VARIANCE))
    return whiten @ projection / np.sqrt((projection.T @ within @ projection).diagonal().mean())


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    speakers = read_speakers(Path(sys.argv[1]))
    sounds = fit_sounds(speakers)
    projection = fit_projection(speakers, sounds).astype(np.float16)
    np.savez_compressed(VOICE_SPACE_FILE, projection=projection, **asdict(sounds))


if __name__ == "__main__":
    main()
