"""Who said what in a podcast, as a DuckDB file and a graph."""

import os

from .core.errors import PodfactsError
from .graph.network import load_graph
from .graph.search.finding import search
from .graph.search.quotes import Quote
from .graph.warehouse.queries import connect

__all__ = ["PodfactsError", "Quote", "connect", "load_graph", "search"]

# These libraries read their switches on import, which none of the imports above causes.
os.environ["PYANNOTE_METRICS_ENABLED"] = "0"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
