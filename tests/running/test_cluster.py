"""Two real workers, with Redis and PostgreSQL on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import dagster as dg
import psutil
import pytest
from short_show import all_rows, new_home, statuses, wait_for
from support import PODFACTS, environment

from podfacts.app.commands.worker import worker
from podfacts.core.archive import Archive
from podfacts.core.errors import PodfactsError
from podfacts.orchestration.capacity import offered_slots
from podfacts.orchestration.instance import open_instance

PASSWORD = "open-sesame"
STARTED = dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])


def program(name):
    """Debian keeps PostgreSQL's server off the PATH."""
    return shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)


def require(**found):
    if missing := [name for name, is_there in found.items() if not is_there]:
        # `.ci/run` sets CI.
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {' and '.join(missing)}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            each.kill()
    process.wait()


@contextmanager
def running(*command, stop=psutil.Popen.terminate, **options):
    process = psutil.Popen([str(part) for part in command], **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            stop(process)
        process.wait(120)


@pytest.fixture
def servers():
    """Yields the settings, and a function that gives all that the two servers hold."""
    require(redis=program("redis-server"), postgresql=program("initdb"), **{"the extra cluster": find_spec("celery")})
    redis_port, postgres_port = free_port(), free_port()
    postgres_url = f"postgresql://podfacts:{PASSWORD}@127.0.0.1:{postgres_port}/postgres"
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "password").write_text(PASSWORD)
        options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        as_owner = options | ({"user": "nobody"} if os.geteuid() == 0 else {})  # PostgreSQL refuses to run as root.
        if "user" in as_owner:
            shutil.chown(folder, "nobody")
        create = [program("initdb"), "-N", "-U", "podfacts", "-A", "md5", "--pwfile", "password", "-E", "UTF8", "data"]
        subprocess.run(create, check=True, **as_owner)
        postgres = [program("postgres"), "-F", "-D", "data", "-h", "127.0.0.1", "-p", postgres_port, "-k", ""]
        stack.enter_context(running(*postgres, **as_owner))
        redis = ["--bind", "127.0.0.1", "--port", redis_port, "--requirepass", PASSWORD, "--appendonly", "yes"]
        stack.enter_context(running(program("redis-server"), *redis, **options))
        is_ready = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(postgres_port), "-U", "podfacts"]
        wait_for(lambda: subprocess.run([*is_ready, "-d", "postgres"]).returncode, 0)

        def contents():
            dump = subprocess.check_output([program("pg_dump"), postgres_url])
            return dump + b"".join(path.read_bytes() for path in folder.rglob("*.aof"))

        yield f'redis_url = "redis://:{PASSWORD}@127.0.0.1:{redis_port}"\npostgres_url = "{postgres_url}"\n', contents


@pytest.mark.model
def test_two_workers_give_the_rows_of_one_machine_despite_a_kill_and_a_cancellation(
    undisturbed, show, home, servers, tmp_path
):
    settings, contents = servers
    archive, log = Archive.open(new_home(home, settings + "concurrency = 1")), tmp_path / "log"
    show.stalled = {"third", "second"}
    with ExitStack() as stack:
        output = stack.enter_context(log.open("ab"))

        def start(*arguments):
            options = {"env": environment(home), "stdout": output, "stderr": output}
            return stack.enter_context(running(*PODFACTS, *arguments, stop=kill, **options))

        workers = [start("worker"), start("worker")]
        ingest = start("ingest", show.feed)
        wait_for(lambda: (show.requests["third"], show.requests["second"]), (1, 1))
        assert offered_slots(archive) == 2
        kill(workers[0])
        (survivor,) = [each for each in workers[1].children() if "worker" in each.cmdline()]
        with open_instance(archive) as instance:
            wait_for(lambda: len(instance.get_runs(STARTED)), 1)
            (run,) = instance.get_runs(STARTED)
            assert instance.run_launcher.terminate(run.run_id)
            wait_for(lambda: instance.get_run_by_id(run.run_id).status, dg.DagsterRunStatus.CANCELED)
        show.stalled = set()
        assert ingest.wait(900) == 1
        assert sorted(statuses(home).values()) == ["done", "done", "failed"], log.read_text()
        assert start("ingest").wait(900) == 0, log.read_text()
        assert survivor.is_running()
        workers[1].terminate()
        assert workers[1].wait(120) == 0
    assert all_rows(home) == undisturbed
    assert "its process has ended, so it starts again" in log.read_text()
    assert "Traceback" not in log.read_text()

    stored = [path.read_bytes() for path in home.rglob("*") if path.is_file() and path.name != "podfacts.toml"]
    held = contents()
    assert b"process_episode" in held
    assert not any(PASSWORD.encode() in each for each in [held, log.read_bytes(), *stored])


@pytest.mark.parametrize(
    ("redis_url", "postgres_url", "cause"),
    [
        (None, None, "needs the settings"),
        ("redis://:{password}@127.0.0.1:{port}", None, "need both"),
        ("redis://:{password}@127.0.0.1:{port}", "postgresql://a:{password}@127.0.0.1:{port}/a", "Redis .* refused"),
        ("redis://:{password}/x@127.0.0.1:{port}", "postgresql://a:{password}@127.0.0.1:{port}/a", "Write redis_url"),
    ],
)
def test_a_bad_address_is_one_line_without_the_password(archive, monkeypatch, redis_url, postgres_url, cause):
    require(**{"the extra cluster": find_spec("celery")})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name, address in {"PODFACTS_REDIS_URL": redis_url, "PODFACTS_POSTGRES_URL": postgres_url}.items():
            monkeypatch.setenv(name, (address or "").format(password=PASSWORD, port=closed.getsockname()[1]))
        with pytest.raises(PodfactsError, match=cause) as refusal:
            worker()
    assert PASSWORD not in str(refusal.value)
