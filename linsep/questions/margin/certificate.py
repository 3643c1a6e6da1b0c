"""The certificate of a margin, and the exact bounds that its two parts prove.

A unit bounds the widest margin from below, by its own. A point in each class's convex hull bounds
it from above, by half their distance. The two bounds meet at the optimum, by duality.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from typing import Annotated

from linsep.errors import InputError
from linsep.kernel import Json, number
from linsep.kernel.functions import MAX_LISTED_ROWS
from linsep.model.answers import CoreRow, Unit
from linsep.model.circuits import tabulated
from linsep.model.codec import (
    INLINE,
    Stored,
    first_keys,
    from_json,
    to_json,
    unit_from_json,
)
from linsep.model.documents import exact_scores
from linsep.model.functions import Circuit, Function, Sample
from linsep.model.numbers import Number
from linsep.model.rows import as_sample

PRECISION = Fraction(1, 10**6)  # bounds this close count as having met


@first_keys("unit", "margin", "lower", "upper")
@dataclass(frozen=True)
class Widest:
    unit: Annotated[Unit, INLINE]
    support: tuple[CoreRow, ...]
    lower: Annotated[Number, Stored("squared_lower_bound")]
    upper: Annotated[Number, Stored("squared_upper_bound")]
    margin: float  # of the unit

    @property
    def is_tight(self) -> bool:
        return self.upper <= self.lower * (1 + PRECISION) ** 2

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper


def to_digits(value: Number, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    context = Context(digits, rounding, MIN_EMIN, MAX_EMAX)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def root(square: Number, digits: int = 20, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    """The square root, to so many digits.

    >>> str(root(2, 3, "ROUND_CEILING"))
    '1.42'
    """
    # A decimal's own root is always rounded to the nearest, so it is taken with digits to spare.
    longer = to_digits(square, 60).sqrt(Context(50, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX))
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX).plus(longer)


def widest_to_json(found: Widest) -> Json:
    keys = to_json(found)
    if not sys.float_info.min <= found.margin <= sys.float_info.max:
        del keys["margin"]
    return keys


def widest_from_json(document: Json, function: Function) -> Widest:
    margin = document.get("margin")
    if margin is None:
        margin = root(squared_margin(listed_rows(function), unit_from_json(document)))
    elif not isinstance(margin, float):
        margin = to_digits(number(margin), 20)
    lower = max(number(document["squared_lower_bound"]), 0)
    return from_json(Widest, document, function, margin=float(margin), lower=lower)


def listed_rows(function: Function) -> Sample:
    """The rows that the margin is measured on."""
    if isinstance(function, Sample):
        return function
    table = tabulated(function)
    if isinstance(table, Circuit) or table.row_count > MAX_LISTED_ROWS:
        raise InputError(
            f"{function.name} is separable, but its margin is measured row by row, and it has more "
            f"than {MAX_LISTED_ROWS:,} rows, the limit for a Boolean function."
        )
    return as_sample(table)


def midway(sample: Sample, weights: Sequence[int]) -> tuple[Fraction, Fraction]:
    """The bias that is midway between the classes, and the least signed score that it leaves."""
    sums, denominator = exact_scores(sample, weights, 0)
    highest = max(total for total, y in zip(sums, sample.labels, strict=True) if not y)
    lowest = min(total for total, y in zip(sums, sample.labels, strict=True) if y)
    return Fraction(-lowest - highest, 2 * denominator), Fraction(lowest - highest, 2 * denominator)


def least_score(sample: Sample, unit: Unit) -> Fraction:
    """How near to 0 the score of a row comes, for a separator."""
    scores, denominator = exact_scores(sample, unit.weights, unit.bias)
    return Fraction(min(map(abs, scores)), denominator)


def squared_margin(sample: Sample, unit: Unit) -> Fraction:
    return signed_square(least_score(sample, unit), unit.weights)


def signed_square(score: Fraction, weights: Sequence[int]) -> Fraction:
    """The squared distance from the boundary at this score, with the score's sign."""
    return score * abs(score) / sum(weight * weight for weight in weights)
