"""Reads the real feeds and transcripts of a data folder, and makes a compact copy of its hour of audio.

python benchmarks/sources.py DATA
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.signal import correlate

from podfacts.core.records.feed import Show
from podfacts.feeds.parsing import parse_feed
from podfacts.feeds.reconciling import with_items
from podfacts.feeds.transcripts.reading import read_script
from podfacts.feeds.transcripts.voices import script_turns
from podfacts.speech.compacting import write_compact
from podfacts.speech.decoding import decode
from podfacts.speech.features import SAMPLE_RATE


def feeds(folder: Path) -> None:
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    pages = {name: parse_feed((folder / name).read_bytes(), str(folder / name), name) for name in expected}
    right = sum(len(page.items) == expected[name]["media_items"] for name, page in pages.items())
    shows = [with_items(Show("s", "", ""), page.items, all_are_old=True) for page in pages.values()]
    episodes = [episode for show in shows for episode in show.episodes]
    items, undated = sum(len(page.items) for page in pages.values()), sum(not e.published_at for e in episodes)
    print(f"{right} of {len(pages)} feeds give their count: {items} items, {len(episodes)} episodes, {undated} undated")


def transcripts(folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        script = read_script(path)
        print(f"{path.name}: {len(script.words)} words, {len(script_turns(script, ()))} turns, {script.names}")


def compact_copy(path: Path) -> None:
    recording = decode(path)
    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        write_compact(recording, copy := Path(folder, "copy.opus"))
        cpu_s, megabytes, heard = time.process_time() - started, copy.stat().st_size / 1e6, decode(copy)
    shifts_ms = []
    for start_s in np.linspace(10, recording.duration_s - 30, 10):
        original, compact = (each.clip(start_s, start_s + 10) for each in (recording, heard))
        shifts_ms.append(abs(correlate(compact, original).argmax() - len(original) + 1) * 1000 / SAMPLE_RATE)
    hours = recording.duration_s / 3600
    print(
        f"An hour: {megabytes / hours:.1f} MB in {cpu_s / hours:.0f} CPU s, shifted by {max(shifts_ms):.2f} ms at most"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    feeds(data / "feeds")
    transcripts(data / "transcripts")
    compact_copy(data / "shows" / "hour" / "hour-01.opus")


if __name__ == "__main__":
    main()
