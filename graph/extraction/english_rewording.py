"""Putting a name in place of an English pronoun, with the verb to match. None means that it is not safe."""

import re
from dataclasses import replace

from ...core.records.facts import SPEAKER
from .english_syntax import verb_after
from .tokens import VERBS, Pos, Tokens, at, words

_FOR_SPEAKER = {"i": SPEAKER, "me": SPEAKER, "my": f"{SPEAKER}'s"}
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has"}
_WRITTEN_OUT = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_UNCLEAR_VERBS = words("wanna gotta gonna dunno ai put set read cut quit hit let bet")  # Slang, or of unknown tense.
_UNINFLECTED_TAGS = {"VM0", "VBD", "VDD", "VHD", "VVD", "VVN", "VBZ", "VDZ", "VHZ", "VVZ"}
_BASE_TAGS = {"VVB", "VVI", "VHB", "VHI", "VDB", "VBB"}


def third_person(tokens: Tokens) -> Tokens | None:
    changed: Tokens | None = tokens
    for index, token in enumerate(tokens):
        if token.mention or _is_numeral(tokens, index):
            continue
        if changed and token.lower in _FOR_SPEAKER:
            changed = (*changed[:index], replace(token, text=_FOR_SPEAKER[token.lower]), *changed[index + 1 :])
            if token.lower == "i":
                changed = _with_verb(changed, index, singular=not _is_joint(tokens, index))
    return changed


def substituted(tokens: Tokens, index: int, phrase: Tokens) -> Tokens | None:
    pronoun, first, last = tokens[index], phrase[0], phrase[-1]
    inserted = (replace(first, spaced=True), *phrase[1:])
    if pronoun.pos is Pos.DETERMINER:
        ending = "'" if last.tag == "NN2" and last.lower.endswith("s") else "'s"
        inserted += (replace(pronoun, text=ending, spaced=False, pos=Pos.OTHER),)
    elif pronoun.lower in {"he", "she", "it", "they"} and at(tokens, verb_after(tokens, index)).pos is Pos.FINITE_VERB:
        agreed = _with_verb(tokens, index, singular=pronoun.lower == "they")
        return agreed and (*agreed[:index], *inserted, *agreed[index + 1 :])
    return (*tokens[:index], *inserted, *tokens[index + 1 :])


def _is_numeral(tokens: Tokens, index: int) -> bool:
    """As in "Elizabeth I was crowned", and unlike "At Google I was happy"."""
    return (
        tokens[index].text == "I"
        and at(tokens, index - 1).pos is Pos.NAME
        and not any(token.pos in {Pos.PREPOSITION, *VERBS} for token in tokens[:index])
    )


def _is_joint(tokens: Tokens, index: int) -> bool:
    """As in "my wife and I live", whose verb is plural."""
    if at(tokens, index - 1).lower != "and" or at(tokens, index - 2).pos is Pos.PUNCTUATION:
        return False
    for token in reversed(tokens[: index - 1]):
        if token.pos is Pos.FINITE_VERB:
            return token.lower in {"think", "believe", "guess", "know"}
        if token.pos in {Pos.SUBORDINATOR, Pos.PUNCTUATION}:
            break
    return True


def _with_verb(tokens: Tokens, subject: int, singular: bool) -> Tokens | None:
    """The subject's verb written out, and changed to the third person singular if asked."""
    index = verb_after(tokens, subject)
    verb, following = at(tokens, index), at(tokens, verb_after(tokens, index))
    if verb.pos not in VERBS:
        return None
    word = _WRITTEN_OUT.get(verb.lower, verb.lower)
    participle = following.tag in {"VBN", "VDN", "VHN", "VVN", "VVD"}
    if word == "'d":
        word = "had" if participle or following.lower == "better" else "would"
    elif word == "'s":
        if participle and following.lower not in {"been", "got", "called", "based", "written"}:
            return None  # "It's changed" may be "is" or "has".
        word = "has" if following.lower in {"been", "got"} else "is"
    elif singular and word in _UNCLEAR_VERBS:
        return None
    elif singular and (verb.tag not in _UNINFLECTED_TAGS or word == "were"):
        # In "I live here and work there" a second verb would have to follow, but not in "I like to read and write".
        conjunctions = (position for position in range(index, len(tokens)) if tokens[position].pos is Pos.CONJUNCTION)
        if any(_may_be_base_verb(tokens, verb_after(tokens, position)) for position in conjunctions):
            return None
        word = _singular(word)
    return (*tokens[:index], replace(verb, text=word, spaced=True), *tokens[index + 1 :])


def _may_be_base_verb(tokens: Tokens, index: int) -> bool:
    """After "and" the tagger takes "work for Mozilla" for a noun phrase."""
    tag, after = at(tokens, index).tag, at(tokens, index + 1)
    return tag in _BASE_TAGS or (tag == "NN1" and after.pos in {Pos.PREPOSITION, Pos.DETERMINER, Pos.NAME})


def _singular(verb: str) -> str:
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else f"{verb}s"
