"""The Dagster instance that lives in the archive."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.instance.ref import InstanceRef

from ..core.archive import Archive

CONFIG_FILE = Path(__file__).parent.parent / "dagster.yaml"


class ArchiveInstance(dg.DagsterInstance):
    """Named in `dagster.yaml`. `dagster dev` would otherwise store its runs in a folder that it deletes on exit."""

    @classmethod
    def config_schema(cls) -> dict[str, Any]:
        return {}

    @staticmethod
    def config_defaults(base_dir: str) -> Mapping[str, Any]:
        given = Path(base_dir)
        archive = Archive.open(given.parent if (given.parent / "archive.json").exists() else None)
        defaults: Mapping[str, Any] = InstanceRef.config_defaults(str(archive.dagster_home))
        # Two processes that create the tables at once both crash.
        with archive.lock("dagster"):
            created = archive.dagster_home / "created"
            if not created.exists():
                defaults["storage"].rehydrate().dispose()
                created.touch()
        return defaults


def open_instance(archive: Archive) -> dg.DagsterInstance:
    reference = InstanceRef.from_dir(str(archive.dagster_home), config_dir=str(CONFIG_FILE.parent))
    return dg.DagsterInstance.from_ref(reference)
