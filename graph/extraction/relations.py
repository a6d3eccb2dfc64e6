"""Relations that a statement asserts outright, found by patterns around its names."""

import re
from dataclasses import dataclass
from functools import cache

from ...core.records.facts import SPEAKER, EntityKind, Relation
from .grammar import Grammar
from .tokens import NOUNS, Pos, Tokens, at, plain


@dataclass(frozen=True)
class _Predicate:
    description: str
    subjects: frozenset[EntityKind]
    objects: frozenset[EntityKind]


_PERSON = frozenset[EntityKind]({"person"})
_PLACE = frozenset[EntityKind]({"place"})
# Recognizers often take a product for its maker, or cannot say what kind of thing a name is.
_THING = frozenset[EntityKind]({"organisation", "product", "work", "topic"})

_PREDICATES = {
    "works_at": _Predicate("The person works or worked for the organisation.", _PERSON, _THING),
    "leads": _Predicate("The person leads or led the organisation.", _PERSON, _THING),
    "founded": _Predicate("The subject founded the object, alone or with others.", _PERSON | _THING, _THING),
    "created": _Predicate("The subject built, wrote or invented the object.", _PERSON | _THING, _THING | _PLACE),
    "released": _Predicate("The subject announced, launched or published the object.", _PERSON | _THING, _THING),
    "acquired": _Predicate("The subject bought the object.", _PERSON | _THING, _THING),
    "uses": _Predicate("The subject uses or used the object, or is built on it.", _PERSON | _THING, _THING),
    "studied_at": _Predicate("The person studied at the institution.", _PERSON, _THING | _PLACE),
    "lives_in": _Predicate("The person lives or lived in the place, or comes from it.", _PERSON, _PLACE),
    "located_in": _Predicate("The organisation or place is or was in the place.", _THING | _PLACE, _PLACE),
    "won": _Predicate("The subject won the prize or contest.", _PERSON | _THING | _PLACE, _THING),
    "recommends": _Predicate("The person recommends the object.", _PERSON, _THING | _PLACE),
    "likes": _Predicate("The person likes the object.", _PERSON, _PERSON | _THING | _PLACE),
}
PREDICATES = {name: predicate.description for name, predicate in _PREDICATES.items()}

# A subject opens its clause, so that "a friend of Ada founded it" says nothing about Ada.
_CLAUSE_START = r"(?:^|^[^<]* , |^(?:in|since) \d+ |, and |^(?:currently|now|today|recently|later) )"
_ARTICLE = r"(?:(?:the|der|die|das|den|dem) )?"


def find_relations(tokens: Tokens, grammar: Grammar) -> tuple[Relation, ...]:
    """Nothing from a statement that is anywhere negated, hedged, conditional or reported."""
    unnamed = plain([token for token in tokens if not token.mention])
    if any(cues.search(unnamed) for cues in (grammar.doubts, grammar.conditions, grammar.scopes, grammar.reports)):
        return ()
    text, entities = _with_slots(tokens)
    found: list[Relation] = []
    for name, templates in grammar.relation_patterns.items():
        for template in templates:
            for match in _pattern(template, grammar.relation_padding).finditer(text):
                (subject, subject_kind), (target, target_kind) = entities[int(match["S"])], entities[int(match["O"])]
                allowed = _PREDICATES[name]
                if subject != target and subject_kind in allowed.subjects and target_kind in allowed.objects:
                    found.append(Relation(subject, name, target))
    return tuple(dict.fromkeys(found))


def _with_slots(tokens: Tokens) -> tuple[str, list[tuple[str, EntityKind]]]:
    """The text with <0>, <1>... for the entities. A name that only modifies a noun, as in "Ada's firm", is <>."""
    parts: list[str] = []
    entities: list[tuple[str, EntityKind]] = []
    for index, token in enumerate(tokens):
        after = at(tokens, index + 1)
        if not token.mention and token.text != SPEAKER:
            parts.append(token.lower)
        elif token.mention and after.mention == token.mention:
            continue
        elif token.mention and (after.pos in NOUNS or after.lower in {"'s", "'"} or after.pos is Pos.ADJECTIVE):
            parts.append("<>")
        else:
            parts.append(f"<{len(entities)}>")
            entities.append((token.mention.name, token.mention.kind) if token.mention else (SPEAKER, "person"))
    return " ".join(parts), entities


@cache
def _pattern(template: str, padding: str) -> re.Pattern[str]:
    pattern = template.replace("~", f"(?:(?:{padding}) )*")
    for slot in "SO":
        pattern = pattern.replace(f"<{slot}>", rf"{_ARTICLE}<(?P<{slot}>\d+)>")
    return re.compile(rf"{_CLAUSE_START}{pattern}(?!\S)")
