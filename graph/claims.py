"""Whether two statements make the same claim. A wrong link hides a claim, so in doubt they are two."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from .search.codes import Code, code_similarity
from .search.spelling import folded

_MOST_DIFFERING = 2
_CLOSE = 0.98  # Of the vectors. Swapping in an opposite word leaves them as close as 0.96.

_TOKEN = re.compile(r"[-−]?\d+(?:[.,:/]\d+)*|[^\W\d_]+(?:'[a-z]+)?[+#]*|[%$€£]")
_CONTRACTED = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'ll": " will"}
_CONTRACTION = re.compile(rf"(?:{'|'.join(_CONTRACTED)})\b")
_PLAIN_NEGATION = re.compile(r"not|no|non|nicht|kein(?:e[mnrs]?)?")
_NEGATION = re.compile(
    rf"{_PLAIN_NEGATION.pattern}|never|none|nobody|nothing|nowhere|neither|nor|without|hardly|barely|rarely"
    r"|nichts|nie|niemals|niemand\w*|nirgend\w+|ohne|kaum|weder"
)
_NUMBER = re.compile(
    r"[-−\d%$€£].*|(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|quarter|dozen|once|twice"
    r"|first|second|third|fifth|eighth|ninth|twelfth|double|triple|hundred|thousand|\w+illion"
    r"|(?:twen|thir|four|for|fif|six|seven|eigh|nine)(?:teen|ty|tie))(?:th|e?th|s)?"
    r"|(?:null|eins|erste|zwei|drei|dritt|vier|funf|sechs|sech|sieb|acht|neun|zehn|elf|zwolf|zwanzig|halb|halfte|doppel"
    r"|einmal|einund|einhundert|eintausend|hundert|tausend|million|milliard|dutzend)\w*"
)
# Small words on which a claim turns.
_PIVOTS = frozenset(str.split("""
    if unless maybe perhaps probably possibly might may could should would must can will only all every some most many
    few more less fewer least always often sometimes before after above below over under against almost or until since
    from by january february march april june july august september october november december
    wenn falls vielleicht wahrscheinlich wohl konnte konnten sollte sollten soll muss mussen kann konnen nur alle jeder
    einige manche meisten viele wenige mehr weniger immer oft manchmal vor nach uber unter gegen fast oder bis seit
    von vom durch
"""))  # fmt: skip
_PRESENT = frozenset({"is", "are", "it's", "that's", "there's", "i'm", "we're", "they're", "ist", "sind", "bin"})
_FILLER = frozenset(str.split("""
    a an the was were be been being have has had do does did of to in on at for with as and that this these those it its
    there which who so just really very actually basically also too well yeah um uh says speaker i i've we we've my our
    der die das den dem des ein eine einen einem einer eines war waren wird werden wurde wurden hat haben hatte zu zum
    zur im am auf mit fur als und dass es ja halt eben auch sehr wirklich eigentlich doch mal sagt ich wir
"""))  # fmt: skip
_POINTS_BACK = re.compile(r"(?:it|that|this|these|those|they|he|she|er|sie|es|dies\w*|das (?:ist|war|sind))\b")
_RELATIVE_TIME = re.compile(
    r"\b(?:today|tonight|yesterday|tomorrow|ago|heute|(?:vor)?gestern|(?:uber)?morgen"
    r"|(?:this|last|next|(?:dies|letzt|nachst|vergangen|kommend)e[mnrs]?) "
    r"(?:morning|night|week(?:end)?|month|quarter|year|woche(?:nende)?|monat|quartal|jahr|\w+(?:day|tag)))\b"
)
_FIRST_PERSON = re.compile(r"\{speaker\}|\b(?:i|we|my|our|me|us|you|your|ich|wir|mein\w*|unser\w*|mir|mich|uns|du)\b")


class Claim(NamedTuple):
    fixed: tuple[str, ...]  # What may not differ: numbers, negations, hedges, tense, names, whose "I" and "today".
    stems: tuple[str, ...]  # The other words that carry meaning, in order.

    @property
    def keys(self) -> list[tuple[str, ...]]:
        """Two claims that differ in few enough stems share one of these. Long words are rare, so few others do."""
        longest = sorted(set(self.stems), key=lambda stem: (-len(stem), stem))[: _MOST_DIFFERING + 2]
        return [(*self.fixed, "", *pair) for pair in combinations(longest, 2 if len(longest) > 1 else 1)]


def claim_of(statement: str, names: Iterable[str], speaker: str, episode_id: str) -> Claim:
    """`statement` has the placeholder for its speaker, and `names` are the proper names in it.

    One that opens with a pronoun may be about anything. It gets no stems, and is linked to nothing.
    """
    text = _CONTRACTION.sub(lambda found: _CONTRACTED[found[0]], folded(statement))
    if _POINTS_BACK.match(text):
        return Claim((), ())
    named = {token for name in names for token in _TOKEN.findall(folded(name))}
    fixed, stems, negated = [speaker] if _FIRST_PERSON.search(text) else [], [], False
    if _RELATIVE_TIME.search(text):
        fixed.append(episode_id)
    for token in _TOKEN.findall(text):
        if _NEGATION.fullmatch(token):
            fixed.append("not" if _PLAIN_NEGATION.fullmatch(token) else token)
            negated = True
        elif token in _PIVOTS or _NUMBER.fullmatch(token):
            fixed.append(token)
        elif token in _PRESENT:
            fixed.append("is")
        elif token not in _FILLER:
            stems.append(_stem(token))
            if negated:
                fixed.append(stems[-1])
            negated = False
    return Claim((*fixed, *sorted(named)), tuple(stems))


def is_same_claim(one: Sequence[str], other: Sequence[str], codes: tuple[Code | None, Code | None]) -> bool:
    """For the stems of two claims that share a key. The order counts: "A bought B" is not "B bought A"."""
    if one == other:
        return True
    if [stem for stem in one if stem in other] != [stem for stem in other if stem in one]:
        return False
    own, others = set(one) - set(other), set(other) - set(one)
    differing = max(len(own), len(others))
    if differing > min(_MOST_DIFFERING, len(set(one) & set(other)) / 2):
        return False
    if any(a.endswith(b) or b.endswith(a) for a in own for b in others):  # Such as "safe" and "unsafe".
        return False
    first, second = codes
    return bool(first and second and code_similarity(first, second) >= _CLOSE)


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:'s|ing|ed|es|en|e|s)$", "", word)
