"""One unit as textbooks draw it: as a neuron, and as a point in weight space.

In weight space each row allows a half-space, and the solutions are the cone that all rows allow.
A page shows sections of it.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np

from linsep.errors import InputError
from linsep.inequalities import fires
from linsep.model.answers import Convention, score_of
from linsep.model.arrays import Array
from linsep.model.functions import Function, Row, Sample
from linsep.model.numbers import Number
from linsep.model.rows import has_signed_outputs
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture, Views
from linsep.present.plots.geometry import listed_sample
from linsep.present.plots.marks import COLOURS, Scale
from linsep.present.wording import SUBSCRIPTS, typeset_number

_MOST_INPUTS = 12  # of a neuron; of more, those with the largest weights are drawn
_NAMED_ROWS = 8  # with more, only the lines that bound the solutions are drawn
_RADIUS = 0.42  # of the neuron's body, in inches
_SOLUTIONS = "#1b9e77"
_ON_A_LINE = 1e-9  # a corner's distance from a line through it, in a picture 2 wide
_SQUARE = np.array([(-1.0, -1.0), (1, -1), (1, 1), (-1, 1)])


def unit_views(
    function: Function, convention: Convention, weights: Sequence[Number], bias: Number
) -> Views:
    given = Style(function, convention), weights, bias
    return {"neuron": partial(_neuron, *given), "weights": partial(_weight_space, *given)}


def no_unit_views(function: Function, convention: Convention) -> Views:
    """For a function that is not separable."""
    return {"weights": partial(_empty_weight_space, Style(function, convention))}


def _arrow(axes: Any, tail: Any, head: Any, colour: str = INK, dashes: str = "-") -> None:
    look = {"arrowstyle": "-|>", "color": colour, "ls": dashes, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", head, tail, arrowprops=look)


def _neuron(style: Style, weights: Sequence[Number], bias: Number) -> Picture:
    function, names = style.function, marks.axis_names(style.function)
    shown = sorted(nlargest(_MOST_INPUTS, range(len(weights)), lambda i: weights[i] ** 2))
    sources = [(names[i], weights[i]) for i in shown]
    if style.has_bias and not style.has_threshold:
        sources.append(("1", bias))
    pitch = 0.7 if len(sources) <= 4 else 0.36
    top = pitch * max(len(sources) - 1, 0) / 2
    left = -2.3 - 0.09 * max((len(name) for name, _ in sources), default=0)
    height = max(top + 0.3, 0.85)
    bound = typeset_number(-bias, 4) if style.has_threshold else "0"
    off = "−1" if has_signed_outputs(function) else "0"

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.set(xlim=(left, 3.1), ylim=(-height, height), aspect="equal")
        axes.set_axis_off()
        for k, (name, weight) in enumerate(sources):
            start = np.array([-2.1, top - k * pitch])
            colour = COLOURS[weight > 0] if weight else marks.GREY
            end = start * _RADIUS / np.hypot(*start)
            _arrow(axes, start, end, colour, "--" if weight < 0 else "-")
            axes.text(-2.18, start[1], name, ha="right", va="center")
            text = typeset_number(weight, 4)
            if k == len(shown):
                text = f"{style.constant_letter} = {text}"
            look = {"ha": "center", "va": "center", "bbox": marks.LABEL_BOX, "zorder": 5}
            axes.text(*start * 0.72, text, color=colour, **look)
        turn = np.linspace(0, 2 * np.pi, 60)
        axes.plot(_RADIUS * np.cos(turn), _RADIUS * np.sin(turn), color=INK, lw=1.2)
        axes.text(0, 0, "Σ", ha="center", va="center", fontsize=20)
        _arrow(axes, (_RADIUS, 0), (1, 0))
        axes.plot(*(_SQUARE[[0, 1, 2, 3, 0]] * _RADIUS + (1 + _RADIUS, 0)).T, color=INK, lw=1.2)
        axes.plot([1.12, 1.42, 1.42, 1.72], [-0.22, -0.22, 0.22, 0.22], color=COLOURS[1], lw=1.8)
        rule = f"1 if Σ {style.sign()} {bound}, else {off}"
        axes.text(1 + _RADIUS, -0.55, rule, ha="center", va="top")
        _arrow(axes, (1 + 2 * _RADIUS, 0), (2.4, 0))
        axes.text(2.47, 0, "output", va="center")

    caption = "The unit adds up each input times its weight, and compares the sum with "
    caption += "its threshold." if style.has_threshold else "0. The bias is the weight of a 1."
    if len(shown) < len(weights):
        caption += f" Only the {len(shown)} largest of {len(weights):,} weights are drawn."
    return Picture(caption, (3.3 - left, 2 * height + 0.2), draw)


class _Section(NamedTuple):
    """A plane in weight space, in which a row's score at (u, v) is a·u + b·v + c."""

    title: str
    names: tuple[str, str]
    terms: list[tuple[Number, Number, Number]]  # a, b and c, for each row
    unit: tuple[Number, Number] | None = None


def _distinct_rows(function: Function) -> list[tuple[Row, int]]:
    return list(dict.fromkeys(listed_sample(function, "weights").rows()))


def _letters(style: Style) -> tuple[str, str]:
    first, second = (f"{style.weight_letter}{k}".translate(SUBSCRIPTS) for k in (1, 2))
    return first, second


def _whole_plane(style: Style, rows: list[tuple[Row, int]]) -> _Section:
    """One input has one weight, so all of weight space fits the page."""
    terms = [(x[0], style.constant(1), 0) for x, _ in rows]
    return _Section("", (_letters(style)[0], style.constant_letter), [*terms])


def _at_bias(style: Style, rows: list[tuple[Row, int]], bias: Number) -> _Section:
    title = f"{style.constant_letter} = {typeset_number(style.constant(bias), 4)}"
    return _Section(title, _letters(style), [(x[0], x[1], bias) for x, _ in rows])


def _weight_space(style: Style, weights: Sequence[Number], bias: Number) -> Picture:
    rows, constant = _distinct_rows(style.function), style.constant(bias)
    caption = "Each row allows one side of its line, and the solutions are what all rows allow."
    if not style.has_bias:
        unit = (weights[0], weights[-1]) if weights else None
        return _without_bias(style, caption, unit)
    if len(weights) == 1:
        sections = [_whole_plane(style, rows)._replace(unit=(weights[0], constant))]
    else:
        terms = [(score_of(weights, 0, x), style.constant(1), 0) for x, _ in rows]
        names = ("multiple of the unit's weights", style.constant_letter)
        sections = [_Section("through the origin", names, [*terms], (1, constant))]
        caption += " Any positive multiple of a solution is one, so they form a cone."
    if len(weights) == 2:
        sections.insert(0, _at_bias(style, rows, bias)._replace(unit=(weights[0], weights[1])))
    if len(weights) > 1:
        caption += f" These are sections of a space of {len(weights) + 1:,} dimensions."
    if any(fires(score_of(weights, bias, x), style.convention) != y for x, y in rows):
        caption += " This unit is not a solution, and a section through it may hold none."
    return _sections_picture(style, rows, sections, caption)


def _without_bias(style: Style, caption: str, unit: tuple[Number, Number] | None) -> Picture:
    if len(style.function.inputs) != 2:
        raise InputError("With no bias, the view weights is for two inputs.")
    rows = _distinct_rows(style.function)
    return _sections_picture(style, rows, [_at_bias(style, rows, 0)._replace(unit=unit)], caption)


def _empty_weight_space(style: Style) -> Picture:
    function = style.function
    if not style.has_bias:
        return _without_bias(
            style, "Each row allows one side of its line; no point suits all.", None
        )
    if len(function.inputs) > 2:
        raise InputError(
            f"{function.name} is not separable, so weight space has no solution to draw. The view "
            "weights can show why only for one or two inputs."
        )
    rows = _distinct_rows(function)
    caption = "Each row allows one side of its line, and no point is allowed by all rows."
    if isinstance(function, Sample) and function.tolerance:
        caption = f"{caption[:-1]} for all their values within the tolerance."
    if len(function.inputs) == 1:
        return _sections_picture(style, rows, [_whole_plane(style, rows)], caption)
    sections = [_at_bias(style, rows, style.constant(value)) for value in (-1, 0, 1)]
    caption += f" Any other {style.constant_name} only scales one of these sections."
    return _sections_picture(style, rows, sections, caption)


def _sections_picture(
    style: Style, rows: list[tuple[Row, int]], sections: list[_Section], caption: str
) -> Picture:
    def draw(figure: Any) -> None:
        panels = figure.subplots(1, len(sections), squeeze=False)[0]
        for axes, section in zip(panels, sections, strict=True):
            _draw_section(axes, style, rows, section)
        marks.legend(figure, panels[-1], 4)

    caption += " A tick points to the allowed side."
    return Picture(caption, ((4.4, 6.4, 7.4)[len(sections) - 1], 3.9 - 0.2 * len(sections)), draw)


def _draw_section(axes: Any, style: Style, rows: list[tuple[Row, int]], section: _Section) -> None:
    """The work is done in the square from −1 to 1, where floats can hold any weights."""
    reach = [Fraction(5, 2) * (max(value, -value) or 1) for value in section.unit or (1, 1)]
    if section.unit and any(c for _, _, c in section.terms):
        reach = [max(reach)] * 2  # two weights, which read best on one scale
    scales = [Scale.fitting(-value, value) for value in reach]
    size = np.array([*map(Scale.place, scales, reach)])
    across, up = map(Scale.title, scales, section.names)
    axes.set(xlim=(-size[0], size[0]), ylim=(-size[1], size[1]), xlabel=across, ylabel=up)
    axes.set(title=section.title, box_aspect=1)
    axes.locator_params(nbins=4)
    axes.axhline(0, color=marks.GREY, lw=0.4)
    axes.axvline(0, color=marks.GREY, lw=0.4)
    allowed = np.empty((len(rows), 3))  # a row allows the points where this function is positive
    for k, ((a, b, c), (_, y)) in enumerate(zip(section.terms, rows, strict=True)):
        terms: Row = (a * reach[0], b * reach[1], c)
        if not any(terms):  # the row scores 0 all over the section, so the convention decides
            terms = (0, 0, 1 if fires(0, style.convention) else -1)
        largest = max(*terms, -min(terms))
        allowed[k] = [float(Fraction(term, largest)) * (2 * y - 1) for term in terms]
    region = _SQUARE
    for line in allowed:
        region = marks.clipped(region, region @ line[:2] + line[2])
    solvable = section.unit is not None and _area(region) > 0
    if solvable:
        axes.fill(*(region * size).T, color=_SOLUTIONS, alpha=0.3, lw=0, label="solutions")
    drawn = marks.drawn_places(len(rows))
    if len(rows) > _NAMED_ROWS and solvable:
        touching = np.abs(allowed[:, :2] @ region.T + allowed[:, 2:]) < _ON_A_LINE
        drawn = (touching.sum(axis=1) > 1).nonzero()[0]
    alike: dict[tuple[float, ...], list[int]] = {}
    for k in drawn.tolist():
        alike.setdefault((*allowed[k].round(9), rows[k][1]), []).append(k)
    for turn, members in enumerate(alike.values()):
        named = len(rows) <= _NAMED_ROWS
        name = (
            ", ".join(marks.row_name(style.function, rows[k][0]) for k in members) if named else ""
        )
        _half_plane(axes, allowed[members[0]], size, rows[members[0]][1], name, turn)
    for y in (1, 0):
        label = marks.class_label(style.function, y)
        axes.plot([], [], color=COLOURS[y], ls="-" if y else "--", label=label)
    if section.unit:
        place = map(Scale.place, scales, section.unit)
        axes.plot(*place, "o", color=INK, ms=6, label="the unit", zorder=5)


def _area(polygon: Array) -> float:
    """0 for a sliver that is only rounding error."""
    u, v = polygon.T
    return round(abs(float(u @ np.roll(v, 1) - v @ np.roll(u, 1))) / 2, 12)


def _half_plane(axes: Any, line: Array, size: Array, y: int, name: str, turn: int) -> None:
    """`turn` staggers the names, since two rows may share a line."""
    normal = line[:2]
    if not normal.any():  # its score is the same all over this section
        if name and line[2] < 0:
            look = {"color": COLOURS[y], "fontsize": 8, "bbox": marks.LABEL_BOX, "zorder": 6}
            axes.text(*size * -0.95, f"{name} allows no point here", **look)
        return
    inside = marks.clipped(_SQUARE, _SQUARE @ normal + line[2])
    ends = inside[np.abs(inside @ normal + line[2]) < _ON_A_LINE]
    if len(ends) < 2:
        return
    start, end = sorted(ends[:2].tolist())
    axes.plot(*(ends * size).T, color=COLOURS[y], ls="-" if y else "--", lw=1.3)
    step = 0.06 * normal / np.hypot(*normal)
    for foot in np.linspace(start, end, 9)[1:-1]:
        axes.plot(*(np.array([foot, foot + step]) * size).T, color=COLOURS[y], lw=0.9)
    if name:
        place = np.linspace(start, end, 17)[(13, 3)[turn % 2]] * size
        look = {"ha": "center", "va": "center", "fontsize": 8, "bbox": marks.LABEL_BOX}
        axes.text(*place, marks.label(name), color=COLOURS[y], zorder=4, **look)
