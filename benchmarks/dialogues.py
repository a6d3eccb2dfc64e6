"""Reads speaker-labelled text as a transcript: {"language": "en", "turns": [{"speaker": "...", "text": "..."}]}."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from podfacts.core.records.speech import Transcript, Word

WORD_S = 0.36  # 10,000 words an hour.


def read_dialogue(path: Path) -> tuple[Transcript, list[tuple[int, int]]]:
    """Without the transcribers' links, times and notes of laughter."""
    dialogue = json.loads(path.read_bytes())
    unlinked = (re.sub(r"\[([^\]]+)\]\(\S+?\)", r"\1", turn["text"]) for turn in dialogue["turns"])
    return transcript_of(
        (re.sub(r"\\?\[(?:laugh\w*|[\d:.]+)\\?\]", "", text) for text in unlinked), dialogue["language"]
    )


def transcript_of(turns: Iterable[str], language: str) -> tuple[Transcript, list[tuple[int, int]]]:
    """The words at an even pace, and each turn's range of them."""
    texts: list[str] = []
    passages = []
    for spoken in map(str.split, turns):
        passages.append((len(texts), len(texts) + len(spoken)))
        texts += spoken
    words = tuple(Word(index * WORD_S, (index + 1) * WORD_S, f" {text}") for index, text in enumerate(texts))
    return Transcript(language, words), passages
