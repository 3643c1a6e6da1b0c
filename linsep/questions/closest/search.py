"""The unit that gets fewest rows wrong."""

from contextlib import suppress

import numpy as np

from linsep.errors import Undecided
from linsep.model.answers import Convention, Core, Decision, LocatedRow, Unit
from linsep.model.functions import Function
from linsep.model.lines import line_at
from linsep.questions.closest.certificate import Nearest
from linsep.runtime.limits import share_of_time, tick
from linsep.solve.backends.z3 import Session
from linsep.solve.data.points import Balance, Points
from linsep.solve.listed import fit, listable
from linsep.solve.simplex import Matrix

MAX_ROWS = 1 << 17


def nearest_unit(function: Function, convention: Convention, decision: Decision) -> Nearest:
    """The best unit found in the time allowed, given the function's verdict."""
    if isinstance(decision.certificate, Unit):
        return Nearest(decision.certificate, (), (), 0)
    function = listable(function, "closest", MAX_ROWS)
    points = Points.of(function)
    search = _Search(points, convention)
    with suppress(Undecided):
        search.run()
    cores = tuple(points.core(core, function) for core in search.disjoint)
    if not cores and isinstance(decision.certificate, Core):
        cores = (decision.certificate,)
    wrong = tuple(
        LocatedRow(points.row(k), int(points.y[k]), line_at(function, int(points.numbers[k])))
        for k in search.wrong.nonzero()[0].tolist()
    )
    return Nearest(search.best, wrong, cores, max(search.lower_bound, len(cores)))


class _Search:
    """Any unit errs on a row of every core, so the fewest rows that meet all cores are a bound."""

    def __init__(self, points: Points, convention: Convention) -> None:
        self._points, self._convention = points, convention
        mostly_false = int(2 * points.y.sum() < len(points))
        self.best = Unit((0,) * points.x.shape[1], -mostly_false).under(convention)
        self.wrong = self._errors(self.best)
        self.disjoint: list[Balance] = []
        self.lower_bound = 0

    def _errors(self, unit: Unit) -> Matrix:
        scores = self._points.scores(unit.weights, unit.bias)
        wrong: Matrix = (scores >= (self._convention == "gt")) != self._points.y
        return wrong

    def _try(self, kept: Matrix) -> Balance | None:
        """A core among these rows; or else their separator is offered as the best unit."""
        tick()
        rows = kept.nonzero()[0]
        found = fit(self._points.only(rows), self._convention)
        if not isinstance(found, Unit):
            return {int(rows[k]): multiplier for k, multiplier in found.items()}
        if (wrong := self._errors(found)).sum() < self.wrong.sum():
            self.best, self.wrong = found, wrong
        return None

    def _peel(self, kept: Matrix, cores: list[Balance]) -> None:
        """Take cores out until what is left is separable."""
        while core := self._try(kept):
            cores.append(core)
            kept[list(core)] = False

    def _win_back(self) -> None:
        for k in self.wrong.nonzero()[0]:
            if self.wrong[k] and self.wrong.sum() > self.lower_bound:
                self._try(~self.wrong | (np.arange(len(self.wrong)) == k))

    def run(self) -> None:
        with suppress(Undecided), share_of_time(0.3):
            self._try(_trimmed_fit(self._points))
        self._peel(np.ones(len(self._points), dtype=bool), self.disjoint)
        self.lower_bound = len(self.disjoint)
        self._win_back()
        session, cores = Session(), list(self.disjoint)
        names: dict[str, int] = {}
        while self.lower_bound < self.wrong.sum():
            names |= {f"r{k}": k for core in cores for k in core}
            session.declare(names, "Bool")
            session.require(f"(or {' '.join(f'r{k}' for k in core)})" for core in cores)
            with session.scope():
                session.require([f"((_ at-most {self.lower_bound}) {' '.join(names)})"])
                dropped = session.values(names) if session.satisfiable() else None
            cores = []
            if dropped is None:
                self.lower_bound += 1
                continue
            kept = np.ones(len(self._points), dtype=bool)
            kept[[k for k, gone in zip(names.values(), dropped, strict=True) if gone]] = False
            self._peel(kept, cores)


def _trimmed_fit(points: Points) -> Matrix:
    """Rows that seem separable: a logistic fit, repeated without the rows it gets most wrong."""
    x = np.c_[points.standardised()[0], np.ones(len(points))] * (2 * points.y[:, None] - 1)
    kept, weights = np.ones(len(points), dtype=bool), np.zeros(x.shape[1])
    ridge = 1e-6 * np.eye(x.shape[1])
    while True:
        rows = x[kept]
        for _ in range(4):
            tick()
            doubt = 0.5 - 0.5 * np.tanh(rows @ weights / 2)
            curvature = (rows.T * (doubt * (1 - doubt))) @ rows + ridge
            step = np.linalg.lstsq(curvature, rows.T @ doubt - ridge @ weights)[0]
            weights += step / max(1, np.abs(rows @ step).mean() / 4)
        margins = x @ weights
        wrong = (kept & (margins <= 1e-9)).nonzero()[0]
        if not len(wrong):
            return kept
        kept[wrong[np.argsort(margins[wrong], kind="stable")[: len(wrong) // 8 + 1]]] = False
