"""Transcribing a recording: one fast greedy pass, then beam search only where speech got no words."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil

from ...core.errors import PodfactsError
from ...core.progress import Progress
from ...core.records.base import Span
from ...core.records.speech import Transcript, Word
from ..recording import Recording
from .coverage import SpeechMap
from .repeats import collapse_repeats
from .whisper import Heard, Whisper
from .windows import Window, pack

TRANSCRIPTION_VERSION = 1

_BATCH_WINDOWS = 8
_RETRY_BEAM = 5
_HINT_WEIGHT = 3.0  # Feeds often carry their host's default tag, so it only settles close calls.


def transcribe(recording: Recording, whisper: Whisper, language: str | None, hint: str | None = None) -> Transcript:
    """Transcribe in `language` if given, else in the language heard, with the feed's `hint` as a prior."""
    if language and language not in whisper.languages:
        raise PodfactsError(f"The transcription model does not know the language {language}.")
    speech = SpeechMap(recording.speech)
    windows = pack(recording.speech, recording.speech_probabilities, recording.duration_s)
    if not windows:
        return Transcript(language, ())

    with ThreadPoolExecutor(whisper.workers) as pool:
        batches = _batches(windows, whisper.workers)
        opening = list(pool.map(lambda batch: whisper.listen(recording, batch), batches[: whisper.workers]))
        main_language = language or _main_language(opening, hint)

        def write(batch: Heard | Sequence[Window], beam_size: int) -> list[Word]:
            heard = batch if isinstance(batch, Heard) else whisper.listen(recording, batch)
            languages = [language] * len(heard.windows) if language else _languages(heard, main_language)
            return [speech.tighten(word) for word in whisper.write(heard, languages, beam_size)]

        progress, words = Progress("Transcribing", len(batches)), []
        for found in pool.map(lambda batch: write(batch, 1), [*opening, *batches[whisper.workers :]]):
            words += found
            progress.advance()
        words, looped = collapse_repeats(_in_order(words), speech, stretch=False)

        gaps = speech.gaps(words)
        missed = [span for gap in gaps for span in speech.within(gap.start_s, gap.end_s)]
        retries = _batches(pack(missed, recording.speech_probabilities, recording.duration_s), whisper.workers)
        for found in pool.map(lambda batch: write(batch, _RETRY_BEAM), retries):
            words += _inside(found, gaps)

    words, looped_again = collapse_repeats(_in_order(words), speech)
    return Transcript(main_language, tuple(words), tuple(speech.gaps(words)), looped + looped_again)


def _batches(windows: Sequence[Window], workers: int) -> list[Sequence[Window]]:
    """As many batches for each worker, each drawn from the whole recording so that an intro sets no language."""
    count = min(len(windows), workers * ceil(len(windows) / (workers * _BATCH_WINDOWS)))
    return [windows[first::count] for first in range(count)]


def _main_language(batches: Sequence[Heard], hint: str | None) -> str:
    votes: Counter[str] = Counter()
    for heard in batches:
        for window, shares in zip(heard.windows, heard.languages, strict=True):
            votes.update({language: share * window.duration_s for language, share in shares.items()})
    return max(votes, key=lambda language: votes[language] * (_HINT_WEIGHT if language == hint else 1))


def _languages(heard: Heard, main_language: str) -> list[str]:
    """A window that is plainly in another language is written in it. Whisper would otherwise translate it."""
    return [
        next((name for name, share in shares.items() if share > 0.9 and window.duration_s > 8), main_language)
        for window, shares in zip(heard.windows, heard.languages, strict=True)
    ]


def _inside(words: Sequence[Word], gaps: Sequence[Span]) -> Iterator[Word]:
    """A retry also hears the edges of the words around its gap, which are written already."""
    starts = [gap.start_s for gap in gaps]
    for word in words:
        middle_s = (word.start_s + word.end_s) / 2
        index = bisect_right(starts, middle_s) - 1
        if index >= 0 and middle_s <= gaps[index].end_s:
            yield Word(max(word.start_s, gaps[index].start_s), min(word.end_s, gaps[index].end_s), word.text)


def _in_order(words: Sequence[Word]) -> list[Word]:
    return sorted(words, key=lambda word: word.start_s)
