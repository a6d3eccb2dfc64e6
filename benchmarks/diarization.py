"""Accuracy, speed and memory of the diarizers.

usage: python benchmarks/diarization.py DATA STANDIN [--senko PYTHON] [--parts PART...]

DATA holds shows/, meetings/ and voices/. STANDIN is the folder that benchmarks/standin.py built, and PYTHON an
interpreter that has senko. Times leave out decoding and loading, and include speech detection and MFCCs.
"""

import argparse
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.diarization import DiarizationErrorRate
from scipy.signal import butter, oaconvolve, sosfilt

from podfacts.core.records.speech import SpeakerCount
from podfacts.speech.decoding import decode
from podfacts.speech.diarization.diarizers import GMM, load_diarizer
from podfacts.speech.features import SAMPLE_RATE
from podfacts.speech.recording import Floats, Recording

Episode = tuple[Recording, Annotation]

HOUR = "shows/hour/hour-01.opus"
SETS = (["shows/roundtable", "shows/interviews"], ["shows/panel"], ["shows/hour"], ["meetings"])
VOICE_COUNTS = (1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4)
STOCK_S, FAST_S = 60, 180
TIME_SENKO = """
import sys, time, numpy, senko
samples, diarizer = numpy.load(sys.argv[1]), senko.Diarizer(device="cpu")
start = time.perf_counter()
diarizer.diarize_samples(samples)
print(time.perf_counter() - start)
"""


def report(title: str, models: list[str], episodes: Iterable[Episode]) -> None:
    """No collar, and overlap is scored."""
    totals = {model: Counter[str]() for model in models}
    for recording, truth in episodes:
        for model, total in totals.items():
            heard = Annotation()
            for track, speech in enumerate(load_diarizer(model).diarize(recording, SpeakerCount()).speech):
                heard[Segment(speech.start_s, speech.end_s), track] = speech.voice
            total.update(DiarizationErrorRate().compute_components(truth, heard, uem=Timeline([Segment(0, 1e6)])))
            surplus = len(heard.labels()) - len(truth.labels())
            total.update(episodes=1, right=surplus == 0, few=surplus < 0)
    for model, total in totals.items():
        error = total["confusion"] + total["missed detection"] + total["false alarm"]
        print(
            f"{title:24}{Path(model).name:10}DER {error / total['total']:5.1%}  "
            f"confusion {total['confusion'] / total['total']:5.1%}  "
            f"right count {total['right']} of {total['episodes']}, too few in {total['few']}",
            flush=True,
        )


def accuracy(options: argparse.Namespace) -> None:
    for folders in SETS:
        references = sorted(path for folder in folders for path in (options.data / folder).glob("*.rttm"))
        episodes = ((decode(path.with_suffix(".opus")), *load_rttm(path).values()) for path in references)
        report(", ".join(Path(folder).name for folder in folders), [GMM, options.standin], episodes)


def assemble(readers: list[Path], random: np.random.Generator) -> tuple[Floats, Annotation]:
    """One clip of each reader, cut at its pauses and dealt out in turns of one to three phrases."""
    phrases = {}
    for reader in readers:
        clips = sorted(reader.iterdir())
        clip = decode(clips[random.integers(len(clips))])
        phrases[reader.name] = [clip.clip(span.start_s - 0.03, span.end_s + 0.03) for span in clip.speech]
    parts, truth, speaker, now_s = [], Annotation(), "", 0.0
    while any(phrases.values()):
        speaker = str(random.choice([name for name, left in phrases.items() if left and name != speaker] or [speaker]))
        for _ in range(min(int(random.integers(1, 4)), len(phrases[speaker]))):
            phrase, pause = phrases[speaker].pop(0), np.zeros(random.integers(800, 8_000), np.float32)
            truth[Segment(now_s, now_s + len(phrase) / SAMPLE_RATE)] = speaker
            parts += [phrase, pause]
            now_s += (len(phrase) + len(pause)) / SAMPLE_RATE
    return np.concatenate(parts), truth


def short(options: argparse.Namespace) -> None:
    """Episodes of half a minute a voice, in half of which all voices are of one sex."""
    random = np.random.default_rng(7)
    episodes = []
    for number, count in enumerate(VOICE_COUNTS * 2):
        readers = sorted((options.data / "voices").glob(("*", "*-F", "*", "*-M")[number % 4]))
        episodes.append(assemble([readers[i] for i in random.choice(len(readers), count, replace=False)], random))
    echo = random.normal(size=6_400) * np.exp(np.linspace(0, -6.9, 6_400))
    room = np.concatenate([[1], 0.7 * echo / np.linalg.norm(echo)])
    telephone = butter(6, [300, 3_400], "band", fs=SAMPLE_RATE, output="sos")
    conditions = {
        "as recorded": lambda samples: samples,
        "one room": lambda samples: oaconvolve(samples, room) + random.normal(size=len(samples) + 6_400) * 2e-3,
        "one telephone": lambda samples: sosfilt(telephone, samples),
    }
    for name, change in conditions.items():
        changed = ((Recording(np.asarray(change(samples), np.float32)), truth) for samples, truth in episodes)
        report(f"short, {name}", [GMM], changed)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def diarizing_s(model: str, samples: Floats, warm_up_s: int = 20) -> float:
    diarizer = load_diarizer(model)
    diarizer.diarize(Recording(samples[: warm_up_s * SAMPLE_RATE]), SpeakerCount())
    return seconds(lambda: diarizer.diarize(Recording(samples), SpeakerCount()))


def speed(options: argparse.Namespace) -> None:
    hour = decode(options.data / HOUR)
    times_s = {Path(model).name: diarizing_s(model, hour.samples) for model in (GMM, options.standin)}
    if options.senko:
        with tempfile.TemporaryDirectory() as scratch:
            np.save(file := Path(scratch) / "hour.npy", hour.samples.clip(-1, 1))
            times_s["senko"] = float(subprocess.check_output([options.senko, "-c", TIME_SENKO, file]).split()[-1])
    for name, time_s in times_s.items():
        ratio = f", {times_s['senko'] / time_s:.1f} times senko's speed" if options.senko else ""
        print(f"hour, {name}: {1000 * time_s / hour.duration_s:.1f} ms a second{ratio}", flush=True)


def community(options: argparse.Namespace) -> None:
    """Stock pyannote is too slow for the same audio, and its time goes by windows, so those are compared."""
    import torch
    from pyannote.audio import Pipeline
    from standin import write_community_shape

    samples = decode(options.data / HOUR).clip(10, 10 + FAST_S)
    with tempfile.TemporaryDirectory() as folder:
        write_community_shape(Path(folder), Path(options.standin))
        fast_s = diarizing_s(folder, samples, warm_up_s=130)  # Long enough for the check of the shared trunk.
        stock = Pipeline.from_pretrained(folder)
    assert stock is not None
    file = {"waveform": torch.from_numpy(samples[None, : STOCK_S * SAMPLE_RATE]), "sample_rate": SAMPLE_RATE}
    stock_ms, fast_ms = 1000 * seconds(lambda: stock(file)) / (STOCK_S - 9), 1000 * fast_s / (FAST_S - 9)
    print(f"community-1's shape: {fast_ms:.0f} ms a window, stock {stock_ms:.0f}, {stock_ms / fast_ms:.1f} times")


def _measure_hours(model: str, hour: Path, repeats: int) -> str:
    with tempfile.TemporaryFile() as scratch:
        scratch.writelines([decode(hour).samples.tobytes()] * repeats)
        scratch.flush()
        recording = Recording(np.asarray(np.memmap(scratch, np.float32, "r")))
    time_s = diarizing_s(model, recording.samples)
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return f"{recording.duration_s / 3600:.1f} h, {Path(model).name}: {time_s:.0f} s, peak {peak_gb:.2f} GB"


def memory(options: argparse.Namespace) -> None:
    """The peak counts the pages of the decoded audio, although the system can drop those."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for model in (GMM, options.standin):
            print(fresh.submit(_measure_hours, model, options.data / HOUR, 5).result(), flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, short, speed, community, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("standin")
    parser.add_argument("--senko")
    parser.add_argument("--parts", nargs="+", choices=parts, default=["speed", "community"])
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
