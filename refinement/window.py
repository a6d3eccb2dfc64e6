"""The dialogue around a near tie, as the LLM reads it: neutral labels, with every doubtful one masked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from string import ascii_uppercase

from ..core.records.speech import Transcript
from ..core.records.turns import Turn

# Shows the format to the model. It is the same for every window, so it is read once.
PREAMBLE = """Transcript of a podcast conversation.

A: So how did you get started with it?
B: Well, by accident, really. My sister had an old one in her garage. I took it apart one summer.
A: Mhm.
B: And I never got it back together. That was the end of that.
A: Oh no. That's a shame. Okay, let's move on to the next topic.

[...]
"""
MASK = "?"
WORDS_BEFORE = 28
WORDS_OF_TARGET = 20
WORDS_AFTER = 8
_LONGEST_WORD = 40
_LABEL = re.compile(r"(?<=\n)([A-Z]:)")
_PUNCTUATION = re.compile(r"[.,?!…。、，？！؟،।]")


@dataclass(frozen=True)
class Line:
    voice: str | None  # None where it is in doubt.
    text: str  # With its leading space, unless it starts inside a word.


@dataclass(frozen=True)
class Window:
    """Holds nothing of what the acoustics guess about a doubtful turn."""

    before: tuple[Line, ...]
    text: str
    after: Line | None  # Only a reliable turn: a masked one would read the same under every candidate.
    following: str  # More of what that voice says than the LLM reads, for the cues, which cost nothing.

    @property
    def previous_voice(self) -> str | None:
        return self.before[-1].voice if self.before else None

    @property
    def next_voice(self) -> str | None:
        return self.after.voice if self.after else None

    @property
    def is_informative(self) -> bool:
        """Without a reliable neighbour all candidates read alike, and without punctuation all turns run on."""
        punctuated = any(_PUNCTUATION.search(line.text) for line in self._lines(None))
        return punctuated and bool(self.previous_voice or self.next_voice)

    def passages(self, voice: str) -> list[tuple[str, str]]:
        """The rest of the window if `voice` speaks the doubtful turn, as pairs of a prefix and its continuation.

        Labels are read but not scored: words can show that the speaker changes, but hardly to whom.
        """
        prefix, text = PREAMBLE + _dialogue(self.before), PREAMBLE + self.dialogue(voice)
        passages = []
        for index, part in enumerate(_LABEL.split(text.removeprefix(prefix))):
            if index % 2 == 0:
                passages.append((prefix, part))
            prefix += part
        return passages

    def dialogue(self, voice: str | None = None) -> str:
        return _dialogue(self._lines(voice))

    def _lines(self, voice: str | None) -> list[Line]:
        return [*self.before, Line(voice, self.text), *([self.after] if self.after else [])]


def window_around(transcript: Transcript, turns: Sequence[Turn], index: int) -> Window:
    def text(first_word: int, end_word: int) -> str:
        words = (word.text[:_LONGEST_WORD] for word in transcript.words[first_word:end_word])
        spoken = "".join(words)
        # One line, so that spoken text cannot pass for a label.
        return " " * spoken[:1].isspace() + " ".join(spoken.split())

    target = turns[index]
    first_word = target.first_word - WORDS_BEFORE
    before = tuple(
        Line(None if turn.near_tie else turn.voice, text(max(turn.first_word, first_word), turn.end_word))
        for turn in turns[max(0, index - WORDS_BEFORE) : index]
        if turn.end_word > first_word
    )
    if target.end_word - target.first_word <= WORDS_OF_TARGET:
        spoken = text(target.first_word, target.end_word)
    else:
        half = WORDS_OF_TARGET // 2
        opening, close = (
            text(target.first_word, target.first_word + half),
            text(target.end_word - half, target.end_word),
        )
        spoken = f"{opening} ...{close}"
    after, following = None, ""
    if index + 1 < len(turns) and not (turn := turns[index + 1]).near_tie:
        after = Line(turn.voice, text(turn.first_word, min(turn.end_word, turn.first_word + WORDS_AFTER)))
        later = turns[index + 1 : index + 1 + WORDS_BEFORE]
        *_, last = takewhile(lambda other: other.voice == turn.voice and not other.near_tie, later)
        following = text(turn.first_word, min(last.end_word, turn.first_word + WORDS_BEFORE))
    return Window(before, spoken, after, following)


def _dialogue(lines: Sequence[Line]) -> str:
    """A label, given by order of appearance, at each change of voice."""
    labels: dict[str, str] = {}
    dialogue, speaking = "", None
    for line in lines:
        if line.voice is None:
            dialogue += f"\n{MASK}: {line.text.lstrip()}"
        elif line.voice == speaking:
            dialogue += line.text
        else:
            label = labels.setdefault(line.voice, ascii_uppercase[len(labels) % len(ascii_uppercase)])
            dialogue += f"\n{label}: {line.text.lstrip()}"
        speaking = line.voice
    return dialogue
