"""`podfacts worker`."""

from ...core.archive import Archive
from ...core.errors import PodfactsError
from ...core.settings import load_settings


def worker() -> None:
    """Take runs of a shared archive from Redis, with the models kept loaded. One machine needs no worker."""
    from ...orchestration.instance import is_cluster, open_instance

    archive = Archive.open(create=False)
    if not is_cluster(load_settings(archive)):
        raise PodfactsError(f"A worker needs the settings redis_url and postgres_url in {archive.settings_file}.")
    with open_instance(archive) as instance:
        from ...orchestration.cluster import run_worker

        run_worker(instance)
