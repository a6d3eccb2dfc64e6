"""Fit refinement's two constants on half of the dialogues, or measure the shipped ones on the other half.

python benchmarks/masked_turns.py DATA fit --limit 80
python benchmarks/masked_turns.py DATA report --language de
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from podfacts.core.files import digest
from podfacts.core.language_model import LanguageModel
from podfacts.core.models import cache_folder, model_version
from podfacts.refinement.masked_turns import MaskedTurn, evaluate_masked_turns, read_masked_turns
from podfacts.refinement.refiner import log_likelihoods
from podfacts.refinement.runtimes.selection import load_llm
from podfacts.refinement.window import window_around


def half(source: Path, language: str, for_fitting: bool) -> str:
    """Dialogues go to the halves in turn, by language and size, so that no dialogue is in both."""
    rows = [json.loads(line) for line in source.read_bytes().splitlines()]
    sizes = Counter((row["language"], row["dialogue"]) for row in rows)
    ranked = sorted(sizes, key=lambda key: (key[0], -sizes[key], key[1]))
    chosen = {dialogue for spoken_in, dialogue in ranked[for_fitting::2] if spoken_in == language}
    return "\n".join(json.dumps(row) for row in rows if row["dialogue"] in chosen)


def fit(cases: list[MaskedTurn], llm: LanguageModel, scores: Path) -> dict[str, float]:
    leads = []  # Of the true speaker over each rival: (log likelihood, changes of speaker).
    for case in cases:
        transcript, identification = case.episode()
        window = window_around(transcript, identification.turns, len(case.before))
        likelihoods = log_likelihoods(window, case.candidates, lambda: llm, scores)
        features = {voice: np.array([likelihoods[voice], window.changes(voice)]) for voice in case.candidates}
        leads += [features[case.speaker] - features[rival] for rival in case.candidates if rival != case.speaker]
    mirrored, right = np.array(leads + [-lead for lead in leads]), np.repeat([True, False], len(leads))
    weight, prior = LogisticRegression(fit_intercept=False).fit(mirrored, right).coef_[0]
    return {"LIKELIHOOD_WEIGHT": round(weight, 2), "LOG_PRIOR_PER_CHANGE": round(prior, 2), "n": len(cases)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds masked_turns.jsonl")
    parser.add_argument("task", choices=["fit", "report"])
    parser.add_argument("--llm", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--language", default="en")
    parser.add_argument("--limit", type=int)
    options = parser.parse_args()
    scores = cache_folder() / "masked-turns" / digest(model_version(options.llm))
    llm = load_llm(options.llm)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "half.jsonl")
        path.write_text(half(options.data / "masked_turns.jsonl", options.language, options.task == "fit"))
        if options.task == "fit":
            print(json.dumps(fit(read_masked_turns(path, options.limit), llm, scores)))
        else:
            print(json.dumps(evaluate_masked_turns(path, llm, options.limit, scores)))


if __name__ == "__main__":
    main()
