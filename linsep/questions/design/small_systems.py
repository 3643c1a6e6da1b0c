"""Systems of few rows and inputs: Z3 says whether the conditions can be met, and which clash.

Where a table needs a weight beyond its bounds, bound propagation mostly gives the proof at once. A
true row less a false row is an inequality without the bias. If it raises one weight above a sum of
others, their lower bounds add up to one for it.

`search` has the general methods. These need no NumPy.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product

from linsep.errors import Undecided
from linsep.inequalities import may_score_zero
from linsep.kernel.rules.design import allowed_box, linear_premises
from linsep.model import bits
from linsep.model.answers import Convention, Unit
from linsep.model.codec import to_json
from linsep.model.functions import Circuit, Function, LabelledRow, Table
from linsep.model.numbers import counted
from linsep.questions.design.certificate import (
    Condition,
    Design,
    Leaf,
    Specification,
    WeightLimit,
    WeightValues,
)
from linsep.runtime.limits import share_of_time, time_limit
from linsep.runtime.progress import Stage

# Z3 takes milliseconds on integer systems of this size. On dense, larger ones it falls far behind.
Z3_INPUTS, _Z3_ROWS, _Z3_SECONDS = 8, 256, 1.0

# Weights and a bias; or the positions of conditions that clash; or None where Z3 does not say.
Z3Answer = tuple[int, ...] | list[int] | None


def suits_z3(function: Function, conditions: Sequence[Condition]) -> bool:
    if isinstance(function, Circuit) or any(isinstance(c, WeightValues) for c in conditions):
        return False
    return len(function.inputs) <= Z3_INPUTS and function.row_count <= _Z3_ROWS


def z3_answer(
    function: Function,
    convention: Convention,
    conditions: Sequence[Condition],
    rows: Iterable[LabelledRow],
    one: int = 1,
    repeatable: bool = False,
) -> Z3Answer:
    """The function's `rows` are integers, in a scale where the number 1 is `one`."""
    from linsep.solve.z3_verdict import row_inequalities, z3_solution  # others need no Z3

    n, stored = len(function.inputs), [[to_json(condition)] for condition in conditions]
    limits = [(allowed_box(condition, n), linear_premises(condition)) for condition in stored]
    inequalities = row_inequalities(rows, one, convention)
    plain = isinstance(function, Table) and not any(premises for _, premises in limits)
    with suppress(Undecided), share_of_time(0.25), time_limit(_Z3_SECONDS):
        return z3_solution(inequalities, limits, n, plain, repeatable)
    return None


def z3_on_table(table: Table, convention: Convention, conditions: Sequence[Condition]) -> Z3Answer:
    if not suits_z3(table, conditions):
        return None
    with Stage("z3", counted(table.row_count, "row")) as stage:
        answer = z3_answer(table, convention, conditions, table.rows())
        if answer is not None:
            stage.outcome = "sat" if isinstance(answer, tuple) else "unsat"
    return answer


def by_propagation(
    table: Table, convention: Convention, separator: Unit, spec: Specification, clash: list[int]
) -> Design | None:
    """The answer that a bound on the weights is too tight, where propagation proves it."""
    if len(clash) != 1 or not isinstance(limit := spec.conditions[clash[0]], WeightLimit):
        return None
    n, weights = len(table.inputs), separator.weights
    side = 1 if limit.kind == "highest" else -1
    gap = sum(not may_score_zero(y, convention) for y in (0, 1))
    # Each weight is taken with the separator's sign. An input is named by its bit of a row.
    named = {1 << (n - 1 - i): weight for i, weight in enumerate(weights) if weight}
    flips = sum(bit for bit, weight in named.items() if weight < 0)
    raising: dict[int, list[tuple[int, int, int]]] = {bit: [] for bit in named}
    for true, false in product(*_nearest_rows(table, weights)):
        differing = true ^ false
        if (raised := differing & (true ^ flips)) in raising:
            raising[raised].append((differing ^ raised, true, false))
    # For each input so far: the least size of its weight, and the rows that add up to that.
    proved: dict[int, tuple[int, dict[int, int]]] = {}
    for bit in sorted(named, key=lambda bit: abs(named[bit])):
        known = sum(proved)
        if not (usable := [pair for pair in raising[bit] if not pair[0] & ~known]):
            continue
        lowered, true, false = min(usable, key=lambda pair: pair[0].bit_count())
        least, multipliers = gap, {true: 1, false: 1}
        for other, (size, rows) in proved.items():
            if other & lowered:
                least += size
                multipliers |= {k: multipliers.get(k, 0) + m for k, m in rows.items()}
        proved[bit] = least, multipliers
        if side * named[bit] > 0 and least > side * limit.weight:
            used = tuple((bits.row_at(k, n), table.true >> k & 1) for k in multipliers)
            leaf = Leaf(tuple(range(len(used))), tuple(multipliers.values()))
            return Design(spec, False, tuple(clash), rows=used, proof=(leaf,))
    return None


def _nearest_rows(table: Table, weights: Sequence[int]) -> list[list[int]]:
    """The true rows and the false rows next to a separator's boundary, which pin its weights."""
    sums, nearest = bits.row_sums(weights), []
    for rows, extreme in ((table.true, min), (table.false, max)):
        numbers = [k for k in range(len(sums)) if rows >> k & 1]
        edge = extreme([sums[k] for k in numbers], default=0)
        nearest.append([k for k in numbers if sums[k] == edge])
    return nearest
