"""Small feeds for tests."""

from html import escape

NAMESPACES = (
    'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:atom="http://www.w3.org/2005/Atom" '
    'xmlns:podcast="https://podcastindex.org/namespace/1.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"'
)


def item(number, *, extra="", **changes):
    fields = {"title": f"Part {number}", "guid": f"g{number}", "pubDate": f"{number} Jan 2024 09:00:00 GMT"} | changes
    url = fields.pop("url", f"{number}.mp3")
    tags = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value is not None)
    return f'<item>{tags}<enclosure url="{escape(url)}" type="audio/mpeg"/>{extra}</item>'


def rss(*children, title="Tides"):
    body = "\n".join(children)
    return f'<rss version="2.0" {NAMESPACES}><channel><title>{title}</title>\n{body}</channel></rss>'.encode()


def next_page(address):
    return f'<atom:link rel="next" href="{address}"/>'


def new_address(address):
    return f"<itunes:new-feed-url>{address}</itunes:new-feed-url>"


def titles(listing):
    by_id = {episode.episode_id: episode.title for episode in listing.show.episodes}
    return [by_id[episode_id] for episode_id in listing.listed]


def subtitles(*texts):
    """A cue for each text, two seconds long."""
    return "".join(f"{2 * at}.000 --> {2 * at + 2}.000\n{text}\n\n" for at, text in enumerate(texts))


def transcript_tag(address, kind="text/vtt", language=""):
    return f'<podcast:transcript url="{escape(address)}" type="{kind}" language="{language}"/>'
