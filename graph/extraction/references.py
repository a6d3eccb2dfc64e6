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
_SUBJECT_PRONOUNS = {"he", "she", "it", "they", "er", "sie"}
_POSSESSIVES = {"his", "her", "its", "their"}
_CONTRACTIONS = {"'re": "are", "'ve": "have", "'ll": "will"}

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
    loose: list[tuple[int, Referent]] = []
    for index in range(len(tokens)):
        referent = grammar.referent(tokens, index)
        if referent and not any(_agrees(phrase, referent) for phrase in _prominent(tokens[:index], grammar)):
            loose.append((index, referent))
    return loose


def candidates(previous: Tokens, referent: Referent, grammar: Grammar) -> list[Tokens]:
    """What the sentence before offers for a pronoun: its subject and its names."""
    if word_count(previous) > _LONGEST_CONTEXT_WORDS:
        return []
    # A pronoun there that is itself unexplained is the likelier thing to be meant.
    if any(other == referent for _, other in loose_references(previous, grammar)):
        return []
    found = [phrase for phrase in _prominent(previous, grammar) if _agrees(phrase, referent)]
    return [] if referent == "person" and len({written(phrase) for phrase in found}) > 1 else found


def substituted(tokens: Tokens, index: int, phrase: Tokens) -> Tokens | None:
    """`tokens` with `phrase` for the pronoun at `index`, or None where that would not be grammatical."""
    pronoun, after, rest = tokens[index], at(tokens, index + 1), tokens[index + 1 :]
    first = phrase[0]
    keeps_capital = first.mention or first.pos is Pos.NAME or first.tag == "NN" or index == 0
    inserted = (replace(first, spaced=True, text=first.text if keeps_capital else first.lower), *phrase[1:])
    if pronoun.lower in _POSSESSIVES and pronoun.pos is Pos.DETERMINER:
        ending = "'" if phrase[-1].tag == "NN2" and phrase[-1].lower.endswith("s") else "'s"
        return (*tokens[:index], *inserted, replace(pronoun, text=ending, spaced=False), *rest)
    if pronoun.lower not in _SUBJECT_PRONOUNS or after.lower == "'d":
        return None
    if after.lower == "'s":
        following = next((token for token in rest[1:] if token.pos is not Pos.ADVERB), after)
        if following.tag in {"VVN", "VVD"} and following.lower not in {"got", "called", "based"}:
            return None  # "It's changed" may be "is" or "has".
        rest = (replace(after, text="has" if following.lower in {"been", "got"} else "is", spaced=True), *rest[1:])
    elif after.lower in _CONTRACTIONS:
        rest = (replace(after, text=_CONTRACTIONS[after.lower], spaced=True), *rest[1:])
    return (*tokens[:index], *inserted, *rest)


def question(previous: Tokens, tokens: Tokens, index: int) -> str:
    marked = (*tokens[:index], replace(tokens[index], text=f"[{tokens[index].text}]"), *tokens[index + 1 :])
    return f"{written(previous)}. {written(marked)}."


def named_by(answer: str, phrases: Sequence[Tokens]) -> Tokens | None:
    """The phrase that the answer repeats. The answer only ever chooses: none of its words reach a statement."""
    return next((phrase for phrase in phrases if _bare(written(phrase)) == _bare(answer)), None)


def _bare(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in {"the", "a", "an"}]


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
        return referent == ("person" if head.mention.kind == "person" else "thing")
    return referent == ("plural" if head.tag == "NN2" else "thing")
