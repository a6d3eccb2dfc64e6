from ..core.heap import share_one_heap

share_one_heap()  # Before Dagster starts its threads.
