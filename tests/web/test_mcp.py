"""The MCP server, through the SDK's client."""

import asyncio

import pytest
from mcp import Client, StdioServerParameters
from support import PODFACTS, environment

from podfacts.app.mcp import sql
from podfacts.app.mcp.server import build_server


def session(server, use):
    async def run():
        async with Client(server) as client:
            return await use(client)

    return asyncio.run(run())


@pytest.fixture
def ask(archive, publish):
    """A tool's answer, or its error as text."""

    def ask(tool, **arguments):
        result = session(build_server(archive), lambda client: client.call_tool(tool, arguments))
        return result.content[0].text if result.is_error else result.structured_content

    return ask


def quoted(answer):
    return [each["quote"] for each in answer["results"]]


def test_the_command_offers_read_only_tools_over_stdio(archive, publish):
    async def use(client):
        return (await client.list_tools()).tools, await client.call_tool("search", {"text": "walrus"})

    command = StdioServerParameters(command=PODFACTS[0], args=[*PODFACTS[1:], "mcp"], env=environment(archive.home))
    tools, answer = session(command, use)
    assert {tool.name for tool in tools} == {"search", "statements", "transcript", "neighbours", "schema", "sql"}
    assert all(tool.annotations.read_only_hint for tool in tools)
    (hit,) = answer.structured_content["results"]
    cited = [hit[key] for key in ("speaker", "named_by", "quote", "episode", "date", "time")]
    assert cited == ["Ann Lee", "voice", "Then a walrus came.", "Late", "2026-03-02", "3:20"]


def test_a_suggestion_is_not_given_as_the_speaker(ask):
    (hit,) = ask("search", text="lake")["results"]
    assert (hit["speaker"], hit["named_by"], hit["unconfirmed_suggestion"]) == (None, None, "Joanna Lee")
    assert "Joanna" not in hit["citation"]
    assert quoted(ask("statements", person="Joanna Lee", topic="lake")) == []


def test_search_filters_and_says_when_there_is_more(ask):
    assert quoted(ask("search", text="rich", show="tides", speaker="ann", since="2026-02-01")) == ["I live in Zuerich."]
    assert ask("search", text="rich", limit=2)["truncated"]


def test_statements_find_a_topic_under_its_other_spellings(ask):
    assert quoted(ask("statements", person="Ann", topic="Zurich")) == ["I live in Zuerich."]
    assert quoted(ask("statements", person="joanna-lee")) == ["<i>Acme</i> left Zürich."]


def test_a_name_that_fits_several_or_nobody_is_refused(ask):
    assert "ann-lee (Ann Lee); joanna-lee (Joanna Lee)" in ask("statements", person="Lee")
    assert "No speaker is called Anna" in ask("statements", person="Anna")


def test_the_transcript_is_cut_to_the_time_asked_for(ask):
    assert quoted(ask("transcript", episode_id="late", time=12, seconds_around=9)) == [
        "I live in Zuerich.",
        "Zürich has a lake.",
        "Really, 100% (sure)?",
    ]
    assert quoted(ask("transcript", episode_id="late", time="3:22", seconds_around=2)) == ["Then a walrus came."]
    assert "no episode gone" in ask("transcript", episode_id="gone", time=0)


def test_neighbours_come_with_their_relation_and_a_quote(ask):
    ann, *others = ask("neighbours", name="zuerich")["neighbours"]
    assert ann["relation"] == {"subject": "Ann Lee", "predicate": "lives_in", "object": "Zürich"}
    assert ann["example"]["quote"] == "I live in Zuerich."
    assert [each["entity_id"] for each in others] == ["acme", "joanna-lee"]


def test_sql_reads_what_the_schema_describes(ask):
    assert "quotes" in ask("schema")["views"]
    answer = ask("sql", query="SELECT speaker, date, 1.5 AS share FROM quotes WHERE method = 'feed';")
    assert answer == {
        "columns": ["speaker", "date", "share"],
        "rows": [["Joanna Lee", "2026-01-05", 1.5]],
        "truncated": False,
    }


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("DELETE FROM facts", "one SELECT"),
        ("SELECT 1; SET enable_external_access = true", "one SELECT"),
        ("COPY facts TO '{folder}/copy.csv'", "one SELECT"),
        ("FROM read_text('{folder}/archive.json')", "disabled by configuration"),
        ("FROM glob('{folder}/*')", "disabled by configuration"),
        ("FROM read_csv('{address}')", "disabled by configuration"),
    ],
)
def test_sql_cannot_write_or_read_files_or_the_network(ask, archive, httpserver, query, cause):
    before = {path: path.read_bytes() for path in archive.home.rglob("*.*")}
    assert cause in ask("sql", query=query.format(folder=archive.home, address=httpserver.url_for("/rows.csv")))
    assert {path: path.read_bytes() for path in archive.home.rglob("*.*")} == before
    assert httpserver.log == []


def test_sql_is_bounded_in_rows_size_and_time(ask, monkeypatch):
    many, wide = ask("sql", query="FROM range(100000)"), ask("sql", query="SELECT repeat('a', 40000) FROM range(9)")
    assert [(len(answer["rows"]), answer["truncated"]) for answer in (many, wide)] == [(200, True), (2, True)]
    monkeypatch.setattr(sql, "LONGEST_S", 1)
    assert "stopped after 1 s" in ask("sql", query="SELECT sum(hash(range)) FROM range(1000000000000)")


def test_an_archive_with_nothing_published_says_what_to_do(ask, archive):
    archive.database.unlink()
    assert "podfacts ingest" in ask("search", text="anything")
