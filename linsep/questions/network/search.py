"""The network with the fewest units in its one hidden layer, by closing in from both sides.

Upper bounds come from a greedy decision list (construction.py) and from backpropagation. Each size
is decided exactly by counterexample-guided search: as SAT on small tables (sat.py), and otherwise
as SMT over linear real arithmetic. A size that Z3 rules out counts towards the lower bound only
once its proof is written. Each step gets a share of the time that is left.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import with_margin
from linsep.model.answers import Convention, Core, Unit
from linsep.model.arrays import Array
from linsep.model.functions import Function, Row
from linsep.model.numbers import counted, whole_numbers
from linsep.questions.network.construction import constructed, too_many_units
from linsep.questions.network.layers import (
    Layers,
    Network,
    NoNetwork,
    ReducedRows,
    core_bound,
    score_denominator,
    seen_by_output,
    with_small_weights,
    wrong_rows,
)
from linsep.questions.network.sat import ClauseSearch
from linsep.runtime.limits import grace_period, share_of_time, tick
from linsep.runtime.progress import Stage, report
from linsep.solve.backends.z3 import Session
from linsep.solve.data.points import ExactPoints
from linsep.solve.listed import fit

_SEARCHED_UNITS = 8  # Z3 does not finish with more
# Each about 1.4 times the last.
_TRAINED_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_STARTS = 12  # random starts, before training gives a size up
_SHRUNK_UNITS = 16  # refitting takes a linear program for each unit
_TABLE_INPUTS = 9  # up to so many, the clauses of all rows are few enough
_FEW_BOXES = 16  # Z3 is slow on weights for long numbers, and on so few rows needs none
_FACE_ROWS = 64  # the first rows of a larger table often rule a size out, with a shorter proof
_PHASES = 16  # of training. The exact fit is tried after each
_SATURATION = 0.02  # the penalty on an unsaturated hidden value rises by this in each phase
_VOTE_DECAY = 0.01  # with small votes, the hidden units can be right only by saturating
_PHASE_STEPS = 80  # of L-BFGS
_ROWS_PER_ROUND = 16  # counterexamples, so that Z3 is called seldom but stays small


def smallest_networks(
    function: Function,
    convention: Convention,
    found: Unit | Core,
    *,
    skip: bool,
    most_units: float = math.inf,
) -> Iterator[Network]:
    """The smallest network found in the time allowed, with each bound from the highest down.

    `most_units` is for a caller who cannot use more: the search gives up if even its first
    construction is larger. That does not show that no smaller network exists.
    """
    if isinstance(found, Unit):
        yield Network((), found, skip, 0, has_core=False)
        return
    with grace_period():
        reduced = ReducedRows(function)
    search = _SizeSearch(reduced, skip=skip, most_units=most_units)
    schedule = [
        (search.from_below, 0.1),
        (search.by_training, 0.3),
        (search.from_below, 0.3),
        (search.shrink_weights, 0.2),
        (search.prove, 0.9),
        (search.from_above, 0.7),
        (search.shrink_weights, 0.5),
        (search.prove, 0.9),
    ]
    for step, share in schedule:
        with suppress(Undecided), share_of_time(share):
            step()
    if len(search.best.hidden) > most_units:
        raise too_many_units(most_units)
    hidden, output = reduced.layers(search.best, convention, skip=skip)
    for proof in [*reversed(search.proofs), None]:
        bound = proof.units + 1 if proof else core_bound(skip)
        near = found.within_tolerance or bool(proof and proof.within_tolerance)
        yield Network(tuple(hidden), output, skip, bound, proof, reduced.bipolar, True, near)


class _SizeSearch:
    def __init__(self, reduced: ReducedRows, *, skip: bool, most_units: float) -> None:
        self._reduced, self._points, self._skip = reduced, reduced.points, skip
        with Stage("construction", counted(len(reduced.points), "distinct row")) as stage:
            self.best = constructed(reduced.points, skip=skip, most_units=most_units)
            stage.outcome = _units_text(len(self.best.hidden))
        self.proofs: list[NoNetwork] = []  # in rising order of size
        self._shrunk: Layers | None = None
        self._least = core_bound(skip)  # as far as Z3 has got, with or without a proof
        self._unproved: list[ClauseSearch] = []  # in rising order of size

    @property
    def _open_sizes(self) -> range:
        return range(self._least, min(len(self.best.hidden), _SEARCHED_UNITS + 1))

    def by_training(self) -> None:
        """Up in strides until one size is learned, and then down for as long as that works."""
        for units in _TRAINED_SIZES:
            if self._least <= units < len(self.best.hidden):
                self._train(units, range(1))
        while self._least < len(self.best.hidden) <= _TRAINED_SIZES[-1]:
            if not self._train(len(self.best.hidden) - 1, range(1, _STARTS)):
                return

    def _train(self, units: int, seeds: range) -> bool:
        report(f"training {_units_text(units)}; the best has {len(self.best.hidden)}")
        with Stage("training", _units_text(units)) as stage:
            for seed in seeds:
                if found := trained(self._points, units, seed, skip=self._skip):
                    self.best, stage.outcome = found, "found a network"
                    return True
            stage.outcome = f"no network from {counted(len(seeds), 'start')}"
        return False

    def shrink_weights(self) -> None:
        if self.best is not self._shrunk and len(self.best.hidden) <= _SHRUNK_UNITS:
            with Stage("weights", _units_text(len(self.best.hidden))) as stage:
                stage.outcome = "refitted with small weights"
                self.best = with_small_weights(self._points, self.best, skip=self._skip)
                self._shrunk = self.best

    def prove(self) -> None:
        """Smallest first: each proof costs far more than the last, which stays as a fallback."""
        while self._unproved:
            failed = self._unproved.pop(0)
            report(f"proving that {_units_text(failed.units)} cannot do")
            with Stage("proof", _units_text(failed.units)) as stage:
                self.proofs.append(failed.proof(self._reduced.rows(failed.points)))
                stage.outcome = f"too few, by {counted(len(self.proofs[-1].lemmas), 'lemma')}"

    def from_below(self) -> None:
        while self._open_sizes:
            self._try(self._open_sizes[0])

    def from_above(self) -> None:
        while self._open_sizes:
            self._try(self._open_sizes[-1])

    def _try(self, units: int) -> None:
        report(f"trying {_units_text(units)}; the best has {len(self.best.hidden)}")
        with Stage("exact search", _units_text(units)) as stage:
            found = self._decide(units)
            if isinstance(found, Layers):
                self.best, stage.outcome = found, "found a network"
            else:
                self._least = units + 1
                self._unproved.append(found)
                stage.outcome = f"ruled out on {counted(len(found.points), 'row')}, not yet proved"

    def _decide(self, units: int) -> Layers | ClauseSearch:
        """A network of this size, or the SAT problem from which to prove that there is none."""
        points, skip = self._points, self._skip
        if points.boolean and len(points) > _FACE_ROWS:
            part = ClauseSearch(points.only(np.arange(_FACE_ROWS)), units, skip=skip)
            if _is_small_table(part.points) and not part.network():
                return part
        if _is_small_table(points) or (points.tolerance and len(points) <= _FEW_BOXES):
            whole = ClauseSearch(points, units, skip=skip)
            return whole.network() or whole
        found = network_or_obstacle(points, units, skip=skip)
        return found if isinstance(found, Layers) else ClauseSearch(found, units, skip=skip)


def _units_text(units: int) -> str:
    return counted(units, "hidden unit")


def _is_small_table(points: ExactPoints) -> bool:
    return points.boolean and int(np.ptp(points.x, axis=0).sum()) <= _TABLE_INPUTS


def trained(points: ExactPoints, count: int, seed: int, *, skip: bool) -> Layers | None:
    """A network that gets every row right, if backpropagation from this start leads to one.

    L-BFGS minimises the logistic loss of tanh units. A rising penalty drives them to saturate, and
    the weight of a row that stays wrong doubles. Only the way in which the units split the rows is
    kept: their weights are then found again, exactly.
    """
    from linsep.solve.data.descent import descend  # loads SciPy

    x, _ = points.standardised()
    x = np.column_stack([(x - x.mean(axis=0)) / (x.std(axis=0) + 0.02), np.ones(len(x))])
    direct, signs = x if skip else x[:, -1:], 2.0 * points.y - 1
    size, row_weights = x.shape[1] * count, np.ones(len(x))

    def parts(variables: Array) -> tuple[Array, Array, Array]:
        weights, votes, others = np.split(variables, [size, size + count])
        return weights.reshape(-1, count), votes, others

    def loss(variables: Array, saturation: float, decay: float) -> tuple[float, Array]:
        tick()
        weights, votes, others = parts(variables)
        hidden = np.tanh(x @ weights)
        margins, slopes = signs * (hidden @ votes + direct @ others), 1 - hidden**2
        value = row_weights @ np.logaddexp(0, -margins) + saturation * slopes.sum()
        value += (decay * np.square(weights).sum() + _VOTE_DECAY * votes @ votes) / 2
        errors = row_weights * signs * (np.tanh(margins / 2) - 1) / 2
        on_sums = slopes * (np.outer(errors, votes) - 2 * saturation * hidden)
        hidden_gradient = x.T @ on_sums + decay * weights
        gradient = [hidden_gradient.ravel(), errors @ hidden + _VOTE_DECAY * votes, errors @ direct]
        return value, np.concatenate(gradient)

    variables = np.random.default_rng(seed).normal(size=size + count + direct.shape[1])
    variables /= np.sqrt(x.shape[1])
    for phase in range(_PHASES):
        penalties = (phase * _SATURATION / count, 0.02 * 0.7**phase)
        variables = descend(loss, variables, penalties, maxiter=_PHASE_STEPS)
        weights, votes, others = parts(variables)
        sums = x @ weights
        values = (sums > 0).astype(np.int64)
        row_weights[signs * (np.sign(sums) @ votes + direct @ others) <= 0] *= 2
        # A saturated unit would not feel the rows that are still wrong. This changes `variables`.
        weights /= np.maximum(1, np.abs(sums).mean(axis=0) / (2 + phase / 2))
        output = fit(seen_by_output(points, values, skip=skip))
        if isinstance(output, Unit):
            hidden = [fit(replace(points, y=column)) for column in values.T]
            units = [unit for unit in hidden if isinstance(unit, Unit)]
            return Layers(units, output) if len(units) == count else None
    return None


def network_or_obstacle(points: ExactPoints, count: int, *, skip: bool) -> Layers | ExactPoints:
    """A network of so many hidden units; or an unsatisfiable core of the rows.

    Z3 solves for the weights on a few rows, and gets more rows as long as it has some wrong.
    """
    # Z3 is slower on boxes, and they seldom matter.
    found = _by_smt(replace(points, tolerance=None), count, skip=skip)
    if not isinstance(found, Layers):
        return replace(found, tolerance=points.tolerance)
    if points.tolerance and len(wrong_rows(points, found, skip=skip)):
        found = with_small_weights(points, found, skip=skip)
        if len(wrong_rows(points, found, skip=skip)):
            return _by_smt(points, count, skip=skip)
    return found


def _by_smt(points: ExactPoints, count: int, *, skip: bool) -> Layers | ExactPoints:
    n, session = points.x.shape[1], Session()
    units = [[f"u{j}_{i}" for i in range(n + 1)] for j in range(count)]
    output = [f"v{i}" for i in range(count + n + 1 if skip else count + 1)]
    session.declare([name for unit in [*units, output] for name in unit], "Real")
    # Hidden units can be negated and reordered, so their votes may as well be positive and sorted.
    session.require(f"(>= {a} {b})" for a, b in pairwise([*output[:count], "0.0"]))
    given: list[int] = []
    wrong = np.arange(len(points))
    while len(wrong):
        new, constraints = wrong[:: max(1, len(wrong) // _ROWS_PER_ROUND)].tolist(), []
        for k in new:
            fires = [f"h{k}_{j}" for j in range(count)]
            session.declare(fires, "Bool")
            one = score_denominator(points)
            radii = [Fraction(r, one) for r in points.radii[k]] if points.tolerance else []
            parts = _row_constraints(
                points.row(k), tuple(radii), int(points.y[k]), fires, units, output
            )
            constraints.append(f"(and {' '.join(parts)})")
        unsat_core = session.contradiction(constraints, after=len(given))
        given += new
        if unsat_core is not None:
            return points.only(sorted(given[k] for k in unsat_core))
        scaled = (whole_numbers(session.values(unit)) for unit in [*units, output])
        *hidden, last = (Unit(tuple(values[:-1]), values[-1]) for values in scaled)
        wrong = wrong_rows(points, Layers(hidden, last), skip=skip)
    return Layers(hidden, last)


def _row_constraints(
    x: Row, radii: Row, y: int, fires: list[str], units: list[list[str]], output: list[str]
) -> Iterator[str]:
    for on, unit in zip(fires, units, strict=True):
        yes, no = (
            with_margin(x, bit)._replace(radii=radii).smt(unit[:-1], unit[-1]) for bit in (1, 0)
        )
        yield f"(ite {on} {yes} {no})"
    votes = [f"(ite {on} {vote} 0.0)" for on, vote in zip(fires, output, strict=False)]
    seen = (*[1] * len(fires), *x)[: len(output) - 1]
    reach = (*[0] * len(fires), *radii)[: len(output) - 1]
    inequality = with_margin(seen, y)._replace(radii=reach)
    yield inequality.smt([*votes, *output[len(fires) : -1]], output[-1])
