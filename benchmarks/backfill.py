"""Orchestration at scale, on short episodes that a loopback server hands out.

    python benchmarks/backfill.py cli  [--episodes 350]    a backfill with `podfacts ingest`
    python benchmarks/backfill.py ui   [--episodes 350]    the same through `podfacts ui`
    python benchmarks/backfill.py idle [--episodes 350 3500]    `ingest` with nothing new, and `status`

Every tenth episode is a clip of the demo show, and the others are a second of silence, which passes through every
asset too. Models are tiny or off unless PODFACTS_* variables name others.
"""

import argparse
import io
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import numpy as np
import psutil

import podfacts
from podfacts.speech.decoding import decode

PODFACTS = [sys.executable, "-P", "-m", "podfacts.app"]
TINY = {"ASR_MODEL": "openai/whisper-tiny", "DIARIZER": "gmm", "LLM": "none", "NER_MODEL": "none"}
NOTES = "Alice Morgan talks about cables. " + "We go on to storms, ships and the price of copper. " * 25
BACKFILL = """mutation($keys: [String!]) { launchPartitionBackfill(backfillParams: {partitionNames: $keys, selector: {
    partitionSetName: "process_episode_partition_set",
    repositorySelector: {repositoryName: "__repository__", repositoryLocationName: "podfacts"}}}) { __typename } }"""


@dataclass
class Show:
    episodes: int
    speech_every: int
    speech_s: float
    address: str = ""

    def feed(self) -> bytes:
        items = (
            f"<item><guid>{number}</guid><title>Cables</title><description>{NOTES}</description>"
            f'<enclosure url="/{number}.wav" type="audio/wav"/></item>'
            for number in range(self.episodes)
        )
        return f"<rss><channel><title>Backfill</title>{''.join(items)}</channel></rss>".encode()


@dataclass
class Watch:
    """What was seen while a process and its children ran."""

    wall_s: float = 0.0
    cpu_s: dict[int, float] = field(default_factory=dict)  # By process.
    memory_mb: list[float] = field(default_factory=list)
    published: list[int] = field(default_factory=list)  # Finished episodes, at each publication.


def wav(samples: np.ndarray) -> bytes:
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 16000, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return content.getvalue()


@contextmanager
def served(show: Show) -> Iterator[None]:
    speech = wav(decode(Path(podfacts.__file__).parent / "app" / "demo" / "cables.opus").clip(5, 5 + show.speech_s))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = Path(self.path).stem
            if self.headers["If-None-Match"] == (version := f'"{show.episodes}"'):
                self.send_response(304)
                self.end_headers()
                return
            body = show.feed() if name == "feed" else wav(np.zeros(16000)) if int(name) % show.speech_every else speech
            self.send_response(200)
            self.send_header("ETag", version)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        show.address = f"http://127.0.0.1:{server.server_port}/feed.xml"
        yield
        server.shutdown()


def rows(sql: str) -> list[tuple]:
    with podfacts.connect() as database:
        return database.execute(sql).fetchall()


def run(*arguments: str) -> str:
    """How long the command took."""
    before, began = sum(os.times()[2:4]), time.monotonic()
    done = subprocess.run([*PODFACTS, *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return f"{time.monotonic() - began:.1f} s (CPU {sum(os.times()[2:4]) - before:.1f} s)"


def watch(process: subprocess.Popen[bytes], home: Path, is_over: Callable[[Watch], bool]) -> Watch:
    seen, began, version, database = Watch(), time.monotonic(), None, home / "podfacts.duckdb"
    family, listed_at = [root := psutil.Process(process.pid)], 0.0
    while True:
        ended = process.poll() is not None
        if database.exists() and version != (version := database.stat().st_mtime_ns):
            seen.published.append(rows("SELECT count(*) FROM episodes WHERE status = 'done'")[0][0])
        if ended or is_over(seen):
            seen.wall_s = time.monotonic() - began
            return seen
        with suppress(psutil.Error):
            if time.monotonic() - listed_at > 2:
                family, listed_at = [root, *root.children(recursive=True)], time.monotonic()
            seen.cpu_s |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            seen.memory_mb.append(sum(each.memory_info().rss for each in family) / 1e6)
        time.sleep(0.25)


def from_command_line(show: Show, home: Path) -> Watch:
    with subprocess.Popen([*PODFACTS, "ingest", show.address], stderr=subprocess.DEVNULL) as process:
        return watch(process, home, lambda seen: False)


def from_ui(show: Show, home: Path) -> Watch:
    run("add", show.address)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    request = {"query": BACKFILL, "variables": {"keys": [key for (key,) in rows("SELECT episode_id FROM episodes")]}}

    def launched() -> bool:
        with suppress(httpx.TransportError):
            return "Success" in httpx.post(f"http://127.0.0.1:{port}/graphql", json=request, timeout=120).text
        return False

    with subprocess.Popen([*PODFACTS, "ui", "--port", str(port)], stderr=(home / "ui.log").open("w")) as process:
        try:
            while process.poll() is None and not launched():
                time.sleep(1)
            return watch(process, home, lambda seen: show.episodes in seen.published)
        finally:
            process.terminate()


def report(show: Show, seen: Watch) -> None:
    """A stage's first episode with speech includes loading its models, and its median episode does not."""
    spoken = f"guid::INT % {show.speech_every} = 0"
    stages = rows(f"SELECT list(seconds) FROM results JOIN episodes USING (episode_id) GROUP BY stage, {spoken}")
    work_s = sum(statistics.median_low(seconds) * len(seconds) for (seconds,) in stages)
    loading_s = sum(max(seconds) - statistics.median_low(seconds) for (seconds,) in stages)
    quarters = [round(max(part)) for part in np.array_split(seen.memory_mb, 4)]
    print(f"{seen.published[-1]} of {show.episodes} done in {seen.wall_s:.0f} s (CPU {sum(seen.cpu_s.values()):.0f} s)")
    print(f"finished episodes at each publication: {seen.published}")
    print(f"peak memory in each quarter, MB: {quarters}")
    overhead_s = seen.wall_s - work_s
    print(f"orchestration and loading: {overhead_s:.1f} s in all, {overhead_s / show.episodes:.2f} s an episode")
    print(f"of that, loading models: {loading_s:.1f} s")


def idle(show: Show, home: Path, sizes: list[int]) -> None:
    """Episodes beyond the first few are links to the results of one of those."""
    run("ingest", show.address)
    model = home / "episodes" / rows("SELECT min(episode_id) FROM episodes")[0][0]
    for show.episodes in sorted(sizes):
        run("add", show.address)
        for (episode_id,) in rows("SELECT episode_id FROM episodes WHERE status = 'listed'"):
            shutil.copytree(model, model.with_name(episode_id), copy_function=os.link)
        settling = run("ingest")
        time.sleep(3)
        print(f"{show.episodes} episodes: nothing new {run('ingest')}, status {run('status')}, settling {settling}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("way", choices=["cli", "ui", "idle"])
    parser.add_argument("--episodes", type=int, nargs="+", default=[350])
    parser.add_argument("--speech-every", type=int, default=10, metavar="N")
    parser.add_argument("--speech-seconds", type=float, default=8)
    parser.add_argument("--home", type=Path, help="A new folder in which to keep the archive.")
    arguments = parser.parse_args()
    for name, value in (TINY | {"VECTOR_MODEL": "none", "SCHEDULE": "0 0 1 1 *"}).items():
        os.environ.setdefault(f"PODFACTS_{name}", value)
    is_idle = arguments.way == "idle"
    show = Show(*((4, 1) if is_idle else (arguments.episodes[0], arguments.speech_every)), arguments.speech_seconds)
    with tempfile.TemporaryDirectory() as scratch, served(show):
        home = arguments.home or Path(scratch)
        os.environ["PODFACTS_HOME"] = str(home)
        if is_idle:
            idle(show, home, arguments.episodes)
        else:
            report(show, (from_ui if arguments.way == "ui" else from_command_line)(show, home))


if __name__ == "__main__":
    main()
