"""SMT in linear arithmetic: Z3 answers a system of inequalities with a model or an unsat core.

The unknowns are real for a verdict, and integers under the conditions of `design`.
"""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from itertools import pairwise
from math import inf

from linsep.inequalities import signed_row, smt_int, unknowns, with_margin
from linsep.kernel.branch_and_bound import Box, Premise
from linsep.model.answers import Core, Unit
from linsep.model.functions import LabelledRow
from linsep.model.numbers import whole_numbers
from linsep.solve.backends.z3 import Session, reused_session, smt_sum
from linsep.solve.certificates import RationalUnit
from linsep.solve.grouping import Grouping

_FIRST_ROWS = 32  # are tried alone, since they refute most long systems that have no solution


@lru_cache(1024)  # small tables share their rows
def _formula(row: LabelledRow) -> str:
    x, y = row
    return with_margin(x, y).smt(unknowns(len(x))[:-1])


class Z3System:
    """A growing system with a weight for each group of inputs. A row holds the groups' counts."""

    def __init__(self, session: Session, grouping: Grouping) -> None:
        self._session = session
        self._unknowns = unknowns(len(grouping.groups))
        self.rows: list[LabelledRow] = []
        session.declare(self._unknowns, "Real")
        if grouping.ranked:
            falling = pairwise([*self._unknowns[:-1], "0.0"])
            session.require(f"(>= {stronger} {weaker})" for stronger, weaker in falling)

    def solve(self, new: Sequence[LabelledRow]) -> RationalUnit | list[LabelledRow]:
        """Add rows. Returns Z3's model of all the rows so far, or the rows of its unsat core."""
        formulas = list(map(_formula, new))
        named = self._session.contradiction(formulas, after=len(self.rows))
        self.rows += new
        if named is not None:
            return [self.rows[k] for k in named]
        denominator, *weights, bias = whole_numbers([1, *self._session.values(self._unknowns)])
        model = RationalUnit(weights, bias, denominator)
        if any(model.output(x) != y for x, y in self.rows):
            raise RuntimeError("Z3's model breaks an inequality that Z3 was given.")
        return model


def z3_verdict(rows: Sequence[LabelledRow], grouping: Grouping) -> RationalUnit | Core:
    """Z3's answer to a small system, confirmed in exact arithmetic."""
    if len(rows) > 2 * _FIRST_ROWS:
        first = z3_verdict(rows[:_FIRST_ROWS], grouping)
        if isinstance(first, Core):
            return first
    with reused_session() as session:
        found = Z3System(session, grouping).solve(rows)
    return found if isinstance(found, RationalUnit) else core_of_unsat_rows(found, grouping)


def core_of_unsat_rows(rows: Sequence[LabelledRow], grouping: Grouping) -> Core:
    """An unsat core names rows. By Farkas' lemma they balance, each counted often enough."""
    columns = zip(*(signed_row(x, y) for x, y in rows), strict=True)
    if rows and not any(map(sum, columns)):  # the usual case, which needs no NumPy
        return grouping.real_rows((row, 1) for row in rows)
    from linsep.solve.row_generation import FixedRows, unit_or_core

    found = unit_or_core(FixedRows.of(rows, len(grouping.groups)), grouping)
    if isinstance(found, Unit):
        raise RuntimeError("The rows of Z3's unsat core can be satisfied.")
    return found


def z3_solution(
    rows: Sequence[Premise],
    conditions: Sequence[tuple[Box, Sequence[Premise]]],
    n: int,
    repeatable: bool = False,
) -> tuple[int, ...] | list[int]:
    """Integer weights and bias, or the positions of an irreducible infeasible set of conditions.

    Each condition is a box and some inequalities. The weights may depend on what was solved before,
    unless they must be `repeatable`, which takes a new session and ten times as long.
    """
    names = unknowns(n)
    with nullcontext(Session()) if repeatable else reused_session("Int") as session:
        session.declare(names, "Int")
        session.require(_inequality(tuple(row)) for row in rows)
        core = session.contradiction([_all_of(*c, names) for c in conditions], linear=False)
        if core is None:
            return tuple(map(int, session.values(names)))
        return session.irreducible(core, len(conditions))


@lru_cache(1024)
def _inequality(premise: tuple[int, ...]) -> str:
    names = unknowns(len(premise) - 2)
    return f"(>= {smt_sum(premise[:-1], names)} {smt_int(premise[-1])})"


def _all_of(box: Box, premises: Sequence[Premise], names: Sequence[str]) -> str:
    limits = [
        f"({relation} {name} {smt_int(limit)})"
        for name, pair in zip(names, box, strict=True)
        for relation, limit in zip((">=", "<="), pair, strict=True)
        if abs(limit) != inf
    ]
    return f"(and true {' '.join([*limits, *(_inequality(tuple(p)) for p in premises)])})"
