"""Words and punctuation with their parts of speech, each tied to the transcript word that it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from ...core.records.facts import Mention


class Pos(Enum):
    NOUN = auto()
    NAME = auto()
    NUMBER = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    DETERMINER = auto()
    PRONOUN = auto()
    PREPOSITION = auto()
    CONJUNCTION = auto()
    SUBORDINATOR = auto()
    FINITE_VERB = auto()
    VERB = auto()
    PUNCTUATION = auto()
    OTHER = auto()


NOUNS = frozenset({Pos.NOUN, Pos.NAME})
VERBS = frozenset({Pos.FINITE_VERB, Pos.VERB})
QUOTATION_MARKS = frozenset('"“”„«»')


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    word: int = -1
    end_word: int = -1  # Whisper writes "Node.js" or "1,000" as two words.
    offset: int = -1  # In characters from the start of the passage.
    spaced: bool = True
    pause_s: float = 0.0  # The silence before it.
    pos: Pos = Pos.OTHER
    tag: str = ""  # The tagger's own, finer label.
    lemma: str = ""
    rarity: float = 0.0  # Of a noun: minus the natural log of its share of the words that the tagger learnt from.
    mention: Mention | None = None

    @property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'")


Tokens = tuple[Token, ...]

_NOTHING = Token("")


def at(tokens: Tokens, index: int) -> Token:
    """An empty token beyond either end, so that rules can look at neighbours freely."""
    return tokens[index] if 0 <= index < len(tokens) else _NOTHING


def main_verb(tokens: Tokens) -> int | None:
    """The position of the first finite verb that no subordinate clause claims."""
    waiting = 0
    for index, token in enumerate(tokens):
        if token.pos is Pos.SUBORDINATOR:
            waiting += 1
        elif token.text in {",", ";"}:
            waiting = 0  # It was a preposition, as in "since May, we have".
        elif token.pos is Pos.FINITE_VERB:
            if not waiting:
                return index
            waiting -= 1
    return None


def written(tokens: Sequence[Token]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens).strip()


def capitalised(token: Token) -> Token:
    """Leaves "iPhone" and "os.Exit" as they are."""
    return replace(token, text=token.text[0].upper() + token.text[1:]) if token.text.islower() else token


def plain(tokens: Sequence[Token]) -> str:
    """What `phrases` are matched against: lower case, with one space between tokens, as in "i do n't , no"."""
    return " ".join(token.lower for token in tokens)


def word_count(tokens: Tokens) -> int:
    return len({token.word for token in tokens} - {_NOTHING.word})


def phrases(alternatives: str) -> re.Pattern[str]:
    """Matches whole tokens. The alternatives are regular expressions, divided by `|` or line breaks."""
    lines = (line.strip() for line in alternatives.strip().splitlines())
    return re.compile(rf"(?<!\S)(?:{'|'.join(lines)})(?!\S)")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
