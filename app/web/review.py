"""The questions that wait for an answer, and the clips to answer them by."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ...graph.warehouse.published import Published, Row
from .links import Links, VoiceKey

_CLIPS = 3
_CLIP_S = 8

_UNNAMED = """
    SELECT episode_id, voice, suggested_speaker, method, talk_s, title AS episode, dispute
    FROM voices JOIN episodes USING (episode_id)
    LEFT JOIN (SELECT episode_id, voice, min(reason) AS dispute FROM findings
               WHERE severity = 'discrepancy' GROUP BY ALL) USING (episode_id, voice)
    WHERE speaker IS NULL ORDER BY talk_s DESC, episode_id, voice"""


@dataclass(frozen=True)
class Question:
    voices: tuple[Row, ...]  # The one asked about, then those that sound the same.

    @property
    def lead(self) -> Row:
        return self.voices[0]

    @property
    def talk_s(self) -> float:
        return sum(voice["talk_s"] for voice in self.voices)

    @property
    def keys(self) -> list[VoiceKey]:
        return [(voice["episode_id"], voice["voice"]) for voice in self.voices]

    @property
    def episode_ids(self) -> list[str]:
        return sorted({voice["episode_id"] for voice in self.voices})


def questions(published: Published, links: Links, answered: Collection[VoiceKey]) -> list[Question]:
    """The one whose answer would name the most speech comes first."""
    groups: dict[object, list[Row]] = defaultdict(list)
    for voice in published.rows(_UNNAMED):
        key = voice["episode_id"], voice["voice"]
        # A dispute is with one episode's feed, so only an answer about that episode ends it.
        groups[key if voice["dispute"] else links.get(key, key)].append(voice)
    asked = (
        Question(tuple(sorted(voices, key=lambda voice: not voice["suggested_speaker"]))) for voices in groups.values()
    )
    waiting = (question for question in asked if not any(key in answered for key in question.keys))
    return sorted(waiting, key=lambda question: -question.talk_s)


def own_clips(published: Published, question: Question) -> list[Row]:
    """The first is always of the voice that the answer is recorded for."""
    voices = ["/".join(key) for key in question.keys[:_CLIPS]]
    place = "list_position($voices, episode_id || '/' || voice)"
    return _clips(published, "speaker IS NULL", place, voices=voices)


def known_clips(published: Published, name: str) -> list[Row]:
    """Of the person of that name, where their name is surest. None for namesakes, since either could be meant."""
    condition = "speaker = $name AND method != 'feed' AND (SELECT count(*) FROM people WHERE name = $name) < 2"
    return _clips(published, condition, "-confidence", name=name)


def candidates(published: Published, episode_ids: Sequence[str]) -> list[str]:
    """Those whom the feed lists for these episodes, and no voice there is named after."""
    sql = """
        SELECT name FROM feed_cast c ANTI JOIN voices v ON v.episode_id = c.episode_id AND speaker = name
        WHERE role = 'speaks' AND list_contains($ids, c.episode_id) GROUP BY name ORDER BY count(*) DESC, name"""
    return [row["name"] for row in published.rows(sql, ids=list(episode_ids))]


def _clips(published: Published, condition: str, preference: str, **parameters: object) -> list[Row]:
    """From the start of long turns, in different episodes where there are several. Near ties are a last resort."""
    sql = f"""
        WITH chosen AS (
            SELECT episode_id, voice, {preference} AS preference FROM voices
            WHERE {condition} AND preference NOT NULL ORDER BY preference, talk_s DESC, episode_id LIMIT {_CLIPS})
        SELECT episode_id, title AS episode, start_s, least(end_s, start_s + {_CLIP_S}) AS stop_s, text
        FROM turns JOIN chosen USING (episode_id, voice) JOIN episodes USING (episode_id)
        QUALIFY near_tie = bool_and(near_tie) OVER (PARTITION BY episode_id, voice)
        ORDER BY row_number() OVER (PARTITION BY episode_id, voice ORDER BY near_tie, start_s - end_s, start_s),
                 preference, episode_id
        LIMIT {_CLIPS}"""
    return published.rows(sql, **parameters)
