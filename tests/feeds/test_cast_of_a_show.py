import pytest

from podfacts.core.files import digest
from podfacts.core.records.feed import CastMember, Episode, PersonTag, Show
from podfacts.feeds.cast import cast_sources, read_cast


def show_of(*descriptions, people=(), item_people=(), title="Tides", about=""):
    episodes = tuple(
        Episode(f"e{number}", "s", str(number), "Episode", "", text, people=item_people)
        for number, text in enumerate(descriptions)
    )
    return Show("s", title, "", episodes=episodes, people=people, description=about)


def first_cast(show):
    return {(member.name, member.role, member.source) for member in read_cast(cast_sources(show)["e0"]).members}


def first_speakers(show):
    return {name for name, role, source in first_cast(show) if role == "speaks" and source != "show"}


def test_first_names_are_completed_from_other_episodes():
    show = show_of("Marisol and Tad take on whales.", "Marisol Okonkwo and Tad Winslow read from their diaries.")
    assert first_speakers(show) == {"Marisol Okonkwo", "Tad Winslow"}


def test_first_name_of_two_hosts_stays_open():
    show = show_of(
        "Hannah talks about tides.", people=(PersonTag("Hannah Meyer", "host"), PersonTag("Hannah Schulz", "host"))
    )
    assert first_speakers(show) == {"Hannah"}


def test_first_name_means_the_host_and_not_a_past_guest():
    show = show_of(
        "Hannah talks about tides.", "We talk to Hannah Schulz.", people=(PersonTag("Hannah Meyer", "host"),)
    )
    assert first_cast(show) == {("Hannah Meyer", "speaks", "description")}


def test_host_known_by_first_name_does_not_take_a_guests_surname():
    show = show_of("Tom talks with Tom Hanks.", "Tom discusses tides.")
    assert first_speakers(show) == {"Tom", "Tom Hanks"}
    assert read_cast(cast_sources(show)["e1"]).members == (CastMember("Tom", "speaks", "description"),)


def test_returning_guest_is_completed():
    assert first_speakers(show_of("Ute is back on the show.", "We talk to Ute Lang.")) == {"Ute Lang"}


def test_any_verb_will_do_for_a_regular_but_not_for_a_stranger():
    assert first_speakers(show_of("Ann braves the sea.", "Hosted by Ann Lee.")) == {"Ann Lee"}
    assert first_speakers(show_of("Ian Roe braves the sea.", "Hosted by Ann Lee.")) == set()


def test_absence_outranks_the_feeds_hosts():
    show = show_of("Ann is away.", people=(PersonTag("Ann Lee", "host"), PersonTag("Ian Roe", "host")))
    assert first_cast(show) == {("Ann Lee", "absent", "description"), ("Ian Roe", "speaks", "show")}


def test_tags_tell_speakers_from_credits():
    show = show_of("", item_people=(PersonTag("Ann Lee", "guest"), PersonTag("Ian Roe", "composer")))
    assert first_cast(show) == {("Ann Lee", "speaks", "tag"), ("Ian Roe", "mentioned", "tag")}


@pytest.mark.parametrize(
    ("author", "people"),
    [
        ("Ann Lee", {"Ann Lee"}),
        ("Marisol Okonkwo, Ian Roe & Ann Lee", {"Marisol Okonkwo", "Ian Roe", "Ann Lee"}),
        ("Acme Media - Ann Lee", {"Ann Lee"}),
        ("Tides Radio", set()),
        ("Ann Lee Productions", set()),
        ("The Washington Post", set()),
        ("Deutsche Welle", set()),
        ("Süddeutsche Zeitung", set()),
        ("Wondery", set()),
    ],
)
def test_author_is_a_host_unless_it_is_a_publisher(author, people):
    tags = (PersonTag(author, "author"),)
    assert first_cast(show_of("", people=tags, item_people=tags)) == {(name, "speaks", "show") for name in people}


def test_show_text_gives_hosts_but_no_guests():
    show = show_of("", title="Tides with Ian Roe", about="Ann Lee talks with guests such as Ute Lang.")
    assert first_cast(show) == {("Ian Roe", "speaks", "show"), ("Ann Lee", "speaks", "show")}


def test_new_episode_leaves_the_other_sources_as_they_are():
    texts = ["Ann and Ian discuss tides.", "Ann Lee and Ian Roe talk with Ute Lang.", "The sea."]
    before = cast_sources(show_of(*texts))
    after = cast_sources(show_of(*texts, "Ann Lee talks with Paul Berg and Ian Hunt about The Sea Wolf."))
    assert all(digest(after[key]) == digest(source) for key, source in before.items())
