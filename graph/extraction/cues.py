"""What can be told about a candidate from its wording, as named numbers for the selector to weigh."""

import math
from collections import Counter
from collections.abc import Sequence

from ...core.records.facts import FactKind
from .candidates import Candidate
from .clauses import Clause
from .grammar import Grammar
from .references import loose_references
from .tokens import NOUNS, QUOTATION_MARKS, VERBS, Pos, Tokens, at, main_verb, plain, word_count

Cues = dict[str, float]

_CONTENT = {Pos.ADJECTIVE, *NOUNS, *VERBS}
_LONG_WORD = 7  # Long words are rarer, and say more, than short ones.
_UNCOMMON, _RARE = 10, 13  # "Ship" and "empathy" just reach them.
_OPENING_TOKENS = 4


def cues_of(candidate: Candidate, passage: Sequence[Clause], grammar: Grammar) -> Cues:
    head, tokens, first, last = candidate.head, candidate.tokens, candidate.clauses[0], candidate.clauses[-1]
    subject = head[: main_verb(head) or 0]
    counts = Counter[str]()
    for part, words in (("subject", subject), ("head", head), ("all", tokens), ("last", last.tokens)):
        counts.update({f"{part} {name}": count for name, count in _contents(words, grammar).items()})
    for index, referent in loose_references(tokens, grammar):
        where = "subject" if index <= len(subject) else "head" if index < len(head) else "rest"
        counts.update([f"loose in {where}", f"loose {referent}"])
    counts.update(f"pointer {referent}" for index in range(len(head)) if (referent := grammar.referent(head, index)))
    counts["clauses in passage"] = len(passage) // 4
    counts["filler"] = sum(len(clause.spoken) for clause in candidate.clauses) - len(tokens)
    cues = {name: math.log1p(max(count, 0)) for name, count in counts.items()}

    text = plain(tokens)
    following = passage[candidate.end_clause].tokens if candidate.end_clause < len(passage) else ()
    flags = {
        f"{len(candidate.clauses)} clauses": True,
        f"about {min(word_count(tokens) // 6, 7) * 6} words": True,
        "starts a sentence": first.starts_sentence,
        "ends a sentence": last.ends_sentence,
        "starts the passage": candidate.first_clause == 0,
        "is a statement": grammar.is_statement(head),
        "ends with a statement": grammar.is_statement(last.tokens),
        "last clause is empty": not counts["last specific"],
        "head has no rare noun": not counts["head rare"],
        "has no rare noun": not counts["all rare"],
        "last clause is governed": not last.free,
        "has a condition": bool(grammar.conditions.search(text)),
        "has a scope": bool(grammar.scopes.search(text)),
        "has another voice": bool(grammar.other_voices.search(text)),
        "has a report": bool(grammar.reports.search(text)),
        "is about the talk": bool(grammar.asides.search(text)),
        "goes on with a pointer": any(grammar.referent(following, index) for index in range(min(3, len(following)))),
        f"worded as {_kind_by_wording(head, grammar)}": True,
        **{f"has a cue for {kind}": True for kind, cue in grammar.kind_cues if cue.search(text)},
        f"follows {first.tokens[0].lower}": first.tokens[0].word != head[0].word,
        f"starts with {head[0].lower}": head[0].pos not in NOUNS,
        f"ends with {tokens[-1].pos.name}": True,
        **{f"token {step} is {token.tag}": True for step, token in enumerate(head[:_OPENING_TOKENS])},
        **{f"subject has {token.lower}": True for token in subject if token.pos not in _CONTENT},
        **{f"head has {token.lower}": True for token in head if token.pos is not Pos.NAME},
        **{f"rest has {token.lower}": True for token in tokens[len(head) :] if token.pos not in _CONTENT},
    }
    return {name: value for name, value in cues.items() if value} | {
        name: 1.0 for name, is_so in flags.items() if is_so
    }


def _kind_by_wording(tokens: Tokens, grammar: Grammar) -> FactKind:
    text = plain(tokens)
    for kind, cue in grammar.kind_cues:
        if cue.search(text):
            return kind
    return "claim"


def _contents(tokens: Tokens, grammar: Grammar) -> Counter[str]:
    counts = Counter({"words": word_count(tokens)})
    for index, token in enumerate(tokens):
        capital = token.text[0].isupper() and index > 0 and at(tokens, index - 1).text != "." and token.text != "I"
        counts["names"] += token.pos is Pos.NAME and at(tokens, index - 1).pos is not Pos.NAME
        counts["capitals"] += capital and not grammar.capitalises_nouns
        counts["specific"] += token.pos in NOUNS and token.lemma not in grammar.vague_nouns
        counts["uncommon"] += token.rarity > _UNCOMMON
        counts["rare"] += token.rarity > _RARE
        counts["vague"] += token.lemma in grammar.vague_nouns
        counts["numbers"] += token.text[0].isdigit() or (token.pos is Pos.NUMBER and token.lower != "one")
        counts["long words"] += token.pos in _CONTENT and len(token.lemma) >= _LONG_WORD
        counts["pronouns"] += token.pos is Pos.PRONOUN
        counts["adverbs"] += token.pos is Pos.ADVERB
        counts["finite verbs"] += token.pos is Pos.FINITE_VERB
        counts["breaks"] += token.text in {",", "-", "..."}
        counts["quotation marks"] += token.text in QUOTATION_MARKS
        counts["first person"] += token.lower in grammar.first_person
        counts["unexplained"] += _is_unexplained(tokens, index, grammar)
    return counts


def _is_unexplained(tokens: Tokens, index: int, grammar: Grammar) -> bool:
    """A reader asks which one is meant by "the tower", but not by "the tower of London"."""
    if tokens[index].lower not in grammar.definite_articles or tokens[index].pos is not Pos.DETERMINER:
        return False
    end = index + 1
    while at(tokens, end).pos in {Pos.ADJECTIVE, Pos.NUMBER, *NOUNS}:
        end += 1
    named = any(token.pos is Pos.NAME for token in tokens[index + 1 : end])
    return not named and at(tokens, end).pos not in {Pos.PREPOSITION, Pos.SUBORDINATOR, Pos.DETERMINER}
