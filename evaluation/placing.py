"""Where a reference's words lie in the episode's audio, found by aligning them with the words that were heard."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from ..core.records.speech import Speech, Word
from .labels import NOBODY, plain
from .reference import Line
from .stretches import stretches, track

_ANCHOR_WORDS = 3  # Fewer agree by chance.
_BRIDGED_WORDS = 5  # So few between two anchors are misheard words, and more may be another passage.
_SLACK_S = 3.0  # Captions are often early or late by a second or two. An advert is longer.
_MOSTLY = 0.9


@dataclass(frozen=True)
class Placing:
    speech: tuple[Speech, ...]  # A stretch for each aligned word, with the speaker that the reference gives it.
    share: float  # Of the reference's words that are aligned.
    written: float  # The reference's words for each that was heard.

    def agrees_with(self, speech: Sequence[Speech]) -> bool:
        """Whether the speakers say their words when `speech` has them speak."""
        known = {each.voice for each in speech}
        widened = [(each.start_s - _SLACK_S, each.end_s + _SLACK_S, each.voice) for each in speech]
        placed_s = agreed_s = 0.0
        for start_s, end_s, (placed, timed) in stretches(track(self.speech), widened):
            placed_s += (end_s - start_s) * len(placed & known)
            agreed_s += (end_s - start_s) * len(placed & timed)
        return agreed_s >= _MOSTLY * placed_s


def place(lines: Sequence[Line], words: Sequence[Word]) -> Placing:
    said = [(token, line.speaker) for line in lines for token in plain(line.text).split()]
    heard = [(token, word) for word in words for token in plain(word.text).split()]
    pairs = [(said[a][1], heard[b][1]) for a, b in _aligned([t for t, _ in said], [t for t, _ in heard])]
    speech = (Speech(word.start_s, word.end_s, speaker) for speaker, word in pairs if speaker != NOBODY)
    return Placing(tuple(speech), len(pairs) / max(len(said), 1), len(said) / max(len(heard), 1))


def _aligned(said: Sequence[str], heard: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The positions of the words that correspond."""
    a = b = 0
    for block in Levenshtein.opcodes(said, heard).as_matching_blocks():
        if block.size >= _ANCHOR_WORDS or not block.size:  # An empty block marks the end.
            if max(block.a - a, block.b - b) <= _BRIDGED_WORDS:
                yield from zip(range(a, block.a), range(b, block.b), strict=False)
            a, b = block.a + block.size, block.b + block.size
            yield from zip(range(block.a, a), range(block.b, b), strict=True)
