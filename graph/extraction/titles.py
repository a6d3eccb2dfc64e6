"""The titles of works, which recognizers miss or take apart: 'a book called "How to measure anything"'."""

from dataclasses import replace

from ...core.records.facts import Mention
from .grammar import Grammar
from .sentences import Sentence
from .tokens import QUOTATION_MARKS, Pos, Tokens, at, plain, written

_LONGEST_TITLE_TOKENS = 12
_CUE_TOKENS = 5
_SMALL_WORDS = {Pos.DETERMINER, Pos.PREPOSITION, Pos.CONJUNCTION}
_AFTER_A_TITLE = {Pos.PUNCTUATION, Pos.CONJUNCTION, Pos.SUBORDINATOR, Pos.PREPOSITION}


def with_titles(sentence: Sentence, grammar: Grammar) -> Sentence:
    """The sentence with a mention on each token of a title, in place of any names inside it."""
    tokens = list(sentence.tokens)
    for start, token in enumerate(sentence.tokens):
        may_start = token.text[0].isupper() or token.text[0].isdigit()
        before = sentence.tokens[max(0, start - _CUE_TOKENS) : start]
        if not may_start or not grammar.title_cues.search(plain(before)):
            continue
        rest = sentence.tokens[start : start + _LONGEST_TITLE_TOKENS + 1]
        title = _quoted(rest) if before[-1].text in QUOTATION_MARKS else _in_capitals(rest, grammar)
        if title:
            mention = Mention(written(title), "work", title[0].word, title[-1].end_word)
            tokens[start : start + len(title)] = [replace(each, mention=mention) for each in title]
    return replace(sentence, tokens=tuple(tokens))


def _quoted(tokens: Tokens) -> Tokens:
    end = next((index for index, token in enumerate(tokens) if token.text in QUOTATION_MARKS), 0)
    return tokens[: end - 1] if at(tokens, end - 1).text in {".", ","} else tokens[:end]


def _in_capitals(tokens: Tokens, grammar: Grammar) -> Tokens:
    """Nothing where its end is unclear, as in "How to measure anything" or in a language that capitalises nouns."""
    end = 0
    for index, token in enumerate(tokens):
        if token.text[0].isupper() and token.text != "I":
            end = index + 1
        elif token.pos not in _SMALL_WORDS:
            break
    following = at(tokens, end)
    is_closed = not following.text or (following.pos in _AFTER_A_TITLE and following.lower not in {"to", "of"})
    return tokens[:end] if is_closed and end <= _LONGEST_TITLE_TOKENS and not grammar.capitalises_nouns else ()
