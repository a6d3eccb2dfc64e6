"""Words that point outside their fact."""

from .grammar import Grammar, Referent
from .tokens import NOUNS, Pos, Tokens


def loose_references(tokens: Tokens, grammar: Grammar) -> list[tuple[int, Referent]]:
    """The position and kind of each word that nothing earlier in `tokens` explains."""
    return [
        (index, referent)
        for index in range(len(tokens))
        if (referent := grammar.referent(tokens, index)) and not _is_explained(tokens, index, referent, grammar)
    ]


def _is_explained(tokens: Tokens, index: int, referent: Referent, grammar: Grammar) -> bool:
    before = tokens[:index]
    if not any(token.pos is Pos.FINITE_VERB for token in before) and tokens[index].pos is not Pos.DETERMINER:
        return False  # In "At Google it is hard", "it" is not Google.
    nouns = [token for token in before if token.pos in NOUNS]
    if referent == "plural":
        return any(token.pos is Pos.NAME or token.tag in grammar.plural_tags for token in nouns)
    return any(token.lemma not in grammar.vague_nouns for token in nouns)
