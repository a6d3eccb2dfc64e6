"""Settings from `podfacts.toml`, overridden per show, per episode and by `PODFACTS_*` variables, in that order."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

from .archive import Archive
from .errors import PodfactsError
from .files import read_text
from .models import Role
from .records.base import Record
from .records.facts import LEAST_SCORE
from .records.feed import Show
from .records.speech import SpeakerCount

_Count = Annotated[int, msgspec.Meta(ge=1, le=100)]


class Settings(Record, frozen=True):
    asr_model: str = "auto"
    diarizer: str = "auto"
    llm: str = "auto"
    ner_model: str = "auto"
    vector_model: str = "auto"
    language: str | None = None
    speakers: _Count | None = None
    min_speakers: _Count | None = None
    max_speakers: _Count | None = None
    strictness: Literal["strict", "normal", "low"] = "strict"
    least_fact_score: Annotated[float, msgspec.Meta(ge=0.3, le=1)] = LEAST_SCORE
    schedule: str = "0 * * * *"
    vocabulary: tuple[str, ...] = ()
    transcripts: Literal["transcribe", "publisher"] = "transcribe"
    keep_audio: Literal["original", "compact", "none"] = "original"
    concurrency: _Count | None = None
    redis_url: str | None = None
    postgres_url: str | None = None

    @property
    def models(self) -> dict[Role, str]:
        return {
            "transcription": self.asr_model,
            "diarization": self.diarizer,
            "llm": self.llm,
            "names in text": self.ner_model,
            "sentence vectors": self.vector_model,
        }

    @property
    def speaker_count(self) -> SpeakerCount:
        return SpeakerCount(self.speakers or self.min_speakers, self.speakers or self.max_speakers)


_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}
_ARCHIVE_WIDE = {"strictness", "schedule", "vector_model", "concurrency", "redis_url", "postgres_url"}
_KEYWORDS = {"auto", "none", "gmm", "strict", "normal", "low", "transcribe", "publisher", "original", "compact"}
_WHISPER_SIZES = {"tiny", "base", "small", "medium", "large-v2", "large-v3", "large-v3-turbo"}

_Values = dict[str, Any]


@dataclass(frozen=True)
class SettingLayers:
    """Every layer is checked on reading, so a mistake shows before any work starts."""

    archive: _Values
    shows: dict[str, _Values]  # By case-folded id or title.
    episodes: dict[str, _Values]
    environment: _Values

    def resolve(self, show_id: str = "", show_title: str = "", episode_id: str = "") -> Settings:
        values: _Values = {}
        for layer in (
            self.archive,
            self.shows.get(show_title.casefold(), {}),
            self.shows.get(show_id, {}),
            self.episodes.get(episode_id, {}),
            self.environment,
        ):
            if layer.keys() & {"min_speakers", "max_speakers"}:
                values.pop("speakers", None)
            values |= layer
        settings = Settings(**values)
        count = settings.speaker_count
        if count.at_least and count.at_most and count.at_least > count.at_most:
            raise PodfactsError(f"min_speakers ({count.at_least}) is above max_speakers ({count.at_most}).")
        return settings

    def unmatched(self, shows: Sequence[Show]) -> list[str]:
        """The sections that name nothing in the archive."""
        names = {name for show in shows for name in (show.show_id, show.title.casefold())}
        episode_ids = {episode.episode_id for show in shows for episode in show.episodes}
        return [
            *(f'[shows."{name}"]' for name in self.shows if name not in names),
            *(f'[episodes."{name}"]' for name in self.episodes if name not in episode_ids),
        ]


def load_settings(archive: Archive) -> Settings:
    """The settings that hold where no show or episode has its own."""
    return load_layers(archive).resolve()


def load_layers(archive: Archive) -> SettingLayers:
    path = archive.settings_file
    try:
        table = tomllib.loads("\n".join(read_text(path).splitlines())) if path.exists() else {}
    except tomllib.TOMLDecodeError as error:
        raise PodfactsError(f"{path} is not valid TOML: {error}.") from error
    table = {key.lower(): value for key, value in table.items()}
    shows, episodes = (_sections(table.pop(kind, {}), kind, str(path)) for kind in ("shows", "episodes"))
    environment: _Values = {}
    for name in _TYPES:
        if value := os.environ.get(variable := f"PODFACTS_{name.upper()}", "").strip():
            environment |= _checked({name: value}, variable)
    layers = SettingLayers(_checked(table, str(path)), shows, episodes, environment)
    layers.resolve()
    return layers


def _sections(sections: object, kind: str, file: str) -> dict[str, _Values]:
    if not isinstance(sections, dict) or not all(isinstance(section, dict) for section in sections.values()):
        raise PodfactsError(f'{file}: write the settings for {kind} in sections such as [{kind}."NAME"].')
    checked = {}
    for name, section in sections.items():
        where = f'{file}, [{kind}."{name}"]'
        checked[name.casefold()] = values = _checked(section, where)
        if misplaced := values.keys() & _ARCHIVE_WIDE:
            raise PodfactsError(f"{where}: {min(misplaced)} holds for the whole archive, so move it to the top.")
    return checked


def _checked(table: Mapping[str, object], where: str) -> _Values:
    values = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        if name not in _TYPES:
            close = difflib.get_close_matches(name, _TYPES, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(_TYPES)}."
            raise PodfactsError(f"{where}: there is no setting called {key}. {hint}")
        try:
            values[name] = _converted(name, value)
        except ValueError as error:
            shown = "that" if name.endswith("_url") else repr(value)  # An address may hold a password.
            raise PodfactsError(f"{where}: {name} cannot be {shown}: {error}.") from error
    return values


def _converted(name: str, value: object) -> object:
    if isinstance(value, str):
        value = value.strip()
        if not value:
            raise ValueError("it is empty")
        if value.lower() in _KEYWORDS:
            value = value.lower()
        if name == "asr_model" and value.lower().removesuffix(".en") in _WHISPER_SIZES and not Path(value).exists():
            return f"openai/whisper-{value.lower()}"
        if name == "language":
            return None if value == "auto" else language_code(value)
        if name == "concurrency" and value == "auto":
            return None
        if name == "least_fact_score":
            value = value.replace(",", ".")
        if name == "vocabulary":
            return tuple(term.strip() for term in re.split(r"[,;\n]", value) if term.strip())
    try:
        return msgspec.convert(value, _TYPES[name], strict=False)
    except msgspec.ValidationError as error:
        choices = get_args(_TYPES[name]) if get_origin(_TYPES[name]) is Literal else ()
        raise ValueError(f"use {', '.join(choices[:-1])} or {choices[-1]}" if choices else str(error)) from error


def language_code(tag: str) -> str:
    """`de` for `de`, `DE` or `de-AT`."""
    match = re.fullmatch(r"([a-z]{2,3})([-_].*)?", tag.strip().lower())
    if not match:
        raise ValueError("use a language code such as en or de")
    return match[1]
