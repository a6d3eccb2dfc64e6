"""Reading English sentences. Tags are those of the British National Corpus (C5)."""

import re
from dataclasses import replace

from .grammar import Referent
from .tokens import NOUNS, VERBS, Pos, Tokens, at, main_verb, phrases, plain, words

_SUBJECT_PRONOUNS = words("i we they he she")
_SLANG_MODALS = words("gonna wanna gotta")
_PRONOUNS: dict[str, Referent] = {
    **dict.fromkeys(words("he she him his her hers"), "person"),
    **dict.fromkeys(words("it its"), "thing"),
    **dict.fromkeys(words("they them their theirs"), "plural"),
    **dict.fromkeys(words("here ones others former latter"), "other"),
}
_TIMES = words("year month week morning summer winter spring autumn days")
_LINKS = phrases(r"""
    the (?:same|other|rest|two)|another|either way|(?:do|does|did|doing|done) so|instead$|both (?:are|have|were|of)
""")
_EMPTY_IT = re.compile(
    r"it (?:comes to|(?:'s|is) (?:not |very |\w+ly )*(?:hard|easy|important|okay|\w*possible) (?:to \w+ \w+|for|that)) "
)
# "It" for a whole situation, which no noun can replace.
_VAGUE_IT = phrases(r"""
    it (?:\w+ly |just )?(?:seems?|seemed|turn\w+ out|depends|takes|took|feels|felt|means)
    it (?:'s|is|was) (?:\w+ly |just )?(?:like|because|that)
    it (?:'s|is|was|would be|can be) (?:(?!an? |the )\w+ ){1,3}(?:to|that|when|if|how|for \w+ to)
""")
_ASIDE = phrases(r"^i (?:\w+ly )?(?:think|guess|feel like|would say)")
_NO_STATEMENT_STARTS = words("because how why where like not just especially even whereas")
_NO_STATEMENT_ENDS = words("to of like so just very really i we not n't")


def retagged(tokens: Tokens) -> Tokens:
    """Mends the tagger's commonest faults: a finite verb taken for a participle or an infinitive, and "gonna"."""
    verbless = not any(token.pos is Pos.FINITE_VERB for token in tokens)
    mended = list(tokens)
    for index, token in enumerate(tokens):
        if token.lower in _SLANG_MODALS:
            mended[index] = replace(token, pos=Pos.VERB if token.lower == "gonna" else Pos.FINITE_VERB, tag="")
        elif at(tokens, index - 1).lower in _SLANG_MODALS and token.pos in VERBS:
            mended[index] = replace(token, pos=Pos.VERB)
        elif token.tag in {"VVN", "VVI"} and token.lower not in {"called", "named"}:
            position = index - 1
            while at(tokens, position).pos is Pos.ADVERB:
                position -= 1
            subject, after = at(tokens, position), at(tokens, index + 1)
            after_pronoun = subject.lower in _SUBJECT_PRONOUNS and at(tokens, position - 1).tag != "VM0"
            has_object = after.pos in {Pos.DETERMINER, Pos.ADJECTIVE, *NOUNS}
            if after_pronoun or (verbless and subject.pos in NOUNS and has_object):
                mended[index] = replace(token, pos=Pos.FINITE_VERB, tag="VVD" if token.tag == "VVN" else "VVB")
                verbless = False
    return tuple(mended)


def is_statement(tokens: Tokens) -> bool:
    first, last, verb = tokens[0], tokens[-1], main_verb(tokens)
    if first.pos in {Pos.FINITE_VERB, Pos.CONJUNCTION, Pos.PUNCTUATION} or first.lower in _NO_STATEMENT_STARTS:
        return False
    if first.tag in {"DTQ", "PNQ", "VVI", "TO0", "CJT"} or last.tag.startswith(("VB", "VD", "VH", "VM")):
        return False
    if last.pos in {Pos.DETERMINER, Pos.CONJUNCTION, Pos.SUBORDINATOR} or last.lower in _NO_STATEMENT_ENDS:
        return False
    if _ASIDE.search(plain(tokens)) and sum(token.pos is Pos.FINITE_VERB for token in tokens) < 2:
        return False
    if first.tag == "EX0" and at(tokens, 2).pos is Pos.NAME:
        return False  # "There's Ada and Grace" goes on with a list.
    return verb is not None and any(token.pos in {Pos.PRONOUN, *NOUNS} or token.tag == "VVG" for token in tokens[:verb])


def referent(tokens: Tokens, index: int) -> Referent | None:
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    word, rest = token.lower, plain(tokens[index : index + 9])
    if token.mention or token.text == "US" or _EMPTY_IT.match(rest):
        return None
    if _VAGUE_IT.match(rest):
        return "other"
    if word in {"that", "this"} and before.pos in {Pos.CONJUNCTION, Pos.SUBORDINATOR} and after.pos is Pos.FINITE_VERB:
        return "clause"
    if word in _PRONOUNS:
        return _PRONOUNS[word]
    match word:
        case "this" | "these" | "those":
            points = after.lower not in {"who", *_TIMES} and not re.match(r"this (?:[\w-]+ ){1,4}called ", rest)
        case "that":
            points = not _opens_clause(tokens, index)
        case "there":
            points = token.tag != "EX0" and before.lower != "out"
        case "then":
            points = not any(earlier.pos is Pos.FINITE_VERB for earlier in tokens[:index]) or before.lower == "back"
        case "one":
            points = after.pos not in {Pos.NUMBER, Pos.ADJECTIVE, *NOUNS} and after.lower not in {"of", "hundred"}
        case _:
            points = bool(_LINKS.match(rest))
    return "other" if points else None


def verb_after(tokens: Tokens, subject: int) -> int:
    index = subject + 1
    while at(tokens, index).pos is Pos.ADVERB or at(tokens, index).lower in {"kind", "sort", "of"}:
        index += 1
    return index


def _opens_clause(tokens: Tokens, that: int) -> bool:
    """Unlike the "that" of "I like that idea" or "I think that lens is old"."""
    before, after = at(tokens, that - 1), at(tokens, that + 1)
    if that == 0 or before.pos in {Pos.PREPOSITION, Pos.CONJUNCTION, Pos.PUNCTUATION}:
        return False
    if at(tokens, verb_after(tokens, that)).pos in VERBS:
        return before.pos in NOUNS or before.tag == "PNI"
    subject = after.pos in {Pos.PRONOUN, Pos.DETERMINER, Pos.NAME, Pos.SUBORDINATOR}
    plural = "NN2" in {after.tag, at(tokens, that + 2).tag}
    return (subject or plural) and any(token.pos in VERBS for token in tokens[that:])
