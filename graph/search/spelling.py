"""Comparing text in any case and with any accents."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_ACCENT = "[\u0300-\u036f]"


def folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = re.sub(_ACCENT, "", unicodedata.normalize("NFD", text.lower()))
    return unicodedata.normalize("NFC", bare).replace("’", "'").replace("ß", "ss")


def pattern(*texts: str) -> str:
    """A regular expression, for DuckDB and Python alike, that finds any of `texts` in text that is not folded."""
    letters = (map(_any_spelling, re.findall("ss|.", folded(text), re.DOTALL)) for text in texts)
    return f"(?i:{'|'.join(map(''.join, letters))})"


def _any_spelling(letter: str) -> str:
    if letter == "ss":
        return f"(?:ß|{_any_spelling('s') * 2})"
    return f"[{re.escape(letter)}{_accented_letters().get(letter, '')}]{_ACCENT}*"


@cache
def _accented_letters() -> dict[str, str]:
    spellings: dict[str, str] = defaultdict(str)
    for letter in [*map(chr, range(0xC0, 0x2000)), "’"]:
        if folded(letter) != letter.lower():
            spellings[folded(letter)] += letter
    return dict(spellings)
