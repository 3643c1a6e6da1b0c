"""A circuit as an SMT formula (Tseitin encoding) over the counts of its interchangeable inputs.

Z3 then serves as a separation oracle, finds four-row cores, and compares circuits by a miter.
"""

from collections.abc import Sequence

import numpy as np

from linsep.errors import Undecided
from linsep.inequalities import smt_int
from linsep.model.answers import Core
from linsep.model.functions import Circuit, Gate
from linsep.runtime.limits import share_of_time, time_limit
from linsep.solve.backends.z3 import Session, smt_sum
from linsep.solve.circuits.structure import interchangeable, is_rule, trade
from linsep.solve.grouping import Grouping
from linsep.solve.row_generation import RowBlock

_FOUR_ROW_SECONDS = 20  # a shorter core is only a convenience


class _CountedRow:
    """One unknown row, with terms for its counts, and for its being a false or a true row."""

    def __init__(self, session: Session, circuit: Circuit, grouping: Grouping, name: str) -> None:
        self._name, self._n, self._groups = name, grouping.n, grouping.groups
        self._group_of = {group[0] + 1: g for g, group in enumerate(grouping.groups)}
        self.variables = [f"{name}c{g}" for g in range(len(grouping.groups))]
        self.counts = []
        for variable, group in zip(self.variables, grouping.groups, strict=True):
            session.declare([variable], "Int" if len(group) > 1 else "Bool")
            self.counts.append(variable if len(group) > 1 else f"(ite {variable} 1 0)")
            if len(group) > 1:
                session.require([f"(<= 0 {variable} {len(group)})"])
        gates = [f"{name}g{k}" for k in range(len(circuit.gates))]
        session.declare(gates, "Bool")
        pairs = zip(gates, circuit.gates, strict=True)
        session.require(f"(= {variable} {self._gate(gate)})" for variable, gate in pairs)
        output, care = self._all(circuit.output), self._all(circuit.care)
        self.has_output = f"(and {care} (not {output}))", f"(and {care} {output})"

    def _size(self, literal: int) -> int:
        """How many inputs a literal stands for: its whole group, or none if it is not the first."""
        if not 0 < literal >> 1 <= self._n:
            return 1
        g = self._group_of.get(literal >> 1)
        return 0 if g is None else len(self._groups[g])

    def _count(self, literal: int) -> str:
        if (size := self._size(literal)) == 1:
            return f"(ite {self._all(literal)} 1 0)"
        count = self.variables[self._group_of[literal >> 1]]
        return f"(- {size} {count})" if literal & 1 else count

    def _all(self, literal: int) -> str:
        node = literal >> 1
        if (size := self._size(literal)) > 1:
            return f"(= {self._count(literal)} {size})"
        if node > self._n:
            term = f"{self._name}g{node - self._n - 1}"
        else:
            term = self.variables[self._group_of[node]] if node else "false"
        return f"(not {term})" if literal & 1 else term

    def _odd(self, literal: int) -> str:
        many = self._size(literal) > 1
        return f"(= (mod {self._count(literal)} 2) 1)" if many else self._all(literal)

    def _gate(self, gate: Gate) -> str:
        literals = [literal for literal in gate.operands if self._size(literal)]
        if gate.kind == "and":
            return f"(and true {' '.join(map(self._all, literals))})"
        if gate.kind == "xor":
            return f"(xor false {' '.join(map(self._odd, literals))})"
        weights = dict(zip(gate.operands, gate.weights, strict=True))
        total = smt_sum([weights[k] for k in literals], [self._count(k) for k in literals])
        return f"(>= {total} {smt_int(gate.quota)})"


class SolverRows:
    """Rows that weights get wrong, found by Z3. It serves where a diagram would be too large."""

    def __init__(self, circuit: Circuit, grouping: Grouping, reason: str) -> None:
        self._session, self._reason = Session(), reason
        self._row = _CountedRow(self._session, circuit, grouping, "x")

    def worst(self, weights: Sequence[int], bias: int) -> RowBlock:
        fires = f"(>= {smt_sum(weights, self._row.counts)} {smt_int(-bias)})"
        rows, labels = [], []
        for y, wrong in enumerate([fires, f"(not {fires})"]):
            with self._session.scope():
                self._session.require([wrong, self._row.has_output[y]])
                if self._session.satisfiable():
                    rows.append([int(v) for v in self._session.values(self._row.variables)])
                    labels.append(y)
        if not rows:
            # Only a diagram could prove these weights right, and Z3's word is no certificate.
            raise Undecided(self._reason)
        return RowBlock(np.array(rows, dtype=np.int64), np.array(labels, dtype=np.int64))


def four_rows_of_rule(circuit: Circuit) -> Core | None:
    """Two true and two false rows with equal sums, for a rule made of a few votes."""
    if not is_rule(circuit):
        return None
    grouping, session, labels = interchangeable(circuit), Session(), (1, 1, 0, 0)
    try:
        # A longer core is at hand, so this search must leave time to check it.
        with share_of_time(0.5), time_limit(_FOUR_ROW_SECONDS):
            rows = [_CountedRow(session, circuit, grouping, name) for name in "pqrs"]
            session.require(row.has_output[y] for row, y in zip(rows, labels, strict=True))
            counts = zip(*(row.counts for row in rows), strict=True)
            session.require(f"(= (+ {p} {q}) (+ {r} {s}))" for p, q, r, s in counts)
            if not session.satisfiable():
                return None
    except Undecided:
        return None
    found = [tuple(map(int, session.values(row.variables))) for row in rows]
    return trade(found, grouping)


def equivalent(first: Circuit, second: Circuit) -> bool:
    """Z3's word on whether two circuits have the same true rows and the same false rows."""
    session, grouping = Session(preprocess=True), Grouping.separate(len(first.inputs))
    a, b = _CountedRow(session, first, grouping, "p"), _CountedRow(session, second, grouping, "q")
    session.require(f"(= {p} {q})" for p, q in zip(a.variables, b.variables, strict=True))
    differences = (f"(xor {p} {q})" for p, q in zip(a.has_output, b.has_output, strict=True))
    session.require([f"(or {' '.join(differences)})"])
    return not session.satisfiable()
