"""From chosen rows to a certificate. Z3 has the last word on them, except in bulk work."""

from collections.abc import Callable, Sequence
from itertools import count, pairwise

from linsep.inequalities import Inequality, with_margin
from linsep.model.answers import Core, Unit
from linsep.model.functions import LabelledRow
from linsep.model.numbers import whole_numbers
from linsep.solve.grouping import Grouping


def unknowns(n: int) -> list[str]:
    return [*(f"w{i}" for i in range(1, n + 1)), "b"]


def z3_core(core: Core) -> Core:
    """The rows of Z3's unsat core. No row of `core` can be dropped, so its multipliers stand."""
    from linsep.solve.backends.z3 import only_core

    # Inputs that are alike on all these rows act as one.
    columns = dict.fromkeys(zip(*(row.x for row in core), strict=True))
    names = unknowns(len(columns))
    rows = zip(zip(*columns, strict=True), core, strict=True)
    named = only_core(names, [with_margin(x, row.y).smt(names[:-1]) for x, row in rows])
    if named is None:
        raise RuntimeError("Z3 satisfies rows that were chosen to contradict.")
    return Core(core[k] for k in named)


def z3_weights(tight: Sequence[LabelledRow], weights: Sequence[int], bias: int) -> list[int]:
    """Z3's model of the tight rows, as a denominator and then the numerator of each weight.

    The rows are held at equality, and so are the zeros and ties among the proposed weights. That
    leaves one model, so the same function always gets the same weights.
    """
    from linsep.solve.backends.z3 import only_model

    names = unknowns(len(weights))
    values = list(zip(names, [*weights, bias], strict=True))
    formulas = [Inequality(x, "=", with_margin(x, y).bound).smt(names[:-1]) for x, y in tight]
    formulas += [f"(= {name} 0.0)" for name, value in values if not value]
    formulas += [f"(= {a} {b})" for (a, u), (b, v) in pairwise(values[:-1]) if u == v]
    model = only_model(names, formulas)
    if model is None:
        raise RuntimeError("Z3 refutes rows that were chosen to agree.")
    return whole_numbers([1, *model[:-1]])


# The lowest sum of a true row and the highest of a false row, where there is such a row.
Gap = tuple[int | None, int | None]


def rounded(numerators: Sequence[int], times: int, denominator: int) -> list[int]:
    """Each value times `times`, to the nearest integer and alike on both sides of zero."""
    sizes = ((2 * abs(top) * times + denominator) // (2 * denominator) for top in numerators)
    return [-size if top < 0 else size for size, top in zip(sizes, numerators, strict=True)]


def small_unit(model: Sequence[int], gap: Callable[[list[int]], Gap], grouping: Grouping) -> Unit:
    """The first multiple of the model that still separates when it is rounded.

    The model keeps the classes 1 apart and rounding costs at most n/2, so the search is short.
    """
    for times in count(1):
        weights = rounded(model[1:], times, model[0])
        lowest, highest = gap(weights)
        if lowest is None or highest is None or highest < lowest:
            break
    bias = -lowest if lowest is not None else 0 if highest is None else -highest - 1
    full, bias = grouping.expand(weights, bias)
    return Unit(tuple(full), bias)
