"""The archive as a networkx graph."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import PodfactsError
from ..core.names import name_key
from .warehouse.queries import connect

if TYPE_CHECKING:
    import networkx as nx

# An unnamed voice is a node of its own in each episode.
_FACTS = """
    SELECT f.fact_id, coalesce(f.speaker_id, f.episode_id || '/' || t.voice) AS speaker_node, f.episode_id,
           f.speaker, f.start_s, f.quote, f.statement, f.kind
    FROM facts f JOIN turns t USING (turn_id)"""
_NODES = (
    "SELECT entity_id, kind, name AS label, aliases FROM entities",
    """SELECT episode_id, 'episode' AS kind, title AS label, published_at
       FROM episodes SEMI JOIN voices USING (episode_id)""",
    "SELECT episode_id || '/' || voice, 'voice' AS kind, voice AS label FROM voices WHERE speaker IS NULL",
    "SELECT fact_id, 'fact' AS kind, statement AS label, kind AS fact_kind, quote FROM facts",
)
_PROVENANCE = "f.fact_id, f.episode_id, f.speaker, f.start_s, f.quote"
_EDGES = (
    """SELECT coalesce(speaker_id, episode_id || '/' || voice), episode_id, 'speaks_in' AS predicate,
              any_value(episode_id) AS episode_id, sum(talk_s) AS talk_s FROM voices GROUP BY 1, 2""",
    f"SELECT speaker_node, fact_id, 'said' AS predicate, {_PROVENANCE} FROM ({_FACTS}) f",
    f"""SELECT DISTINCT fact_id, entity_id, 'mentions' AS predicate, {_PROVENANCE}
        FROM mentions JOIN ({_FACTS}) f USING (fact_id)""",
    f"""SELECT if(subject_is_speaker, speaker_node, subject_id), if(object_is_speaker, speaker_node, object_id),
               predicate, {_PROVENANCE} FROM relations JOIN ({_FACTS}) f USING (fact_id)""",
)


def load_graph(home: str | Path | None = None, *, around: str | None = None, radius: int = 2) -> "nx.MultiDiGraph":
    """People, unnamed voices, entities, episodes and facts: all of them, or those near the name `around`.

    Nodes have `kind` and `label`. Edges have `predicate` and `episode_id`, and those that come from a fact
    also have `fact_id`, `speaker`, `quote` and `start_s`.
    """
    import networkx as nx

    graph = nx.MultiDiGraph()
    with connect(home) as database:
        for queries, ends, add in ((_NODES, 1, graph.add_node), (_EDGES, 2, graph.add_edge)):
            for sql in queries:
                cursor = database.execute(f"{sql} ORDER BY ALL")
                names = [column[0] for column in cursor.description][ends:]
                for row in cursor.fetchall():
                    if None not in row[:ends]:
                        values = zip(names, row[ends:], strict=True)
                        add(*row[:ends], **{name: value for name, value in values if value is not None})
    if around is None:
        return graph

    key = name_key(around)
    centres = [
        node
        for node, data in graph.nodes(data=True)
        if node == around or ("aliases" in data and key in map(name_key, [data["label"], *data["aliases"]]))
    ]
    if not centres:
        raise PodfactsError(f"No person or entity is called {around}.")
    near = nx.multi_source_dijkstra_path_length(graph.to_undirected(as_view=True), centres, cutoff=radius)
    return nx.MultiDiGraph(graph.subgraph(near))
