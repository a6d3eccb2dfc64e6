"""Draws facts at random from speaker-labelled dialogues, each with its context, to be judged by a reader.

python benchmarks/facts.py DIALOGUE.json... [--sample 100] [--llm MODEL] [--cache FOLDER]

A dialogue is {"language": "en", "turns": [{"speaker": "...", "text": "..."}]}.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from podfacts.core.records.facts import SPEAKER, Fact
from podfacts.core.records.speech import Transcript, Word
from podfacts.graph.extraction.extractor import extract_facts
from podfacts.graph.extraction.recognizers import DEFAULT_RECOGNIZER, load_recognizer
from podfacts.refinement.runtimes.selection import load_llm

WORD_S = 0.36  # 10,000 words an hour.
CONTEXT_WORDS = 40


def read_dialogue(path: Path) -> tuple[Transcript, list[tuple[int, int]]]:
    dialogue = json.loads(path.read_bytes())
    texts: list[str] = []
    passages = []
    for turn in dialogue["turns"]:
        spoken = re.sub(r"\\?\[laugh\w*\\?\]", "", turn["text"]).split()
        passages.append((len(texts), len(texts) + len(spoken)))
        texts += spoken
    words = tuple(Word(index * WORD_S, (index + 1) * WORD_S, f" {text}") for index, text in enumerate(texts))
    return Transcript(dialogue["language"], words), passages


def describe(transcript: Transcript, fact: Fact) -> str:
    before = transcript.text(max(0, fact.first_word - CONTEXT_WORDS), fact.first_word)
    after = transcript.text(fact.end_word, fact.end_word + CONTEXT_WORDS // 3)
    relations = "".join(f"\n  {r.subject} -{r.predicate}-> {r.object}" for r in fact.relations)
    quote = transcript.text(fact.first_word, fact.end_word)
    return f"[{fact.kind}] {fact.statement}{relations}\n  {before} >>{quote}<< {after}".replace(SPEAKER, "SPEAKER")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dialogues", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--llm", default="HuggingFaceTB/SmolLM2-1.7B-Instruct", help='a model, or "none"')
    parser.add_argument("--cache", type=Path, help="keeps the models' answers, which makes the timing meaningless")
    options = parser.parse_args()

    llm = None if options.llm == "none" else partial(load_llm, options.llm)
    found: list[tuple[Transcript, Fact]] = []
    word_total = 0
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        for path in options.dialogues:
            transcript, passages = read_dialogue(path)
            folder = (options.cache or Path(scratch)) / path.stem
            facts = extract_facts(transcript, passages, llm, partial(load_recognizer, DEFAULT_RECOGNIZER), folder)
            found += ((transcript, fact) for fact in facts.facts)
            word_total += len(transcript.words)
    milliseconds = 1000 * (time.perf_counter() - started) / (word_total * WORD_S)

    for number, drawn in enumerate(random.Random(0).sample(found, min(options.sample, len(found))), 1):
        print(f"{number}. {describe(*drawn)}\n")
    print(f"{len(found)} facts in {word_total} words: {dict(Counter(fact.kind for _, fact in found))}")
    print(f"{sum(len(fact.relations) for _, fact in found)} relations")
    print(f"{milliseconds:.0f} ms per second of talk, loading the models included")


if __name__ == "__main__":
    main()
