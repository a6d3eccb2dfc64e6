import pytest
from hypothesis import given
from hypothesis import strategies as st

from podfacts.core.names import name_key
from podfacts.feeds.cast import CastSource, read_cast


def names(role, text="", title=""):
    return {member.name for member in read_cast(CastSource(title, text)).members if member.role == role}


def cases(table):
    """Lines of `text => names`."""
    rows = (line.strip().rpartition("=>") for line in table.strip().splitlines())
    return [
        (text.strip().replace("¶", "\n"), set(filter(None, people.strip().split("; ")))) for text, _, people in rows
    ]


@pytest.mark.parametrize(
    ("text", "speakers"),
    cases("""
    Marisol Okonkwo and Tad Winslow read from their diaries and argue about Jane Austen. => Marisol Okonkwo; Tad Winslow
    Zephyr Adeyemi and Carla Voss trade ghost stories and quarrel over Edgar Allan Poe. => Zephyr Adeyemi; Carla Voss
    Carla Voss, Tad Winslow and Ian Roe open the season with Herman Melville. => Carla Voss; Tad Winslow; Ian Roe
    This week, Carla Voss wrestles with Leo Tolstoy. => Carla Voss
    Carla Voss reads Emily Dickinson. => Carla Voss
    Carla Voss explains why Charles Darwin waited. => Carla Voss
    Carla and Tad are joined by Dr. Priyamvada Rao. Music by Kevin Hart. => Carla; Tad; Priyamvada Rao
    Joining us this week is the novelist Rusty Pickering. => Rusty Pickering
    Joining Carla Voss today are Ian Roe and Ann Lee. => Carla Voss; Ian Roe; Ann Lee
    Ian Roe joins Carla Voss to discuss Albert Einstein. => Ian Roe; Carla Voss
    Ian Roe drops by to talk about Albert Einstein. => Ian Roe
    Ian Roe, author of three books on Winston Churchill, joins us. => Ian Roe
    Ian Roe of Acme Robotics explains gears. => Ian Roe
    Ian Roe is back on the show. => Ian Roe
    Ian Roe is our guest. => Ian Roe
    Ian Roe on the letters of Virginia Woolf. => Ian Roe
    Today's guest: Ian Roe. Your hosts are Carla Voss and Ann Lee. => Ian Roe; Carla Voss; Ann Lee
    Carla Voss hosts, and Ian Roe is in the guest chair. => Carla Voss; Ian Roe
    Carla Voss welcomes Ian Roe for an hour of Oscar Wilde. => Carla Voss; Ian Roe
    Carla Voss interviews Ian Roe. => Carla Voss; Ian Roe
    Carla Voss in conversation with Ian Roe. => Carla Voss; Ian Roe
    Carla's guest is Ian Roe. => Carla; Ian Roe
    We have Ian Roe on the show. => Ian Roe
    We catch up with Ursula von der Leyen. => Ursula von der Leyen
    We talk about whales with Ian Roe. => Ian Roe
    We talk to Mark Twain scholar Ann Lee. => Ann Lee
    We talk to New York Times columnist Ann Lee. => Ann Lee
    We talk to the author of Dune, Frank Herbert. => Frank Herbert
    We ask someone who was there: the historian Ann Lee. => Ann Lee
    We talk to Acme's Ann Lee and Ian Roe. => Ann Lee; Ian Roe
    We speak with Ann Lee of Acme and Ian Roe of Globex about Steve Jobs and Bill Gates. => Ann Lee; Ian Roe
    We speak with Ann Lee (Acme), Ian Roe (Globex) and Carla Voss (Initech). => Ann Lee; Ian Roe; Carla Voss
    We speak with Ann Lee, a biologist, and Ian Roe, a poet. => Ann Lee; Ian Roe
    We speak with Ann Lee, biographer of Mark Twain and Henry James. => Ann Lee
    We talk with Ann Lee about her years with Steve Jobs. => Ann Lee
    We talk with Ann Lee and read Mark Twain. => Ann Lee
    Interview with Ann Lee, Globex => Ann Lee
    Inspired by Jules Verne, Carla Voss and Ann Lee discuss submarines. => Carla Voss; Ann Lee
    Ann Lee is a vet. She tells us about cats. => Ann Lee
    Ann Lee has seen it all. In this episode, Lee explains how. => Ann Lee
    Readings by Ann Lee and Ian Roe, from Charles Dickens. => Ann Lee; Ian Roe
    With Jules Verne as their guide, Ann Lee and Ian Roe discuss tides. => Ann Lee; Ian Roe
    Ann Lee reads from Mark Twain and Ian Roe reads from Henry James. => Ann Lee; Ian Roe
    We hear from Ann Lee, and remember Toni Morrison. => Ann Lee
    Moderated by Ann Lee, with Ian Roe as guest. => Ann Lee; Ian Roe
    With Ann Lee and Ian Roe. => Ann Lee; Ian Roe
    Starring Ian Roe as Abraham Lincoln and Ann Lee as Mary Todd. => Ian Roe; Ann Lee
    Guests:¶Ann Lee (Acme)¶Ian Roe – poet¶Links¶Interview with Steve Jobs => Ann Lee; Ian Roe
    Last week we spoke with Ian Roe. Next week Ann Lee joins us. =>
    Steve Jobs and Steve Wozniak founded a company. =>
    In 1905 Leon Trotsky spoke with Rosa Luxemburg. =>
    Henry James argues that novels matter. =>
    Ann Lee joins Globex as its chief. =>
    A look at Charles Dickens and Wilkie Collins. =>
    Produced by Ann Lee and edited by Ian Roe. Thanks to Carla Voss. =>
    A book by Ann Lee explains it. =>
    A conversation with Stanford University. We talk with Artificial Intelligence. =>
    Jana Roth und Jörg Müller sprechen über Thomas Mann. => Jana Roth; Jörg Müller
    Jana Roth und Jörg Müller zerpflücken Thomas Mann. => Jana Roth; Jörg Müller
    In dieser Folge spricht Jana Roth mit der Historikerin Prof. Dr. Ute Lang über Karl Marx. => Jana Roth; Ute Lang
    Zu Gast ist diesmal Ute Lang. Moderation: Jana Roth. Musik von Paul Berg. => Ute Lang; Jana Roth
    Heute haben wir Ute Lang zu Gast. => Ute Lang
    Ute Lang ist bei uns zu Gast. => Ute Lang
    Wir haben uns Ute Lang und Paul Berg eingeladen. => Ute Lang; Paul Berg
    Wir haben mit Ute Lang über Karl Marx gesprochen. => Ute Lang
    Mit Ute Lang von der Uni Bremen reden wir über Moore. => Ute Lang
    Wir sprechen mit dem Leiter des Instituts Paul Berg. => Paul Berg
    Ein Gespräch mit Ute Lang über ihre Arbeit mit Angela Merkel. => Ute Lang
    Ute Lang ist Physikerin. Wir sprechen mit ihr über Sterne. => Ute Lang
    Wir sprechen mit dem Enkel von Thomas Mann. =>
    Albert Einstein und Max Planck entdeckten vieles. =>
    Ein Gespräch mit Künstlicher Intelligenz. =>
    """),
)
def test_wording_tells_who_speaks(text, speakers):
    assert names("speaks", text) == speakers


@pytest.mark.parametrize(
    "text",
    [
        "With Ute Lang away, Ann Lee and Ian Roe discuss tides.",
        "Ute Lang is on holiday, so Ann Lee and Ian Roe discuss tides.",
        "Ute Lang is off this week. Ann Lee talks with Ian Roe.",
        "Without Ute Lang, Ann Lee and Ian Roe soldier on.",
        "No Ute Lang this week: Ann Lee and Ian Roe soldier on.",
        "In Ute Lang's absence, Ann Lee and Ian Roe discuss tides.",
        "Ann Lee and Ian Roe discuss tides while Ute Lang is travelling.",
        "Ann Lee and Ian Roe discuss tides; Ute Lang couldn't make it.",
        "Ann Lee and Ian Roe discuss tides. Ute Lang returns next week.",
        "Ann Lee and Ian Roe hold the fort while Ute Lang recovers from flu.",
        "Ann Lee fills in for Ute Lang and talks with Ian Roe.",
        "Ute Lang ist im Urlaub. Ann Lee spricht mit Ian Roe.",
        "Diesmal ohne Ute Lang: Ann Lee und Ian Roe reden über Ebbe.",
        "Weil Ute Lang krank ist, sprechen Ann Lee und Ian Roe über Ebbe.",
        "Ann Lee und Ian Roe reden über Ebbe, Ute Lang fehlt leider.",
        "Leider ist Ute Lang heute nicht dabei. Ann Lee vertritt sie und spricht mit Ian Roe.",
    ],
)
def test_someone_who_is_away_is_told_from_those_who_speak(text):
    assert (names("absent", text), names("speaks", text)) == ({"Ute Lang"}, {"Ann Lee", "Ian Roe"})


@pytest.mark.parametrize(
    ("title", "speakers"),
    cases("""
    12: Gears with Ann Lee => Ann Lee
    Zahnräder mit Ute Lang => Ute Lang
    Episode 12: Ann Lee on Steve Jobs => Ann Lee
    Gears (feat. Ann Lee & Ian Roe) => Ann Lee; Ian Roe
    How to sleep well | Ann Lee => Ann Lee
    Episode 3 | Abraham Lincoln =>
    Marcus Aurelius =>
    The Trouble with Harry Potter =>
    Cooking with Olive Oil =>
    Scaling With Google Cloud =>
    """),
)
def test_title_tells_who_speaks(title, speakers):
    assert names("speaks", title=title) == speakers


def test_name_in_the_title_speaks_only_if_the_text_presents_a_living_person():
    assert names("speaks", "Ute Lang ist Physikerin.", "Sterne – Ute Lang") == {"Ute Lang"}
    assert names("speaks", "Max Planck war Physiker.", "Quanten – Max Planck") == set()


def test_subjects_and_credits_are_mentioned():
    assert names("mentioned", "Ann Lee talks about Mark Twain. Music by Ian Roe.") == {"Mark Twain", "Ian Roe"}


PIECES = [
    "Ann",
    "Lee",
    "İ",
    "J.",
    "Dr.",
    "von",
    "and",
    "with",
    "is",
    "away",
    "talks",
    "Guests:",
    ",",
    "(",
    "’s",
    "\n",
    "|",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join))
def test_any_text_gives_distinct_members(text):
    members = read_cast(CastSource(text, text)).members
    assert len({name_key(member.name) for member in members}) == len(members)
