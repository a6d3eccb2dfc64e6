"""Each export, read back by a reader that is not ours, after a speaker's name and an entity were corrected."""

import io
import json
import re
from contextlib import nullcontext
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pyarrow.parquet as pq
import pytest
import srt
import webvtt
from markdown_it import MarkdownIt
from written_show import WrittenShow

from podfacts import PodfactsError, connect, load_graph
from podfacts.app.commands.export import export
from podfacts.core.archive import Archive
from podfacts.graph.entities.decisions import Renamed, record_decision
from podfacts.graph.exports import tables
from podfacts.graph.exports.transcripts import WRITERS, Script, Turn
from podfacts.graph.warehouse.queries import query

LINES = [
    "{}: I left o/Akme for l/Zürich, where the trams run on time and nobody ever has to wait for long at a stop!",
    "?: =SUM(A1) is what a spreadsheet wants!",
    "Bo Dale: Quite so. Good night.",
]


def paragraphs(text):
    return re.findall(r"^(?:\[[\d:]+\] )?([\w ]+?)(?: \([\d:]+\))?: (.*)", text, re.MULTILINE)


READERS = {
    "txt": lambda path: paragraphs(path.read_text("utf-8")),
    "md": lambda path: paragraphs(re.sub("<.*?>", "", MarkdownIt().render(path.read_text("utf-8")))),
    "srt": lambda path: [tuple(cue.content.split(": ", 1)) for cue in srt.parse(path.read_text("utf-8"))],
    "vtt": lambda path: [(cue.voice, cue.text) for cue in webvtt.read(path)],
    "podcast-json": lambda path: [
        (each["speaker"], each["body"]) for each in json.loads(path.read_bytes())["segments"]
    ],
}


@pytest.fixture(scope="module")
def corrected(tmp_path_factory):
    show = WrittenShow(Archive.open(tmp_path_factory.mktemp("exports")))
    show.write("one", *(line.format("Wrong Name") for line in LINES)).publish(embed=False)
    ((entity_id,),) = show.rows("SELECT entity_id FROM entities WHERE name = 'Akme'")
    record_decision(show.archive, Renamed("", entity_id, "Acme & Sons", "organisation"))
    return show.write("one", *(line.format("Ann Lee") for line in LINES)).publish(embed=False)


@pytest.fixture
def exported(corrected, tmp_path, monkeypatch):
    def exported(form, episode=None):
        monkeypatch.setenv("PODFACTS_HOME", str(corrected.archive.home))
        export(form, tmp_path, episode)
        assert not any(b"Wrong" in path.read_bytes() for path in tmp_path.iterdir())
        return next(tmp_path.iterdir())

    return exported


def spoken_words(lines):
    return [(speaker, word) for speaker, text in lines for word in text.split()]


@pytest.mark.parametrize("form", READERS)
def test_transcripts_hold_every_word_under_its_speaker(corrected, exported, form):
    turns = corrected.rows("SELECT coalesce(speaker, voice), text FROM turns ORDER BY start_s")
    assert spoken_words(READERS[form](exported(form, "One"))) == spoken_words(turns)
    assert turns[0][0] == "Ann Lee"


def test_rttm_holds_the_named_turns(exported):
    from pyannote.database.util import load_rttm

    (annotation,) = load_rttm(exported("rttm")).values()
    assert annotation.chart() == [("Ann_Lee", 22), ("SPEAKER_01", 6), ("Bo_Dale", 4)]


@pytest.mark.parametrize("form", ["graphml", "gexf", "json"])
def test_the_graph_keeps_its_nodes_edges_and_quotes(corrected, exported, form):
    readers = {"graphml": nx.read_graphml, "gexf": nx.read_gexf}
    read = readers.get(form, lambda path: nx.node_link_graph(json.loads(path.read_bytes())))
    path, graph = exported(form), load_graph(corrected.archive.home)
    assert dict(read(path).nodes(data="label")) == dict(graph.nodes(data="label"))
    assert {"Ann Lee", "Acme & Sons"} <= {label for _, label in graph.nodes(data="label")}
    assert sorted(read(path).edges(data="quote", default="")) == sorted(graph.edges(data="quote", default=""))
    if form != "json":
        edges = ElementTree.parse(path).findall(".//{*}edge")
        assert len({edge.get("id") for edge in edges}) == graph.number_of_edges()


def test_every_edge_says_where_it_comes_from_and_a_neighbourhood_is_part_of_the_whole(corrected):
    whole, near = (load_graph(corrected.archive.home, around=name, radius=2) for name in (None, "akme"))
    assert all({"episode_id", "date", "start_s"} <= edge.keys() for *_, edge in whole.edges(data=True))
    assert all("quote" in edge for *_, edge in whole.edges(data=True) if edge["predicate"] != "speaks_in")
    assert sorted(kind for _, kind in near.nodes(data="kind")) == ["fact", "organisation", "person", "place"]
    assert nx.utils.graphs_equal(near, nx.MultiDiGraph(whole.subgraph(near)))


def test_csv_keeps_its_rows_and_runs_no_formula(corrected, exported):
    folder = exported("csv").parent
    (first,), (formula,) = corrected.rows("SELECT quote FROM facts")
    assert list(pd.read_csv(folder / "facts.csv")["quote"]) == [first, f"'{formula}"]
    assert "Acme & Sons" in set(pd.read_csv(folder / "mentions_over_time.csv")["entity"])


def test_csv_files_hold_what_the_sql_command_prints(corrected, exported):
    for path in exported("csv").parent.iterdir():
        result, printed = query(corrected.archive, f"FROM {path.stem}"), io.StringIO()
        tables.write_csv(printed, result.columns, result.rows)
        assert sorted(path.read_text("utf-8").splitlines()) == sorted(f"\ufeff{printed.getvalue()}".splitlines())


def test_a_cue_ends_with_a_sentence_or_before_it_outgrows_two_lines_or_seven_seconds():
    def cues(words, word_s):
        turn = Turn("A", " ".join(words), [(word, at * word_s, (at + 1) * word_s) for at, word in enumerate(words)])
        return [len(cue.text.split()) for cue in Script("id", "T", [turn]).cues()]

    assert cues(["So.", "Ropes", "stretch?", "Yes"], 0.1) == [1, 2, 1]
    assert cues(["rope"] * 40, 0.1) == [17, 17, 6]  # 17 of them are 84 characters.
    assert cues(["rope"] * 8, 1) == [7, 1]


def test_parquet_keeps_every_table_and_view(corrected, exported):
    for path in exported("parquet").parent.iterdir():
        read = [tuple(row.values()) for row in pq.read_table(path).to_pylist()]
        assert sorted(read, key=repr) == sorted(corrected.rows(f"FROM {path.stem}"), key=repr)


def test_a_word_that_takes_no_time_still_gets_a_cue():
    subtitles = WRITERS["srt"](Script("id", "T", [Turn("A", "Yes.", [("Yes.", 4, 4)])]))
    assert [cue.content for cue in srt.sort_and_reindex(srt.parse(subtitles))] == ["A: Yes."]


def test_spoken_text_never_becomes_markup():
    text = "<script> [a](b) -->\n\nx"
    script = Script("id", "<b>T</b>", [Turn("A *B*", text, [(text, 0, 1)])])
    rendered = MarkdownIt().render(WRITERS["md"](script))
    assert not any(tag in rendered for tag in ("<script", "<a ", "<b>", "<em>"))
    assert [cue.raw_text for cue in webvtt.from_string(WRITERS["vtt"](script))] == [
        "<v A *B*>&lt;script&gt; [a](b) --&gt; x"
    ]


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_table_that_cannot_be_written_gets_one_line(corrected, tmp_path, monkeypatch, form):
    monkeypatch.setattr(tables, "replacing", lambda path: nullcontext(tmp_path / "gone" / path.name))
    with connect(corrected.archive.home) as database, pytest.raises(PodfactsError, match=r"Cannot write to .*gone"):
        list(tables.export_tables(database, form, tmp_path))
