"""Which sentences are worth keeping as facts, judged by rules alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from ...core.records.facts import FactKind
from .grammar import Grammar
from .sentences import Sentence
from .tokens import NOUNS, VERBS, Pos, Tokens, at, main_verb, plain, word_count, written

_FEWEST_WORDS, _MOST_WORDS = 4, 36
_SPONSOR_READ_WORDS = 180
_OTHER_VOICE_WORDS = 25
_LONGEST_QUOTATION_WORDS = 120  # A quotation mark that is never closed must not silence a whole monologue.
_QUOTATION_MARKS = set('"“”„«»')
_BROKEN = re.compile(r"[?¿？؟\[\]{}…]|\.\.|--")
_DESCRIBING = {Pos.ADJECTIVE, *VERBS}
_TELLING_LENGTH = 7  # Long verbs and adjectives are rarer, and say more, than short ones.
_WORTH = 3


def in_own_voice(sentences: Sequence[Sentence], grammar: Grammar) -> Iterator[bool]:
    """False for each sentence that is taken back, or may go on with a quotation, an example or a sponsor read."""
    muted_until = quoted_until = -1
    for sentence, following in zip_longest(sentences, sentences[1:]):
        first_word, end_word, text = sentence.tokens[0].word, sentence.tokens[-1].end_word, plain(sentence.tokens)
        if grammar.sponsor_cues.search(text):
            muted_until = end_word + _SPONSOR_READ_WORDS
        quoted = first_word < quoted_until
        retracted = following and grammar.retractions.search(plain(following.tokens[:10]))
        yield first_word >= muted_until and not quoted and not retracted
        marks = [token for token in sentence.tokens if token.text in _QUOTATION_MARKS]
        if marks:
            opens = marks[-1].spaced or marks[-1].offset == 0
            quoted_until = end_word + _LONGEST_QUOTATION_WORDS if opens else -1
        elif grammar.other_voices.search(text):
            muted_until = max(muted_until, end_word + _OTHER_VOICE_WORDS)
        elif grammar.reports.search(text):
            muted_until = max(muted_until, end_word + 1)


def tidied(tokens: Tokens, grammar: Grammar) -> Tokens:
    """Without "So, yeah," at the start, "um" in the middle and punctuation at the end."""
    while (opener := grammar.openers.match(plain(tokens[:5]))) and not tokens[0].mention:
        tokens = tokens[len(opener[0].split()) :]
    while tokens and re.fullmatch(r"[.,;:!…–-]+", tokens[-1].text):
        tokens = tokens[:-1]
    text = plain(tokens)
    dropped = {
        text.count(" ", 0, filler.start()) + step
        for filler in grammar.fillers.finditer(text)
        for step in range(len(filler[0].split()))
    }
    kept = tuple(token for index, token in enumerate(tokens) if index not in dropped)
    return (replace(kept[0], spaced=True), *kept[1:]) if kept else ()


def is_assertion(tokens: Tokens, grammar: Grammar) -> bool:
    """A whole, fluent statement in the speaker's own voice, and not about the conversation itself."""
    if not _FEWEST_WORDS <= word_count(tokens) <= _MOST_WORDS or _BROKEN.search(written(tokens)):
        return False
    text = plain(tokens)
    quoted = any(token.text in _QUOTATION_MARKS for token in tokens)
    if quoted and not re.fullmatch(r'[^"“”„«»]*(?:["“„«»](?: \S+){1,3} ["”“«»][^"“”„«»]*)+', text):
        return False
    stutters = any(a.lower == b.lower and a.pos not in VERBS and not a.mention for a, b in pairwise(tokens))
    return (
        not stutters
        and not grammar.chatter.search(text)
        and not grammar.other_voices.search(text)
        and grammar.is_statement(tokens)
    )


def is_worth_keeping(tokens: Tokens, grammar: Grammar) -> bool:
    """Says enough about things that a reader can identify without the talk around it."""
    verb = main_verb(tokens) or 0
    names = [index for index in range(len(tokens)) if _starts_known_name(tokens, index)]
    nouns = {token.lemma for token in tokens if token.pos is Pos.NOUN}
    specific = nouns - grammar.vague_nouns
    unexplained = [index for index in range(len(tokens)) if _is_unexplained(tokens, index, grammar)]
    if _is_introduction(tokens, verb) or any(index < verb for index in unexplained):
        return False
    # What is said of a name or of a whole class lasts longer than what is said of "something".
    has_topic = any(index < verb for index in names) or any(token.lemma in specific for token in tokens[:verb])
    score = (
        2 * min(len(names), 2)
        + min(len(specific), 4)
        + has_topic
        + any(token.pos is Pos.NUMBER for token in tokens)
        + bool(names and kind_of(tokens, grammar) in {"opinion", "recommendation"})
        + min(sum(token.pos in _DESCRIBING and len(token.lemma) >= _TELLING_LENGTH for token in tokens), 2) / 2
        - len(unexplained)
        - len(nouns & grammar.vague_nouns) / 2
        - word_count(tokens) // 16
    )
    return score >= _WORTH


def is_quotable(sentence: Sentence) -> bool:
    """For a language without rules: a whole sentence, not a question, with a name or a number where that shows."""
    tokens = sentence.tokens
    text = written(tokens)
    if sentence.headless or sentence.unfinished or _BROKEN.search(text) or _QUOTATION_MARKS & set(text):
        return False
    if not 8 <= tokens[-1].end_word - tokens[0].word <= _MOST_WORDS or text.endswith("!"):
        return False
    caseless = text.lower() == text.upper()
    return caseless or any(token.text[0].isupper() or token.text[0].isdigit() for token in tokens[1:])


def kind_of(tokens: Tokens, grammar: Grammar) -> FactKind:
    text = plain(tokens)
    for kind, cues in grammar.kind_cues:
        if cues.search(text):
            return kind
    personal = any(token.lower in grammar.first_person and not token.mention for token in tokens)
    return "personal experience" if personal else "claim"


def _starts_known_name(tokens: Tokens, index: int) -> bool:
    """A first name alone tells a reader nothing."""
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    if token.mention:
        lone = token.mention.kind == "person" and after.mention != token.mention
        return before.mention != token.mention and not lone
    return token.pos is Pos.NAME and before.pos is not Pos.NAME and not token.text.islower()


def _is_unexplained(tokens: Tokens, index: int, grammar: Grammar) -> bool:
    """A reader asks which one is meant by "the tower", but not by "the tower of London"."""
    if tokens[index].lower not in grammar.definite_articles or tokens[index].pos is not Pos.DETERMINER:
        return False
    end = index + 1
    while at(tokens, end).pos in {Pos.ADJECTIVE, Pos.NUMBER, *NOUNS}:
        end += 1
    phrase, after = tokens[index + 1 : end], at(tokens, end)
    if any(token.pos is Pos.NAME or token.lemma in grammar.unique_nouns for token in phrase):
        return False
    qualifiers = tokens[end + 1 : end + 5] if after.pos in {Pos.PREPOSITION, Pos.SUBORDINATOR, Pos.DETERMINER} else ()
    return not any(token.pos is Pos.NAME or _is_bare_noun(qualifiers, step) for step, token in enumerate(qualifiers))


def _is_bare_noun(tokens: Tokens, index: int) -> bool:
    return tokens[index].pos is Pos.NOUN and all(token.pos in {Pos.ADJECTIVE, Pos.NOUN} for token in tokens[:index])


def _is_introduction(tokens: Tokens, verb: int) -> bool:
    """As in "I'm Ada Lovelace", which would become "Ada Lovelace is Ada Lovelace"."""
    after = at(tokens, verb + 1)
    return tokens[verb].lower in {"'m", "am", "bin", "heiße"} and after.pos is Pos.NAME
