"""Fits graph/extraction/selector.json, which tells facts from the rest of talk.

python -m tools.fit_selector DIALOGUES_FOLDER

It learns from transcripts by Changelog Media and Logbuch Netzpolitik (CC BY-SA 4.0), of which it keeps only weights,
and from the invented turns of selector_examples.txt. All labels are model-labelled. selector_labels.json gives them
by dialogue, for the candidates that start at one word, as FIRST-END-END...:GRADES and the letter of their kind. Each
candidate was graded without its context:

0. not understandable alone, broken, or chatter;
1. doubtful;
2. understandable alone and worth keeping;
3. that, and a main point.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.dialogues import read_dialogue, transcript_of
from podfacts.core.records.speech import Transcript
from podfacts.graph.extraction.candidates import Candidate, find_candidates
from podfacts.graph.extraction.clauses import split_clauses
from podfacts.graph.extraction.cues import Cues, cues_of
from podfacts.graph.extraction.extractor import GRAMMARS
from podfacts.graph.extraction.selector import PROBE, Selector, Weights
from podfacts.graph.extraction.sentences import split_sentences
from podfacts.graph.extraction.tokens import written
from podfacts.graph.vectors import DEFAULT_MODEL, load_encoder

HERE = Path(__file__).parent
KIND_LETTERS = "copre"  # In the order of `FactKind`.
WORTH_OF_GRADE = (0.0, 0.25, 0.85, 1.0)
EXAMPLE_WEIGHT = 4  # They are few, and alone stand for other subjects and for scripted talk.
FEWEST_USES = 25
# A larger scale is a weaker penalty.
WORD_SCALE, VECTOR_SCALE, WORTH_C, KIND_C = 0.4, 4.0, 0.12, 0.08


@dataclass(frozen=True)
class Row:
    cues: Cues
    vector: NDArray[np.float32]
    worth: float
    weight: float
    kind: str  # Empty for no fact.


def described(transcript: Transcript, first_word: int, end_word: int) -> Iterator[tuple[Candidate, Cues, NDArray]]:
    grammar = GRAMMARS[transcript.language or ""]
    clauses = split_clauses(split_sentences(transcript, first_word, end_word, grammar), grammar)
    vectors = load_encoder(DEFAULT_MODEL).encode([written(clause.tokens) for clause in clauses])
    for candidate in find_candidates(clauses, grammar):
        yield candidate, cues_of(candidate, clauses, grammar), candidate.mean_of(vectors)


def dialogue_rows(folder: Path) -> Iterator[Row]:
    for name, labels in json.loads((HERE / "selector_labels.json").read_bytes()).items():
        graded: dict[tuple[int, int], tuple[int, float, str]] = {}
        for first, ends, grades, kind in re.findall(r"(\d+)-([\d-]+):(\d+)(\w?)", labels):
            for end, grade in zip(ends.split("-"), grades, strict=True):
                # Candidates that start alike are mostly the same words, so together they count for less.
                graded[int(first), int(end)] = (int(grade), len(grades) ** -0.5, kind if grade != "0" else "")
        transcript, passages = read_dialogue(folder / f"{name}.json")
        for candidate, cues, vector in (each for passage in passages for each in described(transcript, *passage)):
            if label := graded.get((candidate.first_word, candidate.end_word)):
                grade, weight, kind = label
                yield Row(cues, vector, WORTH_OF_GRADE[grade], weight, kind)


def example_rows() -> Iterator[Row]:
    for line in (HERE / "selector_examples.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        language, kind, text = line.split(maxsplit=2)
        transcript, [passage] = transcript_of([text], language)
        for candidate, cues, vector in described(transcript, *passage):
            if (candidate.first_word, candidate.end_word) == passage:
                yield Row(cues, vector, float(kind != "-"), EXAMPLE_WEIGHT, kind.strip("-"))


def fit(rows: Sequence[Row], with_vectors: bool) -> Weights:
    uses = Counter(name for row in rows for name in row.cues)
    table = DictVectorizer(sparse=False, dtype=np.float32)
    inputs = table.fit_transform([{k: v for k, v in row.cues.items() if uses[k] >= FEWEST_USES} for row in rows])
    names = table.feature_names_
    scales = [WORD_SCALE if re.search(r"\w has |starts with|token", name) else 1 for name in names]
    if with_vectors:
        inputs = np.hstack([inputs, [row.vector for row in rows]])
        scales += [VECTOR_SCALE] * len(rows[0].vector)
    inputs = np.asarray(inputs) * np.array(scales, np.float32)

    # A label between 0 and 1 is the row twice, once for each answer.
    worth, weight = np.array([(row.worth, row.weight) for row in rows]).T
    keeping = LogisticRegression(C=WORTH_C, max_iter=500).fit(
        np.vstack([inputs, inputs[worth > 0]]),
        np.arange(len(rows) + np.count_nonzero(worth)) >= len(rows),
        np.concatenate([(1 - worth) * weight, (worth * weight)[worth > 0]]),
    )
    labelled = {index: KIND_LETTERS.index(row.kind) for index, row in enumerate(rows) if row.kind}
    # Halfway to equal weight for each kind, or predictions and recommendations would hardly ever be told.
    balance = {kind: (len(labelled) / count) ** 0.5 for kind, count in Counter(labelled.values()).items()}
    kinds = LogisticRegression(C=KIND_C, class_weight=balance, max_iter=500).fit(
        inputs[list(labelled)], list(labelled.values()), weight[list(labelled)]
    )
    columns = (np.vstack([keeping.coef_, kinds.coef_]).astype(float) * scales).T.round(2).tolist()
    bias = np.concatenate([keeping.intercept_, kinds.intercept_]).astype(float).round(2).tolist()
    return Weights(bias, dict(zip(names, columns, strict=False)), columns[len(names) :])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dialogues", type=Path)
    rows = [*dialogue_rows(parser.parse_args().dialogues), *example_rows()]
    probe = load_encoder(DEFAULT_MODEL).encode([PROBE])[0].astype(float).round(4).tolist()
    selector = Selector(probe, fit(rows, with_vectors=True), fit(rows, with_vectors=False))
    (HERE.parent / "graph" / "extraction" / "selector.json").write_bytes(msgspec.json.encode(selector) + b"\n")
    print(f"Fitted on {len(rows)} spans.")


if __name__ == "__main__":
    main()
