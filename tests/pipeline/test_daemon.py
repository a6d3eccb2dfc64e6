"""The Dagster UI and daemon as `podfacts ui` starts them, driven through the UI's own GraphQL calls."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from support import DEMO, PODFACTS, SMALL_MODELS, environment, podfacts, rows
from werkzeug import Response

from podfacts.assets.pipeline import UPSTREAM

pytestmark = pytest.mark.model

SETTINGS = SMALL_MODELS | {"PODFACTS_LLM": "none", "PODFACTS_NER_MODEL": "none"}
DEAD_ITEM = """<item><title>Lost</title><guid>lost</guid><pubDate>Mon, 28 Sep 2026 09:00:00 +0000</pubDate>
<enclosure url="lost.opus" type="audio/ogg"/></item></channel>"""
BACKFILL = """mutation($parameters: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $parameters) { __typename } }"""
EPISODES = """SELECT guid, status, verdict, count(DISTINCT speaker) FROM episodes LEFT JOIN turns USING (episode_id)
              GROUP BY ALL ORDER BY 1"""


def wait_for(observe, expected, seconds=480):
    deadline = time.monotonic() + seconds
    while (seen := observe()) != expected and time.monotonic() < deadline:
        time.sleep(2)
    assert seen == expected


@contextmanager
def ui(home, **settings):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def ask(query, **variables):
        return httpx.post(f"http://127.0.0.1:{port}/graphql", json={"query": query, "variables": variables}, timeout=60)

    def asset_names():
        with suppress(httpx.TransportError):
            nodes = ask("{ assetNodes { assetKey { path } } }").json()["data"]["assetNodes"]
            return {node["assetKey"]["path"][0] for node in nodes}

    process = subprocess.Popen([*PODFACTS, "ui", "--port", str(port)], env=environment(home, **settings), cwd=home)
    try:
        wait_for(asset_names, set(UPSTREAM))
        yield ask
    finally:
        process.terminate()
        process.wait(120)


def test_a_backfill_with_a_dead_link_publishes_the_rest_and_the_schedule_takes_a_new_episode(tmp_path, httpserver):
    whole = (DEMO / "feed.xml").read_text().replace("</channel>", DEAD_ITEM)
    feed = [whole[: whole.index("<item>")] + whole[whole.index("</item>") + len("</item>") :]]
    httpserver.expect_request("/feed.xml").respond_with_handler(lambda _: Response(feed[0], mimetype="text/xml"))
    httpserver.expect_request("/lost.opus").respond_with_data("", 404)
    for file in DEMO.glob("*.opus"):
        httpserver.expect_request(f"/{file.name}").respond_with_data(file.read_bytes(), mimetype="audio/ogg")
    podfacts(tmp_path, "add", httpserver.url_for("/feed.xml"))

    with ui(tmp_path, **SETTINGS) as ask:
        everything = {
            "assetSelection": [{"path": [name]} for name in UPSTREAM],
            "partitionNames": [key for (key,) in rows(tmp_path, "SELECT episode_id FROM episodes")],
        }
        assert "LaunchBackfillSuccess" in ask(BACKFILL, parameters=everything).text
        backfilled = [
            ("cables", "done", "verified", 3),
            ("lighthouses", "done", "verified", 2),
            ("lost", "failed", None, 0),
        ]
        wait_for(lambda: rows(tmp_path, EPISODES), backfilled)

    feed[0] = whole
    with ui(tmp_path, **SETTINGS, PODFACTS_SCHEDULE="* * * * *"):
        wait_for(lambda: rows(tmp_path, EPISODES), [*backfilled, ("repairs", "done", "verified", 2)])
    assert "404" in rows(tmp_path, "SELECT error FROM episodes WHERE guid = 'lost'")[0][0]
