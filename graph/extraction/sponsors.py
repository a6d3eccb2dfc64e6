"""Where a host reads an advertisement. A read may pass between speakers, and may name its sponsor only at the end."""

from collections.abc import Iterable, Sequence

from .grammar import Grammar
from .sentences import Sentence
from .tokens import NOUNS, Pos, Tokens, plain

_REST_OF_TURN_WORDS = 180
_LONGEST_GAP_WORDS = 70  # Between two signs of one read.
_LONGEST_READ_WORDS = 400  # On either side of its cue, for the episode may be about the sponsor.


def sponsor_reads(passages: Sequence[Sequence[Sentence]], grammar: Grammar) -> set[int]:
    """The positions of the words that are read for a sponsor."""
    sentences = [(sentence.tokens, passage[-1].tokens[-1].end_word) for passage in passages for sentence in passage]
    texts = [tokens for tokens, _ in sentences]
    read: set[int] = set()
    for index, (cue, turn_end) in enumerate(sentences):
        if grammar.sponsor_cues.search(plain(cue)):
            first = _farthest_sign(cue, (texts[before] for before in range(index - 1, -1, -1)), grammar)
            last = _farthest_sign(cue, (texts[after] for after in range(index + 1, len(texts))), grammar)
            rest_of_turn = min(turn_end, cue[-1].end_word + _REST_OF_TURN_WORDS)
            read.update(range(first[0].word, max(last[-1].end_word, rest_of_turn)))
    return read


def _farthest_sign(cue: Tokens, sentences: Iterable[Tokens], grammar: Grammar) -> Tokens:
    """The last of a chain of sentences, leading away from the cue, that name its brand or make an offer."""
    brands = {token.lower for token in cue[1:] if _may_be_brand(token.text, token.pos, grammar)}
    farthest = cue
    for tokens in sentences:
        word = tokens[0].word
        if abs(word - farthest[0].word) > _LONGEST_GAP_WORDS or abs(word - cue[0].word) > _LONGEST_READ_WORDS:
            break
        if any(token.lower in brands for token in tokens) or grammar.offers.search(plain(tokens)):
            farthest = tokens
    return farthest


def _may_be_brand(text: str, pos: Pos, grammar: Grammar) -> bool:
    return pos is Pos.NAME or (pos in NOUNS and text[0].isupper() and not grammar.capitalises_nouns)
