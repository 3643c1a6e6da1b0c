"""Two inputs: the points, with the separating line or with the overlap."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from linsep.model.answers import Core, Unit
from linsep.model.convert import as_sample
from linsep.model.functions import Function, Row, Sample, Table
from linsep.model.numbers import Number
from linsep.present.core_views import blend
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.marks import COLOURS, Scale
from linsep.present.wording import rounded, score_text
from linsep.solve.simplex import Matrix
from linsep.solve.tightest import tightest

_MARGIN = 0.08
_SQUARE_MARGIN = 0.3


class Plane:
    """Axes that show the function's rows."""

    def __init__(self, axes: Any, function: Table | Sample) -> None:
        self.axes, self.is_square, sample = axes, isinstance(function, Table), as_sample(function)
        ends = [
            (0, 1)
            if self.is_square or not column
            else (Fraction(min(column), s), Fraction(max(column), s))
            for column, s in zip(sample.columns, sample.scales, strict=True)
        ]
        self._scales = [Scale.fitting(*pair) for pair in ends]
        low, high = self.places(list(zip(*ends, strict=True)))
        room = np.where(high > low, high - low, 1) * (_SQUARE_MARGIN if self.is_square else _MARGIN)
        (left, bottom), (right, top) = low - room, high + room
        self._corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        across, up = map(Scale.title, self._scales, marks.axis_names(function))
        axes.set(xlim=(left, right), ylim=(bottom, top), xlabel=across, ylabel=up)
        if self.is_square:
            axes.set(xticks=[0, 1], yticks=[0, 1], aspect="equal")
            axes.plot([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], color=marks.GREY, lw=0.6)
        for y in (1, 0):
            rows = (np.array(sample.labels) == y).nonzero()[0]
            points = self.places([sample.row(k) for k in rows[marks.thinned(len(rows))]])
            marks.scatter(axes, function, points, y, 11 if self.is_square else 4.5)

    def places(self, rows: Sequence[Row]) -> Matrix:
        return np.array([[*map(Scale.place, self._scales, row)] for row in rows]).reshape(-1, 2)

    def boundary(self, weights: Row, bias: Number, *, shade: bool = False, **look: Any) -> None:
        def score(corner: Matrix) -> Number:
            pairs = zip(weights, self._scales, corner.tolist(), strict=True)
            return bias + sum(
                w * (Fraction(c) * scale.unit + scale.origin) for w, scale, c in pairs
            )

        scores = [score(corner) for corner in self._corners]
        heights = np.array([float(s / (max(*scores, -min(scores)) or 1)) for s in scores])
        inside, outside = marks.cut(self._corners, heights), marks.cut(self._corners, -heights)
        if shade and len(inside):
            self.axes.fill(*inside.T, color=COLOURS[1], alpha=0.16, lw=0)
        shared = [point for point in inside if any((point == other).all() for other in outside)]
        if any(weights) and shared:
            self.axes.plot(*np.array(shared).T, **look)


def midway(function: Function, unit: Unit) -> tuple[Number, str]:
    """A bias that puts the boundary midway between the classes, and the boundary's equation."""
    nearest = tightest(function, unit, 1)
    if not any(unit.weights):
        return (1 if any(row.y for row in nearest) else -1), ""
    bias = unit.bias - Fraction(sum(unit.score(row.x) for row in nearest), 2)
    sign = -1 if max(unit.weights) <= 0 else 1
    weights = [sign * weight for weight in unit.weights]
    equation = f"{score_text(weights, marks.axis_names(function))} = {rounded(-sign * bias)}"
    return bias, equation if len(equation) <= 44 else "the boundary"


def outline(axes: Any, points: Matrix, y: int) -> None:
    """The segment or polygon that one side of a core spans."""
    if len(points) > 2:
        axes.fill(*marks.in_turn(points).T, color=COLOURS[y], alpha=0.16, lw=0)
    closed = np.vstack([marks.in_turn(points)] * 2)[: len(points) + (len(points) > 2)]
    axes.plot(*closed.T, color=COLOURS[y], lw=1.8, ls="-" if y else "--", zorder=2)


def plane_picture(function: Table | Sample, certificate: Unit | Core) -> Picture:
    def draw(figure: Any) -> None:
        plane = Plane(figure.subplots(), function)
        if isinstance(certificate, Unit):
            bias, equation = midway(function, certificate)
            plane.boundary(certificate.weights, bias, shade=True, color=INK, label=equation)
        else:
            for y in (0, 1):
                outline(plane.axes, plane.places([row.x for row in certificate if row.y == y]), y)
            if not plane.is_square:
                marks.ring(plane.axes, plane.places([row.x for row in certificate]), "the core")
            marks.cross(plane.axes, plane.places([tuple(blend(certificate, 1))])[0], "shared point")
        marks.legend(figure, plane.axes, 3 if plane.is_square else 2)

    caption = (
        "The line has the unit's weights and runs midway between the classes. The true side is "
        "shaded."
        if isinstance(certificate, Unit)
        else "The true rows of the core and its false rows span a common point, so no line parts "
        "them."
    )
    return Picture(caption, (3.9, 3.2) if isinstance(function, Table) else (5.2, 4.0), draw)
