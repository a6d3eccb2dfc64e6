import contextlib
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from podfacts.core.errors import PodfactsError
from podfacts.core.records.feed import PersonTag
from podfacts.feeds.dates import parse_date, parse_duration_s
from podfacts.feeds.markup import decode_xml
from podfacts.feeds.parsing import parse_feed

from .documents import item, rss, transcript_tag


def parse(data):
    return parse_feed(data, "https://example.org/show/feed.xml", "The feed")


@pytest.mark.parametrize(
    "text",
    [
        "Tue, 05 Mar 2024 09:30:00 GMT",
        "Mon, 5 March 2024 10:30 +0100",
        "Tue, 05 Mar 2024 03:30:00 CST",
        "Di, 05 Mär 2024 10:30:00 MEZ",
        "05 Mar 2024 11:30:00 GMT+2",
        "Tue, 05 Mar 2024 09:30:00 -3000",
        "2024-03-05T10:30:00+01:00",
        "05.03.2024 09:30",
        "March 5, 2024 9:30 AM",
    ],
)
def test_dates_are_read_in_utc(text):
    assert parse_date(text) == datetime(2024, 3, 5, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["", "soon", "09:30", "March 2024", "5 March", "05/03/2024", "31 Feb 2024", "1970-01-01"]
)
def test_unreadable_or_ambiguous_date_is_none(text):
    assert parse_date(text) is None


def test_lengths_are_read_in_seconds():
    assert [parse_duration_s(text) for text in ("1:02:03", "62:03", "3723", "0", "a.mp3")] == [3723] * 3 + [None] * 2


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [("", "utf-8-sig"), ("", "utf-16"), ('<?xml version="1.0" encoding="ISO-8859-1"?>', "latin-1"), ("\n\n", "utf-8")],
)
def test_feed_is_read_in_its_encoding(declaration, encoding):
    data = (declaration + rss(item(1, title="Grüße aus Köln")).decode()).encode(encoding)
    assert parse(data).items[0].title == "Grüße aus Köln"


@pytest.mark.parametrize("damage", ["", "<undeclared:prefix/>"])
def test_bare_ampersands_and_html_entities_survive(damage):
    data = rss(damage, '<item><title>Q&A f&uuml;r R & D</title><enclosure url="a.mp3?x=1&copy=2&amp;y=3"/></item>')
    (episode,) = parse(data).items
    assert (episode.title, episode.media) == ("Q&A für R & D", "https://example.org/show/a.mp3?x=1&copy=2&y=3")


def test_description_is_the_fullest_text_without_markup():
    full = (
        "<content:encoded><![CDATA[<p>One <b>two</b> &amp; three</p><script>x</script><p>Four</p>]]></content:encoded>"
    )
    assert parse(rss(item(1, description="One", extra=full))).items[0].description == "One two & three\nFour"


def test_repeated_people_are_kept_at_both_levels():
    hosts = '<podcast:person>Ann Lee</podcast:person><podcast:person role="Co-Host">Ian O&apos;Roe</podcast:person>'
    guests = '<podcast:person role="guest"><![CDATA[Ute Lang]]></podcast:person><itunes:author>Acme</itunes:author>'
    page = parse(rss(hosts, item(1, extra=guests), item(2)))
    assert page.people == (PersonTag("Ann Lee", "host"), PersonTag("Ian O'Roe", "co-host"))
    assert [episode.people for episode in page.items] == [
        (PersonTag("Ute Lang", "guest"), PersonTag("Acme", "author")),
        (),
    ]


def test_only_items_with_media_are_episodes():
    live = '<podcast:liveItem><title>Live</title><enclosure url="live.mp3"/></podcast:liveItem>'
    picture = '<item><title>Post</title><enclosure url="a.jpg" type="image/jpeg"/></item>'
    both = '<item><enclosure url="b.mp4" type="video/mp4"/><enclosure url="b.m4a" type="audio/mp4"/></item>'
    page = parse(rss(live, picture, "<item><title>Text</title></item>", both))
    assert (page.title, [episode.media for episode in page.items]) == ("Tides", ["https://example.org/show/b.m4a"])


def test_atom_is_read():
    page = parse(
        b'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="de"><title>T</title><author><name>Ann Lee</name></author>'
        b'<entry><id>x</id><title>A</title><updated>2024-01-02T00:00:00Z</updated><link rel="enclosure" href="/a.ogg"/>'
        b"</entry></feed>"
    )
    assert (page.language, page.people) == ("de", (PersonTag("Ann Lee", "author"),))
    assert (page.items[0].media, page.items[0].published_at.day) == ("https://example.org/a.ogg", 2)


def test_cut_feed_keeps_its_whole_items():
    page = parse(rss(item(2), item(1))[:-30])
    assert ([episode.title for episode in page.items], page.complete) == (["Part 2"], False)


def test_entities_are_never_expanded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hunter2")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}"><!ENTITY y "hunter2">]>'.encode()
    page = parse(doctype + rss(item(1), title="&x; &y;"))
    assert page.items
    assert "hunter2" not in repr(page)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<!DOCTYPE html><html><body>Hello</body></html>", "a web page"),
        (b"\x00\x01plain", "not a podcast feed"),
        (rss("<a>" * 5000), "deeper than the limit"),
    ],
    ids=["empty", "html", "binary", "nested"],
)
def test_what_is_no_feed_is_refused_with_its_cause(data, cause):
    with pytest.raises(PodfactsError, match=cause):
        parse(data)


SAMPLE = rss("<podcast:person>Ann Lee</podcast:person>", item(2, description="<p>A &amp; B</p>"), item(1))
SPLINTERS = [
    b"<",
    b">",
    b"&",
    b'"',
    b"<![CDATA[",
    b"]]>",
    b"<!--",
    b"&#xD800;",
    b"&#99999999;",
    b"</item>",
    b"http://[",
]


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 9), st.sampled_from(SPLINTERS) | st.binary(max_size=4))
    )
)
def test_damaged_feed_is_read_or_refused_cleanly(edits):
    data = SAMPLE
    for position, length, splinter in edits:
        data = data[:position] + splinter + data[position + length :]
    with contextlib.suppress(PodfactsError):
        for episode in parse(data).items:
            assert episode.media.lower().startswith(("http://", "https://", "unsupported:"))


def test_a_link_to_the_media_is_dropped_because_it_may_be_signed():
    links = ["https://track.example.org/cdn.example.org/s3cret/1.mp3?key=k", "https://example.org/notes/1"]
    items = parse(
        rss(*(item(n, link=link, url="https://cdn.example.org/s3cret/1.mp3") for n, link in enumerate(links, 1)))
    ).items
    assert [each.link for each in items] == [None, links[1]]


def test_best_timed_transcript_in_the_feeds_language_is_listed():
    offers = [("a.html", "text/html"), ("a.srt", "application/x-subrip"), ("a.vtt?x=1&y=2", ""), ("de.json", "", "de")]
    tags = "".join(transcript_tag(f"https://example.org/{name}", *rest) for name, *rest in offers)
    items = parse(rss("<language>en-GB</language>", item(1, extra=tags), item(2))).items
    assert [each.transcript for each in items] == ["https://example.org/a.vtt?x=1&y=2", None]


def test_encoding_name_that_is_no_text_is_refused():
    with pytest.raises(PodfactsError, match="not a podcast feed"):
        parse(b'<?xml version="1.0" encoding="utf-\xe98"?>' + rss(item(1)))


def test_only_the_declaration_of_a_one_line_feed_states_its_encoding():
    feed = '<?xml version="1.0" encoding="utf-8"?><rss>Größe <![CDATA[<?xml encoding="koi8-r"?>]]></rss>'
    assert "Größe" in decode_xml(feed.encode())[1]
