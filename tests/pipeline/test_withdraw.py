import pytest
from support import DEMO

from podfacts import PodfactsError
from podfacts.app.commands.withdraw import withdraw
from podfacts.core.episode_state import EpisodeState, record_request
from podfacts.feeds.subscriptions import subscribe


def test_an_empty_name_withdraws_nothing_and_a_shows_title_all_its_episodes(archive):
    listing = subscribe(archive, str(DEMO / "feed.xml"))
    folders = list(map(archive.episode_folder, listing.listed))
    for folder in folders:
        record_request(folder, ["audio"])
    with pytest.raises(PodfactsError, match="no episode"):
        withdraw("")  # As from a shell variable that is not set.
    assert [EpisodeState(folder).withdrawn for folder in folders] == [False] * 3
    withdraw(listing.show.title.upper())
    assert [EpisodeState(folder).withdrawn for folder in folders] == [True] * 3
