"""Refinement on masked turns, each scored with weights that were fitted without its dialogue.

python benchmarks/masked_turns.py DATA accuracy --language en --limit 40
python benchmarks/masked_turns.py DATA cost

The LLM's scores are cached, so a second run takes seconds.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from podfacts.core.files import digest
from podfacts.core.language_model import LanguageModel
from podfacts.core.models import cache_folder, model_version
from podfacts.refinement import calibration, cues
from podfacts.refinement.masked_turns import MaskedTurn, Outcome, figures, read_masked_turns
from podfacts.refinement.runtimes.causal_model import CausalModel
from podfacts.refinement.runtimes.llama_cpp_runtime import LlamaCppRuntime
from podfacts.refinement.runtimes.selection import gguf_file, load_llm
from podfacts.refinement.window import PREAMBLE
from podfacts.tools import fit_cues

FOLDS = 4


def folds(dialogues: Path) -> Iterator[tuple[list[str], dict[str, float]]]:
    """Some dialogues, and the cues' weights as fitted on the others."""
    examples = fit_cues.read_examples(dialogues)
    names = sorted({example.dialogue for example in examples})
    for held_out in (names[fold::FOLDS] for fold in range(FOLDS)):
        yield held_out, fit_cues.fit([example for example in examples if example.dialogue not in held_out])


def fitted_weights(outcomes: Sequence[Outcome]) -> tuple[float, ...]:
    """Of the cues and the likelihoods, by the true speaker's lead in the cases that reached the LLM."""
    leads = [
        [scores[outcome.case.speaker] - scores[rival] for scores in (decision.cue_scores, decision.llm_scores)]
        for outcome in outcomes
        for decision in [outcome.decision]
        for rival in decision.llm_scores.keys() - {outcome.case.speaker}
    ]
    mirrored, right = np.concatenate([leads, np.negative(leads)]), np.repeat([True, False], len(leads))
    return tuple(LogisticRegression(fit_intercept=False).fit(mirrored, right).coef_[0].round(2).tolist())


def accuracy(cases: Sequence[MaskedTurn], dialogues: Path, model: str) -> dict[str, object]:
    llm, scores = load_llm(model), cache_folder() / "masked-turns" / digest(model_version(model))

    def outcomes(held_out: list[str], cue_weights: dict[str, float]) -> list[Outcome]:
        with patch.object(cues, "load_weights", lambda: cue_weights):
            return [Outcome.of(case, llm, scores) for case in cases if case.dialogue in held_out]

    splits = list(folds(dialogues))
    scored = [outcome for split in splits for outcome in outcomes(*split)]
    unseen = []
    for held_out, cue_weights in splits:
        if any(case.dialogue in held_out for case in cases):
            weights = fitted_weights([outcome for outcome in scored if outcome.case.dialogue not in held_out])
            with patch.multiple(calibration, ENGLISH_WEIGHTS=weights, OTHER_WEIGHTS=weights):
                unseen += outcomes(held_out, cue_weights)
    return figures(unseen) | {"weights_fitted_on_all": fitted_weights(scored)}


class CountingRuntime(LlamaCppRuntime):
    tokens_read = 0

    def read(self, tokens: Sequence[int], position: int, outputs: int) -> np.ndarray:
        self.tokens_read += len(tokens)
        return super().read(tokens, position, outputs)


def cost(cases: Sequence[MaskedTurn], model: str) -> dict[str, float]:
    """Sharing the prefix against reading each candidate's window whole, with the model loaded in both."""
    runtime = CountingRuntime(gguf_file(model))

    def shared(llm: LanguageModel, case: MaskedTurn, voice: str) -> None:
        for prefix, text in case.window().passages(voice):
            llm.log_likelihoods(prefix, [text])

    def from_scratch(_: LanguageModel, case: MaskedTurn, voice: str) -> None:
        prefix = case.window().passages(voice)[0][0]
        CausalModel(model, runtime).log_likelihoods(prefix, [(PREAMBLE + case.window().dialogue(voice))[len(prefix) :]])

    spent = []
    for score in (shared, from_scratch):
        llm, runtime.tokens_read, started = CausalModel(model, runtime), 0, time.process_time()
        for case in cases:
            for voice in case.candidates:
                score(llm, case, voice)
        spent.append(np.array([runtime.tokens_read, time.process_time() - started]))
    tokens, cpu_time = (spent[0] / spent[1]).round(2).tolist()
    return {"n": len(cases), "tokens_a_near_tie": spent[0][0] / len(cases), "tokens": tokens, "cpu_time": cpu_time}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds masked_turns.jsonl and dialogues/")
    parser.add_argument("task", choices=["accuracy", "cost"])
    parser.add_argument("--llm", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--language", default="en")
    parser.add_argument("--limit", type=int, help="all for accuracy, and 8 for cost, unless given")
    options = parser.parse_args()
    cases = read_masked_turns(options.data / "masked_turns.jsonl", None)
    cases = [case for case in cases if case.language == options.language]
    if options.task == "accuracy":
        print(json.dumps(accuracy(cases[: options.limit], options.data / "dialogues", options.llm)))
    else:
        print(json.dumps(cost(cases[: options.limit or 8], options.llm)))


if __name__ == "__main__":
    main()
