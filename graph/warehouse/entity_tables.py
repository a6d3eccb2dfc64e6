"""Bringing people, entities and the ids in mentions and relations up to date, for the blocks of names that changed."""

from collections.abc import Mapping, Sequence

from ..entities.decisions import Decision, decided_ids, split_episodes
from ..entities.resolution import entities_of, link_senses
from ..entities.senses import Sense, person_block
from .draft import Draft
from .index_rows import number_for

# Whatever the user has decided on is always taken, since a merge may join any two blocks.
_TOUCHED = """
    INSERT INTO blocks SELECT block FROM new_senses UNION SELECT block FROM old_senses
    UNION SELECT block FROM internal.senses WHERE decided OR entity_id IN (FROM decided_ids);
    CREATE TEMP TABLE touched_senses AS
    SELECT rowid AS row, sense, if(is_lone OR episode_id IN (FROM split_episodes), episode_id, '') AS scope, mentions,
           entity_id, decided
    FROM internal.senses WHERE block IN (FROM blocks)"""

_POOLED = """
    SELECT sense, name, full_name, kind, in_cast, scope, total
    FROM (SELECT sense, scope, sum(mentions) AS total, min(row) AS row FROM touched_senses GROUP BY sense, scope) pooled
    JOIN (SELECT rowid AS row, name, full_name, kind, in_cast FROM internal.senses) USING (row) ORDER BY sense, scope"""

_RELINK = """
    CREATE TEMP TABLE relinked AS
    SELECT row, l.entity_id, l.decided FROM touched_senses t JOIN links l USING (sense, scope)
    WHERE t.entity_id IS DISTINCT FROM l.entity_id OR t.decided IS DISTINCT FROM l.decided;
    UPDATE internal.senses s SET entity_id = r.entity_id, decided = r.decided FROM relinked r WHERE s.rowid = r.row;
    CREATE TEMP TABLE named AS
    SELECT episode_id, name, entity_id FROM internal.senses WHERE episode_id IN (FROM changed)
    UNION SELECT episode_id, name, entity_id FROM internal.senses WHERE rowid IN (SELECT row FROM relinked)"""

_ENTITIES = """
    DELETE FROM entities WHERE entity_id IN (
        SELECT entity_id FROM (FROM entities WHERE entity_id IN (FROM affected) EXCEPT FROM resolved));
    INSERT INTO entities FROM resolved ANTI JOIN entities USING (entity_id) ORDER BY entity_id"""


def update_entities(draft: Draft, people: Mapping[str, str], decisions: Sequence[Decision]) -> None:
    changed_people = people.items() ^ set(draft.run("SELECT person_id, name FROM people"))
    if changed_people:
        draft.run("DELETE FROM people")
        draft.insert("people", ({"person_id": key, "name": name} for key, name in people.items()))
    draft.stage_values("blocks", "BIGINT", (number_for(person_block(name)) for _, name in changed_people))
    draft.stage_values("decided_ids", "VARCHAR", decided_ids(decisions))
    draft.stage_values("split_episodes", "VARCHAR", split_episodes(decisions))
    draft.run(_TOUCHED)

    pooled = draft.run(_POOLED)
    links = link_senses([Sense(*row[1:]) for row in pooled], people, decisions)
    draft.stage(
        "links",
        "sense BIGINT, scope VARCHAR, entity_id VARCHAR, decided BOOLEAN",
        (
            {"sense": row[0], "scope": link.sense.episode_id, "entity_id": link.entity_id, "decided": link.decided}
            for row, link in zip(pooled, links, strict=True)
        ),
    )
    former = draft.run("SELECT entity_id FROM touched_senses UNION SELECT entity_id FROM old_senses")
    affected = {key for key, *_ in (*former, *changed_people) if key} | {link.entity_id for link in links}
    draft.stage_values("affected", "VARCHAR", affected)
    entities = entities_of(links, {key: people[key] for key in affected & people.keys()}, decisions)
    draft.stage("resolved", "entity_id VARCHAR, name VARCHAR, kind VARCHAR, aliases VARCHAR[]", entities)
    draft.run(_ENTITIES)

    draft.run(_RELINK)
    for table, name, target, condition in (
        ("mentions", "name", "entity_id", "true"),
        ("relations", "subject", "subject_id", "NOT subject_is_speaker"),
        ("relations", "object", "object_id", "NOT object_is_speaker"),
    ):
        draft.run(f"""
            UPDATE {table} t SET {target} = named.entity_id FROM named
            WHERE t.episode_id = named.episode_id AND t.{name} = named.name AND {condition}
              AND t.episode_id IN (SELECT episode_id FROM named)
              AND t.{target} IS DISTINCT FROM named.entity_id""")
