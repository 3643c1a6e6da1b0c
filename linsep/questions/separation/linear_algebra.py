"""Exact linear algebra on sparse integer vectors: spans, null spaces and square systems.

Systems are solved by structured Gaussian elimination. The levels of a category give pivots of ±1 in
few equations. Those need no division and cause little fill-in, and leave FLINT a small dense rest.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import gcd

import numpy as np

from linsep.kernel import cleared
from linsep.kernel.regression import Entries
from linsep.kernel.rules.separation import independent_vectors, transposed, weighted_sum
from linsep.model.arrays import exact_matrix
from linsep.model.numbers import Number
from linsep.runtime.limits import tick
from linsep.solve.data.matrix import Floats

_MOST_UPDATES = 4000  # Markowitz count of a pivot. A higher one is left to FLINT
_SPARSE_ROWS = 8  # cells for each entry, from which rows count as sparse
_WORTH_SPARSE = 1 << 18  # cells. A smaller matrix is not worth loading SciPy for


def primitive(vector: Entries) -> Entries:
    common = gcd(*vector.values())
    return {j: value // common for j, value in vector.items()}


def scaled_floats(rows: Sequence[Entries]) -> tuple[Floats, dict[int, int]]:
    """The columns in use, scaled to the size 1; and for each, in order, about its size before."""
    tick()
    cells = list(chain.from_iterable(map(dict.values, rows)))
    try:
        values = np.fromiter(map(float, cells), float, len(cells))
    except OverflowError:
        values = np.array(cells, dtype=object)
    used, columns = np.unique(np.fromiter(chain.from_iterable(rows), int), return_inverse=True)
    tops = np.zeros(len(used), values.dtype)
    np.maximum.at(tops, columns, np.abs(values))
    values = (values / tops[columns]).astype(float)
    sizes = dict(zip(used.tolist(), map(int, tops.tolist()), strict=True))
    lines = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    if len(rows) * len(sizes) > max(_WORTH_SPARSE, 4 * len(values)):
        from scipy import sparse  # slow to load, and small data does not need it

        return sparse.csr_array((values, (lines, columns)), shape=(len(rows), len(sizes))), sizes
    matrix = np.zeros((len(rows), len(sizes)))
    matrix[lines, columns] = values
    return matrix, sizes


class Span:
    """The span of some rows. `basis` has the positions of the earliest independent ones."""

    def __init__(self, rows: Sequence[Entries]) -> None:
        self.basis = independent_vectors(rows, len(rows), tick)
        # In this order the dense columns are eliminated on the rows that others need last.
        self._order = sorted(self.basis, key=lambda k: max(rows[k]))
        self._rows = [rows[k] for k in self._order]
        self._columns = dict(sorted(transposed(self._rows).items()))
        self.pivots = self._earliest_columns()

    def _earliest_columns(self) -> list[int]:
        """Those that are independent."""
        columns, rank = list(self._columns), len(self.basis)
        if len(columns) == rank:
            return columns
        # They are often the first ones, and sparse rows show that far sooner than long columns do.
        if _SPARSE_ROWS * sum(map(len, self._rows)) < rank**2:
            rows = [{j: v for j, v in row.items() if j < columns[rank]} for row in self._rows]
            if len(independent_vectors(rows, rank, tick)) == rank:
                return columns[:rank]
        return [columns[k] for k in independent_vectors(list(self._columns.values()), rank, tick)]

    def multipliers(self, targets: Sequence[Entries]) -> tuple[dict[int, Entries], int]:
        """How to make targets in the span: for each basis row, a numerator for each target."""
        wanted = transposed(targets)
        values, denominator = solved(
            [self._columns[j] for j in self.pivots], [wanted.get(j, {}) for j in self.pivots]
        )
        return {k: values[place] for place, k in enumerate(self._order)}, denominator

    def cancelling(self, target: Entries) -> dict[int, Fraction]:
        """Multipliers of the basis whose sum is minus the target."""
        values, denominator = self.multipliers([target])
        return {k: Fraction(-value.get(0, 0), denominator) for k, value in values.items()}

    def null_vectors(self, width: int) -> list[Entries]:
        """For each column that is no pivot, weights on it and earlier pivots that score zero."""
        pivots = set(self.pivots)
        values, denominator = solved(
            [{j: v for j, v in row.items() if j in pivots} for row in self._rows],
            [{j: -v for j, v in row.items() if j not in pivots} for row in self._rows],
        )
        vectors = {j: {j: denominator} for j in range(width) if j not in pivots}
        for pivot, weights in values.items():
            for j, weight in weights.items():
                vectors[j][pivot] = weight
        return list(map(primitive, vectors.values()))


class Subspace:
    """A space of weights. Each vector of its basis ends at a column where the others are zero."""

    def __init__(self, vectors: Iterable[Entries]) -> None:
        self.vectors = list(vectors)
        self._is_whole = False

    @classmethod
    def whole(cls, columns: Sequence[int]) -> "Subspace":
        """All weights on these columns, which are the only ones that its rows may use."""
        space = cls({j: 1} for j in columns)
        space._is_whole = list(columns) == list(range(len(columns)))
        return space

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def columns(self) -> dict[int, Entries]:
        """Each column's weight, as a function of the coordinates in this space."""
        return transposed(self.vectors)

    def scores(self, row: Entries) -> Entries:
        """The row's score under each vector."""
        if self._is_whole:
            return row
        tick()
        scores: Entries = {}
        for j in row.keys() & self.columns.keys():
            for k, weight in self.columns[j].items():
                scores[k] = scores.get(k, 0) + row[j] * weight
        return {k: score for k, score in scores.items() if score}

    def at(self, coordinates: Entries) -> Entries:
        """A positive multiple of the weights with these coordinates."""
        return primitive(weighted_sum(((t, self.vectors[k]) for k, t in coordinates.items()), tick))

    def scales(self, units: Sequence[int]) -> tuple[int, ...]:
        """Over these, the vectors are the least whole weights on columns that have those scales."""
        return tuple(gcd(*(w * units[j] for j, w in v.items())) for v in self.vectors)

    def in_units(self, weights: Sequence[Number], scales: Sequence[int]) -> Entries:
        """As `at`, for so many of each vector over its scale."""
        whole = cleared([Fraction(w, s) for w, s in zip(weights, scales, strict=True)])
        return self.at({k: w for k, w in enumerate(whole) if w})

    def null_on(self, span: Span) -> "Subspace":
        """The part that scores the span zero. The span is one of `scores`."""
        return Subspace(map(self.at, span.null_vectors(len(self))))


def null_combination(rows: Sequence[Entries]) -> list[int] | None:
    """The one way in which dense rows add up to zero. The last multiplier is positive.

    It is quickest if that is also the largest.

    >>> null_combination([{0: 1, 1: 1}, {1: -2}, {0: -1}])
    [2, 1, 2]
    """
    from linsep.solve.data.refinement import exact_null_vector  # FLINT is slow to load

    return exact_null_vector(exact_matrix(_dense(rows, sorted(set().union(*rows)))).T)


def solved(left: Sequence[Entries], right: Sequence[Entries]) -> tuple[dict[int, Entries], int]:
    """For each unknown, its numerators by right side; and their positive denominator.

    >>> solved([{0: 1, 1: 1}, {1: 2}], [{0: 1}, {0: 1, 1: 2}])
    ({1: {0: 1, 1: 2}, 0: {0: 1, 1: -2}}, 2)
    """
    lefts, rights = [dict(e) for e in left], [dict(e) for e in right]
    pivots = _eliminated(lefts, rights)
    rest = [i for i in range(len(lefts)) if i not in pivots]
    values, denominator = _by_flint([lefts[i] for i in rest], [rights[i] for i in rest])
    for i, unknown in reversed(pivots.items()):
        sign = lefts[i].pop(unknown)
        known = [(-sign * factor, values[other]) for other, factor in lefts[i].items()]
        values[unknown] = weighted_sum([(sign * denominator, rights[i]), *known], tick)
    return values, denominator


def _eliminated(left: list[Entries], right: list[Entries]) -> dict[int, int]:
    """Eliminates in place. Gives the pivot equations in order, each with its unknown."""
    holders = {unknown: set(places) for unknown, places in transposed(left).items()}
    pivots = {}
    for i in sorted(range(len(left)), key=lambda i: len(left[i])):
        tick()
        units = [unknown for unknown, factor in left[i].items() if abs(factor) == 1]
        unknown = min(units, key=lambda unknown: len(holders[unknown]), default=None)
        if unknown is None or len(left[i]) * (len(holders[unknown]) - 1) > _MOST_UPDATES:
            continue
        pivots[i] = unknown
        for other in left[i]:
            holders[other].discard(i)
        for k in list(holders[unknown]):
            times = -left[k][unknown] * left[i][unknown]
            _add(left[k], times, left[i])
            _add(right[k], times, right[i])
            for other in left[i]:
                if other in left[k]:
                    holders[other].add(k)
                else:
                    holders[other].discard(k)
    return pivots


def _add(vector: Entries, times: int, other: Entries) -> None:
    for j, value in other.items():
        if total := vector.pop(j, 0) + times * value:
            vector[j] = total


def _by_flint(left: Sequence[Entries], right: Sequence[Entries]) -> tuple[dict[int, Entries], int]:
    unknowns, sides = sorted(set().union(*left)), sorted(set().union(*right))
    if not sides:
        return {unknown: {} for unknown in unknowns}, 1
    from linsep.solve.backends.flint import solve  # slow to load, and often not needed

    solution = solve(_dense(left, unknowns), _dense(right, sides))
    if solution is None:
        raise RuntimeError("Independent rows gave a singular matrix.")
    lines, denominator = solution
    values = [{j: value for j, value in zip(sides, line, strict=True) if value} for line in lines]
    return dict(zip(unknowns, values, strict=True)), denominator


def _dense(vectors: Sequence[Entries], places: Sequence[int]) -> list[list[int]]:
    lines = []
    for vector in vectors:
        tick()
        lines.append([vector.get(j, 0) for j in places])
    return lines
