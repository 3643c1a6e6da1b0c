"""A network with one hidden layer: its diagram, the regions that it cuts out, and hidden space."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from linsep.errors import InputError
from linsep.inequalities import fires
from linsep.model.answers import Convention, score_of
from linsep.model.arrays import Array
from linsep.model.functions import Function, Row, Sample
from linsep.model.numbers import Number, counted
from linsep.model.rows import is_boolean, is_two_valued
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import Picture, Views
from linsep.present.plots.geometry import Plane, cube_picture, listed_sample, plane_picture
from linsep.present.plots.marks import COLOURS, DrawnUnit
from linsep.present.plots.verdicts import unit_picture
from linsep.present.wording import SUBSCRIPTS, hidden_names, typeset_number

_MOST_NODES = 16  # in a layer
_LABELLED_EDGES = 24  # more weights would cover each other
_WIDTH = 5.6  # inches, as are the sizes of a label's letter and line
_LETTER, _LINE = 0.08, 0.17
_BOX = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": marks.GREY}
_LINE_COLOURS = ("#1b9e77", "#a1479b", "#7a6a1f", marks.GREY)  # none is that of a class
_DASHES = ("-", "--", ":")
_NAMED_ROWS = 2  # at a corner of hidden space; more are counted


class AnyUnit(Protocol):
    @property
    def weights(self) -> Sequence[Number]: ...
    @property
    def bias(self) -> Number: ...


class Layered(Protocol):
    """An output with more weights than there are hidden units also sees the inputs, after them."""

    @property
    def hidden(self) -> Sequence[AnyUnit]: ...
    @property
    def output(self) -> AnyUnit: ...
    @property
    def skip(self) -> bool: ...


class _Edge(NamedTuple):
    source: Any
    target: Any
    weight: Number


class _Box(NamedTuple):
    """Lines end at its sides, so that none passes behind another box."""

    text: str
    place: Any
    entry: Any
    exit: Any


def _layer(across: float, count: int, lift: float = 0) -> list[Any]:
    shown = min(count, _MOST_NODES)
    return [np.array([across, (shown - 1) / 2 - k + lift]) for k in range(shown)]


def _drawn_inputs(function: Function, network: Layered) -> list[int]:
    """All of a few inputs, and of many those that have a weight."""
    everything = range(len(function.inputs))
    if len(everything) <= _MOST_NODES // 2:
        return list(everything)
    seeing = [unit.weights for unit in network.hidden]
    if direct := network.output.weights[len(network.hidden) :]:
        seeing.append(direct)
    return [j for j in everything if any(weights[j] for weights in seeing)]


def network_picture(
    function: Function, convention: Convention, network: Layered, gates: Sequence[str] = ()
) -> Picture:
    """`gates` name the hidden units and then the output, where they are familiar gates."""
    style, used = Style(function, convention), _drawn_inputs(function, network)
    names, count = marks.axis_names(function), len(network.hidden)
    # With skips the hidden units stand clear of the lines that pass them.
    lift = (min(len(used), _MOST_NODES) + min(count, _MOST_NODES)) / 3 if network.skip else 0
    inputs = dict(zip(used, _layer(0, len(used)), strict=False))
    hidden, output = _layer(1, count, lift), np.array([2 if count else 1, 0])
    heights = [place[1] for place in [*inputs.values(), *hidden, output]]
    across, up = (-0.1, output[0] + 0.3), (min(heights) - 0.6, max(heights) + 0.6)
    inches = (_WIDTH, min(9, 0.85 * (max(heights) - min(heights) + 1.6)))
    per_inch = (np.ptp(across) / inches[0], np.ptp(up) / inches[1])

    def box(place: Any, name: str, gate: str, unit: AnyUnit) -> _Box:
        lines = [f"{name} {gate}".strip(), style.node_text(unit.bias)]
        reach = np.array([max(map(len, lines)) * _LETTER * per_inch[0] / 2, 0])
        return _Box("\n".join(lines), place, place - reach, place + reach)

    *gates, last_gate = gates or [""] * (count + 1)
    unit_names = hidden_names(function, len(hidden))
    boxes = [
        box(place, unit_names[k].translate(SUBSCRIPTS), gates[k], network.hidden[k])
        for k, place in enumerate(hidden)
    ]
    last = box(output, "output", last_gate, network.output)
    votes, direct = network.output.weights[:count], network.output.weights[count:]
    edges = [
        _Edge(source, target.entry, unit.weights[j])
        for target, unit in zip(boxes, network.hidden, strict=False)
        for j, source in inputs.items()
    ]
    edges += [_Edge(b.exit, last.entry, vote) for b, vote in zip(boxes, votes, strict=False)]
    if direct:
        edges += [_Edge(source, last.entry, direct[j]) for j, source in inputs.items()]
    edges = [edge for edge in edges if edge.weight]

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
        for text, place, _, _ in [*boxes, last]:
            axes.text(*place, text, ha="center", va="center", color="black", bbox=_BOX)
        for size, places in (len(used), [*inputs.values()]), (count, hidden):
            if more := size - len(places):  # a picture in a file of its own has no caption
                axes.text(*places[-1] - (0, 0.55), f"and {more:,} more", ha="center", va="top")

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
    places = marks.clear_places([(edge.source, edge.target) for edge in edges], size)
    for edge, text, place in zip(edges, texts, places, strict=True):
        colour = marks.COLOURS[edge.weight > 0]
        axes.text(
            *place, text, ha="center", va="center", fontsize=9, color=colour, bbox=marks.LABEL_BOX
        )


def network_views(
    function: Function, convention: Convention, network: Layered, *, signed: bool
) -> Views:
    """With `signed`, a hidden unit that does not fire gives −1."""
    given = Style(function, convention), network, -1 if signed else 0
    return {"regions": partial(_regions, *given), "hidden": partial(_hidden_space, *given)}


def _clear_of_rows(unit: DrawnUnit, sample: Sample) -> DrawnUnit:
    """The same outputs on all rows, from a boundary that passes through none.

    Both lines of XOR's network run through its true rows, and would enclose no area.
    """
    scores = [score for lane in unit.distinct_scores(sample) for score in lane]
    if 0 not in scores:
        return unit
    side = 1 if unit.tie else -1
    gap = min((-side * score for score in scores if side * score < 0), default=1)
    return unit._replace(bias=unit.bias + side * Fraction(gap, 2))


def _firing_cells(
    plane: Plane, hidden: list[DrawnUnit], output: DrawnUnit, off: int
) -> list[Array]:
    """The hidden lines cut the plane into convex cells. These are the parts with output 1."""
    cells: list[tuple[Array, tuple[int, ...]]] = [(plane.corners, ())]
    for unit in hidden:
        cut = []
        for cell, values in cells:
            heights = plane.heights(unit.weights, unit.bias, cell)
            for value, side in ((1, heights), (off, -heights)):
                if side.max() > 0:
                    cut.append((marks.clipped(cell, side), (*values, value)))
        cells = cut
    votes, direct = output.weights[: len(hidden)], output.weights[len(hidden) :] or (0, 0)
    firing = []
    for cell, values in cells:
        heights = plane.heights(direct, score_of(votes, output.bias, values), cell)
        if heights.max() > 0 or (output.tie and not heights.any()):
            firing.append(marks.clipped(cell, heights))
    return firing


def _regions(style: Style, network: Layered, off: int) -> Picture:
    function = style.function
    if len(function.inputs) != 2:
        raise InputError(
            f"The view regions needs two inputs, and {function.name} has "
            f"{len(function.inputs):,}. The view hidden takes any number."
        )
    sample = listed_sample(function, "regions")
    stated = [DrawnUnit(style, unit.weights, unit.bias) for unit in network.hidden]
    units = [_clear_of_rows(unit, sample) for unit in stated]
    seen, last = _output_layer(style, network, off)
    output = _clear_of_rows(last, seen) if any(last.weights[len(units) :]) else last
    is_moved = units != stated or output != last
    region = f"output {style.output(1)}{', with boundaries moved off the rows' if is_moved else ''}"

    def draw(figure: Any) -> None:
        plane = Plane(figure.subplots(), sample)
        for k, cell in enumerate(_firing_cells(plane, units, output, off)):
            plane.axes.fill(*cell.T, color=COLOURS[1], alpha=0.16, lw=0, label="" if k else region)
        for k, (own, unit) in enumerate(zip(stated, units, strict=True)):
            label = f"{seen.inputs[k]}: {own.rule}" if k < _MOST_NODES // 2 else ""
            colour, dashes = _LINE_COLOURS[k % len(_LINE_COLOURS)], _DASHES[k % len(_DASHES)]
            plane.boundary(own.weights, own.bias, color=colour, ls=dashes, label=label)
            plane.mark_ties(own, colour)
            if unit != own:
                plane.boundary(unit.weights, unit.bias, color=colour, ls=dashes, lw=0.5)
        marks.legend(figure, plane.axes, 2)

    caption = f"The network outputs {style.output(1)} in the shaded region."
    if units:
        caption = f"Each thick line is a hidden unit's boundary. {caption}"
    if is_moved:
        caption += (
            " For the shading, a boundary that passes through rows is moved halfway to the next "
            "ones, which changes no row's output."
        )
    if units != stated:
        caption += " Thin lines show where to, and arrows the side that such a row counts for."
    return Picture(caption, (4.8, 4.2), draw)


def _output_layer(style: Style, network: Layered, off: int) -> tuple[Sample, DrawnUnit]:
    """The rows as the output unit sees them, and that unit."""
    function, convention = style.function, style.convention
    sample = listed_sample(function, "hidden")
    columns = [
        tuple(np.where(fires(scores.numerators, convention), 1, off).tolist())
        for scores in (DrawnUnit(style, u.weights, u.bias).scores(sample) for u in network.hidden)
    ]
    names = [name.translate(SUBSCRIPTS) for name in hidden_names(function, len(columns))]
    scales = [1] * len(columns)
    if len(network.output.weights) > len(columns):
        columns += (tuple(column) for column in sample.columns)
        names += marks.axis_names(function)
        scales += sample.scales
    seen = Sample(tuple(names), tuple(columns), tuple(scales), sample.labels, origin=sample.origin)
    return seen, DrawnUnit(Style(seen, convention), network.output.weights, network.output.bias)


def _hidden_space(style: Style, network: Layered, off: int) -> Picture:
    sample, convention = listed_sample(style.function, "hidden"), style.convention
    seen, unit = _output_layer(style, network, off)
    names = seen.inputs
    lead = "The rows as the output unit sees them."
    if len(names) in (2, 3) and is_two_valued(seen):
        in_space = plane_picture if len(names) == 2 else cube_picture
        picture = in_space(seen, unit, _arrivals(sample, seen))
        lead += " Each corner names the rows that the hidden units take there."
    else:
        picture = unit_picture(seen, convention, unit.weights, unit.bias)
    return picture._replace(caption=f"{lead} {picture.caption}")


def _arrivals(sample: Sample, seen: Sample) -> dict[Row, str]:
    """For each point of hidden space, the rows that land on it."""
    landing: dict[Row, list[int]] = defaultdict(list)
    for k in range(sample.row_count):
        landing[seen.row(k)].append(k)
    short = len(sample.inputs) <= 4 and is_two_valued(sample)
    between = ", " if is_boolean(sample) else "\nand "
    return {
        point: "from " + between.join(marks.row_name(sample, sample.row(k)) for k in rows)
        if short and len(rows) <= _NAMED_ROWS
        else counted(len(rows), "row")
        for point, rows in landing.items()
    }
