"""Each export, read back by a reader that is not ours."""

import json

import networkx as nx
import pandas as pd
import pytest
import srt
import webvtt
from markdown_it import MarkdownIt
from pyannote.database.util import load_rttm
from support import podfacts, rows

from podfacts import load_graph
from podfacts.graph.exports.transcripts import WRITERS, Line, Script

READERS = {
    "srt": lambda path: [tuple(cue.content.split(": ", 1)) for cue in srt.parse(path.read_text("utf-8"))],
    "vtt": lambda path: [(cue.voice, cue.text) for cue in webvtt.read(path)],
    "podcast-json": lambda path: [
        (each["speaker"], each["body"]) for each in json.loads(path.read_bytes())["segments"]
    ],
}


def spoken_words(lines):
    return [(speaker, word) for speaker, text in lines for word in text.split()]


@pytest.mark.model
@pytest.mark.parametrize("form", READERS)
def test_subtitles_hold_every_word_under_its_speaker(demo, tmp_path, form):
    podfacts(demo, "export", form, tmp_path, "--episode", "cables")
    turns = rows(
        demo,
        """SELECT coalesce(speaker, 'UNCERTAIN'), text FROM turns JOIN episodes USING (episode_id)
           WHERE guid = 'cables' ORDER BY start_s""",
    )
    (path,) = tmp_path.iterdir()
    assert spoken_words(READERS[form](path)) == spoken_words(turns)


@pytest.mark.model
def test_rttm_holds_the_named_turns(demo, tmp_path):
    podfacts(demo, "export", "rttm", tmp_path, "--episode", "Lighthouses")
    (annotation,) = load_rttm(next(tmp_path.iterdir())).values()
    assert {"Nora_Bennett", "Tom_Fletcher"} <= set(annotation.labels())


@pytest.mark.model
@pytest.mark.parametrize("form", ["graphml", "gexf", "json"])
def test_the_graph_keeps_its_nodes_edges_and_quotes(demo, tmp_path, form):
    podfacts(demo, "export", form, tmp_path)
    readers = {"graphml": nx.read_graphml, "gexf": nx.read_gexf}
    read = readers.get(form, lambda path: nx.node_link_graph(json.loads(path.read_bytes())))
    exported, graph = read(tmp_path / f"graph.{form}"), load_graph(demo)
    assert dict(exported.nodes(data="label")) == dict(graph.nodes(data="label"))
    assert sorted(exported.edges(data="quote", default="")) == sorted(graph.edges(data="quote", default=""))


@pytest.mark.model
def test_tables_keep_their_rows(demo, tmp_path):
    for form in ("csv", "parquet"):
        podfacts(demo, "export", form, tmp_path)
    quotes = [quote for (quote,) in rows(demo, "SELECT quote FROM facts")]
    assert list(pd.read_csv(tmp_path / "facts.csv")["quote"]) == quotes
    assert rows(demo, "SELECT list(quote) FROM read_parquet(?)", str(tmp_path / "facts.parquet")) == [(quotes,)]


def test_spoken_text_never_becomes_markup():
    script = Script("id", "<b>T</b>", [[Line(0, 1, "A *B*", "<script> [a](b) -->\n\nx")]])
    rendered = MarkdownIt().render(WRITERS["md"](script))
    assert not any(tag in rendered for tag in ("<script", "<a ", "<b>", "<em>"))
    assert [cue.raw_text for cue in webvtt.from_string(WRITERS["vtt"](script))] == [
        "<v A *B*>&lt;script&gt; [a](b) --&gt; x"
    ]
