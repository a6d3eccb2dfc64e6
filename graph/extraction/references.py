"""Words that point outside their sentence. Rules propose what a pronoun may stand for, and the LLM must name it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...core.language_model import Message
from .grammar import Grammar, Referent
from .tokens import NOUNS, Pos, Token, Tokens, at, word_count, written

MAX_ANSWER_TOKENS = 12
_LONGEST_CONTEXT_WORDS = 45
_LONGEST_SUBJECT_TOKENS = 7
_REFERENTS = {"person": {"person"}, "organisation": {"thing", "plural"}}

_INSTRUCTION = "Say what the word in brackets stands for. Copy the words from the text. If there are none, say: nothing"
_EXAMPLES = (
    ("Marta showed the plans to Peter Lang. [He] runs a bakery in Leeds.", "Peter Lang"),
    ("Rust has a steep learning curve. [It] took me a year to feel at home.", "nothing"),
    ("The city library opened in Oslo in 2020. [It] holds half a million books.", "The city library"),
    ("My team moved to a tool called Figma. [It] runs in the browser.", "Figma"),
    ("Paris was full of tourists. [It]'s hard when nobody speaks your language.", "nothing"),
    ("Farmers keep bees for the harvest. [They] pollinate most fruit trees.", "bees"),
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
    pointers = ((index, grammar.referent(tokens, index)) for index in range(len(tokens)))
    return [
        (index, referent)
        for index, referent in pointers
        if referent and not _is_explained(tokens, index, referent, grammar)
    ]


def candidates(previous: Tokens, referent: Referent, grammar: Grammar) -> list[Tokens]:
    """What the sentence before offers for a pronoun: its subject and its names."""
    if word_count(previous) > _LONGEST_CONTEXT_WORDS:
        return []
    # A pronoun there that is itself unexplained is the likelier thing to be meant.
    if any(other == referent for _, other in loose_references(previous, grammar)):
        return []
    found = [phrase for phrase in _prominent(previous, grammar) if _agrees(phrase, referent)]
    return [] if referent == "person" and len({written(phrase) for phrase in found}) > 1 else found


def question(previous: Tokens, tokens: Tokens, index: int) -> str:
    marked = (*tokens[:index], replace(tokens[index], text=f"[{tokens[index].text}]"), *tokens[index + 1 :])
    return f"{written(previous)}. {written(marked)}."


def named_by(answer: str, phrases: Sequence[Tokens]) -> Tokens | None:
    """The phrase that the answer repeats. The answer only ever chooses: none of its words reach a statement."""
    return next((phrase for phrase in phrases if _bare(written(phrase)) == _bare(answer)), None)


def _bare(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in {"the", "a", "an"}]


def _is_explained(tokens: Tokens, index: int, referent: Referent, grammar: Grammar) -> bool:
    before = tokens[:index]
    if not any(token.pos is Pos.FINITE_VERB for token in before) and tokens[index].pos is not Pos.DETERMINER:
        return False  # In "At Google it is hard", "it" is not Google.
    plural_nouns = any(token.tag == "NN2" and token.lemma not in grammar.vague_nouns for token in before)
    return (referent == "plural" and plural_nouns) or any(
        _agrees(phrase, referent) for phrase in _prominent(before, grammar)
    )


def _prominent(tokens: Tokens, grammar: Grammar) -> list[Tokens]:
    names: dict[object, list[Token]] = {}
    for index, token in enumerate(tokens):
        if token.mention:
            names.setdefault(token.mention, []).append(token)
            # In "the Google office" the name is only an attribute.
            if at(tokens, index + 1).pos is Pos.NOUN and not at(tokens, index + 1).mention:
                del names[token.mention]
    subject = _subject(tokens, grammar)
    return [*([subject] if subject else []), *map(tuple, names.values())]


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
    return next((token for index, token in enumerate(phrase) if at(phrase, index + 1).lower == "of"), phrase[-1])


def _agrees(phrase: Tokens, referent: Referent) -> bool:
    head = _head(phrase)
    if head.mention:
        return referent in _REFERENTS.get(head.mention.kind, {"thing"})
    return referent == ("plural" if head.tag == "NN2" else "thing")
