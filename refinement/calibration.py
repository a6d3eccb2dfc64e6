"""From the likelihood of a dialogue under each candidate to probabilities that can be acted on."""

import math
from collections.abc import Mapping

# Fitted by benchmarks/refinement_fit.py.
LIKELIHOOD_WEIGHT = 0.6
LOG_PRIOR_PER_CHANGE = -0.2

# The share of windows whose words are taken to say nothing. It bounds what text can outweigh.
MISLEADING_SHARE = 0.06
SETTLED_FROM = 0.9


def combine(
    acoustics: Mapping[str, float], log_likelihoods: Mapping[str, float], changes: Mapping[str, int]
) -> dict[str, float]:
    """The probability of each candidate voice. `acoustics` holds log probabilities."""
    scores = {
        voice: LIKELIHOOD_WEIGHT * log_likelihoods[voice] + LOG_PRIOR_PER_CHANGE * changes[voice] for voice in acoustics
    }
    by_text = softmax(scores)
    floor = MISLEADING_SHARE / len(acoustics)
    return softmax(
        {voice: acoustics[voice] + math.log(floor + (1 - MISLEADING_SHARE) * by_text[voice]) for voice in acoustics}
    )


def softmax(scores: Mapping[str, float]) -> dict[str, float]:
    peak = max(scores.values())
    weights = {voice: math.exp(score - peak) for voice, score in sorted(scores.items())}
    total = sum(weights.values())
    return {voice: weight / total for voice, weight in weights.items()}
