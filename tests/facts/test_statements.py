import re

import pytest


@pytest.mark.parametrize(
    ("said", "statement"),
    [
        ("So, yeah, I work at Mozilla as an engineer.", "S works at Mozilla as an engineer."),
        ("I don't think Rust is a good first language.", "S doesn't think Rust is a good first language."),
        ("I've probably used Postgres for 12 years.", "S has probably used Postgres for 12 years."),
        ("I'd never run Postgres on a laptop.", "S would never run Postgres on a laptop."),
        ("I study, um, marine biology in Lisbon.", "S studies marine biology in Lisbon."),
        ("My wife and I own a bakery in Lisbon.", "S's wife and S own a bakery in Lisbon."),
        ("We moved our database to Postgres in 2019.", "S says: “We moved our database to Postgres in 2019.”"),
        ("Critics claim that Rust slows down teams.", "Critics claim that Rust slows down teams."),
        # A second verb would have to change too, so the speaker is quoted.
        ("I live in Lisbon and work for Mozilla.", "S says: “I live in Lisbon and work for Mozilla.”"),
        ("I, I think the the Moon is, you know, dry, right?", "S thinks the Moon is dry."),
        ('My boss said "I hate Rust."', 'S says: “My boss said "I hate Rust."”'),
    ],
)
def test_english_statement_changes_only_the_person_and_the_filler(statements, said, statement):
    assert statements(said) == [statement]


@pytest.mark.parametrize(
    ("said", "statement"),
    [
        ("Also ich arbeite seit 2015 bei Siemens.", "S arbeitet seit 2015 bei Siemens."),
        ("Ich fahre nie mit dem Auto nach Hamburg zur Arbeit.", "S fährt nie mit dem Auto nach Hamburg zur Arbeit."),
        ("Ich empfehle Postgres für kleine Projekte.", "S empfiehlt Postgres für kleine Projekte."),
        ("Ich habe mich 2010 bei Siemens beworben.", "S hat sich 2010 bei Siemens beworben."),
        ("Mein Vater war Lehrer in Hamburg.", "Ss Vater war Lehrer in Hamburg."),
        ("Das hat Siemens 2010 in Hamburg gebaut.", None),
        ("Wir nutzen halt nur Postgres.", "S sagt: “Wir nutzen nur Postgres.”"),
        ("Er sagte: Ich arbeite seit 2015 bei Siemens.", None),
    ],
)
def test_german_statement_is_in_the_third_person_or_left_out(statements, said, statement):
    assert statements(said, language="de") == ([statement] if statement else [])


@pytest.mark.parametrize(
    "said",
    [
        "Welcome to the show from Lisbon in Norway.",
        "Did Microsoft buy GitHub in 2018?",
        "That is why Microsoft bought GitHub in 2018.",
        "Microsoft bought {speaker} and GitHub in 2018.",
    ],
)
def test_chatter_questions_fragments_and_loose_references_are_no_facts(statements, said):
    assert statements(said) == []


@pytest.mark.parametrize(
    ("said", "frame"),
    [
        ('My boss said "No way. I worked at Google for ten years. Trust me." Fine.', "boss said"),
        ("My boss said, I worked at Google for ten years. I built Postgres clusters in Lisbon.", "boss said"),
        ("I worked at Google for ten years, Grace Hopper said.", "Hopper said"),
        ("Critics say a lot. Google slows down software teams.", "Critics say"),
        ("Let's say a startup has no money. Google buys GitHub for one dollar.", "Let's say"),
        ("Google bought Mozilla in 2018. Just kidding.", "kidding"),
        ("If that happens, we lose, and Google owns GitHub and Mozilla.", "If"),
        ("Critics claim that the race is over, and Google owns GitHub and Mozilla.", "claim"),
        ("Google owns GitHub and Mozilla, but you know that is only half true.", "half true"),
        ("Google owns GitHub and Mozilla, I guess you told me that.", "guess"),
        ("Google will buy Mozilla if Rust wins and you allow that.", "if Rust wins and you allow"),
    ],
)
def test_a_claim_is_never_cut_from_what_reports_or_qualifies_it(statements, said, frame):
    assert not [text for text in statements(said) if re.search("Google|Lisbon", text) and frame not in text]


@pytest.mark.parametrize("question", ["so what holds a firm together is it money", "but why did they want the money"])
def test_a_question_that_lost_its_mark_is_in_no_fact(statements, question):
    assert "money" not in " ".join(statements(f"Microsoft bought two firms in 2018, {question}."))


def test_a_false_start_is_left_out(statements):
    assert statements("Microsoft bought -- no, Google bought GitHub in 2018.") == ["Google bought GitHub in 2018."]


def test_a_sponsor_read_is_left_out_across_turns_and_before_its_cue(statements):
    pause = "Is that so? " * 30
    found = statements(
        "Undersea cables carry most internet traffic.",
        pause,
        "Siemens makes the quietest dishwashers. This hour is brought to you by Siemens.",
        "Every machine has a long guarantee. New customers get a free trial.",
        "Fishing boats cause most cable faults.",
    )
    assert found == ["Undersea cables carry most internet traffic.", "Fishing boats cause most cable faults."]


def test_the_speaker_is_heard_again_after_a_quotation_closes(statements):
    assert statements('She said "No. Never." I moved to Lisbon in 2019.') == ["S moved to Lisbon in 2019."]


def test_a_clause_is_kept_when_the_rest_of_its_sentence_is_chatter(statements):
    assert statements("Microsoft bought GitHub in 2018, and I thank you for asking.") == [
        "Microsoft bought GitHub in 2018."
    ]


def test_pauses_divide_talk_that_has_no_punctuation(statements):
    said = (
        "thank you for coming in to tell us all of it | i worked at Mozilla for ten years | so undersea cables carry"
        " most internet traffic | and this is where the show ends so goodbye to all"
    )
    assert statements(said) == ["S worked at Mozilla for ten years.", "Undersea cables carry most internet traffic."]


def test_a_sentence_that_a_turn_boundary_cuts_is_no_fact(statements):
    assert statements("I do not believe that", "undersea cables carry most internet traffic.") == []
    assert statements("Microsoft will buy Mozilla in 2030,", "if pigs fly.") == []


@pytest.mark.parametrize(
    "said",
    [
        "To be clear, Mozilla makes a browser.",
        "To answer your question directly, Mozilla makes a browser.",
        "Like you said earlier, Mozilla makes a browser, if that makes sense.",
    ],
)
def test_talk_about_the_conversation_is_trimmed_from_a_statement(statements, said):
    assert statements(said) == ["Mozilla makes a browser."]
