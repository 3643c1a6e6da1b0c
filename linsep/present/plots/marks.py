"""What all pictures share: how classes look, and how exact numbers become floats."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from linsep.model.functions import Function
from linsep.model.numbers import Number, number_text
from linsep.present.plots.canvas import INK
from linsep.present.wording import class_words, typeset_names, visible
from linsep.solve.simplex import Matrix

COLOURS = ("#d9730d", "#2b7bd1")  # false and true; they tell apart on white and on black
GREY = "#8a8a8a"
MOST_POINTS = 600  # of each class
_LONGEST_LABEL = 28
_FLOAT_DIGITS = 9


def label(text: str, width: int = _LONGEST_LABEL) -> str:
    text = visible(text)
    return text if len(text) <= width else text[: width - 1] + "…"


def axis_names(function: Function) -> list[str]:
    return [label(name) for name in typeset_names(function)]


def scatter(axes: Any, function: Function, points: Matrix, y: int, size: float = 9) -> None:
    """True rows are filled circles, and false rows are open squares."""
    if len(points):
        face = COLOURS[y] if y else "none"
        shape = {"marker": "so"[y], "markersize": size, "markerfacecolor": face}
        # Without the space, matplotlib would hide a class whose name starts with an underscore.
        name = " " + label(class_words(function)[y])
        width = 1.6 if size > 6 else 0.9
        axes.plot(*points.T, ls="", color=COLOURS[y], mew=width, label=name, zorder=3, **shape)


def ring(axes: Any, points: Matrix, name: str) -> None:
    axes.plot(*points.T, "o", ms=11, mfc="none", color=INK, mew=0.9, label=name, zorder=4)


def cross(axes: Any, point: Sequence[float], name: str) -> None:
    axes.plot(*point, "x", color=INK, ms=8, mew=1.8, label=name, zorder=5)


def legend(figure: Any, axes: Any, columns: int = 3) -> None:
    if axes.get_legend_handles_labels()[0]:
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def thinned(count: int) -> Matrix:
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
        origin = f", from {label(number_text(self.origin))}" * bool(self.origin)
        return name + origin + f", in units of 1e{self.power}" * bool(self.power)


def cut(corners: Matrix, heights: Matrix) -> Matrix:
    """The part of a convex polygon where a linear function, given at its corners, is 0 or more."""
    kept = []
    for k, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        before = heights[k - 1]
        if before * height < 0:
            kept.append(corner + (corners[k - 1] - corner) * height / (height - before))
        kept += [corner] * bool(height >= 0)
    return np.array(kept).reshape(-1, corners.shape[1])


def in_turn(points: Matrix) -> Matrix:
    """The corners of a convex polygon in the plane, in order around it."""
    offsets = points - points.mean(axis=0)
    ordered: Matrix = points[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]), kind="stable")]
    return ordered
