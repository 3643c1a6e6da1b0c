"""A network as a diagram."""

from typing import Any

import numpy as np

from linsep.model.answers import Convention
from linsep.model.functions import Function
from linsep.present.plots import marks
from linsep.present.plots.canvas import Picture
from linsep.present.wording import FIRES, SUBSCRIPTS, hidden_stem, rounded
from linsep.questions.network.certificate import Network
from linsep.questions.network.gates import gate_names

_MOST_NODES = 16  # in a layer
_LABELLED_EDGES = 24
_BOX = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": marks.GREY}


def _layer(across: float, count: int, lift: float = 0) -> list[Any]:
    return [np.array([across, (count - 1) / 2 - k + lift]) for k in range(min(count, _MOST_NODES))]


def network_picture(function: Function, convention: Convention, network: Network) -> Picture:
    names = marks.axis_names(function)[:_MOST_NODES]
    units, stem = [*network.hidden[:_MOST_NODES], network.output], hidden_stem(function)
    gates = gate_names(function, network, convention)
    # With skips the hidden units stand clear of the lines that pass them.
    lift = (len(names) + len(units) - 1) / 3 if network.skip else 0
    inputs, hidden = _layer(0, len(names)), _layer(1, len(units) - 1, lift)
    output = np.array([2 if hidden else 1, 0])
    edges = [
        (source, target, weight)
        for target, unit in zip(hidden, units, strict=False)
        for source, weight in zip(inputs, unit.weights, strict=False)
    ]
    votes, direct = np.split(np.array(network.output.weights, dtype=object), [len(network.hidden)])
    edges += [
        (source, output, w)
        for pair in ((hidden, votes), (inputs, direct))
        for source, w in zip(*pair, strict=False)
    ]
    edges = [edge for edge in edges if edge[2]]
    heights = [place[1] for place in [*inputs, *hidden, output]]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.1, output[0] + 0.3), ylim=(min(heights) - 0.6, max(heights) + 0.6))
        axes.set_axis_off()
        for source, target, weight in edges:
            look = {"color": marks.COLOURS[weight > 0], "ls": "-" if weight > 0 else "--"}
            axes.plot(*np.array([source, target]).T, lw=1.2, **look)
            if len(edges) <= _LABELLED_EDGES:
                place = source + (target - source) * (0.22 if not source[0] else 0.5)
                axes.text(*place, rounded(weight, 3), ha="center", va="bottom", fontsize=9)
        for place, name in zip(inputs, names, strict=True):
            axes.text(place[0] - 0.04, place[1], name, ha="right", va="center")
        titles = [f"{stem}{k}".translate(SUBSCRIPTS) for k in range(1, len(units))]
        for place, unit, title, gate in zip(
            [*hidden, output],
            units,
            [*titles, "output"],
            [*gates[: len(hidden)], gates[-1]],
            strict=True,
        ):
            text = f"{title} {gate}".strip() + f"\nsum {FIRES[convention]} {rounded(-unit.bias, 3)}"
            axes.text(*place, text, ha="center", va="center", color="black", bbox=_BOX)

    caption = (
        "Solid lines are positive weights and dashed ones negative. Each unit shows when it is 1."
    )
    if max(len(function.inputs), len(network.hidden)) > _MOST_NODES:
        caption += f" Only the first {_MOST_NODES} of each layer are drawn."
    return Picture(caption, (5.6, min(9, 0.85 * (max(heights) - min(heights) + 1.6))), draw)
