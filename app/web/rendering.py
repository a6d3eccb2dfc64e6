"""Templates. They escape every value, so text from feeds and audio stays text."""

import re
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from ...graph.search import citation
from ...graph.search.spelling import pattern
from ..terminal import count
from . import wording


def marked(text: str, sought: str) -> Markup:
    parts = re.split(f"({pattern(*sought.split())})", text) if sought.split() else [text]
    return Markup().join(Markup("<mark>%s</mark>") % part if n % 2 else escape(part) for n, part in enumerate(parts))


def with_code(text: str) -> Markup:
    """For our own sentences, which put commands in backticks."""
    return Markup().join(Markup("<code>%s</code>") % part if n % 2 else part for n, part in enumerate(text.split("`")))


def episode_url(episode_id: str, start_s: float | None = None) -> str:
    return f"/episodes/{quote(episode_id, safe='')}" + ("" if start_s is None else f"?t={start_s:.2f}")


def entity_url(entity_id: str) -> str:
    return f"/about/{quote(entity_id, safe='')}"


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
for _filter in (marked, with_code, episode_url, entity_url):
    TEMPLATES.filters[_filter.__name__] = _filter
for _filter in (citation.clock, wording.duration, citation.day, wording.voice_name, citation.web_link):
    TEMPLATES.filters[_filter.__name__] = _filter
TEMPLATES.filters["counted"] = count
TEMPLATES.globals.update(METHODS=wording.METHODS, VERDICTS=wording.VERDICTS)
