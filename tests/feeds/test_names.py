import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.names import name_key, same_person


def test_key_folds_case_accents_titles_and_punctuation():
    assert name_key("Prof. Dr.  José O’Neil-Ruiz, PhD") == "jose oneil ruiz"


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Hannah", "Hannah Meyer", True),
        ("Dr. Meyer", "Hannah Meyer", True),
        ("Bob Smith", "Robert F. Smith", True),
        ("J. Smith", "Jane Smith", True),
        ("Jörg Müller", "Joerg Mueller", True),
        ("Hannah Meyer", "Hannah Schulz", False),
        ("Meyer", "Hannah Meyer", False),
        ("Anna", "Hannah", False),
        ("Jo", "Joe", False),
        ("George W. Bush", "George P. Bush", False),
        ("Christian Roe", "Christina Roe", False),
        ("李明", "黎明", False),
        ("", "", False),
    ],
)
def test_names_match_as_a_listener_would_match_them(a, b, expected):
    assert same_person(a, b) is same_person(b, a) is expected


@given(st.text(max_size=30))
def test_name_matches_its_own_key(name):
    assert same_person(name, name_key(name)) or not name_key(name)
