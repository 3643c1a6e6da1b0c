"""Dates, durations and numbers with a unit, rewritten as the ordered numbers that they are.

As categories they would get a weight for each value, which can separate any labels.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from fractions import Fraction

from linsep.errors import quoted
from linsep.model.numbers import Number, number_text, simplest
from linsep.readers.options import Doubt, Remarks, Setting
from linsep.readers.tabular.columns import Column, is_number, without_gaps

DAYS, SECONDS = "days since 1970-01-01", "seconds since 1970-01-01"

_CURRENCIES = "usd eur gbp chf jpy cny inr cad aud sek nok dkk pln brl rs rs. kr r$ us$"
_UNITS = frozenset(
    f"{_CURRENCIES} mg µg g kg t lb oz nm µm mm cm m km in ft yd mi m2 m² m3 m³ ml cl l cc ms s "
    "sec min h hr d day wk week mo month y yr year ° °c °f k hz khz mhz ghz w kw kwh v mv ma "
    "kb mb gb tb px mph km/h m/s rpm bpm pa kpa hpa bar psi mmhg cal kcal db ppm".split()
)
_WITH_UNIT = re.compile(r"([+\-−]?[.,]?[0-9][0-9.,'’]*(?: [0-9]{3})*)(\s?)((?:[^\W\d_]|°)\S*)")
_WITH_CURRENCY = re.compile(
    rf"(?i)({'|'.join(map(re.escape, _CURRENCIES.split()))})\s?([+\-−]?[0-9][0-9.,'’]*)"
)

_N = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?"
_MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
# Measurements that are recognised, but not converted.
_UNREAD_SPELLINGS = (
    rf"(np\.\w+|tensor|decimal)\({_N}\)",  # as Python prints them
    rf"\[\s*{_N}([,\s]+{_N})*\s*\]",
    rf"=\"{_N}\"|'{_N}",  # kept as text by a spreadsheet
    rf"{_N}\s?(±|\+/-)\s?{_N}",
    rf"{_N}d[-+][0-9]+",  # Fortran's exponent
    rf"[$€£]{_N}\s?(k|m|bn?)",
    rf"[0-9]+['′]\s?{_N}(\"|″|'')?",
    rf"({_N}\s?(lbs?|oz|st|ft|in|kg|g|m|cm)\s?){{2}}",
    rf"([0-9]{{1,2}}\.?[- ])?{_MONTH}[- ']+[0-9]{{2,4}}|[0-9]{{1,2}}\.?[- ]{_MONTH}",
)

_DAY = 86_400  # seconds
_EPOCH = date(1970, 1, 1)
_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:n]: k for k, name in enumerate(_NAMES.split(), 1) for n in (3, 4, None)}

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
        ("w wk week weeks", 7 * _DAY),
        ("d dt day days", _DAY),
        ("h hr hrs hour hours", 3600),
        ("m min mins minute minutes", 60),
        ("s sec secs second seconds", 1),
        ("ms", Fraction(1, 1000)),
    )
    for name in names.split()
}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_YEAR, _ANY_YEAR = "(?P<year>[0-9]{4})", "(?P<year>[0-9]{4}|[0-9]{2})"
_DD, _NAME = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_DATES = [
    re.compile(rf"{_WEEKDAY}{form}(?:(?:t|,? )(?P<clock>[0-9].*))?")
    for form in (
        rf"{_YEAR}[-/.](?P<month>[0-9]{{1,2}})[-/.]{_DD}",
        rf"{_YEAR}[-/](?P<month>[0-9]{{2}})",
        rf"(?P<month>[0-9]{{2}})/{_YEAR}",
        rf"(?P<first>[0-9]{{1,2}})[-/](?P<second>[0-9]{{1,2}})[-/]{_ANY_YEAR}",
        # With full stops the day comes first. 1.2.10 is more likely a version.
        rf"{_DD}\.(?P<month>[0-9]{{1,2}})\.{_YEAR}",
        rf"(?P<day>[0-9]{{2}})\.(?P<month>[0-9]{{2}})\.{_ANY_YEAR}",
        rf"{_DD}\.?[-/ ]?{_NAME},?[-/ ]?{_ANY_YEAR}",
        rf"{_NAME}[-/ ]{_DD},?[-/ ]{_ANY_YEAR}",
        rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DD}",
        rf"{_NAME},?[-/ ]{_YEAR}",
    )
]


def is_quantity(cell: str) -> bool:
    """Whether the cell is a duration, or a number with a well-known unit."""
    split = _split(cell)
    return (split is not None and split[1] in _UNITS) or _duration(cell) is not None


def is_measure(cell: str) -> bool:
    return is_quantity(cell) or _is_date(cell)


def _is_date(cell: str) -> bool:
    return any(_moment(cell, day_first=order) is not None for order in (True, False))


def holds_quantities(column: Column) -> bool:
    """Whether most cells have a well-known unit, or share one that is not."""
    cells = without_gaps(set(column.head))
    units = Counter(split[1] for split in map(_split, cells) if split)
    return any(2 * n > len(cells) > 1 for n in units.values()) or _mostly(is_quantity, column)


def holds_dates(column: Column) -> bool:
    return _mostly(_is_date, column)


def holds_unread(column: Column) -> bool:
    return _mostly(_is_unread, column)


def _mostly(test: Callable[[str], bool], column: Column) -> bool:
    cells = without_gaps(set(column.head))
    return 2 * sum(map(test, cells)) > len(cells)


def _is_unread(cell: str) -> bool:
    return bool(re.fullmatch("|".join(_UNREAD_SPELLINGS), cell, re.IGNORECASE))


def as_numbers(column: Column, day_first: bool | None, remarks: Remarks, unit: str = "") -> Column:
    """The column with numbers for its quantities. It has no gaps. Dates are given in `unit`."""
    if column.categorical or column.plain_decimals:
        return column
    if holds_dates(column):
        column = _dates(column, day_first, remarks, unit)
    elif holds_quantities(column) or (unit and any(map(_split, column.head))):
        column = _amounts(column, unit)
    else:
        return column
    unit = "seconds" if column.unit == "s" else column.unit
    remarks.notes.append(f"Read {column.title} as numbers, in {unit}.")
    return column


def unread_doubt(column: Column) -> Doubt | None:
    """Measurements such as 5'11" or Jan-24 stay words, and so get a weight for each value."""
    settled = column.categorical or column.as_typed or column.plain_decimals
    if settled or len(column.distinct) < 3 or not holds_unread(column):
        return None
    k = column.first_of(set(filter(_is_unread, column.head)))
    reason = (
        f"{column.title} holds values such as {quoted(column.texts[k])}, which look like "
        "measurements but can only be read as categories"
    )
    settings = Setting("categorical", column.reference), Setting("ignore", column.reference)
    return Doubt(column.places.at(k), reason, *settings, suspect=True)


def _split(cell: str) -> tuple[str, str] | None:
    """The number and its unit. One that is not well known must stand apart, unlike in 3rd or 2B."""
    if match := _WITH_CURRENCY.fullmatch(cell):
        return match[2], match[1].casefold()
    match = _WITH_UNIT.fullmatch(cell)
    if not match or not is_number(match[1]):
        return None
    unit = match[3].lower()
    if unit not in _UNITS and len(unit) > 2:
        unit = unit.removesuffix("s")
    return (match[1], unit) if match[2] or unit in _UNITS else None


def _amounts(column: Column, wanted: str) -> Column:
    splits = {cell: split for cell in column.distinct if (split := _split(cell))}
    units = Counter(splits[cell][1] for cell in column.cells if cell in splits)
    unit = units.most_common(1)[0][0] if units else ""
    odd = {cell for cell in column.distinct if cell not in splits or splits[cell][1] != unit}
    if odd or (wanted == "s" != unit):
        spans = {cell: _duration(cell) for cell in column.distinct}
        if None not in spans.values() or not units:
            return _with_numbers(column, spans, "s")
    if odd:
        problem = f"is not a number of {quoted(unit)}, as others are. Give all in one unit."
        raise column.fault_at(odd, problem, "categorical", "ignore")
    return replace(column, cells=[splits[cell][0] for cell in column.cells], unit=unit)


def _dates(column: Column, day_first: bool | None, remarks: Remarks, unit: str) -> Column:
    moments = {cell: _moment(cell, day_first=bool(day_first)) for cell in column.distinct}
    if day_first is None and re.search(r"(?m)^[^0-9]*[0-9]{1,2}[-/][0-9]{1,2}[-/]", column.lines):
        swapped = {cell: _moment(cell, day_first=True) for cell in column.distinct}
        failures, swapped_failures = (list(m.values()).count(None) for m in (moments, swapped))
        remarks.day_first = swapped_failures < failures
        if remarks.day_first:
            moments = swapped
        elif not swapped_failures and swapped != moments:
            k = column.first_of({cell for cell in moments if moments[cell] != swapped[cell]})
            reason = f"{quoted(column.cells[k])} may give the month or the day first"
            orders = Setting("day_first", False), Setting("day_first")
            remarks.doubts.append(Doubt(column.places.at(k), reason, *orders))
    whole_days = all(moment is None or moment % _DAY == 0 for moment in moments.values())
    if unit == DAYS or (whole_days and unit != SECONDS):
        days = {c: None if m is None else Fraction(m, _DAY) for c, m in moments.items()}
        return _with_numbers(column, days, DAYS)
    return _with_numbers(column, moments, SECONDS)


def _with_numbers(column: Column, numbers: Mapping[str, Number | None], unit: str) -> Column:
    if bad := {cell for cell, number in numbers.items() if number is None}:
        what = "a time" if unit == "s" else "a date"
        raise column.fault_at(bad, f"is not {what} like the others.", "categorical", "ignore")
    texts = {cell: number_text(number or 0) for cell, number in numbers.items()}
    return replace(column.with_stated([texts[cell] for cell in column.cells]), unit=unit)


def _moment(cell: str, *, day_first: bool) -> Number | None:
    """Seconds since 1970 began, in UTC where the cell names a zone.

    >>> _moment("2 Jan 1970", day_first=False), _moment("02/01/1970 00:01", day_first=True)
    (86400, 86460)
    """
    text = " ".join(cell.lower().split())
    match = next(filter(None, (form.fullmatch(text) for form in _DATES)), None)
    if not match:
        return None
    parts = match.groupdict()
    day, month = parts.get("day", "1"), parts.get("month", "")
    if "first" in parts:
        day, month = match.group("first", "second") if day_first else match.group("second", "first")
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # as POSIX has it
    try:
        days = (date(year, MONTHS.get(month) or int(month), int(day)) - _EPOCH).days
    except ValueError:
        return None
    time = _clock(parts["clock"]) if parts["clock"] else 0
    return None if time is None else days * _DAY + time


def _duration(cell: str) -> Number | None:
    """The seconds of a time of day or a span.

    >>> _duration("1:30"), _duration("2 days 00:00:01"), _duration("1h 30m"), _duration("1 pm")
    (5400, 172801, 5400, 46800)
    """
    text = " ".join(cell.lower().split())
    if (match := _DAYS_AND_CLOCK.fullmatch(text)) and (time := _clock(match[3])) is not None:
        return -time if match[2] else int(match[1] or 0) * _DAY + time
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
