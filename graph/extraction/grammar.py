"""What the extraction rules need to know about a language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from re import Pattern
from typing import Literal

from ...core.records.facts import EntityKind, FactKind
from .tokens import Pos, Tokens

# What a word points at. Nothing is ever put in place of a "clause", or of "other": a place, a time.
Referent = Literal["person", "thing", "plural", "clause", "other"]


@dataclass(frozen=True)
class Grammar:
    tagger_model: str
    parts_of_speech: Mapping[str, Pos]  # By the tagger's label.
    plural_tags: frozenset[str]  # Of nouns that may be plural.
    capitalises_nouns: bool

    openers: Pattern[str]  # Start a sentence and add nothing to it.
    connectives: Pattern[str]  # Start a sentence and tie it to the one before.
    fillers: Pattern[str]  # Add nothing inside a sentence or at its end, with their commas.
    stuttered: frozenset[str]  # Words that start a stutter, and are never meant twice.
    joiners: frozenset[str]  # Start a clause that does not qualify the one before.
    chatter: Pattern[str]  # Greetings, and talk about the show or the conversation.
    asides: Pattern[str]  # The same, but less surely so.
    questions: Pattern[str]  # Known by their word order, for Whisper drops question marks.
    sponsor_cues: Pattern[str]
    offers: Pattern[str]  # Near a sponsor cue, they show how far the read goes.
    other_voices: Pattern[str]  # What follows is quoted or imagined, perhaps for several sentences.
    reports: Pattern[str]  # Someone else's view, which the next sentence may go on with.
    retractions: Pattern[str]  # Take back the sentence before.
    conditions: Pattern[str]
    scopes: Pattern[str]  # Reports, hedges and attitudes, which may govern the clauses after them.
    doubts: Pattern[str]  # Negation, hedges, wishes and plans.
    kind_cues: Sequence[tuple[FactKind, Pattern[str]]]
    name_cues: Sequence[tuple[EntityKind, Pattern[str]]]  # <> stands for the name.
    title_cues: Pattern[str]  # End right before the first word of a title.

    first_person: frozenset[str]
    says: str
    definite_articles: frozenset[str]
    vague_nouns: frozenset[str]  # Lemmas that say nothing of what the talk is about.
    vague_adjectives: frozenset[str]  # Lemmas that are no part of a topic's name.

    retagged: Callable[[Tokens], Tokens]
    is_statement: Callable[[Tokens], bool]  # Has the word order of one, from its first token to its last.
    referent: Callable[[Tokens, int], Referent | None]
    substituted: Callable[[Tokens, int, Tokens], Tokens | None]  # With a name for the pronoun at an index.
    third_person: Callable[[Tokens], Tokens | None]  # With the speaker's placeholder, or None if that is unsafe.

    # By predicate. <S> and <O> stand for the subject and the object, and `~` for any auxiliaries and adverbs.
    relation_patterns: Mapping[str, Sequence[str]]
    relation_padding: str
