"""Statements tied to words. They hold no speaker's name, so renaming a voice changes none of them."""

from typing import Literal

from .base import Record

SPEAKER = "{speaker}"  # Stands for whoever says the fact, in statements and relations.
LEAST_SCORE = 0.8  # By default. In conversation about four in five facts are then clear alone and worth keeping.

FactKind = Literal["claim", "opinion", "prediction", "recommendation", "personal experience"]
EntityKind = Literal["person", "organisation", "place", "product", "work", "topic"]

PREDICATES = {
    "works_at": "The person works or worked for the organisation.",
    "leads": "The person leads or led the organisation.",
    "founded": "The subject founded the object, alone or with others.",
    "created": "The subject built, wrote or invented the object.",
    "released": "The subject announced, launched or published the object.",
    "acquired": "The subject bought the object.",
    "uses": "The subject uses or used the object, or is built on it.",
    "studied_at": "The person studied at the institution.",
    "lives_in": "The person lives or lived in the place, or comes from it.",
    "located_in": "The organisation or place is or was in the place.",
    "won": "The subject won the prize or contest.",
    "recommends": "The person recommends the object.",
    "likes": "The person likes the object.",
}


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
    score: float | None = None  # How likely it is to be clear alone and worth keeping, where the selector judged it.


class Facts(Record, frozen=True):
    facts: tuple[Fact, ...] = ()
    mentions: tuple[Mention, ...] = ()  # Each inside one turn, whether or not a fact quotes it.
