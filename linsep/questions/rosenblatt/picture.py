"""The machine's retina, and its accuracy under damage."""

from __future__ import annotations

from typing import Any

import numpy as np

from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.questions.rosenblatt.search import SIDE, Experiment


def _retina(axes: Any, image: Any) -> None:
    """As outlines, which TikZ can draw. Each line of a square or a circle is one run of pixels."""
    lines = image.any(axis=1).nonzero()[0]
    left = image[lines].argmax(axis=1)
    right = left + image[lines].sum(axis=1)
    heights = np.column_stack([lines, lines + 1]).ravel()
    across = np.concatenate([left.repeat(2), right.repeat(2)[::-1]])
    axes.fill(across, np.concatenate([heights, heights[::-1]]), color=INK, lw=0)
    axes.set(xlim=(0, SIDE), ylim=(SIDE, 0), xticks=[], yticks=[], aspect="equal")


def rosenblatt_picture(experiment: Experiment) -> Picture:
    def draw(figure: Any) -> None:
        left, right = figure.subfigures(1, 2, width_ratios=(1, 1.3))
        left.suptitle("Unseen images on the retina", fontsize=10)
        for axes, image in zip(left.subplots(2, 3).T.flat, experiment.examples, strict=True):
            _retina(axes, np.reshape(image, (SIDE, SIDE)))
            axes.spines[:].set_visible(True)
        axes = right.subplots()
        axes.plot(
            *(100 * np.array(experiment.damage).T),
            "o-",
            color=marks.COLOURS[1],
            label="unseen images",
        )
        axes.axhline(100 * experiment.chance, color=INK, ls="--", lw=1, label="chance")
        axes.set(xlabel="association units removed (%)", ylabel="accuracy (%)", ylim=(40, 100))
        axes.legend(loc="upper right")

    return Picture("Accuracy falls gradually as association units are removed.", (6.8, 3.0), draw)
