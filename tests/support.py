"""What several test modules share: the demo show, and running the real command."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb

ROOT = Path(__file__).parent.parent
DEMO = ROOT / "app" / "demo"

SMALL_MODELS = {
    "PODFACTS_ASR_MODEL": "openai/whisper-base",
    "PODFACTS_DIARIZER": "gmm",
    "PODFACTS_LLM": "HuggingFaceTB/SmolLM2-135M-Instruct",
}
PODFACTS = [sys.executable, "-P", "-m", "podfacts.app"]


def environment(home, **settings):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PODFACTS_", "DAGSTER_HOME"))}
    cache = {name: value for name, value in os.environ.items() if name == "PODFACTS_CACHE"}
    return kept | cache | {"PODFACTS_HOME": str(home)} | settings


def podfacts(home, *arguments, status=0, **settings):
    done = subprocess.run(
        [*PODFACTS, *map(str, arguments)],
        env=environment(home, **settings),
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def rows(home, sql, *parameters):
    with duckdb.connect(Path(home) / "podfacts.duckdb", read_only=True) as database:
        return database.execute(sql, list(parameters)).fetchall()


def true_speaker(guid, time_s):
    for line in (ROOT / "tests" / "data" / "demo" / f"{guid}.rttm").read_text().splitlines():
        fields = line.split()
        if float(fields[3]) <= time_s <= float(fields[3]) + float(fields[4]):
            return fields[7].replace("_", " ")
    return None


def result_times(home):
    """When each stage's result was written."""
    return {path.relative_to(home): path.stat().st_mtime_ns for path in Path(home).glob("episodes/*/*.jsonl")}


def stages_rewritten(home, before):
    return {path.stem for path, written in result_times(home).items() if before.get(path) != written}
