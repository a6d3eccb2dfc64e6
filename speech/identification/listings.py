"""What the feeds say of each episode, with one key for the spellings of a name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...core.names import name_key, same_person
from ...core.records.feed import Cast


@dataclass(frozen=True)
class Listing:
    """One episode's cast, from name keys to names."""

    listed: dict[str, str]  # Said to speak in this episode.
    hosts: dict[str, str]  # Named for the show only.
    absent: frozenset[str]
    merged: frozenset[str]  # Listed under a name that the user merged into this one.

    def expects(self, key: str) -> bool:
        return key in self.listed or key in self.hosts


class Names:
    def __init__(self, names: Iterable[str], aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        by_surname = defaultdict(set)
        for name in set(names):
            key = name_key(self.current(name))
            if " " in key:
                by_surname[key.rpartition(" ")[2]].add(key)
        # "Deb Bacon" is "Deborah Bacon", but "Chris Smith" is neither Christian nor Christina.
        self._fuller = {}
        for keys in by_surname.values():
            for key in keys:
                fuller = [other for other in keys if len(other) > len(key) and same_person(key, other)]
                if len(fuller) == 1:
                    self._fuller[key] = fuller[0]

    def current(self, name: str) -> str:
        return self._aliases.get(name_key(name), name)

    def key(self, name: str) -> str:
        key = name_key(self.current(name))
        return self._fuller.get(key, key)

    def listing(self, cast: Cast) -> Listing:
        absent = frozenset(self.key(member.name) for member in cast.members if member.role == "absent")
        speaking = [m for m in cast.members if m.role == "speaks" and self.key(m.name) not in absent]
        listed = {self.key(m.name): self.current(m.name) for m in speaking if m.source != "show"}
        hosts = {self.key(m.name): self.current(m.name) for m in speaking if self.key(m.name) not in listed}
        merged = frozenset(self.key(m.name) for m in speaking if self.current(m.name) != m.name)
        return Listing(listed, hosts, absent, merged)
