"""Measures fact extraction on speaker-labelled dialogues, and prints facts with their context to be judged.

python benchmarks/facts.py DIALOGUE.json... --sample 200       facts drawn at random
python benchmarks/facts.py DIALOGUE.json... --passages         all facts of the passage a third of the way in
python benchmarks/facts.py DIALOGUE.json... --plain 4          the same LLM given one plain prompt for each of 4 chunks
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from dialogues import WORD_S, read_dialogue
from llama_cpp import Llama

from podfacts.core.machine import cores
from podfacts.core.models import NONE
from podfacts.core.records.facts import LEAST_SCORE, SPEAKER, Fact
from podfacts.core.records.speech import Transcript
from podfacts.graph.extraction.extractor import extract_facts
from podfacts.graph.extraction.models import Models
from podfacts.graph.extraction.recognizers import DEFAULT_RECOGNIZER, load_recognizer
from podfacts.graph.vectors import DEFAULT_MODEL, load_encoder
from podfacts.refinement.runtimes.selection import gguf_file, load_llm

CONTEXT_WORDS = 30
PASSAGE_WORDS = 700
CHUNK_WORDS, CHUNK_ANSWER_TOKENS = 300, 200
PLAIN_PROMPT = (
    "\n\nList the facts, opinions and recommendations in the podcast transcript above that are worth keeping, "
    "one per line, in its language. Each must be a sentence that can be understood alone."
)

Dialogue = tuple[Transcript, list[tuple[int, int]]]


@contextmanager
def timed(title: str, words: int) -> Iterator[None]:
    started, started_cpu = time.perf_counter(), time.process_time()
    yield
    per_second = 1000 / (words * WORD_S)
    wall, cpu = (time.perf_counter() - started) * per_second, (time.process_time() - started_cpu) * per_second
    print(f"{title}: {wall:.1f} ms per second of talk ({cpu:.1f} ms of CPU), on {words} words")


def describe(transcript: Transcript, fact: Fact) -> str:
    before = transcript.text(max(0, fact.first_word - CONTEXT_WORDS), fact.first_word)
    after = transcript.text(fact.end_word, fact.end_word + CONTEXT_WORDS // 3)
    relations = "".join(f"\n  {r.subject} -{r.predicate}-> {r.object}" for r in fact.relations)
    quote = transcript.text(fact.first_word, fact.end_word)
    text = f"[{fact.kind}, {fact.score}] {fact.statement}{relations}\n  {before} >>{quote}<< {after}"
    return text.replace(SPEAKER, "SPEAKER")


def passage_of(dialogue: Dialogue) -> range:
    """Whole turns, from the first that starts a third of the way in."""
    transcript, turns = dialogue
    start = next((first for first, _ in turns if first >= len(transcript.words) // 3), 0)
    return range(start, next((end for _, end in turns if end >= start + PASSAGE_WORDS), len(transcript.words)))


def run_plain_prompts(dialogues: Sequence[Dialogue], count: int, llm: str) -> None:
    chunks = [
        "\n".join(
            transcript.text(max(first, start), min(end, start + CHUNK_WORDS))
            for first, end in turns
            if first < start + CHUNK_WORDS and end > start
        )
        for transcript, turns in dialogues
        for start in range(0, len(transcript.words) - CHUNK_WORDS, CHUNK_WORDS)
    ]
    drawn = random.Random(0).sample(chunks, min(count, len(chunks)))
    model = Llama(str(gguf_file(llm)), n_ctx=2048, n_threads=cores(), n_threads_batch=cores(), verbose=False)
    with timed("One plain prompt per chunk, without loading the model", len(drawn) * CHUNK_WORDS):
        for chunk in drawn:
            messages = [{"role": "user", "content": chunk + PLAIN_PROMPT}]
            reply = model.create_chat_completion(messages, temperature=0, max_tokens=CHUNK_ANSWER_TOKENS)
            answer = reply["choices"][0]["message"]["content"]
            print(f"{chunk}\n=>\n{answer}\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dialogues", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--least-score", type=float, default=LEAST_SCORE)
    parser.add_argument("--passages", action="store_true")
    parser.add_argument("--plain", type=int, default=0, metavar="CHUNKS")
    parser.add_argument("--llm", default="HuggingFaceTB/SmolLM2-1.7B-Instruct", help='a model, or "none"')
    parser.add_argument("--cache", type=Path, help="keeps the models' answers, which makes a second timing meaningless")
    options = parser.parse_args()
    if options.plain and options.llm == NONE:
        parser.error("--plain needs an LLM")

    dialogues = [read_dialogue(path) for path in options.dialogues]
    llm = None if options.llm == NONE else partial(load_llm, options.llm)
    recognizer, encoder = partial(load_recognizer, DEFAULT_RECOGNIZER), partial(load_encoder, DEFAULT_MODEL)
    words = sum(len(transcript.words) for transcript, _ in dialogues)
    with tempfile.TemporaryDirectory() as scratch, timed("podfacts, with loading the models", words):
        models = Models(options.cache or Path(scratch), llm, recognizer, encoder)
        results = [(dialogue, extract_facts(*dialogue, models, options.least_score)) for dialogue in dialogues]
    found = [(dialogue[0], fact) for dialogue, result in results for fact in result.facts]
    print(f"{len(found)} facts: {dict(Counter(fact.kind for _, fact in found))}")
    print(f"{sum(len(fact.relations) for _, fact in found)} relations")
    print(f"Mentions: {dict(Counter(mention.kind for _, result in results for mention in result.mentions))}\n")

    for number, drawn in enumerate(random.Random(0).sample(found, min(options.sample, len(found))), 1):
        print(f"{number}. {describe(*drawn)}")
    for dialogue, result in results if options.passages else ():
        passage = passage_of(dialogue)
        print(f"\nWords {passage.start} to {passage.stop}:")
        print(*(f"- {fact.statement}" for fact in result.facts if fact.first_word in passage), sep="\n")
    if options.plain:
        run_plain_prompts(dialogues, options.plain, options.llm)


if __name__ == "__main__":
    main()
