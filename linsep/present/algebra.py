"""SymPy expressions whose terms stand in the order that a reader expects.

SymPy is slow to load, so it is loaded when the first expression is built.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from linsep.inequalities import SIGNS
from linsep.model.functions import Function
from linsep.model.numbers import Number
from linsep.present.wording import has_default_names


def _sympy() -> Any:
    import sympy

    return sympy


def is_name(expression: Any) -> bool:
    """Whether it is an input under the user's name. That is text, which a printer must escape."""
    return bool(expression.is_Symbol and expression.assumptions0.get("named_by_user"))


def letter(stem: str, index: object = "") -> Any:
    """One of the proof's own symbols."""
    return _sympy().Symbol(f"{stem}_{index}" if index != "" else stem)


def input_symbol(function: Function, position: int) -> Any:
    name = function.inputs[position]
    if has_default_names(function):
        return letter("x", name[1:])
    return _sympy().Symbol(name, named_by_user=True)


def input_symbols(function: Function) -> list[Any]:
    return [input_symbol(function, i) for i in range(len(function.inputs))]


def exact(value: Number) -> Any:
    return _sympy().Rational(value.numerator, value.denominator)


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def product(*factors: Any) -> Any:
    """Left as written, but for a leading 1."""
    kept = factors[1:] if factors[0] == 1 and len(factors) > 1 else factors
    return _sympy().Mul(*kept, evaluate=False)


def total(terms: Iterable[Any]) -> Any:
    """Left as written."""
    return _sympy().Add(*terms, evaluate=False)


def added(terms: Iterable[Any]) -> Any:
    """With like terms collected."""
    return _sympy().Add(*terms)


def ordered_terms(expression: Any, symbols: Sequence[Any]) -> tuple[list[Any], Any]:
    """The terms of a linear expression in the order of `symbols`, and what is left of it."""
    coefficients = dict(expression.expand().as_coefficients_dict())
    terms = [product(coefficients.pop(s), s) for s in symbols if s in coefficients]
    return terms, added(coefficient * rest for rest, coefficient in coefficients.items())


def sign_of(comparison: Any) -> str:
    return "=" if comparison.rel_op == "==" else SIGNS[comparison.rel_op]


def relation(left: Any, sign: str, right: Any = 0) -> Any:
    return _sympy().Rel(left, right, "==" if sign == "=" else sign, evaluate=False)
