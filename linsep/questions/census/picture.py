"""The counts of a census, beside the number of all Boolean functions."""

from math import log10
from typing import Any

from linsep.present.plots import marks
from linsep.present.plots.canvas import Picture
from linsep.present.wording import rounded
from linsep.questions.census.answer import CensusResult


def census_picture(result: CensusResult) -> Picture:
    counts = {
        "all Boolean functions": 2 ** (2**result.n),
        "threshold functions": result.functions,
        "classes": result.np_classes,
        "classes, output too": result.npn_classes,
    }

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        colours = [marks.GREY, *[marks.COLOURS[1]] * 3]
        bars = axes.barh(list(counts), [log10(count) for count in counts.values()], color=colours)
        labels = [f"{c:,}" if c < 10**18 else rounded(c, 3) for c in counts.values()]
        axes.bar_label(bars, labels, padding=4, fontsize=9)
        axes.set(xlabel="logarithm of the count, to base 10")
        axes.margins(x=0.35)
        axes.invert_yaxis()

    return Picture("How many Boolean functions a perceptron computes.", (5.8, 2.2), draw)
