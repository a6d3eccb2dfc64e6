"""How many voices there are: start with too many, and merge the closest two until all are well apart."""

import numpy as np

from ...core.records.speech import SpeakerCount
from ..features import FRAMES_PER_S
from .labels import Ints
from .stretches import Stretches, renumbered, sum_by

_START_S_PER_VOICE = 4
_MOST_START_VOICES = 48
_MOST_LINKED_PIECES = 3_000  # Linkage is quadratic, so a long episode starts from a sample.
_SHORTEST_VOICE_S = 3.0
_SHORTEST_TURN_S = 1.2
# Set on the low side, because two people in one voice get a wrong name and a split voice does not.
_APART = 0.48
_FULL_EPISODE_S = 180  # Less speech holds fewer of a person's moods and moves, so less distance makes two people.
_SHORT_EPISODE_POWER = 0.25
_HALF_TRUST_S = 5.0
_CONVERSATION_CHANGES = 8
_SUCCESSION_POWER = 0.17
_TAIL_POWER = 0.1
_USUAL_TURN_S = 3.0


def find_voices(pieces: Stretches, count: SpeakerCount) -> Ints:
    """(piece,) the number of each piece's voice."""
    at_least, at_most = count.at_least or 1, count.at_most or np.inf
    enough = _APART * min(pieces.frames.sum() / FRAMES_PER_S / _FULL_EPISODE_S, 1) ** _SHORT_EPISODE_POWER
    voices = _too_many_voices(pieces, at_least)
    while (voice_count := voices.max() + 1) > at_least:
        turns, turns_s = _turns(pieces, voices)
        speaking_s = np.bincount(turns, turns_s * (turns_s >= _SHORTEST_TURN_S))
        if speaking_s.min() < _SHORTEST_VOICE_S:  # Laughs and "mhm"s resemble each other more than their speakers.
            scores = pieces.scores(voices)
            scores[:, speaking_s.argmin()] = -np.inf
            voices = renumbered(np.where(voices == speaking_s.argmin(), pieces.best_path(scores), voices))
        else:
            apart = _separations(pieces, voices) * _likeness_to_dialogue(turns, turns_s)
            if apart.min() > enough and voice_count <= at_most:
                break
            kept, merged = np.unravel_index(apart.argmin(), apart.shape)
            voices = renumbered(np.where(voices == merged, kept, voices))
        voices = reassigned(pieces, voices, at_least)
    return voices


def reassigned(stretches: Stretches, voices: Ints, at_least: int) -> Ints:
    """Each stretch with the voice that fits it best, unless that would leave too few voices."""
    better = renumbered(stretches.best_path(stretches.scores(voices)))
    return better if better.max() + 1 >= at_least else voices


def _too_many_voices(pieces: Stretches, at_least: int) -> Ints:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(pieces.frames) == 1:
        return np.zeros(1, np.intp)
    wanted = min(int(pieces.frames.sum() / FRAMES_PER_S / _START_S_PER_VOICE), _MOST_START_VOICES)
    directions = pieces.sums / (np.linalg.norm(pieces.sums, axis=1, keepdims=True) + 1e-9)
    sample = directions[:: -(-len(directions) // _MOST_LINKED_PIECES)]
    voices = renumbered(fcluster(linkage(sample, "ward"), max(wanted, 2 * at_least), "maxclust"))
    if len(sample) < len(directions):
        centres = sum_by(voices, sample)
        voices = renumbered((directions @ centres.T / np.linalg.norm(centres, axis=1)).argmax(axis=1))
    return reassigned(pieces, voices, at_least)


def _turns(pieces: Stretches, voices: Ints) -> tuple[Ints, np.ndarray]:
    """(turn,) the voice and the seconds of each."""
    starts = np.flatnonzero(np.diff(voices, prepend=-1))
    return voices[starts], np.add.reduceat(pieces.frames, starts) / FRAMES_PER_S


def _separations(pieces: Stretches, voices: Ints) -> np.ndarray:
    """(voice, voice) squared distances, in units of how much one second of those two voices scatters.

    A telephone line or a shared room shrinks the distance and the scatter alike, so the ratio holds.
    """
    frames = np.bincount(voices, pieces.frames)
    means = sum_by(voices, pieces.sums) / frames[:, None]
    squares = np.bincount(voices, (pieces.sums**2).sum(axis=1) / pieces.frames) - frames * (means**2).sum(axis=1)
    # Each voice also counts two pieces of the usual scatter, which is 1 a dimension.
    squares, freedom = squares + 2 * means.shape[1], np.bincount(voices) + 1
    scatter = np.add.outer(squares, squares) / np.add.outer(freedom, freedom) / FRAMES_PER_S
    seconds = frames / FRAMES_PER_S
    chance = np.add.outer(1 / seconds, 1 / seconds)  # What two samples of one voice would show.
    apart = (((means[:, None] - means) ** 2).sum(axis=2) / scatter - chance) / (1 + _HALF_TRUST_S * chance)
    # The more someone speaks, the further out their most unusual moments lie.
    apart *= (2 * np.minimum.outer(seconds, seconds) / np.add.outer(seconds, seconds)) ** _TAIL_POWER
    np.fill_diagonal(apart, np.inf)
    return apart


def _likeness_to_dialogue(turns: Ints, turns_s: np.ndarray) -> np.ndarray:
    """(voice, voice) up to 1. Two voices that do not behave like two people have to sound further apart."""
    # Where one voice only follows another, someone may have moved or changed microphone.
    taking_turns = np.minimum(_changes(turns) / _CONVERSATION_CHANGES, 1) ** _SUCCESSION_POWER
    # A voice that comes only in snatches may be someone's emphasis.
    holding_forth = np.minimum(np.bincount(turns, turns_s**2) / np.bincount(turns, turns_s) / _USUAL_TURN_S, 1)
    likeness = taking_turns * np.minimum.outer(holding_forth, holding_forth)
    np.fill_diagonal(likeness, 1)
    return likeness


def _changes(turns: Ints) -> np.ndarray:
    """(voice, voice) how often the speaker would change if only those two were heard."""
    spoken = np.eye(turns.max() + 1, dtype=np.intp)[turns].cumsum(axis=0)  # (turn, voice) turns so far
    # (voice, other voice) how many turns of the voice have one of the other before its next
    followed = np.stack(
        [
            (np.diff(spoken[turns == voice], axis=0, append=spoken[-1:]) > 0).sum(axis=0)
            for voice in range(len(spoken.T))
        ]
    )
    return followed + followed.T
