"""Speed, accuracy and memory of transcription and of a whole ingest, beside faster-whisper's own pipelines and senko.

usage: python benchmarks/transcription.py DATA [--runs RUN...] [--standin DIR] [--senko PYTHON] [--model MODEL]

DATA holds shows/hour and german/. Each run is a new process, timed from its start to its end, with word times on.
Linux only.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import wave
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from podfacts.speech.decoding import decode
from podfacts.speech.features import SAMPLE_RATE
from podfacts.speech.recording import Recording
from podfacts.speech.transcription.checkpoints import ct2_folder
from podfacts.speech.transcription.transcriber import transcribe
from podfacts.speech.transcription.whisper import load_whisper

Said = list[tuple[str, str]]  # Who, and what.

HOUR = "shows/hour/hour-01.opus"
SPELLING_S = 1_200
TRANSCRIBERS = ("podfacts", "batched", "batched-greedy", "sequential")
RUNS = (*TRANSCRIBERS, "senko", "ingest-gmm", "ingest-standin", "german", "spelling", "memory")
SENKO = """
import json, sys, senko
result = senko.Diarizer(device="cpu", warmup=False).diarize(sys.argv[1])
print(json.dumps([(each["start"], each["end"], each["speaker"]) for each in result["merged_segments"]]))
"""


def transcribe_here(transcriber: str, model: str, audio: str) -> None:
    if transcriber == "podfacts":
        transcript = transcribe(decode(Path(audio)), load_whisper(model), None)
        words = [(word.start_s, word.end_s, word.text) for word in transcript.words]
    else:
        from faster_whisper import BatchedInferencePipeline, WhisperModel

        whisper = WhisperModel(str(ct2_folder(model)), compute_type="int8", cpu_threads=os.cpu_count() or 1)
        pipeline = whisper if transcriber == "sequential" else BatchedInferencePipeline(whisper)
        segments, _ = pipeline.transcribe(audio, word_timestamps=True, beam_size=1 if "greedy" in transcriber else 5)
        words = [(word.start, word.end, word.word) for segment in segments for word in segment.words or ()]
    # Linux's ru_maxrss would include the parent's peak.
    peak_gb = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1e6
    print(json.dumps({"words": words, "peak_gb": peak_gb}))


def timed(*command: object, **variables: str) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.check_output(list(map(str, command)), env=os.environ | variables, text=True)
    return time.perf_counter() - start, output.strip().rpartition("\n")[2]


def transcribed(transcriber: str, model: str, audio: Path) -> tuple[float, list[tuple[float, float, str]], float]:
    seconds, output = timed(sys.executable, __file__, "--here", transcriber, model, audio)
    result = json.loads(output)
    return seconds, result["words"], result["peak_gb"]


def errors(truth: Said, heard: Said, *, english: bool = True) -> str:
    from meeteval.wer import cp_word_error_rate, siso_word_error_rate
    from whisper_normalizer.basic import BasicTextNormalizer
    from whisper_normalizer.english import EnglishTextNormalizer

    normal = EnglishTextNormalizer() if english else BasicTextNormalizer()

    def by_speaker(said: Said) -> dict[str, str]:
        texts = defaultdict(list)
        for who, text in said:
            texts[who].append(text)
        return {who: normal(" ".join(parts)) for who, parts in texts.items()}

    wer = siso_word_error_rate(*(normal(" ".join(text for _, text in said)) for said in (truth, heard)))
    if len(by_speaker(heard)) == 1:
        return f"WER {wer.error_rate:.2%}"
    cpwer = cp_word_error_rate(by_speaker(truth), by_speaker(heard), reference_sort=False, hypothesis_sort=False)
    return f"WER {wer.error_rate:.2%}, cpWER {cpwer.error_rate:.2%}"


def stm_lines(data: Path) -> list[list[str]]:
    return [line.split(" ", 5) for line in (data / HOUR).with_suffix(".stm").read_text().splitlines()]


def as_one(words: Iterable[tuple[float, float, str]]) -> Said:
    return [("", "".join(text for _, _, text in words))]


def write_wav(path: Path, parts: Iterable[np.ndarray]) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for samples in parts:
            file.writeframes((samples.clip(-1, 1) * 32_767).astype("<i2").tobytes())
    return path


def with_senko(python: str, audio: Path, words: list[tuple[float, float, str]], scratch: Path) -> tuple[float, Said]:
    """Each word goes to the segment that covers most of it, or else to the nearest."""
    seconds, output = timed(python, "-c", SENKO, write_wav(scratch / "hour.wav", [decode(audio).samples]))
    segments = json.loads(output)
    said: Said = []
    for start_s, end_s, text in words:
        who = max(segments, key=lambda segment: min(end_s, segment[1]) - max(start_s, segment[0]))[2]
        said.append((who, (said.pop()[1] if said and said[-1][0] == who else "") + text))
    return seconds, said


def ingested(feed: Path, model: str, diarizer: str, home: Path) -> tuple[float, Said]:
    import duckdb

    settings = {"PODFACTS_HOME": str(home), "PODFACTS_ASR_MODEL": model, "PODFACTS_DIARIZER": diarizer}
    seconds, _ = timed(sys.executable, "-P", "-m", "podfacts.app", "ingest", feed, "--until", "refinement", **settings)
    with duckdb.connect(home / "podfacts.duckdb", read_only=True) as database:
        print(f"Seconds by stage: {dict(database.sql('SELECT stage, seconds FROM results').fetchall())}")
        return seconds, database.sql("SELECT coalesce(speaker, voice), text FROM turns ORDER BY start_s").fetchall()


def german(options: argparse.Namespace, scratch: Path) -> None:
    folder = options.data / "german"
    rows = [line.split("\t") for line in (folder / "sentences.tsv").read_text("utf-8").splitlines()[1:]]
    audio = write_wav(scratch / "german.wav", (np.pad(decode(folder / name).samples, (0, 4_000)) for name, _ in rows))
    for transcriber in ("podfacts", "sequential"):
        words = transcribed(transcriber, options.model, audio)[1]
        print(f"german, {transcriber}: {errors([('', text) for _, text in rows], as_one(words), english=False)}")


def spelling(options: argparse.Namespace, scratch: Path) -> None:
    """The vocabulary is the words of the first twenty minutes that no dictionary has, and as many never said there."""
    from spellchecker import SpellChecker

    lines = stm_lines(options.data)
    first = [line for line in lines if float(line[3]) < SPELLING_S]
    said = Counter(re.findall("[a-z]+", " ".join(line[5] for line in first)))
    unusual = sorted(word for word in SpellChecker().unknown(re.findall("[a-z]{4,}", " ".join(x[5] for x in lines))))
    names = [word for word in unusual if said[word]]
    decoys = [word for word in unusual if not said[word]][: len(names)]
    recording = Recording(decode(options.data / HOUR).clip(0, float(first[-1][4])))
    for vocabulary in ([], [word.title() for word in names + decoys]):
        text = transcribe(recording, load_whisper(options.model), "en", spellings=vocabulary).text()
        heard = Counter(re.findall("[a-z]+", text.lower()))
        print(
            f"{len(vocabulary)} terms: {sum(min(said[name], heard[name]) for name in names)} of "
            f"{sum(said[name] for name in names)} spelled right, "
            f"{sum(max(0, heard[name] - said[name]) for name in names + decoys)} written but not said, "
            f"{errors([('', line[5]) for line in first], [('', text)])}",
            flush=True,
        )


def memory(options: argparse.Namespace, scratch: Path) -> None:
    """Each hour holds its share of `--spoken-minutes`, or else all of `hour`, and silence."""
    recording = decode(options.data / HOUR)
    for hours in (1, 10):
        speech = recording.clip(0, 60 * options.spoken_minutes / hours if options.spoken_minutes else 3_600)
        samples = np.pad(speech, (0, 3_600 * SAMPLE_RATE - len(speech)))
        peak_gb = transcribed("podfacts", options.model, write_wav(scratch / "long.wav", [samples] * hours))[2]
        print(f"{hours} h: peak {peak_gb:.2f} GB", flush=True)


OTHER_RUNS = {run.__name__: run for run in (german, spelling, memory)}


def compare(options: argparse.Namespace, scratch: Path) -> None:
    hour, truth = options.data / HOUR, [(line[2], line[5]) for line in stm_lines(options.data)]
    if options.minutes:
        lines = [line for line in stm_lines(options.data) if float(line[3]) < 60 * options.minutes]
        hour = write_wav(scratch / "opening.wav", [decode(hour).clip(0, float(lines[-1][4]))])
        truth = truth[: len(lines)]
    times_s: dict[str, float] = {}
    archives, batched_words = options.keep or scratch, []
    for run in sorted(options.runs, key=RUNS.index):
        note = ""
        if run in OTHER_RUNS:
            OTHER_RUNS[run](options, scratch)
            continue
        if run in TRANSCRIBERS:
            times_s[run], words, peak_gb = transcribed(run, options.model, hour)
            heard, note = as_one(words), f", peak {peak_gb:.1f} GB"
            batched_words = words if run == "batched" else batched_words
        elif run == "senko":
            times_s[run], heard = with_senko(options.senko, hour, batched_words, scratch)
        else:
            diarizer = "gmm" if run == "ingest-gmm" else options.standin
            times_s[run], heard = ingested(hour.with_name("feed.xml"), options.model, diarizer, archives / run)
        print(f"hour, {run}: {times_s[run]:.0f} s, {errors(truth, heard)}{note}", flush=True)

    pairs = [("podfacts", [peer]) for peer in TRANSCRIBERS[1:]]
    for ours, peers in [*pairs, *((run, ["batched", "senko"]) for run in ("ingest-gmm", "ingest-standin"))]:
        if times_s.keys() >= {ours, *peers}:
            print(f"{ours}: {sum(map(times_s.__getitem__, peers)) / times_s[ours]:.2f}x {' plus '.join(peers)}")


def main() -> None:
    if sys.argv[1:2] == ["--here"]:
        transcribe_here(*sys.argv[2:])
        return
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=["podfacts", "batched"])
    parser.add_argument("--standin", help="The folder that benchmarks/standin.py built.")
    parser.add_argument("--senko", help="An interpreter that has senko.")
    parser.add_argument("--model", default="openai/whisper-small")
    parser.add_argument("--minutes", type=int, help="Give the transcribers only the opening of the hour.")
    parser.add_argument("--spoken-minutes", type=int, help="In each recording of the run memory.")
    parser.add_argument("--keep", type=Path, help="A new folder in which to keep the ingested archives.")
    options = parser.parse_args()
    if "senko" in options.runs and not (options.senko and "batched" in options.runs):
        parser.error("senko needs --senko and the run batched")
    if "ingest-standin" in options.runs and not options.standin:
        parser.error("ingest-standin needs --standin")
    if options.minutes and not set(options.runs) <= set(TRANSCRIBERS):
        parser.error("--minutes goes with the transcribers alone")
    ct2_folder(options.model)
    with tempfile.TemporaryDirectory() as scratch:
        compare(options, Path(scratch))


if __name__ == "__main__":
    main()
