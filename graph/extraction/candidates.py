"""Runs of clauses that could be facts. A run may go on for a sentence or two, to hold what its pronouns stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .clauses import Clause, opens_with_connective, without_leading
from .grammar import Grammar
from .references import loose_references
from .tokens import NOUNS, QUOTATION_MARKS, Pos, Token, Tokens, capitalised, main_verb, word_count, written

_FEWEST_WORDS, _MOST_WORDS = 4, 75
_MOST_CLAUSES = 5
_FULL_STOP = Token(".", spaced=False, pos=Pos.PUNCTUATION)


@dataclass(frozen=True)
class Candidate:
    first_clause: int  # In its passage.
    clauses: tuple[Clause, ...]
    head: Tokens  # The first clause, without the "and" or "so" that tied it to the talk before.

    @property
    def end_clause(self) -> int:
        return self.first_clause + len(self.clauses)

    @property
    def first_word(self) -> int:
        return self.clauses[0].spoken[0].word

    @property
    def end_word(self) -> int:
        return self.clauses[-1].spoken[-1].end_word

    @cached_property
    def tokens(self) -> Tokens:
        """The clauses as one text, without the last full stop."""
        tokens = list(self.head)
        for before, clause in pairwise(self.clauses):
            first, mark = clause.tokens[0], before.spoken[-1]
            if clause.starts_sentence:
                first, mark = capitalised(first), _FULL_STOP
            marked = mark == tokens[-1] or (tokens[-1].text in QUOTATION_MARKS and written(tokens[-2:])[0] in ".!")
            tokens += (mark, first) if mark.pos is Pos.PUNCTUATION and not marked else (first,)
            tokens += clause.tokens[1:]
        return tuple(tokens)

    def mean_of(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """Given a row for each clause of the passage. The first one counts most, for all else hangs on it."""
        lengths = np.array([len(clause.tokens) for clause in self.clauses], np.float32)
        return (rows[self.first_clause] + lengths @ rows[self.first_clause : self.end_clause] / lengths.sum()) / 2


def find_candidates(clauses: Sequence[Clause], grammar: Grammar) -> Iterator[Candidate]:
    for start, first in enumerate(clauses):
        head = without_leading(first.tokens, grammar.openers, grammar.connectives)
        if not first.free or main_verb(head) is None:
            continue
        head = (replace(head[0], spaced=True), *head[1:])
        for end in range(start + 1, min(start + _MOST_CLAUSES, len(clauses)) + 1):
            candidate = Candidate(start, tuple(clauses[start:end]), head)
            last = clauses[end - 1]
            if not last.usable or word_count(candidate.tokens) > _MOST_WORDS:
                break
            if (
                last is not first
                and last.starts_sentence
                and not _goes_on(last.tokens, clauses[end - 2].tokens, grammar)
            ):
                break
            closed = sum(token.text in QUOTATION_MARKS for token in candidate.tokens) % 2 == 0
            if closed and word_count(candidate.tokens) >= _FEWEST_WORDS:
                yield candidate


def _goes_on(tokens: Tokens, before: Tokens, grammar: Grammar) -> bool:
    """A sentence that neither leans on the clause before nor shares a noun with it is a fact of its own, or none."""
    if opens_with_connective(tokens, grammar) or loose_references(tokens, grammar):
        return True
    return bool(_specific_nouns(tokens, grammar) & _specific_nouns(before, grammar))


def _specific_nouns(tokens: Tokens, grammar: Grammar) -> set[str]:
    return {token.lemma for token in tokens if token.pos in NOUNS} - grammar.vague_nouns
