"""SymPy expressions whose terms stand in the order that a reader expects."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from sympy import Add, Integer, Mul, Rational, Rel, Symbol

from linsep.model.functions import Function
from linsep.model.numbers import Number
from linsep.present.wording import has_default_names

RELATIONS = {"ge": ("<", ">="), "gt": ("<=", ">")}  # for a false row and for a true row
_SIGNS = {">=": "≥", "<=": "≤", "==": "="}


class Name(Symbol):  # type: ignore[misc]
    """An input under the user's name. That is text, which a printer must escape."""


def letter(stem: str, index: object = "") -> Any:
    """One of the proof's own symbols."""
    return Symbol(f"{stem}_{index}" if index != "" else stem)


def input_symbols(function: Function) -> list[Any]:
    if has_default_names(function):
        return [letter("x", name[1:]) for name in function.inputs]
    return [Name(name) for name in function.inputs]


def exact(value: Number) -> Any:
    return Rational(value.numerator, value.denominator)


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def product(*factors: Any) -> Any:
    """Left as written, but for a leading 1."""
    kept = factors[1:] if factors[0] == 1 and len(factors) > 1 else factors
    return Mul(*kept, evaluate=False)


def total(terms: Iterable[Any]) -> Any:
    """Left as written."""
    return Add(*(list(terms) or [Integer(0)]), evaluate=False)


def in_order(expression: Any, symbols: Sequence[Any]) -> Any:
    """A linear expression, simplified, with its terms in the order of `symbols`."""
    coefficients = expression.expand().as_coefficients_dict()
    terms = [product(coefficients[symbol], symbol) for symbol in symbols if coefficients[symbol]]
    return total([*terms, *filter(None, [coefficients[Integer(1)]])])


def sign_of(comparison: Any) -> str:
    sign: str = comparison.rel_op
    return _SIGNS.get(sign, sign)


def relation(left: Any, sign: str, right: Any = 0) -> Any:
    return Rel(left, right, sign, evaluate=False)
