import pytest

from podfacts.core.errors import PodfactsError
from podfacts.core.records.speech import SpeakerCount
from podfacts.core.settings import Settings, load_layers, load_settings

LAYERED = """
speakers = 2
language = "de-AT"

[shows."Größe & Maß"]
min_speakers = 3

[episodes.special]
speakers = 5
"""


def test_an_archive_without_a_file_has_the_defaults(archive):
    assert load_settings(archive) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_layer_overrides_the_one_before_however_the_file_was_saved(archive, encoding, newline):
    archive.settings_file.write_text(LAYERED, encoding=encoding, newline=newline)
    layers = load_layers(archive)
    assert layers.resolve().language == "de"
    assert layers.resolve().speaker_count == SpeakerCount(2, 2)
    assert layers.resolve("id", "größe & maß").speaker_count == SpeakerCount(3, None)
    assert layers.resolve("id", "Größe & Maß", "special").speaker_count == SpeakerCount(5, 5)


def test_the_environment_outranks_the_file(archive, monkeypatch):
    archive.settings_file.write_text(LAYERED)
    monkeypatch.setenv("PODFACTS_SPEAKERS", "4")
    monkeypatch.setenv("PODFACTS_DIARIZER", "GMM")
    monkeypatch.setenv("PODFACTS_ASR_MODEL", "Small")
    settings = load_layers(archive).resolve(episode_id="special")
    assert (settings.speakers, settings.diarizer, settings.asr_model) == (4, "gmm", "openai/whisper-small")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("speaker = 2", "Did you mean speakers"),
        ("speakers = 0", "speakers cannot be 0"),
        ('speakers = "many"', "speakers cannot be 'many'"),
        ("min_speakers = 4\nmax_speakers = 2", "above max_speakers"),
        ("least_fact_score = 80", "least_fact_score cannot be 80"),
        ('strictness = "loose"', "strict, normal or low"),
        ('language = "German"', "language code"),
        ("llm = none", "not valid TOML"),
        ("shows = 3", "sections such as"),
        ('[shows.a]\nstrictness = "low"', "whole archive"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(archive, text, cause):
    archive.settings_file.write_text(text)
    with pytest.raises(PodfactsError, match=cause) as raised:
        load_settings(archive)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("value", ['["José Müller", "Zoë"]', '"José Müller; Zoë,"'])
def test_a_vocabulary_reads_the_same_however_it_is_typed_and_saved(archive, encoding, value):
    archive.settings_file.write_text(f"vocabulary = {value}", encoding)
    assert load_settings(archive).vocabulary == ("José Müller", "Zoë")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_an_empty_settings_file_gives_the_defaults(archive, encoding):
    archive.settings_file.write_text("", encoding)
    assert load_settings(archive).strictness == "strict"


@pytest.mark.parametrize("value", ["0.6", '"0.60"', '" 0,6"'])
def test_the_least_fact_score_reads_the_same_with_a_decimal_comma(archive, value):
    archive.settings_file.write_text(f"least_fact_score = {value}")
    assert load_settings(archive).least_fact_score == 0.6
