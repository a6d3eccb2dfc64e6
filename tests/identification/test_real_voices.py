"""The shipped background model on the demo's audio, with its true turns."""

import pytest
from identification.studio import cast_of
from support import DEMO, ROOT

from podfacts.core.records.base import Span
from podfacts.core.records.speech import Diarization, Speech, Transcript
from podfacts.speech.decoding import decode
from podfacts.speech.identification.corrections import enroll, split_voice
from podfacts.speech.identification.decisions import turn_edits
from podfacts.speech.identification.enrolments import EnrolmentClip
from podfacts.speech.identification.timeline import build_timeline

pytestmark = pytest.mark.model


def true_speech(guid):
    lines = map(str.split, (ROOT / "tests" / "data" / "demo" / f"{guid}.rttm").read_text().splitlines())
    return tuple(Speech(float(line[3]), float(line[3]) + float(line[4]), line[7]) for line in lines)


def store(studio, guid, speech):
    studio.store(guid, cast_of(), decode(DEMO / f"{guid}.opus"), Transcript("en", ()), Diarization(speech, speech))
    studio.labels[guid] = {stretch.voice: stretch.voice for stretch in speech}


def test_enrolled_voices_are_recognised_in_another_recording_and_the_guest_is_not(studio, archive):
    recording = decode(DEMO / "lighthouses.opus")
    for person in ("Nora_Bennett", "Tom_Fletcher"):
        spans = [Span(speech.start_s, speech.end_s) for speech in true_speech("lighthouses") if speech.voice == person]
        enroll(archive, person, [EnrolmentClip(recording, spans)])
    store(studio, "cables", true_speech("cables"))
    assert studio.names("cables") == {"Nora_Bennett": "Nora_Bennett", "Tom_Fletcher": "Tom_Fletcher"}
    assert studio.suggestions("cables") == {}


def test_splitting_parts_two_real_voices(studio, archive):
    truth = true_speech("repairs")
    mixed = tuple(Speech(speech.start_s, speech.end_s, "both") for speech in truth)
    store(studio, "repairs", mixed)
    split_voice(archive, "repairs", "both")
    shares = build_timeline(Diarization(truth, truth)).covered_by(turn_edits(archive, "repairs")[0].spans)
    assert sorted(shares.values()) == pytest.approx([0, 1], abs=0.1)
