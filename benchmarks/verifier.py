"""Verdicts on the true names of each show's episodes, and with one wrong name planted.

python benchmarks/verifier.py DATA
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from podfacts.core.archive import Archive
from podfacts.core.records.feed import Cast
from podfacts.core.records.turns import Identification, Naming, Refinement, Turn
from podfacts.feeds.cast import cast_sources, read_cast
from podfacts.feeds.subscriptions import subscribe
from podfacts.refinement.verifier import verify

STRANGER = "Wilhelmina Quarrington"
RECURRING_EPISODES = 3


def verdict(cast: Cast, names: list[str], recurring: set[str], doubtful: str | None = None) -> str:
    turns = tuple(Turn(index, index + 1, index, index + 1, name, name == doubtful) for index, name in enumerate(names))
    namings = tuple(Naming(name, name, name, "voice", 1.0, recurring=name in recurring) for name in names)
    return verify("episode", cast, Identification(turns, namings), Refinement(turns), 1.0, None).verdict


def trials(archive: Archive, folder: Path) -> Iterator[tuple[str, str]]:
    """What was planted, and the verdict."""
    show = subscribe(archive, str(folder / "feed.xml")).show
    sources = cast_sources(show)
    truth = json.loads((folder / "cast.json").read_bytes())
    appearances = Counter(name for names in truth.values() for name in names)
    recurring = {name for name, count in appearances.items() if count >= RECURRING_EPISODES}
    for episode in show.episodes:
        cast, names = read_cast(sources[episode.episode_id]), truth[episode.guid]
        yield "nothing", verdict(cast, names, recurring)
        yield "a stranger", verdict(cast, [*names, STRANGER], recurring)
        for name in sorted(recurring - set(names)):
            yield "a host who is not there, on near ties", verdict(cast, [*names, name], recurring, name)
        for member in cast.members:
            if member.role == "absent":
                yield "someone marked as absent", verdict(cast, [*names, member.name], recurring)
            elif member.role == "mentioned" and member.name not in names:
                yield "someone mentioned, on near ties", verdict(cast, [*names, member.name], recurring, member.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds shows/")
    verdicts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as home:
        for feed in sorted(parser.parse_args().data.glob("shows/*/feed.xml")):
            for planted, result in trials(Archive.open(home), feed.parent):
                verdicts[planted][result] += 1
    print(json.dumps(verdicts, indent=1))


if __name__ == "__main__":
    main()
