"""Choosing the picture of a verdict, or of any unit.

A core of many Boolean inputs is drawn here, as a grid whose two halves add up alike.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from linsep.model.answers import Convention, Core, Unit, has_bias
from linsep.model.functions import Circuit, Function, Sample, ranges
from linsep.model.numbers import Number
from linsep.model.rows import is_two_valued
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.geometry import cube_picture, plane_picture
from linsep.present.plots.marks import DrawnUnit
from linsep.present.plots.scores import line_picture, overlap_picture, scores_picture
from linsep.present.rows import CoreColumn, columns_of, sides
from linsep.present.wording import rounded, typeset_number

# What fits a page.
_MOST_COLUMNS = 24
_MOST_ROWS = 12  # of each class
_MOST_SUMS = 6  # inputs, each with a panel
_CELL = 0.29  # inches

_BALANCED_CELLS = 1_000_000  # of a core that is drawn as a grid


def _head(names: list[str], column: CoreColumn) -> str:
    members = marks.label(", ".join(ranges(names[i] for i in column.positions)), 20)
    return f"{column.letter}: {members}" if column.letter else members


def _balance_picture(function: Function, core: Core) -> Picture:
    view, names = columns_of([row.x for row in core], function.inputs), marks.axis_names(function)
    columns = view.shown[:_MOST_COLUMNS]
    heads = [_head(names, column) for column in columns]
    halves = sides(core)
    height = sum(min(len(side), _MOST_ROWS) + 1.5 for side in halves)
    slant = 0 if max(map(len, heads), default=0) <= 3 else 45

    def draw_half(axes: Any, y: int, top: float) -> float:
        for line, k in enumerate(halves[y][:_MOST_ROWS]):
            times = "" if core[k].multiplier == 1 else f" × {rounded(core[k].multiplier, 3)}"
            axes.text(-0.8, top + line, f"({k + 1}){times}", ha="right", va="center")
            off = [j for j, column in enumerate(columns) if column.values[k] != 1]
            axes.plot(off, [top + line] * len(off), ".", color=marks.GREY, ms=3)
        on = [
            (j, top + line)
            for line, k in enumerate(halves[y][:_MOST_ROWS])
            for j, column in enumerate(columns)
            if column.values[k] == 1
        ]
        marks.scatter(axes, function, np.array(on), y, 10)
        foot = top + min(len(halves[y]), _MOST_ROWS)
        axes.plot([-0.5, len(columns) - 0.5], [foot - 0.5] * 2, color=INK, lw=0.7)
        word = marks.class_label(function, y, 12)
        axes.text(-0.8, foot, f"sum of the {word} rows", ha="right", va="center")
        for j, column in enumerate(columns):
            total = typeset_number(sum(core[k].multiplier * column.values[k] for k in halves[y]), 2)
            axes.text(
                j, foot, total, ha="center", va="center", fontsize=10 if len(total) < 3 else 5
            )
        return foot + 1.5

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.6, len(columns) - 0.4), ylim=(height - 1, -0.6))
        axes.set_axis_off()
        for j, head in enumerate(heads):
            look = {
                "ha": "left" if slant else "center",
                "rotation": slant,
                "rotation_mode": "anchor",
            }
            axes.text(j, -0.7, head, fontsize=9, **look)
        draw_half(axes, 0, draw_half(axes, 1, 0))

    caption = "A mark shows an input that is 1. The two classes add up alike in every column."
    if view.fixed:
        caption += " Inputs that stay fixed are left out."
    if len(columns) < len(view.shown) or max(map(len, halves)) > _MOST_ROWS:
        caption += " Only a part fits; the sums are of all the rows of the proof."
    overhang = 0.055 * max(map(len, heads)) if slant else 0
    size = (2 + 1.3 * _CELL * len(columns) + overhang, 0.3 + _CELL * height + overhang)
    return Picture(caption, size, draw)


def _sums_picture(function: Function, core: Core) -> Picture:
    """With no bias: each input's running sum over the rows, which comes back to 0."""
    names, heaviest = marks.axis_names(function), max(row.multiplier for row in core)
    shown = range(min(len(names), _MOST_SUMS))
    largest = [max(max(row.x[i], -row.x[i]) for row in core) or 1 for i in shown]
    steps = [
        [
            float(Fraction((2 * row.y - 1) * row.multiplier, heaviest) * row.x[i] / largest[i])
            for i in shown
        ]
        for row in core
    ]
    sums = np.vstack([np.zeros(len(shown)), np.cumsum(steps, axis=0)])

    def draw(figure: Any) -> None:
        panels = figure.subplots(max(len(shown), 1), sharex=True, squeeze=False)[:, 0]
        for i, axes in zip(shown, panels, strict=False):
            axes.axhline(0, color=marks.GREY, lw=0.7)
            axes.plot(sums[:, i], color=INK, lw=1)
            for y, side in enumerate(sides(core)):
                ends = np.array([(k + 1, sums[k + 1, i]) for k in side])
                marks.scatter(axes, function, ends, y, 7 if len(core) < 30 else 3)
            axes.set(yticks=[0], ymargin=0.3)
            axes.set_ylabel(marks.label(names[i], 16), rotation=0, ha="right", va="center")
        panels[-1].set_xlabel("rows of the proof, so far")
        panels[-1].locator_params(axis="x", integer=True)
        marks.legend(figure, panels[-1])

    caption = (
        "Each input's running sum, as true rows are added and false rows taken away, each times "
        "its multiplier. Every sum ends at 0, so with no bias the scores cancel too."
    )
    if len(shown) < len(names):
        caption += " Only the first inputs fit."
    return Picture(caption, (4.8, 1.2 + 0.7 * len(shown)), draw)


def verdict_picture(
    function: Function, certificate: Unit | Core, convention: Convention = "ge"
) -> Picture:
    if isinstance(certificate, Unit):
        return unit_picture(function, convention, certificate.weights, certificate.bias)
    if not has_bias(convention):
        return _sums_picture(function, certificate)
    if picture := in_space(function, certificate):
        return picture
    if isinstance(function, Sample):
        large = len(certificate) * len(function.inputs) > _BALANCED_CELLS
        if large or len(certificate) == 2 or not is_two_valued(function):
            return overlap_picture(function, certificate)
    return _balance_picture(function, certificate)


def unit_picture(
    function: Function, convention: Convention, weights: Sequence[Number], bias: Number
) -> Picture:
    """The unit's own boundary, with a ring around each row that it gets wrong."""
    unit = DrawnUnit(Style(function, convention), weights, bias)
    if picture := in_space(function, unit):
        return picture
    if len(weights) == 1 and weights[0] and not isinstance(function, Circuit):
        return line_picture(function, unit)
    return scores_picture(function, unit)


def in_space(function: Function, shown: DrawnUnit | Core | None) -> Picture | None:
    """The rows as points, where a page can show them; with a unit, a core or nothing more."""
    if isinstance(function, Circuit):
        return None
    if len(function.inputs) == 2:
        return plane_picture(function, shown)
    if len(function.inputs) == 3 and is_two_valued(function):
        return cube_picture(function, shown)
    return None
