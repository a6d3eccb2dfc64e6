"""The Dagster UI and daemon as `podfacts ui` starts them, driven through the UI's own GraphQL calls."""

import socket
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest
from short_show import all_rows, statuses, wait_for
from support import PODFACTS, environment, result_times, rows

from podfacts.app.commands.ingest import add
from podfacts.assets.pipeline import UPSTREAM

pytestmark = pytest.mark.model

REPOSITORY = 'repositoryName: "__repository__", repositoryLocationName: "podfacts"'
BACKFILL = """mutation($parameters: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $parameters) { __typename } }"""
POLL = (
    f'mutation {{ launchRun(executionParams: {{selector: {{jobName: "poll_feeds", {REPOSITORY}}}}}) {{ __typename }} }}'
)
SCHEDULE = f"""{{ schedulesOrError(repositorySelector: {{{REPOSITORY}}}) {{
    ... on Schedules {{ results {{ pipelineName scheduleState {{ status }} }} }} }} }}"""
RUNS = "query($status: RunStatus!) { runsOrError(filter: {statuses: [$status]}) { ... on Runs { results { id } } } }"
CANCEL = "mutation($id: String!) { terminateRun(runId: $id) { __typename } }"


@contextmanager
def ui(home):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def ask(query, **variables):
        request = {"query": query, "variables": variables}
        (answer,) = client.post(f"http://127.0.0.1:{port}/graphql", json=request).json()["data"].values()
        return answer

    def asset_names():
        with suppress(httpx.TransportError):
            return {node["assetKey"]["path"][0] for node in ask("{ assetNodes { assetKey { path } } }")}

    process = psutil.Popen([*PODFACTS, "ui", "--port", str(port)], env=environment(home), cwd=home)
    try:
        with httpx.Client(timeout=60) as client:
            wait_for(asset_names, set(UPSTREAM))
            yield ask, process
    finally:
        family = process.children(recursive=True)
        process.terminate()
        process.wait(120)
    assert psutil.wait_procs(family, timeout=60)[1] == []


def test_a_backfill_outlives_a_dead_link_a_kill_and_a_cancellation_and_a_poll_takes_what_is_left(
    undisturbed, show, home
):
    show.listed, show.missing = ["first", "second"], {"first"}
    add([show.feed])
    everything = {
        "assetSelection": [{"path": [name]} for name in UPSTREAM],
        "partitionNames": [key for (key,) in rows(home, "SELECT episode_id FROM episodes")],
    }
    with ui(home) as (ask, process):
        assert ask(SCHEDULE)["results"] == [{"pipelineName": "poll_feeds", "scheduleState": {"status": "RUNNING"}}]
        show.stalled = {"second"}
        assert ask(BACKFILL, parameters=everything) == {"__typename": "LaunchBackfillSuccess"}
        wait_for(lambda: show.requests["second"], 1)
        (runner,) = [each for each in process.children(recursive=True) if "launcher" in each.cmdline()[-1]]
        runner.kill()
        show.stalled = set()
        wait_for(lambda: statuses(home), {"first": "failed", "second": "done"})
        assert "404" in rows(home, "SELECT error FROM episodes WHERE guid = 'first'")[0][0]
        heard = {path: time for path, time in result_times(home).items() if path.stem == "transcript"}

        show.listed, show.missing, show.stalled = ["first", "second", "third"], set(), {"third"}
        ask(POLL)
        wait_for(lambda: show.requests["third"], 1)
        (run,) = ask(RUNS, status="STARTED")["results"]
        assert ask(CANCEL, id=run["id"]) == {"__typename": "TerminateRunSuccess"}
        wait_for(lambda: run in ask(RUNS, status="CANCELED")["results"])
        show.stalled = set()
        ask(POLL)
        wait_for(lambda: set(statuses(home).values()), {"done"})
        wait_for(lambda: all_rows(home), undisturbed)
    assert heard.items() <= result_times(home).items()
