"""Which items of a feed are which stored episodes.

A publisher may change any of guid, media address, title and date, and may reuse any. So an item is known by what
it shares with exactly one episode, and never by its title alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from ..core.files import digest
from ..core.records.feed import Episode, Show
from .addresses import file_name, media_identity
from .keys import mint_episode_id

_MAX_RERUNS = 3
_ZONE_SHIFT = timedelta(hours=14)
_UNDATED = datetime.min.replace(tzinfo=UTC)


class _Marks(NamedTuple):
    guid: str
    address: str
    media: str
    file: str
    title: str
    date: datetime | None
    size: int | None


def with_items(show: Show, items: Sequence[Episode], *, all_are_old: bool) -> Show:
    """The show after its feed has listed `items`. No episode is lost, and none changes its id."""
    items = _distinct(items)
    matches = match(items, show.episodes)
    is_old = _age_test(show, items, matches)
    taken = {episode.episode_id for episode in show.episodes}
    listed = []
    for position, item in enumerate(items):
        if stored := matches.get(position):
            episode_id, old = stored.episode_id, stored.back_catalogue
        else:
            identity = digest(item.guid, media_identity(item.media))
            episode_id = mint_episode_id(show.show_id, item.title, item.published_at, identity, taken)
            old = all_are_old or is_old(position)
            taken.add(episode_id)
        guid = item.guid or episode_id
        listed.append(replace(item, episode_id=episode_id, show_id=show.show_id, guid=guid, back_catalogue=old))
    ids = {episode.episode_id for episode in listed}
    dropped = [episode for episode in show.episodes if episode.episode_id not in ids]
    episodes = sorted(listed + dropped, key=lambda episode: episode.published_at or _UNDATED, reverse=True)
    return replace(show, episodes=tuple(episodes), listed=tuple(e.episode_id for e in episodes if e.episode_id in ids))


def match(items: Sequence[Episode], episodes: Sequence[Episode]) -> dict[int, Episode]:
    """The stored episode of each item that has one, by the item's position."""
    new, old = [_marks(item) for item in items], [_marks(episode) for episode in episodes]
    # From the strongest evidence to the weakest: what must be equal and unique, and what else must hold.
    rules: list[tuple[Callable[[_Marks], Hashable], Callable[[_Marks, _Marks], bool]]] = [
        (lambda m: (m.guid, m.address, m.title, m.date), _always),
        (lambda m: m.guid and (m.guid, m.media, m.title), _always),
        (lambda m: (m.media, m.title, m.date), _always),
        (lambda m: m.guid, _not_reused),
        (lambda m: m.date and (m.media, m.date), _always),
        (lambda m: m.media, _same_file),
        (lambda m: m.date and (m.title, m.date), _always),
        (lambda m: m.file, lambda a, b: a.date == b.date and (a.date is not None or a.title == b.title)),
        (lambda m: len(new) > 1 and m.title, _same_day),
    ]
    pairs: dict[int, int] = {}
    for key, holds in rules:
        if len(pairs) == min(len(new), len(old)):
            break
        stored, used = _unique(old, key), set(pairs.values())
        for value, position in _unique(new, key).items():
            other = stored.get(value)
            if other is not None and position not in pairs and other not in used and holds(new[position], old[other]):
                pairs[position] = other
    return {position: episodes[other] for position, other in pairs.items()}


def _distinct(items: Sequence[Episode]) -> list[Episode]:
    """Without repeats and reruns. A guid on many recordings, or on several titles, says nothing."""
    marks = [_marks(item) for item in items]
    media_by_guid: dict[str, set[str]] = defaultdict(set)
    for mark in marks:
        media_by_guid[mark.guid].add(mark.address)
    seen: set[Hashable] = set()
    distinct = []
    for item, mark in zip(items, marks, strict=True):
        keys: set[Hashable] = {(mark.address, mark.title, mark.date)}
        if mark.guid:
            keys.add(("media", mark.guid, mark.address))
            if len(media_by_guid[mark.guid]) <= min(_MAX_RERUNS, len(media_by_guid)):
                keys.add(("title", mark.guid, mark.title))
        if seen.isdisjoint(keys):
            distinct.append(item)
        seen |= keys
    return distinct


def _age_test(show: Show, items: Sequence[Episode], matches: dict[int, Episode]) -> Callable[[int], bool]:
    """Whether the unknown item at a position is back catalogue that has only now surfaced."""
    now = datetime.now(UTC)
    dates = (episode.published_at for episode in show.episodes if episode.back_catalogue)
    horizon = max((date for date in dates if date and date <= now), default=_UNDATED)
    all_rewritten = bool(show.episodes) and not matches and len(items) > 1
    last_known = max(matches, default=len(items))
    # One undated item below the known ones is how a feed in rising order grows; several are a page that had failed.
    has_old_tail = len(items) - last_known > 2

    def is_old(position: int) -> bool:
        date = items[position].published_at
        return date < horizon if date else all_rewritten or (has_old_tail and position > last_known)

    return is_old


def _marks(episode: Episode) -> _Marks:
    guid = "" if episode.guid == episode.episode_id else episode.guid
    media, title = episode.media, episode.title.casefold()
    return _Marks(guid, media, media_identity(media), file_name(media), title, episode.published_at, episode.size_bytes)


def _unique(marks: list[_Marks], key: Callable[[_Marks], Hashable]) -> dict[Hashable, int]:
    values = [key(mark) for mark in marks]
    counts = Counter(values)
    return {value: position for position, value in enumerate(values) if value and counts[value] == 1}


def _always(a: _Marks, b: _Marks) -> bool:
    return True


def _same_day(a: _Marks, b: _Marks) -> bool:
    return a.date is not None and b.date is not None and abs(a.date - b.date) <= _ZONE_SHIFT


def _not_reused(a: _Marks, b: _Marks) -> bool:
    """An old guid on another file, with another title and date, is a new episode."""
    return a.title == b.title or a.file == b.file or a.date is None or b.date is None or _same_day(a, b)


def _same_file(a: _Marks, b: _Marks) -> bool:
    """Some shows publish every episode as "latest.mp3"."""
    if a.date is None or b.date is None or a.date == b.date:
        return True
    return a.size == b.size and (a.title == b.title or not (a.guid or b.guid))
