"""Speak the liveliest stretch of some dialogues with the Piper voices, as a show for near_ties.py to score.

uv run --with piper-tts python benchmarks/spoken_dialogues.py DATA SHOW
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy.io import wavfile
from scipy.signal import fftconvolve

VOICES = (  # For an episode's speakers, from the one who says most.
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "en/en_US/john/medium/en_US-john-medium.onnx",
    "en/en_GB/cori/high/en_GB-cori-high.onnx",
)
RATE = 22_050
LONG_TURN_WORDS = 30
INTERJECTION_WORDS = 4
PAUSE_S = (0.0, 0.3)
ECHO_S, ECHO_LEVEL, NOISE_LEVEL = 0.3, 0.5, 0.1

Line = tuple[str, str]


def shortened(text: str) -> str:
    """A long turn keeps its first and last sentence, which are all that its neighbours bear on."""
    sentences = re.split(r"(?<=[.?!])\s+", re.sub(r"\\?\[[^]]*]", "", text).strip())
    return " ".join(sentences if len(text.split()) <= LONG_TURN_WORDS else sentences[:1] + sentences[1:][-1:])


def liveliest(dialogue: Path, turns: int) -> list[Line]:
    """The stretch with the most interjections among those that the voices suffice for."""
    lines = [(turn["speaker"], shortened(turn["text"])) for turn in json.loads(dialogue.read_bytes())["turns"]]
    lines = [(speaker, text) for speaker, text in lines if re.search(r"\w", text)]
    stretches = (lines[first : first + turns] for first in range(len(lines) - turns))
    return max((each for each in stretches if len(dict(each)) <= len(VOICES)), key=interjections, default=[])


def interjections(lines: list[Line]) -> int:
    return sum(len(text.split()) <= INTERJECTION_WORDS for _, text in lines)


def in_a_room(samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Clean synthetic voices differ so much that no turn would be in doubt."""
    length = round(ECHO_S * RATE)
    echo = random.normal(size=length) * np.logspace(0, -3, length)
    heard = samples + ECHO_LEVEL * fftconvolve(samples, echo / np.linalg.norm(echo))[: len(samples)]
    heard += random.normal(scale=NOISE_LEVEL * heard.std(), size=len(heard))
    return (heard / np.abs(heard).max() * 30_000).astype(np.int16)


def speak(lines: list[Line], voices: list[PiperVoice], stem: Path) -> None:
    random = np.random.default_rng(0)
    speakers = [speaker for speaker, _ in Counter(speaker for speaker, text in lines for _ in text).most_common()]
    parts, labels = [], []
    for speaker, text in lines:
        for sentence in voices[speakers.index(speaker)].synthesize(text):
            start_s, length_s = sum(map(len, parts)) / RATE, len(sentence.audio_float_array) / RATE
            name = speaker.replace(" ", "_")
            labels.append(f"SPEAKER {stem.name} 1 {start_s:.3f} {length_s:.3f} <NA> <NA> {name} <NA> <NA>\n")
            parts += [sentence.audio_float_array, np.zeros(round(random.uniform(*PAUSE_S) * RATE))]
    wavfile.write(stem.with_suffix(".wav"), RATE, in_a_room(np.concatenate(parts), random))
    stem.with_suffix(".rttm").write_text("".join(labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds dialogues/")
    parser.add_argument("show", type=Path, help="the folder to write")
    parser.add_argument("--episodes", type=int, default=4)
    parser.add_argument("--turns", type=int, default=60, help="in each episode")
    options = parser.parse_args()
    voices = [
        PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", name) for name in (file, f"{file}.json")))
        for file in VOICES
    ]
    stretches = {path.stem: liveliest(path, options.turns) for path in sorted(options.data.glob("dialogues/en_*"))}
    options.show.mkdir(parents=True, exist_ok=True)
    for name in sorted(stretches, key=lambda name: -interjections(stretches[name]))[: options.episodes]:
        speak(stretches[name], voices, options.show / name)
        print(f"{name}: {interjections(stretches[name])} interjections", flush=True)


if __name__ == "__main__":
    main()
