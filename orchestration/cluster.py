"""Several machines: Dagster's Celery run launcher, and the worker that takes its runs."""

import logging
import os
import socket
from typing import Any

from celery import Task
from dagster._core.launcher import LaunchRunContext
from dagster._utils.interrupts import capture_interrupts
from dagster_celery.launcher import CeleryRunLauncher
from dagster_celery.tasks import create_execute_job_task
from kombu.exceptions import OperationalError
from redis import RedisError

from ..core.errors import PodfactsError
from .capacity import concurrency, offering_slots, thread_limits
from .instance import ArchiveInstance, dagster_environment
from .runs import note_request, request_cancellation

log = logging.getLogger(__name__)

_VISIBILITY_S = 7 * 24 * 3600  # Redis hands a task out again after this. A lost run is replaced long before.


class WorkerLauncher(CeleryRunLauncher):
    """Celery takes a killed worker's task for running, and would cancel one by killing the process with its models."""

    def app_args(self) -> dict[str, Any]:
        # Results are files and events, so Celery keeps none.
        return super().app_args() | {
            "backend": None,
            "config_source": self.config_source
            | {"broker_transport_options": {"visibility_timeout": _VISIBILITY_S, "max_retries": 3}},
        }

    def launch_run(self, context: LaunchRunContext) -> None:
        try:
            super().launch_run(context)
        except (OperationalError, RedisError) as error:
            # So that the next poll takes up the episodes of a backfill whose runs fail here.
            note_request(self._instance, self._instance.archive, context.dagster_run)  # pyright: ignore
            raise PodfactsError(f"Redis (redis_url) cannot be used: {error}") from None

    def terminate(self, run_id: str) -> bool:
        return request_cancellation(self._instance, run_id)

    @property
    def supports_check_run_worker_health(self) -> bool:
        return False

    def get_run_worker_debug_info(self, run: Any, include_container_logs: bool | None = True) -> None:
        return None


class _RunTask(Task):
    def __call__(self, *arguments: Any, **options: Any) -> Any:
        with capture_interrupts():
            return super().__call__(*arguments, **options)


def run_worker(instance: ArchiveInstance) -> None:
    """Blocks until stopped. Each slot is a process that keeps its models, and is replaced if it dies."""
    launcher, slots = instance.run_launcher, concurrency(instance.settings)
    assert isinstance(launcher, WorkerLauncher)
    os.environ.update(dagster_environment(instance.archive) | thread_limits(slots))
    app = launcher.celery
    # Late acknowledgement keeps a busy worker from reserving a run that a free one could take.
    create_execute_job_task(app, base=_RunTask, acks_late=True)  # pyright: ignore[reportArgumentType]
    app.conf.update(worker_redirect_stdouts=False, broker_connection_max_retries=None)
    worker = app.Worker(
        hostname=f"podfacts-{os.getpid()}@{socket.gethostname()}",
        concurrency=slots,
        loglevel="ERROR",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    with offering_slots(instance.archive, slots):
        log.info("Taking runs of %s, %d at a time. Ctrl-C stops it.", instance.archive.home, slots)
        worker.start()
