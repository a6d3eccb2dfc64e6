"""What the cast of each episode is read from: its own text and tags, and the little that it needs of the show."""

from collections import Counter, defaultdict
from functools import lru_cache

from ...core.names import name_key
from ...core.records.base import Record
from ...core.records.feed import PersonTag, Show
from .cues import SPEAKING
from .mentions import Mention, text_mentions, title_mentions
from .runs import runs

MAX_TEXT = 2_500  # Who is in an episode is said at the start. What follows is links and transcripts.
REGULAR_EPISODES = 3
SPEAKING_ROLES = frozenset({
    "host", "co-host", "cohost", "guest host", "guest", "voice actor", "narrator", "announcer", "reporter",
    "contributor",
})  # fmt: skip

_MAX_NAMESAKES = 50


class Namesake(Record, frozen=True, order=True):
    """Someone who is in other episodes, and shares a name with a person in this one."""

    run: str
    is_regular: bool


class CastSource(Record, frozen=True):
    title: str
    text: str
    people: tuple[PersonTag, ...] = ()
    show_title: str = ""
    show_text: str = ""
    show_people: tuple[PersonTag, ...] = ()
    namesakes: tuple[Namesake, ...] = ()


def cast_sources(show: Show) -> dict[str, CastSource]:
    """By episode id. A new episode changes another's source only if it tells who a name in that one is."""
    texts = [f"{episode.subtitle}\n{episode.description}".strip()[:MAX_TEXT] for episode in show.episodes]
    cued = [_cued(episode.title, text, episode.people) for episode, text in zip(show.episodes, texts, strict=True)]
    namesakes = _namesakes(cued)
    is_feed = show.kind == "feed"  # A folder's name says nothing about who speaks.
    return {
        episode.episode_id: CastSource(
            title=episode.title,
            text=text,
            people=episode.people,
            show_title=show.title if is_feed else "",
            show_text=show.description[:MAX_TEXT],
            show_people=show.people,
            namesakes=tuple(sorted({found for mention in mentions for found in _wanted(mention, namesakes)})),
        )
        for episode, text, mentions in zip(show.episodes, texts, cued, strict=True)
    }


@lru_cache(maxsize=10_000)  # Each run of a backfill asks for all episodes of its show.
def _cued(title: str, text: str, people: tuple[PersonTag, ...]) -> tuple[Mention, ...]:
    mentions = title_mentions(title) + text_mentions(text)
    for tag in people:
        if tag.role in SPEAKING_ROLES:
            mentions += (Mention(run.text, "host" if "host" in tag.role else "guest") for run in runs(tag.name))
    return tuple(mention for mention in mentions if mention.cue in (*SPEAKING, "absent", "acts"))


def _namesakes(cued: list[tuple[Mention, ...]]) -> dict[str, list[Namesake]]:
    """The full names that speak or are away somewhere, by each word that may be their first name."""
    episode_counts = Counter(run for mentions in cued for run in {m.run for m in mentions if m.cue != "acts"})
    regular: dict[str, bool] = defaultdict(bool)
    for mention in (m for mentions in cued for m in mentions if " " in m.run and m.cue != "acts"):
        # "Tom Hanks talks about his book", once, is not the Tom who is in every other episode.
        fits = bool(mention.company) or episode_counts[mention.run.split()[0]] < REGULAR_EPISODES
        regular[mention.run] |= (
            mention.cue in ("host", "absent")
            or (mention.cue == "speaker" and fits)
            or episode_counts[mention.run] >= REGULAR_EPISODES
        )
    by_first_name: dict[str, list[Namesake]] = defaultdict(list)
    for run, is_regular in regular.items():
        for word in run.split()[:-1]:
            by_first_name[name_key(word)].append(Namesake(run, is_regular))
    # Among so many, a first name means nobody in particular.
    return {word: found for word, found in by_first_name.items() if len(found) <= _MAX_NAMESAKES}


def _wanted(mention: Mention, namesakes: dict[str, list[Namesake]]) -> list[Namesake]:
    first, *rest = mention.run.split()
    found = namesakes.get(name_key(first), [])
    if rest:
        return [n for n in found if mention.cue == "acts" and n.is_regular and n.run == mention.run]
    return [namesake for namesake in found if namesake.is_regular or mention.is_return]
