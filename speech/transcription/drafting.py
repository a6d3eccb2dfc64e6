"""From windows to timed words: the language, the text with known spellings, and its alignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...core.records.speech import Word
from ..recording import Recording
from .coverage import SpeechMap
from .languages import spans_by_language
from .spelling import Spellings
from .whisper import Draft, Heard, Whisper
from .windows import pack

_BEAM_SIZE = 5


@dataclass(frozen=True)
class Drafter:
    whisper: Whisper
    recording: Recording
    speech: SpeechMap
    spellings: Spellings
    language: str
    language_is_given: bool

    @property
    def beam_sizes(self) -> tuple[int, ...]:
        """Of the first pass, and of each retry. Without the speech around it, a dropped phrase mostly yields to the
        same decoding. Greedy decoding keeps up with beam search only in English, which Whisper knows far best."""
        return (1, 1, _BEAM_SIZE) if self.language == "en" else (_BEAM_SIZE, _BEAM_SIZE)

    def words(self, batch: Sequence[Heard], beam_size: int) -> list[Word]:
        """Timed in the recording. Unless the language is given, `batch` comes from `Whisper.with_languages`."""
        blanks = [Draft(heard, self.language) for heard in batch] if self.language_is_given else self._sorted(batch)
        drafts = [self._respelled(each) for each in self.whisper.write(list(blanks), beam_size) if not _is_noise(each)]
        return [
            self.speech.place(word, draft.heard.window)
            for draft, words in zip(drafts, self.whisper.align(drafts), strict=True)
            for word in words
        ]

    def _sorted(self, batch: Sequence[Heard]) -> Iterator[Draft]:
        """Blank drafts in one language each. A window that holds two is heard again, once for each."""
        for heard in batch:
            passages = spans_by_language(heard.window, heard.languages, self.language, self.speech)
            if len(passages) < 2:
                yield Draft(heard, next(iter(passages), self.language))
                continue
            for language, spans in passages.items():
                windows = pack(spans, self.recording.speech_probabilities, self.recording.duration_s)
                yield from (Draft(part, language) for part in self.whisper.listen(self.recording, windows))

    def _respelled(self, draft: Draft) -> Draft:
        prompt = self.spellings.prompt(draft.text)
        if prompt is None:
            return draft
        (prompted,) = self.whisper.write([draft], prompt=prompt)
        return replace(draft, text=self.spellings.respell(draft.text, prompted.text))


def _is_noise(draft: Draft) -> bool:
    """Whisper's own test for text written over silence, and a floor below which text is noise anyway."""
    return not draft.text.strip() or draft.log_probability < (-1.0 if draft.no_speech_probability > 0.6 else -1.5)
