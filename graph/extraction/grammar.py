"""What the extraction rules need to know about a language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from re import Pattern
from typing import Literal

from ...core.records.facts import FactKind
from .tokens import Pos, Tokens

# What a word points at. Nothing is ever put in place of a "clause", or of "other": a place, a time, the listener.
Referent = Literal["person", "thing", "plural", "clause", "other"]


@dataclass(frozen=True)
class Grammar:
    tagger_model: str
    parts_of_speech: Mapping[str, Pos]  # By the tagger's label.

    openers: Pattern[str]  # Start a sentence and add nothing to it.
    fillers: Pattern[str]  # The same inside a sentence, with their commas.
    joiners: frozenset[str]  # Start a clause that does not qualify the one before.
    chatter: Pattern[str]  # Greetings, and talk about the show or the conversation.
    sponsor_cues: Pattern[str]
    other_voices: Pattern[str]  # What follows is quoted or imagined, perhaps for several sentences.
    reports: Pattern[str]  # Someone else's view, which the next sentence may go on with.
    retractions: Pattern[str]  # Take back the sentence before.
    conditions: Pattern[str]
    scopes: Pattern[str]  # Reports, hedges and attitudes, which may govern the clauses after them.
    doubts: Pattern[str]  # Negation, hedges, wishes and plans.
    kind_cues: Sequence[tuple[FactKind, Pattern[str]]]  # The first that matches decides.

    first_person: frozenset[str]
    definite_articles: frozenset[str]
    unique_nouns: frozenset[str]  # Need no introduction.
    vague_nouns: frozenset[str]  # Lemmas that say nothing of what the talk is about.

    retagged: Callable[[Tokens], Tokens]
    is_statement: Callable[[Tokens], bool]  # Has the word order of one, from its first token to its last.
    referent: Callable[[Tokens, int], Referent | None]
    substituted: Callable[[Tokens, int, Tokens], Tokens | None]  # With a phrase for the pronoun at an index.
    third_person: Callable[[Tokens], Tokens | None]  # With the speaker's placeholder, or None if that is unsafe.

    # By predicate. <S> and <O> stand for the subject and the object, and `~` for any auxiliaries and adverbs.
    relation_patterns: Mapping[str, Sequence[str]]
    relation_padding: str
