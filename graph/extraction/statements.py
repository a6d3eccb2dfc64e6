"""The wording of a fact. It holds the speaker's own words, so negation, hedges, conditions and numbers survive."""

from ...core.records.facts import SPEAKER
from .grammar import Grammar
from .tokens import QUOTATION_MARKS, Tokens, capitalised, plain, written

_MOST_REPEATS = 2  # With the name more often than this, the speaker's own wording reads better.


def statement_of(tokens: Tokens, grammar: Grammar) -> str:
    """In the third person where that is safe, else with its "I" and "we" put in the speaker's mouth."""
    if reworded := in_third_person(tokens, grammar):
        return _as_sentence(reworded)
    return f"{SPEAKER} {grammar.says}: “{_as_sentence(tokens)}”"


def in_third_person(tokens: Tokens, grammar: Grammar) -> Tokens | None:
    repeats = _first_persons(tokens, grammar)
    if not repeats:
        return tokens
    # In a quotation or an example ("if I send a message"), "I" may be anyone.
    quoting = any(token.text in QUOTATION_MARKS for token in tokens)
    imagining = any(cues.search(plain(tokens)) for cues in (grammar.other_voices, grammar.conditions))
    reworded = None if quoting or imagining or repeats > _MOST_REPEATS else grammar.third_person(tokens)
    return reworded if reworded and not _first_persons(reworded, grammar) else None


def _first_persons(tokens: Tokens, grammar: Grammar) -> int:
    return sum(token.lower in grammar.first_person and not token.mention and token.text != "US" for token in tokens)


def _as_sentence(tokens: Tokens) -> str:
    text = written((capitalised(tokens[0]), *tokens[1:]))
    return text if text.rstrip("".join(QUOTATION_MARKS)).endswith((".", "!")) else f"{text}."
