"""The picture of a verdict, or of any unit.

Rows of two or three inputs are drawn as points, by `geometry`. With more inputs a core is a grid
whose two halves add up alike, and anything else is shown by the rows' scores along a line.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from linsep.model.answers import GE, Convention, Core, LocatedRow, Unit
from linsep.model.bits import members
from linsep.model.circuits import simulate
from linsep.model.functions import Circuit, Function, Row, Sample, SampleRow, Table, ranges
from linsep.model.numbers import Number
from linsep.model.rows import is_two_valued
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.geometry import cube_picture, plane_picture
from linsep.present.plots.marks import COLOURS, DrawnUnit, Scale
from linsep.present.rows import CoreColumn, columns_of, sides
from linsep.present.wording import rounded, typeset_number
from linsep.solve.data.matrix import ScaledRows
from linsep.solve.tightest import tightest_if_quick

# What fits a page.
_MOST_COLUMNS = 24
_MOST_ROWS = 12  # of each class
_MOST_SUMS = 6  # inputs, each with a panel
_CELL = 0.29  # inches

_BALANCED_CELLS = 1_000_000  # of a core that is drawn as a grid

# Where the rows are too many to score, random ones show the spread and the tightest show the gap.
_SAMPLED = 256
_TIGHTEST = 6
# The least-squares fit only illustrates, so it is kept rough and quick.
_FITTED_ROWS = 5000
_FITTING_STEPS = 50
_VISIBLE_GAP = Fraction(1, 50)  # of the axis; a narrower gap gets a second panel, close up

Lanes = Sequence[Sequence[Number]]  # the scores of the false rows and of the true rows


def verdict_picture(
    function: Function, certificate: Unit | Core, convention: Convention = GE
) -> Picture:
    if isinstance(certificate, Unit):
        return unit_picture(function, convention, certificate.weights, certificate.bias)
    if not convention.has_bias:
        return _sums_picture(function, certificate)
    if picture := in_space(function, certificate):
        return picture
    if isinstance(function, Sample):
        large = len(certificate) * len(function.inputs) > _BALANCED_CELLS
        if large or len(certificate) == 2 or not is_two_valued(function):
            return _overlap_picture(function, certificate)
    return _balance_picture(function, certificate)


def unit_picture(
    function: Function, convention: Convention, weights: Sequence[Number], bias: Number
) -> Picture:
    """The unit's own boundary, with a ring around each row that it gets wrong."""
    unit = DrawnUnit(Style(function, convention), weights, bias)
    if picture := in_space(function, unit):
        return picture
    if len(weights) == 1 and weights[0] and not isinstance(function, Circuit):
        return _line_picture(function, unit)
    return _scores_picture(function, unit)


def in_space(function: Function, shown: DrawnUnit | Core | None) -> Picture | None:
    """The rows as points, where a page can show them; with a unit, a core or nothing more."""
    if isinstance(function, Circuit):
        return None
    if len(function.inputs) == 2:
        return plane_picture(function, shown)
    if len(function.inputs) == 3 and is_two_valued(function):
        return cube_picture(function, shown)
    return None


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


def _is_listed(function: Function) -> bool:
    return isinstance(function, Sample) or (
        isinstance(function, Table) and function.row_count <= marks.MOST_SCORED
    )


def _scores(function: Function, unit: DrawnUnit) -> Lanes:
    """The distinct scores of all rows; or if those are too many, of a sample and the tightest."""
    if isinstance(function, Circuit) or (isinstance(function, Table) and not _is_listed(function)):
        rows = [*_sampled(function), *tightest_if_quick(function, unit.whole, _TIGHTEST)]
        return [sorted({unit.score(row.x) for row in rows if row.y == y}) for y in (0, 1)]
    return unit.distinct_scores(function)


def some_rows(function: Function, most: int) -> tuple[list[LocatedRow], bool]:
    """Up to `most` rows from all over the function, and whether those are all."""
    if isinstance(function, Circuit) or (isinstance(function, Table) and not _is_listed(function)):
        return _sampled(function)[:: max(1, _SAMPLED // most)], False
    stride = ceil(function.row_count / most) | 1  # an even one would hold the last input fixed
    if isinstance(function, Table):
        chosen = list(islice(function.rows(), 0, None, stride))
    else:
        chosen = [
            (function.row(k), function.labels[k]) for k in range(0, function.row_count, stride)
        ]
    return [LocatedRow(x, y) for x, y in chosen], stride == 1


def _sampled(function: Table | Circuit) -> list[LocatedRow]:
    """Random rows, from those with no input on to those with all."""
    shares = np.linspace(0, 1, _SAMPLED)[:, None]
    on = np.random.default_rng(0).random((_SAMPLED, len(function.inputs))) < shares
    rows = [tuple(row) for row in on.astype(int).tolist()]
    if isinstance(function, Table):
        return [LocatedRow(x, y) for x in rows if (y := function.value(x)) is not None]
    masks = [int.from_bytes(column.tobytes()) for column in np.packbits(on[::-1].T, axis=1)]
    true, false = simulate(function, masks, (1 << _SAMPLED) - 1)
    return [LocatedRow(rows[k], true >> k & 1) for k in members(true | false)]


def draw_lanes(axes: Any, function: Function, lanes: Lanes, name: str, boundary: Number) -> Scale:
    """Each lane must be sorted."""
    everything = [score for lane in lanes for score in lane]
    ends = [boundary, *(lane[k] for lane in lanes if lane for k in (0, -1))]
    scale = Scale.fitting(min(ends), max(ends))
    for y in (1, 0):
        points = [(scale.place(lanes[y][k]), y) for k in marks.drawn_places(len(lanes[y]))]
        marks.scatter(axes, function, np.array(points), y, 7 if len(everything) < 40 else 4.5)
    axes.set(xlabel=scale.title(name), ylim=(-0.7, 1.7))
    axes.set_yticks([0, 1], [marks.class_label(function, y, 16) for y in (0, 1)])
    if all(score.denominator == 1 for score in everything) and not scale.power:
        axes.xaxis.get_major_locator().set_params(integer=True)
    return scale


def _ring_wrong(axes: Any, scale: Scale, wrong: Lanes) -> None:
    points = [
        (scale.place(lane[k]), y)
        for y, lane in enumerate(wrong)
        for k in marks.drawn_places(len(lane))
    ]
    marks.ring(axes, np.array(points), "wrong", 13)


def _mark_ties(
    axes: Any, scale: Scale, lanes: Lanes, boundary: Number, unit: DrawnUnit, rising: bool = True
) -> None:
    on = [(scale.place(boundary), y) for y in (0, 1) if boundary in lanes[y]]
    marks.point_to_side(axes, np.array(on), (1 if rising == unit.tie else -1, 0), COLOURS[unit.tie])


def _scores_picture(function: Function, unit: DrawnUnit) -> Picture:
    style = unit.style
    # With a threshold, the axis shows the weighted sum alone.
    threshold = -unit.bias if style.has_threshold else 0
    false, true = lanes = [[s + threshold for s in lane] for lane in _scores(function, unit)]

    def wrong(shown: Lanes) -> Lanes:
        return [[s for s in shown[y] if unit.is_wrong(s - threshold, y)] for y in (0, 1)]

    has_gap = bool(false and true) and not any(wrong(lanes))
    meaning = "the weighted sum" if style.has_threshold else "score: the bias plus the weighted sum"
    panels = [(meaning, lanes)]
    if has_gap and true[0] - false[-1] < _VISIBLE_GAP * (true[-1] - false[0]):
        reach = (true[0] - false[-1]) * 8
        near = [[s for s in lane if -reach <= s - threshold <= reach] for lane in lanes]
        panels.append((f"{style.score_head}, close to the threshold", near))

    def draw(figure: Any) -> None:
        for axes, (name, shown) in zip(
            figure.subplots(len(panels), squeeze=False).flat, panels, strict=True
        ):
            scale = draw_lanes(axes, function, shown, name, threshold)
            axes.axvline(scale.place(threshold), color=INK, lw=1, label="threshold")
            _ring_wrong(axes, scale, wrong(shown))
            _mark_ties(axes, scale, shown, threshold, unit)
            axes.margins(x=0.1)
            if has_gap:
                gap = scale.place(false[-1]), scale.place(true[0])
                axes.axvspan(*gap, color=marks.GREY, alpha=0.25, lw=0, label="gap")
        marks.legend(figure, axes, 4)

    which = "the rows" if _is_listed(function) else "some random rows and of the tightest ones"
    caption = f"The {style.score_head}s of {which}."
    if has_gap:
        caption += " A gap at the threshold parts the two classes."
    elif any(wrong(lanes)):
        caption += " Those on the wrong side of the threshold are ringed."
    return Picture(caption, (5.6, 0.5 + 1.4 * len(panels)), draw)


def _line_picture(function: Table | Sample, unit: DrawnUnit) -> Picture:
    """One input is its own scale."""
    (weight,), rows = unit.weights, set(function.rows())
    boundary = Fraction(-unit.bias, weight)
    lanes = [sorted(x[0] for x, label in rows if label == y) for y in (0, 1)]
    wrong = [[v for v in lanes[y] if unit.is_wrong(unit.score((v,)), y)] for y in (0, 1)]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        scale = draw_lanes(axes, function, lanes, marks.axis_names(function)[0], boundary)
        axes.axvline(scale.place(boundary), color=INK, label=unit.equation)
        _ring_wrong(axes, scale, wrong)
        _mark_ties(axes, scale, lanes, boundary, unit, weight > 0)
        axes.margins(x=0.2)
        ends = axes.get_xlim()
        axes.axvspan(scale.place(boundary), ends[weight > 0], color=COLOURS[1], alpha=0.16, lw=0)
        axes.set_xlim(ends)
        marks.legend(figure, axes, 4)

    caption = unit.boundary_caption(
        "line", any_wrong=any(wrong), any_on=boundary in lanes[0] + lanes[1]
    )
    caption += f" The side of output {unit.style.output(1)} is shaded."
    return Picture(caption, (4.6, 1.9), draw)


def _overlap_picture(function: Sample, core: Core) -> Picture:
    """No weights separate, so those of a least-squares fit stand in for all."""
    scores: Sequence[Number]
    if len(function.inputs) == 1:
        name = marks.axis_names(function)[0]
        scores, of_core = [x[0] for x, _ in function.rows()], [row.x[0] for row in core]
    else:
        name, scores, of_core = _fitted_scores(function, core)
    labelled = set(zip(scores, function.labels, strict=True))
    lanes = [sorted(score for score, label in labelled if label == y) for y in (0, 1)]
    true = [(row.multiplier, score) for row, score in zip(core, of_core, strict=True) if row.y]
    shared = Fraction(sum(m * score for m, score in true), sum(m for m, _ in true))

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        scale = draw_lanes(axes, function, lanes, name, shared)
        rings = [(scale.place(score), row.y) for row, score in zip(core, of_core, strict=True)]
        points, size = np.array(rings), 11.0
        if len(core) >= 40:  # so many rings in a line would merge, so they form a cloud above it
            points[:, 1] += np.random.default_rng(0).uniform(0.15, 0.55, len(core))
            size = 2.5
        marks.ring(axes, points, "rows of the proof", size)
        axes.axvline(scale.place(shared), color=INK, lw=1, ls="--", label="both averages")
        marks.legend(figure, axes, 4)

    caption = "The classes overlap. Under any weights, the two averages of the proof get one score."
    if core.within_tolerance:
        caption = f"{caption[:-1]}, for some values within the tolerance."
    return Picture(caption, (5.6, 2.1), draw)


def _fitted_scores(sample: Sample, core: Core) -> tuple[str, list[Number], list[Number]]:
    """Their name, those of all rows, and the core's. They only illustrate, so floats will do."""
    from scipy.sparse.linalg import lsqr  # slow to load, and few pictures need it

    data = ScaledRows(sample)
    some = data.rows[:: ceil(sample.row_count / _FITTED_ROWS)]
    # Without damping, the fit would part the classes by their rounding noise.
    damping = 10 * np.linalg.norm(data.caps) * some.shape[0] ** 0.5
    fit = lsqr(some, np.ones(some.shape[0]), damping, iter_lim=_FITTING_STEPS)[0]
    name, signs = "score under a least-squares fit", 2 * data.y - 1
    if np.ptp(data.rows @ fit * signs) < 0.02:  # as for XOR, where the best fit is flat
        name, fit = "a weighted sum of the inputs", np.random.default_rng(0).normal(size=len(fit))
    *weights, bias = fit
    scores = (data.rows @ fit) * signs

    def score(x: Row) -> float:
        if isinstance(x, SampleRow):
            return float(scores[x.position])
        columns = zip(weights, data.used, data.lows, data.spans, strict=True)
        return float(
            bias + sum(w * ((x[j] * sample.scales[j] - low) / span) for w, j, low, span in columns)
        )

    of_core: list[Number] = [Fraction(score(row.x)) for row in core]
    return name, [*map(Fraction, scores.round(3).tolist())], of_core
