"""How voice types compare with the sex that LibriSpeech records for its readers.

usage: python benchmarks/voice_type.py FOLDER

FOLDER holds a file or a folder of files for each reader, with a name that ends in -F or -M.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from podfacts.core.records.speech import Speech
from podfacts.evaluation.voice_type import VoiceType, sounds_of, voice_type
from podfacts.speech.decoding import decode

EXPECTED = {"F": "higher", "M": "lower"}
EXCERPT_S = 10


def outcome(found: VoiceType, sex: str) -> str:
    return found.abstained or ("agrees" if found.label == EXPECTED[sex] else "differs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for reader in sorted(parser.parse_args().folder.iterdir()):
        sex, sounds = reader.stem[-1], []
        for path in sorted(reader.iterdir()) if reader.is_dir() else [reader]:
            recording = decode(path)
            sounds += (own := sounds_of(recording, [Speech(0, recording.duration_s, "all")])["all"])
            counts["recordings", sex][outcome(voice_type(own), sex)] += 1
            starts = range(0, int(recording.duration_s) - EXCERPT_S + 1, EXCERPT_S)
            for excerpt in sounds_of(recording, [Speech(at, at + EXCERPT_S, str(at)) for at in starts]).values():
                counts[f"{EXCERPT_S} s excerpts", sex][outcome(voice_type(excerpt), sex)] += 1
        counts["readers", sex][result := outcome(found := voice_type(sounds), sex)] += 1
        if result != "agrees" and reader.is_dir():
            print(reader.name, found)
    for (unit, sex), outcomes in sorted(counts.items()):
        print(f"{unit}, {sex}: {dict(outcomes.most_common())}")


if __name__ == "__main__":
    main()
