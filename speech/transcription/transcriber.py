"""Transcribing a recording: one fast greedy pass, then retries only where speech got no words."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat
from math import ceil

from ...core.errors import PodfactsError
from ...core.progress import Progress
from ...core.records.base import Span
from ...core.records.speech import Transcript, Word
from ..recording import Recording
from .coverage import SpeechMap, total_s
from .repeats import collapse_repeats
from .whisper import Heard, Whisper
from .windows import Window, pack

TRANSCRIPTION_VERSION = 1

_BATCH_WINDOWS = 8
_RETRY_BEAMS = (1, 5)  # Without the speech around it, a dropped phrase mostly yields to greedy decoding.
_EDGE_S = 0.07  # Under half the shortest pause. A word may lie a little outside what was detected as speech.
_HINT_WEIGHT = 3.0  # Feeds often carry their host's default tag, so it only settles close calls.


def transcribe(
    recording: Recording, whisper: Whisper, language: str | None, hint: str | None = None, spellings: Sequence[str] = ()
) -> Transcript:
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
        for found in pool.map(write, [*opening, *batches[whisper.workers :]], repeat(1)):
            words += found
            progress.advance()
        words, looped = collapse_repeats(_in_order(words), speech, stretch=False)

        for beam_size in _RETRY_BEAMS:
            phrases = speech.phrases_around(speech.gaps(words))
            missed = [span for phrase in phrases for span in speech.within(phrase.start_s, phrase.end_s)]
            retries = _batches(pack(missed, recording.speech_probabilities, recording.duration_s), whisper.workers)
            found = _in_order(chain.from_iterable(pool.map(write, retries, repeat(beam_size))))
            words = _fuller(words, collapse_repeats(found, speech, stretch=False)[0], phrases, speech)

    words, looped_again = collapse_repeats(words, speech)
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


def _fuller(words: list[Word], retried: list[Word], phrases: Sequence[Span], speech: SpeechMap) -> list[Word]:
    """`words`, with the retry's words in each phrase where those leave less speech unwritten."""

    def inside(candidates: list[Word], phrase: Span) -> slice:
        edges = (phrase.start_s - _EDGE_S, phrase.end_s + _EDGE_S)
        return slice(*(bisect_left(candidates, time_s, key=_middle_s) for time_s in edges))

    words = list(words)
    for phrase in phrases:
        old, new = inside(words, phrase), retried[inside(retried, phrase)]
        if len(new) > len(words[old]) and total_s(speech.gaps(new, phrase)) < total_s(speech.gaps(words[old], phrase)):
            words[old] = new
    return words


def _middle_s(word: Word) -> float:
    return (word.start_s + word.end_s) / 2


def _in_order(words: Iterable[Word]) -> list[Word]:
    return sorted(words, key=lambda word: word.start_s)
