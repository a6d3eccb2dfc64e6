"""Models that find names in text: any token-classification model of `transformers`."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Protocol

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.machine import cores
from ...core.models import choose, fetch
from ...core.records.base import Record
from ...core.records.facts import EntityKind

DEFAULT_RECOGNIZER = "dslim/bert-base-NER"

_WINDOW_TOKENS = 256
_KINDS: dict[str, EntityKind] = {
    **dict.fromkeys(("PER", "PERSON"), "person"),
    **dict.fromkeys(("ORG", "ORGANIZATION", "ORGANISATION"), "organisation"),
    **dict.fromkeys(("LOC", "LOCATION", "GPE", "FAC"), "place"),
    **dict.fromkeys(("PROD", "PRODUCT"), "product"),
    **dict.fromkeys(("WORK_OF_ART", "MEDIA"), "work"),
    **dict.fromkeys(("MISC", "EVENT", "LAW"), "topic"),
}


class Name(Record, array_like=True, frozen=True):
    """Characters `start:end` of a text."""

    start: int
    end: int
    kind: EntityKind
    confidence: float  # That it is a name, of whichever kind.


class Recognizer(Protocol):
    def knows(self, language: str) -> bool: ...

    def names(self, text: str) -> list[Name]: ...


def choose_recognizer(archive: Archive, setting: str) -> str:
    return choose(archive, "names in text", setting, lambda: [DEFAULT_RECOGNIZER], _download)


@cache
def load_recognizer(model: str) -> Recognizer:
    return _TokenClassifier(model)


def _download(model: str) -> Path:
    folder = fetch(model, ["*.json", "*.txt", "*.model", "model.safetensors", "README.md"])
    return folder if (folder / "model.safetensors").exists() else fetch(model, ["pytorch_model.bin"])


class _TokenClassifier:
    def __init__(self, model: str) -> None:
        folder = _download(model)

        import torch
        from transformers import AutoModelForTokenClassification, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        torch.set_num_threads(cores())
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self._model = AutoModelForTokenClassification.from_pretrained(folder, trust_remote_code=False).eval()
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise PodfactsError(f"{model} is not a model that finds names in text: {reason}") from error
        labels = [label.upper() for _, label in sorted(self._model.config.id2label.items())]
        self._kinds: list[EntityKind | None] = [_KINDS.get(label.rpartition("-")[2]) for label in labels]
        self._begins = [label.startswith(("B-", "S-")) for label in labels]
        if not any(self._kinds):
            raise PodfactsError(f"{model} is not a model that finds names in text: it has no label such as PER or ORG.")
        self._languages = {"en"} if model == DEFAULT_RECOGNIZER else _card_languages(folder)

    def knows(self, language: str) -> bool:
        return not self._languages or bool(self._languages & {language, "multilingual"})

    def names(self, text: str) -> list[Name]:
        runs: list[list[Name]] = []
        for word, begins in self._named_words(text):
            last = runs[-1][-1] if runs else None
            between = text[last.end : word.start] if last else "."
            if last and (not between or (between.isspace() and not begins)):
                runs[-1].append(word)
            else:
                runs.append([word])
        return [
            Name(run[0].start, run[-1].end, run[0].kind, round(fmean(word.confidence for word in run), 2))
            for run in runs
        ]

    def _named_words(self, text: str) -> Iterator[tuple[Name, bool]]:
        """Each word inside a name, and whether it begins one. A word is labelled by its first piece."""
        import torch

        windows = self._tokenizer(
            text, truncation=True, max_length=_WINDOW_TOKENS, return_overflowing_tokens=True
        ).encodings
        is_name = torch.tensor([kind is not None for kind in self._kinds])
        for window in windows:
            with torch.inference_mode():
                probabilities = self._model(torch.tensor([window.ids])).logits[0].softmax(-1)  # (piece, label)
            labels, confidences = probabilities.argmax(-1).tolist(), probabilities[:, is_name].sum(-1).tolist()
            offsets = window.offsets
            for word, group in groupby(enumerate(window.word_ids), key=lambda piece: piece[1]):
                pieces = [position for position, _ in group]
                label = labels[pieces[0]]
                if word is not None and (kind := self._kinds[label]):
                    name = Name(offsets[pieces[0]][0], offsets[pieces[-1]][1], kind, confidences[pieces[0]])
                    yield name, self._begins[label]


def _card_languages(folder: Path) -> set[str]:
    """Empty if the model has no card, or its card does not say."""
    from huggingface_hub import metadata_load

    card = folder / "README.md"
    languages = (metadata_load(card) or {}).get("language", []) if card.exists() else []
    return {languages} if isinstance(languages, str) else set(languages)
