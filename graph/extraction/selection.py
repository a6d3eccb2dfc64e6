"""Choosing the facts of a passage among its candidates."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...core.records.facts import Fact, Relation
from .candidates import Candidate, find_candidates
from .clauses import Clause, without_leading
from .cues import cues_of
from .grammar import Grammar, Referent
from .models import Models
from .pronouns import question_about
from .references import loose_references
from .relations import find_relations
from .selector import load_selector
from .statements import in_third_person, statement_of
from .tokens import Tokens, main_verb, written

_RELATION_SCORE = 0.45  # At least, for a clause that states a relation. It is kept whatever score is asked for.
_COST_OF_A_FACT = 0.25  # Two facts replace one that holds them both if they score this much more together.
_CONTEXT_CLAUSES = 2
_PRONOUNS = {"person", "thing", "plural"}


@dataclass(frozen=True)
class _Passage:
    clauses: Sequence[Clause]
    earlier: Sequence[Clause]
    meanings: NDArray[np.float32] | None

    def before(self, candidate: Candidate) -> list[Tokens]:
        start = candidate.first_clause
        nearest = [*self.earlier[-_CONTEXT_CLAUSES:], *self.clauses[max(0, start - _CONTEXT_CLAUSES) : start]]
        return [clause.tokens for clause in nearest if clause.tokens][-_CONTEXT_CLAUSES:]


@dataclass(frozen=True)
class Selection:
    """What holds for all passages of an episode."""

    grammar: Grammar
    models: Models
    least_score: float
    scriptedness: float

    def facts(self, clauses: Sequence[Clause], earlier: Sequence[Clause]) -> list[Fact]:
        """`earlier` is the passage before, which may hold the question that this one answers."""
        candidates = list(find_candidates(clauses, self.grammar))
        if not candidates:
            return []
        passage = _Passage(clauses, earlier, self.models.meanings([written(clause.tokens) for clause in clauses]))
        return _best_apart(fact for candidate in candidates if (fact := self._fact(candidate, passage)))

    def _fact(self, candidate: Candidate, passage: _Passage) -> Fact | None:
        loose = self._loose(candidate)
        if not loose:
            return self._judged(candidate, passage)
        index, referent = loose[0]
        if index >= len(candidate.head) or referent not in _PRONOUNS:
            return None
        question = question_about(candidate.head, index, referent, passage.before(candidate), self.grammar)
        head = question and self.grammar.substituted(candidate.head, index, question.phrase)
        if not question or not head or self._loose(resolved := replace(candidate, head=head)):
            return None
        # The LLM costs most, so it is asked last.
        fact = self._judged(resolved, passage)
        return fact if fact and self.models.confirms(question) else None

    def _loose(self, candidate: Candidate) -> list[tuple[int, Referent]]:
        """A "that" or "there" late in the statement often does no harm, and is left to the selector."""
        verb = main_verb(candidate.head) or 0
        found = loose_references(candidate.tokens, self.grammar)
        return [(index, referent) for index, referent in found if referent in _PRONOUNS or index <= verb]

    def _judged(self, candidate: Candidate, passage: _Passage) -> Fact | None:
        selector, meanings = load_selector(), passage.meanings
        weights = selector.without_vectors if meanings is None else selector.with_vectors
        meaning = None if meanings is None else candidate.mean_of(meanings)
        score, kind = weights.judge(cues_of(candidate, passage.clauses, self.grammar), meaning, self.scriptedness)
        relations = tuple(dict.fromkeys(self._relations(candidate)))
        if relations and len(candidate.clauses) == 1:
            score = max(score, _RELATION_SCORE)
        elif score < self.least_score:
            return None
        statement = statement_of(candidate.tokens, self.grammar)
        return Fact(candidate.first_word, candidate.end_word, statement, kind, relations, round(score, 2))

    def _relations(self, candidate: Candidate) -> Iterator[Relation]:
        rest = (clause.tokens for clause in candidate.clauses[1:] if clause.free)
        for tokens in (candidate.head, *(without_leading(tokens, self.grammar.connectives) for tokens in rest)):
            if any(token.mention for token in tokens):
                yield from find_relations(in_third_person(tokens, self.grammar) or tokens, self.grammar)


def _best_apart(facts: Iterable[Fact]) -> list[Fact]:
    """Of all the sets of facts that share no word, the one that is worth most."""
    ordered = sorted(facts, key=lambda fact: fact.end_word)
    ends = [fact.end_word for fact in ordered]
    worth, earlier = [0.0], list[int]()  # Of the first so many facts; how many end before each one starts.
    for fact in ordered:
        earlier.append(bisect_right(ends, fact.first_word))
        worth.append(max(worth[-1], worth[earlier[-1]] + (fact.score or 0) - _COST_OF_A_FACT))
    chosen: list[Fact] = []
    count = len(ordered)
    while count:
        if worth[count] == worth[count - 1]:
            count -= 1
        else:
            chosen.append(ordered[count - 1])
            count = earlier[count - 1]
    return chosen[::-1]
