"""The subjects of an episode: noun phrases that it uses again and again, and that everyday text does not."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...core.records.facts import Mention
from .grammar import Grammar
from .tokens import NOUNS, Pos, Tokens, at, written

_FEWEST_USES = 3
_LEAST_KEYNESS = 4.6  # The natural log of how much commoner than in everyday text: a hundred times.
_LEAST_RARITY = 9.7  # Leaves out everyday nouns, which in a short episode are easily that much commoner.
_LONGEST_PHRASE = 3
_WORDS_PER_TOPIC = 600
_FEWEST_TOPICS = 3

_Key = tuple[str, ...]


def find_topics(sentences: Sequence[Tokens], grammar: Grammar) -> list[Mention]:
    """A mention for each use of a topic, under the topic's commonest spelling in the episode."""
    uses: dict[_Key, list[Tokens]] = defaultdict(list)
    for tokens in sentences:
        for phrase in _phrases(tokens, grammar):
            uses[(*(token.lower for token in phrase[:-1]), phrase[-1].lemma)].append(phrase)
    total = sum(map(len, sentences))
    # Longer phrases take their words first, so that "machine learning" is no use of "learning".
    taken: set[int] = set()
    weighed: list[tuple[float, list[Tokens]]] = []
    for key in sorted(uses, key=len, reverse=True):
        free = [phrase for phrase in uses[key] if taken.isdisjoint(token.word for token in phrase)]
        if len(free) >= _FEWEST_USES and (weight := _weight(free, total)):
            weighed.append((weight, free))
            taken.update(token.word for phrase in free for token in phrase)
    weighed.sort(key=lambda topic: -topic[0])
    mentions: list[Mention] = []
    for _, phrases in weighed[: max(_FEWEST_TOPICS, total // _WORDS_PER_TOPIC)]:
        name = Counter(map(written, phrases)).most_common(1)[0][0]
        mentions += (Mention(name, "topic", phrase[0].word, phrase[-1].end_word) for phrase in phrases)
    return mentions


def _phrases(tokens: Tokens, grammar: Grammar) -> Iterator[Tokens]:
    """Each noun that is no name, alone and with the nouns and adjectives before it."""
    for end, noun in enumerate(tokens, 1):
        if noun.pos is not Pos.NOUN or len(noun.text) < 3 or noun.lemma in grammar.vague_nouns:
            continue
        for start in range(end - 1, end - 1 - _LONGEST_PHRASE, -1):
            token = at(tokens, start)
            if token.mention or token.pos not in {Pos.ADJECTIVE, *NOUNS} or token.lemma in grammar.vague_adjectives:
                break
            yield tokens[start:end]


def _weight(phrases: Sequence[Tokens], total: int) -> float:
    """Zero for a phrase that is not typical of the episode."""
    # The tagger's guess for an unknown word falls with its length, so it is capped.
    rarity = min(sum(token.rarity or _LEAST_RARITY / 2 for token in phrases[0]), 16 + len(phrases[0]))
    keyness = math.log(len(phrases) / total) + rarity
    if rarity < _LEAST_RARITY or keyness < _LEAST_KEYNESS:
        return 0.0
    return math.sqrt(len(phrases)) * keyness
