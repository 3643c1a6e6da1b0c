"""Proofs about integer unknowns, by adding inequalities and splitting cases.

A sum of true inequalities with non-negative multipliers is true. An integer is at most k or at
least k + 1. A proof is a tree of such splits, with a sum at each leaf, in which the splits above
that leaf may take part. What holds at every leaf holds for all integer solutions.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linsep.kernel.errors import Tick, need, need_room
from linsep.kernel.functions import Function
from linsep.kernel.schema import INTEGER, NATURAL, SUBTREE, Record
from linsep.kernel.values import Json, Number, dot, longest
from linsep.kernel.verdicts import signed_rows

SPLIT = Record({"variable": NATURAL, "at": INTEGER, "below": SUBTREE, "above": SUBTREE})


class Case(NamedTuple):
    """sign·variable ≥ least."""

    variable: int
    sign: int
    least: int


class Sum:
    """The inequality coefficients·unknowns ≥ least. It starts as 0 ≥ 0."""

    def __init__(self, unknowns: int) -> None:
        self.coefficients: list[Number] = [0] * unknowns
        self.least: Number = 0

    def add_rows(self, function: Function, rows: Sequence[Json], strict: bool) -> None:
        """Add what rows ask of integer weights (unknowns 0 to n − 1) and bias (unknown n).

        A true row scores 0 or more and a false row less, so by a grain at least. With `strict` it
        is the true row that clears 0 by a grain.
        """
        points, signed = signed_rows(function, rows)
        need_room(function.n, longest(signed))
        for j, column in enumerate(zip(*points, strict=True)):
            self.coefficients[j] += dot(signed, column, function.tick)
        self.coefficients[function.n] += sum(signed)
        if strict:
            self.least += function.grain * sum(m for m in signed if m > 0)
        else:
            self.least += function.grain * sum(-m for m in signed if m < 0)

    def add_cases(self, cases: Sequence[Case], multipliers: Sequence[int]) -> None:
        need(len(multipliers) == len(cases), "a leaf does not have a multiplier for each split")
        for case, multiplier in zip(cases, multipliers, strict=True):
            need(multiplier >= 0, "a split's multiplier is negative")
            self.coefficients[case.variable] += case.sign * multiplier
            self.least += case.least * multiplier


def leaves(
    proof: Json, unknowns: int, leaf: Record, tick: Tick
) -> Iterator[tuple[Json, list[Case]]]:
    """Each leaf of a proof, read through the shape `leaf`, with the cases that lead to it."""
    pending: list[tuple[Json, list[Case]]] = [(proof, [])]
    while pending:
        tick()
        node, cases = pending.pop()
        if "variable" not in node:
            yield leaf.read(node, tick), cases
            continue
        split = SPLIT.read(node, tick)
        variable, at = split["variable"], split["at"]
        need(variable < unknowns, "a split names no unknown")
        pending.append((split["below"], [*cases, Case(variable, -1, -at)]))
        pending.append((split["above"], [*cases, Case(variable, 1, at + 1)]))
