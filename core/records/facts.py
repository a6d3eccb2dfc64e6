"""Statements tied to words. They hold no speaker's name, so renaming a voice changes none of them."""

from typing import Literal

from .base import Record

SPEAKER = "{speaker}"  # Stands for whoever says the fact, in statements and relations.

FactKind = Literal["claim", "opinion", "prediction", "recommendation", "personal experience"]
EntityKind = Literal["person", "organisation", "place", "product", "work", "topic"]


class Mention(Record, frozen=True):
    name: str
    kind: EntityKind
    first_word: int
    end_word: int


class Relation(Record, frozen=True):
    """`subject` and `object` are each `SPEAKER` or the name of a mention in the same episode."""

    subject: str
    predicate: str
    object: str


class Fact(Record, frozen=True):
    """Quotes words `first_word:end_word` of the transcript, which lie inside one turn."""

    first_word: int
    end_word: int
    statement: str
    kind: FactKind
    relations: tuple[Relation, ...] = ()


class Facts(Record, frozen=True):
    facts: tuple[Fact, ...] = ()
    mentions: tuple[Mention, ...] = ()  # Each inside one turn, whether or not a fact quotes it.
