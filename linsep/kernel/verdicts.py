"""The two certificates of a verdict: a separator, and a core.

Farkas' lemma. A core is a set of rows with positive multipliers whose true side and false side
balance, in count and in every input. Any unit gives the two sides the same total score, yet a
separator would put one above the other. So a function with a core has no separator.

Motzkin's transposition theorem. With no bias the count does not matter, so the sides need balance
only in every input. One of the rows must then be barred from the boundary, or all could lie on it.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from linsep.kernel.answers import FIRING, Claim, Units
from linsep.kernel.functions import Function
from linsep.kernel.sample import StoredSample
from linsep.kernel.schema import (
    BIT,
    COUNT,
    INTEGER,
    INTEGERS,
    NATURAL,
    NUMBER,
    NUMBERS,
    ListOf,
    OneOf,
    Record,
    Shape,
)
from linsep.kernel.values import (
    CertificateError,
    Json,
    Row,
    Tick,
    Unit,
    cleared,
    dot,
    longest,
    need,
    need_room,
    shown,
)

VERDICT = OneOf("separable", "not-separable")
# A row is named by its inputs `x`, or by its position `row` in the stored data, or by both.
ROW_NAMES: dict[str, Shape] = {"x": NUMBERS, "row": NATURAL, "line": COUNT}
CORE = ListOf(Record({"y": INTEGER, "multiplier": INTEGER}, ROW_NAMES))
WHOLE_UNIT: dict[str, Shape] = {"weights": INTEGERS, "bias": INTEGER}
ANY_UNIT: dict[str, Shape] = {"weights": NUMBERS, "bias": NUMBER}
EVIDENCE: dict[str, Shape] = {**WHOLE_UNIT, "core": CORE}

WITH_BIAS = Units("ge")  # a core that balances in count serves every convention
WHOLE_BOXES = "where a row is right only if it is right for all such values"
SEPARABLE = Claim("checked", "separable: the weights and bias agree with every defined row")
SEPARABLE_BY = {
    units: SEPARABLE.assuming(*units.assumptions)
    for units in (Units(name, bias) for name in FIRING for bias in (True, False))
}
NOT_SEPARABLE = Claim(
    "checked", "not separable: the rows of the core belong to the function and balance"
)


def read_unit(holder: Json, n: int) -> Unit:
    need("weights" in holder and "bias" in holder, "the weights or the bias are missing")
    if len(holder["weights"]) != n:
        raise CertificateError(f"a unit has {len(holder['weights'])} weights, where {n} are needed")
    return holder["weights"], holder["bias"]


def occurrences(function: Function, x: Row, y: int) -> int:
    """How often the function has the row x with the output y, which must be once or more."""
    function.tick()
    count = function.count(x, y) if len(x) == function.n else 0
    if count == 0:
        raise CertificateError(f"the function has no row {shown(x)} with output {shown(y)}")
    return count


def data_with_rows(function: Function, rows: Sequence[Json]) -> StoredSample:
    """The data, once it is seen to have each of these rows at the position that the row gives."""
    if not isinstance(function, StoredSample):
        raise CertificateError("only a row of data has a position")
    for row in rows:
        function.tick()
        k = row["row"]
        need(k < len(function.labels), "a row's position is past the end of the data")
        need(function.labels[k] == row["y"], "the row at that position has the other output")
        if "x" in row:
            need(tuple(row["x"]) == function.row(k), "x is not the row at that position")
    return function


def named_point(function: Function, row: Json) -> Row:
    """The inputs of a row, once the function is seen to have it with the output `y`."""
    if "row" in row:
        return data_with_rows(function, [row]).row(row["row"])
    need("x" in row, "a row has neither inputs nor a position")
    occurrences(function, row["x"], row["y"])
    x: Row = row["x"]
    return x


def named_points(function: Function, rows: Sequence[Json]) -> list[Row]:
    """The inputs of each row. A position is a few bytes, yet may stand for many long numbers."""
    need_room(len(rows) * function.n, 64)
    points, words = [], 0
    for row in rows:
        point = named_point(function, row)
        points.append(point)
        if "x" not in row:
            words += sum(v.numerator.bit_length() + v.denominator.bit_length() for v in point) // 64
            need_room(words, 64)
    return points


def signed_multipliers(rows: Sequence[Json]) -> list[int]:
    """The rows' multipliers, with a minus sign on the false rows."""
    signed = []
    for row in rows:
        multiplier = row["multiplier"]
        if multiplier <= 0:
            raise CertificateError("a multiplier is not positive")
        signed.append(multiplier if row["y"] == 1 else -multiplier)
    return signed


def signed_totals(points: Sequence[Row], signed: Sequence[int], tick: Tick) -> Iterator[Any]:
    """For each input, the points' values times their signed multipliers, added up."""
    return (dot(signed, column, tick) for column in zip(*points, strict=True))


def separates(function: Function, unit: Unit, units: Units) -> bool:
    need(units.bias or unit[1] == 0, "a unit has a bias, but the answer says no bias")
    return all(function.separated(unit, strict) for strict in units.readings)


def need_contradiction(signed: Sequence[int], units: Units, what: str) -> None:
    """Rows with these signed multipliers rule out every unit, if they balance in the inputs."""
    if units.bias:
        need(sum(signed) == 0, f"{what} does not balance in count")
    else:
        need(any(units.least(m > 0) for m in signed), f"all rows of {what} may lie on the boundary")


def check_core(function: Function, core: Sequence[Json], units: Units = WITH_BIAS) -> None:
    need(core, "the core is empty")
    signed = signed_multipliers(core)
    if all("row" in row for row in core):
        balanced = data_with_rows(function, core).balances([row["row"] for row in core], signed)
    else:
        balanced = points_balance(function, named_points(function, core), signed)
    need_contradiction(signed, units, "the core")
    need(balanced, "the core does not balance in an input")


def points_balance(function: Function, points: Sequence[Row], signed: Sequence[int]) -> bool:
    """Whether rows of the function times their signed multipliers add up to 0 in every input."""
    totals = signed_totals(points, signed, function.tick)
    if function.core_radii is None:
        return not any(totals)
    for j, (total, scale) in enumerate(zip(totals, function.scales, strict=True)):
        terms = ((m, point[j] * scale) for m, point in zip(signed, points, strict=True))
        if total and not function.core_radii.cover(j, total * scale, terms):
            return False
    return True


def for_all_values(claim: Claim, function: Function) -> Claim:
    """A claim that something is right on every row, which holds on their boxes too."""
    if function.radii is None:
        return claim
    return Claim(claim.assurance, f"{claim.text}, for all values within {function.tolerance}")


def assuming_tolerance(claim: Claim, function: Function) -> Claim:
    """A claim that rests on cores, which may need the radii to balance.

    A proof may move one row in several ways, so it speaks of whole boxes, not of one nearby table.
    """
    if function.core_radii is None:
        return claim
    return Claim(claim.assurance, f"{claim.text}, within {function.tolerance}, {WHOLE_BOXES}")


def check_verdict(function: Function, evidence: Json, units: Units) -> Claim:
    """Check the separator or the core that the verdict calls for."""
    if evidence["verdict"] == "separable":
        unit = read_unit(evidence, function.n)
        need(separates(function, unit, units), "the weights get a row wrong")
        return for_all_values(SEPARABLE_BY[units], function)
    need("core" in evidence, "the core is missing")
    check_core(function, evidence["core"], units)
    claim = assuming_tolerance(NOT_SEPARABLE, function)
    return claim if units.bias else claim.assuming(*units.assumptions)


def refuse_stray_unit(evidence: Json) -> None:
    """Weights that no check looks at must not pass for checked ones."""
    if evidence.get("verdict") != "separable" and ("weights" in evidence or "bias" in evidence):
        raise CertificateError("it has weights or a bias, but the verdict is not separable")


def refuse_stray_core(evidence: Json) -> None:
    if evidence.get("verdict") != "not-separable" and "core" in evidence:
        raise CertificateError("it has a core, but the verdict calls for none")


# Rows that a long proof lists once, and then names by their positions in that list.
#
# A core over listed rows is a set of them with signed multipliers under which they sum to zero, in
# count and in every input. By Farkas' lemma no unit fires on all its rows of one sign and on none
# of the other, whatever their labels are. If the sums are zero only within the rows' radii, that
# holds of units that keep their output over each row's box.


Point = tuple[int, ...]

LABELLED_ROWS = ListOf(Record({"x": NUMBERS, "y": BIT}, {"line": COUNT}))
LISTED_CORE: dict[str, Shape] = {"rows": INTEGERS, "multipliers": INTEGERS}


class ListedRows:
    """Different rows of a function, with their labels and how often each occurs.

    In `points` each input is scaled to integers, and one that never varies is left out. Units can
    make up for both, so they cut the points in just the ways in which they cut the rows. `radii`
    has the same scales, and is empty unless the answer needs the tolerance. With no `bias`, every
    input stays.
    """

    def __init__(self, function: Function, rows: Sequence[Json], bias: bool = True) -> None:
        self.counts = [occurrences(function, row["x"], row["y"]) for row in rows]
        self.labels: list[int] = [row["y"] for row in rows]
        columns, reaches = [], []
        for j, column in enumerate(zip(*(row["x"] for row in rows), strict=True)):
            function.tick()
            if bias and len(set(column)) == 1:
                continue
            *whole, factor = cleared([*column, 1])
            columns.append(whole)
            if function.core_radii is not None:
                radii, scale = function.core_radii, function.scales[j]
                step = Fraction(factor, scale * radii.denominator)
                reaches.append([radii.of(j, value * scale) * step for value in column])
        self.radii: list[Row] = list(zip(*reaches, strict=True))
        self.points: list[Point] = [tuple(c[k] for c in columns) for k in range(len(rows))]
        different = set(zip(self.points, self.labels, strict=True))
        need(len(different) == len(rows), "a proof lists a row twice")

    def check_core(self, core: Json, tick: Tick, units: Units = WITH_BIAS) -> None:
        """No unit is right on all the rows of a core whose sides are their labels."""
        rows, multipliers = core["rows"], core["multipliers"]
        need_positions(rows, len(self.points), "row")
        radii = [self.radii[row] for row in rows] if self.radii else []
        check_balance([self.points[row] for row in rows], multipliers, tick, radii, units)
        for row, multiplier in zip(rows, multipliers, strict=True):
            need((multiplier > 0) == self.labels[row], "a core has a row on the wrong side")


def need_positions(positions: Sequence[int], count: int, what: str) -> None:
    if positions and not 0 <= min(positions) <= max(positions) < count:
        raise CertificateError(f"a proof names a {what} that it does not have")


def check_balance(
    points: Sequence[Point],
    multipliers: Sequence[int],
    tick: Tick,
    radii: Sequence[Row] = (),
    units: Units = WITH_BIAS,
) -> bool:
    """Whether it balances exactly. Otherwise it must within the `radii`, a row for each point."""
    need(len(multipliers) == len(points), "a core does not have a multiplier for each row")
    need(points and all(multipliers), "a core is empty, or has a multiplier of zero")
    need_room(len(multipliers), longest(multipliers))
    need_contradiction(multipliers, units, "a core of the proof")
    exact = True
    for j, total in enumerate(signed_totals(points, multipliers, tick)):
        if total:
            exact = False
            reach = sum(abs(m) * r[j] for m, r in zip(multipliers, radii, strict=False))
            need(abs(total) <= reach, "a core of the proof does not balance")
    return exact
