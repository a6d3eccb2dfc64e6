"""Measures how many returning voices are recognised, and how fast naming is. Prints one JSON line for each figure set.

python benchmarks/naming.py DATA [recognition] [identification] [roster] [--diarizer FOLDER]

DATA holds voices/READER/CHAPTER.opus, strangers/READER.opus and shows/hour/hour-01.{opus,rttm,stm}.
With --diarizer, recognition is also measured with that pyannote pipeline's voiceprints.
"""

import argparse
import json
import os
import runpy
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, product
from pathlib import Path

import msgspec
import numpy as np

from podfacts.core.archive import Archive
from podfacts.core.records.base import Span
from podfacts.core.records.feed import Cast, CastMember, Episode
from podfacts.core.records.speech import Audio, Diarization, Speech, Transcript, Word
from podfacts.core.slots import AUDIO, CAST, DIARIZATION, TRANSCRIPT
from podfacts.speech.decoding import decode
from podfacts.speech.diarization.diarizers import GMM, Diarizer, load_diarizer
from podfacts.speech.identification.background import Background, load_background, unit
from podfacts.speech.identification.cohort import Cohort
from podfacts.speech.identification.frames import FRAMES, Frames, store_frames
from podfacts.speech.identification.linking import STRANGER_RATES, cutoffs
from podfacts.speech.identification.profiles import Gallery, Profile, build_profile, pool
from podfacts.speech.identification.roster import Roster, name_voices, rebuild_roster
from podfacts.speech.identification.summaries import SUMMARY, load_summary
from podfacts.speech.identification.turns import find_turns
from podfacts.speech.recording import Floats, Recording

TEST_S = 12
FOLDS = 3
ROSTER_SIZES = (350, 700)
COLD_EPISODES = 35

Figures = dict[str, object]


@dataclass(frozen=True)
class Clip:
    frames: Floats
    voiceprints: list[tuple[float, ...]]


def read_clips(path: Path, diarizer: Diarizer) -> list[Clip]:
    """Consecutive clips of TEST_S."""
    recording = decode(path)
    pieces = range(max(1, round(recording.duration_s / TEST_S)))
    return [cut(recording, piece * TEST_S, (piece + 1) * TEST_S, diarizer) for piece in pieces]


def cut(recording: Recording, start_s: float, end_s: float, diarizer: Diarizer) -> Clip:
    spans = [Span(max(span.start_s, start_s), min(span.end_s, end_s)) for span in recording.speech]
    spans = [span for span in spans if span.start_s < span.end_s]
    vectors = [voiceprint.vector for voiceprint in diarizer.voiceprints(recording, spans)]
    return Clip(Frames.of(recording, spans).values(slice(None)), vectors)


def recognition(data: Path, model: str) -> Iterator[Figures]:
    """The shipped model is fitted on the strangers, so each third of them meets a model fitted on the others."""
    fitting, diarizer = runpy.run_path(str(Path(__file__).parents[1] / "tools/fit_background.py")), load_diarizer(model)
    files = sorted((data / "strangers").iterdir())
    people, strangers = [fitting["read_person"](path) for path in files], [read_clips(f, diarizer)[0] for f in files]
    readers = [[read_clips(f, diarizer) for f in sorted(r.iterdir())] for r in sorted((data / "voices").iterdir())]
    fitted = ([person for n, person in enumerate(people) if n % FOLDS != fold] for fold in range(FOLDS))
    backgrounds = [fitting["fit"](others, load_background().mixture) for others in fitted]
    everyone = np.ones(len(readers))
    needed = {level: cutoffs(everyone, everyone > 0, rate)[0] for level, rate in STRANGER_RATES.items()}
    for embedding_model, several in product(dict.fromkeys([None, diarizer.embedding_model]), (False, True)):
        folds = [
            trials(readers, strangers[fold::FOLDS], background, embedding_model, several)
            for fold, background in enumerate(backgrounds)
        ]
        returning, outsiders = (np.concatenate(arrays) for arrays in zip(*folds, strict=True))
        best = outsiders.max(axis=1)
        yield {
            "part": "recognition",
            "models": "gmm and voiceprints" if embedding_model else "gmm",
            "enrolled_on": "all other chapters" if several else "one chapter",
            "returning_trials": len(returning),
            "stranger_trials": len(best),
            "recognised_%": {level: percent(returning >= cutoff) for level, cutoff in needed.items()},
            "strangers_named_%": {level: percent(best >= cutoff) for level, cutoff in needed.items()},
            "recognised_%_at_1%_of_strangers": percent(returning > np.quantile(best, 0.99)),
            "recognised_%_at_0.1%_of_pairs": percent(returning > np.quantile(outsiders, 0.999)),
        }


def trials(
    readers: Sequence[Sequence[Sequence[Clip]]],
    strangers: Sequence[Clip],
    background: Background,
    model: str | None,
    several: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Evidence for returning readers (0 where another name wins), and for (stranger, name) pairs."""

    def profile(clips: Sequence[Clip]) -> Profile | None:
        vectors = [vector for clip in clips for vector in clip.voiceprints]
        return build_profile(np.concatenate([clip.frames for clip in clips]), vectors, model, background)

    def evidence(gallery: Gallery, cohort: Cohort, heard: Profile | None) -> np.ndarray:
        matches = heard and gallery.match(cohort.centred(heard))
        return matches.evidence * matches.agreed if matches else np.zeros(len(readers))

    returning, outsiders = [], []
    for chosen in range(max(map(len, readers)) if several else 2):
        # The chosen chapter is the one enrolled, or with `several` the one tested.
        is_enrolled = [[(n == chosen) != several for n in range(len(chapters))] for chapters in readers]
        people = [
            pool([heard for chapter in compress(chapters, marks) if (heard := profile(chapter))])
            for chapters, marks in zip(readers, is_enrolled, strict=True)
        ]
        cohort = Cohort(people, background)
        gallery = Gallery.of([cohort.centred(person) for person in people], background)
        outsiders += [evidence(gallery, cohort, heard) for clip in strangers if (heard := profile([clip]))]
        for place, (chapters, marks) in enumerate(zip(readers, is_enrolled, strict=True)):
            for clip in chain.from_iterable(compress(chapters, (not mark for mark in marks))):
                found = evidence(gallery, cohort, profile([clip]))
                returning.append(found[place] if found.argmax() == place else 0.0)
    return np.array(returning), np.array(outsiders)


def percent(hits: np.ndarray) -> float:
    return round(100 * float(hits.mean()), 1)


def store_hour(data: Path, folder: Path) -> float:
    """The reference turns as the diarization, and the reference words spread over them. Returns the hours."""
    stem = data / "shows" / "hour" / "hour-01"
    rttm = [line.split() for line in stem.with_suffix(".rttm").read_text().splitlines()]
    speech = tuple(Speech(float(line[3]), float(line[3]) + float(line[4]), line[7]) for line in rttm)
    words = []
    for line in map(str.split, stem.with_suffix(".stm").read_text().splitlines()):
        times = np.linspace(float(line[3]), float(line[4]), len(line) - 4).tolist()
        words += [Word(times[index], times[index + 1], f" {text}") for index, text in enumerate(line[5:])]
    recording, diarization = decode(stem.with_suffix(".opus")), Diarization(speech, speech)
    AUDIO.write(folder, Audio(stem.name, "", 0, recording.duration_s), "")
    CAST.write(folder, Cast((CastMember("The Host", "speaks", "show"),)), "")
    TRANSCRIPT.write(folder, Transcript("en", tuple(words)), "")
    store_frames(folder, recording, diarization, "")
    DIARIZATION.write(folder, diarization, "")
    return recording.duration_s / 3600


def episode(episode_id: str) -> Episode:
    return Episode(episode_id, "show", episode_id, episode_id, "")


def identification(archive: Archive, hours: float) -> Figures:
    folder, started = archive.episode_folder("hour"), time.perf_counter()
    turns = find_turns(folder, TRANSCRIPT.read(folder), DIARIZATION.read(folder), ())
    name_voices(archive, Roster(), episode("hour"))
    return {
        "part": "identification",
        "turns": len(turns),
        "s_per_hour": round((time.perf_counter() - started) / hours, 2),
    }


def roster(archive: Archive) -> Iterator[Figures]:
    """Every episode is the hour. Once summarised, its first voice stays as host and the others become new guests."""
    hour, random = archive.episode_folder("hour"), np.random.default_rng(0)
    episodes = [episode(f"e{number:04}") for number in range(max(ROSTER_SIZES))]
    for folder in (archive.episode_folder(each.episode_id) for each in episodes):
        folder.mkdir()
        for slot in (CAST, AUDIO, TRANSCRIPT, DIARIZATION, FRAMES):
            os.link(slot.path(hour), slot.path(folder))
    yield timed_rebuild(archive, episodes[:COLD_EPISODES], "frames and words")

    summary, stamp = load_summary(hour, ()), SUMMARY.stamp(hour)
    host, *guests = summary.voices
    assert host.profile and stamp
    for each in episodes:
        vectors = unit(random.standard_normal((len(guests), len(host.profile.gmm) // 4), np.float32))
        voices = [
            msgspec.structs.replace(guest, profile=Profile(vector.tobytes(), 1, {}))
            for guest, vector in zip(guests, vectors, strict=True)
        ]
        cast = Cast((*summary.cast.members, CastMember(f"Guest {each.episode_id}", "speaks", "description")))
        simulated = msgspec.structs.replace(summary, cast=cast, voices=(host, *voices))
        SUMMARY.write(archive.episode_folder(each.episode_id), simulated, stamp.fingerprint)
    for size in ROSTER_SIZES:
        yield timed_rebuild(archive, episodes[:size], "summaries")


def timed_rebuild(archive: Archive, episodes: Sequence[Episode], source: str) -> Figures:
    started = time.perf_counter()
    rebuild_roster(archive, episodes)
    return {"part": "roster", "from": source, "episodes": len(episodes), "s": round(time.perf_counter() - started, 2)}


def measure(data: Path, parts: Sequence[str], diarizer: str) -> Iterator[Figures]:
    if {"identification", "roster"} & set(parts):
        with tempfile.TemporaryDirectory() as home:
            archive = Archive.open(home)
            hours = store_hour(data, archive.episode_folder("hour"))
            if "identification" in parts:
                yield identification(archive, hours)
            if "roster" in parts:
                yield from roster(archive)
    if "recognition" in parts:
        yield from recognition(data, diarizer)


if __name__ == "__main__":
    every_part = ["recognition", "identification", "roster"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(every_part)}; all if none is given")
    parser.add_argument("--diarizer", default=GMM)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(every_part):
        parser.error(f"there is no part called {min(unknown)}")
    for figures in measure(arguments.data, arguments.parts or every_part, arguments.diarizer):
        print(json.dumps(figures), flush=True)
