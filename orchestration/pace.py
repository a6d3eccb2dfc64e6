"""When to publish while episodes are still running."""

_SHORTEST_GAP_S = 60
_WORK_PER_PUBLICATION = 30  # So that publishing takes about 3% of the time, however large the archive is.


def is_publication_due(since_last_s: float, last_took_s: float) -> bool:
    return since_last_s >= max(_SHORTEST_GAP_S, _WORK_PER_PUBLICATION * last_took_s)
