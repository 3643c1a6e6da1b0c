"""`margin`: how far a boundary can keep from every row, bounded from both sides.

A separator (w, b) keeps the distance |w·x + b| / |w| from the row x, so its nearest row bounds the
widest margin from below. The `support` is rows with multipliers, which give a weighted average p
of true rows and one q of false rows. A boundary that keeps m from every row keeps m from p and
from q, on opposite sides. So no margin is above |p − q| / 2. Both bounds have rational squares.

With no bias, negate the false rows. The boundary keeps m from any weighted average of the rows
then, and passes through the origin. So no margin is above the length of that average.

Distances are to the stored values. Where those have a tolerance, the unit must also clear it.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import isfinite
from typing import Any

from linsep.kernel.answers import ANY_CONVENTION, BIAS_OPTION, NO_BIAS, Claim, Units, rule
from linsep.kernel.functions import Function
from linsep.kernel.schema import NUMBER, Shape, Value
from linsep.kernel.values import (
    Json,
    Number,
    common_multiple,
    dot,
    longest,
    need,
    need_room,
    number,
)
from linsep.kernel.verdicts import (
    CORE,
    EVIDENCE,
    SEPARABLE,
    VERDICT,
    check_verdict,
    data_with_rows,
    for_all_values,
    named_points,
    read_unit,
    refuse_stray_core,
    refuse_stray_unit,
    separates,
    signed_multipliers,
    signed_totals,
)


def printed_float(value: Any) -> Number:
    return number(repr(value) if type(value) is float and isfinite(value) else value)


MARGIN_BOUNDS: dict[str, Shape] = {
    "squared_lower_bound": NUMBER,
    "squared_upper_bound": NUMBER,
    "support": CORE,
}
MARGIN_KEYS: dict[str, Shape] = {**MARGIN_BOUNDS, "margin": Value(printed_float)}
FLOAT_ERROR = Fraction(1, 10**12)  # the share by which the square of `margin` may be off


@rule("margin", {"verdict": VERDICT, **ANY_CONVENTION}, {**BIAS_OPTION, **EVIDENCE, **MARGIN_KEYS})
def check_margin(function: Function, answer: Json, units: Units) -> list[Claim]:
    refuse_stray_unit(answer)
    refuse_stray_core(answer)
    if answer["verdict"] != "separable":
        need(answer.keys().isdisjoint(MARGIN_KEYS), "it has a margin, but is not separable")
        return [check_verdict(function, answer, units)]
    need(answer.keys() >= MARGIN_BOUNDS.keys(), "a bound on the margin or the support is missing")
    lower, upper = answer["squared_lower_bound"], answer["squared_upper_bound"]
    gap = squared_half_gap(function, answer["support"], units)
    need(gap <= upper, "the upper bound is too low")
    need(units.bias or answer.get("bias") == 0, "a unit has a bias, but the answer says no bias")
    kept = squared_clearance(function, answer)
    need(lower <= kept, "the unit does not keep the lower bound")
    if "margin" in answer:
        near = abs(answer["margin"] ** 2 - kept) <= kept * FLOAT_ERROR
        need(near and answer["margin"] > 0, "margin is not the distance to the nearest row")
    if not clears_radii(function, kept):
        right = separates(function, read_unit(answer, function.n), units)
        need(right, "the unit is wrong within a row's tolerance")
    claims = [
        for_all_values(SEPARABLE, function),
        Claim("checked", "the square of the unit's margin is at least squared_lower_bound"),
        Claim("checked", "by the support, no margin has a square above squared_upper_bound"),
    ]
    return claims if units.bias else [claim.assuming(NO_BIAS) for claim in claims]


def clears_radii(rows: Function, squared_margin: Number) -> bool:
    """Whether every box lies within this distance of its row, so that none can be cut."""
    if rows.radii is None:
        return True
    scale = common_multiple(rows.scales)
    caps = [cap * (scale // own) for cap, own in zip(rows.radii.caps, rows.scales, strict=True)]
    square: int = dot(caps, caps, rows.tick)
    return square < squared_margin * (scale * rows.radii.denominator) ** 2


def squared_clearance(function: Function, answer: Json) -> Fraction:
    """The squared distance from the unit's boundary to the nearest row.

    Every row must be strictly on its side. So some weight is not 0, as the support has both
    classes or the bias is 0.
    """
    rows, unit = function.sample(), read_unit(answer, function.n)
    scores, denominator = rows.scores(unit)
    least = min(score if y else -score for score, y in zip(scores, rows.labels, strict=True))
    need(least > 0, "a row is on the boundary or on its wrong side")
    return Fraction(least**2, denominator**2 * sum(weight**2 for weight in unit[0]))


def squared_half_gap(function: Function, support: Sequence[Json], units: Units) -> Fraction:
    """(|p − q| / 2)², for the weighted averages p and q of the support's two classes."""
    need(support, "the support is empty")
    signed = signed_multipliers(support)
    need(sum(signed) == 0 or not units.bias, "the two classes of the support do not weigh the same")
    totals: Iterable[Number]
    if all("row" in row for row in support):
        data = data_with_rows(function, support)
        scale = common_multiple(data.scales)
        need_room(function.n, longest(signed) + scale.bit_length())
        stored = data.totals([row["row"] for row in support], signed)
        totals = (total * (scale // own) for total, own in zip(stored, data.scales, strict=True))
    else:
        scale = 1
        need_room(function.n, longest(signed))
        totals = signed_totals(named_points(function, support), signed, function.tick)
    squares: Number = 0
    for total in totals:
        function.tick()
        squares += total**2
    # The multipliers of both classes together are twice those of one.
    return Fraction(squares, (scale * sum(map(abs, signed))) ** 2)
