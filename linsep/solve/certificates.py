"""From the answer of a linear program to a small certificate.

A rational solution is scaled and rounded to small integer weights, by a simple recipe of our own.
An infeasible subsystem is cut down to an irreducible core by Carathéodory reduction, with exact
null vectors.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import count
from operator import mul
from typing import NamedTuple, TypeVar

from linsep.inequalities import fires
from linsep.model.answers import GE, Core, Decision, Unit, score_of
from linsep.model.functions import LabelledRow, Row
from linsep.model.numbers import Number, whole_numbers
from linsep.runtime.limits import tick
from linsep.runtime.progress import Stage
from linsep.solve.grouping import Grouping

_Found = TypeVar("_Found")


class RationalUnit(NamedTuple):
    """Weights and a bias that meet the inequalities, as numerators over one denominator."""

    weights: list[int]
    bias: int
    denominator: int

    def score(self, x: Row) -> Number:
        """Times the denominator."""
        return score_of(self.weights, self.bias, x)

    def output(self, x: Row) -> bool:
        return fires(self.score(x), GE)


# The lowest sum of a true row and the highest of a false row, where there is such a row.
Gap = tuple[int | None, int | None]


def nearest_integers(numerators: Sequence[int], times: int, denominator: int) -> list[int]:
    """Each value times `times`, to the nearest integer and alike on both sides of zero."""
    sizes = ((2 * abs(top) * times + denominator) // (2 * denominator) for top in numerators)
    return [-size if top < 0 else size for size, top in zip(sizes, numerators, strict=True)]


def small_unit(model: RationalUnit, gap: Callable[[list[int]], Gap], grouping: Grouping) -> Unit:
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


def null_vectors(rows: Sequence[LabelledRow]) -> list[list[int]]:
    """A basis of the multipliers, of any sign, under which the true and false rows balance."""
    from linsep.solve.backends.flint import null_space  # cores of four rows need no FLINT

    signs = [1 if y else -1 for _, y in rows]
    columns = dict.fromkeys([(1,) * len(rows), *zip(*(x for x, _ in rows), strict=True)])
    matrix = [whole_numbers(column) for column in columns if any(column)]
    return [whole_numbers(list(map(mul, vector, signs))) for vector in null_space(matrix)]


def multipliers(rows: Sequence[LabelledRow], *, has_bias: bool = True) -> list[int] | None:
    """The multipliers of rows that balance in one way only, if none of them is negative."""
    # With no bias the counts need not balance, so the origin makes up the difference.
    origin = [] if has_bias else [((0,) * len(rows[0][0]), 1)]
    vectors = [vector[: len(rows)] for vector in null_vectors([*rows, *origin])]
    if len(vectors) != 1 or min(vectors[0]) < 0 < max(vectors[0]):
        return None
    return [abs(multiplier) for multiplier in vectors[0]]


def irreducible(core: Core) -> Core:
    """A part of the core from which no row can be dropped (Carathéodory's construction)."""
    current = whole_numbers([row.multiplier for row in core])
    # Any three rows of 0s and 1s are independent, so four cannot be cut down.
    vectors = null_vectors([row[:2] for row in core]) if len(core) > 4 else []
    while len(vectors) > 1:
        tick()
        direction = vectors.pop()
        if not any(_without(current, direction, next(k for k, d in enumerate(direction) if d))):
            direction, vectors[0] = vectors[0], direction  # it was the core itself
        if max(direction) <= 0:
            direction = [-d for d in direction]
        _, gone = min((Fraction(current[k], d), k) for k, d in enumerate(direction) if d > 0)
        current = _without(current, direction, gone)
        vectors = [_without(vector, direction, gone) for vector in vectors]
    rows = zip(core, current, strict=True)
    kept = Core(sorted(row._replace(multiplier=count) for row, count in rows if count))
    # Several rows can reach zero at once, which the count of vectors above does not see.
    return kept if len(kept) == len(core) else irreducible(kept)


def _without(vector: list[int], direction: list[int], k: int) -> list[int]:
    """The vector moved along `direction` until its entry k is zero."""
    if not vector[k]:
        return vector
    pairs = zip(vector, direction, strict=True)
    return whole_numbers([value * direction[k] - d * vector[k] for value, d in pairs])


def _outcome_text(found: object) -> str:
    certificate = found.certificate if isinstance(found, Decision) else found
    if isinstance(certificate, Core):
        return f"a core of {len(certificate):,} rows"
    return "weights" if isinstance(certificate, Unit) else "nothing found"


def logged(
    name: str,
    size: str,
    method: Callable[[], _Found],
    describe: Callable[[_Found], str] = _outcome_text,
) -> _Found:
    """Run the method as a stage of the log."""
    with Stage(name, size) as stage:
        stage.outcome = describe(found := method())
    return found
