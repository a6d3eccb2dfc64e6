"""The verifier on the episodes of ingested archives: as they are, and with one fault planted at a time.

python benchmarks/verifier.py ARCHIVE...

The archives' names must be right. A fault is planted in the names or in the description, whose cast is read again.
"""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from podfacts.core.archive import Archive
from podfacts.core.records.turns import Identification, Naming, Refinement, Turn
from podfacts.core.slots import IDENTIFICATION, REFINEMENT
from podfacts.feeds.cast import CastSource, cast_sources, read_cast
from podfacts.feeds.removal import current_shows
from podfacts.refinement.verifier import verify

STRANGER = "Margaret Whitfield"
AWAY = ("With {} away this week, we carry on.", "{} is on holiday.", "{} couldn't make it today.")
GUEST = ("Our guest is {}.", "We are joined by {}.")
MENTION = ("We also discuss the new book by {}.",)


class Episode:
    def __init__(self, folder: Path, source: CastSource) -> None:
        self.source, self.identification, self.refinement = source, IDENTIFICATION.read(folder), REFINEMENT.read(folder)
        self.named = [naming for naming in self.identification.namings if not naming.suggestion]

    def outcome(self, name: str = "", sentence: str = "", naming: Naming | None = None) -> str:
        """What the verifier says of `name`, with `sentence` added and `naming` applied. A new voice is one near tie."""
        cast = read_cast(replace(self.source, text=f"{self.source.text} {sentence.format(name)}"))
        namings = {each.voice: each for each in (*self.identification.namings, naming) if each}
        is_new = naming and all(turn.voice != naming.voice for turn in self.identification.turns)
        extra = (Turn(0, 1, 0, 1, naming.voice, near_tie=True),) if is_new else ()
        identification = Identification(self.identification.turns + extra, tuple(namings.values()))
        result = verify("episode", cast, identification, Refinement(self.refinement.turns + extra), 1.0, None)
        if result.verdict == "disputed":
            return "disputed"
        return "warning" if name and any(name in finding.reason for finding in result.findings) else "nothing"


def trials(episode: Episode, hosts: set[str]) -> Iterator[tuple[str, str]]:
    """What was planted, and the outcome."""
    has_list = any(member.role == "speaks" and member.source != "show" for member in read_cast(episode.source).members)
    where = "" if has_list else ", where the description lists nobody"
    yield "nothing", episode.outcome()
    for naming in episode.named:
        stranger = replace(naming, name=STRANGER, method="voice", recurring=False)
        yield f"a stranger's name on a voice{where}", episode.outcome(STRANGER, naming=stranger)
        for sentence in AWAY:
            yield "the description marks a named person as away", episode.outcome(naming.name, sentence)
    for host in sorted(hosts - {naming.name for naming in episode.identification.namings}):
        phantom = Naming("SPEAKER_99", host, host, "voice", 1.0, recurring=True)
        yield f"a host who is not there, on a near tie{where}", episode.outcome(host, naming=phantom)
        for naming in episode.named:
            mistaken = replace(phantom, voice=naming.voice)
            yield f"a host who is not there, on a clear voice{where}", episode.outcome(host, naming=mistaken)
    for sentence in GUEST:
        yield "the description lists a guest who is never heard", episode.outcome(STRANGER, sentence)
    for sentence in MENTION:
        phantom = Naming("SPEAKER_99", STRANGER, STRANGER, "voice", 1.0)
        yield "the description mentions someone who is never heard", episode.outcome(STRANGER, sentence)
        yield "someone only mentioned, on a near tie", episode.outcome(STRANGER, sentence, phantom)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archives", type=Path, nargs="+")
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for archive in map(Archive.open, parser.parse_args().archives):
        for show in current_shows(archive):
            episodes = [Episode(archive.episode_folder(key), source) for key, source in cast_sources(show).items()]
            hosts = {naming.name for episode in episodes for naming in episode.named if naming.recurring}
            for planted, outcome in (trial for episode in episodes for trial in trials(episode, hosts)):
                outcomes[planted][outcome] += 1
    print(json.dumps(outcomes, indent=1, sort_keys=True))


if __name__ == "__main__":
    main()
