"""Stereo files in which each person has a side: there the side outranks what a voice sounds like."""

import numpy as np

from ...core.records.speech import SpeakerCount
from ..features import FRAMES_PER_S
from ..recording import Floats
from .labels import NOBODY, Labels

_SMOOTHING_FRAMES = 25
_ONE_SIDED_DB = 8.0  # More than a gentle pan, less than the leak between two microphones at a table.
_ONE_SIDED_SHARE = 0.8
_SHORTEST_SIDE_FRAMES = 2 * FRAMES_PER_S
_CENTRED_FRAMES = FRAMES_PER_S // 2
_SECOND_PERSON_SHARE = 0.25  # Less than this of a voice on its other side is misplaced speech, not a person.


def follow_channels(labels: Labels, channel_power: Floats | None, count: SpeakerCount) -> Labels:
    """Keep each voice on one side, if the file has sides. A side can still hold several voices."""
    if channel_power is None or not (labels != NOBODY).any():
        return labels
    from scipy.ndimage import binary_opening, uniform_filter1d

    power = uniform_filter1d(channel_power[: len(labels)].astype(float), _SMOOTHING_FRAMES, axis=0)
    level_db = 10 * np.log10(np.maximum(power, 1e-12))
    balance_db = np.pad(level_db[:, 1] - level_db[:, 0], (0, len(labels) - len(power)))
    alone = (labels != NOBODY).sum(axis=1) == 1
    sided = alone & (np.abs(balance_db) > _ONE_SIDED_DB)
    sides = (balance_db > 0).astype(np.intp)
    frames = np.zeros((labels.max() + 1, 2))  # (voice, side)
    np.add.at(frames, (labels[sided, 0], sides[sided]), 1)
    frames[frames.sum(axis=1) < np.bincount(labels[alone, 0], minlength=len(frames)) / 2] = 0  # A centred advert.
    if frames.sum() < _ONE_SIDED_SHARE * alone.sum() or frames.sum(axis=0).min() < _SHORTEST_SIDE_FRAMES:
        return labels

    spare_voices = count.at_most - len(np.unique(labels[labels != NOBODY])) if count.at_most else len(frames)
    result = labels.copy()
    # An intro or advert in the middle has no side to go by.
    centred = np.asarray(binary_opening(alone & ~sided, np.ones(_CENTRED_FRAMES, bool)), bool)
    placed = alone & ~centred
    result[placed, 0] = _voices_by_side(frames, spare_voices)[labels[placed, 0], sides[placed]]
    return result


def _voices_by_side(frames: np.ndarray, spare_voices: int) -> np.ndarray:
    """(voice, side) the voice that such speech really belongs to."""
    homes = frames.argmax(axis=1)
    owners = np.repeat(np.arange(len(frames))[:, None], 2, axis=1)
    resident = frames * (homes[:, None] == np.arange(2))
    main_voices = {side: resident[:, side].argmax() for side in (0, 1) if resident[:, side].any()}
    for voice in sorted(np.flatnonzero(frames.any(axis=1)), key=lambda voice: -frames[voice].min()):
        away = 1 - homes[voice]
        second_person = frames[voice, away] >= max(_SECOND_PERSON_SHARE * frames[voice].sum(), _SHORTEST_SIDE_FRAMES)
        if spare_voices > 0 and (second_person or away not in main_voices):
            owners[voice, away] = owners.max() + 1
            main_voices.setdefault(away, owners[voice, away])
            spare_voices -= 1
        else:
            owners[voice, away] = main_voices.get(away, voice)
    return owners
