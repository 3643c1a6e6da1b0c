"""SMT in linear arithmetic: Z3 says whether a small system of inequalities has a solution.

The unknowns are real for a verdict, and integers under the conditions of `design`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from math import inf

from linsep.errors import Undecided
from linsep.inequalities import may_score_zero, smt_int, unknowns, with_margin
from linsep.kernel.branch_and_bound import Box, Premise
from linsep.model.answers import Convention
from linsep.model.functions import LabelledRow
from linsep.solve.backends.z3 import Session, reused_session, smt_sum
from linsep.solve.grouping import Grouping


@lru_cache(1024)  # small tables share their rows
def row_formula(row: LabelledRow) -> str:
    x, y = row
    return with_margin(x, y).smt(unknowns(len(x))[:-1])


def z3_refutes(batches: Iterable[Iterable[LabelledRow]], grouping: Grouping) -> bool:
    """Whether no weights, one for each group, fit the rows. A row holds the groups' counts.

    Z3 gets one batch after another, since the first rows often contradict each other already.
    """
    names = unknowns(len(grouping.groups))
    with reused_session("reals") as session:
        session.declare(names, "Real")
        falling = pairwise([*names[:-1], "0.0"]) if grouping.ranked else ()
        ranking = [f"(>= {stronger} {weaker})" for stronger, weaker in falling]
        for rows in batches:
            if not session.can_hold([*ranking, *map(row_formula, rows)]):
                return True
            ranking = []
        return False


def row_inequalities(rows: Iterable[LabelledRow], one: int, convention: Convention) -> list[str]:
    """What rows of integers ask of integer weights, in a scale where the number 1 is `one`."""
    least = [int(not may_score_zero(y, convention)) for y in (0, 1)]
    return [_row_inequality(x, y, one, least[y]) for x, y in rows]


@lru_cache(1024)  # as for `row_formula`
def _row_inequality(x: tuple[int, ...], y: int, one: int, least: int) -> str:
    score = smt_sum([*x, one], unknowns(len(x)))
    return f"(>= {score} {least})" if y else f"(<= {score} {smt_int(-least)})"


def z3_solution(
    rows: Sequence[str],
    conditions: Sequence[tuple[Box, Sequence[Premise]]],
    n: int,
    plain: bool = False,
    repeatable: bool = False,
) -> tuple[int, ...] | list[int]:
    """Integer weights and bias, or the positions of an irreducible infeasible set of conditions.

    Each condition is a box and some inequalities. A `plain` system has no coefficient but 1 and −1,
    so a brief search mostly settles it. The weights may depend on what was solved before, unless
    they must be `repeatable`, which takes a new session and ten times as long.
    """
    names = unknowns(n)
    formulas = [_all_of(box, premises, names) for box, premises in conditions]

    def solve(session: Session) -> tuple[int, ...] | list[int]:
        session.declare(names, "Int")
        session.require(rows)
        core = session.contradiction(formulas, linear=False)
        if core is None:
            return tuple(map(int, session.values(names)))
        return session.irreducible(core, len(conditions))

    if repeatable:
        return solve(Session())
    if plain:
        with suppress(Undecided), reused_session("brief") as session:
            return solve(session)
    with reused_session("integers") as session:
        return solve(session)


def _all_of(box: Box, premises: Sequence[Premise], names: Sequence[str]) -> str:
    ranges = list(zip(names, box, strict=True))
    lows = [f"(>= {name} {smt_int(low)})" for name, (low, _) in ranges if low != -inf]
    highs = [f"(<= {name} {smt_int(high)})" for name, (_, high) in ranges if high != inf]
    linear = [f"(>= {smt_sum(premise[:-1], names)} {smt_int(premise[-1])})" for premise in premises]
    return f"(and true {' '.join(lows + highs + linear)})"
