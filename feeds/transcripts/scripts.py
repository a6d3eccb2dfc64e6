"""From cues to words in order of time, each with its voice."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, count, groupby, pairwise

from ...core.names import name_key
from ...core.records.speech import Script, Speech, VoiceChange, Word
from .cues import Cue
from .labels import name_in, with_labels

MAX_SPEAKERS = 200
MAX_WORDS = 500_000

_SOUND = re.compile(r"(?:\[[^\[\]]*+\]|\([^()]*+\)|[♪♫\s])*+")  # "[Music]"
_CLOSING = re.compile(r"[.,;:!?…%)\]”]+")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")  # Thai, Japanese, Chinese
_VOICE = re.compile(r"SPEAKER_\d\d")
_LONGEST_WORD = 100
_PAUSE_S = 0.5


def script_of(cues: Sequence[Cue], language: str | None) -> Script:
    if sum(len(cue.text.split(maxsplit=MAX_WORDS)) for cue in cues) > MAX_WORDS:
        raise ValueError(f"it has more than the limit of {MAX_WORDS:,} words")
    labelled = with_labels(cues)
    voices, labels = _voices(labelled)
    spoken = [cue._replace(label=voice) for cue, voice in zip(labelled, voices, strict=True) if not _is_sound(cue)]
    spoken.sort(key=lambda cue: cue.start_s)
    numbers = _numbers(list(dict.fromkeys(cue.label for cue in spoken)), labels)
    if len(numbers) > MAX_SPEAKERS:
        raise ValueError(f"it has more than the limit of {MAX_SPEAKERS} speakers")
    words: list[Word] = []
    changes: list[VoiceChange] = []
    for cue, start_s, end_s, text in _timed_words(spoken):
        is_new_voice = not changes or changes[-1].voice != numbers[cue.label]
        if is_new_voice:
            changes.append(VoiceChange(len(words), numbers[cue.label]))
        if not is_new_voice and text == cue.text and _CLOSING.fullmatch(text) and len(words[-1].text) < _LONGEST_WORD:
            words[-1] = Word(words[-1].start_s, words[-1].end_s, words[-1].text + text)
        else:
            is_unspaced = bool(words) and cue.text.startswith(text) and _UNSPACED.match(words[-1].text[-1] + text)
            words.append(Word(start_s, end_s, ("" if is_unspaced else " ") + text))
    written = {number: labels[voice] for voice, number in numbers.items() if voice}
    return Script(
        language=language,
        words=tuple(words),
        changes=tuple(changes),
        speech=joined_speech([Speech(cue.start_s, cue.end_s, numbers[cue.label]) for cue in spoken]),
        has_speakers=any(cue.label for cue in labelled),
        names={number: name for number, label in written.items() if (name := name_in(label))},
        labels=written,
    )


def joined_speech(stretches: Sequence[Speech]) -> tuple[Speech, ...]:
    """Neighbours of one voice as one, unless a pause lies between them."""
    joined: list[Speech] = []
    for speech in stretches:
        if joined and joined[-1].voice == speech.voice and speech.start_s - joined[-1].end_s <= _PAUSE_S:
            joined[-1] = Speech(joined[-1].start_s, max(joined[-1].end_s, speech.end_s), speech.voice)
        else:
            joined.append(speech)
    return tuple(joined)


def _is_sound(cue: Cue) -> bool:
    return bool(_SOUND.fullmatch(cue.text))


def _voices(cues: Sequence[Cue]) -> tuple[list[str], dict[str, str]]:
    """For each cue a key that two spellings of a label share, and the first spelling by key."""
    keys, labels = {"": ""}, dict[str, str]()
    for label in dict.fromkeys(cue.label for cue in cues if cue.label):
        keys[label] = name_key(name_in(label) or label)
        labels.setdefault(keys[label], label)
    voices = [""]
    for cue in cues:
        voices.append(voices[-1] if cue.label is None else keys[cue.label])
    return voices[1:], labels


def _numbers(voices: Sequence[str | None], labels: Mapping[str, str]) -> dict[str | None, str]:
    """In order of first speech. The file's own SPEAKER_01 stays that, or a correction would name someone else."""
    kept = {voice: label for voice, label in labels.items() if _VOICE.fullmatch(label)}
    free = (number for at in count() if (number := f"SPEAKER_{at:02}") not in kept.values())
    return {voice: kept.get(voice or "") or next(free) for voice in voices}


def _timed_words(cues: Sequence[Cue]) -> Iterator[tuple[Cue, float, float, str]]:
    """Cues that start together share their time by the length of their words, and end where the next begins."""
    groups = [list(group) for _, group in groupby(cues, key=lambda cue: cue.start_s)]
    starts = [*(group[0].start_s for group in groups), math.inf]
    for group, (start_s, next_s) in zip(groups, pairwise(starts), strict=True):
        end_s = min(max(cue.end_s for cue in group), next_s)
        words = [(cue, text) for cue in group for text in cue.text.split()]
        edges = list(accumulate((len(text) + 1 for _, text in words), initial=0))
        times = [round(start_s + (end_s - start_s) * edge / edges[-1], 3) for edge in edges]
        for (cue, text), timing in zip(words, pairwise(times), strict=True):
            yield cue, *timing, text
