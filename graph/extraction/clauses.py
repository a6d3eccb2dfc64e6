"""The pieces that facts are made of: main clauses, cleaned of filler, with what limits their use."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from .grammar import Grammar
from .sentences import Sentence, clause_starts
from .tokens import QUOTATION_MARKS, Tokens, plain, written

_OTHER_VOICE_WORDS = 25
_LONGEST_QUOTATION_WORDS = 120  # A quotation mark that is never closed must not silence a whole monologue.
_SCOPE_TOKENS = 45
_LONGEST_STUTTER_TOKENS = 4
_LONGEST_OPENER_TOKENS = 8
_BROKEN = re.compile(r"[?¿\[\]{}]|--")


@dataclass(frozen=True)
class Clause:
    spoken: Tokens
    tokens: Tokens  # Without filler.
    starts_sentence: bool
    ends_sentence: bool
    usable: bool  # Whole, no question, no chatter, and not taken back.
    free: bool  # Nothing before it makes it a condition, a report or an example, so a fact may start here.


def split_clauses(sentences: Sequence[Sentence], grammar: Grammar) -> list[Clause]:
    """`sentences` are those of one passage."""
    clauses: list[Clause] = []
    for sentence, following, own_voice in zip_longest(sentences, sentences[1:], _in_own_voice(sentences, grammar)):
        spoken = sentence.tokens
        meant = not (following and grammar.retractions.search(plain(following.tokens[:10])))
        asks = "?" in plain(tidied(spoken, grammar)[-2:])
        for start, end in pairwise([*clause_starts(spoken, grammar), len(spoken)]):
            first, last = start == 0, end == len(spoken)
            tokens = tidied(spoken[start:end], grammar)
            damaged = (sentence.headless and first) or (sentence.unfinished and last) or _BROKEN.search(written(tokens))
            unsaid = grammar.chatter.search(plain(tokens)) or grammar.retractions.search(plain(spoken[end : end + 12]))
            asked = (asks and len(spoken) - start < _SCOPE_TOKENS // 2) or grammar.questions.search(plain(tokens))
            usable = bool(tokens) and meant and not (damaged or unsaid or asked)
            free = own_voice and not _governs(spoken[max(0, start - _SCOPE_TOKENS) : start], grammar)
            clauses.append(Clause(spoken[start:end], tokens, first, last, usable, free))
    return clauses


def tidied(tokens: Tokens, grammar: Grammar) -> Tokens:
    """Without "Well, yeah," at the start, "um" and stutters in the middle, and ", right?" at the end."""
    tokens = without_leading(tokens, grammar.openers)
    text = plain(tokens)
    dropped = {
        text.count(" ", 0, filler.start()) + step
        for filler in grammar.fillers.finditer(text)
        for step in range(len(filler[0].split()))
    }
    tokens = _without_stutters(tuple(token for index, token in enumerate(tokens) if index not in dropped), grammar)
    while tokens and re.fullmatch(r"[.,;:!…–-]|\.+", tokens[-1].text):
        tokens = tokens[:-1]
    return (replace(tokens[0], spaced=True), *tokens[1:]) if tokens else ()


def opens_with_connective(tokens: Tokens, grammar: Grammar) -> bool:
    return bool(grammar.connectives.match(plain(tokens[:5])))


def without_leading(tokens: Tokens, *phrases: re.Pattern[str]) -> Tokens:
    while tokens and not tokens[0].mention:
        opening = plain(tokens[:_LONGEST_OPENER_TOKENS])
        found = next(filter(None, (pattern.match(opening) for pattern in phrases)), None)
        if not found:
            break
        tokens = tokens[len(found[0].split()) :]
    return tokens


def _without_stutters(tokens: Tokens, grammar: Grammar) -> Tokens:
    """Says "we have, we have" once. Numbers, names and words such as "had had" may be meant twice."""
    kept = list(tokens)
    for length in range(_LONGEST_STUTTER_TOKENS, 0, -1):
        for start in range(len(kept) - 2 * length, -1, -1):
            again = start + length + (kept[start + length].text in {",", "..."} if start + length < len(kept) else 0)
            said = kept[start : start + length]
            if said and said[0].lower in grammar.stuttered and plain(said) == plain(kept[again : again + length]):
                del kept[start + length : again + length]
    return tuple(kept)


def _governs(before: Tokens, grammar: Grammar) -> bool:
    text = plain(before)
    quoting = sum(token.text in QUOTATION_MARKS for token in before) % 2 == 1
    return quoting or any(cues.search(text) for cues in (grammar.conditions, grammar.scopes, grammar.other_voices))


def _in_own_voice(sentences: Sequence[Sentence], grammar: Grammar) -> Iterator[bool]:
    """False for each sentence that may go on with a quotation, a report or an imagined example."""
    muted_until = quoted_until = -1
    for sentence in sentences:
        end_word, text = sentence.tokens[-1].end_word, plain(sentence.tokens)
        yield sentence.tokens[0].word >= max(muted_until, quoted_until)
        marks = [token for token in sentence.tokens if token.text in QUOTATION_MARKS]
        if marks:
            opens = marks[-1].spaced or marks[-1].offset == 0
            quoted_until = end_word + _LONGEST_QUOTATION_WORDS if opens else -1
        elif grammar.other_voices.search(text):
            muted_until = max(muted_until, end_word + _OTHER_VOICE_WORDS)
        elif grammar.reports.search(text):
            muted_until = max(muted_until, end_word + 1)
