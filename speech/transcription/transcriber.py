"""Transcribing a recording: one fast pass, then retries only where speech got no words."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, repeat
from math import ceil

from ...core.errors import PodfactsError
from ...core.heap import keeping_freed_memory
from ...core.progress import Progress
from ...core.records.base import Span
from ...core.records.speech import Transcript, Word
from ..music import spans_worth_transcribing
from ..recording import Recording
from .coverage import SpeechMap, total_s
from .drafting import Drafter
from .languages import main_language
from .repeats import collapse_repeats
from .spelling import Spellings
from .unspoken import drop_unspoken
from .whisper import Heard, Whisper
from .windows import Window, pack

TRANSCRIPTION_VERSION = 1

_BATCH_WINDOWS = 16
_EDGE_S = 0.07  # Under half the shortest pause. A word may lie a little outside what was detected as speech.


def transcribe(
    recording: Recording, whisper: Whisper, language: str | None, hint: str | None = None, spellings: Sequence[str] = ()
) -> Transcript:
    """Transcribe in `language` if given, else in the language heard, with the feed's `hint` as a prior."""
    if language and language not in whisper.languages:
        raise PodfactsError(f"The transcription model does not know the language {language}.")
    spans, known = spans_worth_transcribing(recording), Spellings(spellings)
    speech = SpeechMap(spans)

    def batches_of(stretches: Sequence[Span]) -> list[Sequence[Window]]:
        return _batches(pack(stretches, recording.speech_probabilities, recording.duration_s), whisper.workers)

    def listen(batch: Sequence[Window]) -> list[Heard]:
        heard = whisper.listen(recording, batch)
        return heard if language else whisper.with_languages(heard)

    batches = batches_of(spans)
    if not batches:
        return Transcript(language, ())

    with keeping_freed_memory(), _pool(whisper.workers) as pool:
        progress = Progress("Transcribing", len(batches), at_once=whisper.workers)
        opening = list(pool.map(listen, batches[: whisper.workers]))
        heard_language = language or _heard_language(chain.from_iterable(opening), hint)
        drafter = Drafter(whisper, recording, speech, known, heard_language, language_is_given=bool(language))

        def write(batch: Sequence[Window], beam_size: int, heard: list[Heard] | None = None) -> list[Word]:
            return drafter.words(heard or listen(batch), beam_size)

        words, (first_beam, *retry_beams) = [], drafter.beam_sizes
        for found in pool.map(write, batches, repeat(first_beam), chain(opening, repeat(None))):
            words += found
            progress.advance()
        words, removed = _cleaned(words, speech, first_hearing=True)

        for beam_size in retry_beams:
            phrases = speech.phrases_around(speech.gaps(words))
            missed = [span for phrase in phrases for span in speech.within(phrase.start_s, phrase.end_s)]
            found = chain.from_iterable(pool.map(write, batches_of(missed), repeat(beam_size)))
            words = _fuller(words, _cleaned(found, speech, first_hearing=False)[0], phrases, speech)

    words, looped = collapse_repeats(words, speech, first_hearing=False)
    return Transcript(heard_language, tuple(words), tuple(speech.gaps(words)), removed + looped, known.terms)


def _heard_language(windows: Iterable[Heard], hint: str | None) -> str:
    return main_language([shares for heard in windows for shares in heard.languages], hint)


@contextmanager
def _pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    """An interruption does not wait for the batches in hand, which cannot be stopped and may take minutes."""
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _cleaned(words: Iterable[Word], speech: SpeechMap, *, first_hearing: bool) -> tuple[list[Word], int]:
    """In order, without loops and unspoken sentences, and how many of those went."""
    in_order = sorted(words, key=lambda word: word.start_s)
    kept, looped = collapse_repeats(in_order, speech, stretch=False, first_hearing=first_hearing)
    kept, unspoken = drop_unspoken(kept, speech)
    return kept, looped + unspoken


def _batches(windows: Sequence[Window], workers: int) -> list[Sequence[Window]]:
    """As many batches for each worker, each drawn from the whole recording so that an intro sets no language."""
    count = min(len(windows), workers * ceil(len(windows) / (workers * _BATCH_WINDOWS)))
    return [windows[first::count] for first in range(count)]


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
