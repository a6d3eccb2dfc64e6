"""Speak the demo show with Piper: audio into app/demo, and the true turns, for tests, into tests/data/demo.

usage: uv run --with piper-tts python tools/make_demo.py
"""

from pathlib import Path

import av
import numpy as np
from demo_script import EPISODES, VOICES
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

ROOT = Path(__file__).parent.parent
RATE = 22_050
SENTENCE_PAUSE_S = 0.25
TURN_PAUSE_S = 0.45
CLEARLY = SynthesisConfig(length_scale=1.1, noise_scale=0.4, noise_w_scale=0.5)


def load_voice(file: str) -> PiperVoice:
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", name) for name in (file, f"{file}.json")))


def silence(seconds: float) -> np.ndarray:
    return np.zeros(round(seconds * RATE), np.float32)


def speak(voice: PiperVoice, text: str) -> np.ndarray:
    sentences = [0.6 * sentence.audio_float_array for sentence in voice.synthesize(text, CLEARLY)]
    return np.concatenate([part for sentence in sentences for part in (sentence, silence(SENTENCE_PAUSE_S))][:-1])


def write_opus(path: Path, samples: np.ndarray) -> None:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libopus", rate=24_000, layout="mono", bit_rate=32_000)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), format="flt", layout="mono")
        frame.sample_rate = RATE
        container.mux(stream.encode(frame) + stream.encode(None))


def main() -> None:
    voices = {person: load_voice(file) for person, file in VOICES.items()}
    for name, turns in EPISODES.items():
        parts, lines = [silence(TURN_PAUSE_S)], []
        for person, text in turns:
            start_s = sum(map(len, parts)) / RATE
            speech = speak(voices[person], text)
            parts += [speech, silence(TURN_PAUSE_S)]
            label = person.replace(" ", "_")
            lines.append(f"SPEAKER {name} 1 {start_s:.3f} {len(speech) / RATE:.3f} <NA> <NA> {label} <NA> <NA>\n")
        write_opus(ROOT / "app" / "demo" / f"{name}.opus", np.concatenate(parts))
        (ROOT / "tests" / "data" / "demo" / f"{name}.rttm").write_text("".join(lines))


if __name__ == "__main__":
    main()
