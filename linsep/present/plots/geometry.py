"""Two inputs drawn in the plane, and three Boolean inputs on a cube.

Each picture shows the decision boundary, or else where the convex hulls of the classes meet.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import numpy as np

from linsep.errors import InputError
from linsep.model.answers import Core, score_of
from linsep.model.arrays import Array
from linsep.model.functions import Circuit, Function, Row, Sample, Table
from linsep.model.numbers import Number
from linsep.model.rows import as_sample, is_bipolar, is_boolean
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.marks import COLOURS, DrawnUnit, Scale
from linsep.present.rows import blend

# The room around the rows, as a share of their span. A square's holds the text at its corners.
_MARGIN = 0.08
_SQUARE_MARGIN = 0.4
# In points: about the side of the square and the width of a letter; and where a corner's text may
# stand, in order of preference, as its shift away from the square sideways and up or down.
_SIDE, _LETTER = 98, 5.5
_SHIFTS, _RISE = (10, 0, 22, -22), 26
_CORNER_TEXT = {"ha": "center", "va": "center", "fontsize": 9, "zorder": 6}

# Where each input's direction goes on the page. No plane of small weights is seen edge on.
_VIEW = np.array([(1.0, -0.09), (0.43, 0.31), (0.0, 1.0)])
_CORNERS = list(product((0, 1), repeat=3))
_LABELLED_BELOW = {(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 0, 1)}
_EDGES = [
    np.array(pair) for pair in combinations(_CORNERS, 2) if np.abs(np.diff(pair, axis=0)).sum() == 1
]
# Each axis is an arrow beside an outer edge: its start, its offset, and where its name hangs.
_AXES = [((0, 0, 0), (0, -0.24), "center", "top"), ((1, 0, 0), (0.42, -0.22), "left", "top"),
         ((0, 0, 0), (-0.3, 0), "right", "center")]  # fmt: skip


def _square(function: Table | Sample) -> tuple[int, int] | None:
    """The two values of each input, if the rows are corners of a square."""
    if is_bipolar(function):
        return -1, 1
    return (0, 1) if is_boolean(function) else None


def listed_sample(function: Function, view: str) -> Sample:
    """The rows, for a view that needs every one."""
    if isinstance(function, Circuit) or function.row_count > marks.MOST_SCORED:
        raise InputError(
            f"The view {view} takes up to {marks.MOST_SCORED:,} rows, and {function.name} has more."
        )
    return as_sample(function)


def _rows_on(unit: DrawnUnit, function: Table | Sample) -> list[Row]:
    """Those that lie on the unit's boundary."""
    if not any(unit.weights):
        return []
    sample = as_sample(function)
    on = (unit.scores(sample).numerators == 0).nonzero()[0]
    return [sample.row(k) for k in on[marks.drawn_places(len(on))]]


class Plane:
    """Axes that show the function's rows."""

    def __init__(self, axes: Any, function: Table | Sample, *, small: bool = False) -> None:
        sample, square = as_sample(function), _square(function)
        self._sample, self._small = sample, small
        self.axes, self.is_square = axes, square is not None
        ends = [
            (square or (0, 1))
            if square or not column
            else (Fraction(min(column), scale), Fraction(max(column), scale))
            for column, scale in zip(sample.columns, sample.scales, strict=True)
        ]
        self._scales = [Scale.fitting(*pair) for pair in ends]
        low, high = self.places(list(zip(*ends, strict=True)))
        room = np.where(high > low, high - low, 1) * (_SQUARE_MARGIN if self.is_square else _MARGIN)
        (left, bottom), (right, top) = low - room, high + room
        self.corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        across, up = map(Scale.title, self._scales, marks.axis_names(function))
        axes.set(xlim=(left, right), ylim=(bottom, top), xlabel=across, ylabel=up)
        if square:
            axes.set(xticks=square, yticks=square, aspect="equal")
            around = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
            axes.plot(*np.take(square, around).T, color=marks.GREY, lw=0.6)
        for y in (1, 0):
            rows = (np.array(sample.labels) == y).nonzero()[0]
            points = self.places([sample.row(k) for k in rows[marks.drawn_places(len(rows))]])
            size = (11 if self.is_square else 4.5) * (0.65 if small else 1)
            marks.scatter(axes, function, points, y, size)

    def places(self, rows: Sequence[Row]) -> Array:
        return np.array([[*map(Scale.place, self._scales, row)] for row in rows]).reshape(-1, 2)

    def row_at(self, place: Sequence[float]) -> Row:
        """The inverse of `places`."""
        pairs = zip(place, self._scales, strict=True)
        return tuple(Fraction(value) * scale.unit + scale.origin for value, scale in pairs)

    def heights(self, weights: Sequence[Number], bias: Number, places: Array) -> Array:
        """The scores at these places, scaled to at most 1 so that floats can hold them."""
        scores = [score_of(weights, bias, self.row_at(place)) for place in places.tolist()]
        return np.array([float(s / (max(*scores, -min(scores)) or 1)) for s in scores])

    def _towards_tie(self, unit: DrawnUnit) -> Array:
        """The direction from the unit's boundary into the side that it counts for."""
        start, across, _, up = self.heights(unit.weights, unit.bias, self.corners)
        uphill = np.array([across - start, up - start])
        return uphill if unit.tie else -uphill

    def mark_ties(self, unit: DrawnUnit, colour: str | None = None) -> None:
        """Show which side the rows on the unit's boundary belong to."""
        if on := _rows_on(unit, self._sample):
            side, colour = self._towards_tie(unit), colour or COLOURS[unit.tie]
            marks.point_to_side(self.axes, self.places(on), side, colour, self._small)

    def name_corners(self, unit: DrawnUnit, text: Callable[[Row], str]) -> None:
        """Write above the upper rows of a square and below the lower ones."""
        for x in sorted({x for x, _ in self._sample.rows()}):
            outwards = np.array([1 if value == 1 else -1 for value in x])
            offsets = [outwards * (shift, _RISE) for shift in _SHIFTS]
            clear = (offset for offset in offsets if self._is_clear(unit, x, text(x), offset))
            place, offset = self.places([x])[0], next(clear, offsets[0])
            self.axes.annotate(text(x), place, offset, textcoords="offset points", **_CORNER_TEXT)

    def _is_clear(self, unit: DrawnUnit, x: Row, text: str, offset: Array) -> bool:
        """Whether text at this offset from a corner misses the boundary and the corner's arrow."""
        lines = text.splitlines()
        half = np.array([_LETTER * max(map(len, lines)) / 2 + 1, _LETTER * len(lines) + 1])
        per_point = np.ptp(self.corners, axis=0) / (_SIDE * (1 + 2 * _SQUARE_MARGIN))
        box = self.places([x]) + (offset + half * list(product((-1, 1), repeat=2))) * per_point
        heights = self.heights(unit.weights, unit.bias, box)
        if heights.min() < 0 < heights.max():
            return False
        if unit.score(x) or not any(unit.weights):
            return True
        side = self._towards_tie(unit)
        tip = side / np.hypot(*side) * marks.ARROW
        return bool((np.abs(tip - offset) > half).any())

    def boundary(
        self, weights: Sequence[Number], bias: Number, *, shade: bool = False, **look: Any
    ) -> None:
        heights = self.heights(weights, bias, self.corners)
        inside, outside = (
            marks.clipped(self.corners, heights),
            marks.clipped(self.corners, -heights),
        )
        if shade and len(inside) and heights.any():
            self.axes.fill(*inside.T, color=COLOURS[1], alpha=0.16, lw=0)
        shared = [point for point in inside if any((point == other).all() for other in outside)]
        if any(weights) and shared:
            self.axes.plot(*np.array(shared).T, **look)
        elif any(weights) and shade and look.get("label"):
            self.axes.plot([], [], **look | {"label": f"{look['label']}, out of view"})


def _outline(axes: Any, points: Array, y: int) -> None:
    """The segment or polygon that one side of a core spans."""
    if len(points) > 2:
        axes.fill(*marks.in_turn(points).T, color=COLOURS[y], alpha=0.16, lw=0)
    closed = np.vstack([marks.in_turn(points)] * 2)[: len(points) + (len(points) > 2)]
    axes.plot(*closed.T, color=COLOURS[y], lw=1.8, ls="-" if y else "--", zorder=2)


def _meeting_caption(boundary: str, core: Core) -> str:
    near = " within the tolerance" if core.within_tolerance else ""
    return (
        f"The true rows of the proof and its false rows span a common point{near}, so no "
        f"{boundary} parts them."
    )


def plane_picture(
    function: Table | Sample, shown: DrawnUnit | Core | None, names: Mapping[Row, str] | None = None
) -> Picture:
    """`names` label the corners of a square, in place of their scores."""
    sample = as_sample(function)
    wrong = shown.wrong_rows(sample) if isinstance(shown, DrawnUnit) else []

    def draw(figure: Any) -> None:
        plane = Plane(figure.subplots(), sample)
        if isinstance(shown, DrawnUnit):
            plane.boundary(shown.weights, shown.bias, shade=True, color=INK, label=shown.equation)
            plane.mark_ties(shown)
            if plane.is_square:
                plane.name_corners(shown, names.__getitem__ if names else shown.comparison)
            points = plane.places([sample.row(wrong[k]) for k in marks.drawn_places(len(wrong))])
            marks.ring(plane.axes, points, "wrong", 20 if plane.is_square else 11)
        elif shown:
            for y in (0, 1):
                _outline(plane.axes, plane.places([row.x for row in shown if row.y == y]), y)
            if not plane.is_square:
                marks.ring(plane.axes, plane.places([row.x for row in shown]), "rows of the proof")
            marks.cross(plane.axes, plane.places([tuple(blend(shown, 1))])[0], "shared point")
        marks.legend(figure, plane.axes, 3 if plane.is_square and not len(wrong) else 2)

    if isinstance(shown, DrawnUnit):
        on = bool(_rows_on(shown, sample))
        caption = shown.boundary_caption("line", any_wrong=len(wrong) > 0, any_on=on)
        caption += f" The side of output {shown.style.output(1)} is shaded."
        if _square(function) and not names:
            caption += f" Each row has its {shown.style.score_head} beside it."
    else:
        caption = _meeting_caption("line", shown) if shown else "The rows as points in the plane."
    return Picture(caption, (3.9, 3.5) if _square(function) else (5.2, 4.0), draw)


def _flat(points: Any) -> Array:
    flat: Array = np.array(points, dtype=float).reshape(-1, 3) @ _VIEW
    return flat


def _placed(rows: Iterable[Row], low: int) -> Array:
    """Rows whose inputs run from `low` to 1, on the page."""
    return _flat([[float(Fraction(value - low, 1 - low)) for value in x] for x in rows])


def _frame(axes: Any, function: Table | Sample, low: int, note: Callable[[Row], str]) -> None:
    """The cube with its rows. A corner's name is followed by its `note`."""
    axes.set(aspect="equal", xlim=(-0.75, 2.15), ylim=(-0.5, 1.65))
    axes.set_axis_off()
    for edge in _EDGES:
        axes.plot(*_flat(edge).T, color=marks.GREY, lw=0.7)
    for corner, (across, up) in zip(_CORNERS, _flat(_CORNERS), strict=True):
        above = corner not in _LABELLED_BELOW
        place = (across + (0.07 if corner[0] else -0.07), up + (0.05 if above else -0.05))
        name = "".join(("−+" if low else "01")[bit] for bit in corner)
        name += note(tuple(1 if bit else low for bit in corner))
        ha, va = "left" if corner[0] else "right", "bottom" if above else "top"
        axes.text(*place, name, ha=ha, va=va, fontsize=8, zorder=6)
    for name, direction, (start, offset, ha, va) in zip(
        marks.axis_names(function), _VIEW, _AXES, strict=True
    ):
        tail, head = (_flat(start)[0] + offset + share * direction for share in (0.25, 0.75))
        axes.arrow(*tail, *(head - tail), head_width=0.035, color=INK, lw=0.6)
        axes.text(*((tail + head) / 2 + np.multiply(offset, 0.2)), name, ha=ha, va=va)
    for y in (1, 0):
        corners = sorted({x for x, label in function.rows() if label == y})
        marks.scatter(axes, function, _placed(corners, low), y)


def _crossings(unit: DrawnUnit, least: Number, most: Number) -> list[Row]:
    """Where the boundary meets the edges of the cube whose inputs run from `least` to `most`."""
    crossings = set()
    for edge in _EDGES:
        start, end = (tuple(most if bit else least for bit in corner) for corner in edge)
        first, second = unit.score(start), unit.score(end)
        if first * second <= 0 and first != second:
            share = Fraction(first, first - second)
            crossings.add(tuple(a + (b - a) * share for a, b in zip(start, end, strict=True)))
    return sorted(crossings)


def _section(axes: Any, unit: DrawnUnit, low: int) -> None:
    crossings = _crossings(unit, low, 1)
    if len(crossings) < 3:  # it only touches the cube, so show its part in a larger one
        reach = Fraction(1 - low, 7)
        crossings = _crossings(unit, low - reach, 1 + reach)
    if crossings:
        polygon = marks.in_turn(_placed(crossings, low))
        look = {"facecolor": (marks.GREY, 0.3), "edgecolor": INK, "lw": 1}
        axes.fill(*polygon.T, label=unit.equation, **look)
    elif any(unit.weights):
        axes.plot([], [], color=INK, lw=1, label=f"{unit.equation}, out of view")


def cube_picture(
    function: Table | Sample, shown: DrawnUnit | Core | None, names: Mapping[Row, str] | None = None
) -> Picture:
    """`names` label the corners, in place of their scores."""
    low = -1 if is_bipolar(function) else 0
    wrong, on, notes = [], [], names or {}
    if isinstance(shown, DrawnUnit):
        on = _rows_on(shown, function)
        notes = names or {x: shown.comparison(x) for x, _ in function.rows()}
        wrong = [x for x, y in sorted(set(function.rows())) if shown.is_wrong(shown.score(x), y)]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        _frame(axes, function, low, lambda x: f"\n{notes[x]}" if x in notes else "")
        if isinstance(shown, DrawnUnit):
            _section(axes, shown, low)
            if on:
                largest = max(max(shown.weights), -min(shown.weights))
                uphill = _flat([float(w / largest) for w in shown.weights])[0]
                side = uphill if shown.tie else -uphill
                marks.point_to_side(axes, _placed(on, low), side, COLOURS[shown.tie])
            marks.ring(axes, _placed(wrong, low), "wrong", 17)
        elif shown:
            for y in (0, 1):
                _outline(axes, _placed([row.x for row in shown if row.y == y], low), y)
            marks.cross(axes, _placed([tuple(blend(shown, 1))], low)[0], "shared point")
        marks.legend(figure, axes, 2 if wrong else 3)

    if isinstance(shown, DrawnUnit):
        caption = shown.boundary_caption("plane", any_wrong=bool(wrong), any_on=bool(on))
        if not names:
            caption += f" Each row has its {shown.style.score_head} beside it."
    else:
        caption = _meeting_caption("plane", shown) if shown else "The rows as corners of a cube."
    return Picture(caption, (4.6, 3.5), draw)
