"""One partition for each episode."""

from collections.abc import Iterable

import dagster as dg

from ..core.records.feed import Show

NAME = "episode"
EPISODES = dg.DynamicPartitionsDefinition(name=NAME)


def sync_partitions(instance: dg.DagsterInstance, shows: Iterable[Show]) -> None:
    """Oldest first, because the UI lists partitions in the order in which they were added."""
    listed = [episode.episode_id for show in shows for episode in reversed(show.episodes)]
    known = set(instance.get_dynamic_partitions(NAME))
    if new := [key for key in listed if key not in known]:
        instance.add_dynamic_partitions(NAME, new)
    for key in known.difference(listed):
        instance.delete_dynamic_partition(NAME, key)
