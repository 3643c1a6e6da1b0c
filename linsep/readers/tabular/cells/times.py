"""Dates, times of day and durations as exact seconds."""

import re
from datetime import date
from fractions import Fraction

from linsep.model.numbers import Number, simplest

DAY = 86_400
_EPOCH = date(1970, 1, 1)
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for length in (3, 4, len(name))
}

_CLOCK = re.compile(
    r"(?P<hours>[0-9]{1,9})(?=:|\s?[ap]\.?m)(?::(?P<minutes>[0-5][0-9]))?"
    r"(?::(?P<seconds>[0-5][0-9]))?(?:[.,](?P<part>[0-9]{1,20}))?\s?(?:(?P<half>[ap])\.?m\.?)?"
    r"\s?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone>[0-9]{2}):?(?P<zone_minutes>[0-9]{2})?)?"
)
_DAYS_AND_CLOCK = re.compile(r"(?:(-?[0-9]{1,9}) days?,? \+?|(-))?([0-9].*)")
_SPAN = r"([0-9]{1,12}(?:\.[0-9]{1,12})?)\s?([a-z]+)[\s,t]*"
_SPAN_UNITS = {
    name: seconds
    for names, seconds in (
        ("w wk week weeks", 7 * DAY),
        ("d dt day days", DAY),
        ("h hr hrs hour hours", 3600),
        ("m min mins minute minutes", 60),
        ("s sec secs second seconds", 1),
        ("ms", Fraction(1, 1000)),
    )
    for name in names.split()
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_YEAR, _ANY_YEAR = "(?P<year>[0-9]{4})", "(?P<year>[0-9]{4}|[0-9]{2})"
_DAY, _NAME = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_DATES = [
    re.compile(rf"{_WEEKDAY}{form}(?:(?:t|,? )(?P<clock>[0-9].*))?")
    for form in (
        rf"{_YEAR}[-/.](?P<month>[0-9]{{1,2}})[-/.]{_DAY}",
        rf"{_YEAR}[-/](?P<month>[0-9]{{2}})",
        rf"(?P<month>[0-9]{{2}})/{_YEAR}",
        rf"(?P<first>[0-9]{{1,2}})[-/](?P<second>[0-9]{{1,2}})[-/]{_ANY_YEAR}",
        # With full stops the day comes first. 1.2.10 is more likely a version.
        rf"{_DAY}\.(?P<month>[0-9]{{1,2}})\.{_YEAR}",
        rf"(?P<day>[0-9]{{2}})\.(?P<month>[0-9]{{2}})\.{_ANY_YEAR}",
        rf"{_DAY}\.?[-/ ]?{_NAME},?[-/ ]?{_ANY_YEAR}",
        rf"{_NAME}[-/ ]{_DAY},?[-/ ]{_ANY_YEAR}",
        rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}",
        rf"{_NAME},?[-/ ]{_YEAR}",
    )
]


def is_date(cell: str) -> bool:
    return any(moment(cell, day_first=order) is not None for order in (True, False))


def moment(cell: str, *, day_first: bool) -> Number | None:
    """Seconds since 1970 began, in UTC where the cell names a zone.

    >>> moment("2 Jan 1970", day_first=False), moment("02/01/1970 00:01", day_first=True)
    (86400, 86460)
    """
    text = " ".join(cell.lower().split())
    match = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    if not match:
        return None
    parts = match.groupdict()
    day, month = parts.get("day", "1"), parts.get("month", "")
    if "first" in parts:
        day, month = parts["first"], parts["second"]
        if not day_first:
            day, month = month, day
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # as POSIX has it
    try:
        days = (date(year, _MONTHS.get(month) or int(month), int(day)) - _EPOCH).days
    except ValueError:
        return None
    time = _clock(parts["clock"]) if parts["clock"] else 0
    return None if time is None else days * DAY + time


def duration(cell: str) -> Number | None:
    """The seconds of a time of day or a span.

    >>> duration("1:30"), duration("2 days 00:00:01"), duration("1h 30m"), duration("1 pm")
    (5400, 172801, 5400, 46800)
    """
    text = " ".join(cell.lower().split())
    if (match := _DAYS_AND_CLOCK.fullmatch(text)) and (time := _clock(match[3])) is not None:
        return -time if match[2] else int(match[1] or 0) * DAY + time
    if not re.fullmatch(rf"(?:pt?)?(?:{_SPAN})+", text):
        return None
    spans = re.findall(_SPAN, text)
    if not all(unit in _SPAN_UNITS for _, unit in spans):
        return None
    return simplest(sum(Fraction(count) * _SPAN_UNITS[unit] for count, unit in spans))


def _clock(text: str) -> Number | None:
    match = _CLOCK.fullmatch(text)
    if not match or not (match["minutes"] or match["half"]):
        return None
    hours, minutes, seconds, zone, zone_minutes = (
        int(match[part] or 0) for part in ("hours", "minutes", "seconds", "zone", "zone_minutes")
    )
    part = Fraction(f"0.{match['part']}") if match["part"] else 0
    if match["part"] and not match["seconds"]:  # a lap time such as 1:23.45
        return 60 * hours + minutes + part
    if match["half"]:
        hours = hours % 12 + (12 if match["half"] == "p" else 0)
    offset = (3600 * zone + 60 * zone_minutes) * (-1 if match["sign"] == "-" else 1)
    return 3600 * hours + 60 * minutes + seconds + part - offset
