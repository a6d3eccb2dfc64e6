"""Who the feed says is in an episode, by rules for English and German."""

from .members import CAST_VERSION, read_cast
from .sources import CastSource, cast_sources

__all__ = ["CAST_VERSION", "CastSource", "cast_sources", "read_cast"]
