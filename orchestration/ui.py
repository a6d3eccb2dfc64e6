"""Starting Dagster's web server and daemon on an archive."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.files import write_atomically
from .builder import build_definitions
from .instance import dagster_environment, open_instance
from .jobs import episode_job

HOST = "127.0.0.1"
_PATIENCE = {"DAGSTER_SENSOR_GRPC_TIMEOUT_SECONDS": "900"}  # A sensor reads every episode's folder.
_BACKFILL_PAGE = f"/locations/podfacts/jobs/{episode_job.name}"
_WORKSPACE = b"""load_from:
  - python_module:
      module_name: podfacts.orchestration.definitions
      location_name: podfacts
"""


def run_ui(archive: Archive, port: int, say: Callable[[str], None]) -> int:
    """Blocks until the user stops it, and returns the exit status."""
    # A bad setting gets its one line here, not a broken code location there.
    with open_instance(archive):
        build_definitions(archive)
    if archive.is_locked("ui"):
        raise PodfactsError(f"podfacts ui is already running on {archive.home}.")
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise PodfactsError(f"Port {port} is taken. Choose another with --port.") from error

    home = archive.dagster_home
    write_atomically(home / "workspace.yaml", _WORKSPACE)
    command = [sys.executable, "-P", "-W", "ignore", "-m", "dagster", "dev", "--log-level", "warning"]
    command += ["--workspace", str(home / "workspace.yaml"), "--host", HOST, "--port", str(port)]
    environment = _PATIENCE | os.environ | dagster_environment(archive)
    with archive.lock("ui"):
        say(f"Starting Dagster on {archive.home} (Ctrl-C stops it)")
        dagster = subprocess.Popen(command, env=environment)
        try:
            if _comes_up(dagster, port):
                say(f"Ready at http://{HOST}:{port}")
                say(f"To backfill, press Materialize all at http://{HOST}:{port}{_BACKFILL_PAGE}")
            return dagster.wait()
        except KeyboardInterrupt:
            say("Stopping Dagster.")
            dagster.terminate()
            dagster.wait()
            return 0


def _comes_up(dagster: subprocess.Popen[bytes], port: int) -> bool:
    """The web server listens only once it has loaded the definitions."""
    while dagster.poll() is None:
        with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
            return True
        time.sleep(0.2)
    return False
