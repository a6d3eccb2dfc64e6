"""OPML, the subscription lists that podcast apps export."""

from .markup import elements


def feed_addresses(text: str, name: str) -> list[str]:
    """The feeds of all folders, in order and once each."""
    outlines = sorted((found for found in elements(text, name) if found.name == "outline"), key=lambda o: o.start)
    addresses = (_feed_address(outline.attributes) for outline in outlines)
    return list(dict.fromkeys(filter(None, addresses)))


def _feed_address(attributes: dict[str, str]) -> str | None:
    # Overcast also nests each episode, with the `url` of its web page.
    return attributes.get("xmlurl") or (attributes.get("url") if attributes.get("type") == "rss" else None)
