"""Joined units for a wide rule, by covering the terms of a disjunctive normal form over its votes.

The rows that must be excluded are written as terms. A term that no unit excludes is split on an
input (Shannon expansion), and then terms share a unit wherever they can, first fit.
"""

import numpy as np

from linsep.model.answers import Core, Unit
from linsep.model.functions import Circuit, Gate
from linsep.questions.network.trades import strengths
from linsep.runtime.limits import tick
from linsep.solve.circuits.structure import own_weights
from linsep.solve.decide import decide_circuit

Term = frozenset[int]  # the rows on which all these literals are true

_MAX_TERMS = 256  # each may be tried against each unit


class TermCover:
    """It keeps its progress, so a step that runs out of time can be taken up again."""

    def __init__(self, circuit: Circuit, excluded: int) -> None:
        self._circuit, self._root = circuit, circuit.output ^ 1 ^ excluded
        self._excluded = excluded
        self._pending = _terms(circuit, self._root)[::-1]
        self._colours: list[tuple[list[Term], Unit]] = []
        self._decided: dict[Term, Unit | Core] = {}
        self._merged = 1  # no two colours before this one can share a unit

    @property
    def units(self) -> list[Unit]:
        """Empty while some term has no unit."""
        return [] if self._pending else [unit for _, unit in self._colours]

    def separate(self, *, split: bool) -> None:
        while self._pending:
            found = self._alone(self._pending[-1])
            if isinstance(found, Unit):
                self._colours.append(([self._pending.pop()], found))
            elif split:
                self._pending[-1:] = self._halves(self._pending[-1], found)
            else:
                return

    def _halves(self, term: Term, core: Core) -> list[Term]:
        """Split on an input in which the core's excluded rows differ, which breaks that core.

        Strong inputs are few, so the strongest is taken if that settles a half. Otherwise it is the
        weakest, whose weight can be raised with least harm.
        """
        sizes = np.abs(strengths(self._circuit))
        rows = np.array([row.x for row in core if row.y == self._excluded])
        inputs = sorted(np.flatnonzero(np.ptp(rows, axis=0)).tolist(), key=sizes.__getitem__)
        weak, strong = ([term | {2 * j + 2}, term | {2 * j + 3}] for j in (inputs[0], inputs[-1]))
        return strong if any(isinstance(self._alone(half), Unit) for half in strong) else weak

    def _alone(self, term: Term) -> Unit | Core:
        if term not in self._decided:
            self._decided[term] = self._excluding([term])
        return self._decided[term]

    def merge(self, enough: int) -> None:
        colours = self._colours
        while len(self.units) > enough and (later := self._merged) < len(colours):
            for k in range(later):
                both = colours[k][0] + colours[later][0]
                if isinstance(found := self._excluding(both), Unit):
                    colours[k] = both, found
                    del colours[later]
                    break
            else:
                self._merged += 1

    def _excluding(self, terms: list[Term]) -> Unit | Core:
        """A unit that is right on the kept rows and on those of these terms."""
        circuit = self._circuit
        if len(terms) == len(terms[0]) == 1 and (unit := self._own_unit(*terms[0])):
            return unit
        gates = list(circuit.gates)

        def all_of(*literals: int) -> int:
            gates.append(Gate("and", literals))
            return 2 * (len(circuit.inputs) + len(gates))

        outside = [all_of(*sorted(term)) ^ 1 for term in terms]
        care = all_of(circuit.care, all_of(self._root, *outside) ^ 1)
        part = Circuit(circuit.inputs, tuple(gates), circuit.output, care)
        # Only a term that stands alone is split by its core.
        found = decide_circuit(part, shorten=len(terms) == 1).certificate
        assert isinstance(found, Unit | Core)
        return found

    def _own_unit(self, literal: int) -> Unit | None:
        """A term that is one input, or one vote over inputs, is its own unit."""
        n, node = len(self._circuit.inputs), literal >> 1
        gate = self._circuit.gates[node - n - 1] if node > n else Gate("and", (2 * node,))
        if not all(0 < operand >> 1 <= n for operand in gate.operands):
            return None
        negated = (literal & 1) == self._excluded
        return own_weights(Circuit(self._circuit.inputs, (gate,), 2 * (n + 1) + negated))


def _terms(circuit: Circuit, root: int) -> list[Term]:
    """With no term inside another. A gate stays whole if it is one vote, or has too many terms."""
    n, known = len(circuit.inputs), dict[int, list[Term]]()
    for node, gate in enumerate(circuit.gates, n + 1):
        tick()
        if gate.kind != "and" or max(gate.operands, default=0) >> 1 <= n:
            continue
        true: list[Term] = [frozenset()]
        false: list[Term] = []
        for literal in gate.operands:
            false += known.get(literal ^ 1, [frozenset([literal ^ 1])])
            factors = known.get(literal, [frozenset([literal])])
            if len(true) <= _MAX_TERMS:
                true = [term | factor for term in true for factor in factors]
        for literal, terms in ((2 * node, true), (2 * node + 1, false)):
            if len(terms) <= _MAX_TERMS:
                known[literal] = [t for t in dict.fromkeys(terms) if not any(s < t for s in terms)]
    return known.get(root, [frozenset([root])])
