import pytest

from podfacts.core.archive import FORMAT_VERSION, Archive
from podfacts.core.episode_state import EpisodeState, record_request
from podfacts.core.errors import PodfactsError
from podfacts.core.failures import clear_failure, record_failure
from podfacts.core.files import replacing
from podfacts.core.records.speech import Transcript, Word
from podfacts.core.records.turns import Identification, Refinement
from podfacts.core.slots import IDENTIFICATION, REFINEMENT, TRANSCRIPT

HELLO = Transcript("en", (Word(0.0, 0.5, " Hello\n"),))


def test_a_result_reads_back_and_equal_results_have_equal_digests(tmp_path):
    first = TRANSCRIPT.write(tmp_path, HELLO, "one")
    assert TRANSCRIPT.read(tmp_path) == HELLO
    assert TRANSCRIPT.write(tmp_path, HELLO, "two").digest == first.digest
    assert TRANSCRIPT.stamp(tmp_path).fingerprint == "two"


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "folder" / "result"
    path.parent.mkdir()
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("result", "old")]


def test_a_damaged_result_is_set_aside_so_that_it_is_made_again(tmp_path):
    TRANSCRIPT.write(tmp_path, HELLO, "one")
    TRANSCRIPT.path(tmp_path).write_bytes(TRANSCRIPT.path(tmp_path).read_bytes()[:-5])
    with pytest.raises(PodfactsError, match="damaged"):
        TRANSCRIPT.read(tmp_path)
    assert EpisodeState(tmp_path).finished == {}


def test_results_stop_counting_as_finished_when_what_they_were_made_from_changes(tmp_path):
    sources = {"transcript": TRANSCRIPT.write(tmp_path, HELLO, "").digest}
    IDENTIFICATION.write(tmp_path, Identification((), ()), "", sources=sources, parts={"turns": "t"})
    REFINEMENT.write(tmp_path, Refinement(()), "", sources={"identification.turns": "t"})
    assert list(EpisodeState(tmp_path).finished) == ["transcript", "identification", "refinement"]
    TRANSCRIPT.write(tmp_path, Transcript("en", ()), "")
    assert list(EpisodeState(tmp_path).finished) == ["transcript"]


def test_status_follows_requests_results_and_failures(tmp_path):
    folder = tmp_path / "episode"
    assert EpisodeState(folder).status == "listed"
    record_request(folder, ["audio"])
    assert EpisodeState(folder).status == "waiting"
    for _ in range(2):
        record_failure(folder, "audio", "HTTP 404")
    assert (EpisodeState(folder).status, EpisodeState(folder).failures[0].attempts) == ("failed", 2)
    clear_failure(folder, "audio")
    TRANSCRIPT.write(folder, HELLO, "")
    assert EpisodeState(folder).status == "partial"


def test_an_archive_from_a_newer_release_is_refused(archive):
    (archive.home / "archive.json").write_text(f'{{"format_version": {FORMAT_VERSION + 1}}}')
    with pytest.raises(PodfactsError, match="Upgrade podfacts"):
        Archive.open()


def test_a_rewritten_result_keeps_all_of_its_stamp_but_the_digest(tmp_path):
    first = TRANSCRIPT.write(tmp_path, HELLO, "one", sources={"audio": "a"}, model_versions={"transcription": "m"})
    second = TRANSCRIPT.rewrite(tmp_path, Transcript("en", ()), first)
    assert (second.fingerprint, second.sources, second.model_versions) == ("one", first.sources, first.model_versions)
    assert second.digest != first.digest
