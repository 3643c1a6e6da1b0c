"""Exact numbers, the limits on their size, and the two ways in which a check fails.

A number is stored as a JSON integer, or as text such as "-1/3", "0.1" or "2e-9".

Exact arithmetic lets a few bytes stand for a great deal of work. So wherever the numbers built can
outgrow the answer itself, their size is worked out first, and every long loop calls `tick`.
"""

import re
import reprlib
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import islice
from math import lcm, log10
from operator import mul
from typing import Any

MAX_DIGITS = 200_000  # of one number
MAX_BITS = 1 << 32  # of the numbers in one list: about half a gigabyte
MAX_STEPS = 200_000_000  # multiplications, for a network or a polynomial

Tick = Callable[[], None]  # called during long work, so that a caller can stop it by raising


class CertificateError(ValueError):
    """The answer does not prove what it says."""

    place: tuple[str | int, ...] = ()  # the keys and positions that lead to the fault

    def __str__(self) -> str:
        if not self.place:
            return super().__str__()
        # A key may be a name from the answer, which must not start a line of its own.
        steps = [str(step) if str(step).isprintable() else repr(step) for step in self.place]
        return f"in {'.'.join(steps)}, {super().__str__()}"


class TooLarge(CertificateError):
    """The checker cannot finish, so the answer is neither accepted nor shown to be wrong."""


def no_limit() -> None:
    """The tick of a caller who will wait."""


def need(condition: object, fault: str) -> None:
    if not condition:
        raise CertificateError(fault)


def need_room(count: int, bits: int) -> None:
    """Refuse to work with `count` numbers of `bits` binary digits, if that is too much."""
    if 3 * bits > 10 * MAX_DIGITS or count * bits > MAX_BITS:  # a digit is under 10/3 bits
        raise TooLarge("its numbers grow too long")


def need_steps(steps: int, what: str) -> None:
    if steps > MAX_STEPS:
        raise TooLarge(f"{what} would take over {MAX_STEPS:,} multiplications")


Number = int | Fraction
Row = Sequence[Number]
Unit = tuple[Row, Number]  # weights and bias
Json = dict[str, Any]

BITS = frozenset([0, 1])
ONLY_INT = frozenset([int])  # as a type, so that true and false are not numbers
NUMBER_TEXT = re.compile(
    r"(?P<sign>-?)(?P<whole>[0-9]+)"
    r"(/(?P<denominator>[1-9][0-9]*)|(\.(?P<decimals>[0-9]+))?([eE](?P<exponent>[-+]?[0-9]{1,3}))?)"
)
PRODUCTS_PER_TICK = 256  # so that short products do not pay for a tick each


class Brief(reprlib.Repr):
    """Claims quote numbers, so a long one is given roughly, and its digits are never cut off."""

    def repr_int(self, x: int, level: int) -> str:
        if x.bit_length() > 190:
            kind = "negative number" if x < 0 else "number"
            return f"a {kind} of about {round(x.bit_length() * log10(2)):,} digits"
        return str(x)

    def repr_Fraction(self, x: Fraction, level: int) -> str:
        if x.numerator.bit_length() + x.denominator.bit_length() <= 180:
            return str(x)
        power = round(log10(abs(x.numerator)) - log10(x.denominator))
        if abs(power) < 300:
            return f"about {float(x):.12g}"
        return f"about {'-' if x < 0 else ''}10^{power}"


BRIEF = Brief()


def shown(value: Any) -> str:
    """A value in a few characters, however long or deep it is."""
    return BRIEF.repr(value)[:60]


def roughly(share: Number) -> str:
    """To three digits, unless it is beyond the range of a float."""
    bits = share.numerator.bit_length() - share.denominator.bit_length()
    return f"{float(share):.3g}" if abs(bits) < 1000 else shown(share)


def digits_value(digits: str) -> int:
    """By halves, since `int` refuses long text, and is slow on it."""
    if len(digits) <= 600:
        return int(digits)
    half = len(digits) // 2
    shift: int = 10**half
    return digits_value(digits[:-half]) * shift + digits_value(digits[-half:])


def number(value: Any) -> Number:
    """The exact value, as an `int` where it is whole."""
    if type(value) is int:
        return value
    exact = value if type(value) is Fraction else written_number(value)
    return exact.numerator if exact.denominator == 1 else exact


def written_number(text: Any) -> Fraction:
    parts = NUMBER_TEXT.fullmatch(text) if type(text) is str else None
    if parts is None:
        raise CertificateError(f"{shown(text)} is not a number")
    if len(text) > MAX_DIGITS:
        raise TooLarge(f"a number has over {MAX_DIGITS:,} digits")
    decimals = parts["decimals"] or ""
    numerator = digits_value(parts["whole"] + decimals)
    denominator = digits_value(parts["denominator"] or "1")
    exponent = int(parts["exponent"] or "0") - len(decimals)
    if exponent > 0:
        numerator *= 10**exponent
    else:
        denominator *= 10**-exponent
    return Fraction(-numerator if parts["sign"] else numerator, denominator)


def integer(value: Any) -> int:
    exact = number(value)
    if not isinstance(exact, int):
        raise CertificateError("a fraction stands where an integer is needed")
    return exact


def natural(value: Any) -> int:
    whole = value if type(value) is int else integer(value)
    if whole < 0:
        raise CertificateError("a number is negative")
    return whole


def longest(values: Iterable[int]) -> int:
    """The most binary digits that any of the integers has."""
    return max(map(int.bit_length, values), default=0)


def dot(left: Sequence[Any], right: Iterable[Any], tick: Tick) -> Any:
    """The sum of the products. One long number may recur in them all, so the caller can stop it."""
    products, total = map(mul, left, right), 0
    if len(left) <= PRODUCTS_PER_TICK:
        tick()
        return sum(products)
    for _ in range(0, len(left), PRODUCTS_PER_TICK):
        tick()
        total += sum(islice(products, PRODUCTS_PER_TICK))
    return total


def common_multiple(denominators: Sequence[int]) -> int:
    """Their least common multiple, provided that there is room for a copy beside each of them."""
    multiple = 1
    for denominator in set(denominators):
        multiple = lcm(multiple, denominator)
        need_room(len(denominators), multiple.bit_length())
    return multiple


def cleared(values: Sequence[Number]) -> list[int]:
    """The values times their common denominator, which changes no sign."""
    scale = common_multiple([value.denominator for value in values])
    return [value.numerator * (scale // value.denominator) for value in values]


def whole_unit(unit: Unit, strict: bool) -> tuple[Sequence[int], int]:
    """Integer weights and a bias that score 0 or more on just the integer rows where `unit` fires.

    A unit fires at a score of 0 or more; a `strict` one fires above 0 only.
    """
    values: list[Any] = [*unit[0], unit[1]]
    if not ONLY_INT.issuperset(map(type, values)):
        values = cleared(values)
    bias = values.pop()
    return values, bias - 1 if strict else bias
