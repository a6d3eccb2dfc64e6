import pytest
from hypothesis import given
from hypothesis import strategies as st
from identification.studio import cast_of

from podfacts.speech.identification.cues import find_cues

CAST = cast_of(
    "Nikolle Doolin", "Joyce Martin", "Jörg Müller", "Deb Bacon-Ziegler", "Sam Ito", "Sam Price", "-Brad Bush",
    "~Henry James",
)  # fmt: skip


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Welcome to the show. I'm Joyce Martin.", "Joyce Martin"),
        ("And I’m Joyce, and I like books.", "Joyce Martin"),
        ("I am your host, Joyce Martin.", "Joyce Martin"),
        ("Hello, my name is Dr. Joyce Martin and I teach.", "Joyce Martin"),
        ("I'm Nicole Dolan.", "Nikolle Doolin"),
        ("This is Joyce Martin, one of your co-hosts.", "Joyce Martin"),
        ("I'm Nicole.", "Nikolle Doolin"),
        ("I'm Deb Bacon Zeigler.", "Deb Bacon-Ziegler"),
        ("I'm Joyce Martin and I'm here with Sam Ito.", "Joyce Martin"),
        ("Hallo, ich bin Jörg Möller.", "Jörg Müller"),
        ("Ich bin der Jörg und das ist unser Podcast.", "Jörg Müller"),
        ("Mein Name ist Joerg Mueller.", "Jörg Müller"),
    ],
)
def test_an_introduction_is_matched_to_the_cast(text, name):
    assert find_cues([("A", text)], CAST)["A"].introduced == (name,)


@pytest.mark.parametrize(
    "text",
    [
        "I'm here with Joyce Martin.",
        "I'm Joyce Martin's producer.",
        "I'm Joyce's brother.",
        "Ich bin Jörgs Kollegin.",
        "Ich bin Jörg Müllers Kollegin.",
        "And he said, I'm Joyce Martin.",
        'She walks in and goes "I\'m Joyce Martin."',
        "I am Joyce Martin, said the stranger.",
        "Er sagte, ich bin Jörg Müller.",
        "Ich bin Jörg Müller sehr dankbar.",
        "Ich bin Jörg gestern begegnet.",
        "People think I'm Joyce Martin.",
        "I'm not Joyce Martin.",
        "I'm Joyce Carter.",
        "I'm Peter Martin.",
        "This is Joyce Martin. I'm glad that she came.",
        "Und hier ist Jörg Müller.",
        "I'm Sam.",
        "I'm Henry.",
        "I'm Brad Bush.",
        "I'm joyful.",
    ],
)
def test_other_uses_of_a_name_introduce_nobody(text):
    assert find_cues([("A", text)], CAST)["A"].introduced == ()


@pytest.mark.parametrize(
    ("text", "addressed"),
    [
        ("Thanks, Joyce. Moving on.", "before"),
        ("Danke dir, Joyce!", "before"),
        ("That is my view. What do you think, Joyce?", "after"),
        ("Herzlich willkommen, Joyce.", "after"),
        ("All thanks to Joyce.", None),
        ("Thanks Joyce Martin deserves plenty.", None),
    ],
)
def test_an_address_points_at_the_neighbouring_speaker(text, addressed):
    cues = find_cues([("before", "So it is."), ("host", text), ("after", "Well.")], CAST)
    expected = {addressed: {"Joyce Martin": 1}, "host": {"Joyce Martin": -1}} if addressed else {}
    assert {voice: found.addressed for voice, found in cues.items() if found.addressed} == expected


def test_thanking_two_people_points_at_neither():
    cues = find_cues([("before", "So it is."), ("guest", "Thanks Jörg, thanks Joyce.")], CAST)
    assert cues["before"].addressed == {}


@pytest.mark.parametrize(
    ("dialogue", "name"),
    [
        ([("A", "Hello, I'm Eva Stein and I teach.")], "Eva Stein"),
        ([("A", "Ich heiße Katrin Vogel.")], "Katrin Vogel"),
        ([("host", "Welcome to the show, Eva."), ("A", "Glad to be here.")], "Eva"),
        ([("A", "So ist es."), ("host", "Danke dir, Katrin.")], "Katrin"),
        ([("A", "I'm Roman Catholic, and I'm American.")], None),
        ([("A", "Ich bin Lehrerin, und ich bin Teil des Teams.")], None),
        ([("A", "She said, I'm Eva Stein.")], None),
        ([("A", "I'm Nicola Dowling.")], None),
        ([("A", "So it is."), ("host", "Thanks, Nik.")], None),
        ([("A", "I'm Joyce."), ("host", "Thanks, Eva.")], None),
    ],
)
def test_a_voice_may_go_by_a_name_that_is_not_in_the_cast(dialogue, name):
    assert find_cues(dialogue, CAST)["A"].other_name == name


@pytest.mark.parametrize(
    ("sentence", "names"),
    [("And so Martin left for Paris. ", ("Joyce Martin",)), ("I met Steve Martin at Martin College. ", ())],
)
def test_a_voice_that_keeps_saying_a_surname_speaks_of_that_person(sentence, names):
    assert find_cues([("A", sentence * 4)], CAST)["A"].speaks_of == names


@given(st.sampled_from(["I'm ", "ich bin ", "Thanks, ", "hi Dr."]), st.text())
def test_any_text_gives_only_names_of_the_cast(phrase, rest):
    cues = find_cues([("A", phrase + rest)], CAST)["A"]
    assert {*cues.introduced, *cues.addressed} <= {member.name for member in CAST.members}
