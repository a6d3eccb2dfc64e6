"""What this machine offers to the models."""

import math
import platform
import sys
from pathlib import Path

import psutil
from joblib import cpu_count

_CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


def cores() -> int:
    """Physical cores that this process may use, within a container's limits."""
    return cpu_count(only_physical_cores=True)


def memory_gb() -> float:
    """Within a container's limit."""
    limit = _CONTAINER_MEMORY.read_text().strip() if _CONTAINER_MEMORY.exists() else "max"
    return min(psutil.virtual_memory().total, math.inf if limit == "max" else int(limit)) / 1e9


def is_apple_silicon() -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64"
