"""People and topics: where they appear, and which others the facts tie them to."""

from ...graph.search.filters import TIES
from ...graph.search.spelling import pattern
from ...graph.warehouse.published import Published, Row

_NEIGHBOURS = f"""
    WITH shared AS (
        SELECT entity_id, count(DISTINCT fact_id) AS facts, min(fact_id) AS fact_id FROM ({TIES})
        WHERE entity_id != $id AND fact_id IN (SELECT fact_id FROM ({TIES}) WHERE entity_id = $id) GROUP BY entity_id),
    related AS (
        SELECT if(subject_id = $id, object_id, subject_id) AS entity_id, count(*) AS stated, min(fact_id) AS fact_id,
               {{'predicate': predicate, 'outward': subject_id IS NOT DISTINCT FROM $id}} AS relation
        FROM relations WHERE $id IN (subject_id, object_id)
        AND fact_id NOT IN (SELECT fact_id FROM facts WHERE recurring) GROUP BY entity_id, relation
        QUALIFY row_number() OVER (PARTITION BY entity_id ORDER BY stated DESC, relation) = 1)
    SELECT entity_id, name, kind, facts, relation, coalesce(related.fact_id, shared.fact_id) AS fact_id
    FROM shared JOIN entities USING (entity_id) LEFT JOIN related USING (entity_id)
    ORDER BY facts DESC, relation IS NULL, name, entity_id LIMIT $limit"""

_APPEARANCES = f"""
    WITH spoken AS (
        SELECT episode_id, sum(end_s - start_s) AS talk_s, min(start_s) AS start_s, mode(method) AS method
        FROM turns WHERE speaker_id = $id GROUP BY episode_id),
    named AS (SELECT episode_id, count(*) AS mentions, min(start_s) AS start_s FROM mentions
              WHERE entity_id = $id AND NOT recurring GROUP BY episode_id),
    stated AS (SELECT episode_id, count(*) AS facts FROM facts
               WHERE fact_id IN (SELECT fact_id FROM ({TIES}) WHERE entity_id = $id) GROUP BY episode_id)
    SELECT episode_id, title, published_at::DATE AS date, coalesce(talk_s, 0) AS talk_s, method,
           coalesce(mentions, 0) AS mentions, coalesce(facts, 0) AS facts,
           coalesce(spoken.start_s, named.start_s) AS start_s
    FROM spoken FULL JOIN named USING (episode_id) LEFT JOIN stated USING (episode_id) JOIN episodes USING (episode_id)
    ORDER BY published_at DESC, episode_id"""


def neighbours(published: Published, entity_id: str, limit: int) -> list[Row]:
    """Those that share the most facts with it, each with one such fact and the relation most often stated, if any."""
    return published.rows(_NEIGHBOURS, id=entity_id, limit=limit)


def appearances(published: Published, entity_id: str) -> list[Row]:
    return published.rows(_APPEARANCES, id=entity_id)


def people(published: Published, name: str = "") -> list[Row]:
    sql = """
        SELECT person_id, name, count(DISTINCT episode_id) AS episodes, coalesce(sum(talk_s), 0) AS talk_s,
               count(*) OVER (PARTITION BY name) > 1 AS has_namesake
        FROM people LEFT JOIN voices ON speaker_id = person_id WHERE regexp_matches(name, $name)
        GROUP BY person_id, name ORDER BY talk_s DESC, person_id"""
    return published.rows(sql, name=pattern(name))


def topics(published: Published, name: str, limit: int) -> list[Row]:
    """Entities that are only spoken of, the most often named first."""
    sql = """
        SELECT entity_id, name, kind, mentions FROM entities
        JOIN (SELECT entity_id, count(*) AS mentions FROM mentions WHERE NOT recurring GROUP BY entity_id)
        USING (entity_id) WHERE entity_id NOT IN (SELECT person_id FROM people)
          AND regexp_matches(concat_ws(' ', name, array_to_string(aliases, ' ')), $name)
        ORDER BY mentions DESC, name, entity_id LIMIT $limit"""
    return published.rows(sql, name=pattern(name), limit=limit)
