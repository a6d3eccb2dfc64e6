"""Marking text that recurs across episodes. Only the shingles that came or went are looked up."""

from ..shingles import SHINGLE_WORDS
from .draft import Draft

_EPISODES = 3  # Twice may be a rerun or a quotation.
_FEWEST_WORDS = 12  # Any talk shares stock phrases with other talk.
_LONGEST_GAP = 8  # Words. It bridges one that was misheard, or changes from week to week.
_SLACK_S = 1  # The sampled shingles miss two words at either end, on average.

_ECHOES = f"""
    CREATE TEMP TABLE touched AS SELECT hash FROM new_shingles
        UNION SELECT hash FROM internal.echoes WHERE episode_id IN (FROM rewritten_shingles);
    DELETE FROM internal.echoes WHERE episode_id IN (FROM rewritten_shingles);
    -- An intro that recurs in the other episodes anyway changes nothing for them.
    CREATE TEMP TABLE settled AS SELECT hash FROM internal.echoes SEMI JOIN touched USING (hash)
        GROUP BY hash HAVING count(DISTINCT episode_id) >= {_EPISODES};
    DELETE FROM touched WHERE hash IN (FROM settled);
    -- Most are nowhere else, which their hashes alone tell.
    CREATE TEMP TABLE frequent AS SELECT rowid AS row FROM internal.shingles SEMI JOIN touched USING (hash)
        QUALIFY count(*) OVER (PARTITION BY hash) >= {_EPISODES};
    CREATE TEMP TABLE found AS FROM internal.shingles s SEMI JOIN frequent ON s.rowid = frequent.row;
    DELETE FROM found WHERE hash IN (
        SELECT hash FROM found GROUP BY hash HAVING count(DISTINCT episode_id) < {_EPISODES});
    INSERT INTO echoing SELECT episode_id FROM found
        UNION SELECT episode_id FROM internal.echoes SEMI JOIN touched USING (hash);
    DELETE FROM internal.echoes WHERE hash IN (FROM touched);
    INSERT INTO internal.echoes FROM found UNION ALL FROM new_shingles SEMI JOIN settled USING (hash)"""

_STRETCHES = f"""
    DELETE FROM recurring WHERE episode_id IN (FROM echoing);
    INSERT INTO recurring
    WITH steps AS (
        SELECT *, position - lag(position) OVER (PARTITION BY episode_id ORDER BY position) AS step
        FROM internal.echoes WHERE episode_id IN (FROM echoing)),
    numbered AS (
        SELECT *, count(*) FILTER (step > {SHINGLE_WORDS + _LONGEST_GAP})
                  OVER (PARTITION BY episode_id ORDER BY position) AS stretch FROM steps)
    SELECT episode_id, greatest(0, min(start_s) - {_SLACK_S}), max(end_s) + {_SLACK_S}
    FROM numbered GROUP BY episode_id, stretch
    HAVING max(position) - min(position) + {SHINGLE_WORDS} >= {_FEWEST_WORDS} ORDER BY ALL"""

# Where its middle lies in a stretch.
_MARKS = """
    UPDATE {table} t SET recurring = marks.recurring FROM (
        SELECT s.rowid AS row, count(r.episode_id) > 0 AS recurring FROM {table} s LEFT JOIN recurring r
        ON s.episode_id = r.episode_id AND (s.start_s + s.end_s) / 2 BETWEEN r.start_s AND r.end_s
        WHERE s.episode_id IN (FROM echoing)
        GROUP BY s.rowid, s.recurring HAVING s.recurring != (count(r.episode_id) > 0)
    ) marks WHERE t.rowid = marks.row"""


def update_recurrence(draft: Draft) -> None:
    draft.run("CREATE TEMP TABLE echoing AS FROM changed")
    if draft.run("FROM rewritten_shingles LIMIT 1"):
        draft.run(_ECHOES)
        draft.run(_STRETCHES)
    for table in ("facts", "mentions"):
        draft.run(_MARKS.format(table=table))
