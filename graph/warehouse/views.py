"""The views of `podfacts.duckdb`, for the usual questions."""

from .tables import Selected, View

_SHOW = Selected("show", "s.title", "The show's title.")
_SECOND = "floor(f.start_s)::INT"

VIEWS = (
    View(
        "quotes",
        "Facts with their show, episode, date and time, ready to cite.",
        (
            Selected("speaker", "f.speaker", "Who says it. NULL unless named with confidence."),
            Selected("statement", "f.statement", "The quote, rewritten to stand alone."),
            Selected("quote", "f.quote", "The words as transcribed."),
            Selected("kind", "f.kind", "claim, opinion, prediction, recommendation or personal experience."),
            _SHOW,
            Selected("episode", "e.title", "The episode's title."),
            Selected("date", "e.published_at::DATE", "The day of publication, in UTC."),
            Selected(
                "time",
                f"printf('%d:%02d:%02d', {_SECOND} // 3600, {_SECOND} // 60 % 60, {_SECOND} % 60)",
                "When it is said, as H:MM:SS.",
            ),
            Selected("start_s", "f.start_s", "The same in seconds."),
            Selected("method", "t.method", "How the speaker was named."),
            Selected("verdict", "e.verdict", "How the episode's names compare with its feed."),
            Selected("link", "e.link", "The publisher's page for the episode."),
            Selected("fact_id", "f.fact_id", "The fact."),
            Selected("episode_id", "f.episode_id", "The episode."),
            Selected("speaker_id", "f.speaker_id", "The speaker's entity_id."),
            Selected("recurring", "f.recurring", "True for intros, adverts and other text that recurs."),
            Selected("repeat_of", "f.repeat_of", "The earliest fact that makes the same claim. NULL for that one."),
            Selected("score", "f.score", "From 0 to 1, how likely it is clear alone and worth keeping."),
            Selected(
                "url",
                f"'http://127.0.0.1:8000/episodes/' || f.episode_id || '?t=' || {_SECOND}",
                "Opens the episode at that second while `podfacts serve` runs. It holds no feed's address.",
            ),
        ),
        """FROM facts f JOIN turns t USING (turn_id)
           JOIN episodes e ON e.episode_id = f.episode_id JOIN shows s USING (show_id)""",
    ),
    View(
        "claims",
        "One row for each distinct claim, however often it was made. Recurring text is left out.",
        (
            Selected("fact_id", "coalesce(f.repeat_of, f.fact_id)", "The fact that made it first."),
            Selected("statement", "max(f.statement) FILTER (f.repeat_of IS NULL)", "That fact's statement."),
            Selected("times_said", "count(*)", "How many facts make it."),
            Selected("episodes", "count(DISTINCT f.episode_id)", "In how many episodes."),
            Selected("speakers", "list_sort(list_distinct(list(f.speaker)))", "The named people who made it."),
            Selected("first_said", "min(e.published_at)::DATE", "The earliest of those episodes' dates."),
            Selected("last_said", "max(e.published_at)::DATE", "The latest."),
        ),
        "FROM facts f JOIN episodes e USING (episode_id) WHERE NOT f.recurring GROUP BY 1",
    ),
    View(
        "talk_time",
        "Episodes and minutes of speech for each named person and show. Recurring text is left out.",
        (
            Selected("speaker", "t.speaker", "The person."),
            _SHOW,
            Selected("episodes", "count(DISTINCT t.episode_id)", "In how many of its episodes they speak."),
            Selected("minutes", "round(sum(t.end_s - t.start_s - coalesce(r.seconds, 0)) / 60, 1)", "For how long."),
            Selected("speaker_id", "t.speaker_id", "The person's entity_id."),
        ),
        """FROM turns t JOIN episodes USING (episode_id) JOIN shows s USING (show_id)
           LEFT JOIN (SELECT turn_id, sum(least(a.end_s, b.end_s) - greatest(a.start_s, b.start_s)) AS seconds
                      FROM turns a JOIN recurring b
                      ON a.episode_id = b.episode_id AND a.start_s < b.end_s AND b.start_s < a.end_s
                      GROUP BY turn_id) r USING (turn_id)
           WHERE t.speaker IS NOT NULL GROUP BY t.speaker, t.speaker_id, s.title, show_id""",
    ),
    View(
        "appears_with",
        "Each pair of named people who speak in one episode, both ways round.",
        (
            Selected("speaker", "a.speaker", "One person."),
            Selected("other", "b.speaker", "The other."),
            Selected("episodes", "count(DISTINCT episode_id)", "In how many episodes both speak."),
            Selected("first_date", "min(e.published_at)::DATE", "The earliest of them."),
            Selected("last_date", "max(e.published_at)::DATE", "The latest."),
            Selected("speaker_id", "a.speaker_id", "The one's entity_id."),
            Selected("other_id", "b.speaker_id", "The other's."),
        ),
        """FROM voices a JOIN voices b USING (episode_id) JOIN episodes e USING (episode_id)
           WHERE a.speaker_id != b.speaker_id GROUP BY a.speaker, b.speaker, a.speaker_id, b.speaker_id""",
    ),
    View(
        "mentions_over_time",
        "How often each entity is spoken of, by show and month. Recurring text is left out.",
        (
            Selected("entity", "n.name", "Its name."),
            Selected("kind", "n.kind", "person, organisation, place, product, work or topic."),
            _SHOW,
            Selected("month", "date_trunc('month', e.published_at)::DATE", "Its first day. NULL for undated episodes."),
            Selected("mentions", "count(*)", "How often it is named."),
            Selected("episodes", "count(DISTINCT m.episode_id)", "In how many episodes."),
            Selected("entity_id", "m.entity_id", "The entity."),
        ),
        """FROM mentions m JOIN entities n USING (entity_id) JOIN episodes e USING (episode_id)
           JOIN shows s USING (show_id) WHERE NOT m.recurring GROUP BY m.entity_id, show_id, 1, 2, 3, 4""",
    ),
)
