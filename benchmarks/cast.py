"""Precision and recall of who speaks, on labelled descriptions.

    python benchmarks/cast.py DATA [--half tuning|held-out] [--misses]

DATA holds cast.jsonl and feeds/. The labels say what the title and description tell, so the rules get only those.
The feeds, sorted by language and name, alternate between the two halves.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean

from msgspec.structs import replace

from podfacts.core.names import same_person
from podfacts.core.records.feed import Episode, Show
from podfacts.feeds.cast import cast_sources, read_cast
from podfacts.feeds.markup import plain_text
from podfacts.feeds.parsing import parse_feed

HALVES = ("tuning", "held-out")


def speakers(row: dict) -> list[str]:
    episode = Episode("episode", "show", row["guid"], row["title"], "", plain_text(row["description"]))
    cast = read_cast(cast_sources(Show("show", "", "", episodes=(episode,)))["episode"])
    return [member.name for member in cast.members if member.role == "speaks"]


def unmatched(names: list[str], others: list[str]) -> list[str]:
    return [name for name in names if not any(same_person(name, other) for other in others)]


def score(label: str, rows: list[dict], show_misses: bool) -> None:
    """Averaged over the episodes where each is defined, with `uncertain` names left out."""
    precisions, recalls = [], []
    for row in rows:
        found, true = (unmatched(names, row["uncertain"]) for names in (speakers(row), row["speakers"]))
        wrong, missed = unmatched(found, true), unmatched(true, found)
        if found:
            precisions.append(1 - len(wrong) / len(found))
        if true:
            recalls.append(1 - len(missed) / len(true))
        if show_misses and (wrong or missed):
            print(f"  {row['feed_file']}: {row['title']}: wrong {wrong}, missed {missed}")
    print(
        f"{label}: {len(rows)} episodes, precision {mean(precisions):.1%} (over {len(precisions)}), "
        f"recall {mean(recalls):.1%} (over {len(recalls)})"
    )


def time_sources(feeds: list[Path]) -> None:
    items = [item for feed in feeds for item in parse_feed(feed.read_bytes(), str(feed), feed.name).items]
    for count in (350, 3500):
        spread = (items[number * len(items) // count] for number in range(count))
        episodes = tuple(replace(item, episode_id=str(number)) for number, item in enumerate(spread))
        start = time.process_time()
        cast_sources(Show("show", "", "", episodes=episodes))
        print(f"cast_sources, {count} episodes: {time.process_time() - start:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, help="score only this half, and time nothing")
    parser.add_argument("--misses", action="store_true", help="list the wrong and the missed names")
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in (arguments.data / "cast.jsonl").read_text(encoding="utf-8").splitlines()]
    feeds = [feed for _, feed in sorted({(row["language"], row["feed_file"]) for row in rows})]
    for number, half in enumerate(HALVES):
        if arguments.half in (None, half):
            score(half, [row for row in rows if row["feed_file"] in feeds[number::2]], arguments.misses)
    if not arguments.half:
        score("all", rows, show_misses=False)
        time_sources(sorted((arguments.data / "feeds").glob("*.xml")))


if __name__ == "__main__":
    main()
