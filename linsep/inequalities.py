"""The constraint builder: each row is one inequality over the weights and the bias."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from linsep.model.answers import Convention
from linsep.model.functions import Row
from linsep.model.numbers import Number, number_text

if TYPE_CHECKING:
    from sympy import Expr, Rel

Relation = Literal[">=", ">", "<=", "<", "="]
_RELATIONS: dict[Convention, tuple[Relation, Relation]] = {"ge": ("<", ">="), "gt": ("<=", ">")}


class Inequality(NamedTuple):
    """w·x + b stands in `relation` to `bound`."""

    x: Row
    relation: Relation
    bound: int = 0

    def smt(self, weights: Sequence[str], bias: str = "b") -> str:
        terms = [
            weight if value == 1 else f"(* {smt_real(value)} {weight})"
            for value, weight in zip(self.x, weights, strict=True)
            if value
        ]
        score = f"(+ {' '.join(terms)} {bias})" if terms else bias
        return f"({self.relation} {score} {smt_real(self.bound)})"

    def sympy(self, weights: Sequence[Expr], bias: Expr) -> Rel:
        import sympy

        values = (sympy.Rational(value.numerator, value.denominator) for value in self.x)
        terms = (value * weight for value, weight in zip(values, weights, strict=True) if value)
        return sympy.Rel(sympy.Add(*terms, bias), self.bound, self.relation, evaluate=False)


def inequality(x: Row, y: int, convention: Convention) -> Inequality:
    """What the row demands, as a textbook writes it."""
    return Inequality(x, _RELATIONS[convention][y])


def with_margin(x: Row, y: int) -> Inequality:
    """The same demand with no strict sign. On finitely many rows scaling makes the two equal."""
    return Inequality(x, ">=", 0) if y else Inequality(x, "<=", -1)


def smt_int(value: int) -> str:
    return f"(- {number_text(-value)})" if value < 0 else number_text(value)


def smt_real(value: Number) -> str:
    text = f"{number_text(abs(value.numerator))}.0"
    if value.denominator != 1:
        text = f"(/ {text} {number_text(value.denominator)}.0)"
    return f"(- {text})" if value < 0 else text
