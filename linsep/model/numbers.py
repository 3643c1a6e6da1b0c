"""Exact numbers, to and from text."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import gcd, lcm

from linsep.errors import InputError, quoted
from linsep.runtime.limits import MAX_DIGITS

Number = int | Fraction

_NUMBER = re.compile(
    r"[+-]?(?:\d+/0*[1-9]\d*|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE]([+-]?\d+))?)", re.ASCII
)


class NotANumber(InputError):
    """`problem` is the message without its place."""

    problem: str

    @classmethod
    def at(cls, place: str, problem: str) -> "NotANumber":
        error = cls(f"{place}: {problem}")
        error.problem = problem
        return error


def simplest(value: Number) -> Number:
    return value.numerator if value.denominator == 1 else value


def parse_number(text: str, place: str) -> Number:
    """An integer, decimal or fraction as typed. `place` starts the error message."""
    plain = text.strip().replace("−", "-")
    match = _NUMBER.fullmatch(plain)
    if not match:
        raise NotANumber.at(place, f"{quoted(text)} is not a number. Write it like -2, 0.5 or 1/3.")
    if len(plain) > MAX_DIGITS or abs(int(match[1] or 0)) > MAX_DIGITS:
        raise NotANumber.at(
            place, f"{quoted(text)} has more than {MAX_DIGITS:,} digits, the limit."
        )
    return simplest(Fraction(plain))


def number_text(value: Number) -> str:
    """A decimal where one is exact, else a fraction. `Decimal` has no cap on digits; `str` has."""
    denominator = value.denominator
    if denominator == 1:
        return str(Decimal(value.numerator))
    places = denominator.bit_length()
    digits, remainder = divmod(abs(value.numerator) * 10**places, denominator)
    if remainder:
        return f"{Decimal(value.numerator)}/{Decimal(denominator)}"
    text = str(Decimal(digits)).zfill(places + 1)
    return f"{'-' if value < 0 else ''}{text[:-places]}.{text[-places:].rstrip('0')}"


def whole_numbers(values: Sequence[Number]) -> list[int]:
    """The smallest integers that are a positive multiple of `values`."""
    scale = lcm(*(value.denominator for value in values))
    scaled = [value.numerator * (scale // value.denominator) for value in values]
    common = gcd(*scaled) or 1
    return [value // common for value in scaled]


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{Decimal(count):,} {noun if count == 1 else plural or noun + 's'}"
