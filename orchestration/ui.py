"""Starting Dagster's web server and daemon on an archive."""

import os
import socket
import subprocess
import sys

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.files import write_atomically
from .builder import build_definitions
from .instance import dagster_environment, open_instance

HOST = "127.0.0.1"
_PATIENCE = {"DAGSTER_SENSOR_GRPC_TIMEOUT_SECONDS": "900"}  # A sensor reads every episode's folder.
_WORKSPACE = b"""load_from:
  - python_module:
      module_name: podfacts.orchestration.definitions
      location_name: podfacts
"""


def run_ui(archive: Archive, port: int) -> int:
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
        dagster = subprocess.Popen(command, env=environment)
        try:
            return dagster.wait()
        except KeyboardInterrupt:
            dagster.terminate()
            dagster.wait()
            return 0
