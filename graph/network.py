"""The archive as a networkx graph."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.archive import Archive
from ..core.errors import PodfactsError
from ..core.names import name_key
from .search.naming import entities_called
from .warehouse.published import Published, Row, open_published

if TYPE_CHECKING:
    import networkx as nx

# An unnamed voice is a node of its own in each episode.
_FACTS = """
    CREATE TEMP TABLE said AS
    SELECT f.*, coalesce(f.speaker_id, f.episode_id || '/' || t.voice) AS speaker_node, published_at::DATE AS date
    FROM facts f JOIN turns t USING (turn_id) JOIN episodes e ON e.episode_id = f.episode_id WHERE NOT f.recurring"""
_NODES = (
    "SELECT entity_id AS node, kind, name AS label, aliases FROM entities",
    """SELECT episode_id AS node, 'episode' AS kind, title AS label, published_at
       FROM episodes SEMI JOIN voices USING (episode_id)""",
    "SELECT episode_id || '/' || voice AS node, 'voice' AS kind, voice AS label FROM voices WHERE speaker IS NULL",
    "SELECT fact_id AS node, 'fact' AS kind, statement AS label, kind AS fact_kind, quote FROM said",
)
_PROVENANCE = "f.fact_id, f.episode_id, f.date, f.speaker, f.start_s, f.quote"
_EDGES = (
    """SELECT coalesce(speaker_id, episode_id || '/' || voice) AS source, episode_id AS target,
              'speaks_in' AS predicate, episode_id, published_at::DATE AS date, speaker, start_s,
              sum(talk_s) OVER speaking AS talk_s, method
       FROM voices JOIN episodes USING (episode_id)
       JOIN (SELECT episode_id, voice, min(start_s) AS start_s FROM turns GROUP BY ALL) USING (episode_id, voice)
       WINDOW speaking AS (PARTITION BY episode_id, coalesce(speaker_id, voice))
       QUALIFY row_number() OVER (speaking ORDER BY start_s, voice) = 1""",
    f"SELECT speaker_node AS source, fact_id AS target, 'said' AS predicate, {_PROVENANCE} FROM said f",
    f"""SELECT fact_id AS source, repeat_of AS target, 'repeats' AS predicate, {_PROVENANCE} FROM said f""",
    f"""SELECT DISTINCT fact_id AS source, entity_id AS target, 'mentions' AS predicate, {_PROVENANCE}
        FROM mentions JOIN said f USING (fact_id)""",
    f"""SELECT if(subject_is_speaker, speaker_node, subject_id) AS source,
               if(object_is_speaker, speaker_node, object_id) AS target, predicate, {_PROVENANCE}
        FROM relations JOIN said f USING (fact_id)""",
)


def load_graph(home: str | Path | None = None, *, around: str | None = None, radius: int = 2) -> "nx.MultiDiGraph":
    """People, unnamed voices, entities, episodes and facts: all of them, or those near the name or id `around`.

    Nodes have `kind` and `label`. Edges have `predicate`, `episode_id` and `start_s`, and where known `date` and
    `speaker`. Those that come from a fact also have `fact_id` and `quote`. Recurring text is left out.
    """
    import networkx as nx

    graph = nx.MultiDiGraph()
    with open_published(Archive.open(home, create=False)) as published:
        published.connection.execute(_FACTS)
        published.connection.execute(f"CREATE TEMP TABLE nodes AS {_union('node', _NODES)}")
        if around is not None:
            _keep_near(published, around, radius)
        for sql in _NODES:
            for node in published.rows(f"FROM ({sql}) SEMI JOIN nodes USING (node) ORDER BY ALL"):
                graph.add_node(node.pop("node"), **_known(node))
        for sql in _EDGES:
            for edge in published.rows(
                f"FROM ({sql}) WHERE source IN (FROM nodes) AND target IN (FROM nodes) ORDER BY ALL"
            ):
                graph.add_edge(edge.pop("source"), edge.pop("target"), **_known(edge))
    return graph


def _keep_near(published: Published, name: str, radius: int) -> None:
    centres = _centres(published, name)
    if not centres:
        raise PodfactsError(f"No person or entity is called {name}.")
    run = published.connection.execute
    run(f"CREATE TEMP TABLE steps AS {_union('source, target', _EDGES)}")
    run("DELETE FROM nodes WHERE NOT list_contains(?, node)", [centres])
    for _ in range(radius):
        added = run("""
            INSERT INTO nodes SELECT unnest([source, target]) FROM steps
            WHERE (source IN (FROM nodes) OR target IN (FROM nodes)) AND source NOT NULL AND target NOT NULL
            EXCEPT FROM nodes""").fetchall()
        if added == [(0,)]:
            return


def _centres(published: Published, name: str) -> list[str]:
    if published.rows("FROM nodes WHERE node = $name", name=name):
        return [name]
    # Failing the name as it is written, without titles and punctuation.
    return entities_called(published, name) or [
        entity["entity_id"]
        for entity in published.rows("FROM entities")
        if name_key(name) in map(name_key, [entity["name"], *entity["aliases"]])
    ]


def _union(columns: str, queries: tuple[str, ...]) -> str:
    return " UNION ALL ".join(f"SELECT {columns} FROM ({sql})" for sql in queries)


def _known(row: Row) -> Row:
    return {name: value for name, value in row.items() if value is not None}
