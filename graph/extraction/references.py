"""Words that point outside their sentence. Rules propose what a pronoun stands for, and the LLM must agree."""

import re
from itertools import groupby, pairwise

from ...core.language_model import Message
from .grammar import Grammar, Referent
from .tokens import NOUNS, Pos, Token, Tokens, at, main_verb, word_count, written

MAX_ANSWER_TOKENS = 10
_LONGEST_CONTEXT_WORDS = 45
_LONGEST_SUBJECT_TOKENS = 7
_CLAUSE_LINKS = {Pos.CONJUNCTION, Pos.SUBORDINATOR}
_REFERENTS = {"person": {"person"}, "organisation": {"thing", "plural"}}

_INSTRUCTION = "Answer with words copied from the text. If the pronoun stands for no such words, answer: nothing"
_EXAMPLES = (
    ('Our bakery in Leeds was started by Peter Lang. He sold bread at the market.\nWho is "He"?', "Peter Lang"),
    ('Rust has a steep learning curve. It was a hard year.\nWhat is "It"?', "nothing"),
    ('The city library of Oslo opened in 2020. It holds many books.\nWhat is "It"?', "The city library of Oslo"),
    ('Marta Ruiz wrote a guide to Python. I met her in Lisbon.\nWho is "her"?', "Marta Ruiz"),
    ('Farmers keep bees. They pollinate fruit trees.\nWho is "They"?', "bees"),
)
PROMPT: tuple[Message, ...] = (
    {"role": "system", "content": _INSTRUCTION},
    *(
        message
        for text, answer in _EXAMPLES
        for message in (Message(role="user", content=text), Message(role="assistant", content=answer))
    ),
)


def loose_references(tokens: Tokens, grammar: Grammar) -> list[tuple[int, Referent]]:
    """The position and kind of each word that nothing earlier in `tokens` explains."""
    return [
        (index, referent)
        for index in range(len(tokens))
        if (referent := grammar.referent(tokens, index)) and not _is_explained(tokens, index, referent, grammar)
    ]


def antecedent(previous: Tokens, referent: Referent, grammar: Grammar) -> Tokens:
    """What the sentence before offers for a pronoun: its only person, else the thing that it is about."""
    # A pronoun there that is itself unexplained is the likelier thing to be meant.
    if word_count(previous) > _LONGEST_CONTEXT_WORDS or referent in dict(loose_references(previous, grammar)).values():
        return ()
    if referent == "person":
        people = [name for name in _names(previous) if _agrees(name, referent)]
        return people[0] if len(people) == 1 else ()
    names = _names(previous)
    if names and names[-1][-1] == previous[-1] and at(previous, len(previous) - len(names[-1]) - 1).lower == "called":
        topic = names[-1]
    else:
        topic = _subject(previous, grammar)
        if _introduces_rival(previous[len(topic) :], referent):
            return ()
    return topic if topic and _agrees(topic, referent) else ()


def question(previous: Tokens, tokens: Tokens, index: int, referent: Referent) -> str:
    asking = "What" if referent == "thing" else "Who"
    return f'{written(previous)}. {written(tokens)}.\n{asking} is "{tokens[index].text}"?'


def confirms(answer: str, phrase: Tokens) -> bool:
    """Whether the answer is the phrase, or its main part. None of the answer's own words reach a statement."""
    answered, offered = _bare(answer), _bare(written(phrase))
    return _bare(_head(phrase).text) <= answered <= offered


def _bare(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - {"the", "a", "an", "dr"}


def _introduces_rival(predicate: Tokens, referent: Referent) -> bool:
    """After "Google bought a startup", "it" may be either. After "Google is a firm" both are the same."""
    verb = main_verb(predicate)
    if verb is None or predicate[verb].lemma == "be":
        return False
    if referent == "plural":
        return any(token.tag == "NN2" for token in predicate)
    things = (token for token in predicate if token.mention and token.mention.kind not in {"person", "place"})
    return any(things) or any(token.lower in {"a", "an", "this"} for token in predicate)


def _is_explained(tokens: Tokens, index: int, referent: Referent, grammar: Grammar) -> bool:
    before = tokens[:index]
    if not any(token.pos is Pos.FINITE_VERB for token in before) and tokens[index].pos is not Pos.DETERMINER:
        return False  # In "At Google it is hard", "it" is not Google.
    specific = [token for token in before if token.pos in NOUNS and token.lemma not in grammar.vague_nouns]
    after_main_clause = len(specific) > 1 and main_verb(before) is not None and before[-1].pos in _CLAUSE_LINKS
    if after_main_clause and referent in {"thing", "clause"}:
        return True
    plural_nouns = any(token.tag == "NN2" for token in specific)
    phrases = (_subject(before, grammar), *_names(before))
    return (referent == "plural" and plural_nouns) or any(phrase and _agrees(phrase, referent) for phrase in phrases)


def _names(tokens: Tokens) -> list[Tokens]:
    """Without those that are only attributes, as in "the Google office" and "Ada's husband"."""
    names: list[Tokens] = []
    end = 0
    for mention, group in groupby(tokens, key=lambda token: token.mention):
        name = tuple(group)
        end += len(name)
        if mention and at(tokens, end).pos is not Pos.NOUN and at(tokens, end).tag != "POS":
            names.append(name)
    return names


def _subject(tokens: Tokens, grammar: Grammar) -> Tokens:
    """The noun phrase before the first verb, if that is all there is and it means the same when repeated."""
    verb = next((index for index, token in enumerate(tokens) if token.pos is Pos.FINITE_VERB), 0)
    phrase = tokens[:verb]
    while phrase and phrase[-1].pos is Pos.ADVERB:
        phrase = phrase[:-1]
    if not 0 < len(phrase) <= _LONGEST_SUBJECT_TOKENS or not (phrase[-1].pos in NOUNS or phrase[-1].mention):
        return ()
    repeatable = grammar.definite_articles | grammar.first_person | {"of"}
    if not all(token.mention or token.pos in {Pos.ADJECTIVE, *NOUNS} or token.lower in repeatable for token in phrase):
        return ()
    return () if _head(phrase).lemma in grammar.vague_nouns else phrase


def _head(phrase: Tokens) -> Token:
    heads = (token for token, after in pairwise(phrase) if after.lower == "of" and not after.mention)
    return next(heads, phrase[-1])


def _agrees(phrase: Tokens, referent: Referent) -> bool:
    head = _head(phrase)
    if head.mention:
        return referent in _REFERENTS.get(head.mention.kind, {"thing"})
    return referent == ("plural" if head.tag == "NN2" else "thing")
