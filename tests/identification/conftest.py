import pytest
from identification.studio import Studio


@pytest.fixture
def studio(archive):
    return Studio(archive)


@pytest.fixture
def interviews(studio):
    """A host named for the show, and a listed guest in each of three episodes."""
    for number, guest in enumerate(["Ben Okafor", "Cleo Marsh", "Dev Patel"], start=1):
        studio.record(f"e{number}", ["*Ann Lee", guest], ["ann", guest.split()[0].lower()])
    return studio
