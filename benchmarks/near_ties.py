"""Doubt and refinement against a show's RTTM files, on an archive that holds its transcripts and diarization.

python benchmarks/near_ties.py DATA ARCHIVE SHOW...

A turn is wrong when most of its words are another person's than its voice mostly is. The cues are fitted again
without any dialogue that the show speaks.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np

from podfacts.core.archive import Archive
from podfacts.core.files import digest
from podfacts.core.models import cache_folder, model_version
from podfacts.core.records.speech import SpeakerCount, Transcript, Word
from podfacts.core.records.turns import Identification, Turn
from podfacts.core.slots import DIARIZATION, TRANSCRIPT
from podfacts.feeds.removal import current_shows
from podfacts.refinement import cues
from podfacts.refinement.refiner import refine
from podfacts.refinement.runtimes.selection import load_llm
from podfacts.speech.decoding import decode
from podfacts.speech.diarization.diarizers import GMM, load_diarizer
from podfacts.speech.identification.frames import store_frames
from podfacts.speech.identification.turns import find_turns
from podfacts.speech.recording import Recording
from podfacts.tools import fit_cues

WORD_END_S = 0.3  # A word's start is often drawn out over the pause before it.


def true_speakers(rttm: Path, words: Sequence[Word]) -> list[set[str]]:
    """For each word, who speaks most during it, or nearest to it."""
    rows = [line.split() for line in rttm.read_text().splitlines()]
    starts, lengths = np.array([row[3:5] for row in rows], float).T
    speakers = []
    for word in words:
        overlaps = np.minimum(starts + lengths, word.end_s) - np.maximum(
            starts, max(word.start_s, word.end_s - WORD_END_S)
        )
        speakers.append({rows[index][7] for index in np.flatnonzero(np.isclose(overlaps, overlaps.max()))})
    return speakers


def people_of(turns: Sequence[Turn], truth: Sequence[set[str]]) -> dict[str, str]:
    heard = defaultdict(Counter)
    for turn in turns:
        heard[turn.voice].update(name for names in truth[turn.first_word : turn.end_word] for name in sorted(names))
    return {voice: counts.most_common(1)[0][0] for voice, counts in heard.items()}


def turns_in_noise(transcript: Transcript, audio: Path, speakers: int, snr_db: float) -> tuple[Turn, ...]:
    """The built-in diarizer hears the audio under white noise. The words stay, and the count of speakers is given."""
    clean = decode(audio)
    noise = np.random.default_rng(0).normal(scale=clean.samples.std() / 10 ** (snr_db / 20), size=len(clean.samples))
    recording = Recording((clean.samples + noise).astype(np.float32))
    diarization = load_diarizer(GMM).diarize(recording, SpeakerCount(speakers, speakers))
    with tempfile.TemporaryDirectory() as scratch:
        store_frames(Path(scratch), recording, diarization, "")
        return find_turns(Path(scratch), transcript, diarization)


def count(folder: Path, rttm: Path, model: str, snr_db: float | None) -> Counter[str]:
    transcript = TRANSCRIPT.read(folder)
    truth = true_speakers(rttm, transcript.words)
    if snr_db is None:
        turns = find_turns(folder, transcript, DIARIZATION.read(folder))
    else:
        turns = turns_in_noise(transcript, rttm.with_suffix(".wav"), len(set().union(*truth)), snr_db)
    scores = cache_folder() / "masked-turns" / digest(model_version(model))
    refinement = refine(transcript, Identification(turns, ()), lambda: load_llm(model), scores)
    people = people_of(turns, truth)

    def wrong_words(voice: str, first_word: int, end_word: int) -> int:
        return sum(people.get(voice) not in names for names in truth[first_word:end_word])

    def is_wrong(voice: str, first_word: int, end_word: int) -> bool:
        return 2 * wrong_words(voice, first_word, end_word) > end_word - first_word

    counts = Counter(turns=len(turns), words=len(truth))
    for when, each in {"before": turns, "after": refinement.turns}.items():
        counts[f"wrong words {when}"] = sum(wrong_words(turn.voice, turn.first_word, turn.end_word) for turn in each)
    counts["wrong turns not in doubt"] = sum(
        is_wrong(turn.voice, turn.first_word, turn.end_word) for turn in turns if not turn.near_tie
    )
    for decision in refinement.decisions:
        wrong = is_wrong(decision.voice, decision.first_word, decision.end_word)
        counts["near ties"] += 1
        counts["sent to the LLM"] += bool(decision.llm_scores)
        counts["near ties wrong before"] += is_wrong(decision.acoustic_voice, decision.first_word, decision.end_word)
        counts["near ties wrong after"] += wrong
        counts["settled"] += decision.settled
        counts["settled wrongly"] += decision.settled and wrong
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds dialogues/")
    parser.add_argument("archive", type=Path)
    parser.add_argument("shows", type=Path, nargs="+", help="folders of RTTM files, named by guid or title")
    parser.add_argument("--llm", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--snr", type=float, help="diarize the show's WAV files again, with noise this many dB below")
    options = parser.parse_args()
    references = {path.stem: path for show in options.shows for path in show.glob("*.rttm")}
    examples = fit_cues.read_examples(options.data / "dialogues")
    weights = fit_cues.fit([example for example in examples if example.dialogue not in references])
    archive, totals = Archive.open(options.archive), Counter()
    with patch.object(cues, "load_weights", lambda: weights):
        for episode in (episode for show in current_shows(archive) for episode in show.episodes):
            if rttm := references.get(episode.guid) or references.get(episode.title):
                totals.update(count(archive.episode_folder(episode.episode_id), rttm, options.llm, options.snr))
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
