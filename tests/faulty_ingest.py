"""Runs `podfacts ingest FEED` again and again, with a fault at each file that it stores, until it gets through.

    python faulty_ingest.py FEED kill|kill-after|full [FILE_NAME...]

Prints a JSON line for each fault, each stored file and each exit. Attempts are forked, which spares their imports.
"""

import errno
import json
import os
import signal
import sys
import tempfile
from pathlib import Path

import duckdb  # noqa: F401
import faster_whisper  # noqa: F401
import scipy.fft  # noqa: F401

import podfacts.orchestration.ingestion  # noqa: F401
from podfacts.app.cli import main


def attempt(feed, fault, names, struck):
    replace, home, is_full = os.replace, Path(os.environ["PODFACTS_HOME"]), False

    def strike(name):
        nonlocal is_full
        if (names and name not in names) or name.endswith(".failure.json") or (struck / name).exists():
            return
        (struck / name).touch()
        tell(fault=name)
        if fault != "full":
            os.kill(os.getpid(), signal.SIGKILL)
        is_full = True

    def faulty_replace(source, target):
        path = Path(target)
        if not path.is_relative_to(home):
            return replace(source, target)
        name = "cache" if "cache" in path.relative_to(home).parts else path.name
        if fault != "kill-after":
            strike(name)
        if is_full:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(target))
        replace(source, target)
        tell(stored=str(path.relative_to(home)))
        return strike(name)

    os.replace, sys.argv = faulty_replace, ["podfacts", "ingest", feed]
    main()


def tell(**event):
    os.write(1, f"{json.dumps(event)}\n".encode())


if __name__ == "__main__":
    struck = Path(tempfile.mkdtemp())
    while True:
        faults = len(list(struck.iterdir()))
        if (child := os.fork()) == 0:
            attempt(sys.argv[1], sys.argv[2], sys.argv[3:], struck)
        tell(exit=os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        if faults == len(list(struck.iterdir())):
            break
