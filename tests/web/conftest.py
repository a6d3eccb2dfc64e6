import os
import shutil
import subprocess
from contextlib import ExitStack

import duckdb
import pytest
from starlette.testclient import TestClient
from support import PODFACTS, environment

from podfacts.app.web.site import build_site
from podfacts.graph.warehouse.draft import Draft
from podfacts.graph.warehouse.index_rows import IndexRows
from podfacts.graph.warehouse.layout import statements
from podfacts.graph.warehouse.published import Published

# A word a second. In "late" a long turn, a suggestion and a near tie; in "early" markup, an unsafe link and a dispute.
ROWS = """
    INSERT INTO shows VALUES ('tides', 'Tides', 'en'), ('other', '<b>Other</b>', 'en');
    INSERT INTO people VALUES ('ann-lee', 'Ann Lee'), ('joanna-lee', 'Joanna Lee');
    INSERT INTO entities VALUES ('ann-lee', 'Ann Lee', 'person', []), ('joanna-lee', 'Joanna Lee', 'person', []),
        ('zurich', 'Zürich', 'place', ['Zuerich']), ('acme', '<i>Acme</i>', 'organisation', []);
    INSERT INTO episodes (episode_id, show_id, title, published_at, duration_s, status, verdict, link, description)
    VALUES ('late', 'tides', 'Late', '2026-03-02 18:00', 400, 'done', 'verified', 'https://example.org/late', ''),
           ('early', 'other', '<script>early</script>', '2026-01-05', 90, 'done', 'disputed', 'javascript:x', '<img>'),
           ('unheard', 'tides', 'Unheard', NULL, NULL, 'listed', NULL, NULL, NULL);
    INSERT INTO turns
        (turn_id, episode_id, start_s, voice, speaker, speaker_id, suggested_speaker, method, near_tie, text)
    VALUES ('late:0', 'late', 0, 'SPEAKER_00', 'Ann Lee', 'ann-lee', NULL, 'voice', false, 'I live in Zuerich.'),
           ('late:1', 'late', 10, 'SPEAKER_01', NULL, NULL, 'Joanna Lee', 'voice', false, 'Zürich has a lake.'),
           ('late:2', 'late', 20, 'SPEAKER_00', NULL, NULL, 'Ann Lee', 'voice', true, 'Really, 100% (sure)?'),
           ('late:3', 'late', 100, 'SPEAKER_00', 'Ann Lee', 'ann-lee', NULL, 'voice', false,
            repeat('We talk on and on. ', 20) || 'Then a walrus came. ' || repeat('We talk on. ', 20) || 'Bye.'),
           ('early:0', 'early', 0, 'SPEAKER_00', 'Joanna Lee', 'joanna-lee', NULL, 'feed', false,
            '<i>Acme</i> left Zürich.'),
           ('early:1', 'early', 10, 'SPEAKER_01', NULL, NULL, NULL, NULL, false, 'Nobody knows me.'),
           ('early:2', 'early', 20, 'SPEAKER_02', NULL, NULL, 'Ann Lee', 'voice', false, 'I was not even there.');
    UPDATE turns SET end_s = start_s + len(string_split(text, ' ')), confidence = 0.9;
    INSERT INTO words SELECT episode_id, turn_id, start_s + n - 1, start_s + n, word, start_s + n
        FROM turns, unnest(string_split(text, ' ')) WITH ORDINALITY t(word, n);
    INSERT INTO voices BY NAME SELECT episode_id, voice, speaker, speaker_id, suggested_speaker, method, confidence,
        sum(end_s - start_s) AS talk_s FROM turns WHERE NOT near_tie GROUP BY ALL;
    INSERT INTO facts SELECT turn_id, episode_id, turn_id, speaker, speaker_id, start_s, end_s, text, text, 'claim',
        false, NULL, NULL FROM turns WHERE turn_id IN ('late:0', 'late:1', 'early:0');
    INSERT INTO mentions (entity_id, episode_id, fact_id, start_s)
    VALUES ('zurich', 'late', 'late:0', 3), ('zurich', 'late', 'late:1', 10), ('zurich', 'early', 'early:0', 2),
           ('acme', 'early', 'early:0', 0);
    UPDATE mentions SET recurring = false;
    INSERT INTO relations (fact_id, subject_id, predicate, object_id)
    VALUES ('late:0', 'ann-lee', 'lives_in', 'zurich');
    INSERT INTO gaps VALUES ('late', 30, 42);
    INSERT INTO findings VALUES ('early', 'discrepancy', 'SPEAKER_02', 'The feed marks Ann Lee as absent.')"""


def write_database(path, changes=""):
    with duckdb.connect() as database:
        database.execute("; ".join([*statements(), ROWS, changes]))
        draft, published = Draft(database, path.parent), Published(database)
        for key in ("late", "early"):
            tables = {"episodes": "*", "turns": "*", "words": "*", "facts": "*, statement AS template"}
            rows = {
                name: published.rows(f"SELECT {columns} FROM {name} WHERE episode_id = $key ORDER BY ALL", key=key)
                for name, columns in tables.items()
            }
            index = IndexRows(key, rows, lambda texts: None)
            for name in ("fact_wording", "turn_wording"):
                draft.insert(f"internal.{name}", (row | {"episode_id": key} for row in getattr(index, name)()))
        database.execute(f"ATTACH '{path}' AS file; COPY FROM DATABASE memory TO file")
    return path


@pytest.fixture(scope="session")
def unchanged_database(tmp_path_factory):
    return write_database(tmp_path_factory.mktemp("web") / "written.duckdb")


@pytest.fixture
def publish(archive, unchanged_database):
    """Swaps in a small database that was written by hand, after `changes` to it."""
    shutil.copy(unchanged_database, archive.database)
    return lambda changes: write_database(archive.home / "scratch.duckdb", changes).replace(archive.database)


@pytest.fixture
def client(archive, publish):
    return TestClient(build_site(archive), base_url="http://127.0.0.1:8000")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on the PATH")
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Runs `podfacts serve` on an archive, and opens its start page. No script may fail or ask another host."""
    problems = []
    with ExitStack() as stack:

        def visit(home, **settings):
            command, variables = [*PODFACTS, "serve", "--port", "0"], environment(home, **settings)
            server = stack.enter_context(subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True))
            stack.callback(server.terminate)
            address = next(word for word in server.stdout.readline().split() if word.startswith("http://127.0.0.1:"))
            context = browser.new_context(base_url=address, permissions=["clipboard-read", "clipboard-write"])
            stack.callback(context.close)
            page = context.new_page()
            page.on("pageerror", problems.append)
            page.on("request", lambda sent: sent.url.startswith((address, "data:")) or problems.append(sent.url))
            page.goto("/")
            return page

        yield visit
    assert problems == []
