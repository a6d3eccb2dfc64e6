"""Whether an episode is read from a script or talked freely."""

from collections.abc import Sequence

from .clauses import Clause, opens_with_connective
from .grammar import Grammar
from .tokens import word_count

_PLAIN_SENTENCE_WORDS = 25
# The share of words in plain sentences. Conversations have 0.15 to 0.5, and read news 0.6.
_TALKED_SHARE, _SCRIPTED_SHARE = 0.45, 0.7


def scriptedness(clauses: Sequence[Clause], grammar: Grammar) -> float:
    """From 0 to 1, in tenths, so that a moved turn boundary seldom changes the facts of other turns."""
    spoken = sum(word_count(clause.spoken) for clause in clauses)
    share = sum(word_count(clause.spoken) for clause in clauses if _is_plain(clause, grammar)) / max(spoken, 1)
    return round(min(1, max(0, (share - _TALKED_SHARE) / (_SCRIPTED_SHARE - _TALKED_SHARE))), 1)


def _is_plain(clause: Clause, grammar: Grammar) -> bool:
    """A short sentence of one main clause, with no filler and no "and" or "so" in front."""
    return (
        clause.starts_sentence
        and clause.ends_sentence
        and word_count(clause.tokens) == word_count(clause.spoken) <= _PLAIN_SENTENCE_WORDS
        and not opens_with_connective(clause.tokens, grammar)
    )
