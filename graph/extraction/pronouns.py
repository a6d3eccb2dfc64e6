"""What a pronoun stands for. The LLM only chooses among phrases that were just spoken, and rules must agree."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from .grammar import Grammar, Referent
from .tokens import NOUNS, Pos, Tokens, at, main_verb, written

PROMPT = """\
Text: Our bakery in Leeds was started by Peter Lang. He sold bread at the market.
"He" stands for: Peter Lang

Text: Rust has a steep learning curve. It was a hard year for us.
"It" stands for: nothing

Text: Have you tried Inkscape? It is a drawing program for Linux.
"It" stands for: Inkscape

Text: Farmers keep bees. They pollinate fruit trees.
"They" stands for: bees

Text: I moved the shop to Shopify. It took a whole weekend.
"It" stands for: nothing

"""
_NOTHING = "nothing"
_MOST_RIVALS = 3
_LEAST_PROBABILITY = 0.6
_REFERENTS = {"person": {"person"}, "organisation": {"thing", "plural"}}


@dataclass(frozen=True)
class Question:
    phrase: Tokens  # What the rules propose.
    text: str
    answers: tuple[str, ...]  # The proposal first.

    def is_confirmed(self, log_likelihoods: Sequence[float]) -> bool:
        odds = [math.exp(value - max(log_likelihoods)) for value in log_likelihoods]
        return odds[0] >= _LEAST_PROBABILITY * sum(odds)


def question_about(
    tokens: Tokens, index: int, referent: Referent, before: Sequence[Tokens], grammar: Grammar
) -> Question | None:
    """For the pronoun at `index`, given the clauses `before` it. None where the rules have no proposal."""
    spoken = [phrase for clause in before for _, phrase in _phrases(clause)]
    if referent == "person":
        people = {phrase[-1].lower: phrase for phrase in spoken if _agrees(phrase, referent)}
        proposal = next(iter(people.values())) if len(people) == 1 else None
    else:
        proposal = _theme(before, referent, grammar)
    if not proposal:
        return None
    proposed = {token.lower for token in proposal}
    rivals = dict.fromkeys(written(phrase) for phrase in reversed(spoken) if phrase[-1].lower not in proposed)
    talk = " ".join(written(clause) + ("" if clause[-1].text == "?" else ".") for clause in (*before, tokens))
    answers = (written(proposal), *list(rivals)[:_MOST_RIVALS], _NOTHING)
    text = f'{PROMPT}Text: {talk}\n"{tokens[index].text}" stands for:'
    return Question(proposal, text, tuple(f" {answer}\n" for answer in answers))


def _theme(before: Sequence[Tokens], referent: Referent, grammar: Grammar) -> Tokens | None:
    """The name that the last clause introduces, asks about or has as its subject. The same pronoun passes it on."""
    for clause in reversed(before):
        names = [(start, phrase) for start, phrase in _phrases(clause) if _agrees(phrase, referent)]
        verb = main_verb(clause) or 0
        if introduced := [phrase for start, phrase in names if at(clause, start - 1).lower in {"called", "named"}]:
            return introduced[-1]
        if clause[-1].text == "?":
            return names[0][1] if len(names) == 1 else None
        if not any(grammar.referent(clause, index) == referent for index in range(verb)):
            if any(token.pos is Pos.PREPOSITION for token in clause[:verb]):
                return None  # "The lighthouse of Alexandria" is not Alexandria.
            return next((phrase for start, phrase in names if start + len(phrase) == verb), None)
    return None


def _phrases(tokens: Tokens) -> Iterator[tuple[int, Tokens]]:
    """Names and runs of nouns, with where they start. Not attributes, as in "the Google office" and "Ada's husband"."""
    end = 0
    for key, group in groupby(tokens, key=lambda token: token.mention or token.pos in NOUNS):
        phrase = tuple(group)
        end += len(phrase)
        if key and at(tokens, end).pos is not Pos.NOUN and at(tokens, end).tag != "POS":
            yield end - len(phrase), phrase


def _agrees(phrase: Tokens, referent: Referent) -> bool:
    mention = phrase[-1].mention
    return bool(mention and referent in _REFERENTS.get(mention.kind, {"thing"}))
