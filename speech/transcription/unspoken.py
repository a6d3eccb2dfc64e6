"""Removing sentences that have too little speech under them to have been said."""

import re
from collections.abc import Iterator, Sequence

from ...core.records.speech import Word
from .coverage import SpeechMap

# Whisper learned from subtitle files, and writes their closing lines where speech ends.
_STOCK_LINES = re.compile(
    r"thank(s| you)\b.{0,12} for (watching|listening)|subscribe|subtitle[sd]|captions? by|transcri\w+ by|amara"
    r"|see you (in the )?next|untertitel|(fürs|für's|für das) zus(chau|eh)en|copyright|im auftrag (des|von)",
    re.IGNORECASE,
)
_SHORTEST_JUDGED = 12  # Letters. The times of a word or two are too rough to judge by.
_LETTER_S = 0.012  # The fastest talk takes 0.035, but alignment may squeeze a sentence that was said.
_STOCK_LETTER_S = 0.035
_PAUSE_S = 1.0


def drop_unspoken(words: Sequence[Word], speech: SpeechMap) -> tuple[list[Word], int]:
    """The words that stay, and how many sentences went."""
    sentences = list(_sentences(words))
    spoken = [sentence for sentence in sentences if _was_said(sentence, speech)]
    return [word for sentence in spoken for word in sentence], len(sentences) - len(spoken)


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    first = 0
    for end, word in enumerate(words, 1):
        if end == len(words) or _ends_sentence(word, words[end]):
            yield words[first:end]
            first = end


def _ends_sentence(word: Word, following: Word) -> bool:
    is_address = word.text.endswith(".") and not following.text.startswith(" ")
    return (word.text.endswith(tuple(".?!。？！")) and not is_address) or following.start_s - word.end_s > _PAUSE_S


def _was_said(sentence: Sequence[Word], speech: SpeechMap) -> bool:
    text = "".join(word.text for word in sentence)
    letters = sum(map(str.isalnum, text))
    spoken_s = speech.seconds(sentence[0].start_s, sentence[-1].end_s)
    if _STOCK_LINES.search(text):
        return spoken_s >= _STOCK_LETTER_S * letters
    return letters < _SHORTEST_JUDGED or spoken_s >= _LETTER_S * letters
