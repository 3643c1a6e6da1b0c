"""A network as a diagram."""

from typing import Any, NamedTuple

import numpy as np

from linsep.model.answers import Convention, Unit
from linsep.model.functions import Function
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import Picture
from linsep.present.wording import SUBSCRIPTS, hidden_stem, typeset_number
from linsep.questions.network.certificate import Network
from linsep.questions.network.gates import gate_names

_MOST_NODES = 16  # in a layer
_LABELLED_EDGES = 24
_WIDTH = 5.6  # inches, as are the sizes of a label's letter and line
_LETTER, _LINE = 0.08, 0.17
_LABEL = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none"}
_BOX = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": marks.GREY}


class _Edge(NamedTuple):
    source: Any
    target: Any
    weight: int


def _layer(across: float, count: int, lift: float = 0) -> list[Any]:
    shown = min(count, _MOST_NODES)
    return [np.array([across, (shown - 1) / 2 - k + lift]) for k in range(shown)]


def _drawn_inputs(function: Function, network: Network) -> list[int]:
    """All of a few inputs, and of many those that have a weight."""
    everything = range(len(function.inputs))
    if len(everything) <= _MOST_NODES // 2:
        return list(everything)
    seeing = [unit.weights for unit in network.hidden]
    if direct := network.output.weights[len(network.hidden) :]:
        seeing.append(direct)
    return [j for j in everything if any(weights[j] for weights in seeing)]


def network_picture(function: Function, convention: Convention, network: Network) -> Picture:
    style, used = Style(function, convention), _drawn_inputs(function, network)
    names, count = marks.axis_names(function), len(network.hidden)
    # With skips the hidden units stand clear of the lines that pass them.
    lift = (min(len(used), _MOST_NODES) + min(count, _MOST_NODES)) / 3 if network.skip else 0
    inputs = dict(zip(used, _layer(0, len(used)), strict=False))
    hidden, output = _layer(1, count, lift), np.array([2 if count else 1, 0])
    votes, direct = network.output.weights[:count], network.output.weights[count:]
    edges = [
        _Edge(source, target, unit.weights[j])
        for target, unit in zip(hidden, network.hidden, strict=False)
        for j, source in inputs.items()
    ]
    edges += [_Edge(source, output, vote) for source, vote in zip(hidden, votes, strict=False)]
    if direct:
        edges += [_Edge(source, output, direct[j]) for j, source in inputs.items()]
    edges = [edge for edge in edges if edge.weight]
    heights = [place[1] for place in [*inputs.values(), *hidden, output]]
    across, up = (-0.1, output[0] + 0.3), (min(heights) - 0.6, max(heights) + 0.6)
    inches = (_WIDTH, min(9, 0.85 * (max(heights) - min(heights) + 1.6)))
    per_inch = (np.ptp(across) / inches[0], np.ptp(up) / inches[1])
    gates = gate_names(function, network, convention)

    def draw_unit(axes: Any, place: Any, title: str, unit: Unit) -> None:
        text = f"{title.strip()}\n{style.node_text(unit.bias)}"
        axes.text(*place, text, ha="center", va="center", color="black", bbox=_BOX)

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        axes.set(xlim=across, ylim=up)
        axes.set_axis_off()
        for source, target, weight in edges:
            look = {"color": marks.COLOURS[weight > 0], "ls": "-" if weight > 0 else "--"}
            axes.plot(*np.array([source, target]).T, lw=1.2, **look)
        if 0 < len(edges) <= _LABELLED_EDGES:
            _label(axes, edges, per_inch)
        for j, place in inputs.items():
            axes.text(place[0] - 0.04, place[1], names[j], ha="right", va="center")
        for k, place in enumerate(hidden):
            name = f"{hidden_stem(function)}{k + 1}".translate(SUBSCRIPTS)
            draw_unit(axes, place, f"{name} {gates[k]}", network.hidden[k])
        draw_unit(axes, output, f"output {gates[-1]}", network.output)

    caption = (
        "Solid lines are positive weights and dashed ones negative. Each unit shows when it is 1."
    )
    if len(used) < len(function.inputs):
        caption += " Inputs with no weight are left out."
    if max(len(used), count) > _MOST_NODES:
        caption += f" Only the first {_MOST_NODES} of each layer are drawn."
    return Picture(caption, inches, draw)


def _label(axes: Any, edges: list[_Edge], per_inch: tuple[float, float]) -> None:
    texts = [typeset_number(edge.weight, 3) for edge in edges]
    size = ((max(map(len, texts)) + 1) * _LETTER * per_inch[0], _LINE * per_inch[1])
    # Each line is cut short where it enters a unit's box.
    free = []
    for source, target, _ in edges:
        way = (target - source) / (target[0] - source[0])
        free.append((source + 0.12 * way if source[0] else source, target - 0.1 * way))
    for edge, text, place in zip(edges, texts, marks.clear_places(free, size), strict=True):
        colour = marks.COLOURS[edge.weight > 0]
        axes.text(*place, text, ha="center", va="center", fontsize=9, color=colour, bbox=_LABEL)
