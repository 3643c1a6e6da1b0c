"""The machine's retina, and its accuracy under damage."""

from __future__ import annotations

from typing import Any

import numpy as np

from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.questions.rosenblatt.search import Experiment


def rosenblatt_picture(experiment: Experiment) -> Picture:
    def draw(figure: Any) -> None:
        left, right = figure.subfigures(1, 2, width_ratios=(1, 1.3))
        left.suptitle("Unseen images on the retina", fontsize=10)
        for axes, image in zip(left.subplots(2, 3).T.flat, experiment.examples, strict=True):
            side = round(len(image) ** 0.5)
            axes.imshow(np.reshape(image, (side, side)), cmap="Greys", interpolation="nearest")
            axes.set(xticks=[], yticks=[])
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

    return Picture("Accuracy falls gradually as association units are removed.", (8, 3.4), draw)
