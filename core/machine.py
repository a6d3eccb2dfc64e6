"""What this machine offers to the models."""

import platform
import sys

import psutil
from joblib import cpu_count


def cores() -> int:
    """Physical cores that this process may use, within a container's limits."""
    return cpu_count(only_physical_cores=True)


def memory_gb() -> float:
    return psutil.virtual_memory().total / 1e9


def is_apple_silicon() -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64"
