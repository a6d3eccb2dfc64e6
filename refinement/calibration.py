"""From the likelihood of a dialogue under each candidate to probabilities that can be acted on."""

import math
from collections.abc import Mapping

# Fitted by benchmarks/masked_turns.py for SmolLM2-1.7B.
LIKELIHOOD_WEIGHT = 0.59
LOG_PRIOR_PER_CHANGE = 0.22

# However badly its words fit, a voice keeps this much weight against the best. So text moves the odds by 34 to 1
# at most, and cannot settle a turn against acoustics of 4 to 1: talk that is read out or cut together misleads it.
LEAST_TEXT_WEIGHT = 0.03
# In German the model was often sure and wrong. In other languages text counts 5 to 1, too little to settle alone.
FITTED_LANGUAGE = "en"
LEAST_TEXT_WEIGHT_ELSEWHERE = 0.25
SETTLED_FROM = 0.9

CALIBRATION = (
    LIKELIHOOD_WEIGHT,
    LOG_PRIOR_PER_CHANGE,
    LEAST_TEXT_WEIGHT,
    FITTED_LANGUAGE,
    LEAST_TEXT_WEIGHT_ELSEWHERE,
    SETTLED_FROM,
)


def combine(
    acoustics: Mapping[str, float],
    log_likelihoods: Mapping[str, float],
    changes: Mapping[str, int],
    language: str | None,
) -> dict[str, float]:
    """The probability of each candidate voice. `acoustics` holds log probabilities."""
    text = {
        voice: LIKELIHOOD_WEIGHT * log_likelihoods[voice] + LOG_PRIOR_PER_CHANGE * changes[voice] for voice in acoustics
    }
    best = max(text.values())
    least = LEAST_TEXT_WEIGHT if language == FITTED_LANGUAGE else LEAST_TEXT_WEIGHT_ELSEWHERE
    return softmax({voice: acoustics[voice] + math.log(least + math.exp(text[voice] - best)) for voice in acoustics})


def softmax(scores: Mapping[str, float]) -> dict[str, float]:
    peak = max(scores.values())
    weights = {voice: math.exp(score - peak) for voice, score in sorted(scores.items())}
    total = sum(weights.values())
    return {voice: weight / total for voice, weight in weights.items()}
