"""Networks as values: the certificate with the proof of its bound, and the search's own `Layers`.

The search works on the function's distinct rows, under the convention `ge`. `ReducedRows` is the
presolve that gives those rows, and the way back to the user's function.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from linsep.inequalities import fires, from_ge, is_strict
from linsep.kernel import Json
from linsep.kernel.hidden_units import EXCLUDED_LABEL
from linsep.kernel.sample import EITHER
from linsep.model import bits
from linsep.model.answers import GE, Convention, Core, LocatedRow, Unit
from linsep.model.arrays import Array
from linsep.model.circuits import tabulate
from linsep.model.codec import ALWAYS, NOT_STORED, Stored, first_keys, from_json, unit_from_json
from linsep.model.functions import Circuit, Function, Row, Sample, Table, widened
from linsep.model.proofs import ListedCore
from linsep.model.rows import as_bits, bipolar_unit, has_signed_outputs, is_bipolar
from linsep.runtime.limits import MAX_TABLE_INPUTS, tick
from linsep.solve.data.points import ExactPoints
from linsep.solve.listed import fit, listable, refuse_twins

Step = Annotated[tuple[int, int], Stored(keys=("from", "to"))]  # from one listed row to a later one
Combine = Literal["and", "or"]
MAX_ROWS = 1 << 12  # the search refits each unit on all rows, many times


class Lemma(NamedTuple):
    clause: tuple[int, ...]
    # Clauses by number, premises first, in the order of propagation.
    hints: Annotated[tuple[int, ...], Stored("from")]


@dataclass(frozen=True, repr=False)
class NoNetwork:
    """No network with so many hidden units gets these rows right: see kernel/hidden_units.py."""

    units: int
    rows: tuple[LocatedRow, ...]
    directions: tuple[Step, ...]
    mirrors: tuple[Step, ...]
    cores: tuple[ListedCore, ...]
    lemmas: tuple[Lemma, ...]
    within_tolerance: Annotated[bool, NOT_STORED] = False  # whether some core needs it
    decided_by: str = "z3"  # whose lemmas they are. Older proofs do not say

    @property
    def solver(self) -> str:
        return {"z3": "Z3", "cadical": "CaDiCaL"}[self.decided_by]


@first_keys("assurance", "size", "lower_bound", "skip", "layers", "within_tolerance", "bipolar")
@dataclass(frozen=True)
class Network:
    """With no hidden units, or with `skip`, the output unit also sees the inputs, after them."""

    hidden: Annotated[tuple[Unit, ...], NOT_STORED]  # these two are stored as `layers`
    output: Annotated[Unit, NOT_STORED]
    skip: Annotated[bool, ALWAYS] = False
    lower_bound: Annotated[int, ALWAYS] = 0
    proof: NoNetwork | None = None
    bipolar: bool = False  # whether a hidden unit that does not fire gives −1, in place of 0
    has_core: Annotated[bool, NOT_STORED] = True  # whether the verdict is not separable
    within_tolerance: bool = False  # whether that core or the proof needs it

    @property
    def proved_bound(self) -> int:
        """Only an answer stored without a proof can state a `lower_bound` above this."""
        if self.proof:
            return self.proof.units + 1
        return core_bound(self.skip) if self.has_core else 0

    @property
    def assurance(self) -> str:
        return "checked" if self.lower_bound <= self.proved_bound else "solver"

    @property
    def size(self) -> Annotated[int, Stored("hidden")]:
        return len(self.hidden)

    @property
    def layers(self) -> tuple[tuple[Unit, ...], ...]:
        return (self.hidden, (self.output,)) if self.hidden else ((self.output,),)


class ColourBranch(NamedTuple):
    row: int
    cases: tuple[int | None, ...]  # for each unit, the core that rules it out, or a later branch


@dataclass(frozen=True, repr=False)
class NoColouring:
    """So many joined units do not get these rows right: see kernel/hidden_units.py."""

    units: int
    rows: tuple[LocatedRow, ...]
    cores: tuple[ListedCore, ...]
    branches: tuple[ColourBranch, ...]
    within_tolerance: Annotated[bool, NOT_STORED] = False  # whether some core needs it


@first_keys("assurance", "combine", "joined", "lower_bound", "layers", "within_tolerance")
@dataclass(frozen=True)
class Combination(Network):
    """Its output is the AND or the OR of the hidden units. Without those it is only a bound."""

    combine: Annotated[Combine, ALWAYS] = "and"
    colouring: NoColouring | None = None
    enclosed: Core | None = None  # a core with one excluded row, so there is no such network

    @property
    def proved_bound(self) -> int:
        if self.colouring:
            return self.colouring.units + 1
        return 2 if self.has_core else 1

    @property
    def joined(self) -> Annotated[int | None, Stored("hidden")]:
        return len(self.hidden) or None

    @property
    def layers(self) -> tuple[tuple[Unit, ...], ...]:
        return super().layers if self.hidden else ()

    @property
    def excluded(self) -> int:
        """The label of the rows on which a single unit settles the output."""
        return EXCLUDED_LABEL[self.combine]


def core_bound(skip: bool) -> int:
    """The hidden units that any function with a core needs."""
    return 1 if skip else 2


def network_from_json(document: Json) -> Network:
    units = [unit_from_json(unit) for layer in document["layers"] for unit in layer]
    *hidden, output = units or [Unit((), 0)]
    has_core = document["verdict"] == "not-separable"
    kind = Combination if "combine" in document else Network
    return from_json(kind, document, hidden=tuple(hidden), output=output, has_core=has_core)


class Layers(NamedTuple):
    hidden: list[Unit]
    output: Unit


def outputs(points: ExactPoints, unit: Unit) -> Array:
    """`EITHER` where the unit has both within the row's tolerance."""
    fired = fires(points.scores(unit.weights, unit.bias), GE).astype(np.int64)
    if points.tolerance:
        worst = replace(points, y=fired).worst_sums(unit.weights)
        worst = worst + unit.bias * score_denominator(points)
        fired[fires(worst, GE) != fired] = EITHER
    return fired


def score_denominator(points: ExactPoints) -> int:
    """It clears the fractions from an integer unit's scores, on the rows and their boxes."""
    return points.one * points.fineness


def refitted(points: ExactPoints, unit: Unit) -> Unit | None:
    """Small weights that give the whole of each row's box what this unit gives the row."""
    found = fit(replace(points, y=outputs(replace(points, tolerance=None), unit)))
    return found if isinstance(found, Unit) else None


def _hidden_values(points: ExactPoints, hidden: list[Unit]) -> Array:
    return np.column_stack([outputs(points, unit) for unit in hidden])


def seen_by_output(points: ExactPoints, values: Array, *, skip: bool) -> ExactPoints:
    """The rows as the output unit sees them, given a column of values for each hidden unit."""
    if not skip:
        return replace(points, x=values, one=1, tolerance=None)
    scaled = values if points.one == 1 else values.astype(object) * points.one
    tolerance = points.tolerance and points.tolerance.after(values.shape[1])
    return replace(points, x=np.hstack([scaled, points.x]), tolerance=tolerance)


def wrong_rows(points: ExactPoints, layers: Layers, *, skip: bool) -> Array:
    values = _hidden_values(points, layers.hidden)
    wrong = outputs(seen_by_output(points, values, skip=skip), layers.output) != points.y
    return np.flatnonzero(wrong | (values == EITHER).any(axis=1))


def with_small_weights(points: ExactPoints, layers: Layers, *, skip: bool) -> Layers:
    """The same hidden values from small weights."""
    hidden = [refitted(points, unit) or unit for unit in layers.hidden]
    seen = seen_by_output(points, _hidden_values(points, hidden), skip=skip)
    return Layers(hidden, refitted(seen, layers.output) or layers.output)


class ReducedRows:
    """`points` has each row once, in dictionary order, over the inputs that matter.

    Inputs of −1 and 1 become 0 and 1, so that they get a truth table's search and small weights.
    """

    def __init__(self, function: Function, most: int = MAX_ROWS) -> None:
        self._width = len(function.inputs)
        self._kept = list(range(self._width))
        self._signed_inputs = is_bipolar(function)
        self.bipolar = self._signed_inputs and has_signed_outputs(function)
        if isinstance(function, Sample) and self._signed_inputs:
            function = as_bits(function)
        if isinstance(function, Circuit) and len(function.support()) <= MAX_TABLE_INPUTS:
            self._kept = function.support()
            function = tabulate(function, self._kept)
        if isinstance(function, Table):
            function, kept = _without_idle_inputs(function)
            self._kept = [self._kept[j] for j in kept]
        function = listable(function, "network", most)
        points = ExactPoints.of(function)
        refuse_twins(function, points, "network")
        first = {tuple(x): k for k, x in enumerate(points.x.tolist())}
        self.points = points.only([first[x] for x in sorted(first)])

    def _widened(self, values: tuple[Any, ...]) -> tuple[Any, ...]:
        return widened(values, self._kept, self._width)

    def row(self, x: Row) -> Row:
        """One of `points` as a row of the function. An input that does not matter is 0."""
        x = self._widened(x)
        return tuple(2 * bit - 1 for bit in x) if self._signed_inputs else x

    def rows(self, points: ExactPoints) -> tuple[LocatedRow, ...]:
        rows = [self.row(points.row(k)) for k in range(len(points))]
        return tuple(map(LocatedRow, rows, points.y.tolist()))

    def layers(self, found: Layers, convention: Convention, *, skip: bool) -> Layers:
        """The same network for the function's own inputs, under this convention."""
        count = len(found.hidden)
        hidden = [Unit(self._widened(unit.weights), unit.bias) for unit in found.hidden]
        votes, direct = found.output.weights[:count], found.output.weights[count:]
        output = Unit((*votes, *(self._widened(direct) if skip else ())), found.output.bias)
        if self.bipolar:
            return Layers([*map(bipolar_unit, hidden)], bipolar_unit(output))
        if self._signed_inputs:
            # The hidden values stay 0 and 1, so the votes double along with the score.
            signed = bipolar_unit(Unit(output.weights[count:], output.bias))
            output = Unit((*(2 * vote for vote in votes), *signed.weights), signed.bias)
            return Layers([*map(bipolar_unit, hidden)], output)
        one = score_denominator(self.points)
        hidden = [_in_convention(unit, convention, one) for unit in hidden]
        return Layers(hidden, _in_convention(output, convention, one if skip else 1))


def _in_convention(unit: Unit, convention: Convention, one: int) -> Unit:
    """The unit times `one` has whole scores, which is what a change of convention needs."""
    if not is_strict(convention):
        return unit
    return from_ge(Unit(tuple(w * one for w in unit.weights), unit.bias * one), convention)


def _without_idle_inputs(table: Table) -> tuple[Table, list[int]]:
    n, kept = len(table.inputs), []
    for j in range(n):
        tick()
        if table.depends_on(j):
            kept.append(j)
    if len(kept) == n:
        return table, kept
    order = [*(j for j in range(n) if j not in kept), *kept]
    true, false = (
        bits.permute_inputs(rows, order) & bits.all_rows(len(kept))
        for rows in (table.true, table.false)
    )
    return Table(tuple(table.inputs[j] for j in kept), true, false), kept
