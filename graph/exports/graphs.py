"""The graph as GraphML, GEXF and node-link JSON."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.files import replacing

if TYPE_CHECKING:
    import networkx as nx

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def export_graph(graph: "nx.MultiDiGraph", form: str, folder: Path) -> Path:
    import networkx as nx

    path = folder / f"graph.{form}"
    with replacing(path) as scratch:
        if form == "json":
            scratch.write_text(json.dumps(nx.node_link_data(graph), ensure_ascii=False, default=str), "utf-8")
        else:
            (nx.write_graphml if form == "graphml" else nx.write_gexf)(_for_xml(graph), scratch)
    return path


def _for_xml(graph: "nx.MultiDiGraph") -> "nx.MultiDiGraph":
    """Both formats hold only numbers and text, and want every edge's id to be unique in the file."""
    plain = type(graph)()
    plain.add_nodes_from((node, _scalars(data)) for node, data in graph.nodes(data=True))
    for number, (source, target, data) in enumerate(graph.edges(data=True)):
        plain.add_edge(source, target, number, **_scalars(data))
    return plain


def _scalars(data: dict[str, object]) -> dict[str, object]:
    def text(value: object) -> str:
        return _NOT_IN_XML.sub("", "; ".join(value) if isinstance(value, list) else str(value))

    return {name: value if isinstance(value, float) else text(value) for name, value in data.items()}
