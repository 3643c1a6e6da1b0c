"""What all pictures share: how classes and units look, and how exact numbers become floats.

A unit is drawn exactly as it was stated, whether right or wrong.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from linsep.inequalities import fires
from linsep.model.answers import Unit, score_of
from linsep.model.arrays import Array
from linsep.model.documents import exact_scores
from linsep.model.functions import Function, Row, Sample, Table
from linsep.model.numbers import Number, number_text
from linsep.model.rows import is_boolean
from linsep.present.notation import Style
from linsep.present.plots.canvas import INK
from linsep.present.wording import (
    SUBSCRIPTS,
    class_words,
    has_default_names,
    typeset_number,
    typeset_signs,
    visible,
)
from linsep.solve.data.points import ExactPoints

COLOURS = ("#d9730d", "#2b7bd1")  # false and true; they tell apart on white and on black
GREY = "#8a8a8a"
LABEL_BOX = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none"}
MOST_POINTS = 600  # of each class
MOST_SCORED = 1 << 16  # rows; each is scored exactly, which takes about a second for so many
# Characters; longer texts would squeeze the axes.
_LONGEST_LABEL = 28
_LONGEST_EQUATION = 44
_FLOAT_DIGITS = 9  # well within the 15 of a float, so that close points stay apart
ARROW = 26  # points; it reaches past the ring around a row
_MOST_ARROWS = 20  # more would merge into a band


def label(text: str, width: int = _LONGEST_LABEL) -> str:
    text = visible(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def axis_names(function: Function) -> list[str]:
    digits = SUBSCRIPTS if has_default_names(function) else {}
    return [label(name.translate(digits)) for name in function.inputs]


def row_name(function: Function, x: Row) -> str:
    """Such as 01, or (−1, 1)."""
    if is_boolean(function):
        return "".join(map(str, x))
    return f"({', '.join(typeset_number(value, 3) for value in x)})"


def class_label(function: Function, y: int, width: int = _LONGEST_LABEL) -> str:
    return label(typeset_signs(class_words(function)[y]), width)


def scatter(axes: Any, function: Function, points: Array, y: int, size: float = 9) -> None:
    """True rows are filled circles, and false rows are open squares."""
    if len(points):
        face = COLOURS[y] if y else "none"
        shape = {"marker": "so"[y], "markersize": size, "markerfacecolor": face}
        # Without the space, matplotlib would hide a class whose name starts with an underscore.
        name = " " + class_label(function, y)
        width = 1.6 if size > 6 else 0.9
        axes.plot(*points.T, ls="", color=COLOURS[y], mew=width, label=name, zorder=3, **shape)


def ring(axes: Any, points: Array, name: str, size: float = 11) -> None:
    if len(points):
        shown = points[drawn_places(len(points))]
        axes.plot(*shown.T, "o", ms=size, mfc="none", color=INK, mew=0.9, label=name, zorder=4)


def cross(axes: Any, point: Sequence[float], name: str) -> None:
    axes.plot(*point, "x", color=INK, ms=8, mew=1.8, label=name, zorder=5)


def point_to_side(
    axes: Any, points: Array, direction: Any, colour: str, small: bool = False
) -> None:
    """An arrow from each row that lies on a boundary, into the side whose output it gets."""
    if not len(points):
        return
    reach = np.divide(direction, np.hypot(*direction)) * (ARROW * 0.65 if small else ARROW)
    look = {"arrowstyle": "<|-", "color": colour, "lw": 1.6, "shrinkA": 0, "shrinkB": 5}
    for point in np.unique(points, axis=0)[:_MOST_ARROWS]:
        axes.annotate("", point, reach, textcoords="offset points", arrowprops=look)


def legend(figure: Any, axes: Any, columns: int = 3) -> None:
    """Under the picture, in as many of these columns as fit its width."""
    handles, names = axes.get_legend_handles_labels()
    for count in range(columns if handles else 0, 0, -1):
        made = figure.legend(handles, names, loc="outside lower center", ncols=count)
        if count == 1 or made.get_window_extent().width <= figure.bbox.width:
            return
        made.remove()


def drawn_places(count: int) -> Array:
    """The positions of the points to draw."""
    return np.unique(np.linspace(0, count - 1, min(count, MOST_POINTS)).astype(int))


class Scale(NamedTuple):
    """Values too large or too close together for floats are drawn from an origin, in a unit."""

    origin: Number = 0
    power: int = 0

    @classmethod
    def fitting(cls, least: Number, most: Number) -> "Scale":
        size = max(most, -least)
        span = most - least or size or 1
        far = size > span * 10**_FLOAT_DIGITS
        power = (span.numerator.bit_length() - span.denominator.bit_length()) * 30103 // 100000
        return cls(least if far else 0, power if abs(power) > _FLOAT_DIGITS else 0)

    @property
    def unit(self) -> Fraction:
        return Fraction(10) ** self.power

    def place(self, value: Number) -> float:
        return float((value - self.origin) / self.unit)

    def title(self, name: str) -> str:
        if self.origin:
            name += f", from {label(number_text(self.origin))}"
        return f"{name}, in units of 1e{self.power}" if self.power else name


def clear_places(edges: Sequence[Any], size: tuple[float, float]) -> list[Array]:
    """A point on each (source, target) edge, such that labels of this size there do not collide.

    `size` is a label's width and height, in the units of the edges. Each label in turn takes the
    place that is furthest from the other labels and then from the other edges.
    """
    ends = np.array(edges, dtype=float).reshape(-1, 2, 2) / size
    shares = np.linspace(0.16, 0.76, 31)[:, None]
    candidates = [source + (target - source) * shares for source, target in ends]
    traces = [
        source + (target - source) * np.linspace(0, 1, 60)[:, None] for source, target in ends
    ]
    places: dict[int, Array] = {}

    def room(points: Array, others: list[Array], enough: float) -> Any:
        if not others:
            return np.full(len(points), enough)
        gaps = np.abs(points[:, None] - np.vstack(others)).max(axis=2).min(axis=1)
        return np.minimum(gaps, enough)

    for _ in range(3):  # later rounds let the first labels make way
        for k, points in enumerate(candidates):
            labels = [place for j, place in places.items() if j != k]
            lines = traces[:k] + traces[k + 1 :]
            merit = 10 * room(points, labels, 1.1) + room(points, lines, 0.8)
            places[k] = points[np.argmax(merit - 0.1 * np.abs(shares[:, 0] - 0.4))]
    return [places[k] * size for k in range(len(ends))]


def clipped(corners: Array, heights: Array) -> Array:
    """The part of a convex polygon where a linear function, given at its corners, is 0 or more."""
    kept = []
    for k, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        before = heights[k - 1]
        if before * height < 0:
            kept.append(corner + (corners[k - 1] - corner) * height / (height - before))
        if height >= 0:
            kept.append(corner)
    return np.array(kept).reshape(-1, corners.shape[1])


def in_turn(points: Array) -> Array:
    """The corners of a convex polygon in the plane, in order around it."""
    offsets = points - points.mean(axis=0)
    ordered: Array = points[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]), kind="stable")]
    return ordered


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
    def tie(self) -> int:
        """The output on the boundary."""
        return int(fires(0, self.style.convention))

    def comparison(self, x: Row) -> str:
        """A row's score against the threshold, such as 0 ≥ 0."""
        return typeset_signs(self.style.score_text(self.score(x), self.bias))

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
        points, whole = ExactPoints.of(function), self.whole
        scale = lcm(*(value.denominator for value in (*self.weights, self.bias)))
        return RowScores(points.scores(whole.weights, whole.bias), scale, points.y)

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
        return self._legend_text("=")

    @property
    def rule(self) -> str:
        """When it fires, for a legend."""
        return self._legend_text(self.style.sign())

    def _legend_text(self, sign: str) -> str:
        text = self.style.rule_text(self.weights, self.bias, axis_names(self.style.function), sign)
        return text.replace("-", "−") if len(text) <= _LONGEST_EQUATION else "the boundary"

    def boundary_caption(self, boundary: str, *, any_wrong: bool, any_on: bool = False) -> str:
        """`boundary` is "line", "plane" or the like."""
        style = self.style
        if not any(self.weights):
            caption = "The unit's weights are all 0, so it has no boundary."
        else:
            output = style.output(self.tie)
            caption = f"The {boundary} is the unit's boundary; on it the output is {output}"
            caption += ", as an arrow shows for each row there." if any_on else "."
        return caption + " The rows that it gets wrong are ringed." if any_wrong else caption
