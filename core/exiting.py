"""Ending a process that was interrupted."""

import os
import sys
import threading
from contextlib import suppress


def exit_past_threads(status: int) -> None:
    """Exits now if Python would first wait for a thread. A model cannot be stopped within a batch."""
    if any(not thread.daemon and thread is not threading.main_thread() for thread in threading.enumerate()):
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        os._exit(status)
