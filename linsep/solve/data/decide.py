"""Deciding data: floating point proposes, and exact arithmetic concludes.

The steps, each slower than the one before:

1. Look for two equal rows with different labels.
2. Try each proposal. Weights are rounded to integers, and a core's multipliers are solved exactly.
3. Precondition the data, and propose again.
4. Run an active-set method in long fixed-point numbers, with row and column generation.
5. Run the exact simplex method in the same way. It needs no margin, but is slow on many columns.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import cast

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import from_ge
from linsep.model.answers import GE, Convention, Decision, Unit
from linsep.model.arrays import Array, SmallColumns
from linsep.model.documents import exact_scores
from linsep.model.functions import LabelledRow, Sample, widened
from linsep.model.numbers import whole_numbers
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage, report
from linsep.solve.certificates import logged
from linsep.solve.data.fixed_point import weights_or_balance
from linsep.solve.data.matrix import (
    Floats,
    Proposal,
    ScaledRows,
    core_of,
    most_terms,
    row_blocks,
    size_text,
)
from linsep.solve.data.points import Balance, ExactPoints, NearBalance, row_source
from linsep.solve.data.propose import (
    logged_proposal,
    propose,
    propose_on_boxes,
    propose_past_outliers,
    propose_wide,
    propose_without_noise,
)
from linsep.solve.data.rounding import DOUBLE, few_digits, rounded_unit
from linsep.solve.row_generation import Constraint, FreeSpace, RowGenerator
from linsep.solve.simplex import Simplex

_SORTED_CELLS = 1 << 22  # a larger matrix is not worth copying for the order of its rows
_MOST_PRECONDITIONED = 1200  # columns, whose decomposition then takes about a second
_PRECONDITIONINGS = 6  # each gains up to the 16 digits of a float
# Up to so many columns, an exact core takes under a minute.
_EXACT_DENSE, _EXACT_SPARSE = 1600, 3000
# The exact simplex starts on so many columns. At the most, its tableau has 16 million entries.
_FIRST_COLUMNS, _MOST_COLUMNS = 128, 2048


def decide_sample(sample: Sample, convention: Convention) -> Decision:
    found, method = separate_sample(sample, convention)
    report("checking the answer")
    return Decision(found if isinstance(found, Unit) else core_of(sample, found), method)


def separate_sample(sample: Sample, convention: Convention = GE) -> tuple[Unit | Balance, str]:
    """A separator with few digits, or rows that balance; and the name of what found it."""
    if len(set(sample.labels)) < 2:
        return Unit((0,) * len(sample.inputs), -1 if 0 in sample.labels else 1), "constant"
    return _separate(ScaledRows(sample), convention)


def separate(
    points: ExactPoints, convention: Convention = GE, *, sparse: bool = False
) -> tuple[Unit | Balance, str]:
    """The same for points. Rows of 0s and 1s may lie on the boundary, as in a truth table.

    With `sparse` the weights have a least sum, not a wide margin. That is slow on many columns.
    """
    if len(set(points.y.tolist())) < 2:
        return from_ge(Unit((0,) * points.x.shape[1], -int(0 in points.y)), convention), "constant"
    data = ScaledRows(points.sample())
    if sparse and not data.twins():
        return by_simplex(data, convention), "simplex"
    found, method = _separate(data, convention)
    if isinstance(found, Unit) and points.boolean:
        found = few_digits(points, found.weights, convention)
    return found, method


def _separate(data: ScaledRows, convention: Convention) -> tuple[Unit | Balance, str]:
    if twins := data.twins():
        return dict.fromkeys(twins, 1), "duplicate"
    for proposal in _proposals(data):
        if (found := _confirmed(data, proposal, convention)) is not None:
            return found, proposal.method
    with Stage("precondition", size_text(data.rows)) as stage:
        settled = _preconditioned(data, convention)
        stage.outcome = _outcome(settled[0] if settled else None)
    if settled:
        return settled
    if (found := in_fixed_point(data, convention)) is not None:
        return found, "active-set"
    return by_simplex(data, convention), "simplex"


def _proposals(data: ScaledRows) -> Iterator[Proposal]:
    """Proposals, the likeliest first."""
    rows, tolerant = data.rows, data.sample.tolerance is not None
    if tolerant and min(len(data.y), int(np.count_nonzero(data.caps))) > _exact_reach(data):
        yield logged_proposal("projection", rows, lambda: propose_wide(data))
    yield _in_fixed_order(data, rows, propose)
    if tolerant:
        yield logged_proposal("svd", rows, lambda: propose_without_noise(data))
        yield logged_proposal("robust lp", rows, lambda: propose_on_boxes(data, 0.5))
    yield logged_proposal(
        "outliers", rows, lambda: _in_fixed_order(data, rows, propose_past_outliers)
    )
    if tolerant:
        yield logged_proposal("robust lp", rows, lambda: propose_on_boxes(data, 1.001))
        yield logged_proposal("robust lp", rows, lambda: propose_on_boxes(data, 0.999))


def _exact_reach(data: ScaledRows) -> int:
    """The most columns for which exact multipliers are worth their time."""
    return _EXACT_DENSE if isinstance(data.rows, np.ndarray) else _EXACT_SPARSE


def _in_fixed_order(
    data: ScaledRows, rows: Floats, proposer: Callable[[Floats], Proposal]
) -> Proposal:
    """Propose on sorted rows, so that the order of the file does not change the answer."""
    if rows.size > _SORTED_CELLS:
        return proposer(rows)
    proposal = proposer(rows[data.order])
    return proposal if proposal.rows is None else proposal._replace(rows=data.order[proposal.rows])


def _confirmed(
    data: ScaledRows, proposal: Proposal, convention: Convention
) -> Unit | Balance | None:
    """The proposal in exact numbers, if it holds there."""
    if proposal.rows is not None:
        solve = partial(balance_among, data, proposal.rows, proposal.multipliers)
        return logged("multipliers", f"{len(proposal.rows):,} rows", solve, _outcome)
    if proposal.weights is None or not np.isfinite(proposal.weights).all():
        return None
    with Stage("rounding", f"{len(proposal.weights) - 1:,} weights") as stage:
        unit = rounded_unit(data, proposal.weights)
        if unit is None and not (data.sample.tolerance and _cuts_a_box(data, proposal.weights)):
            unit = _exact_unit(data.sample, data.direction(proposal.weights), convention)
        stage.outcome = _outcome(unit)
    return unit


def _outcome(found: Unit | Balance | None) -> str:
    """For the log."""
    if found is None:
        return "nothing that holds exactly"
    if isinstance(found, Unit):
        return "a separator"
    near = " within the tolerance" if isinstance(found, NearBalance) else ""
    return f"a core of {len(found):,} rows{near}"


def _cuts_a_box(data: ScaledRows, weights: Array) -> bool:
    """Whether floating point already shows that no bias makes these weights right on every box."""
    sizes, margins = np.abs(weights), data.rows @ weights
    for part in row_blocks(data.rows, np.arange(len(margins))):
        margins[part] -= data.radii(part) @ sizes
    error = 2 * (most_terms(data.rows) + 4) * DOUBLE * sizes.sum()
    return bool(margins[data.y == 0].min() + margins[data.y == 1].min() < -error)


def balance_among(
    data: ScaledRows, rows: Array, multipliers: Array | None = None
) -> Balance | None:
    """A core of rows that seem to balance: exact where that is in reach, else within the radii."""
    in_reach = data.sample.tolerance is None or len(rows) <= _exact_reach(data) + 2
    exact = _exact_balance(data, rows) if in_reach else None
    return exact or _near_balance(data, rows, multipliers)


def _near_balance(data: ScaledRows, rows: Array, multipliers: Array | None) -> NearBalance | None:
    if data.sample.tolerance is None or len(rows) < 2:
        return None
    from linsep.solve.data.near_cores import near_balance

    return near_balance(data, rows, multipliers)


def _exact_balance(data: ScaledRows, rows: Array) -> Balance | None:
    """The multipliers of rows that balance in one way only, and need their last row for it."""
    if len(rows) < 2:
        return None
    if len(rows) > 100:  # fewer take no time, and would hide what the caller reports
        report(f"finding exact multipliers for {len(rows):,} rows")
    if (vector := _null_vector(data, rows)) is None:
        return None
    # The vector's entries must be positive on one class and negative on the other.
    last, labels = data.y[rows[-1]], data.y[rows].tolist()
    multipliers = [v if y == last else -v for v, y in zip(vector, labels, strict=True)]
    if min(multipliers) < 0:
        return None
    return {k: m for k, m in zip(rows.tolist(), multipliers, strict=True) if m}


def _null_vector(data: ScaledRows, rows: Array) -> list[int] | None:
    """Of the equations that these rows balance in count and in each input."""
    from linsep.solve.data.refinement import exact_null_vector, refined_null_vector

    columns, ones = data.sample.columns, np.ones((1, len(rows)), dtype=np.int64)
    if isinstance(columns, SmallColumns) and len(rows) == len(columns) + 2:
        lines = columns.lines[:, rows]  # as they stand, they need no Python integer for each entry
        if vector := refined_null_vector(np.concatenate([ones, lines])):
            return vector
    return exact_null_vector(np.concatenate([ones, data.integers(rows)[1]]))


def _exact_unit(sample: Sample, direction: Sequence[int], convention: Convention) -> Unit | None:
    sums, true = np.array(exact_scores(sample, direction, 0)[0], object), np.array(sample.labels)
    if sums[true == 0].max() >= sums[true == 1].min():
        return None
    inputs = [j for j, weight in enumerate(direction) if weight]
    points = ExactPoints.of(sample.with_inputs(inputs))
    weights = [direction[j] for j in inputs]
    if points.tolerance:
        sums = points.worst_sums(weights)
        if sums[true == 0].max() >= sums[true == 1].min():
            return None
    unit = few_digits(points, weights, convention)
    return Unit(widened(unit.weights, inputs, len(sample.inputs)), unit.bias)


def _preconditioned(data: ScaledRows, convention: Convention) -> tuple[Unit | Balance, str] | None:
    """Precondition on all rows at first, and then on those that only seemed to balance."""
    if not isinstance(data.rows, np.ndarray) or data.rows.shape[1] > _MOST_PRECONDITIONED:
        return None
    from linsep.solve.data.preconditioning import Preconditioner

    basis, among = Preconditioner(data), None
    for attempt in range(_PRECONDITIONINGS):
        if not basis.improve(among) and attempt > 0:
            break
        proposal = _in_fixed_order(data, basis.rows, propose)
        found: Unit | Balance | None = None
        if proposal.rows is not None:
            found = balance_among(data, proposal.rows)
        elif (
            proposal.weights is not None
            and np.isfinite(proposal.weights).all()
            and proposal.weights.any()
        ):
            found = rounded_unit(data, basis.on_scaled_rows(proposal.weights)) or _exact_unit(
                data.sample, basis.direction(proposal.weights), convention
            )
        if found is not None:
            return found, proposal.method
        among = proposal.rows
    return None


def in_fixed_point(data: ScaledRows, convention: Convention) -> Unit | Balance | None:
    """Rounded weights, or rows that balance. None if even those numbers are too short."""
    solve = partial(_by_column_generation, data, convention, weights_or_balance)
    return logged("active-set", size_text(data.rows), solve, _outcome)


def by_simplex(data: ScaledRows, convention: Convention) -> Unit | Balance:
    """Weights with a least sum, rounded; or rows that balance."""
    solve = partial(_by_column_generation, data, convention, _least_sum)
    return cast(Unit | Balance, logged("simplex", size_text(data.rows), solve, _outcome))


def _by_column_generation(
    data: ScaledRows,
    convention: Convention,
    method: Callable[[ExactPoints], list[int] | Balance | None],
) -> Unit | Balance | None:
    """Wide data starts with some of its columns.

    Weights on those separate it all the same, and a core either balances in the others too, or
    shows which to add.
    """
    order, inputs = data.order, data.used[:_FIRST_COLUMNS].tolist()
    while len(inputs) <= _MOST_COLUMNS:
        report(f"solving exactly, on {len(inputs):,} columns")
        points = ExactPoints.of(data.sample.with_inputs(inputs)).only(order)
        if (found := method(points)) is None:
            return None
        if isinstance(found, list):
            unit = few_digits(points, found, convention)
            return Unit(widened(unit.weights, inputs, len(data.sample.inputs)), unit.bias)
        balance = {int(order[k]): multiplier for k, multiplier in found.items()}
        if not (unbalanced := _unbalanced(data, balance)):
            return balance
        # In the columns that it was given, a core balances within the radii.
        if not (more := sorted(set(unbalanced) - set(inputs))):
            return NearBalance(balance)
        if near := _near_balance(data, order[list(found)], None):
            return near
        inputs += more[: len(inputs)]
    raise Undecided(
        f"floating point could not settle this data, and exact arithmetic would need more than "
        f"{_MOST_COLUMNS:,} of its columns"
    )


def _least_sum(points: ExactPoints) -> list[int] | Balance:
    space, rows = FreeSpace([1] * points.x.shape[1]), row_source(points)
    simplex: Simplex[Constraint] = Simplex(space.cost)
    infeasible = cast(list[tuple[LabelledRow, int]], RowGenerator(rows, space).settle(simplex))
    if not infeasible:
        return space.unit(simplex.vertex().variables)[0]
    counts = whole_numbers([multiplier for _, multiplier in infeasible])
    balance: Counter[int] = Counter()
    for (row, _), count in zip(infeasible, counts, strict=True):
        balance[rows.position(*row)] += count
    return dict(balance)


def _unbalanced(data: ScaledRows, balance: Balance) -> list[int]:
    """The inputs in which the two sides differ."""
    signed = np.array([m if data.y[k] else -m for k, m in balance.items()], dtype=object)
    unbalanced = []
    for j, values in zip(*data.integers(np.array(list(balance))), strict=True):
        tick()
        if values.dot(signed):
            unbalanced.append(int(j))
    return unbalanced
