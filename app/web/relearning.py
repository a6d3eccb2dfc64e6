"""Applying answers behind the page. Those given during one round share the next."""

import os
import subprocess
import sys
import threading

from ...core.archive import Archive
from ...core.errors import PodfactsError, describe
from .answers import Answer, Retry, Undo, record


class Relearning:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._received = 0
        self._pending: dict[int, Answer] = {}
        self.error: str | None = None

    @property
    def busy(self) -> bool:
        return self._thread is not None

    @property
    def pending(self) -> list[Answer]:
        """Recorded, but not yet in the database."""
        return list(self._pending.values())

    def submit(self, answer: Answer) -> str:
        with self._lock:
            message = record(self._archive, answer)
            self._received += 1
            if isinstance(answer, Undo) and self._pending:
                self._pending.popitem()
            elif not isinstance(answer, Undo | Retry):
                self._pending[self._received] = answer
            if not self._thread:
                self.error, self._thread = None, threading.Thread(target=self._work, daemon=True)
                self._thread.start()
        return message

    def wait(self) -> None:
        if thread := self._thread:
            thread.join()

    def _work(self) -> None:
        while True:
            covered = self._received
            error = _settle_in_a_process(self._archive)
            with self._lock:
                if not error:
                    self._pending = {number: each for number, each in self._pending.items() if number > covered}
                if covered == self._received:
                    self.error, self._thread = error, None
                    return


def _settle_in_a_process(archive: Archive) -> str | None:
    """Why it failed, if it did. Dagster wants a main thread, and the models' memory goes with the process."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PODFACTS_HOME": str(archive.home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            start_new_session=True,  # Ctrl-C stops the page, but not the last answers.
        )
    except OSError as error:
        return describe(error)
    return (done.stderr.strip().splitlines() or ["Its process was killed."])[-1] if done.returncode else None


if __name__ == "__main__":
    from ...orchestration.ingestion import open_ingestion

    try:
        with open_ingestion(Archive.open(create=False)) as ingestion:
            ingestion.apply_decisions()
    except (PodfactsError, OSError) as failure:
        sys.exit(describe(failure))
