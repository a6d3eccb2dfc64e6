"""From a recognizer's character spans to mentions, keeping out what is not a name."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import msgspec

from ...core.records.facts import EntityKind, Mention
from .grammar import Grammar
from .recognizers import Name
from .sentences import Sentence
from .tokens import Pos, Tokens, at, plain, written

_CONFIDENCE = 0.7
_FOREIGN_CONFIDENCE = 0.95
_LONGEST_NAME_TOKENS = 8
_CUE_TOKENS = 6
_FUNCTION_WORDS = {Pos.DETERMINER, Pos.PRONOUN, Pos.PREPOSITION, Pos.CONJUNCTION, Pos.SUBORDINATOR}


def with_mentions(sentence: Sentence, names: Sequence[Name], knows_language: bool) -> Sentence:
    """The sentence with a mention on each token of a name. `names` are those of the whole passage, in order."""
    tokens = list(sentence.tokens)
    offsets = [token.offset for token in tokens]
    first_name = bisect_left(names, offsets[0], key=lambda name: name.start)
    end_name = bisect_right(names, offsets[-1] + len(tokens[-1].text) - 1, key=lambda name: name.start)
    for name in names[first_name:end_name]:
        start, end = bisect_right(offsets, name.start) - 1, bisect_left(offsets, name.end)
        while start < end and (not tokens[end - 1].text[0].isalnum() or tokens[end - 1].lower == "'s"):
            end -= 1
        found = tuple(tokens[start:end])
        if not found or any(token.mention for token in found) or not _is_name(found, name):
            continue
        if _is_adjective(found, name, at(sentence.tokens, end).pos):
            continue
        if knows_language or _is_name_in_any_language(found, name, start):
            mention = Mention(written(found), name.kind, found[0].word, found[-1].end_word)
            tokens[start:end] = [replace(token, mention=mention) for token in found]
    return replace(sentence, tokens=tuple(tokens))


def names_in(sentences: Sequence[Sentence], grammar: Grammar | None) -> list[Mention]:
    """Few recognizers know products and works, so "the book X" or "X runs on" tells them for the whole episode."""
    cues = grammar.name_cues if grammar else ()
    mentions: dict[Mention, None] = {}
    votes: dict[str, Counter[EntityKind]] = defaultdict(Counter)
    for tokens in (sentence.tokens for sentence in sentences):
        end = 0
        for mention, group in groupby(tokens, key=lambda token: token.mention):
            start, end = end, end + len(tuple(group))
            if mention:
                mentions[mention] = None
                before, after = plain(tokens[max(0, start - _CUE_TOKENS) : start]), plain(tokens[end:][:_CUE_TOKENS])
                votes[mention.name].update(kind for kind, cue in cues if cue.search(f"{before} <> {after}"))
    return [
        msgspec.structs.replace(mention, kind=votes[mention.name].most_common(1)[0][0])
        if votes[mention.name] and mention.kind in {"organisation", "topic"}
        else mention
        for mention in mentions
    ]


def _is_name(tokens: Tokens, name: Name) -> bool:
    text = written(tokens)
    return (
        name.confidence >= _CONFIDENCE
        and len(tokens) <= _LONGEST_NAME_TOKENS
        and len(text) > 1
        and text[0].isalnum()
        and not text.islower()
        and (text.isupper() or any(token.pos not in _FUNCTION_WORDS for token in tokens))
    )


def _is_adjective(tokens: Tokens, name: Name, following: Pos) -> bool:
    """Models trained on news count "French" and "Ruby-based" as names."""
    last = tokens[-1]
    if name.kind != "topic" or len(tokens) > 1:
        return False
    if "-" in last.text and last.text.rpartition("-")[2].islower():
        return True
    demonym = last.lower.endswith(("an", "ans", "ish", "ese", "ch", "ic", "ern"))
    return demonym and (last.pos is Pos.ADJECTIVE or last.tag == "NN2" or following is Pos.NOUN)


def _is_name_in_any_language(tokens: Tokens, name: Name, position: int) -> bool:
    """A model that lacks the language takes any capitalised word for a name, so a second sign is needed."""
    if name.confidence < _FOREIGN_CONFIDENCE or not all(token.text[0].isupper() for token in tokens):
        return False
    if tokens[0].tag:
        return tokens[0].pos is Pos.NAME and (name.kind == "person" or all(token.pos is Pos.NAME for token in tokens))
    return position > 0 and name.kind != "topic"
