"""Times, dates and links as a citation gives them."""

import re
from datetime import date


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def day(when: date | None) -> str:
    return f"{when.day} {when:%B %Y}" if when else "undated"


def web_link(link: str | None) -> str | None:
    """A feed may give any text as an episode's link."""
    return link if link and re.fullmatch(r"https?://[^\s/@]+(/\S*)?", link, re.IGNORECASE) else None
