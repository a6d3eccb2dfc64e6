"""Where a reference's words lie in the episode's audio, found by aligning them with the words that were heard."""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from ..core.records.speech import Speech, Word
from .labels import NOBODY, plain
from .reference import Line

_SLACK_S = 5.0  # Captions are often early or late by a second or two. An advert is longer.
_MOSTLY = 0.9


@dataclass(frozen=True)
class Placing:
    speech: tuple[Speech, ...]  # A stretch for each heard word, with the speaker that the reference gives it.
    share_found: float  # Of the reference's words, as they are written.
    times_agree: bool  # The reference has no times, or times of this copy of the audio.


def place(lines: Sequence[Line], words: Sequence[Word]) -> Placing:
    said = [(token, line) for line in lines for token in plain(line.text).split()]
    heard = [(token, word) for word in words for token in plain(word.text).split()]
    speech, found, timely = [], 0, 0
    for block in Levenshtein.opcodes([token for token, _ in said], [token for token, _ in heard]):
        pairs = zip(said[block.src_start : block.src_end], heard[block.dest_start : block.dest_end], strict=False)
        for (_, line), (_, word) in pairs:
            if line.speaker != NOBODY:
                speech.append(Speech(word.start_s, word.end_s, line.speaker))
            if block.tag == "equal":
                found += 1
                span = line.span or word
                timely += span.start_s - _SLACK_S <= word.start_s <= span.end_s + _SLACK_S
    return Placing(tuple(speech), found / max(len(said), 1), timely >= _MOSTLY * found)
