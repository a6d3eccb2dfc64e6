"""When to publish while episodes are still running, and how long they will take."""

from collections.abc import Sequence

_SHORTEST_GAP_S = 60
_WORK_PER_PUBLICATION = 30  # So that publishing takes about 3% of the time, however large the archive is.


def is_publication_due(since_last_s: float, last_took_s: float) -> bool:
    return since_last_s >= max(_SHORTEST_GAP_S, _WORK_PER_PUBLICATION * last_took_s)


def time_left_s(starts_s: Sequence[float], at_once: int, total: int) -> float | None:
    """From when the runs so far began, each as soon as it had room. None until the second round has ended.

    The first round loads the models, or even downloads them. Runs of one round end together, so only whole ones count.
    """
    measured = (len(starts_s) - 1 - at_once) // at_once * at_once
    if measured < 1:
        return None
    return (starts_s[-1] - starts_s[-1 - measured]) / measured * (total - len(starts_s) + at_once)
