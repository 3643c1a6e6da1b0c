"""Proofs that a region holds no integer solution of some inequalities, by branch and bound.

A region is a box, with a least and a greatest value for each unknown, and perhaps a budget for the
sum of absolute values. An integer is at most k or at least k + 1, so a split cuts the box in two
and loses no integer point. In each box that is left, a sum of the inequalities with non-negative
multipliers reads c·v ≥ t, while c·v stays below t all over the region. So no solution is there.

There are two stored forms. `check --minimal` and `closest` store a tree, in which the splits above
a leaf are inequalities that its sum may use. `design` stores a list of steps, in which the splits
narrow the box: each is followed by the proof for its lower part, and then by that for its upper.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import starmap
from math import inf
from operator import gt, mul
from struct import Struct
from typing import Any, NamedTuple

from linsep.kernel.answers import Units
from linsep.kernel.functions import Function
from linsep.kernel.schema import INTEGER, INTEGERS, NATURAL, SUBTREE, ListOf, Record, Shape
from linsep.kernel.values import Json, Number, Tick, dot, longest, need, need_room, no_limit
from linsep.kernel.verdicts import named_points, signed_multipliers, signed_totals

# Proofs as trees.

SPLIT = Record({"variable": NATURAL, "at": INTEGER, "below": SUBTREE, "above": SUBTREE})


class BranchCondition(NamedTuple):
    """sign·variable ≥ least."""

    variable: int
    sign: int
    least: int


class InequalitySum:
    """The inequality coefficients·unknowns ≥ least. It starts as 0 ≥ 0."""

    def __init__(self, unknowns: int) -> None:
        self.coefficients: list[Number] = [0] * unknowns
        self.least: Number = 0

    def add_rows(self, function: Function, rows: Sequence[Json], units: Units) -> None:
        """Add what rows ask of integer weights (unknowns 0 to n − 1) and bias (unknown n).

        A row that must keep off the boundary clears 0 by a grain at least.
        """
        signed, points = signed_multipliers(rows), named_points(function, rows)
        need_room(function.n, longest(signed))
        for j, total in enumerate(signed_totals(points, signed, function.tick)):
            self.coefficients[j] += total
        self.coefficients[function.n] += sum(signed)
        self.least += function.grain * sum(abs(m) for m in signed if units.least(m > 0))

    def add_cases(self, cases: Sequence[BranchCondition], multipliers: Sequence[int]) -> None:
        need(len(multipliers) == len(cases), "a leaf does not have a multiplier for each split")
        for case, multiplier in zip(cases, multipliers, strict=True):
            need(multiplier >= 0, "a split's multiplier is negative")
            self.coefficients[case.variable] += case.sign * multiplier
            self.least += case.least * multiplier


def leaves(
    proof: Json, unknowns: int, leaf: Record, tick: Tick
) -> Iterator[tuple[Json, list[BranchCondition]]]:
    """Each leaf of a proof, read through the shape `leaf`, with the cases that lead to it."""
    pending: list[tuple[Json, list[BranchCondition]]] = [(proof, [])]
    while pending:
        tick()
        node, cases = pending.pop()
        if "variable" not in node:
            yield leaf.read(node, tick), cases
            continue
        split = SPLIT.read(node, tick)
        variable, at = split["variable"], split["at"]
        need(variable < unknowns, "a split names no unknown")
        pending.append((split["below"], [*cases, BranchCondition(variable, -1, -at)]))
        pending.append((split["above"], [*cases, BranchCondition(variable, 1, at + 1)]))


# Proofs as lists of steps, over boxes.


Limit = Any  # an integer, or −inf or inf where there is none
Box = tuple[tuple[Limit, Limit], ...]
Premise = Sequence[int]  # (c₁, …, cₙ, t), which says c·v ≥ t

BOX_SPLIT = Record({"variable": NATURAL, "at": INTEGER})
BOX_LEAF = Record({"premises": INTEGERS, "multipliers": INTEGERS})


class ProofStep(Shape):
    def read(self, value: Any, tick: Tick) -> Any:
        is_split = isinstance(value, dict) and "variable" in value
        return (BOX_SPLIT if is_split else BOX_LEAF).read(value, tick)


BOX_PROOF = ListOf(ProofStep())


class Budget(NamedTuple):
    """The absolute values of the first `unknowns` add up to `total` at most."""

    unknowns: int
    total: int


NO_BUDGET = Budget(0, 0)


def narrowed(box: Box, variable: int, low: Limit, high: Limit) -> Box:
    """The part of the box where the variable lies from `low` to `high`."""
    own_low, own_high = box[variable]
    return (*box[:variable], (max(low, own_low), min(high, own_high)), *box[variable + 1 :])


def highest(coefficients: Sequence[int], box: Box, budget: Budget, tick: Tick = no_limit) -> Limit:
    """The greatest c·v in the region: −inf if that is empty, and inf if there is no greatest.

    Every unknown starts as near to 0 as the box allows, which spends the least of the budget. The
    rest goes to the largest coefficients first, since each step costs the same.
    """
    if any(starmap(gt, box)):
        return -inf
    if budget == NO_BUDGET and longest(coefficients) < 64:  # so that no product takes long
        ends = [limits[c > 0] if c else 0 for c, limits in zip(coefficients, box, strict=True)]
        return inf if float in map(type, ends) else dot(ends, coefficients, tick)
    starts = [min(max(0, low), high) for low, high in box]
    left = budget.total - sum(map(abs, starts[: budget.unknowns]))
    if left < 0:
        return -inf
    total: Limit = 0
    for j in sorted(range(len(box)), key=lambda j: abs(coefficients[j]), reverse=True):
        if coefficients[j] == 0:
            break
        tick()
        end = box[j][1] if coefficients[j] > 0 else box[j][0]
        steps: Limit = inf if abs(end) == inf else abs(end - starts[j])
        if j < budget.unknowns:
            steps = min(steps, left)
            left -= steps
        if steps == inf:
            return inf
        total += coefficients[j] * starts[j] + abs(coefficients[j]) * steps
    return total


def added_up(
    premises: Sequence[Premise], multipliers: Sequence[int], unknowns: int, tick: Tick = no_limit
) -> list[int]:
    """Their sum, which is a premise again."""
    if not premises:
        return [0] * (unknowns + 1)
    return list(signed_totals(premises, multipliers, tick))


class PremiseSums:
    """`added_up` for many leaves. Where the numbers are short, it adds all columns at once.

    A premise (p₀, p₁, …) is packed as the one integer Σ pⱼ·2⁶⁴ʲ, so a sum of packed premises is
    their sum, packed. If each entry of that is below 2⁶³ in size, adding 2⁶³ to each makes them
    the digits in base 2⁶⁴. Flipping each digit's top bit then gives the entry in two's complement.
    """

    def __init__(self, premises: Sequence[Premise], unknowns: int, tick: Tick) -> None:
        self.premises, self.unknowns, self.tick = premises, unknowns, tick
        self.digits = Struct(f"<{unknowns + 1}q")
        self.top_bits = int.from_bytes(b"\0\0\0\0\0\0\0\x80" * (unknowns + 1), "little")
        self.packed: dict[int, int] = {}
        self.longest = 0  # binary digits of an entry, in the premises met so far

    def of(self, chosen: Sequence[int], multipliers: Sequence[int]) -> Sequence[int]:
        """The multipliers must not be negative."""
        for k in set(chosen).difference(self.packed):
            self.tick()
            self.longest = max(self.longest, longest(self.premises[k]))
            self.packed[k] = self.pack(self.premises[k]) if self.longest < 64 else 0
        if self.longest + sum(multipliers).bit_length() >= 64:
            used = [self.premises[k] for k in chosen]
            return added_up(used, multipliers, self.unknowns, self.tick)
        total = sum(map(mul, multipliers, map(self.packed.__getitem__, chosen)))
        digits = (total + self.top_bits) ^ self.top_bits
        return self.digits.unpack(digits.to_bytes(self.digits.size, "little"))

    def pack(self, premise: Premise) -> int:
        digits = int.from_bytes(self.digits.pack(*premise), "little")
        return (digits ^ self.top_bits) - self.top_bits


def boxes_left(proof: Sequence[Json], box: Box, tick: Tick) -> Iterator[tuple[Json, Box]]:
    """Each leaf of a proof with its box. Together they hold every integer point of `box`."""
    pending = [box]
    for step in proof:
        tick()
        need(pending, "a proof goes on after its last case")
        box = pending.pop()
        if "variable" not in step:
            yield step, box
            continue
        variable, at = step["variable"], step["at"]
        need(variable < len(box), "a split names no unknown")
        need_room(len(pending) * len(box), 64)
        pending.append(narrowed(box, variable, at + 1, inf))
        pending.append(narrowed(box, variable, -inf, at))
    need(not pending, "a proof leaves a case open")


def lies_in_a_gap(box: Box, values: Sequence[int]) -> bool:
    """Whether the range of some weight holds none of these sorted values."""
    return any(bisect_left(values, low) >= bisect_right(values, high) for low, high in box[:-1])


def check_no_solution(
    proof: Sequence[Json],
    premises: Sequence[Premise],
    box: Box,
    budget: Budget,
    tick: Tick,
    apart_from: Collection[tuple[int, ...]] = (),
    values: Sequence[int] = (),
) -> None:
    """No integer point of the region meets all the premises, apart from the points listed.

    With `values`, which are sorted, every unknown but the last must be one of them.
    """
    sums = PremiseSums(premises, len(box), tick)
    for leaf, part in boxes_left(proof, box, tick):
        chosen, multipliers = leaf["premises"], leaf["multipliers"]
        need(len(multipliers) == len(chosen), "a leaf does not have a multiplier for each premise")
        need(len(set(chosen)) == len(chosen), "a leaf names a premise twice")
        named = not chosen or (min(chosen) >= 0 and max(chosen) < len(premises))
        need(named, "a leaf names no premise")
        need(min(multipliers, default=0) >= 0, "a premise's multiplier is negative")
        need_room(len(box), longest(multipliers))
        if apart_from:
            lows, highs = zip(*part, strict=True)
            if lows == highs and lows in apart_from:
                continue
        if values and lies_in_a_gap(part, values):
            continue
        *coefficients, least = sums.of(chosen, multipliers)
        need(highest(coefficients, part, budget, tick) < least, "a case is not ruled out")
