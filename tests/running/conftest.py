import pytest
from short_show import all_rows, new_home, serve
from support import podfacts


@pytest.fixture(scope="session")
def show_server():
    with serve() as show:
        yield show
        show.shutdown()


@pytest.fixture(scope="session")
def undisturbed_home(show_server, tmp_path_factory):
    show_server.reset()
    home = new_home(tmp_path_factory.mktemp("undisturbed"))
    podfacts(home, "ingest", show_server.feed)
    return home


@pytest.fixture(scope="session")
def undisturbed(undisturbed_home):
    tables = all_rows(undisturbed_home)
    assert all(tables[name] for name in ("words", "turns", "people"))
    return tables


@pytest.fixture
def show(show_server):
    show_server.reset()
    yield show_server
    show_server.reset()


@pytest.fixture
def home(tmp_path):
    """The folder that PODFACTS_HOME names."""
    return new_home(tmp_path / "archive")
