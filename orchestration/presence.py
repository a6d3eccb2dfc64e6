"""What the process that executes a run does meanwhile: it shows that it lives, and listens for a cancellation."""

import signal
import threading
from contextlib import suppress
from pathlib import Path

import dagster as dg
from filelock import Timeout
from sqlalchemy.exc import SQLAlchemyError

from ..core.archive import Archive

_LOOK_EVERY_S = 2
_LEAVING_S = 10
_CALLED_OFF = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)


def is_alive(archive: Archive, run_id: str) -> bool:
    return archive.is_locked(_lock_name(run_id))


def has_left(archive: Archive, run_id: str) -> bool:
    """For a run that has ended: whether its process is done with it, or is within moments."""
    try:
        with archive.lock(_lock_name(run_id)).acquire(timeout=_LEAVING_S):
            return True
    except Timeout:
        return False
    finally:
        forget_run(archive, run_id)


def forget_run(archive: Archive, run_id: str) -> None:
    Path(archive.lock(_lock_name(run_id)).lock_file).unlink(missing_ok=True)


class Presence:
    """Lasts from a run's start to its end. The system releases the lock if the process dies."""

    def __init__(self, instance: dg.DagsterInstance, archive: Archive, run_id: str) -> None:
        self._instance, self._archive, self._run_id = instance, archive, run_id
        self._ended = threading.Event()
        self._lock = archive.lock(_lock_name(run_id))
        self._lock.acquire()
        # Only the main thread can be interrupted.
        if threading.current_thread() is threading.main_thread():
            threading.Thread(target=self._listen, daemon=True).start()

    def end(self) -> None:
        self._ended.set()
        self._lock.release()
        forget_run(self._archive, self._run_id)

    def _listen(self) -> None:
        while not self._ended.wait(_LOOK_EVERY_S):
            with suppress(SQLAlchemyError):
                run = self._instance.get_run_by_id(self._run_id)
                if run and run.status in _CALLED_OFF and not self._ended.is_set():
                    _interrupt_main_thread()
                    return


def _interrupt_main_thread() -> None:
    """A signal to that very thread also ends a wait for the network or a lock."""
    if hasattr(signal, "pthread_kill"):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        signal.raise_signal(signal.SIGINT)


def _lock_name(run_id: str) -> str:
    return f"run-{run_id}"
