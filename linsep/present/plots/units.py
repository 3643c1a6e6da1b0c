"""A unit as the pictures see it: exactly as it was stated, whether right or wrong."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from linsep.inequalities import fires, is_strict
from linsep.model.answers import Unit, score_of
from linsep.model.functions import Row, Sample, Table
from linsep.model.numbers import Number
from linsep.model.stored_samples import exact_scores
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.solve.data.points import Points

_LONGEST_EQUATION = 44


class RowScores(NamedTuple):
    """Of every row, in the order of `function.rows()`."""

    numerators: Any
    denominator: int
    y: Any


class DrawnUnit(NamedTuple):
    style: Style
    weights: Sequence[Number]
    bias: Number

    def score(self, x: Row) -> Number:
        return score_of(self.weights, self.bias, x)

    def is_wrong(self, score: Number, y: int) -> bool:
        return fires(score, self.style.convention) != y

    @property
    def _scale(self) -> int:
        return lcm(*(value.denominator for value in (*self.weights, self.bias)))

    @property
    def whole(self) -> Unit:
        """A positive multiple of it, in integers."""
        return Unit.scaled_up(self.weights, self.bias)

    def scores(self, function: Table | Sample) -> RowScores:
        if isinstance(function, Sample):
            numerators, denominator = exact_scores(function, self.weights, self.bias)
            return RowScores(
                np.array(numerators, dtype=object), denominator, np.array(function.labels)
            )
        points, whole = Points.of(function), self.whole
        return RowScores(points.scores(whole.weights, whole.bias), self._scale, points.y)

    def wrong_rows(self, function: Table | Sample) -> Any:
        """Their positions in `function.rows()`."""
        numerators, _, y = self.scores(function)
        return (fires(numerators, self.style.convention) != y).nonzero()[0]

    def distinct_scores(self, function: Table | Sample) -> list[list[Number]]:
        """Those of the false rows and those of the true rows, rising."""
        numerators, denominator, y = self.scores(function)
        lanes = (np.unique(numerators[y == label]).tolist() for label in (0, 1))
        return [[Fraction(score, denominator) for score in lane] for lane in lanes]

    @property
    def equation(self) -> str:
        """Of its boundary, for a legend."""
        names = marks.axis_names(self.style.function)
        text = self.style.rule_text(self.weights, self.bias, names, "=")
        return text.replace("-", "−") if len(text) <= _LONGEST_EQUATION else "the boundary"

    def boundary_caption(self, boundary: str, *, any_wrong: bool) -> str:
        """`boundary` is "line", "plane" or the like."""
        style = self.style
        if not any(self.weights):
            caption = "The unit's weights are all 0, so it has no boundary."
        else:
            output = style.output(0 if is_strict(style.convention) else 1)
            caption = f"The {boundary} is the unit's boundary; on it the output is {output}."
        return caption + " The rows that it gets wrong are ringed." if any_wrong else caption
