"""From acoustics, cues and the LLM's likelihoods to probabilities that can be acted on."""

import math
from collections.abc import Mapping

# Of the cues and of the likelihoods, where both are known. benchmarks/masked_turns.py fits them for SmolLM2-1.7B.
ENGLISH_WEIGHTS = (0.86, 0.48)
OTHER_WEIGHTS = (0.7, 0.1)
# Talk that is read out or cut together misleads the text, so it moves the odds by this much at most.
GREATEST_TEXT_ODDS = 100
DECIDED_ODDS = 55 / 45  # Over the runner-up. Closer than this, a turn stays with its acoustic voice.
SETTLED_FROM = 0.95

CALIBRATION = (ENGLISH_WEIGHTS, OTHER_WEIGHTS, GREATEST_TEXT_ODDS, DECIDED_ODDS, SETTLED_FROM)

Scores = Mapping[str, float]  # By candidate voice, as natural logs.


def combine(acoustics: Scores, cues: Scores, likelihoods: Scores, language: str | None) -> dict[str, float]:
    """The probability of each candidate voice. `cues` and `likelihoods` are empty where they were not consulted."""
    text = cues or dict.fromkeys(acoustics, 0.0)
    if likelihoods:
        cue_weight, llm_weight = ENGLISH_WEIGHTS if language == "en" else OTHER_WEIGHTS
        text = {voice: cue_weight * cues[voice] + llm_weight * likelihoods[voice] for voice in acoustics}
    least = max(text.values()) - math.log(GREATEST_TEXT_ODDS)
    return _softmax({voice: acoustics[voice] + max(text[voice], least) for voice in acoustics})


def may_settle(voice: str, acoustics: Scores, language: str | None) -> bool:
    """In German the text was too often sure and wrong, so outside English it only confirms the acoustics."""
    return language == "en" or all(acoustics[voice] > score for other, score in acoustics.items() if other != voice)


def _softmax(scores: Scores) -> dict[str, float]:
    peak = max(scores.values())
    weights = {voice: math.exp(score - peak) for voice, score in sorted(scores.items())}
    total = sum(weights.values())
    return {voice: weight / total for voice, weight in weights.items()}
