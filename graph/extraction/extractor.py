"""Facts and mentions of an episode, passage by passage."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from ...core.files import digest
from ...core.records.facts import LEAST_SCORE, Fact, Facts
from ...core.records.speech import Transcript
from . import pronouns
from .clauses import split_clauses
from .english import ENGLISH
from .german import GERMAN
from .grammar import Grammar
from .mentions import names_in, with_mentions
from .models import Models
from .register import scriptedness
from .selection import Selection
from .sentences import Sentence, split_sentences
from .sponsors import sponsor_reads
from .titles import with_titles
from .tokens import QUOTATION_MARKS, written
from .topics import find_topics

log = logging.getLogger(__name__)

_CODE_VERSION = 3  # Also for a refitted selector.
FACTS_VERSION = digest(_CODE_VERSION, pronouns.PROMPT)
GRAMMARS = {"en": ENGLISH, "de": GERMAN}

_WORDS_PER_PROGRESS_LINE = 4000
_QUOTABLE_WORDS = range(8, 37)
_NO_STATEMENT = re.compile(r"[?¿？؟!\[\]{}…]|\.\.|--")


def extract_facts(
    transcript: Transcript, passages: Sequence[tuple[int, int]], models: Models, least_score: float = LEAST_SCORE
) -> Facts:
    """`passages` are the turns' word ranges."""
    grammar = GRAMMARS.get(transcript.language or "")
    turns = _read(transcript, passages, grammar, models)
    sentences = [sentence for turn in turns for sentence in turn]
    if grammar is None:
        if sentences:
            log.info(
                "There are no fact rules for the language '%s', so facts are whole sentences.", transcript.language
            )
        return Facts(tuple(_whole_sentences(sentences)), tuple(names_in(sentences, grammar)))

    advertised = sponsor_reads(turns, grammar)
    talk = [sentence.tokens for sentence in sentences if sentence.tokens[0].word not in advertised]
    mentions = [*names_in(sentences, grammar), *find_topics(talk, grammar)]
    clauses = [
        [
            replace(clause, usable=False) if clause.spoken[0].word in advertised else clause
            for clause in split_clauses(turn, grammar)
        ]
        for turn in turns
    ]
    selection = Selection(grammar, models, least_score, scriptedness(list(chain(*clauses)), grammar))
    facts = [fact for earlier, turn in pairwise([[], *clauses]) for fact in selection.facts(turn, earlier)]
    if facts and not models.has_fitted_encoder:
        log.info("Facts were chosen by their wording alone, for the selector knows only the default `vector_model`.")
    return Facts(tuple(facts), tuple(sorted(mentions, key=lambda mention: mention.first_word)))


def _read(
    transcript: Transcript, passages: Sequence[tuple[int, int]], grammar: Grammar | None, models: Models
) -> list[list[Sentence]]:
    """Each passage's sentences, with their names."""
    language = transcript.language or "unknown"
    turns: list[list[Sentence]] = []
    knows_language = True
    for first_word, end_word in passages:
        found = models.recognize("".join(word.text for word in transcript.words[first_word:end_word]), language)
        knows_language &= found.knows_language
        sentences = split_sentences(transcript, first_word, end_word, grammar)
        named = [with_mentions(sentence, found.names, found.knows_language) for sentence in sentences]
        turns.append([with_titles(sentence, grammar) for sentence in named] if grammar else named)
        if end_word // _WORDS_PER_PROGRESS_LINE > first_word // _WORDS_PER_PROGRESS_LINE:
            log.info("Facts: read %d of %d words.", end_word, len(transcript.words))
    if not knows_language:
        log.info("The model for names in text lacks the language '%s', so only its surest names are kept.", language)
    return turns


def _whole_sentences(sentences: Sequence[Sentence]) -> Iterator[Fact]:
    """For a language without rules: whole sentences, no questions, with a name or a number where that shows."""
    for sentence in sentences:
        tokens = sentence.tokens
        text, first_word, end_word = written(tokens), tokens[0].word, tokens[-1].end_word
        if sentence.headless or sentence.unfinished or _NO_STATEMENT.search(text) or QUOTATION_MARKS & set(text):
            continue
        caseless = text.lower() == text.upper()
        specific = caseless or any(token.text[0].isupper() or token.text[0].isdigit() for token in tokens[1:])
        if specific and end_word - first_word in _QUOTABLE_WORDS:
            yield Fact(first_word, end_word, text, "claim")
