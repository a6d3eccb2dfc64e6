"""How quickly the web page answers on a synthetic archive of 350 episodes, and how a five-hour transcript scrolls.

python benchmarks/web.py
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import httpx

from podfacts.core.archive import Archive
from podfacts.graph.warehouse.schema import statements

REPEATS = 5
EPISODE = "a-synthetic-show_episode-"  # Real ids share a long prefix too, which defeats DuckDB's zone maps.

# 160 words a minute and 40 to a turn. Episodes last 81 minutes and the first five hours. Word and entity frequencies
# follow Zipf's law. Each episode has three hosts and a guest, and every other guest has no name.
ROWS = f"""
    CREATE TEMP MACRO zipf(seed, size) AS floor(pow(size, hash(seed) % 100000 / 100000))::INT;
    INSERT INTO shows VALUES ('show', 'A synthetic show', 'de');
    INSERT INTO episodes BY NAME
        SELECT '{EPISODE}' || n AS episode_id, 'show' AS show_id, 'Episode ' || n AS title, 'done' AS status,
               DATE '2020-01-06' + 7 * n::INT AS published_at, if(n = 0, 300, 81) * 60 AS duration_s,
               'verified' AS verdict
        FROM range(getvariable('episodes')) t(n);
    INSERT INTO words BY NAME
        SELECT episode_id, episode_id || ':' || n // 40 * 40 AS turn_id, n * 0.375 AS start_s, n AS position,
               n * 0.375 + 0.3 AS end_s, word || if(n % 20 = 19, '.', '') AS word
        FROM (SELECT *, zipf((episode_id, n), 20000) AS rank
              FROM (SELECT episode_id, unnest(range((duration_s / 0.375)::INT)) AS n FROM episodes))
        JOIN vocabulary USING (rank) ORDER BY episode_id, n;
    INSERT INTO turns BY NAME
        SELECT *, 'Person ' || speaker_id AS speaker, if(speaker_id IS NULL, NULL, 'voice') AS method
        FROM (SELECT turn_id, episode_id, min(start_s) AS start_s, max(end_s) AS end_s, false AS near_tie,
                     string_agg(word, ' ' ORDER BY position) AS text, 'SPEAKER_0' || hash(turn_id) % 4 AS voice,
                     CASE WHEN hash(turn_id) % 4 < 3 THEN 'host-' || hash(turn_id) % 4
                          WHEN hash(episode_id) % 2 = 0 THEN 'guest-' || hash(episode_id) % 9973 END AS speaker_id
              FROM words GROUP BY turn_id, episode_id)
        ORDER BY episode_id, start_s;
    INSERT INTO speech SELECT episode_id, start_s, end_s, voice FROM turns;
    INSERT INTO voices BY NAME
        SELECT episode_id, voice, speaker, speaker_id, method, sum(end_s - start_s) AS talk_s FROM turns GROUP BY ALL;
    INSERT INTO people SELECT DISTINCT speaker_id, speaker FROM voices WHERE speaker NOT NULL;
    INSERT INTO facts BY NAME
        SELECT left(md5(turn_id), 16) AS fact_id, episode_id, turn_id, speaker, speaker_id, start_s, 'claim' AS kind,
               start_s + 7.5 AS end_s, split_part(text, '.', 1) || '.' AS quote,
               if(hash(turn_id, 2) % 3 = 0, concat(speaker, ' thinks ', quote), quote) AS statement
        FROM turns WHERE hash(turn_id, 1) % 2 = 0;
    INSERT INTO mentions BY NAME
        SELECT 'thing-' || zipf((fact_id, n), 15000) AS entity_id, episode_id, turn_id, fact_id, start_s, end_s
        FROM facts, range(2) t(n);
    INSERT INTO relations BY NAME
        SELECT fact_id, episode_id, speaker_id AS subject_id, 'recommends' AS predicate,
               'thing-' || zipf((fact_id, 0), 15000) AS object_id
        FROM facts WHERE hash(fact_id) % 10 = 0;
    INSERT INTO entities
        SELECT person_id, name, 'person', [] FROM people
        UNION SELECT entity_id, 'Topic ' || entity_id[7:], 'topic', [] FROM mentions"""

SCROLL = """async () => {
    const frames = [];
    let last = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 400; frame++) {
        scrollBy(0, frame % 100 === 99 ? document.body.scrollHeight / 5 : 60);
        const now = await new Promise(requestAnimationFrame);
        frames.push(now - last);
        last = now;
    }
    return frames;
}"""


def vocabulary() -> list[str]:
    """Made-up words, the commonest shortest, with about as many umlauts as German has."""
    chance = random.Random(0)
    syllables = [first + rest for first in "bdfghklmnprstwz" for rest in [*"aeiou", "en", "er", "an", "it"] * 2 + ["ü"]]
    return ["".join(chance.choices(syllables, k=len(str(rank)))) for rank in range(1, 20001)]


def build(archive: Archive, episodes: int) -> None:
    with duckdb.connect(archive.database, config={"storage_compatibility_version": "v1.0.0"}) as database:
        database.execute("; ".join(statements()))
        database.execute(f"SET VARIABLE episodes = {episodes}")
        database.execute(
            "CREATE TEMP TABLE vocabulary AS FROM unnest(string_split(?, ' ')) WITH ORDINALITY t(word, rank)",
            [" ".join(vocabulary())],
        )
        database.execute(ROWS)


@contextmanager
def serving(archive: Archive) -> Iterator[str]:
    command = [sys.executable, "-P", "-m", "podfacts.app", "serve", "--port", "0"]
    environment = os.environ | {"PODFACTS_HOME": str(archive.home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield next(word for word in server.stdout.readline().split() if word.startswith("http://"))
        finally:
            server.terminate()


def time_pages(address: str) -> None:
    words = vocabulary()
    pages = {
        "start page": "/",
        "search, commonest word": f"/?q={words[0]}",
        "search, rare word": f"/?q={words[-1]}",
        "search, two words and a speaker": f"/?q={words[300]}+{words[900]}&speaker=host-1",
        "search, no hit": "/?q=xylophone",
        "list of episodes": "/episodes",
        "episode of 81 minutes": f"/episodes/{EPISODE}1",
        "episode of five hours": f"/episodes/{EPISODE}0",
        "its word times": f"/episodes/{EPISODE}0/words",
        "people and topics": "/about",
        "a host": "/about/host-0",
        "the commonest topic": "/about/thing-1",
        "review": "/review",
    }
    print(f"{'':34}median ms  slowest")
    with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        for name, path in pages.items():
            taken = [client.get(path).raise_for_status().elapsed.total_seconds() * 1000 for _ in range(REPEATS)]
            print(f"{name:34}{statistics.median(taken):9.0f}{max(taken):9.0f}")


def time_scrolling(address: str, chromium: str) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        started = time.perf_counter()
        page.goto(f"{address}/episodes/{EPISODE}0")
        page.locator(".turn [data-at]").first.wait_for()
        print(f"\nFive hours, {page.locator('.turn').count()} turns: ready in {time.perf_counter() - started:.1f} s")
        frames = sorted(page.evaluate(SCROLL))
        print(f"Frames while scrolling: median {frames[200]:.0f} ms, 95% {frames[380]:.0f}, slowest {frames[-1]:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=350)
    with tempfile.TemporaryDirectory() as folder:
        archive = Archive.open(Path(folder))
        build(archive, parser.parse_args().episodes)
        with serving(archive) as address:
            time_pages(address)
            if chromium := shutil.which("chromium"):
                time_scrolling(address, chromium)
            else:
                print("\nScrolling is not measured: chromium is not on the PATH.")


if __name__ == "__main__":
    main()
