"""The constraint builder: each row is one inequality over the weights and the bias.

Only this module knows what a convention means and where the margin goes. A row's constraint comes
in three forms: as a textbook writes it (`inequality`), with a margin in place of the strict sign
(`with_margin`), and many at once as a matrix (`signed_rows` and `margins`).

Every run imports this module, so NumPy and SymPy are imported only where they are used.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

from linsep.model.answers import GE, Convention, ConventionName, Core, Unit
from linsep.model.functions import Row
from linsep.model.numbers import Number, number_text

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from sympy import Expr, Rel

Relation = Literal[">=", ">", "<=", "<", "="]

# How the score of a false row, and that of a true row, must compare with zero.
RELATIONS: dict[ConventionName, tuple[Relation, Relation]] = {
    "ge": ("<", ">="),
    "gt": ("<=", ">"),
    "strict": ("<", ">"),
}
SIGNS: dict[Relation, str] = {">=": "≥", ">": ">", "<=": "≤", "<": "<", "=": "="}
# The relation once its two sides have changed places, or signs.
MIRRORED: dict[Relation, Relation] = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "=": "="}
CONVENTIONS: tuple[ConventionName, ...] = ("ge", "gt")  # that every question takes
ALL_CONVENTIONS = tuple(RELATIONS)


def printed_sign(y: int, convention: Convention) -> str:
    """The sign between zero and the score of a row with output `y`.

    >>> printed_sign(1, GE), printed_sign(0, GE), printed_sign(0, GE.opposite())
    ('≥', '<', '≤')
    """
    return SIGNS[RELATIONS[convention.name][y]]


def is_strict(convention: Convention) -> bool:
    """Whether a unit needs a score above zero to fire."""
    return RELATIONS[convention.name][1] == ">"


def readings(convention: Convention) -> tuple[bool, ...]:
    """The values of `is_strict` under which a separator must be right: for `strict`, both."""
    return (False, True) if convention.name == "strict" else (is_strict(convention),)


def may_score_zero(y: int, convention: Convention) -> bool:
    """Whether a row with output `y` may lie on the boundary."""
    return RELATIONS[convention.name][y] in (">=", "<=")


def contradicts(core: Core, convention: Convention) -> bool:
    """Whether rows that balance rule out every unit, which takes a strict inequality among them."""
    return not all(may_score_zero(row.y, convention) for row in core)


def least_firing(convention: Convention) -> int:
    """The least whole score at which a unit fires."""
    return 1 if is_strict(convention) else 0


@overload
def fires(score: Number, convention: Convention) -> bool: ...
@overload
def fires(score: NDArray[Any], convention: Convention) -> NDArray[Any]: ...
def fires(score: Any, convention: Convention) -> Any:
    """A unit's output at this score, or at each of an array of scores.

    >>> fires(0, GE), fires(0, GE.opposite())
    (True, False)
    """
    return score > 0 if is_strict(convention) else score >= 0


def from_ge(unit: Unit, convention: Convention) -> Unit:
    """The unit that does under `convention` what this one does under `ge`, on rows of integers."""
    if convention.name == "strict":
        return Unit(tuple(2 * weight for weight in unit.weights), 2 * unit.bias + 1)
    shift = least_firing(convention)
    return Unit(unit.weights, unit.bias + shift) if shift else unit


class Inequality(NamedTuple):
    """w·x + b stands in `relation` to `bound`, and stays so while x moves within any `radii`."""

    x: Row
    relation: Relation
    bound: int = 0
    radii: Row = ()
    has_bias: bool = True

    @property
    def _worst_shifts(self) -> list[tuple[int, Number]]:
        """At the worst, the score is off by these multiples of the weights' absolute values."""
        sign = -1 if self.relation in (">=", ">") else 1
        return [(j, sign * radius) for j, radius in enumerate(self.radii) if radius]

    def smt(self, weights: Sequence[str], bias: str = "b", sizes: Sequence[str] = ()) -> str:
        """`sizes` may name the absolute values of the weights."""
        terms = [
            weight if value == 1 else f"(* {smt_real(value)} {weight})"
            for value, weight in zip(self.x, weights, strict=True)
            if value
        ]
        for j, shift in self._worst_shifts:
            size = sizes[j] if sizes else "(ite (< {0} 0.0) (- {0}) {0})".format(weights[j])
            terms.append(f"(* {smt_real(shift)} {size})")
        bias = bias if self.has_bias else "0.0"
        score = f"(+ {' '.join(terms)} {bias})" if terms else bias
        return f"({self.relation} {score} {smt_real(self.bound)})"

    def sympy(self, weights: Sequence[Expr], bias: Expr) -> Rel:
        import sympy

        values = (sympy.Rational(value.numerator, value.denominator) for value in self.x)
        terms = [value * weight for value, weight in zip(values, weights, strict=True) if value]
        terms += (sympy.Rational(shift) * abs(weights[j]) for j, shift in self._worst_shifts)
        score = sympy.Add(*terms, bias if self.has_bias else 0)
        return sympy.Rel(score, self.bound, self.relation, evaluate=False)


def inequality(x: Row, y: int, convention: Convention, radii: Row = ()) -> Inequality:
    """The row's constraint, as a textbook writes it.

    >>> inequality((1, 1), 0, GE).smt(["w1", "w2"])
    '(< (+ w1 w2 b) 0.0)'
    """
    return Inequality(x, RELATIONS[convention.name][y], 0, radii, convention.has_bias)


def with_margin(x: Row, y: int, convention: Convention = GE) -> Inequality:
    """The same constraint with a margin of 1 in place of a strict sign.

    Weights that meet finitely many strict inequalities can be scaled up until they meet these, so
    the one system is solvable exactly when the other is.

    >>> with_margin((1, 1), 0).smt(["w1", "w2"])
    '(<= (+ w1 w2 b) (- 1.0))'
    """
    margin = 0 if may_score_zero(y, convention) else 1
    relation: Relation = ">=" if y else "<="
    return Inequality(x, relation, margin if y else -margin, (), convention.has_bias)


def signed_row(x: Row, y: int) -> Row:
    """One of `signed_rows`, with no need of NumPy."""
    return (*x, 1) if y else (*(-value for value in x), -1)


def signed_rows(x: NDArray[Any], y: NDArray[Any], one: int = 1) -> NDArray[Any]:
    """The rows (x, 1), negated where false, so that `with_margin` reads rows·(w, b) ≥ `margins`.

    `one` is what the number 1 is in the scale of `x`. Floats keep their type; integers stay exact.

    >>> import numpy as np
    >>> signed_rows(np.array([[0, 1], [1, 1]]), np.array([1, 0])).tolist()
    [[0, 1, 1], [-1, -1, -1]]
    """
    import numpy as np

    whole = np.int64 if one < 2**62 else object
    kind = x.dtype if x.dtype.kind in "fO" else whole
    rows = np.empty((len(x), x.shape[1] + 1), dtype=kind)
    rows[:, :-1] = x
    rows[:, -1] = one
    rows *= (2 * y.astype(np.int8) - 1)[:, None]
    return rows


def margins(y: NDArray[Any], convention: Convention = GE) -> NDArray[Any]:
    """The least that each of `signed_rows` may score: 1 where the sign is strict, and else 0."""
    strict = y >= 0 if convention.name == "strict" else y == least_firing(convention)
    least: NDArray[Any] = strict.astype("int64")
    return least


def unknowns(n: int) -> list[str]:
    """The names of `n` weights, and then that of the bias."""
    return [*(f"w{i}" for i in range(1, n + 1)), "b"]


def smt_int(value: int) -> str:
    return f"(- {number_text(-value)})" if value < 0 else number_text(value)


def smt_real(value: Number) -> str:
    text = f"{number_text(abs(value.numerator))}.0"
    if value.denominator != 1:
        text = f"(/ {text} {number_text(value.denominator)}.0)"
    return f"(- {text})" if value < 0 else text
