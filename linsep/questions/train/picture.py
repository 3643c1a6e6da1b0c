"""Pictures of learning."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from linsep.model.answers import Run
from linsep.model.functions import Circuit, Function
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.plane import Plane

if TYPE_CHECKING:
    from linsep.questions.rosenblatt.search import Experiment

_BOUNDARIES = 14


def training_picture(function: Function, run: Run) -> Picture:
    flat = len(function.inputs) == 2

    def draw(figure: Any) -> None:
        *first, errors = figure.subplots(1, 1 + flat, squeeze=False).flat
        if flat and not isinstance(function, Circuit):
            plane = Plane(first[0], function)
            earlier = list(dict.fromkeys(state for state in run.path if any(state[:-1])))
            chosen = np.unique(np.linspace(0, len(earlier) - 1, _BOUNDARIES).astype(int))
            for k in chosen.tolist() if earlier else []:
                *weights, bias = earlier[k]
                name = "earlier boundaries, fainter first" if k == len(earlier) - 1 else ""
                faint = 0.25 + 0.6 * (k + 1) / len(earlier)
                plane.boundary(
                    tuple(weights), bias, color=marks.GREY, lw=1, alpha=faint, label=name
                )
            plane.boundary(
                run.weights, run.bias, shade=True, color=INK, lw=1.8, label="the last boundary"
            )
            marks.legend(figure, plane.axes, 4)
        epochs = range(1, len(run.errors) + 1)
        errors.plot(
            epochs, run.errors, marker="o" * (len(epochs) <= 40), ms=4, color=marks.COLOURS[1]
        )
        most = max(run.errors, default=0) or 1
        errors.set(
            xlabel="epoch", ylabel="rows wrong", ylim=(-0.05 * most, 1.1 * most), title=run.outcome
        )
        for axis in (errors.xaxis, errors.yaxis):
            axis.get_major_locator().set_params(integer=True, min_n_ticks=1)

    caption = "The boundary as it moved, and the errors" if flat else "The errors"
    return Picture(f"{caption} in each epoch.", (7.6 if flat else 4.6, 3.6), draw)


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
