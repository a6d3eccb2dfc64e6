"""Fuzzes the feed, OPML and transcript readers, and checks that their time grows in step with their input.

python benchmarks/readers.py [--inputs N] [--seed N]
"""

import argparse
import json
import logging
import random
import time
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from podfacts.core.errors import PodfactsError
from podfacts.core.records.feed import Show
from podfacts.feeds.markup import decode_xml
from podfacts.feeds.opml import feed_addresses
from podfacts.feeds.parsing import parse_feed
from podfacts.feeds.reconciling import with_items
from podfacts.feeds.transcripts.reading import parse_script
from podfacts.feeds.transcripts.voices import script_diarization, script_turns

FEED = """<?xml version="1.0" encoding="utf-8"?>
<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:podcast="https://podcastindex.org/namespace/1.0">
<channel><title>Tides</title><language>en</language><link rel="next" href="2.xml"/><item><title>Über</title>
<guid>g1</guid><pubDate>Tue, 05 Mar 2024 09:00:00 +0100</pubDate><itunes:duration>1:02:03</itunes:duration>
<description><![CDATA[<p>Ann &amp; Bo</p>]]></description><podcast:person role="guest">Ann Lee</podcast:person>
<podcast:transcript url="1.vtt" type="text/vtt"/><enclosure url="1.mp3" length="12345" type="audio/mpeg"/></item>
<item><link>https://example.org/2</link><enclosure url="https://example.org/2.mp3?a=1&amp;b=2"/></item>
</channel></rss>"""
OPML = '<opml><body><outline text="a"><outline type="rss" xmlUrl="https://example.org/a?b=1"/></outline></body></opml>'
VTT = """WEBVTT\nLanguage: en\n\nNOTE a note\n\nintro
00:01.000 --> 00:04.500 align:start\n<v Ann Lee>It is <i>late</i>.
<v.loud Speaker 2>Q&amp;A\n\n3.5 --> 1:09.000\n>> And then<00:05.000><c> more</c>\n"""
SRT = """1\n00:00:01,000 --> 00:00:04,500\nAnn Lee: It is late,\nand dark.\n\n2\n00:00:04,600 --> 00:00:09,000
- [SPEAKER_01]: Yes.\n- Bo (guest): No.\n\n3\n00:00:09,000 --> 00:00:09,000\n[Music]\n"""
SEGMENTS = [
    {"speaker": "Ann Lee", "startTime": 0.5, "endTime": 3, "body": "It is late."},
    {"start": "0:03.5", "end": 4.5, "text": "Yes", "words": [{"word": " Yes", "start": 3.5, "end": 4}]},
]
SPLINTERS = [
    *"<>&\"'[](){}:,.-*_/\\ \n\r\t\0019aZ\ufeff\u2028é語٣²",
    *["<![CDATA[", "]]>", "<!--", "&#xD800;", "&#0;", "&#99999999;", "<item>", "</item>", "<a b='", "http://[", "<p "],
    *[
        "<v ",
        "<v>",
        "<b ",
        "{\\",
        " --> ",
        "\n\n",
        "NOTE ",
        ">> ",
        "Ann: ",
        "Speaker ",
        "[a]",
        "00:",
        "9" * 30,
        "1e999",
    ],
    *["null", "true", "[]", "{}", '"words":', '"end":', "\\ud800", "\n1 --> 2\n", "\n1 --> 2\n,", "\n1 --> 2\nAnn: a."],
]


def read_feed(data: bytes) -> None:
    page = parse_feed(data, "https://example.org/feed", "feed")
    show = with_items(Show("s", "Tides", "https://example.org/feed"), page.items, all_are_old=True)
    for episode in show.episodes:
        for address in filter(None, (episode.media, episode.transcript)):
            assert address.lower().startswith(("http://", "https://", "unsupported:"))
    json.dumps(
        [(episode.title, episode.description, episode.guid) for episode in show.episodes], ensure_ascii=False
    ).encode()


def read_opml(data: bytes) -> None:
    feed_addresses(decode_xml(data)[1], "list")


def read_transcript(data: bytes) -> None:
    script = parse_script(data.decode(errors="replace"), "transcript")
    assert all(word.text.strip() and word.start_s <= word.end_s for word in script.words)
    assert all(before.end_s <= after.start_s for before, after in pairwise(script.words))
    assert {turn.voice for turn in script_turns(script, ())} == set(script_diarization(script).voices)


Reader = Callable[[bytes], None]
SAMPLES: dict[str, tuple[Reader, str]] = {
    "feed": (read_feed, FEED),
    "opml": (read_opml, OPML),
    "vtt": (read_transcript, VTT),
    "srt": (read_transcript, SRT),
    "json": (read_transcript, json.dumps({"language": "en", "segments": SEGMENTS})),
}


def mutated(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        splinter = chance.choice(SPLINTERS).encode()
        piece = chance.choice([splinter, splinter, chance.randbytes(1), data[other : other + 40], b""])
        data = data[:at] + piece + data[at + chance.choice([0, 0, 1, 3, 12]) :]
    return data


def outcome(reader: Reader, data: bytes) -> tuple[str, float]:
    started = time.process_time()
    try:
        reader(data)
        result = "read"
    except PodfactsError:
        result = "refused"
    except Exception as error:
        print(f"{error!r:.200} on {data!r:.1200}")
        result = "crashed"
    return result, time.process_time() - started


def slow_splinters(reader: Reader, sample: bytes, chance: random.Random) -> list[str]:
    """Those that, repeated ten times as often, take over thirty times as long."""
    slow = []
    for splinter in SPLINTERS:
        for at in chance.sample(range(len(sample)), 3):
            sizes = (size // len(splinter) for size in (3_000, 30_000))
            short, long = (outcome(reader, sample[:at] + splinter.encode() * n + sample[at:])[1] for n in sizes)
            if long > max(30 * short, 0.1):
                slow.append(f"{splinter!r} after {sample[max(at - 20, 0) : at]!r}: {long:.1f} s")
    return slow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=10_000, help="for each format")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    for name, (reader, text) in SAMPLES.items():
        chance, sample = random.Random(options.seed), text.encode()
        counts = Counter(outcome(reader, mutated(sample, chance))[0] for _ in range(options.inputs))
        print(name, dict(counts), "worse than linear:", slow_splinters(reader, sample, chance))


if __name__ == "__main__":
    main()
