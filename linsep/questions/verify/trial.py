"""Trying a user's own weights on a function."""

from itertools import islice
from typing import NamedTuple

from linsep.inequalities import fires
from linsep.kernel import CertificateError
from linsep.model import bits, to_json
from linsep.model.answers import Convention, Decision, LocatedRow, Unit
from linsep.model.functions import Circuit, Function, Table
from linsep.model.lines import line_at

SHOWN = 20


class Failure(NamedTuple):
    rows: list[LocatedRow]  # some of those that the weights get wrong
    total: int | None  # None for a circuit, whose rows are too many to count


def failures(function: Function, unit: Unit, convention: Convention) -> Failure | None:
    """None when the checker accepts the weights."""
    order: tuple[int, ...] = ()
    if isinstance(function, Circuit):
        from linsep.solve.circuits.structure import first_use_order

        order = first_use_order(function)
    try:
        to_json.accept(to_json.answer("check", function, convention, Decision(unit, "user", order)))
    except CertificateError:
        return _wrong_rows(function, unit, convention)
    return None


def _wrong_rows(function: Function, unit: Unit, convention: Convention) -> Failure:
    if isinstance(function, Table):
        fired = bits.unit_mask(unit.weights, unit.bias - (convention == "gt"))
        wrong = fired & function.false | ~fired & function.true
        n, numbers = len(function.inputs), islice(bits.members(wrong), SHOWN)
        rows = [
            LocatedRow(bits.row_at(k, n), function.true >> k & 1, line_at(function, k))
            for k in numbers
        ]
        return Failure(rows, wrong.bit_count())
    from linsep.solve.data.points import Points
    from linsep.solve.tightest import tightest

    if isinstance(function, Circuit):
        worst = tightest(function, unit, 1)
        return Failure(
            [row for row in worst if fires(unit.score(row.x), convention) != row.y], None
        )
    points = Points.of(function)
    places = (
        (points.scores(unit.weights, unit.bias) >= (convention == "gt")) != points.y
    ).nonzero()[0]
    rows = [
        LocatedRow(points.row(k), int(points.y[k]), line_at(function, k)) for k in places[:SHOWN]
    ]
    return Failure(rows, len(places))
