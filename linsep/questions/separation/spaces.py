"""Exact linear algebra on sparse vectors: spans of rows, and the weights that score them zero."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from math import gcd

from linsep.kernel.rank import Entries, independent_vectors
from linsep.kernel.rules.separation import transposed, weighted_sum
from linsep.runtime.limits import tick


def primitive(vector: Entries) -> Entries:
    common = gcd(*vector.values())
    return {j: value // common for j, value in vector.items()}


def _solved(square: list[list[int]], right: list[list[int]]) -> tuple[list[list[int]], int]:
    from linsep.solve.backends.flint import solve

    solution = solve(square, right)
    if solution is None:
        raise RuntimeError("Independent rows gave a singular matrix.")
    return solution


class Span:
    """The span of some rows. `basis` has the places of those that add to the ones before."""

    def __init__(self, rows: Sequence[Entries]) -> None:
        self.basis = independent_vectors(rows, len(rows), tick)
        self._columns = dict(sorted(transposed([rows[k] for k in self.basis]).items()))
        self.pivots = list(self._columns)  # the earliest columns that are independent
        if len(self.pivots) > len(self.basis):
            chosen = independent_vectors(list(self._columns.values()), len(self.basis), tick)
            self.pivots = [self.pivots[k] for k in chosen]

    def _dense(self, columns: Iterable[int]) -> list[list[int]]:
        lines = []
        for j in columns:
            tick()
            line = [0] * len(self.basis)
            for k, value in self._columns[j].items():
                line[k] = value
            lines.append(line)
        return lines

    def multipliers(self, targets: Sequence[Entries]) -> tuple[list[Entries], int]:
        """For each target in the span, how to make it of the basis; and a common denominator."""
        if not any(targets):
            return [{} for _ in targets], 1
        right = [[target.get(j, 0) for target in targets] for j in self.pivots]
        lines, denominator = _solved(self._dense(self.pivots), right)
        columns = zip(*lines, strict=True)
        return [
            {k: v for k, v in zip(self.basis, c, strict=True) if v} for c in columns
        ], denominator

    def cancelling(self, target: Entries) -> dict[int, Fraction]:
        """Multipliers of the basis whose sum is minus the target."""
        (found,), denominator = self.multipliers([target])
        return {k: Fraction(-found.get(k, 0), denominator) for k in self.basis}

    def null_vectors(self, width: int) -> dict[int, Entries]:
        """For each column that is no pivot, weights on it and earlier pivots that score zero."""
        pivots = set(self.pivots)
        vectors = {j: {j: 1} for j in range(width) if j not in pivots}
        if tied := [j for j in vectors if j in self._columns]:
            square, right = (
                list(map(list, zip(*self._dense(part), strict=True)))
                for part in (self.pivots, tied)
            )
            lines, denominator = _solved(square, right)
            for j, column in zip(tied, zip(*lines, strict=True), strict=True):
                tick()
                earlier = {i: -v for i, v in zip(self.pivots, column, strict=True) if v}
                vectors[j] = primitive({**earlier, j: denominator})
        return vectors


class Space:
    """A space of weights. Each vector of its basis ends at a column where the others are zero."""

    def __init__(self, vectors: Iterable[Entries]) -> None:
        self.vectors = list(vectors)

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def columns(self) -> dict[int, Entries]:
        """Each column's weight, as a function of the coordinates in this space."""
        return transposed(self.vectors)

    def scores(self, row: Entries) -> Entries:
        """The row's score under each vector."""
        terms = ((value, self.columns[j]) for j, value in row.items() if j in self.columns)
        return weighted_sum(terms, tick)

    def at(self, coordinates: Entries) -> Entries:
        """A positive multiple of the weights with these coordinates."""
        return primitive(weighted_sum(((t, self.vectors[k]) for k, t in coordinates.items()), tick))

    def null_on(self, span: Span) -> "Space":
        """The part that scores the span zero. The span is one of `scores`."""
        return Space(map(self.at, span.null_vectors(len(self)).values()))
