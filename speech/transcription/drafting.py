"""From windows to timed words: the language, the text with known spellings, and its alignment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.records.speech import Word
from .coverage import SpeechMap
from .spelling import Spellings
from .whisper import Draft, Heard, Whisper

_BEAM_SIZE = 5
_HINT_WEIGHT = 3.0  # Feeds often carry their host's default tag, so it only settles close calls.
_PLAINLY_FOREIGN = 0.6
_SHORTEST_FOREIGN_S = 4.0


def main_language(whisper: Whisper, sample: Sequence[Heard], hint: str | None) -> str:
    votes: Counter[str] = Counter()
    for heard, shares in zip(sample, whisper.detect_languages(sample), strict=True):
        votes.update({language: share * heard.window.duration_s for language, share in shares.items()})
    return max(votes, key=lambda language: votes[language] * (_HINT_WEIGHT if language == hint else 1))


@dataclass(frozen=True)
class Drafter:
    whisper: Whisper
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
        """Timed in the recording."""
        drafts = self.whisper.write(list(map(Draft, batch, self._languages(batch))), beam_size)
        drafts = [self._respelled(draft) for draft in drafts if not _is_noise(draft)]
        return [
            self.speech.place(word, draft.heard.window)
            for draft, words in zip(drafts, self.whisper.align(drafts), strict=True)
            for word in words
        ]

    def _languages(self, batch: Sequence[Heard]) -> list[str]:
        """A window that is plainly in another language is written in it. Whisper would otherwise translate it."""
        if self.language_is_given:
            return [self.language] * len(batch)
        return list(map(self._language_of, batch, self.whisper.detect_languages(batch)))

    def _language_of(self, heard: Heard, shares: dict[str, float]) -> str:
        likeliest = max(shares, key=shares.__getitem__)
        is_plain = shares[likeliest] > max(_PLAINLY_FOREIGN, 10 * shares.get(self.language, 0))
        return likeliest if is_plain and heard.window.duration_s > _SHORTEST_FOREIGN_S else self.language

    def _respelled(self, draft: Draft) -> Draft:
        prompt = self.spellings.prompt(draft.text)
        if prompt is None:
            return draft
        (prompted,) = self.whisper.write([draft], prompt=prompt)
        return replace(draft, text=self.spellings.respell(draft.text, prompted.text))


def _is_noise(draft: Draft) -> bool:
    """Whisper's own test for text written over silence, and a floor below which text is noise anyway."""
    return not draft.text.strip() or draft.log_probability < (-1.0 if draft.no_speech_probability > 0.6 else -1.5)
