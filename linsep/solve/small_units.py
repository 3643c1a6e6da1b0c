"""From a model in fractions to a separator in small integers."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from linsep.inequalities import fires
from linsep.model.answers import Unit, score_of
from linsep.model.functions import Row
from linsep.model.numbers import Number
from linsep.runtime.limits import tick
from linsep.solve.grouping import Grouping


class Model(NamedTuple):
    """Weights and a bias that meet the inequalities, as numerators over one denominator."""

    weights: list[int]
    bias: int
    denominator: int

    def score(self, x: Row) -> Number:
        """Times the denominator."""
        return score_of(self.weights, self.bias, x)

    def output(self, x: Row) -> bool:
        return fires(self.score(x), "ge")


# The lowest sum of a true row and the highest of a false row, where there is such a row.
Gap = tuple[int | None, int | None]


def nearest_integers(numerators: Sequence[int], times: int, denominator: int) -> list[int]:
    """Each value times `times`, to the nearest integer and alike on both sides of zero."""
    sizes = ((2 * abs(top) * times + denominator) // (2 * denominator) for top in numerators)
    return [-size if top < 0 else size for size, top in zip(sizes, numerators, strict=True)]


def small_unit(model: Model, gap: Callable[[list[int]], Gap], grouping: Grouping) -> Unit:
    """The first multiple of the model that still separates when it is rounded.

    The model keeps the classes 1 apart and rounding costs at most n/2, so the search is short.
    """
    for times in count(1):
        tick()
        weights = nearest_integers(model.weights, times, model.denominator)
        lowest, highest = gap(weights)
        if lowest is None or highest is None or highest < lowest:
            break
    if lowest is not None:
        bias = -lowest
    elif highest is not None:
        bias = -highest - 1
    else:
        bias = 0
    full, bias = grouping.expand(weights, bias)
    return Unit(tuple(full), bias)
