"""Any number of inputs: the rows' scores along a line."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from linsep.model.answers import Core, LocatedRow
from linsep.model.bits import members
from linsep.model.circuits import simulate
from linsep.model.functions import Circuit, Function, Row, Sample, SampleRow, Table
from linsep.model.numbers import Number
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.marks import COLOURS, DrawnUnit, Scale
from linsep.solve.data.matrix import ScaledRows
from linsep.solve.tightest import tightest_if_quick

# Where the rows are too many to score, random ones show the spread and the tightest show the gap.
_SAMPLED = 256
_TIGHTEST = 6
# The least-squares fit only illustrates, so it is kept rough and quick.
_FITTED_ROWS = 5000
_FITTING_STEPS = 50
_VISIBLE_GAP = Fraction(1, 50)  # of the axis; a narrower gap gets a second panel, close up

Lanes = Sequence[Sequence[Number]]  # the scores of the false rows and of the true rows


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


def scores_picture(function: Function, unit: DrawnUnit) -> Picture:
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


def line_picture(function: Table | Sample, unit: DrawnUnit) -> Picture:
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


def overlap_picture(function: Sample, core: Core) -> Picture:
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
