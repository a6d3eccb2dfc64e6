"""Errors of words, charged to the speakers of the reference: WER and cpWER."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import cast

from rapidfuzz.distance import Levenshtein

from .measures import Tally, new_tally
from .reference import Line

MOST_CPWER_SPEAKERS = 20  # meeteval's limit.
_UNSPACED_LANGUAGES = ("zh", "ja", "th", "lo", "my")


def word_errors(said: Sequence[Line], heard: Sequence[Line], language: str | None) -> dict[str, Tally]:
    """Whoever was thought to speak. An inserted word is charged to the speaker of the next one."""
    speakers, words = list[str](), list[str]()
    for speaker, lines in groupby(said, key=lambda line: line.speaker):
        words += (spoken := _words(lines, language))
        speakers += [speaker] * len(spoken)
    tallies: dict[str, Tally] = defaultdict(new_tally)
    for speaker in speakers:
        tallies[speaker]["words"] += 1
    for edit in Levenshtein.editops(words, _words(heard, language)) if words else ():
        tallies[speakers[min(edit.src_pos, len(words) - 1)]]["word_errors"] += 1
    return dict(tallies)


def speaker_word_errors(said: Sequence[Line], heard: Sequence[Line], language: str | None) -> dict[str, Tally] | None:
    """None if there are too many speakers to pair."""
    from meeteval.wer import cp_word_error_rate

    true, found = _by_speaker(said, language), _by_speaker(heard, language) or {"": []}
    if max(len(true), len(found)) > MOST_CPWER_SPEAKERS:
        return None
    if not true:
        return {}
    texts = ({speaker: " ".join(words) for speaker, words in side.items()} for side in (true, found))
    result = cp_word_error_rate(*texts, reference_sort=False, hypothesis_sort=False)  # pyright: ignore[reportArgumentType]
    assignment = cast(Iterable[tuple[str, str]], result.assignment)
    paired = {speaker: found.get(voice, []) for speaker, voice in assignment if speaker in true}
    errors = {speaker: Levenshtein.distance(true[speaker], words) for speaker, words in paired.items()}
    # The words of a voice that is left over are charged to those who lack words, or else to everyone.
    lacking = {speaker: max(0, len(true[speaker]) - len(words)) for speaker, words in paired.items()}
    weights = lacking if any(lacking.values()) else {speaker: len(words) for speaker, words in true.items()}
    left_over = (result.errors - sum(errors.values())) / sum(weights.values())
    return {
        speaker: defaultdict(
            float, speaker_words=len(words), speaker_word_errors=errors[speaker] + left_over * weights[speaker]
        )
        for speaker, words in true.items()
    }


def _by_speaker(lines: Sequence[Line], language: str | None) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.speaker].append(line)
    return {speaker: words for speaker, own in grouped.items() if (words := _words(own, language))}


def _words(lines: Iterable[Line], language: str | None) -> list[str]:
    return _normaliser(language)(" ".join(line.text.strip() for line in lines).replace("’", "'")).split()


@cache
def _normaliser(language: str | None) -> Callable[[str], str]:
    """Whisper's, so that the figures compare with published ones."""
    from whisper_normalizer.basic import BasicTextNormalizer
    from whisper_normalizer.english import EnglishTextNormalizer

    if language == "en":
        return EnglishTextNormalizer()
    return BasicTextNormalizer(split_letters=language in _UNSPACED_LANGUAGES, preserve_marks=True)
