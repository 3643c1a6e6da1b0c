"""Three Boolean inputs: the cube, with the separating plane or with the core."""

from itertools import combinations, product
from typing import Any

import numpy as np

from linsep.model.answers import Core, Unit
from linsep.model.functions import Table
from linsep.present.core_views import blend
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.plane import midway, outline
from linsep.solve.simplex import Matrix

# Where each input's direction goes on the page. No plane of small weights is seen edge on.
_VIEW = np.array([(1.0, -0.09), (0.43, 0.31), (0.0, 1.0)])
_CORNERS = list(product((0, 1), repeat=3))
_LABELLED_BELOW = {(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 0, 1)}
_EDGES = [
    np.array(pair) for pair in combinations(_CORNERS, 2) if np.abs(np.diff(pair, axis=0)).sum() == 1
]
# Each axis is an arrow beside an outer edge: its start, its offset, and where its name hangs.
_AXES = [((0, 0, 0), (0, -0.24), "center", "top"), ((1, 0, 0), (0.26, -0.14), "left", "top"),
         ((0, 0, 0), (-0.3, 0), "right", "center")]  # fmt: skip


def _flat(points: Any) -> Matrix:
    flat: Matrix = np.array(points, dtype=float).reshape(-1, 3) @ _VIEW
    return flat


def _frame(axes: Any, function: Table) -> None:
    axes.set(aspect="equal", xlim=(-0.75, 2.0), ylim=(-0.5, 1.5))
    axes.set_axis_off()
    for edge in _EDGES:
        axes.plot(*_flat(edge).T, color=marks.GREY, lw=0.7)
    for corner, (across, up) in zip(_CORNERS, _flat(_CORNERS), strict=True):
        above = corner not in _LABELLED_BELOW
        place = (across + (0.07 if corner[0] else -0.07), up + (0.06 if above else -0.11))
        axes.text(
            *place, "".join(map(str, corner)), ha="left" if corner[0] else "right", fontsize=8
        )
    for name, direction, (start, offset, ha, va) in zip(
        marks.axis_names(function), _VIEW, _AXES, strict=True
    ):
        tail, head = (_flat(start)[0] + offset + share * direction for share in (0.25, 0.75))
        axes.arrow(*tail, *(head - tail), head_width=0.035, color=INK, lw=0.6)
        axes.text(*((tail + head) / 2 + np.multiply(offset, 0.2)), name, ha=ha, va=va)
    for y in (1, 0):
        marks.scatter(axes, function, _flat([x for x, label in function.rows() if label == y]), y)


def _section(axes: Any, function: Table, unit: Unit) -> None:
    bias, equation = midway(function, unit)
    crossings = []
    for edge in _EDGES:
        first, second = edge @ unit.weights + float(bias)
        if first * second <= 0 and first != second:
            crossings.append(edge[0] + (edge[1] - edge[0]) * first / (first - second))
    if crossings:
        polygon = marks.in_turn(_flat(crossings))
        axes.fill(*polygon.T, facecolor=(marks.GREY, 0.3), edgecolor=INK, lw=1, label=equation)


def cube_picture(function: Table, certificate: Unit | Core) -> Picture:
    def draw(figure: Any) -> None:
        axes = figure.subplots()
        _frame(axes, function)
        if isinstance(certificate, Unit):
            _section(axes, function, certificate)
        else:
            for y in (0, 1):
                outline(axes, _flat([row.x for row in certificate if row.y == y]), y)
            marks.cross(axes, _flat(blend(certificate, 1))[0], "shared point")
        marks.legend(figure, axes)

    caption = (
        "The plane has the unit's weights and runs midway between the true and the false corners."
        if isinstance(certificate, Unit)
        else "The true rows of the core and its false rows span a common point, so no plane parts "
        "them."
    )
    return Picture(caption, (4.6, 3.5), draw)
