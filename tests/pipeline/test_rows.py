from podfacts.core.episode_state import EpisodeState
from podfacts.core.records.feed import Episode, Show
from podfacts.core.records.speech import Transcript, Word
from podfacts.core.records.turns import Identification, Naming, Turn
from podfacts.core.slots import IDENTIFICATION, TRANSCRIPT
from podfacts.graph.warehouse.rows import EpisodeRows


def test_a_near_tie_has_no_speaker_and_a_brief_voice_is_not_called_unknown(tmp_path):
    spoken = [
        ("A", 0, 10, False),
        ("B", 10, 20, False),
        ("C", 20, 30, False),
        ("D", 30, 31, False),
        ("A", 31, 32, True),
    ]
    words = tuple(Word(start_s, end_s, " word") for _, start_s, end_s, _ in spoken)
    turns = tuple(Turn(n, n + 1, start_s, end_s, voice, tie) for n, (voice, start_s, end_s, tie) in enumerate(spoken))
    namings = (Naming("A", "ada", "Ada", "voice", 0.99), Naming("B", "bo", "Bo", "feed", 0.5, suggestion=True))
    TRANSCRIPT.write(tmp_path, Transcript("en", words), "")
    IDENTIFICATION.write(tmp_path, Identification(turns, namings), "")

    rows = EpisodeRows(Show("s", "S", ""), Episode("e", "s", "", "", ""), EpisodeState(tmp_path))
    assert [voice["state"] for voice in rows.voices()] == ["named", "suggested", "unknown", "too little audio"]
    assert [turn.get("speaker") for turn in rows.turns()] == ["Ada", None, None, None, None]
    assert [turn.get("suggested_speaker") for turn in rows.turns()] == [None, "Bo", None, None, "Ada"]
