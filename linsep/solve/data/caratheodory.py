"""Carathéodory reduction: from many rows that nearly balance to a minimal set that does.

While the rows balance in several ways, the multipliers move along one of them until one is zero.
`caratheodory_reduction` takes those directions from an SVD, which suits few rows, and
`core_in_general_position` from one linear solve, which is quicker where it works. `crossover` keeps
a basis and pivots rows into it in blocks, like the crossover of an interior-point method. On many
hundreds of columns that is quicker than non-negative least squares. Each row costs it a pivot, so
sparse rows are first thinned out by affine scaling steps, which conjugate gradients make cheap.
"""

from collections.abc import Callable

import numpy as np

from linsep.model.arrays import Array
from linsep.runtime.limits import tick
from linsep.runtime.progress import report
from linsep.runtime.workers import killable
from linsep.solve.data.matrix import Floats, Proposal, dense, used_columns

_DEPENDENT = 1e-11  # a singular value so much smaller than the first counts as zero
_ROUNDING = 1e-9  # a multiplier so little below zero is among the first to go
_ROUNDS = 25  # of projecting the multipliers
_RIDGE = 1e-13  # makes dependent columns harmless
_LEAST_SHARE = 0.05  # a row whose multiplier shrinks more in one projection is left out
_ZERO = 1e-7  # a smaller pivot is not used
_LEFT_OVER = 1e-10  # of the multipliers' sum, the most by which a core may fail to balance
_ILL_CONDITIONED = 1e5  # a coordinate in the basis; random rows seldom give over a thousand
_BLOCK = 64  # pivots for each update of the basis inverse
_THINNING = 0.3  # of the spare rows, the share that one round leaves out
_FEW_SPARE = 0.15  # for each column. With fewer spare rows, pivots are quicker than thinning
_CG_STEPS, _CG_ACCURACY = 600, 1e-3  # the next projection mends what one leaves
_BRIEF_COLUMNS, _MOST_COLUMNS = 3500, 8000  # a system of the first size takes about a second


def caratheodory_reduction(rows: Array, multipliers: Array) -> Array | None:
    """Multipliers that sum to 1, of rows that balance in one way only. None if none are near.

    Rows whose multipliers look like rounding errors stay: some are truly that small, and the exact
    solution gives the others zero.
    """
    support = multipliers.nonzero()[0]
    vectors, sizes, _ = np.linalg.svd(rows[support], full_matrices=len(support) > rows.shape[1])
    balances = vectors[:, np.count_nonzero(sizes > _DEPENDENT * sizes[0]) :].T
    shares = balances @ multipliers[support]
    if (kept := _reduced(balances, shares)) is None:
        return None
    reduced = np.zeros(len(multipliers))
    reduced[support] = kept
    return reduced


def core_in_general_position(rows: Array, residuals: Array) -> Proposal:
    """A core among the rows with positive hinge residuals, if the heaviest of them are a basis.

    Each other row then balances with the basis in one way, so no SVD is needed.
    """
    width = rows.shape[1]
    chosen = np.argsort(-residuals)[: np.count_nonzero(residuals > 0)]
    if len(chosen) <= width:
        return Proposal("newton")
    report(f"looking for a core among {len(chosen):,} rows")
    part = rows[chosen]
    # Where columns depend on each other, no row shows that. An arbitrary vector does.
    targets = np.concatenate([part[width:], np.sin(np.arange(width) ** 2 + 1.0)[None]])
    try:
        in_basis = np.linalg.solve(part[:width].T, targets.T)
    except np.linalg.LinAlgError:
        return Proposal("newton")
    if not np.abs(in_basis).max() < _ILL_CONDITIONED:
        return Proposal("newton")
    balances = np.concatenate([-in_basis.T[:-1], np.eye(len(chosen) - width)], axis=1)
    shares = np.linalg.solve(balances @ balances.T, balances @ residuals[chosen])
    kept = _reduced(balances, shares)
    # Rows in special position have shorter cores, which a linear program finds.
    if kept is None or np.count_nonzero(kept > _ROUNDING) != width + 1:
        return Proposal("newton")
    return Proposal.balancing("newton", chosen, kept)


def _reduced(balances: Array, shares: Array) -> Array | None:
    """From these shares of the independent ways to balance, to multipliers with one way left."""
    kept = shares @ balances
    total = kept.sum()
    if not (total > 0 and kept.min() >= -_ROUNDING * total):
        return None
    # The multipliers take the place of one way, and come last, so that each pivot moves them too.
    moves = balances.copy()
    moves[np.abs(shares).argmax()], moves[-1] = balances[-1], kept / total
    kept = moves[-1]
    for k in range(len(moves) - 1):
        move, later = moves[k], moves[k + 1 :]
        # The shortest step along the move, either way, that takes a multiplier to zero.
        gone = (np.abs(move) / np.maximum(kept, _ROUNDING / 1000)).argmax()
        later -= later[:, gone, None] * (move / move[gone])
    return np.asarray(np.abs(kept) / np.abs(kept).sum())


def able_to_balance(rows: Floats) -> Array:
    """Leaves out each row with an entry that no other row can cancel, as with a rare pixel."""
    above, below = (rows > 0).astype(np.float32), (rows < 0).astype(np.float32)
    able = np.ones(rows.shape[0], dtype=bool)
    while True:
        tick()
        one_sided = (able @ above > 0) != (able @ below > 0)
        if not one_sided.any():
            return able
        able &= above @ one_sided + below @ one_sided == 0


def crossover(rows: Floats, chosen: Array, residuals: Array) -> Proposal:
    """A core among the rows `chosen`, if their hinge residuals nearly balance them."""
    able = able_to_balance(rows[chosen])
    part = rows[chosen[able]]
    part = part[:, used_columns(part)]
    height, width = part.shape
    if not 0 < width <= min(height, _MOST_COLUMNS):
        return Proposal("newton")
    task = part, residuals[able]
    multipliers = _balanced(*task) if width <= _BRIEF_COLUMNS else killable(_balanced, *task)
    if multipliers is None:
        return Proposal("newton")
    reduced = _basic_solution(part, multipliers)
    if not np.abs(reduced @ part).max() < _LEFT_OVER * reduced.sum():
        return Proposal("newton")
    return Proposal.balancing("newton", chosen[able], reduced)


def _balanced(rows: Floats, residuals: Array) -> Array | None:
    """Multipliers under which the rows balance, and on sparse data few of them."""
    if not isinstance(rows, np.ndarray):
        multipliers = _projected(rows, _thinned(rows, residuals), _by_elimination)
        if multipliers is not None:
            return multipliers
    return _projected(rows, residuals, _by_elimination)


def _thinned(rows: Floats, multipliers: Array) -> Array:
    """Leaves out the rows with the least multipliers, for as long as the rest nearly balance."""
    while True:
        kept = multipliers.nonzero()[0]
        spare = len(kept) - len(used_columns(rows[kept]))
        if spare < max(_FEW_SPARE * rows.shape[1], _BLOCK):
            return multipliers
        report(f"looking for a core among {len(kept):,} rows")
        fewer = multipliers.copy()
        fewer[kept[np.argsort(multipliers[kept])[: int(_THINNING * spare)]]] = 0
        projected = _projected(rows, fewer, _by_conjugate_gradients)
        if projected is None:
            return multipliers
        multipliers = projected


def _projected(
    rows: Floats, multipliers: Array, solve: Callable[[Floats, Array], Array | None]
) -> Array | None:
    """Multipliers near these, under which the rows balance. None if there are none near.

    Each multiplier m becomes m·(1 − a·u), for the u that makes the sum zero. Rows that this
    would take to about zero or below are left out, and it is done again.
    """
    multipliers = multipliers.copy()
    for _ in range(_ROUNDS):
        tick()
        kept = multipliers.nonzero()[0]
        if not len(kept):
            break
        part, weights = rows[kept], multipliers[kept]
        if (move := solve(part, weights)) is None:
            break
        shares = 1 - part @ move
        multipliers[kept] = np.where(shares > _LEAST_SHARE, weights * shares, 0)
        if shares.min() > _LEAST_SHARE:
            return multipliers
    return None


def _by_elimination(rows: Floats, weights: Array) -> Array:
    """The u of `_projected`, which is a weighted least squares fit of a·u = 1."""
    gram = dense(rows.T @ (rows * weights[:, None]))
    gram.flat[:: len(gram) + 1] += _RIDGE * gram.diagonal().max()
    tick()
    return np.linalg.solve(gram, weights @ rows)


def _by_conjugate_gradients(rows: Floats, weights: Array) -> Array | None:
    """The same for sparse rows, roughly. None if they do not converge."""
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import LinearOperator, cg

    columns, diagonal = rows.T, weights @ rows.power(2)

    def product(vector: Array) -> Array:
        tick()
        return np.asarray(columns @ (weights * (rows @ vector)))

    gram = LinearOperator((len(diagonal), len(diagonal)), product, dtype=np.float64)
    scaling = diags_array(1 / np.where(diagonal > 0, diagonal, 1))
    move, failed = cg(gram, weights @ rows, rtol=_CG_ACCURACY, maxiter=_CG_STEPS, M=scaling)
    return None if failed else np.asarray(move)


def _basic_solution(rows: Floats, multipliers: Array) -> Array:
    """Multipliers with the same sum, on rows that balance in one way only."""
    order = np.argsort(-multipliers)[: np.count_nonzero(multipliers)]
    basis = _Basis(rows.shape[1] + 1)
    for start in range(0, len(order), _BLOCK):
        tick()
        report(f"looking for a core among {len(order) - start:,} rows")
        members = order[start : start + _BLOCK]
        basis.take(rows[members], members, multipliers[members])
    reduced, real = np.zeros(len(multipliers)), basis.members >= 0
    reduced[basis.members[real]] = np.abs(basis.values[real])
    return reduced


class _Basis:
    """Independent rows, each with a 1 added. Unit vectors fill the places that no row has yet."""

    def __init__(self, width: int) -> None:
        self._inverse = np.eye(width)
        self.members = np.full(width, -1)
        self.values = np.zeros(width)  # the members' multipliers

    def take(self, rows: Floats, members: Array, multipliers: Array) -> None:
        """Move the multipliers of these rows onto the basis, pivoting rows in where needed."""
        from scipy.linalg.blas import dgemm, dger

        # A line of the tableau writes a row as a combination of the basis.
        tableau = rows @ self._inverse[:-1] + self._inverse[-1]
        places: list[int] = []
        # The pivots so far take a line t to t − t[places]·moves.
        moves = np.empty_like(tableau)
        for line, member, multiplier in zip(tableau, members, multipliers, strict=True):
            earlier = moves[: len(places)]
            line -= line[places] @ earlier
            if (place := self._place_for(line, multiplier)) is None:
                continue
            self.members[place] = member
            move = line / line[place]
            move[place] -= 1 / line[place]
            if places:
                dger(-1.0, move, earlier[:, place].copy(), a=earlier.T, overwrite_a=True)
            if place in places:
                earlier[places.index(place)] += move
            else:
                moves[len(places)] = move
                places.append(place)
        if places:
            taken, inverse = self._inverse[:, places], self._inverse.T
            dgemm(-1.0, moves[: len(places)].T, taken.T, 1.0, inverse, overwrite_c=True)

    def _place_for(self, line: Array, multiplier: float) -> int | None:
        """A free place if the row is independent. Otherwise its multiplier moves to the members.

        If that takes a member's to zero first, the row gets that place and keeps the rest.
        """
        free = np.abs(line) * (self.members < 0)
        place = int(free.argmax())
        if free[place] > _ZERO * np.abs(line).max():
            self.values[place] = multiplier
            return place
        line[self.members < 0] = 0
        # The ratio test of the simplex method.
        falls = np.where(line < -_ZERO, -line, 0) / np.maximum(self.values, _ZERO**3)
        place = int(falls.argmax())
        if falls[place] * multiplier <= 1:
            self.values += multiplier * line
            return None
        self.values += line / falls[place]
        self.values[place] = multiplier - 1 / falls[place]
        return place
