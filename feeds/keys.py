"""Ids of shows and episodes: readable, and safe as folder names and partition keys. Minted once, then kept."""

import itertools
import re
from collections.abc import Container
from datetime import datetime

from ..core.files import digest


def mint_show_id(title: str, identity: str, taken: Container[str]) -> str:
    return _unused(_slug(title, 24) or "show", identity, taken)


def mint_episode_id(
    show_id: str, title: str, published_at: datetime | None, identity: str, taken: Container[str]
) -> str:
    date = f"{published_at:%Y-%m-%d}-" if published_at else ""
    return _unused(f"{show_id}_{date}{_slug(title, 36) or 'episode'}", identity, taken)


def _unused(stem: str, identity: str, taken: Container[str]) -> str:
    candidates = (f"{stem}-{digest(identity, attempt)[:6]}" for attempt in itertools.count())
    return next(candidate for candidate in candidates if candidate not in taken)


def _slug(title: str, length: int) -> str:
    from anyascii import anyascii

    return "-".join(re.findall(r"[a-z0-9]+", anyascii(title[:200]).lower().replace("'", "")))[:length].rstrip("-")
