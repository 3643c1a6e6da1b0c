"""How an answer of `margin` is shown: the report, the picture and the written proof."""

from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction
from math import isqrt
from typing import Any

import numpy as np

from linsep.model.answers import Convention, Core
from linsep.model.functions import Function, Row, Sample, SampleRow
from linsep.model.numbers import Number, counted, number_text
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    Proof,
    Remark,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    say,
    variable,
)
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.geometry import Plane
from linsep.present.plots.marks import DrawnUnit
from linsep.present.plots.verdicts import draw_lanes
from linsep.present.printers.text import as_report
from linsep.present.proofs import unit_is_right
from linsep.present.reports import all_rows_text, headline, rows_text, what_was_read
from linsep.present.rows import blend
from linsep.present.subject import Subject
from linsep.present.wording import CHECKER, class_names, free_stem, rounded
from linsep.questions.margin.search import Widest, least_score, listed_rows, root, to_digits

_LISTED, _HEAVIEST = 16, 8  # of more than 16 support rows, only the 8 heaviest are shown
_SHORT = 14  # characters of an exact number
_VISIBLE = 25  # a margin thinner than one part in so many of the spread gets a closer view
_CLOSE = 8  # that view spans so many margins to each side
_TRUE_SHAPE = 3  # with axes within this ratio of each other, distances are drawn to scale


# The report.


def margin_report(function: Function, convention: Convention, found: Widest) -> str:
    blocks = what_was_read(function)
    blocks += rows.unit_blocks(function, convention, found.unit.weights, found.unit.bias)
    lead = f"It rests on {counted(len(found.support), 'support row')}"
    if len(found.support) > _LISTED:
        lead += ". The JSON answer lists them; these have the largest shares"
    blocks += [say(f"{lead}:"), _support_grid(function, found)]
    unit = "unit" if convention.has_bias else "unit with no bias"
    if found.is_exact:
        exact = _exact_margin(found) or f"the root of {number_text(found.lower)}"
        proved = f"that the margin is exactly {exact}, and that no {unit} has a wider one"
    else:
        proved = "that the widest margin is between {} and {}".format(*bound_texts(found))
    blocks.append(say(f"The checker confirmed on {rows_text(function)} {proved}."))
    widest = f"the widest margin{'' if convention.has_bias else ' with no bias'}"
    if found.is_tight:
        return as_report(headline(function, f"{widest} is {_margin_text(found)}"), blocks)
    blocks.append(say("The search stopped before these bounds met."))
    least = _root_text(found.lower, 7, ROUND_FLOOR)
    return as_report(headline(function, f"{widest} is at least {least}"), blocks)


def _root_text(square: Number, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    value = root(square, digits, rounding).normalize(Context(digits, None, MIN_EMIN, MAX_EMAX))
    return f"{value:f}" if -7 < value.adjusted() < digits else f"{value:e}"


def _margin_text(found: Widest) -> str:
    return _root_text(found.lower, 7)


def bound_texts(found: Widest) -> tuple[str, str]:
    return _root_text(found.lower, 9, ROUND_FLOOR), _root_text(found.upper, 9, ROUND_CEILING)


def _exact_margin(found: Widest) -> str:
    """The margin as a short fraction or a root, if it is known to be one."""
    top, bottom = found.lower.numerator, found.lower.denominator
    if not found.is_exact or max(top, bottom) > 10**_SHORT:
        return ""
    above, below = (str(isqrt(n)) if isqrt(n) ** 2 == n else f"√{n}" for n in (top, bottom))
    if isqrt(top) ** 2 == top and isqrt(bottom) ** 2 == bottom:
        return number_text(Fraction(isqrt(top), isqrt(bottom)))
    return above if bottom == 1 else f"{above}/{below}"


def _support_grid(function: Function, found: Widest, names: Sequence[Text] = ()) -> TableBlock:
    """All of a few support rows, and of many the heaviest."""
    support = Core(found.support)
    shown = len(support)
    if shown > _LISTED:
        support, shown = Core(sorted(support, key=lambda row: -row.multiplier)), _HEAVIEST
    return rows.with_multipliers(rows.row_grid(function, support[:shown], names), support)


# The picture.


def margin_picture(function: Function, convention: Convention, found: Widest) -> Picture:
    """The margin as a band: in the plane for two inputs, and else along the weight vector."""
    sample = listed_rows(function)
    unit = DrawnUnit(Style(function, convention), found.unit.weights, found.unit.bias)
    least = least_score(sample, found.unit)
    if len(sample.inputs) == 2:
        return _in_the_plane(sample, unit, least, Core(found.support))
    return _along_the_unit(sample, unit, least, Core(found.support))


def _in_the_plane(sample: Sample, unit: DrawnUnit, least: Number, support: Core) -> Picture:
    def draw(figure: Any) -> None:
        plane = Plane(figure.subplots(), sample)
        plane.boundary(unit.weights, unit.bias, shade=True, color=INK, label=unit.equation)
        edge: dict[str, Any] = {"color": marks.GREY, "lw": 1.2}
        plane.boundary(unit.weights, unit.bias - least, label="margin", **edge)
        plane.boundary(unit.weights, unit.bias + least, **edge)
        rings = plane.places([row.x for row in support])
        marks.ring(plane.axes, rings, "support rows", 20 if plane.is_square else 11)
        if unit.style.has_bias:
            ends = plane.places([tuple(blend(support, y)) for y in (0, 1)])
            plane.axes.plot(*ends.T, color=INK, lw=1.2, ls=":", label="shortest gap")
        across, up = (np.ptp(limits) for limits in (plane.axes.get_xlim(), plane.axes.get_ylim()))
        if 1 / _TRUE_SHAPE < across / up < _TRUE_SHAPE:
            plane.axes.set_aspect("equal")
        marks.legend(figure, plane.axes, 3)

    caption = (
        "The boundary, with its margin in grey on both sides. The dotted line joins a weighted "
        "average of the ringed rows of each class."
    )
    if not unit.style.has_bias:
        caption = "The boundary through the origin, with its margin in grey on both sides."
    return Picture(caption, (5.2, 4.0), draw)


def _along_the_unit(sample: Sample, unit: DrawnUnit, least: Number, support: Core) -> Picture:
    length = Fraction(root(sum(weight * weight for weight in unit.weights)))
    numerators, denominator, y = unit.scores(sample)
    lanes = [
        [Fraction(score, denominator) / length for score in np.unique(numerators[y == label])]
        for label in (0, 1)
    ]
    margin = least / length

    def distance(x: Row) -> Fraction:
        if isinstance(x, SampleRow):
            return Fraction(numerators[x.position], denominator) / length
        return unit.score(x) / length

    panels = [("distance from the boundary", lanes)]
    distances = [*lanes[0], *lanes[1]]
    if max(distances) - min(distances) > 2 * _VISIBLE * margin:
        near = [[d for d in lane if abs(d) <= _CLOSE * margin] for lane in lanes]
        panels.append(("the same, close to the boundary", near))
    ringed = [(distance(row.x), row.y) for row in support]

    def draw(figure: Any) -> None:
        plots = figure.subplots(len(panels), squeeze=False).flat
        for axes, (name, shown) in zip(plots, panels, strict=True):
            scale = draw_lanes(axes, sample, shown, name, 0)
            axes.locator_params(axis="x", nbins=5)
            band = scale.place(-margin), scale.place(margin)
            axes.axvspan(*band, color=marks.GREY, alpha=0.25, lw=0, label="margin")
            axes.axvline(scale.place(0), color=INK, lw=1, label="boundary")
            rings = np.unique([(scale.place(d), label) for d, label in ringed], axis=0)
            marks.ring(axes, rings, "support rows", 13)
        marks.legend(figure, axes, 3)

    caption = "Each row's signed distance from the boundary. No row is inside the shaded margin."
    return Picture(caption, (5.6, 0.9 + 1.4 * len(panels)), draw)


# The write-up.


def margin_proof(function: Function, convention: Convention, found: Widest) -> WriteUp:
    subject = Subject(function)
    function = subject.function
    exact = _exact_margin(found)
    lower, upper = (exact, exact) if exact else bound_texts(found)
    if not found.is_tight:
        outcome = "The search stopped before these bounds met. The widest margin lies between them."
    elif exact:
        about = "" if exact == _margin_text(found) else f", about {_margin_text(found)}"
        outcome = f"So the widest margin is exactly {exact}{about}."
    else:
        outcome = f"So the widest margin is {_margin_text(found)}, to one part in a million."
    checked = f"{CHECKER} confirmed both bounds on {all_rows_text(function)}, in exact arithmetic."
    kind = "perceptron" if convention.has_bias else "perceptron with no bias"
    from_above = _from_above if convention.has_bias else _from_the_origin
    blocks: list[Block] = [
        subject.theorem(
            f"A {kind} ",
            *subject.computes,
            f", with a margin of at least {lower}: no row is nearer than that to its boundary.",
        ),
        Proof(_from_below(Style(function, convention), found, lower)),
        Theorem([say(f"No {kind} does so with a margin above {upper}.")]),
        Proof(from_above(function, found, upper)),
        Remark([say(outcome)], "Conclusion"),
        Figure(),
        subject.closing(checked),
    ]
    return WriteUp(f"The widest margin for {subject.short}", blocks)


def _from_below(style: Style, found: Widest, lower: str) -> list[Block]:
    weights, bias = found.unit.weights, found.unit.bias
    least = least_score(listed_rows(style.function), found.unit)
    square = sum(weight * weight for weight in weights)
    length = f"√{square}" if square < 10**12 else f"≈{_root_text(square, 10)}"
    level = "its threshold" if style.has_threshold else "0"
    return [
        *unit_is_right(style, weights, bias),
        say(
            f"A row's distance from the boundary is the distance of its {style.score_head} from "
            f"{level}, divided by the length of the weight vector, {length}. No row's "
            f"{style.score_head} is nearer to {level} than {rounded(least, 10)}, so every row is "
            f"at least {lower} away."
        ),
    ]


def _from_above(function: Function, found: Widest, upper: str) -> list[Block]:
    false, true = class_names(function)
    p, q = (variable(free_stem(function, letters)) for letters in ("pu", "qv"))
    table = _support_grid(function, found, rows.input_heads(function))
    count = len(found.support)
    which = "these support rows"
    if len(table.rows) < count:
        which = f"the {count:,} support rows that the JSON answer lists, of which these weigh most"
    blocks: list[Block] = [
        say(f"Take {which}:"),
        table,
        say(
            "Let ", p, f" be the average of those of {true}, and ", q, " that of those of "
            f"{false}, each row weighted as in the last column.",
        ),
    ]  # fmt: skip
    if len(function.inputs) <= rows.NUMBER_COLUMNS:
        ends = [_point(blend(Core(found.support), y)) for y in (1, 0)]
        blocks.append(say("Then ", p, f" = {ends[0]} and ", q, f" = {ends[1]}."))
    apart = _upper_text(found, 4 * found.upper)
    return [
        *blocks,
        say(
            "A boundary that keeps some distance from all rows of a class keeps it from their "
            "averages too, and it passes between ", p, " and ", q, ". So its margin is at most "
            f"half the distance between them. The square of that distance is {apart}, so the "
            f"margin is at most {upper}.",
        ),
    ]  # fmt: skip


def _from_the_origin(function: Function, found: Widest, upper: str) -> list[Block]:
    p = variable(free_stem(function, "pu"))
    table = _support_grid(function, found, rows.input_heads(function))
    some = "" if len(table.rows) == len(found.support) else " The JSON answer lists them all."
    square = _upper_text(found, found.upper)
    return [
        say(f"Take the support rows.{some}"),
        table,
        say(
            f"Negate those of {class_names(function)[0]}, and let ", p, " be the average of them "
            "all, each weighted as in the last column. A boundary through the origin that keeps "
            "some distance from every row keeps it from ", p, " too. So its margin is at most the "
            "length of ", p, f". The square of that length is {square}, so the margin is at most "
            f"{upper}.",
        ),
    ]  # fmt: skip


def _upper_text(found: Widest, square: Number) -> str:
    if found.is_exact:
        return rounded(square, 10)
    return f"at most {to_digits(square, 10, ROUND_CEILING):g}"


def _point(values: Sequence[Number]) -> str:
    return f"({', '.join(rounded(value, 8) for value in values)})"
