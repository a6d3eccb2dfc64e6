import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.graph.entities.resolution import Entity, entities_of, link_senses
from podfacts.graph.entities.senses import episode_senses

PEOPLE = {"p1": "Alice Morgan", "p2": "Thomas Fletcher"}
CASTS = {"e1": ["Alice Morgan", "Thomas Fletcher"]}


def senses_of(mentions):
    """Each mention is an episode, a name, a kind and perhaps how often."""
    spoken = [(key, name, kind) for key, name, kind, *times in mentions for _ in range(*times or [1])]
    return [
        sense
        for key in sorted({each[0] for each in spoken})
        for sense in episode_senses(key, [each[1:] for each in spoken if each[0] == key], CASTS.get(key, ()))
    ]


def ids(*mentions, people=PEOPLE):
    links = link_senses(senses_of(mentions), people, [])
    entity_of = {(link.sense.episode_id, link.sense.name): link.entity_id for link in links}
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
        (("e1", "batteries", "topic"), ("e2", "battery", "topic")),
        (("e1", "machine learning", "topic"), ("e2", "Machine Learning", "topic")),
        (("e1", "Podcasts", "topic"), ("e2", "Podcast", "topic")),
        (("e1", "Slack", "product"), ("e2", "Slack", "organisation")),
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
        (("e1", "Apple", "organisation"), ("e2", "apples", "topic")),
        (("e1", "plans", "topic", 9), ("e2", "planes", "topic")),
        (("e1", "complement", "topic", 9), ("e2", "compliment", "topic")),
        (("e1", "Verwendung", "topic", 9), ("e2", "Verwundung", "topic")),
    ],
)
def test_namesakes_and_neighbours_stay_apart(first, second):
    assert len(set(ids(first, second))) == 2


def test_an_entity_has_its_commonest_spelling_and_kind():
    senses = senses_of([("e1", "Github", "topic"), ("e2", "GitHub", "organisation", 2)])
    (entity,) = entities_of(link_senses(senses, {}, []), {}, [])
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
    "battery",
    "Batteries",
    "東京",
    "…",
    "The",
]
MENTIONS = st.tuples(
    st.sampled_from(["e1", "e2"]),
    st.sampled_from(NAMES),
    st.sampled_from(["person", "place", "topic", "product"]),
    st.integers(1, 9),
)


@given(st.lists(MENTIONS, max_size=12), st.randoms(use_true_random=False))
def test_resolution_is_the_same_in_any_order_and_block_by_block(mentions, random):
    senses = senses_of(mentions)
    links = link_senses(senses, PEOPLE, [])
    assert senses_of(random.sample(mentions, len(mentions))) == senses
    blocks = [[sense for sense in senses if sense.block == block] for block in {sense.block for sense in senses}]
    assert {link for block in blocks for link in link_senses(block, PEOPLE, [])} == set(links)
    assert {entity.entity_id for entity in entities_of(links, PEOPLE, [])} == {*PEOPLE, *(e.entity_id for e in links)}
