"""The voices and turns that an existing transcript gives, in place of those that are heard."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from ...core.records.speech import Diarization, Script, Speech
from ...core.records.turns import Turn
from ...speech.identification.alignment import LONGEST_SILENCE_S
from ...speech.identification.timeline import TurnEdit
from .scripts import joined_speech


def script_diarization(script: Script) -> Diarization:
    spoken = zip(script.words, _word_voices(script), strict=True)
    exclusive = joined_speech([Speech(word.start_s, word.end_s, voice) for word, voice in spoken])
    return Diarization(script.speech, exclusive, "given", names=script.names)


def script_turns(script: Script, edits: Sequence[TurnEdit]) -> tuple[Turn, ...]:
    """By position and not by time, so that no word changes its speaker unless the user says so."""
    words, voices = script.words, _word_voices(script)
    middles = [(word.start_s + word.end_s) / 2 for word in words]
    for edit in edits:
        for span in edit.spans:
            first, end = bisect_left(middles, span.start_s), bisect_left(middles, span.end_s)
            voices[first:end] = [edit.voice] * (end - first)
    breaks = [
        at
        for at in range(1, len(words))
        if voices[at] != voices[at - 1] or words[at].start_s - words[at - 1].end_s > LONGEST_SILENCE_S
    ]
    return tuple(
        Turn(first, end, words[first].start_s, words[end - 1].end_s, voices[first])
        for first, end in pairwise([0, *breaks, len(words)])
    )


def _word_voices(script: Script) -> list[str]:
    edges = pairwise([*(change.first_word for change in script.changes), len(script.words)])
    return [change.voice for change, edge in zip(script.changes, edges, strict=True) for _ in range(*edge)]
