import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.graph.entities import Entity, EpisodeMention, resolve_entities

PEOPLE = {"p1": "Alice Morgan", "p2": "Thomas Fletcher"}
CASTS = {"e1": ["Alice Morgan", "Thomas Fletcher"]}


def ids(*mentions, people=PEOPLE, casts=CASTS):
    entity_of = resolve_entities([EpisodeMention(*mention) for mention in mentions], people, casts).entity_of
    return [entity_of[mention[:2]] for mention in mentions]


@pytest.mark.parametrize(
    ("episode_id", "name", "person_id"),
    [
        ("e1", "Alice", "p1"),
        ("e1", "Morgan", "p1"),
        ("e1", "Alice Morgen", "p1"),
        ("e1", "Tom", "p2"),
        ("e2", "Dr. Alice Morgan", "p1"),
        ("e2", "Tom Fletcher", "p2"),
    ],
)
def test_mentions_of_a_roster_person_get_their_id(episode_id, name, person_id):
    assert ids((episode_id, name, "person")) == [person_id]


@pytest.mark.parametrize(("episode_id", "name"), [("e2", "Alice"), ("e1", "Tim Fletcher"), ("e1", "Alice Cooper")])
def test_a_similar_name_is_not_a_roster_person(episode_id, name):
    assert ids((episode_id, name, "person"))[0] not in PEOPLE


def test_a_first_name_that_fits_two_people_means_neither():
    alice, cooper = ids(("e1", "Alice", "person"), ("e1", "Alice Cooper", "person"))
    assert alice not in {cooper, "p1"}


def test_a_name_that_two_roster_people_share_means_neither():
    assert ids(("e2", "Sam Lee", "person"), people={"a": "Sam Lee", "b": "Sam Lee"})[0] not in {"a", "b"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("e1", "GitHub", "organisation"), ("e2", "Git Hub", "topic")),
        (("e1", "Siemens AG", "organisation"), ("e2", "Siemens", "organisation")),
        (("e1", "Kubernetes", "topic", 9), ("e2", "Cubernetis", "organisation")),
        (("e1", "Docker", "topic", 9), ("e2", "Docker", "person")),
        (("e1", "Amazon Web Services", "organisation"), ("e1", "AWS", "organisation")),
        (("e1", "U.S.", "place"), ("e2", "United States", "place")),
        (("e1", "Nora Bennett", "person"), ("e2", "Nora Bennet", "person")),
        (("e2", "Grace Hopper", "person"), ("e2", "Hopper", "person")),
    ],
)
def test_aliases_and_misheard_spellings_merge(first, second):
    assert len(set(ids(first, second))) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("e2", "Chris", "person"), ("e3", "Chris", "person")),
        (("e1", "Amazon", "organisation", 9), ("e2", "Amazon", "place")),
        (("e1", "Jordan", "place", 9), ("e2", "Jordan", "person")),
        (("e1", "Colombia", "place", 9), ("e2", "Columbia", "place")),
        (("e1", "C++", "topic", 9), ("e1", "C#", "topic")),
        (("e1", "Windows 10", "topic", 9), ("e1", "Windows 11", "topic")),
        (("e1", "World War II", "topic", 9), ("e1", "World War III", "topic")),
        (("e1", "Daniel Weber", "person"), ("e2", "Daniela Weber", "person")),
    ],
)
def test_namesakes_and_neighbours_stay_apart(first, second):
    assert len(set(ids(first, second))) == 2


def test_an_entity_has_its_commonest_spelling_and_kind():
    mentions = [EpisodeMention("e1", "Github", "topic"), EpisodeMention("e2", "GitHub", "organisation", 2)]
    (entity,) = resolve_entities(mentions, {}, {}).entities
    assert entity == Entity(entity.entity_id, "GitHub", "organisation", ("Github",))


def test_an_id_stays_when_another_spelling_takes_over():
    assert ids(("e1", "Github", "topic"))[0] == ids(("e1", "Github", "topic"), ("e2", "GitHub", "organisation", 5))[0]


NAMES = [
    "Alice",
    "Alice Morgen",
    "Tom",
    "Tom Dale",
    "Tom Dayle",
    "Docker",
    "Kubernetes",
    "Cubernetis",
    "東京",
    "…",
    "The",
]
MENTIONS = st.builds(
    EpisodeMention,
    st.sampled_from(["e1", "e2"]),
    st.sampled_from(NAMES),
    st.sampled_from(["person", "place", "topic"]),
    st.integers(1, 9),
)


@given(st.lists(MENTIONS, max_size=12), st.randoms(use_true_random=False))
def test_resolution_is_complete_and_the_same_in_any_order(mentions, random):
    resolution = resolve_entities(mentions, PEOPLE, CASTS)
    assert resolve_entities(random.sample(mentions, len(mentions)), PEOPLE, CASTS) == resolution
    assert set(resolution.entity_of) == {(mention.episode_id, mention.name) for mention in mentions}
    assert {entity.entity_id for entity in resolution.entities} == {*resolution.entity_of.values(), *PEOPLE}
