"""The code location that `podfacts ui` and `dagster dev` load, on the archive in `PODFACTS_HOME`."""

from ..core.archive import Archive
from .builder import build_definitions

defs = build_definitions(Archive.open())
