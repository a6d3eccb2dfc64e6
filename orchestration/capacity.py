"""How many runs go at once: on this machine, or on all the workers of an archive."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..core.archive import Archive
from ..core.machine import cores, is_apple_silicon, memory_gb
from ..core.settings import Settings

_CORES_PER_RUN = 4  # The models gain little from more.
_RUN_GB = 8  # All default models loaded, and five hours of audio.
_SYSTEM_GB = 4


def concurrency(settings: Settings) -> int:
    """For this machine."""
    if settings.concurrency:
        return settings.concurrency
    # Runs would share one GPU. Asking CUDA itself would spoil it for the processes that a worker forks.
    if is_apple_silicon() or shutil.which("nvidia-smi"):
        return 1
    return max(1, min(cores() // _CORES_PER_RUN, int(memory_gb() - _SYSTEM_GB) // _RUN_GB))


def thread_limits(runs: int) -> dict[str, str]:
    """The environment that keeps each of so many processes to its share of the cores."""
    names = ("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    return dict.fromkeys(names, str(max(1, cores() // runs))) if runs > 1 else {}


@contextmanager
def offering_slots(archive: Archive, count: int) -> Iterator[None]:
    """A worker holds one lock for each run that it can take, so its offer ends with it."""
    with ExitStack() as held:
        for _ in range(count):
            lock = archive.lock(f"slots/{uuid.uuid4().hex}")
            held.callback(Path(lock.lock_file).unlink, missing_ok=True)
            held.enter_context(lock)
        yield


def offered_slots(archive: Archive) -> int:
    return sum(archive.is_locked(f"slots/{path.stem}") for path in (archive.locks_folder / "slots").glob("*.lock"))
