import pytest

from podfacts.core.records.facts import PREDICATES, SPEAKER, Relation
from podfacts.graph.extraction.english import ENGLISH
from podfacts.graph.extraction.german import GERMAN


@pytest.mark.parametrize(
    ("language", "said", "relation"),
    [
        ("en", "I currently work at Mozilla.", (SPEAKER, "works_at", "Mozilla")),
        ("en", "Grace Hopper is a senior engineer at Google.", ("Grace Hopper", "works_at", "Google")),
        ("en", "GitHub was acquired by Microsoft in 2018.", ("Microsoft", "acquired", "GitHub")),
        ("en", "In 2010, Mozilla created Rust.", ("Mozilla", "created", "Rust")),
        ("en", "GitHub is based in Lisbon.", ("GitHub", "located_in", "Lisbon")),
        ("en", "At GitHub we use Postgres.", ("GitHub", "uses", "Postgres")),
        ("en", "I use a database called Postgres.", (SPEAKER, "uses", "Postgres")),
        ("de", "Ich wohne seit 2015 in Hamburg.", (SPEAKER, "lives_in", "Hamburg")),
        ("de", "Anna Schmidt hat Mozilla 2003 gegründet.", ("Anna Schmidt", "founded", "Mozilla")),
    ],
)
def test_an_asserted_relation_is_found(facts_of, language, said, relation):
    assert [fact.relations for fact in facts_of(said, language=language)] == [(Relation(*relation),)]


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", "Microsoft never acquired Mozilla."),
        ("en", "I think Microsoft acquired Mozilla."),
        ("en", "Microsoft acquired Mozilla, apparently."),
        ("en", "If Microsoft acquired Mozilla, Google lost a partner."),
        ("en", "According to Google, Microsoft acquired Mozilla."),
        ("en", "A friend of Grace Hopper founded Mozilla."),
        ("en", "Microsoft bought Mozilla shares in 2018."),
        ("en", "Microsoft bought Google's office in Lisbon."),
        ("de", "Anna Schmidt arbeitet bei Siemens, behauptet Google."),
        ("de", "Anna Schmidt arbeitet nicht bei Siemens."),
    ],
)
def test_no_relation_comes_from_what_is_not_asserted(facts_of, language, said):
    assert not [relation for fact in facts_of(said, language=language) for relation in fact.relations]


def test_every_language_has_patterns_for_exactly_the_listed_predicates():
    assert set(ENGLISH.relation_patterns) == set(GERMAN.relation_patterns) == set(PREDICATES)
