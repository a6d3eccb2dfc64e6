"""What is true of one episode."""

from dataclasses import dataclass, replace

from ..core.records.base import Span
from ..core.records.speech import Speech
from .labels import NOBODY, plain


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    span: Span | None = None


@dataclass(frozen=True)
class Reference:
    speech: tuple[Speech, ...] = ()  # Each `voice` is a speaker's label.
    lines: tuple[Line, ...] = ()  # In the order of speaking.
    unscored: tuple[Span, ...] = ()
    timed_by_lines: bool = False  # `speech` is the lines' own times, with the pauses in them.

    @property
    def speakers(self) -> list[str]:
        labels = [*(speech.voice for speech in self.speech), *(line.speaker for line in self.lines)]
        return [label for label in dict.fromkeys(labels) if label != NOBODY]

    def completed_by(self, other: "Reference") -> "Reference":
        """With the times or the words that this one lacks."""
        timed = self if self.speech else other
        return Reference(timed.speech, self.lines or other.lines, self.unscored + other.unscored, timed.timed_by_lines)

    def in_one_spelling(self) -> "Reference":
        """Ann_Lee in one file is ANN LEE in another."""
        first: dict[str, str] = {}
        labels = {label: first.setdefault(plain(label), label.replace("_", " ")) for label in self.speakers}
        return replace(
            self,
            speech=tuple(Speech(each.start_s, each.end_s, labels[each.voice]) for each in self.speech),
            lines=tuple(replace(line, speaker=labels.get(line.speaker, NOBODY)) for line in self.lines),
        )
