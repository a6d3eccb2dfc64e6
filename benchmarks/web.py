"""How quickly the web page answers on a synthetic archive of 350 episodes, and how a five-hour transcript scrolls.

python benchmarks/web.py
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from synthetic import EPISODE, HOST_ID, WORDS, SyntheticArchive

from podfacts.core.archive import Archive
from podfacts.graph.warehouse.queries import query

REPEATS = 5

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


def time_pages(address: str, topic_id: str) -> None:
    pages = {
        "start page": "/",
        "search, commonest word": f"/?q={WORDS[0]}",
        "search, rare word": f"/?q={WORDS[-1]}",
        "search, two words and a speaker": f"/?q={WORDS[300]}+{WORDS[900]}&speaker={HOST_ID}",
        "search by meaning": "/?q=keepers+of+lighthouses",
        "list of episodes": "/episodes",
        "episode of 81 minutes": f"/episodes/{EPISODE}1",
        "episode of five hours": f"/episodes/{EPISODE}0",
        "its word times": f"/episodes/{EPISODE}0/words",
        "people and topics": "/about",
        "a host": f"/about/{HOST_ID}",
        "the commonest topic": f"/about/{topic_id}",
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
        SyntheticArchive(archive).fill(parser.parse_args().episodes)
        ((topic_id,),) = query(archive, "SELECT mode(entity_id) FROM mentions WHERE kind = 'topic'").rows
        with serving(archive) as address:
            time_pages(address, topic_id)
            if chromium := shutil.which("chromium"):
                time_scrolling(address, chromium)
            else:
                print("\nScrolling is not measured: chromium is not on the PATH.")


if __name__ == "__main__":
    main()
