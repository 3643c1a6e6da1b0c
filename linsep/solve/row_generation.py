"""Row generation (the cutting-plane method) for a linear program with a constraint for each row.

Solve for the rows so far, ask a `RowSource` for the rows that the solution violates most, and
repeat. The source is the separation oracle: a table, a decision diagram, a data set or Z3. So the
simplex sees only a few of the rows. The objective is the sum of the absolute weights.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple, Protocol, cast

import numpy as np

from linsep.inequalities import margins, signed_rows
from linsep.model.answers import GE, Convention, Core, Unit
from linsep.model.arrays import Array, exact_matrix, weighted_sums
from linsep.model.functions import LabelledRow
from linsep.solve.certificates import Gap, RationalUnit, irreducible, small_unit
from linsep.solve.grouping import Grouping
from linsep.solve.simplex import Simplex, as_constraints

# Rows from earlier rounds are kept up to this many entries: they are often needed again.
_POOL_ENTRIES = 24_000
_POOL_WIDTH = 64  # variables; a wider program keeps only the latest rows


class RowBlock(NamedTuple):
    x: Array  # a row for each row of the function: its inputs, or its count in each group
    y: Array

    def row(self, k: int) -> LabelledRow:
        return tuple(self.x[k].tolist()), int(self.y[k])


class RowSource(Protocol):
    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        """Some rows, with a lowest-scoring true row and a highest-scoring false row among them."""


class FixedRows(NamedTuple):
    """Rows that are few enough to hand over all at once."""

    batch: RowBlock

    @classmethod
    def of(cls, rows: Sequence[LabelledRow], width: int) -> FixedRows:
        x = exact_matrix([x for x, _ in rows]).reshape(len(rows), width)
        return cls(RowBlock(x, exact_matrix([y for _, y in rows])))

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        return self.batch


class FreeSpace:
    """Writes each weight, and the bias, as the difference of two variables ≥ 0.

    Their `cost` is the sum of the absolute weights.
    """

    def __init__(self, sizes: Sequence[int], one: int = 1, convention: Convention = GE) -> None:
        self.cost = [*sizes, 0, *sizes, 0]
        self.one = one  # what the number 1 is in the rows' scale
        self.convention: Convention = convention

    def constraints(self, batch: RowBlock) -> Array:
        signed, least = signed_rows(batch.x, batch.y, self.one), margins(batch.y, self.convention)
        rows = np.hstack([-least[:, None], signed, -signed])
        return rows if rows.dtype == float else as_constraints(rows)

    def unit(self, variables: Sequence[int]) -> tuple[list[int], int]:
        half = len(variables) // 2
        *weights, bias = (a - b for a, b in zip(variables[:half], variables[half:], strict=True))
        return weights, bias


class RankedSpace:
    """The same for weights that fall with the ranking, as their steps and the threshold."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.cost = [*accumulate(sizes), 0]

    def constraints(self, batch: RowBlock) -> Array:
        # A step raises its own group and all stronger ones. The threshold is minus the bias.
        signed = signed_rows(batch.x.cumsum(axis=1), batch.y, -1)
        return as_constraints(np.hstack([-margins(batch.y)[:, None], signed]))

    def unit(self, variables: Sequence[int]) -> tuple[list[int], int]:
        return list(accumulate(reversed(variables[:-1])))[::-1], -variables[-1]


# A constraint is a row of the function, or the place of one of the caller's own in its list.
Constraint = LabelledRow | int


class RowGenerator:
    def __init__(self, source: RowSource, space: FreeSpace | RankedSpace) -> None:
        self.source, self.space = source, space
        self._pool: RowBlock | None = None
        self._latest: RowBlock | None = None
        self._constraints = np.zeros((0, len(space.cost) + 1), dtype=np.int64)

    def settle(
        self, simplex: Simplex[Constraint], own: Array | None = None
    ) -> list[tuple[Constraint, int]] | None:
        """Reach the optimum over all rows and `own`, or return an infeasible subsystem."""
        before = -1
        while True:
            rows = self._constraints if own is None else np.vstack([self._constraints, own])
            if infeasible := simplex.satisfy(rows, self._tag):
                return infeasible
            if simplex.pivots == before:
                return None
            before = simplex.pivots
            batch = self.source.worst(*self.space.unit(simplex.vertex().variables))
            if batch is self._latest:
                return None
            self._add(batch)

    def _tag(self, k: int) -> Constraint:
        pooled = len(self._constraints)
        return self._pool.row(k) if self._pool and k < pooled else k - pooled

    def _add(self, batch: RowBlock) -> None:
        self._latest, constraints = batch, self.space.constraints(batch)
        width = constraints.shape[1]
        if self._pool and width <= _POOL_WIDTH:
            kept = _POOL_ENTRIES // width
            pairs = zip(batch, self._pool, strict=True)
            batch = RowBlock(*(np.concatenate([new, old[:kept]]) for new, old in pairs))
            constraints = np.concatenate([constraints, self._constraints[:kept]])
        self._pool, self._constraints = batch, constraints


def unit_or_core(source: RowSource, grouping: Grouping, *, shorten: bool = True) -> Unit | Core:
    """Small `ge` weights, or a core. With `shorten`, no row can be dropped from it."""
    sizes = [len(group) for group in grouping.groups]
    space = RankedSpace(sizes) if grouping.ranked else FreeSpace(sizes)
    simplex: Simplex[Constraint] = Simplex(space.cost)
    if infeasible := RowGenerator(source, space).settle(simplex):
        core = grouping.real_rows(cast(list[tuple[LabelledRow, int]], infeasible))
        return irreducible(core) if shorten else core
    vertex = simplex.vertex()
    model = RationalUnit(*space.unit(vertex.variables), vertex.denominator)
    return small_unit(model, partial(gap, source), grouping)


def gap(source: RowSource, weights: Sequence[int]) -> Gap:
    x, y = source.worst(weights, 0)
    labelled = list(zip(weighted_sums(x, weights).tolist(), y.tolist(), strict=True))
    return (
        min((total for total, label in labelled if label), default=None),
        max((total for total, label in labelled if not label), default=None),
    )
