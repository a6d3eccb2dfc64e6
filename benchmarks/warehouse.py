"""What publishing one more episode, and a search, cost in a small and a large synthetic archive.

python benchmarks/warehouse.py [--episodes 350 3500]

Publishing is timed without embedding the episode, which costs the same in any archive.
The large one takes 7 GB of disk.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

from synthetic import HOST_ID, WORDS, SyntheticArchive

import podfacts
from podfacts.core.archive import Archive

REPEATS = 5
SEARCHES = {
    "the commonest word": (WORDS[0], None),
    "a rare word": (WORDS[-1], None),
    "two words and a speaker": (f"{WORDS[300]} {WORDS[900]}", HOST_ID),
    "by meaning": ("keepers of lighthouses", None),
}

Cost = tuple[float, float]  # Seconds on the clock, and of CPU.


def cost(work: Callable[[], object]) -> Cost:
    started, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - started, sum(os.times()[:4]) - cpu


def median(costs: list[Cost]) -> Cost:
    return statistics.median(each for each, _ in costs), statistics.median(each for _, each in costs)


def measure(archive: Archive, episodes: int) -> dict[str, Cost]:
    synthetic = SyntheticArchive(archive)
    synthetic.fill(episodes)
    publications = []
    synthetic.list_episode(100)
    for number in range(100, 102 + REPEATS):
        synthetic.list_episode(number + 1)  # As in use, an episode is listed before it is finished.
        synthetic.write_results(number)
        publications.append(cost(synthetic.publish))
    costs = {"publishing one more episode": median(publications[2:])}  # The spare first catches up with the filling.
    archive.database.with_suffix(".spare").unlink(missing_ok=True)
    synthetic.write_results(102 + REPEATS)
    costs["the same by copying the file"] = cost(synthetic.publish)
    costs["finding nothing to publish"] = median([cost(synthetic.is_published) for _ in range(REPEATS)])
    for name, (text, speaker) in SEARCHES.items():
        search = partial(podfacts.search, text, archive.home, speaker=speaker, mapped=True)
        costs[f"search, {name}"] = median([cost(search) for _ in range(REPEATS)])
    command = [sys.executable, "-P", "-m", "podfacts.app", "search", SEARCHES["by meaning"][0]]
    environment = os.environ | {"PODFACTS_HOME": str(archive.home)}
    run = partial(subprocess.run, command, env=environment, check=True, capture_output=True)
    costs["the whole command, by meaning"] = median([cost(run) for _ in range(3)])
    print(f"{episodes:,} episodes: {archive.database.stat().st_size / 1e6:,.0f} MB")
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, nargs="+", default=[350, 3500])
    sizes, results = parser.parse_args().episodes, []
    for episodes in sizes:
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(Archive.open(folder), episodes))
    print(f"{'Seconds (of CPU)':34}" + "".join(f"{episodes:>16,}" for episodes in sizes))
    for name in results[0]:
        print(f"{name:34}" + "".join(f"{each[name][0]:9.2f} ({each[name][1]:.2f})" for each in results))


if __name__ == "__main__":
    main()
