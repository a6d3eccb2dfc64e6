"""How long each command that needs no audio takes, as a process of its own, in a small and a large synthetic archive.

    python benchmarks/commands.py [--episodes 10 350] [--keep FOLDER] [--only TEXT...] [--cpu]

Each figure is the median of five runs, or of as many as start within three seconds.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from synthetic import EPISODE, HOSTS, WORDS, SyntheticArchive

import podfacts
from podfacts.assets.pipeline import outstanding, stages_until
from podfacts.assets.workspace import Workspace
from podfacts.core.archive import Archive

RUNS, ENOUGH_S = 5, 3
DEMO_FEED = Path(podfacts.__file__).parent / "app" / "demo" / "feed.xml"
QUERIES = {
    "a speaker's quotes on a subject": f"""
        SELECT date, episode, time, quote, url FROM quotes
        WHERE speaker = '{HOSTS[0]}' AND statement ILIKE '%{WORDS[5000]}%' ORDER BY date, start_s""",
    "the turns around a fact": """
        SELECT t.start_s, t.speaker, t.text
        FROM (FROM facts ORDER BY score DESC, fact_id LIMIT 1) f JOIN turns t USING (episode_id)
        WHERE t.end_s > f.start_s - 30 AND t.start_s < f.end_s + 30 ORDER BY t.start_s""",
    "three facts of every episode": """
        SELECT episode, speaker, statement FROM quotes WHERE NOT recurring AND repeat_of IS NULL
        QUALIFY row_number() OVER (PARTITION BY episode_id ORDER BY score DESC, start_s) <= 3 ORDER BY date, start_s""",
    "the commonest claims": "SELECT statement, times_said, speakers FROM claims ORDER BY times_said DESC LIMIT 20",
    "talk time": "FROM talk_time ORDER BY minutes DESC",
    "mentions by month": "SELECT month, max_by(entity, mentions, 5) FROM mentions_over_time GROUP BY month",
}
IDLE_INGEST = "`ingest`, with nothing new"
# They run in the folder for exports.
COMMANDS = {
    "`--help`": ["--help"],
    "`status`": ["status"],
    "`doctor`": ["doctor"],
    **{f"`sql`, {name}": ["sql", sql] for name, sql in QUERIES.items()},
    "`search`, the commonest word": ["search", WORDS[0]],
    "`search --by words`, a rare word": ["search", WORDS[-1], "--by", "words"],
    "`search`, by meaning": ["search", "keepers of lighthouses"],
    "`voices list`": ["voices", "list"],
    "`entities list`": ["entities", "list"],
    "`export rttm --episode`": ["export", "rttm", "references", "--episode", f"{EPISODE}1"],
    **{f"`export {form}`": ["export", form] for form in ("srt", "parquet", "csv", "graphml")},
    "`evaluate`, one episode's RTTM": ["evaluate", "references/"],
    IDLE_INGEST: ["ingest"],
}
# Once each, the second undoing the first.
CHANGES = {
    "`add`, a feed of three": ["add", str(DEMO_FEED)],
    "`remove`, that show": ["remove", "Signals (podfacts demo)"],
}


def run(arguments: Sequence[str], archive: Archive, folder: str, cpu: bool) -> float:
    # As installed, podfacts has its bytecode.
    environment = os.environ | {"PODFACTS_HOME": str(archive.home), "PYTHONDONTWRITEBYTECODE": ""}
    clock = (lambda: sum(os.times()[2:4])) if cpu else time.perf_counter
    command, started = [sys.executable, "-P", "-m", "podfacts.app", *arguments], clock()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"podfacts {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return clock() - started


def measure(archive: Archive, only: Sequence[str], cpu: bool) -> dict[str, float]:
    def is_wanted(name: str) -> bool:
        return not only or any(text in name for text in only)

    if any(is_wanted(name) for name in (IDLE_INGEST, *CHANGES)) and not is_current(archive):
        sys.exit(f"Other code or settings made {archive.home}, so models would run. Delete it.")
    medians = {}
    with tempfile.TemporaryDirectory() as folder:
        run(COMMANDS["`export rttm --episode`"], archive, folder, cpu)  # Gives `evaluate` its reference.
        for name in filter(is_wanted, COMMANDS):
            taken: list[float] = []
            while len(taken) < RUNS and sum(taken) < ENOUGH_S:
                taken.append(run(COMMANDS[name], archive, folder, cpu))
            medians[name] = statistics.median(taken)
        if any(map(is_wanted, CHANGES)):
            medians |= {name: run(arguments, archive, folder, cpu) for name, arguments in CHANGES.items()}
    return medians


def is_current(archive: Archive) -> bool:
    return not outstanding(Workspace(archive).episode(f"{EPISODE}0"), stages_until("warehouse"))


def filled(home: Path, episodes: int) -> Archive:
    archive, mark = Archive.open(home), home / "filled"
    if not mark.exists():
        if archive.database.exists():
            sys.exit(f"{home} holds another archive, or half of one. Delete it, or keep the archives elsewhere.")
        SyntheticArchive(archive).fill(episodes)
        mark.touch()
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--episodes", type=int, nargs="+", default=[10, 350])
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="Keep the archives here, and use them again.")
    parser.add_argument("--only", nargs="+", default=[], metavar="TEXT", help="Only the rows that hold one of these.")
    parser.add_argument("--cpu", action="store_true", help="Count seconds of CPU, as on a busy machine.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        archives = [filled((arguments.keep or Path(scratch)) / str(size), size) for size in arguments.episodes]
        columns = [measure(archive, arguments.only, arguments.cpu) for archive in archives]
    sizes = " | ".join(f"{size:,} episodes" for size in arguments.episodes)
    print(f"| {'CPU seconds' if arguments.cpu else 'Seconds'} | {sizes} |\n|---|{'---|' * len(columns)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{column[name]:.2f}' for column in columns)} |")


if __name__ == "__main__":
    main()
