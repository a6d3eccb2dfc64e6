"""The language of a text."""

from functools import cache
from typing import Any

_SAMPLE_CHARACTERS = 20_000
_SURE = 0.9


def text_language(text: str, hint: str | None) -> str:
    """A feed's `hint` is often a host's default, so it decides only where the text is too short to."""
    step = len(text) // _SAMPLE_CHARACTERS + 1  # All over the text, since an advert may open it in another language.
    sample = " ".join(text[start : start + 500] for start in range(0, len(text), 500 * step))
    language, probability = _identifier().classify(sample)
    return language if probability >= _SURE or not hint else hint


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The others are dialects and creoles that loose English or German is mistaken for.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
