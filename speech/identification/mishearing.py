"""Whisper spells an unfamiliar name by ear."""

import re
from difflib import SequenceMatcher

from ...core.names import name_key, same_person

_SOUNDS = (
    (r"sch|sh", "x"), (r"ph|v|w", "f"), (r"c(?=[eiy])|z", "s"), (r"ck|ch|[cqg]", "k"), (r"th|d", "t"), (r"b", "p"),
    (r"(?<=.)h| ", ""), (r"[aeiouy]+", "a"), (r"(.)\1+", r"\1"), (r"(?<=...)a$", ""),
)  # fmt: skip


def sounds_like(heard: str, name: str) -> bool:
    said, meant = name_key(heard), name_key(name)
    if said == meant + "s":  # "Ich bin Joyce Martins Kollegin."
        return False
    if " " not in said:
        first = meant.partition(" ")[0]
        return (
            len(first) > 3 and _sound(said) == _sound(first) and _likeness(said, first) >= 0.7 and said != first + "s"
        )
    # A relative shares the surname, so each end of the name has to be close by itself.
    ends_agree = all(_likeness(_sound(said.split()[end]), _sound(meant.split()[end])) >= 0.7 for end in (0, -1))
    whole = _likeness(_sound(said), _sound(meant))
    return _likeness(said, meant) >= 0.65 and (whole >= 0.95 or (ends_agree and whole >= 0.8))


def may_be_part_of(word: str, name: str) -> bool:
    """Generously: whether `word` could be any part of the name, misheard or cut short."""
    said = name_key(word)
    return same_person(word, name) or any(
        part.startswith(said) or _likeness(said, part) >= 0.6 or _sound(said) == _sound(part)
        for part in name_key(name).split()
        if _sound(said)[:1] == _sound(part)[:1] or _likeness(said, part) >= 0.75
    )


def _sound(key: str) -> str:
    for spelling, sound in _SOUNDS:
        key = re.sub(spelling, sound, key)
    return key


def _likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, a, b).ratio()
