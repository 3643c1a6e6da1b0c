"""The fewest units joined by AND or OR, as hypergraph colouring by DSATUR branch and bound.

The vertices are the rows that some unit must exclude: the false rows under AND, and the true rows
under OR. Every unit must be right on all other rows, which are kept. A set of vertices may share a
colour if one unit excludes them all. Otherwise a core shows a conflict among them, which becomes an
edge. A search that fails is its own proof. A set of vertices is an integer, with a bit for each.

Listed rows are coloured exactly. A wide rule gets its units from its own gates (terms.py), and its
bound from colouring a sample of its extreme rows (trades.py).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from math import isqrt
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import from_ge
from linsep.kernel.diagram import run_task
from linsep.kernel.hidden_units import EXCLUDED_LABEL
from linsep.model.answers import Convention, Core, CoreRow, LocatedRow, Unit
from linsep.model.arrays import Array, as_row_set
from linsep.model.bits import lowest, members
from linsep.model.circuits import FEW_INPUTS
from linsep.model.functions import Circuit, Function, Row, Sample, Table
from linsep.model.numbers import counted
from linsep.model.proofs import ListedCore
from linsep.model.rows import bipolar_unit, has_signed_units, line_at, line_of
from linsep.questions.network.layers import (
    ColourBranch,
    Combination,
    Combine,
    Layers,
    NoColouring,
    ReducedRows,
    outputs,
)
from linsep.questions.network.terms import TermCover
from linsep.questions.network.trades import Trades, extreme_rows, with_inner_rows
from linsep.runtime.limits import grace_period, share_of_time, tick
from linsep.runtime.progress import Stage, report
from linsep.solve.data.points import ExactPoints, core_type
from linsep.solve.listed import fit

_MAX_ROWS = 1 << FEW_INPUTS  # each colour is fitted against all the kept rows
_MAX_BOUND = 256  # a clique's proof has a core for each pair
_SAMPLE_WORK = 250_000_000  # pairs of sampled rows times the rule's wires: a few seconds
_MOST_SAMPLED = 1_600  # rows, since every pair of them is tried
_CLIQUE_SAMPLED = 32  # enough for a rule that is a few separate chambers
_FIRST_SAMPLED = 256  # often enough where its votes overlap
_TRIES = 24  # vertices that a greedy colour fails to take in, before it stops growing
_SHRUNK = 6  # minimal conflicts prune more, but a larger one takes too many linear programs
_CLIQUE_STARTS = 400  # vertices, each of which costs a greedy search


def smallest_combinations(
    function: Function, convention: Convention, found: Unit | Core, combine: Combine
) -> Iterator[Combination]:
    """The best answer found in time, and then lesser ones, in case it is too large to check."""
    excluded = EXCLUDED_LABEL[combine]
    bipolar = has_signed_units(function)

    def answer(units: list[Unit], bound: int, near: bool = False) -> Combination:
        gate = Unit((1,) * len(units), -1 if excluded else -len(units))
        output = bipolar_unit(gate) if bipolar else from_ge(gate, convention)
        near |= isinstance(found, Core) and found.within_tolerance
        blank = Combination(tuple(units), output, lower_bound=bound, combine=combine)
        return replace(blank, bipolar=bipolar, has_core=bound > 1, within_tolerance=near)

    if isinstance(found, Unit):
        yield answer([found], 1)
        return
    circuit = function if isinstance(function, Circuit) else function.origin.circuit
    if circuit and not isinstance(function, Sample) and len(circuit.support()) > FEW_INPUTS:
        units, proof = _of_wide_rule(circuit, excluded)
        units = [from_ge(unit, convention) for unit in units]
    else:
        with grace_period():
            reduced = ReducedRows(function, _MAX_ROWS)
        graph, directions = _listed_conflicts(reduced.points, excluded)
        try:
            units, proof = _of_rows(graph, reduced, excluded)
        except Enclosed as enclosed:
            core = _enclosing_core(function, reduced, graph, enclosed.vertex)
            yield replace(answer([], 2, core.within_tolerance), lower_bound=0, enclosed=core)
            return
        monotone = [_monotone(unit, directions, excluded) for unit in units]
        # Only the hidden units are wanted from this.
        layers = Layers(monotone, Unit((1,) * len(units), 0))
        units = reduced.layers(layers, convention, skip=False).hidden
    for shown in (units, []):
        if proof:
            yield replace(answer(shown, proof.units + 1, proof.within_tolerance), colouring=proof)
        yield answer(shown, 2)


class _ColourBounds:
    """The fewest cuts found, and the proof about the most colours that are too few."""

    def __init__(self, graph: Conflicts, enough: int = _MAX_BOUND) -> None:
        self.graph, self._enough = graph, min(enough, _MAX_BOUND)
        self.best: list[Cut] = []
        self._least = 2  # by the verdict's core
        self._proof: Case | None = None
        self._clique: list[int] = []

    @property
    def is_open(self) -> bool:
        return self._least < self._most

    @property
    def _most(self) -> int:
        return min(len(self.best) or self._enough, self._enough)

    def greedily(self) -> None:
        with Stage("greedy cover", counted(len(self.graph.vertices), "row")) as stage:
            self.best = self.graph.greedy_cover()
            stage.outcome = counted(len(self.best), "unit")

    def from_known_units(self) -> None:
        if self.best:
            self.best = min(self.best, self.graph.known_cover(), key=len)

    def by_clique(self) -> None:
        with Stage("clique", counted(len(self.graph.vertices), "row")) as stage:
            self._clique = max(self._clique, self.graph.clique(self._most), key=len)
            stage.outcome = f"{counted(len(self._clique), 'row')} that conflict in pairs"
        if len(self._clique) > self._least:
            self._least, self._proof = len(self._clique), _clique_proof(self._clique)

    def from_below(self) -> None:
        while self.is_open:
            self._try(self._least)
            if self.is_open:
                self.by_clique()

    def from_above(self) -> None:
        while self.is_open and 0 < len(self.best) <= self._enough:
            self._try(len(self.best) - 1)

    def _try(self, count: int) -> None:
        report(f"trying {counted(count, 'unit')}; at least {self._least} are needed")
        with Stage("colouring", counted(count, "unit")) as stage:
            found = coloured(self.graph, count, self._clique)
            if isinstance(found, Case):
                self._least, self._proof, stage.outcome = count + 1, found, "too few"
            else:
                self.best, stage.outcome = found, f"enough for {len(self.graph.vertices):,} rows"

    def proof(self, located: Callable[[Row], Row]) -> NoColouring | None:
        """The cases depth first, with their rows and cores numbered as they come."""
        if self._proof is None:
            return None
        graph, points = self.graph, self.graph.points
        rows: dict[tuple[Row, int], int] = {}
        numbers: dict[int, int] = {}
        cores: list[ListedCore] = []
        branches, pending, near = [], [self._proof], False
        while pending:
            tick()
            vertex, cases, _ = pending.pop()
            pending += [case for case in reversed(cases) if isinstance(case, Case)]
            for conflict in cases:
                if isinstance(conflict, int) and conflict not in numbers:
                    numbers[conflict], core = len(cores), graph.core(conflict)
                    near |= core.within_tolerance
                    places = tuple(rows.setdefault((row.x, row.y), len(rows)) for row in core)
                    signed = tuple(row.multiplier if row.y else -row.multiplier for row in core)
                    cores.append(ListedCore(places, signed))
            k = int(graph.vertices[vertex])
            row = rows.setdefault((points.row(k), int(points.y[k])), len(rows))
            ends = tuple(numbers[case] if isinstance(case, int) else None for case in cases)
            branches.append(ColourBranch(row, ends))
        listed = tuple(LocatedRow(located(x), y) for x, y in rows)
        return NoColouring(self._least - 1, listed, tuple(cores), tuple(branches), near)


def _add_trades(graph: Conflicts, trades: Trades, share: float) -> None:
    size = counted(len(graph.vertices), "row")
    with suppress(Undecided), share_of_time(share), Stage("trades", size) as stage:
        graph.add_trades(trades)
        stage.outcome = counted(sum(map(int.bit_count, graph.neighbours)) // 2, "pair")


# Listed rows.


def _listed_conflicts(points: ExactPoints, excluded: int) -> tuple[Conflicts, list[int]]:
    """The hypergraph, and each input's direction, which is 0 unless a whole table is unate in it.

    It is 1 if raising the input leaves every kept row kept, and −1 if lowering it does. A row that
    stays excluded when moved that way is no vertex, since the moved row's unit excludes it too.
    """
    n, kept = points.x.shape[1], points.y != excluded
    extreme, directions = ~kept, [0] * n
    if points.boolean and len(points) == 1 << n:
        for j in range(n):
            low = np.flatnonzero(points.x[:, j] == 0)
            high = low + (1 << n - 1 - j)
            for direction, start, end in ((1, low, high), (-1, high, low)):
                if not directions[j] and (kept[start] <= kept[end]).all():
                    directions[j] = direction
                    extreme[start] &= kept[end]
    return Conflicts(points, np.flatnonzero(extreme), np.flatnonzero(kept)), directions


def _monotone(unit: Unit, directions: list[int], excluded: int) -> Unit:
    """An input whose weight opposes its direction is held at that direction's end."""
    weights, bias = list(unit.weights), unit.bias
    for j, direction in enumerate(directions):
        if weights[j] * direction * (-1) ** excluded < 0:
            bias += weights[j] * (direction > 0)
            weights[j] = 0
    return Unit(tuple(weights), bias)


def _of_rows(
    graph: Conflicts, reduced: ReducedRows, excluded: int
) -> tuple[list[Unit], NoColouring | None]:
    if graph.points.boolean and graph.points.x.shape[1] <= FEW_INPUTS:
        _add_trades(graph, Trades.of_points(graph.points, excluded), 0.25)
    bounds = _ColourBounds(graph)
    schedule = [
        (bounds.by_clique, 0.5),
        (bounds.from_below, 0.25),
        (bounds.from_above, 0.5),
        (bounds.from_known_units, 0.2),
        (bounds.from_below, 0.8),
    ]
    with suppress(Undecided), share_of_time(0.7):
        bounds.greedily()
    for step, share in schedule:
        if bounds.is_open:
            with suppress(Undecided), share_of_time(share):
                step()
    with grace_period():
        return [cut.unit for cut in bounds.best], bounds.proof(reduced.row)


def _enclosing_core(
    function: Function, reduced: ReducedRows, graph: Conflicts, vertex: int
) -> Core:
    core, points = graph.core(1 << vertex), graph.points
    numbers = {points.row(k): number for k, number in enumerate(points.numbers.tolist())}

    def line(x: Row) -> int | None:
        if isinstance(function, Sample):
            return line_at(function, numbers[x])
        return line_of(function, reduced.row(x)) if isinstance(function, Table) else None

    return type(core)(row._replace(x=reduced.row(row.x), line=line(row.x)) for row in core)


# Wide rules.


def _of_wide_rule(circuit: Circuit, excluded: int) -> tuple[list[Unit], NoColouring | None]:
    """Each bound comes before the dearer construction that it may make needless."""
    cover, proofs = TermCover(circuit, excluded), list[NoColouring]()

    def bound() -> int:
        return proofs[-1].units + 1 if proofs else 2

    def is_open() -> bool:
        return not 0 < len(cover.units) <= bound()

    def construct(share: float, enough: int, *, split: bool = False) -> None:
        size = counted(len(circuit.gates), "gate")
        with suppress(Undecided), share_of_time(share), Stage("construction", size) as stage:
            cover.separate(split=split)
            cover.merge(enough)
            stage.outcome = counted(len(cover.units), "unit") if cover.units else "no network"

    def sample(share: float, count: int, *, colour: bool = True) -> None:
        enough = len(cover.units) or _MAX_BOUND
        with suppress(Undecided), share_of_time(share):
            proof = _bound_from_sample(circuit, excluded, enough, count, colour=colour)
            if proof and proof.units >= bound():
                proofs.append(proof)

    wires = sum(len(gate.operands) for gate in circuit.gates)
    most = max(8, min(_MOST_SAMPLED, isqrt(_SAMPLE_WORK // wires)))
    construct(0.3, _MAX_BOUND)
    if cover.units and is_open():
        sample(0.1, min(most, _CLIQUE_SAMPLED), colour=False)
    if cover.units and is_open():
        construct(0.3, bound())
    if is_open() and most > _FIRST_SAMPLED:  # the work grows with the square of the sample
        sample(0.1, _FIRST_SAMPLED)
    if is_open():
        sample(1, most)
    if is_open():
        construct(0.9, bound(), split=True)
    return cover.units, proofs[-1] if proofs else None


def _bound_from_sample(
    circuit: Circuit, excluded: int, enough: int, count: int, *, colour: bool
) -> NoColouring | None:
    """Units that exclude the whole sample end this search, but need not compute the rule.

    Without `colour` it seeks only a clique, for which no kept rows are needed.
    """
    with Stage("extreme rows", counted(len(circuit.inputs), "input")) as stage:
        vertices = extreme_rows(circuit, excluded, count)
        kept = extreme_rows(circuit, 1 - excluded, count) if colour else vertices[:0]
        stage.outcome = counted(len(vertices) + len(kept), "row")
    if not len(vertices):
        return None
    if len(kept):
        kept = with_inner_rows(circuit, 1 - excluded, kept)
    y = np.repeat([excluded, 1 - excluded], [len(vertices), len(kept)])
    points = ExactPoints(np.vstack([vertices, kept]), y, 1, np.arange(len(y)))
    bounds = _ColourBounds(Conflicts(points, *np.split(points.numbers, [len(vertices)])), enough)
    _add_trades(bounds.graph, Trades.of_circuit(circuit, excluded), 0.7)
    bounds.by_clique()
    if len(kept):
        with suppress(Undecided), share_of_time(0.5):
            bounds.from_below()
    with grace_period():
        return bounds.proof(lambda x: x)


# The hypergraph, and its colouring.


class Cut(NamedTuple):
    unit: Unit
    excluded: int


class Case(NamedTuple):
    """A vertex, and for each colour that it could take, a conflict or a further split."""

    vertex: int
    cases: list[int | Case]
    used: int  # the vertices of all the conflicts below


class Enclosed(Exception):
    """A vertex lies in the convex hull of the kept rows, so no unit excludes it."""

    def __init__(self, vertex: int) -> None:
        self.vertex = vertex


class Conflicts:
    """The hypergraph, as far as it is known. `vertices` and `kept` are positions in `points`."""

    def __init__(self, points: ExactPoints, vertices: Array, kept: Array) -> None:
        self.points, self.vertices, self._kept = points, vertices, kept
        self._rows = points.only(vertices)
        self.everything = (1 << len(vertices)) - 1
        self.neighbours = [0] * len(vertices)  # by the conflicts of two
        self.failures = [0] * len(vertices)  # how often each has been in a conflict
        self.cuts: list[Cut] = []
        self._trades: Trades | None = None
        self._cores: dict[int, Core] = {}
        self._holding: defaultdict[int, list[int]] = defaultdict(list)  # each vertex's conflicts
        self._excluding: defaultdict[int, list[Cut]] = defaultdict(list)

    def add_trades(self, trades: Trades) -> None:
        self._trades, x = trades, self._rows.x
        for vertex in range(1, len(x)):
            tick()
            partners = trades.partners(x[vertex], x[:vertex])
            self.neighbours[vertex] |= as_row_set(partners)
            for other in np.flatnonzero(partners).tolist():
                self.neighbours[other] |= 1 << vertex

    def core(self, conflict: int) -> Core:
        """In the points' own inputs."""
        if conflict in self._cores:
            return self._cores[conflict]
        assert self._trades
        first, second = members(conflict)
        return self._trades.core(self._rows.x[second], self._rows.x[first])

    def joined(self, colour: int, vertex: int) -> Cut | int:
        """A unit that excludes this vertex and those of the colour; or a conflict among them."""
        wanted = colour | 1 << vertex
        if clash := self.neighbours[vertex] & colour:
            return clash & -clash | 1 << vertex
        for conflict in self._holding[vertex]:
            if conflict & wanted == conflict:
                return conflict
        found = self._separate(wanted, vertex)
        if isinstance(found, Cut):
            return found
        if found.bit_count() <= _SHRUNK:
            for other in members(found & colour):
                if found >> other & 1 and found != 1 << other:
                    smaller = self._separate(found ^ 1 << other, vertex)
                    found = found if isinstance(smaller, Cut) else smaller
        self._learn(found)
        return found

    def _separate(self, wanted: int, vertex: int) -> Cut | int:
        for cut in reversed(self._excluding[vertex]):
            if cut.excluded & wanted == wanted:
                return cut
        chosen = list(members(wanted))
        rows = self.points.only(np.concatenate([self.vertices[chosen], self._kept]))
        found = fit(rows)
        if isinstance(found, Unit):
            excluded = outputs(self._rows, found) == self._rows.y
            self.cuts.append(cut := Cut(found, as_row_set(excluded)))
            for other in np.flatnonzero(excluded).tolist():
                self._excluding[other].append(cut)
            return cut
        conflict = sum(1 << chosen[k] for k in found if k < len(chosen))
        self._cores[conflict] = core_type(found)(
            CoreRow(rows.row(k), int(rows.y[k]), multiplier) for k, multiplier in found.items()
        )
        if conflict.bit_count() == 1:
            raise Enclosed(lowest(conflict))
        return conflict

    def _learn(self, conflict: int) -> None:
        for vertex in members(conflict):
            if conflict.bit_count() == 2:
                self.neighbours[vertex] |= conflict ^ 1 << vertex
            else:
                self._holding[vertex].append(conflict)

    def greedy_cover(self) -> list[Cut]:
        """Each colour takes in the nearest vertices that it can, for as long as there is time."""
        left, cuts = self.everything, []
        x, _ = self._rows.standardised()

        def alone(vertex: int) -> Cut:
            cut = self.joined(0, vertex)
            assert isinstance(cut, Cut)
            return cut

        with suppress(Undecided), share_of_time(0.5):
            while left:
                seed = max(members(left), key=lambda v: (self.neighbours[v] & left).bit_count())
                others = np.array(list(members(left & ~self.neighbours[seed])))
                nearest = np.argsort(np.abs(x[others] - x[seed]).sum(axis=1), kind="stable")
                cuts.append(self._grown(alone(seed), left, others[nearest].tolist()))
                left &= ~cuts[-1].excluded
        while left:
            tick()
            cuts.append(alone(lowest(left)))
            left &= ~cuts[-1].excluded
        return _irredundant(cuts)

    def _grown(self, cut: Cut, left: int, candidates: list[int]) -> Cut:
        failures = 0
        for vertex in candidates:
            colour = cut.excluded & left
            if not (colour >> vertex & 1 or self.neighbours[vertex] & colour):
                found = self.joined(colour, vertex)
                if isinstance(found, Cut):
                    cut = found
                elif (failures := failures + 1) == _TRIES:
                    break
        return cut

    def known_cover(self) -> list[Cut]:
        """Greedy set cover from all the units seen so far, which must exclude every vertex."""
        left, cuts = self.everything, []
        while left:
            tick()
            cuts.append(max(self.cuts, key=lambda cut: (cut.excluded & left).bit_count()))
            left &= ~cuts[-1].excluded
        return _irredundant(cuts)

    def clique(self, enough: int) -> list[int]:
        """Vertices that conflict in pairs, found greedily from those with most neighbours."""
        neighbours, best = self.neighbours, [0]
        starts = sorted(range(len(neighbours)), key=lambda v: -neighbours[v].bit_count())
        with suppress(Undecided), share_of_time(0.25):
            for start in starts[:_CLIQUE_STARTS]:
                found, common = [start], neighbours[start]
                while common and len(best) < len(found) + common.bit_count():
                    tick()
                    found.append(
                        max(members(common), key=lambda v: (neighbours[v] & common).bit_count())
                    )
                    common &= neighbours[found[-1]]
                    best = max(best, found, key=len)
                    if len(best) >= enough:
                        return best
        return best


def _irredundant(cuts: list[Cut]) -> list[Cut]:
    earlier, later, needed = [0], 0, []
    for cut in cuts:
        earlier.append(earlier[-1] | cut.excluded)
    for cut, before in zip(reversed(cuts), reversed(earlier[:-1]), strict=True):
        if cut.excluded & ~(before | later):
            needed.append(cut)
            later |= cut.excluded
    return needed[::-1]


def _clique_proof(clique: Sequence[int]) -> Case:
    """Each vertex needs a colour of its own, so one colour fewer is too few."""
    onward: list[int | Case] = []
    for k in reversed(range(len(clique))):
        pairs: list[int | Case] = [1 << clique[k] | 1 << earlier for earlier in clique[:k]]
        proof = Case(clique[k], pairs + onward, 0)
        onward = [proof]
    return proof


class _Colour(NamedTuple):
    vertices: int
    barred: int  # their neighbours
    cut: Cut


def coloured(graph: Conflicts, count: int, clique: Sequence[int]) -> list[Cut] | Case:
    """At most `count` units that exclude every vertex, or the proof that there are none.

    The clique is coloured first. After that comes the vertex that no unit so far excludes and that
    has fewest colours left (Brélaz), with ties going to the one that has failed most often.
    """

    def split(colours: tuple[_Colour, ...]) -> Generator[Any, Any, list[Cut] | Case]:
        tick()
        left = graph.everything & ~reduce(or_, (colour.cut.excluded for colour in colours), 0)
        if not left:
            return _irredundant([colour.cut for colour in colours])
        if len(colours) < len(clique):
            vertex = clique[len(colours)]
        else:
            vertex = max(members(_most_barred(left, colours)), key=graph.failures.__getitem__)
        cases: list[int | Case] = []
        used = 0
        for k in range(min(len(colours) + 1, count)):
            vertices, barred = colours[k][:2] if k < len(colours) else (0, 0)
            found = graph.joined(vertices, vertex)
            if isinstance(found, Cut):
                grown = _Colour(vertices | 1 << vertex, barred | graph.neighbours[vertex], found)
                below = yield split((*colours[:k], grown, *colours[k + 1 :]))
                # Backjumping. A vertex that opened a colour stays, as the cases below count on it.
                if isinstance(below, list) or (vertices and not below.used >> vertex & 1):
                    return below  # type: ignore[no-any-return]
                cases.append(below)
                used |= below.used
            else:
                cases.append(found)
                used |= found
        graph.failures[vertex] += 1
        return Case(vertex, cases, used)

    outcome: list[Cut] | Case = run_task(split(()))
    return outcome


def _most_barred(vertices: int, colours: Sequence[_Colour]) -> int:
    at_least = [vertices]  # those that are barred from 0, 1, 2, … colours or more
    for colour in colours:
        more = [fewer & colour.barred for fewer in at_least]
        at_least = [vertices, *filter(None, map(or_, [*at_least[1:], 0], more))]
    return at_least[-1]
