"""The signed rows and their cone in floating point, for data with too many rows to score exactly.

Row generation proposes a direction or a core. The cone of a tall table is very thin, so each round
divides the working rows by their last scores and takes an orthonormal basis (affine scaling, as in
Dikin's method). A direction is returned only if its scores exceed every rounding error.

`Gram` solves the least squares behind a balance, with the levels of a category eliminated first.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linsep.kernel.regression import ComparedScores, Entries, Inequalities, Regression
from linsep.kernel.sample import PackedIntegers
from linsep.model.arrays import Array, largest, rounded_blocks
from linsep.model.functions import Packed
from linsep.questions.separation.linear_algebra import Subspace
from linsep.runtime.limits import tick
from linsep.solve.data.matrix import (
    MODERATE,
    Floats,
    Proposal,
    dense,
    is_positive_definite,
    singular_directions,
)
from linsep.solve.data.newton import NewtonSystem, ridge_solve
from linsep.solve.data.propose import propose
from linsep.solve.data.rounding import DOUBLE, clear_share, round_sizes, roundings

_ROUNDS = 40  # of adding rows. About six are usual
_FLAT = 1e-13  # of the largest singular value. A smaller one is that of an alias


class FloatRows:
    """The signed rows within some columns. Each column of the data is scaled to the size 1."""

    def __init__(self, model: Inequalities, columns: Collection[int]) -> None:
        self.model, self.places = model, {c: place for place, c in enumerate(sorted(columns))}
        owners = [_owner(model, column) for column in self.places]
        lines = {c: line for line, c in enumerate(sorted({c for _, c in filter(None, owners)}))}
        self._values = np.empty((len(lines), model.data.height))
        sizes = {c: _scale(model.data, c, self._values[line]) for c, line in lines.items()}
        self.sizes = [sizes[owner[1]] if owner else 1 for owner in owners]
        # The cut points come first. Each other column has a block, and a line of the values.
        self._cuts = np.array(list(self.places)[: owners.count(None)], dtype=int)
        self._blocks = np.array([block for block, _ in filter(None, owners)], dtype=int)
        self._lines = np.array([lines[c] for _, c in filter(None, owners)], dtype=int)
        if isinstance(model, ComparedScores):
            self._upper, self._lower = np.array(model.upper), np.array(model.lower)
        else:
            self._values *= np.array(model.sides, dtype=np.int8)
        self._ends = 2 if isinstance(model, ComparedScores) else 1
        # Of a score, as a share of the weights' sizes added up. Joining a wide integer's digits
        # rounds up to 30 times, and each term a few times more.
        self.error = self._ends * (len(columns) + 40) * 2 * DOUBLE

    def at(self, positions: Array) -> Array:
        if isinstance(model := self.model, ComparedScores):
            upper, lower = self._upper[positions], self._lower[positions]
            return np.asarray(self._nodes(model, upper) - self._nodes(model, lower))
        return self._values[:, positions].T

    def _nodes(self, model: ComparedScores, nodes: Array) -> Array:
        blocks, rows = np.divmod(nodes, model.data.height)
        values = self._values[:, rows][self._lines].T * (blocks[:, None] == self._blocks)
        return np.hstack([nodes[:, None] == model.first_cut + self._cuts, values])

    def margins(self, weights: Array) -> Array:
        """The signed score of every row."""
        tick()
        if not isinstance(model := self.model, ComparedScores):
            return np.asarray(weights @ self._values)
        by_block, cuts = np.zeros((len(model.starts), len(self._values))), np.zeros(model.cuts)
        cuts[self._cuts], by_block[self._blocks, self._lines] = np.split(weights, [len(self._cuts)])
        scores = np.append(by_block @ self._values, cuts)
        return np.asarray(scores[self._upper] - scores[self._lower])

    def weights(self, direction: Entries) -> tuple[Array, float]:
        """The direction with sizes that add up to 1, and how far the radii can move a score."""
        terms = {self.places[c]: w * self.sizes[self.places[c]] for c, w in direction.items()}
        total, weights = sum(map(abs, terms.values())), np.zeros(len(self.places))
        weights[list(terms)] = [term / total for term in terms.values()]
        radii, computed = self.model.radii, self.model.computed
        reach = sum(abs(w) * radii.caps[computed[c]] for c, w in direction.items() if c in computed)
        return weights, self._ends * float(
            min(Fraction(reach, total * radii.denominator), Fraction(1))
        )


def _owner(model: Inequalities, column: int) -> tuple[int, int] | None:
    """A column's block and its column of the data. A cut point has none."""
    return model.owners.get(column) if isinstance(model, ComparedScores) else (0, column)


def data_columns(model: Inequalities, columns: Collection[int]) -> tuple[int, int]:
    """How many columns of the data these draw on, and how many of those are not mostly zero."""
    own = {owner[1] for column in columns if (owner := _owner(model, column))}
    return len(own), sum(model.data.inputs[c] not in model.data.thin for c in own)


def _scale(data: Regression, column: int, line: Array) -> int:
    """Fills the line with the column over its size, and gives that size."""
    tick()
    if (j := data.inputs[column]) is None:
        line[:] = 1
        return 1
    if j in data.thin:
        size = max(map(abs, data.thin[j].values()), default=1) or 1
        line[:] = 0
        line[list(data.thin[j])] = [value / size for value in data.thin[j].values()]
        return size
    stored = data.sample.columns[j]
    if isinstance(stored, PackedIntegers):
        stored = Packed(stored.data, stored.width, stored.signed)
    ((_, (values,)),) = rounded_blocks([stored], data.height)
    size = max(largest(values), 1)
    line[:] = values / (size if values.dtype == object else float(size))
    return size


def least(margins: Array, count: int) -> Array:
    """The places of the lowest margins, in order."""
    count = min(count, len(margins))
    low = np.flatnonzero(margins <= np.partition(margins, count - 1)[count - 1])
    return low[np.argsort(margins[low], kind="stable")[:count]]


class Gram(NewtonSystem):
    """The Gram matrix of weighted rows, plus a diagonal.

    Columns that share no row, as the levels of a category, make a diagonal block of it. That block
    is eliminated, and only its Schur complement is factored.
    """

    def __init__(self, rows: Floats) -> None:
        super().__init__(rows)
        self.is_level = np.zeros(rows.shape[1], dtype=bool)
        self._levels, self._rest = np.zeros((0, rows.shape[0])), rows
        if not isinstance(rows, np.ndarray):
            self.is_level = _rarest_in_their_rows(rows)
            self._levels, self._rest = rows[:, self.is_level].T, rows[:, ~self.is_level]
            if np.prod(self._rest.shape) <= 4 * rows.nnz:
                self._rest = self._rest.toarray()
        self._squares = self._levels * self._levels
        self.size = self._rest.shape[1]  # of what is factored

    def diagonal(self, weights: Array) -> Array:
        return np.asarray(weights @ (self.rows * self.rows))

    def _reduced(self, weights: Array, added: Array) -> tuple[Array, Array, Array]:
        """The diagonal block, the block beside it, and the Schur complement."""
        weighted = self._rest * weights[:, None]
        pivots = self._squares @ weights + added[self.is_level]
        beside, rest = dense(self._levels @ weighted), dense(self._rest.T @ weighted)
        rest.flat[:: len(rest) + 1] += added[~self.is_level]
        if len(pivots) and pivots.min() > 0:
            rest -= beside.T @ (beside / pivots[:, None])
        return pivots, beside, rest

    def solve(self, active: Array, ridge: float | Array, descent: Array) -> Array:
        pivots, beside, rest = self._reduced(active, np.broadcast_to(ridge, len(descent)))
        move, own = np.empty(len(descent)), descent[self.is_level] / pivots
        move[~self.is_level] = others = ridge_solve(rest, 0, descent[~self.is_level] - own @ beside)
        move[self.is_level] = own - beside @ others / pivots
        return move

    def is_definite(self, weights: Array, added: Array) -> bool:
        pivots, _, rest = self._reduced(weights, added)
        return bool((pivots > 0).all()) and is_positive_definite(rest)


def _rarest_in_their_rows(rows: Floats) -> Array:
    """The columns of a sparse matrix that are rarer than all others in each row that has them."""
    width, lines = rows.shape[1], np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    ranks = np.bincount(rows.indices, minlength=width)[rows.indices] * width + rows.indices
    lowest = np.full(rows.shape[0], ranks.max(initial=0))
    np.minimum.at(lowest, lines, ranks)
    return np.asarray(np.bincount(rows.indices[ranks > lowest[lines]], minlength=width) == 0)


class Found(NamedTuple):
    """A direction with few digits; or rows that seem to form a core; or neither."""

    direction: Entries | None = None
    core: Sequence[int] = ()  # by rising multiplier


class FloatCone:
    """The weights of a space that score the open rows above zero, and a working set of those."""

    def __init__(self, rows: FloatRows, space: Subspace, open_rows: Array, batch: int) -> None:
        self._rows, self._space, self._open, self._batch = rows, space, open_rows, batch
        self._scales = scales = space.scales(rows.model.scales)
        self._vectors = np.zeros((len(rows.places), len(space)))
        for k, (vector, scale) in enumerate(zip(space.vectors, scales, strict=True)):
            for column, weight in vector.items():
                place = rows.places[column]
                term = weight * rows.sizes[place]
                if not 1 / MODERATE < abs(value := term / scale) < MODERATE:
                    raise OverflowError("the weights are too large or too small for floats")
                self._vectors[place, k] = value
        self._sizes = np.abs(self._vectors).sum(axis=0)
        self._vectors /= self._sizes
        self._working = np.arange(0)  # places among the open rows
        self._margins = np.ones(len(open_rows))  # under the last weights

    @property
    def positions(self) -> list[int]:
        """Of the working rows that the last weights scored least."""
        chosen = self._working[least(self._margins[self._working], 2 * self._batch)]
        return list(self._open[chosen].tolist())

    def start(self, direction: Entries, positions: Sequence[int]) -> None:
        """With these rows, and those that the direction scores least."""
        self._working = np.searchsorted(self._open, positions)
        self._add(self._rows.margins(self._rows.weights(direction)[0])[self._open])

    def _add(self, margins: Array) -> None:
        low = least(margins, self._batch)
        if 2 * len(np.unique(margins[low])) < len(low):  # rows repeat, and one of each is enough
            low = np.unique(margins, return_index=True)[1][: self._batch]
        self._working = np.union1d(self._working, low)
        self._margins = margins
        self.__dict__.pop("_scaled", None)

    @cached_property
    def _scaled(self) -> tuple[Array, Array, Array]:
        """The working rows at length 1 in a basis that suits them; their lengths; the basis."""
        rows = self._rows.at(self._open[self._working]) @ self._vectors
        scores = np.abs(self._margins[self._working])
        floor = max(scores[least(scores, self._batch // 2)[-1]], _FLAT * scores.max()) or 1
        sizes, vectors = singular_directions(rows * (floor / np.maximum(scores, floor))[:, None])
        kept = sizes > _FLAT * sizes[0]
        basis = vectors[kept].T / sizes[kept]
        rows = rows @ basis
        lengths = np.linalg.norm(rows, axis=1)
        lengths[lengths == 0] = 1
        return rows / lengths[:, None], lengths, basis

    def decided(self, wanted: Sequence[Entries] = ()) -> Found:
        """`wanted` are more rows to score above zero, given by their scores in the space."""
        extra = np.reshape(list(map(self._as_row, wanted)), (-1, len(self._sizes)))
        for _ in range(_ROUNDS):
            rows, lengths, basis = self._scaled
            more = extra @ basis
            if not basis.size or not more.any(axis=1).all():
                break
            proposal = _gordan(np.vstack([rows, more / np.linalg.norm(more, axis=1)[:, None]]))
            if proposal.rows is not None and proposal.multipliers is not None:
                real = proposal.rows < len(rows)
                core = proposal.rows[real]
                core = core[np.argsort(proposal.multipliers[real] / lengths[core])]
                return Found(core=self._open[self._working[core]].tolist())
            if proposal.weights is None or not np.isfinite(proposal.weights).all():
                break
            point = basis @ proposal.weights[:-1]
            margins = self._margins_of(point)
            if not (aim := margins[self._working].min()) > 0:
                break
            if margins.min() > aim / 2:  # a thinner margin would cost digits
                return Found(self._rounded(point, margins, extra))
            self._add(margins)
        return Found()

    def _as_row(self, scores: Entries) -> Array:
        top = max(abs(Fraction(score, self._scales[k])) for k, score in scores.items())
        row = np.zeros(len(self._sizes))
        row[list(scores)] = [float(s / top / self._scales[k]) for k, s in scores.items()]
        row /= self._sizes
        return np.asarray(row / np.abs(row).max())

    def _margins_of(self, point: Array) -> Array:
        return np.asarray(self._rows.margins(self._vectors @ point)[self._open])

    def _rounded(self, point: Array, margins: Array, extra: Array) -> Entries | None:
        """The first rounding that keeps every row clear of zero, as in solve/data/rounding.py."""
        width = min([margins.min(), *extra @ point])
        share = float(clear_share(width, np.abs(point).sum(), len(point)))
        if not share > 2 * self._rows.error:  # the product with the vectors rounds too
            return None
        nearest = self._rows.at(self._open[least(margins, self._batch)]) @ self._vectors
        nearest = np.vstack([nearest, extra])
        for _, whole in roundings(point / self._sizes, round_sizes()):
            tick()
            rounded = whole * self._sizes
            clear = share * np.abs(rounded).sum()
            if (nearest @ rounded).min() > clear and self._margins_of(rounded).min() > clear:
                break
        return self._space.in_units(list(map(int, whole.tolist())), self._scales)


def _gordan(rows: Array) -> Proposal:
    """The rows are the true rows of a sample whose one false row, the last, is the origin."""
    signed = np.zeros((len(rows) + 1, rows.shape[1] + 1))
    signed[:-1, :-1], signed[:-1, -1], signed[-1, -1] = rows * np.sqrt(rows.shape[1]), 1, -1
    return propose(signed)
