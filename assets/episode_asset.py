"""A stage as a Dagster asset."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg

from ..core.errors import PodfactsError
from .stage import Stage
from .workspace import Workspace


@contextmanager
def plain_failures() -> Iterator[None]:
    """The UI shows a `Failure`'s description as the headline of the failed step."""
    try:
        yield
    except PodfactsError as error:
        raise dg.Failure(str(error)) from None


def episode_asset(stage: Stage[Any], partitions: dg.PartitionsDefinition) -> dg.AssetsDefinition:
    @dg.asset(
        name=stage.name,
        description=stage.description,
        deps=sorted(stage.upstream),
        partitions_def=partitions,
        group_name="episode",
        code_version=str(stage.version),
        check_specs=_check_specs(stage, partitions),
    )
    def asset(context: dg.AssetExecutionContext, workspace: dg.ResourceParam[Workspace]) -> dg.MaterializeResult:
        with plain_failures():
            work = workspace.episode(context.partition_key)
            metadata = stage.materialize(work)
            checks = [stage.check.evaluate(work.read(stage.slot))] if stage.check else []
        return dg.MaterializeResult(metadata=metadata, check_results=checks)

    return asset


def _check_specs(stage: Stage[Any], partitions: dg.PartitionsDefinition) -> list[dg.AssetCheckSpec]:
    if not stage.check:
        return []
    with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
        check = stage.check
        return [
            dg.AssetCheckSpec(check.name, asset=stage.name, description=check.description, partitions_def=partitions)
        ]
