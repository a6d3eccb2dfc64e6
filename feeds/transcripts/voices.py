"""The voices and turns that an existing transcript gives, in place of those that are heard."""

from bisect import bisect_left
from collections.abc import Sequence

from ...core.records.speech import Diarization, Script, Speech
from ...core.records.turns import Turn, TurnEdit
from ...speech.identification.alignment import passages_of
from .scripts import joined_speech


def script_diarization(script: Script) -> Diarization:
    spoken = zip(script.words, script.word_voices, strict=True)
    exclusive = joined_speech([Speech(word.start_s, word.end_s, voice) for word, voice in spoken])
    return Diarization(script.speech, exclusive, "given", names=script.names)


def script_turns(script: Script, edits: Sequence[TurnEdit]) -> tuple[Turn, ...]:
    """By position and not by time, so that no word changes its speaker unless the user says so."""
    words, voices = script.words, script.word_voices
    middles = [(word.start_s + word.end_s) / 2 for word in words]
    for edit in edits:
        for span in edit.spans:
            first, end = bisect_left(middles, span.start_s), bisect_left(middles, span.end_s)
            voices[first:end] = [edit.voice] * (end - first)
    return tuple(
        Turn(each.first_word, each.end_word, words[each.first_word].start_s, words[each.end_word - 1].end_s, each.voice)
        for each in passages_of(words, voices)
    )
