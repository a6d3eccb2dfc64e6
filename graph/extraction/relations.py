"""Relations that a statement asserts outright, found by patterns around its names."""

import re
from functools import cache

from ...core.records.facts import SPEAKER, EntityKind, Relation
from .grammar import Grammar
from .tokens import NOUNS, Pos, Tokens, at, plain

_PERSON = frozenset[EntityKind]({"person"})
_PLACE = frozenset[EntityKind]({"place"})
# Recognizers often take a product for its maker, or cannot say what kind of thing a name is.
_THING = frozenset[EntityKind]({"organisation", "product", "work", "topic"})

_KINDS = {  # Of the subject and the object.
    "works_at": (_PERSON, _THING),
    "leads": (_PERSON, _THING),
    "founded": (_PERSON | _THING, _THING),
    "created": (_PERSON | _THING, _THING | _PLACE),
    "released": (_PERSON | _THING, _THING),
    "acquired": (_PERSON | _THING, _THING),
    "uses": (_PERSON | _THING, _THING),
    "studied_at": (_PERSON, _THING | _PLACE),
    "lives_in": (_PERSON, _PLACE),
    "located_in": (_THING | _PLACE, _PLACE),
    "won": (_PERSON | _THING | _PLACE, _THING),
    "recommends": (_PERSON, _THING | _PLACE),
    "likes": (_PERSON, _PERSON | _THING | _PLACE),
}

# A subject opens its clause, so that "a friend of Ada founded it" says nothing about Ada.
_CLAUSE_START = (
    r"(?:^|^[^<]* , |^(?:in|since) \d+ |, (?:and|but|so) |because |^(?:currently|now|today|recently|later) )"
)
_ARTICLE = r"(?:(?:the|der|die|das|den|dem|(?:an?|this) (?:\w+ ){1,3}called|eine?n? (?:\w+ ){1,2}namens) )?"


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
                subjects, targets = _KINDS[name]
                if subject != target and subject_kind in subjects and target_kind in targets:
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
