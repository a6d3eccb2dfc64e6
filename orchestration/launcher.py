"""Launching runs on one machine, in processes that stay, so that models load once for a backfill and not once a run."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any, cast

from dagster._cli.api import _execute_run_command_body
from dagster._core.launcher import LaunchRunContext, RunLauncher
from dagster._serdes import ConfigurableClass, ConfigurableClassData
from dagster._utils.interrupts import capture_interrupts

from ..core.archive import Archive
from ..core.exiting import exit_past_threads
from .capacity import thread_limits
from .instance import ArchiveInstance, open_instance
from .presence import has_left
from .runs import request_cancellation

_IDLE_S = 120  # After which a process gives its memory back.


class ResidentLauncher(RunLauncher[ArchiveInstance], ConfigurableClass):
    def __init__(self, inst_data: ConfigurableClassData | None = None) -> None:
        super().__init__()
        self._inst_data = inst_data
        self._runners: list[_Runner] = []
        self._choosing = threading.Lock()

    @property
    def inst_data(self) -> ConfigurableClassData | None:
        return self._inst_data

    @classmethod
    def config_type(cls) -> dict[str, Any]:
        return {}

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData, config_value: Mapping[str, Any]) -> "ResidentLauncher":
        return cls(inst_data)

    def launch_run(self, context: LaunchRunContext) -> None:
        with self._choosing:
            self._runners = [runner for runner in self._runners if runner.process.poll() is None]
            runner = next((runner for runner in self._runners if self._is_free(runner)), None)
            if runner is None:
                runner = _Runner(self._instance)
                self._runners.append(runner)
            runner.take(context.dagster_run.run_id)

    def terminate(self, run_id: str) -> bool:
        return request_cancellation(self._instance, run_id)

    def dispose(self) -> None:
        for runner in self._runners:
            runner.process.terminate()
        for runner in self._runners:
            runner.process.communicate()

    def _is_free(self, runner: "_Runner") -> bool:
        run = self._instance.get_run_by_id(runner.run_id)
        if run and not run.is_finished:
            return False
        if has_left(self._instance.archive, runner.run_id):
            return True
        runner.process.kill()  # Its run was ended by force, and it hangs on to it.
        return False


class _Runner:
    """A process that executes the runs whose ids come on its standard input."""

    def __init__(self, instance: ArchiveInstance) -> None:
        environment = os.environ | {"PODFACTS_HOME": str(instance.archive.home)} | thread_limits(instance.slots())
        command = [sys.executable, "-P", "-W", "ignore", "-m", __name__]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, env=environment)
        self.run_id = ""

    def take(self, run_id: str) -> None:
        self.run_id = run_id
        # If it has just ended, the run never starts, and is tried again like any whose process died.
        with suppress(BrokenPipeError):
            cast(IO[bytes], self.process.stdin).write(f"{run_id}\n".encode())


def _serve() -> None:
    run_ids: queue.SimpleQueue[str] = queue.SimpleQueue()

    def listen() -> None:
        for line in sys.stdin.buffer.raw:  # pyright: ignore[reportAttributeAccessIssue]
            run_ids.put(line.decode().strip())
        run_ids.put("")

    threading.Thread(target=listen, daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt, queue.Empty), open_instance(Archive.open()) as instance:
        while run_id := run_ids.get(timeout=_IDLE_S):
            with capture_interrupts():
                _execute_run_command_body(run_id, instance, lambda event: None, set_exit_code_on_failure=False)
            instance.leave_runs()
    exit_past_threads(0)


if __name__ == "__main__":
    _serve()
