"""Cutting a turn into the pieces that a search returns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_SENTENCE_ENDS = (".", "?", "!", "。")
_LONGEST_SENTENCE = 50  # Words. Some transcripts have no punctuation.
_PASSAGE_WORDS = 20  # A vector blurs with every further subject, so passages are short.
_FEWEST_WORDS = 5


class Piece(NamedTuple):
    """Characters `first:end` of a turn's text."""

    first: int
    end: int
    start_s: float
    end_s: float
    words: int = 1

    def of(self, text: str) -> str:
        return text[self.first : self.end].strip()


def located(text: str, words: Iterable[tuple[str, float, float]]) -> list[Piece]:
    """A piece for each word and its times, with the space before it. Only the text knows where the spaces are."""
    pieces, first = [], 0
    for word, start_s, end_s in words:
        end = text.index(word, first) + len(word)
        pieces.append(Piece(first, end, start_s, end_s))
        first = end
    return pieces


def joined(pieces: Sequence[Piece]) -> Piece:
    first, last = pieces[0], pieces[-1]
    return Piece(first.first, last.end, first.start_s, last.end_s, sum(piece.words for piece in pieces))


def sentences(text: str, words: Sequence[Piece]) -> Iterator[Piece]:
    first = 0
    for end, word in enumerate(words, 1):
        if text.endswith(_SENTENCE_ENDS, 0, word.end) or end - first == _LONGEST_SENTENCE or end == len(words):
            yield joined(words[first:end])
            first = end


def passages(turn: Iterable[Piece]) -> list[Piece]:
    """Whole sentences, enough of them to mean something."""
    found: list[Piece] = []
    for sentence in turn:
        if found and (found[-1].words < _PASSAGE_WORDS or sentence.words < _FEWEST_WORDS):
            sentence = joined([found.pop(), sentence]) if found[-1].words < _LONGEST_SENTENCE else sentence
        found.append(sentence)
    return [passage for passage in found if passage.words >= _FEWEST_WORDS]
