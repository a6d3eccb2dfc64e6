"""Linking each fact to the earliest that makes the same claim. Only new claims are compared with the rest."""

from ..claims import is_same_claim
from .draft import Draft

_CANDIDATES = """
    WITH new AS (SELECT DISTINCT form, unnest(keys) AS key FROM new_claims),
    near AS (
        SELECT DISTINCT new.form, old.form AS other
        FROM (SELECT form, unnest(keys) AS key FROM internal.claims) old JOIN new USING (key)
        WHERE old.form != new.form)
    SELECT form, other FROM near ANTI JOIN internal.paraphrases USING (form, other)"""

# The facts that share their claim with another, in the order in which they were said.
_SAYINGS = """
    CREATE TEMP TABLE sayings AS
    SELECT fact_id, form,
           row_number() OVER (ORDER BY recurring NULLS FIRST, published_at, c.episode_id, c.start_s, fact_id) AS place
    FROM (FROM internal.claims WHERE form IN (SELECT form FROM internal.claims GROUP BY form HAVING count(*) > 1
                                              UNION SELECT form FROM internal.paraphrases)) c
    JOIN episodes USING (episode_id) LEFT JOIN (SELECT fact_id, recurring FROM facts WHERE recurring) USING (fact_id);
    CREATE TEMP TABLE firsts AS SELECT form, min(place) AS place FROM sayings GROUP BY form"""

_EARLIER = """
    SELECT a.place, min(b.place) FROM internal.paraphrases p
    JOIN firsts a USING (form) JOIN firsts b ON b.form = p.other WHERE b.place < a.place GROUP BY 1 ORDER BY 1"""

_LINKS = """
    CREATE TEMP TABLE repeats AS
    SELECT s.fact_id, earliest.fact_id AS repeat_of
    FROM sayings s JOIN firsts f USING (form) LEFT JOIN origins o ON o.place = f.place
    JOIN sayings earliest ON earliest.place = coalesce(o.origin, f.place) WHERE earliest.place != s.place;
    UPDATE facts SET repeat_of = NULL WHERE repeat_of NOT NULL AND fact_id NOT IN (SELECT fact_id FROM repeats);
    UPDATE facts f SET repeat_of = r.repeat_of FROM repeats r
    WHERE f.fact_id = r.fact_id AND f.repeat_of IS DISTINCT FROM r.repeat_of"""


def update_repeats(draft: Draft) -> None:
    """After `update_recurrence`, so that an advert is never the origin of what someone says in earnest."""
    if draft.run("FROM new_claims LIMIT 1"):
        _add_paraphrases(draft)
    draft.run(_SAYINGS)
    origins: dict[int, int] = {}
    for place, earlier in draft.run(_EARLIER):
        origins[place] = origins.get(earlier) or earlier
    draft.stage("origins", "place BIGINT, origin BIGINT", ({"place": a, "origin": b} for a, b in origins.items()))
    draft.run(_LINKS)


def _add_paraphrases(draft: Draft) -> None:
    draft.run(f"CREATE TEMP TABLE candidates AS {_CANDIDATES}")
    compared = draft.run("""
        SELECT DISTINCT ON (form) form, stems, code FROM internal.claims
        WHERE form IN (SELECT unnest([form, other]) FROM candidates)""")
    stems, codes = {form: text.split() for form, text, _ in compared}, {form: code for form, _, code in compared}
    pairs = {
        pair
        for form, other in draft.run("FROM candidates")
        if is_same_claim(stems[form], stems[other], (codes[form], codes[other]))
        for pair in ((form, other), (other, form))
    }
    draft.insert("internal.paraphrases", ({"form": form, "other": other} for form, other in sorted(pairs)))
