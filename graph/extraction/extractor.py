"""Facts and mentions of an episode, passage by passage."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...core.cache import cached
from ...core.files import digest
from ...core.language_model import LanguageModel, Message
from ...core.records.base import Record
from ...core.records.facts import Fact, Facts, Mention
from ...core.records.speech import Transcript
from . import references
from .english import ENGLISH
from .german import GERMAN
from .grammar import Grammar
from .mentions import with_mentions
from .recognizers import Name, Recognizer
from .relations import find_relations
from .selection import in_own_voice, is_assertion, is_quotable, is_worth_keeping, kind_of, tidied
from .sentences import Sentence, free_clauses, split_sentences
from .tokens import Tokens, written

log = logging.getLogger(__name__)

_CODE_VERSION = 1
FACTS_VERSION = digest(_CODE_VERSION, references.PROMPT)

_GRAMMARS = {"en": ENGLISH, "de": GERMAN}
_WORDS_PER_QUESTION = 50  # Bounds what a passage may ask of the LLM.
_CONTEXT_TOKENS = 50
_WORDS_PER_PROGRESS_LINE = 4000


class _Recognition(Record, frozen=True):
    names: list[Name]
    knows_language: bool


def extract_facts(
    transcript: Transcript,
    passages: Sequence[tuple[int, int]],
    llm: Callable[[], LanguageModel] | None,
    recognizer: Callable[[], Recognizer] | None,
    cache_folder: Path,
) -> Facts:
    """`passages` are the turns' word ranges. A model is loaded only for an answer that `cache_folder` lacks."""
    language = transcript.language or "unknown"
    grammar = _GRAMMARS.get(language)
    if grammar is None and passages:
        log.info("There are no fact rules for the language '%s', so facts are whole sentences as spoken.", language)
    models = _Models(llm and cache(llm), recognizer and cache(recognizer), cache_folder)
    facts: list[Fact] = []
    mentions: dict[Mention, None] = {}
    knows_language = True
    for first_word, end_word in passages:
        found = models.recognize("".join(word.text for word in transcript.words[first_word:end_word]), language)
        knows_language &= found.knows_language
        sentences = [
            with_mentions(sentence, found.names, found.knows_language)
            for sentence in split_sentences(transcript, first_word, end_word, grammar)
        ]
        mentions |= {token.mention: None for sentence in sentences for token in sentence.tokens if token.mention}
        if grammar:
            facts += _Passage(grammar, models, 1 + (end_word - first_word) // _WORDS_PER_QUESTION).facts(sentences)
        else:
            quotes = (sentence.tokens for sentence in sentences if is_quotable(sentence))
            facts += (Fact(quote[0].word, quote[-1].end_word, written(quote), "claim") for quote in quotes)
        if end_word // _WORDS_PER_PROGRESS_LINE > first_word // _WORDS_PER_PROGRESS_LINE:
            log.info("Facts: %d in the first %d of %d words.", len(facts), end_word, len(transcript.words))
    if not knows_language:
        log.info("The model for names in text lacks the language '%s', so only its surest names are kept.", language)
    return Facts(tuple(facts), tuple(mentions))


@dataclass(frozen=True)
class _Models:
    llm: Callable[[], LanguageModel] | None
    recognizer: Callable[[], Recognizer] | None
    cache_folder: Path

    def recognize(self, text: str, language: str) -> _Recognition:
        load = self.recognizer
        if load is None or not text.strip():
            return _Recognition([], True)
        return cached(
            self.cache_folder,
            ("names", _CODE_VERSION, language, text),
            _Recognition,
            lambda: _Recognition(load().names(text), load().knows(language)),
        )

    def ask(self, question: str) -> str:
        load = self.llm
        if load is None:
            return ""
        messages = [*references.PROMPT, Message(role="user", content=question)]
        return cached(
            self.cache_folder, messages, str, lambda: load().reply(messages, references.MAX_ANSWER_TOKENS, ["\n"])
        )


@dataclass
class _Passage:
    grammar: Grammar
    models: _Models
    questions_left: int

    def facts(self, sentences: Sequence[Sentence]) -> Iterator[Fact]:
        previous: Tokens = ()
        for sentence, own_voice in zip(sentences, in_own_voice(sentences, self.grammar), strict=True):
            kept = list(self._kept(sentence, previous)) if own_voice else []
            yield from (self._fact(quote, resolved) for quote, resolved in kept)
            # A pronoun that was resolved here can be resolved again in the next sentence.
            whole = kept and kept[0][0] == sentence.tokens
            previous = kept[0][1] if whole else tidied(sentence.tokens, self.grammar)

    def _kept(self, sentence: Sentence, previous: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
        """The whole sentence if it will do, else those of its clauses that do: as spoken, and standing alone."""
        tokens = sentence.tokens
        if not (sentence.headless or sentence.unfinished) and (resolved := self._standing_alone(tokens, previous)):
            yield tokens, resolved
            return
        for start, end in free_clauses(sentence, self.grammar):
            context = tidied(tokens[max(0, start - _CONTEXT_TOKENS) : start], self.grammar) if start else previous
            if end - start < len(tokens) and (resolved := self._standing_alone(tokens[start:end], context)):
                yield tokens[start:end], resolved

    def _standing_alone(self, quote: Tokens, previous: Tokens) -> Tokens | None:
        tokens = tidied(quote, self.grammar)
        if not is_assertion(tokens, self.grammar):
            return None
        loose = references.loose_references(tokens, self.grammar)
        if not loose:
            return tokens if self._is_worthwhile(tokens) else None
        index, referent = loose[0]
        phrase = references.antecedent(previous, referent, self.grammar)
        rewrite = phrase and self.grammar.substituted(tokens, index, phrase)
        if not rewrite or references.loose_references(rewrite, self.grammar):
            return None
        if not self.questions_left or not self._is_worthwhile(rewrite):
            return None
        self.questions_left -= 1
        answer = self.models.ask(references.question(previous, tokens, index, referent))
        return rewrite if references.confirms(answer, phrase) else None

    def _is_worthwhile(self, tokens: Tokens) -> bool:
        return is_worth_keeping(tokens, self.grammar) or bool(find_relations(self._reworded(tokens), self.grammar))

    def _reworded(self, tokens: Tokens) -> Tokens:
        return self.grammar.third_person(tokens) or tokens

    def _fact(self, quote: Tokens, resolved: Tokens) -> Fact:
        statement = self._reworded(resolved)
        text = written(statement).removesuffix(".")
        if statement[0].text.islower():
            text = text[0].upper() + text[1:]
        kind, relations = kind_of(resolved, self.grammar), find_relations(statement, self.grammar)
        return Fact(quote[0].word, quote[-1].end_word, f"{text}.", kind, relations)
