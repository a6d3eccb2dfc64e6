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
        ("We moved our database to Postgres in 2019.", "S and others moved their database to Postgres in 2019."),
        ("Critics claim that Rust slows down teams.", "Critics claim that Rust slows down teams."),
        # A second verb would have to change too, so the quote stands.
        ("I live in Lisbon and work for Mozilla.", "I live in Lisbon and work for Mozilla."),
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
        "I'm Ada Lovelace from Mozilla.",
        "That is why Microsoft bought GitHub in 2018.",
        "You worked at Mozilla for ten years.",
        "The company moved ten engineers to Lisbon.",
        "Microsoft bought GitHub because of the",
        "Microsoft bought -- no, Google bought GitHub in 2018.",
        "Microsoft bought {speaker} and GitHub in 2018.",
    ],
)
def test_chatter_questions_fragments_and_loose_references_are_no_facts(statements, said):
    assert statements(said) == []


@pytest.mark.parametrize(
    "said",
    [
        'My boss said "No way. I worked at Google for ten years. Trust me." Fine.',
        "My boss said, I worked at Google for ten years. I built Postgres clusters in Lisbon.",
        "I worked at Google for ten years, she said.",
        "Critics say a lot. Rust slows down software teams.",
        "Let's say a startup has no money. Microsoft buys GitHub for one dollar.",
        "Microsoft bought Mozilla in 2018. Just kidding.",
        "That takes a template, for example, I build a web service in Rust.",
        "We are brought to you by a friend. Postgres is the fastest database for startups.",
    ],
)
def test_words_that_are_not_the_speakers_own_claim_are_no_facts(statements, said):
    assert statements(said) == []


def test_the_speaker_is_heard_again_after_a_quotation_closes(statements):
    assert statements('She said "No. Never." I moved to Lisbon in 2019.') == ["S moved to Lisbon in 2019."]


def test_a_clause_is_kept_when_the_rest_of_its_sentence_is_chatter(statements):
    assert statements("Microsoft bought GitHub in 2018, and you know all about that.") == [
        "Microsoft bought GitHub in 2018."
    ]


@pytest.mark.parametrize(
    "said",
    [
        "If that happens, we lose, and Microsoft owns GitHub and Mozilla.",
        "They claim that it is over, and Microsoft owns GitHub and Mozilla.",
        "Microsoft owns GitHub and Mozilla, but you know that is only half true.",
        "Microsoft owns GitHub and Mozilla, I guess you told me that.",
        "Microsoft will buy Mozilla if Rust wins and you allow that.",
    ],
)
def test_a_clause_is_not_cut_from_what_qualifies_it(statements, said):
    assert statements(said) == []


def test_pauses_divide_talk_that_has_no_punctuation(statements):
    said = (
        "you know how it goes with all of that stuff | i worked at Mozilla for ten years | so undersea cables carry"
        " most internet traffic | and you can see why they would do that to us"
    )
    assert statements(said) == ["S worked at Mozilla for ten years.", "Undersea cables carry most internet traffic."]


def test_a_sentence_that_a_turn_boundary_cuts_is_no_fact(statements):
    assert statements("I do not believe that", "undersea cables carry most internet traffic.") == []
    assert statements("Microsoft will buy Mozilla in 2030,", "if pigs fly.") == []


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("Microsoft bought GitHub in 2018.", "claim"),
        ("I think Rust is a safe language.", "opinion"),
        ("Grace Hopper thinks Rust is a safe language.", "claim"),
        ("Rust will replace older languages by 2040.", "prediction"),
        ("I highly recommend Postgres for small teams.", "recommendation"),
        ("I spent a great year in Lisbon as a teacher.", "personal experience"),
    ],
)
def test_kind_follows_the_wording(facts_of, said, kind):
    assert [fact.kind for fact in facts_of(said)] == [kind]
