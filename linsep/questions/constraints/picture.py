"""The rows that make the inequalities. Nothing in it gives the verdict away."""

from itertools import islice
from typing import Any

import numpy as np

from linsep.model.answers import Convention
from linsep.model.functions import Sample, Table
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import Picture
from linsep.present.plots.verdicts import in_space
from linsep.present.wording import typeset_number

# As many as stay legible in a picture on a page.
_MOST_ROWS = 16
_MOST_COLUMNS = 12


def constraints_picture(function: Table | Sample, convention: Convention) -> Picture:
    if picture := in_space(function, None):
        return picture
    style = Style(function, convention)
    shown = list(islice(function.rows(), _MOST_ROWS))
    width = min(len(function.inputs), _MOST_COLUMNS)
    cells = [[typeset_number(value, 3) for value in x[:width]] for x, _ in shown]
    bound = style.constant_letter if style.has_threshold else "0"
    constant = "" if style.has_threshold or not style.has_bias else f"+ {style.constant_letter} "

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-2, width + 1), ylim=(len(shown) - 0.4, -1.6))
        axes.set_axis_off()
        for j, head in enumerate(style.weight_names[:width]):
            axes.text(j, -1, head, ha="center", va="center")
        for k, (line, (_, y)) in enumerate(zip(cells, shown, strict=True)):
            axes.axhspan(k - 0.45, k + 0.45, color=marks.COLOURS[y], alpha=0.14, lw=0)
            axes.text(-1, k, f"({k + 1})", ha="center", va="center", fontsize=9)
            for j, cell in enumerate(line):
                axes.text(j, k, cell, ha="center", va="center", fontsize=9)
            axes.text(width - 0.4, k, f"{constant}{style.sign(y)} {bound}", va="center", fontsize=9)
        for y in (1, 0):
            points = [(-1.75, k) for k, (_, label) in enumerate(shown) if label == y]
            marks.scatter(axes, function, np.array(points), y, 6)
        marks.legend(figure, axes)

    caption = "Each line holds the coefficients of one inequality."
    if len(shown) < function.row_count or width < len(function.inputs):
        caption += " Only the first of them fit."
    longest = max((len(cell) for line in cells for cell in line), default=1)
    size = (max(3, (width + 3) * max(0.5, 0.09 * longest)), 0.9 + 0.24 * len(shown))
    return Picture(caption, size, draw)
