"""Many Boolean inputs: the core as a grid whose two halves add up alike."""

from typing import Any

import numpy as np

from linsep.model.answers import Core
from linsep.model.functions import Function
from linsep.model.names import ranges
from linsep.present.core_views import CoreColumn, columns_of, sides
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.wording import rounded, typeset_number

_MOST_COLUMNS = 24
_MOST_ROWS = 12  # of each class
_CELL = 0.29  # inches


def _head(names: list[str], column: CoreColumn) -> str:
    members = marks.label(", ".join(ranges(names[i] for i in column.positions)), 20)
    return f"{column.letter}: {members}" if column.letter else members


def balance_picture(function: Function, core: Core) -> Picture:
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
