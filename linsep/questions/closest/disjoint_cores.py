"""Cores that share no row. Any unit is wrong on a row of each, so their number is a bound."""

from collections.abc import Iterator

import numpy as np

from linsep.model.arrays import Array
from linsep.questions.closest.problem import Problem
from linsep.solve.data.points import Balance

_ALL_ROWS = 1000  # of more, each search for a core takes a random few
_ROWS_PER_INPUT = 20
_FAILURES = 20  # in a row


def disjoint_cores(problem: Problem) -> Iterator[Balance]:
    """As many as the best unit has errors would each hold one wrong row, so those come first."""
    random, unused = np.random.default_rng(0), np.ones(len(problem.wrong), dtype=bool)
    window = max(_ROWS_PER_INPUT * problem.data.rows.shape[1], 100)

    def some(rows: Array) -> Array:
        positions = np.flatnonzero(rows)
        if len(positions) <= max(window, _ALL_ROWS):
            return positions
        return np.sort(random.choice(positions, window, replace=False))

    wrong, failures = np.flatnonzero(problem.wrong), 0
    right = ~problem.wrong
    for row in wrong[np.argsort(problem.margins[wrong], kind="stable")]:
        if core := problem.core_among(np.append(some(unused & right), row)):
            unused[list(core)], failures = False, 0
            yield core
        elif (failures := failures + 1) == _FAILURES:
            break
    while unused.any() and (core := problem.core_among(some(unused), improving=True)):
        unused[list(core)] = False
        yield core
