"""Dates and lengths as publishers write them. What is unreadable or ambiguous is None."""

import re
from datetime import UTC, datetime
from typing import Any

from dateutil import parser

_ZONE_HOURS = {
    "UT": 0, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "AEST": 10,
    "AEDT": 11, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip
_GERMAN_MONTHS = "Januar Jän,Februar,März Mär Mrz,,Mai,Juni,Juli,,,Oktober Okt,,Dezember Dez"
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,\s*")  # In any language, and often the wrong day.
_IMPOSSIBLE_OFFSET = re.compile(r"\s[+-](?:1[5-9]|[2-9]\d)\d\d$")
_NAME_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)")  # dateutil would read "GMT+2" as POSIX does: as -2.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class _Vocabulary(parser.parserinfo):
    MONTHS: Any = [  # noqa: RUF012
        (*english, *german.split())
        for english, german in zip(parser.parserinfo.MONTHS, _GERMAN_MONTHS.split(","), strict=True)
    ]


_PARSER = parser.parser(_Vocabulary())


def parse_date(text: str) -> datetime | None:
    """In UTC, which also stands in for a missing or impossible zone."""
    text = _NAME_BEFORE_OFFSET.sub("", _IMPOSSIBLE_OFFSET.sub("", _WEEKDAY.sub("", text.strip()[:100])))
    dotted, year_first = bool(re.match(r"\d\d?\.", text)), bool(re.match(r"\d{4}", text))
    try:
        # Two readings that agree leave no part to a default, and no doubt about which number is the day.
        first = _read(text, datetime(2000, 1, 1), day_first=dotted)
        second = _read(text, datetime(2004, 3, 3), day_first=not year_first)
    except (ValueError, ArithmeticError):
        return None
    return first if first == second and first.year >= 1900 and first != _EPOCH else None


def parse_duration_s(text: str) -> float | None:
    match = re.fullmatch(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,6}(?:\.\d+)?)", text.strip())
    if not match:
        return None
    hours, minutes, seconds = map(float, match.groups("0"))
    return hours * 3600 + minutes * 60 + seconds or None


def _read(text: str, default: datetime, *, day_first: bool) -> datetime:
    moment = _PARSER.parse(text, default, tzinfos=_offset_s, dayfirst=day_first)
    return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)


def _offset_s(name: str | None, offset_s: int | None) -> int:
    return _ZONE_HOURS.get(name or "", 0) * 3600 if offset_s is None else offset_s
