"""Fit the weights of refinement's cues on dialogues, and write refinement/cue_weights.json.

usage: uv run python tools/fit_cues.py DATA/dialogues

A dialogue is a JSON file: {"id": ..., "language": ..., "turns": [{"speaker": ..., "text": ...}]}.
"""

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from podfacts.refinement.cues import SENTENCE_BREAK, WEIGHTS_FILE, cues
from podfacts.refinement.masked_turns import MaskedTurn

LONGEST_TURN_WORDS = 25
CUT_SHARE = 0.12  # Of the boundaries within a speaker's turn: diarizers also cut inside a sentence.
LEAST_EXAMPLES = 15
LEAST_WEIGHT = 0.02
FREEDOM = 0.08  # The inverse of the regularisation.


@dataclass(frozen=True)
class Example:
    dialogue: str
    kind: tuple[bool, bool]  # Whether the speaker also has the sentence before, and the one after.
    lead: dict[str, int]  # The true speaker's cues less a rival's.


def read_examples(folder: Path) -> list[Example]:
    return [example for path in sorted(folder.glob("*.json")) for example in _examples(json.loads(path.read_bytes()))]


def fit(examples: Sequence[Example]) -> dict[str, float]:
    """The four kinds weigh the same, because a near tie is as likely to be a change of speaker as not."""
    kinds = Counter(example.kind for example in examples)
    vectorizer = DictVectorizer()
    leads = vectorizer.fit_transform(example.lead for example in examples)
    common = np.flatnonzero((leads != 0).sum(axis=0) >= LEAST_EXAMPLES)
    sides = np.resize([1, -1], len(examples))  # Half are mirrored, to give the regression two classes.
    regression = LogisticRegression(C=FREEDOM, fit_intercept=False, max_iter=500)
    shares = [len(examples) / len(kinds) / kinds[example.kind] for example in examples]
    regression.fit(leads[:, common].multiply(sides[:, None]).tocsr(), sides, shares)
    weights = zip(vectorizer.get_feature_names_out()[common], regression.coef_[0].round(2).tolist(), strict=True)
    return {cue: weight for cue, weight in weights if abs(weight) >= LEAST_WEIGHT}


def _examples(dialogue: dict) -> Iterator[Example]:
    chance = random.Random(0)
    lines = [
        (turn["speaker"], sentence)
        for turn in dialogue["turns"]
        for sentence in SENTENCE_BREAK.split(re.sub(r"\[[^]]*]", "", turn["text"]).strip())
        if re.search(r"\w", sentence)
    ]
    for index in range(4, len(lines) - 1):
        before, (speaker, text), after = lines[index - 4 : index], lines[index], lines[index + 1 : index + 4]
        kind = (before[-1][0] == speaker, after[0][0] == speaker)
        if kind[0] and chance.random() < CUT_SHARE and (halves := _cut(text, chance)):
            before, text = [*before, (speaker, halves[0])], halves[1]
        if kind[1] and chance.random() < CUT_SHARE and (halves := _cut(text, chance)):
            text, after = halves[0], [(speaker, halves[1]), *after]
        if len(text.split()) > LONGEST_TURN_WORDS:
            continue
        rival = next((voice for voice, _ in (before[-1], after[0]) if voice != speaker), "someone else")
        window = MaskedTurn(tuple(before), text, tuple(after), (speaker, rival), speaker).window()
        lead = Counter(cues(window, speaker, dialogue["language"]))
        lead.subtract(cues(window, rival, dialogue["language"]))
        yield Example(dialogue["id"], kind, {cue: n for cue, n in lead.items() if n})


def _cut(sentence: str, chance: random.Random) -> tuple[str, str] | None:
    words = sentence.split()
    if len(words) < 5:
        return None
    middle = chance.randrange(1, len(words))
    return " ".join(words[:middle]), " ".join(words[middle:])


if __name__ == "__main__":
    WEIGHTS_FILE.write_text(json.dumps(fit(read_examples(Path(sys.argv[1]))), ensure_ascii=False, indent=0) + "\n")
