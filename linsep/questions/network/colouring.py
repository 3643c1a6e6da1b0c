"""The fewest units joined by AND or OR, as hypergraph colouring by DSATUR branch and bound.

The vertices are the rows that some unit must exclude: the false rows under AND, and the true rows
under OR. Every unit must be right on all other rows, which are kept. A set of vertices may share a
colour if one unit excludes them all. Otherwise a core shows a conflict among them, which becomes an
edge. A search that fails is its own proof, in the form of kernel/colouring.py.

A set of vertices is an integer, with a bit for each.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from linsep.errors import Undecided
from linsep.kernel.diagram import run_task
from linsep.model.answers import Core, CoreRow, Unit
from linsep.model.arrays import Array, as_row_set
from linsep.model.bits import lowest, members
from linsep.questions.network.layers import outputs
from linsep.questions.network.trades import Trades
from linsep.runtime.limits import share_of_time, tick
from linsep.solve.data.points import ExactPoints, core_type
from linsep.solve.listed import fit

_TRIES = 24  # vertices that a greedy colour fails to take in, before it stops growing
_SHRUNK = 6  # a larger conflict takes too many linear programs to make minimal
_CLIQUE_STARTS = 400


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


def clique_proof(clique: Sequence[int]) -> Case:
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
