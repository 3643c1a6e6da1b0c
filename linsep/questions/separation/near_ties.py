"""Aliases and separation where a sum that is zero within the tolerance counts as zero.

The signed rows are taken in an orthonormal basis of the columns, in which contrasts and scaling no
longer show. Each step there projects a vector on the cone of directions, by Lawson and Hanson's
non-negative least squares. By Moreau's theorem the projection is a direction, or it is zero and
rows cancel the vector. Floating point finds all this. The kernel's rule then accepts or rejects it.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linsep.kernel import CertificateError, cleared
from linsep.kernel.regression import Entries, Inequalities, Multinomial
from linsep.kernel.rules.separation import check_cone, separation_kind, transposed, weighted_sum
from linsep.model.arrays import Array, rounded_blocks
from linsep.model.codec import to_json
from linsep.model.functions import Packed, Sample, SparseColumns, Tolerance
from linsep.questions.separation.certificate import (
    Separation,
    Status,
    WeightedRows,
    named_statuses,
    named_weights,
    sided,
)
from linsep.questions.separation.cone import SignedRows
from linsep.questions.separation.linear_algebra import Span, primitive
from linsep.readers.floats import FAITHFUL_DIGITS
from linsep.readers.radii import PRECISION
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage, report
from linsep.runtime.workers import killable

MAX_CELLS = 30_000_000  # the values, radii and basis are held dense
_ROUNDING = 2.0**-49  # of the arithmetic here
_THRESHOLDS = 1, 1 / 32, 32  # for a tie, in radii. Real noise is mostly far below its radius
_CLEAR_SHARE = 1e-3  # of the highest score. Lower ones wait for the next round
_BRIEF = 10**9  # cells times pivots. A longer QR runs in a process that can be stopped
_TALL = 2_000  # rows, from which a column is worth a call of its own
_LONG_SCALE = 10**6  # a column with a smaller scale has too few places to show rounding

TableOf = Callable[[Inequalities], "FloatTable | None"]


class NearAliases(NamedTuple):
    kept: Sequence[int]  # the other columns
    aliases: list[Entries]


def near_aliases(model: Inequalities, table_of: TableOf) -> NearAliases | None:
    """All aliases, if some hold only within the tolerance."""
    if not isinstance(model, Multinomial):
        table = table_of(model)
        return NearAliases(table.kept, table.aliases) if table and table.has_near_aliases else None
    # Each class has the aliases of the data, whose table is far smaller.
    if (found := near_aliases(model.data, table_of)) is None:
        return None
    starts = [start for start in model.starts if start is not None]
    return NearAliases(
        [start + c for start in starts for c in found.kept],
        [{start + c: w for c, w in alias.items()} for start in starts for alias in found.aliases],
    )


class FloatTable:
    """The observed rows, signed, with each column scaled to the size 1; and their radii."""

    def __init__(self, model: Inequalities, observed: Sequence[int]) -> None:
        report("looking for ties within the tolerance")
        self.model, self.observed = model, np.array(observed)
        self.sides = np.array(model.sides)[self.observed]
        self.values = np.zeros((len(observed), len(model.names)), order="F")
        self.radii = np.zeros_like(self.values)
        self.sizes: list[int] = []
        places, radii = {k: place for place, k in enumerate(observed)}, model.radii
        for column, j in enumerate(model.inputs):
            tick()
            cells, *others = parts = model.parts(column, places)
            if others:
                cells = weighted_sum(((1, part) for part in parts), tick)
            self.sizes.append(size := max(map(abs, cells.values()), default=0) or 1)
            values = self.values[:, column]
            values[[places[k] for k in cells]] = [value / size for value in cells.values()]
            if j is None or not radii.caps[j]:
                continue
            cap = min(radii.caps[j], size * radii.denominator) / (size * radii.denominator)
            if radii.relative is None:
                self.radii[:, column] = cap * len(parts)
                continue
            relative = min(radii.relative[j], radii.denominator << 900) / radii.denominator
            for part in parts:
                shares = np.abs([v / size for v in part.values()] if others else values)
                lines = [places[k] for k in part] if others else slice(None)
                self.radii[lines, column] += (relative * shares).clip(max=cap)
        self.values[self.sides < 0] *= -1
        self.kept: list[int] = []
        self.aliases: list[Entries] = []
        self._orthonormalise()

    @classmethod
    def of(cls, model: Inequalities) -> FloatTable | None:
        observed = model.observed_rows()
        return cls(model, observed) if len(observed) * len(model.names) <= MAX_CELLS else None

    def _orthonormalise(self) -> None:
        """Gram–Schmidt, so that `basis` is the kept columns times `inverse`."""
        height, width = self.values.shape
        most = min(height, width)
        basis, inverse = np.zeros((height, most), order="F"), np.zeros((most, most))
        noises = np.linalg.norm(self.radii + _ROUNDING * abs(self.values), axis=0)
        for j in range(width):
            tick()
            if (rank := len(self.kept)) == height:
                break
            rest, columns = self.values[:, j], [*self.kept, j]
            weights = np.eye(1, rank + 1, rank)[0]
            for _ in range(2):  # the second pass removes the error of the first
                parts = rest @ basis[:, :rank]
                rest = rest - basis[:, :rank] @ parts
                weights[:rank] -= inverse[:rank, :rank] @ parts
            length, noise = float(np.linalg.norm(rest)), abs(weights) @ noises[columns]
            if length <= noise:
                unsure = noise * np.linalg.norm(inverse[:rank], axis=1)
                for share in (1, 1 / 32, 0):
                    firm = np.append(abs(weights[:rank]) > share * unsure, True)
                    alias = self.tying_weights(columns, weights * firm, np.arange(height))
                    if j in alias and self._is_alias(alias):
                        self.aliases.append(alias)
                        break
                if self.aliases and j in self.aliases[-1]:
                    continue
            length = length or 1  # floats may miss all that sets the column apart
            basis[:, rank], inverse[: rank + 1, rank] = rest / length, weights / length
            self.kept.append(j)
        rank = len(self.kept)
        self.basis, self.inverse = basis[:, :rank], inverse[:rank, :rank]

    def _is_alias(self, vector: Entries) -> bool:
        return not self.model.clear_scores(vector) and self.model.ties_hold(vector, {})

    @cached_property
    def has_near_aliases(self) -> bool:
        return any(map(self.model.scores, self.aliases))

    def _exact_rows(self, rows: Array, columns: Sequence[int]) -> list[Entries]:
        return SignedRows(self.model, columns).signed(self.observed[rows].tolist())

    def tying_weights(self, columns: Sequence[int], weights: Array, rows: Array) -> Entries:
        """Integer weights near these, which score the rows zero within their radii."""
        used = np.array(columns)[weights != 0].tolist()

        def exact(lines: Array) -> list[Entries]:
            by_column = transposed(self._exact_rows(rows[lines], used))
            return [by_column.get(j, {}) for j in used]

        def scores(whole: list[int]) -> list[int]:
            found, sides = self.model.scores(dict(zip(used, whole, strict=True))), self.model.sides
            return [found.get(k, 0) * (sides[k] or 1) for k in self.observed[rows].tolist()]

        part, sizes, near = np.ix_(rows, used), [self.sizes[j] for j in used], weights[weights != 0]
        whole = _integer_null_vector(
            self.values[part], self.radii[part], near, sizes, exact, scores
        )
        return primitive({j: weight for j, weight in zip(used, whole, strict=True) if weight})

    def cancelling(self, multipliers: Array, columns: Sequence[int]) -> WeightedRows:
        """Multipliers near these, whose rows add up to zero in the columns within their radii."""
        rows = multipliers.nonzero()[0]

        def exact(lines: Array) -> list[Entries]:
            return self._exact_rows(rows, [columns[line] for line in lines])

        part, sizes = np.ix_(rows, np.array(columns, dtype=int)), [1] * len(rows)
        whole = _integer_null_vector(
            self.values[part].T, self.radii[part].T, multipliers[rows], sizes, exact
        )
        pairs = zip(self.observed[rows].tolist(), whole, strict=True)
        return sided(self.model, {k: multiplier for k, multiplier in pairs if multiplier})


def _integer_null_vector(
    matrix: Array,
    radii: Array,
    near: Array,
    sizes: Sequence[int],
    exact: Callable[[Array], list[Entries]],
    exact_sums: Callable[[list[int]], list[int]] | None = None,
) -> list[int]:
    """Integers in proportion to about `near / sizes`, for which each line is zero within its radii.

    Lines without a radius are solved exactly. For those, `exact` gives each unknown's integers.
    Where a radius is finer than floats can tell, `exact_sums` gives the sum of each line.
    """
    if not len(near):
        return []
    near = near / abs(near).max()
    shift = 80 + max(size.bit_length() for size in sizes) - int(np.frexp(near)[1].min())
    ratios = map(float.as_integer_ratio, near.tolist())
    whole = [(a << shift) // (b * size) for (a, b), size in zip(ratios, sizes, strict=True)]
    reach, rounding = radii @ abs(near), _ROUNDING * abs(matrix) @ abs(near)
    residuals, too_fine = matrix @ near, (reach > 0) & (reach < rounding)
    if exact_sums and too_fine.any():
        residuals = np.array([total / (1 << shift) for total in exact_sums(whole)])
    if (abs(residuals) > np.where(reach, reach / 4, rounding)).any():
        # Least squares in units of the radii, without the directions in which all is noise.
        units = np.maximum(reach, rounding)
        lines = matrix[units > 0] * near / units[units > 0, None]
        left, values, right = np.linalg.svd(lines, full_matrices=False)
        real = values**2 > values[0] * np.sqrt(len(lines))
        errors = residuals[units > 0] / units[units > 0]
        shares = (errors @ left[:, real] / values[real]) @ right[real]
        whole = [w - int(w * Fraction(x)) for w, x in zip(whole, shares.tolist(), strict=True)]
    rigid = ((reach == 0) & (rounding > 0)).nonzero()[0]
    if not len(rigid):
        return whole
    rigid = rigid[_independent(matrix[rigid], _ROUNDING * len(near))[0]]
    unknowns = exact(rigid)
    order = _independent((matrix[rigid] * near).T, 0)[0].tolist()  # those that need least change
    total = weighted_sum(zip(whole, unknowns, strict=True), tick)
    corrected = list(map(Fraction, whole))
    for place, correction in Span([unknowns[k] for k in order]).cancelling(total).items():
        corrected[order[place]] += correction
    return cleared(corrected)


def _independent(rows: Array, least: float) -> tuple[Array, Array]:
    """Well-conditioned rows that span the others to within `least`; and a basis of that span."""
    from scipy.linalg import qr  # slow to load

    if not len(rows):
        return np.arange(0), np.eye(rows.shape[1])
    if rows.size * min(rows.shape) < _BRIEF:
        basis, triangle, order = qr(rows.T, mode="economic", pivoting=True)
    else:
        basis, triangle, order = killable(qr, rows.T, False, None, "economic", True)
    rank = int((abs(triangle.diagonal()) > least).sum())
    return order[:rank], basis[:, :rank]


def _cone_projection(
    rows: Array, vector: Array, tie: float, zero: float
) -> tuple[Array | None, Array]:
    """The nearest direction at length 1, or None if that is zero; and multipliers of the rows.

    The vector and the rows times those add up to the projection. It may score a row as low as
    −`tie`, so that no row enters whose only use is the noise in it.
    """
    from scipy.linalg import qr_delete, qr_insert, solve_triangular  # slow to load

    size, active, weights = len(vector), list[int](), np.zeros(0)
    basis, triangle = np.eye(size), np.zeros((size, 0))
    direction = None
    for _ in range(20 * size + 100):
        tick()
        rest = basis[:, len(active) :] @ (vector @ basis[:, len(active) :])
        if (length := np.linalg.norm(rest)) <= zero + _ROUNDING * weights.sum():
            break
        scores = rows @ (rest / length)
        if scores.min(initial=0) >= -tie:
            direction = rest / length
            break
        worst = int(scores.argmin())
        basis, triangle = qr_insert(basis, triangle, rows[worst], len(active), "col")
        active, weights = [*active, worst], np.append(weights, 0)
        while active:
            count = len(active)
            best = solve_triangular(triangle[:count], -vector @ basis[:, :count])
            if best.min() > 0:
                weights = best
                break
            falling = (best <= 0).nonzero()[0]
            steps = weights[falling] / np.maximum(weights[falling] - best[falling], 1e-300)
            gone = int(falling[steps.argmin()])
            weights = np.delete(weights + steps.min() * (best - weights), gone)
            basis, triangle = qr_delete(basis, triangle, gone, which="col")
            del active[gone]
    multipliers = np.zeros(len(rows))
    multipliers[active] = weights
    return direction, multipliers


class _NearCone:
    """The directions, where a score under `tie` is none. Rows and weights have the length 1."""

    def __init__(self, table: FloatTable, threshold: float) -> None:
        self.table = table
        lengths = np.linalg.norm(table.basis, axis=1)
        self.lengths = np.maximum(lengths, _CLEAR_SHARE * lengths.mean())
        self.rows = np.ascontiguousarray(table.basis / self.lengths[:, None])
        self.weights = table.inverse / np.linalg.norm(table.inverse, axis=1, keepdims=True)
        radii, values = table.radii[:, table.kept], table.values[:, table.kept]
        errors = threshold * radii + _ROUNDING * abs(values)
        self.tie = float((np.linalg.norm(errors @ abs(table.inverse), axis=1) / self.lengths).max())
        self.tied, self.balance = self._balanced()
        self.open = np.setdiff1d(np.arange(len(self.rows)), self.tied)
        chosen, span = _independent(self.rows[self.tied], self.tie)
        self.tied_basis = self.tied[chosen]
        self.free = np.linalg.qr(span, "complete").Q[:, len(chosen) :]
        self.open_rows = self.rows[self.open] @ self.free

    def _balanced(self) -> tuple[Array, Array]:
        """The projection of the rows' sum scores some of them, or they all balance."""
        tied = np.arange(len(self.rows))
        while True:
            rows, both = self.rows[tied], self.table.sides[tied] == 0
            total = rows[~both].sum(axis=0)
            zero = _ROUNDING * len(rows)
            direction, extra = _cone_projection(
                np.vstack([rows, -rows[both]]), total, self.tie, zero
            )
            scores = np.zeros(len(rows)) if direction is None else rows @ direction
            clear = ~both & (scores > max(2 * self.tie, _CLEAR_SHARE * scores.max(initial=0)))
            if not clear.any():
                multipliers = np.zeros(len(self.rows))
                multipliers[tied] = extra[: len(rows)] + ~both
                multipliers[tied[both]] -= extra[len(rows) :]
                return tied, multipliers
            tied = tied[~clear]

    def _direction(self, coordinates: Array) -> Entries:
        unit = self.free @ coordinates / np.linalg.norm(coordinates)
        weights = (self.table.inverse @ unit) * (abs(self.weights @ unit) > self.tie)
        ties = np.union1d(self.tied, (self.rows @ unit <= self.tie).nonzero()[0])
        return self.table.tying_weights(self.table.kept, weights, ties)

    def _widest(self) -> Entries:
        """A direction that scores every open row at least as high as an added coordinate."""
        rows = np.column_stack([self.open_rows, -np.ones(len(self.open))])
        found, _ = _cone_projection(rows, np.eye(rows.shape[1])[-1], _ROUNDING, 0)
        return self._direction(found[:-1]) if found is not None and found[:-1].any() else {}

    def _isolating(self, place: int, sign: int, of_open: Array) -> WeightedRows:
        """These multiples of the open rows, plus tied rows, so that all columns but one cancel."""
        multipliers, kept = np.zeros(len(self.rows)), self.table.kept
        multipliers[self.open] = of_open
        wanted = sign * self.weights[place] - multipliers @ self.rows
        multipliers[self.tied_basis] = wanted @ self._tied_inverse
        multipliers[abs(multipliers) <= self.tie] = 0
        return self.table.cancelling(multipliers / self.lengths, kept[:place] + kept[place + 1 :])

    @cached_property
    def _tied_inverse(self) -> Array:
        return np.linalg.pinv(self.rows[self.tied_basis])

    def separation(self) -> Separation:
        table, model = self.table, self.table.model
        directions = [self._widest() if len(self.open) else {}]
        statuses: dict[int, Status] = {}
        finite, signs = [], []
        for place, j in enumerate(table.kept):
            report(f"the sign of coefficient {place + 1:,} of {len(table.kept):,}")
            weight, name = self.weights[place] @ self.free, model.names[j]
            if np.linalg.norm(weight) <= self.tie:
                statuses[j] = "finite"
                finite.append((name, self._isolating(place, 1, np.zeros(len(self.open)))))
                continue
            statuses[j] = "either"
            for sign in (1, -1):
                if any(sign * direction.get(j, 0) > 0 for direction in directions):
                    continue
                found, rows = _cone_projection(self.open_rows, sign * weight, self.tie, self.tie)
                if found is None:
                    statuses[j] = "-inf" if sign > 0 else "+inf"
                    signs.append((name, self._isolating(place, -sign, rows)))
                else:
                    directions.append(self._direction(found))
        return Separation(
            separation_kind(len(self.open), model.observed),
            tuple(model.listed(table.observed[self.open].tolist())),
            named_statuses(model, statuses),
            named_weights(model, directions[0]),
            table.cancelling(self.balance / self.lengths, table.kept),
            (),
            tuple(table.observed[_independent(self.rows, 0)[0]].tolist()),
            tuple(signs),
            tuple(named_weights(model, other) for other in directions[1:]),
            tuple(named_weights(model, alias) for alias in table.aliases),
            within_tolerance=True,
            finite=tuple(finite),
        )


def near_separation(table: FloatTable) -> Separation | None:
    """An answer with ties within the tolerance that the kernel's rule accepts, if one is found."""
    for threshold in _THRESHOLDS if table.kept else ():
        size = f"within {threshold:g} of the radii"
        with suppress(CertificateError), Stage("near ties", size) as stage:
            found = _NearCone(table, threshold).separation()
            check_cone(table.model, to_json(found))
            stage.outcome = found.kind
            return found
    return None


# The radii of computed columns, wide enough that rounding breaks no tie.


def with_radii_for_ties(sample: Sample) -> Sample:
    """With the default radii widened so that they cover the noise that breaks a tie.

    Centring and contrasts leave small values with the errors of large ones, such as -5.5e-17 for 0.
    So in a computed column with both signs, each value but 0 gets the radius of the largest. The
    same holds for sums of typed decimals, although few of them show that they were computed.
    """
    if not sample.origin.default_radii:
        return sample
    n, bits = len(sample.inputs), PRECISION[8]
    given = sample.tolerance or Tolerance(1, (0,) * n)
    factor = max(1, (1 << bits) // given.denominator)
    denominator = given.denominator * factor
    caps = [cap * factor for cap in given.caps]
    relative = [share * factor for share in given.relative or (0,) * n]
    for j, low, high in _extents(sample, [j for j in range(n) if caps[j]]):
        if low < 0 < high:
            if caps[j] << bits < (top := max(-low, high)) * denominator:
                caps[j] = relative[j] * top  # quartiles that close differ by noise alone
            relative[j] = caps[j]  # which a stored integer of 1 already reaches
    long = [j for j in range(n) if not caps[j] and sample.scales[j] >= _LONG_SCALE]
    extents = _extents(sample, long)
    long = [j for j, low, high in extents if not _are_short(max(-low, high), sample.scales[j])]
    for j, values in _distinct_values(sample, long):
        if _are_decimals_with_noise(values, sample.scales[j]):
            relative[j] = caps[j] = max(map(abs, values)) * denominator >> bits
    tolerance = Tolerance(denominator, tuple(caps), tuple(relative))
    return replace(sample, tolerance=tolerance if any(caps) else None)


def _extents(sample: Sample, inputs: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each of these inputs with about its least and its greatest stored integer."""
    if isinstance(sample.columns, SparseColumns):
        yield from ((j, min(v), max(v)) for j, v in _distinct_values(sample, inputs))
        return
    columns = [sample.columns[j] for j in inputs]
    if sample.row_count > _TALL:
        for j, column in zip(inputs, map(_near_the_ends, columns), strict=True):
            ((_, values),) = rounded_blocks([column], len(column))
            yield j, int(values.min()), int(values.max())
        return
    for members, block in rounded_blocks(columns, sample.row_count):
        for k, low, high in zip(members, block.min(axis=1), block.max(axis=1), strict=True):
            yield inputs[k], int(low), int(high)


def _near_the_ends(column: Sequence[int]) -> Sequence[int]:
    """Of wide packed integers, only those whose two highest bytes are the least or the greatest."""
    if not isinstance(column, Packed) or column.width <= 2:
        return column
    kind, width = "<i2" if column.signed else "<u2", column.width
    tops = np.ndarray(len(column), kind, column.data, width - 2, (width,)).copy()
    ends = np.frombuffer(column.data, f"V{width}")[(tops == tops.min()) | (tops == tops.max())]
    return Packed(ends.tobytes(), width, column.signed)


def _distinct_values(sample: Sample, inputs: list[int]) -> Iterator[tuple[int, set[int]]]:
    """Each of these inputs with its stored integers, and 0."""
    columns = sample.columns
    if not isinstance(columns, SparseColumns):
        yield from ((j, {0, *columns[j]}) for j in inputs)
    elif found := {j: {0} for j in inputs}:
        for j, value in zip(columns.positions, columns.values, strict=True):
            if j in found:
                found[j].add(value)
        yield from found.items()


def _are_short(top: int, scale: int) -> bool:
    """Whether stored integers up to `top` are decimals with too few digits to show rounding."""
    places = next((k for k in range(FAITHFUL_DIGITS[8]) if 10**k % scale == 0), None)
    return places is not None and top * 10**places < scale * 10 ** FAITHFUL_DIGITS[8]


def _are_decimals_with_noise(values: set[int], scale: int) -> bool:
    """Whether all are short decimals but for rounding, and some show it, as 0.1 + 0.2 does."""
    if max(map(abs, values)).bit_length() > sys.float_info.max_exp - 2:
        return False
    floats = [value / scale for value in values]
    noise = max(map(abs, floats)) / 2 ** PRECISION[8]
    is_short = all(abs(x - float(f"{x:.10g}")) <= noise for x in floats)
    return is_short and any(x != float(f"{x:.{FAITHFUL_DIGITS[8]}g}") for x in floats)
