"""A network of a given size as a SAT problem, with lazy clause generation and an LRAT proof.

Z3 chooses each hidden unit's value on each row. Where no unit can take those values, a core shows
it, and the core's clauses forbid them. The clauses are the kernel's own, so when Z3 runs out of
choices, any refutation of them is a proof. CaDiCaL writes one, since Z3's lemmas come without the
hints that the checker needs. Only the cores that it uses are kept.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from linsep.errors import Undecided
from linsep.kernel import TooLarge
from linsep.kernel.hidden_units import NetworkClauses
from linsep.model.answers import LocatedRow, Unit
from linsep.model.arrays import Array
from linsep.model.codec import to_json
from linsep.model.proofs import ListedCore
from linsep.questions.network.layers import Layers, Lemma, NoNetwork, Step, seen_by_output
from linsep.runtime.limits import tick
from linsep.solve.backends.cadical import Clause, refutation
from linsep.solve.backends.z3 import SatSession
from linsep.solve.data.points import Balance, ExactPoints, NearBalance
from linsep.solve.listed import fit

_CORES_PER_UNIT = 4  # in one round, so that one model of Z3 yields several clauses


class ClauseSearch:
    """`points` must be different, and in dictionary order."""

    def __init__(self, points: ExactPoints, units: int, *, skip: bool) -> None:
        self.points, self.units, self._skip = points, units, skip
        self._directions: list[Step] = []
        self._mirrors: list[Step] = []
        self._cores: dict[ListedCore, range] = {}  # each with the numbers of its clauses
        self._near: set[ListedCore] = set()  # those that need the tolerance
        self.refuted = False

    @cached_property
    def _built(self) -> NetworkClauses:
        rows = [tuple(x) for x in self.points.x.tolist()]
        steps = _short_steps(self.points) if self.points.boolean else {}
        lines = self.points.radii.tolist() if self.points.tolerance else []
        radii = [tuple(Fraction(r, self.points.fineness) for r in line) for line in lines]
        try:
            labels = self.points.y.tolist()
            built = NetworkClauses(rows, labels, self.units, self._skip, tick, radii)
            self._directions = [step for step, count in steps.items() if count > 1]
            self._mirrors = [step for step in steps if built.reflected(*step)]
            for step in self._directions:
                built.add_direction(*step)
            for step in self._mirrors:
                built.add_mirror(*step)
        except TooLarge as error:
            raise Undecided(str(error)) from None
        return built

    def network(self) -> Layers | None:
        """A network that gets the points right, or None when there is none."""
        built, session, given = self._built, SatSession(), 0
        variables = np.array([[built.fires(j, row) for j in built.units] for row in built.rows])
        while True:
            session.add(built.clauses[given:])
            given = len(built.clauses)
            if not session.satisfiable():
                self.refuted = True
                return None
            values = np.isin(variables, list(session.true_variables())).astype(np.int64)
            hidden = [self._hidden_unit(column) for column in values.T]
            output = self._output_unit(values)
            if output and all(hidden):
                return Layers([unit for unit in hidden if unit], output)
            if len(built.clauses) == given:
                raise RuntimeError("Z3's model breaks a clause that it was given.")

    def _hidden_unit(self, column: Array) -> Unit | None:
        """A unit that takes these values. Where there is none, a few cores forbid them."""
        wanted, rows = replace(self.points, y=column), np.arange(len(column))
        for attempt in range(_CORES_PER_UNIT):
            found = fit(wanted.only(rows))
            if isinstance(found, Unit):
                return None if attempt else found
            self._forbid(_listed({int(rows[k]): m for k, m in found.items()}, column), found)
            rows = np.delete(rows, list(found)[len(self._cores) % len(found)])
        return None

    def _output_unit(self, values: Array) -> Unit | None:
        found = fit(seen_by_output(self.points, values, skip=self._skip))
        if isinstance(found, Unit):
            return found
        core, patterns = _listed(found, self.points.y), values.dot(1 << np.arange(self.units))
        self._forbid(core._replace(patterns=tuple(patterns[list(core.rows)].tolist())), found)
        return None

    def _forbid(self, core: ListedCore, balance: Balance) -> None:
        if isinstance(balance, NearBalance):
            self._near.add(core)
        if core not in self._cores:
            start = len(self._built.clauses)
            self._built.add_core(to_json(core))
            self._cores[core] = range(start, len(self._built.clauses))

    def proof(self, rows: tuple[LocatedRow, ...]) -> NoNetwork:
        """The proof that there is no network, given the points as rows of the function."""
        if not self.refuted and self.network():
            raise RuntimeError("Z3 found a network of a size that it had ruled out.")
        premises = self._built.clauses
        lemmas = lemmas_refuting(premises)
        used = used_clauses(lemmas, len(premises))
        cores: list[ListedCore] = []
        dropped: set[int] = set()
        for core, clauses in self._cores.items():
            if used.isdisjoint(clauses):
                dropped.update(clauses)
            else:
                cores.append(core)
        kept = [number for number in range(len(premises)) if number not in dropped]
        kept += range(len(premises), len(premises) + len(lemmas))
        renumbered = {old: new for new, old in enumerate(kept)}
        final = tuple(
            Lemma(clause, tuple(map(renumbered.__getitem__, hints))) for clause, hints in lemmas
        )
        steps = tuple(self._directions), tuple(self._mirrors)
        near = not self._near.isdisjoint(cores)
        return NoNetwork(self.units, rows, *steps, tuple(cores), final, near, "cadical")


def _listed(balance: Balance, sides: Array) -> ListedCore:
    rows = sorted(balance)
    return ListedCore(tuple(rows), tuple(balance[k] if sides[k] else -balance[k] for k in rows))


def _short_steps(points: ExactPoints) -> dict[Step, int]:
    """A pair of rows for each way to change one or two inputs, and how many pairs differ so.

    These steps give the signs of a unit's weights and their order by size. The mirrors that negate
    an input or swap two lie across them.
    """
    x = points.x.astype(np.int64)
    distances = x @ (1 - x).T + (1 - x) @ x.T
    pairs: dict[bytes, list[Step]] = {}
    for start, end in np.argwhere(np.triu(distances <= 2, 1)).tolist():
        pairs.setdefault((x[end] - x[start]).tobytes(), []).append((start, end))
    return {alike[0]: len(alike) for alike in pairs.values()}


def lemmas_refuting(premises: Sequence[Clause]) -> list[Lemma]:
    return [Lemma(clause, hints) for clause, hints in refutation(premises)]


def used_clauses(lemmas: Sequence[Lemma], premises: int) -> set[int]:
    """The numbers of the clauses on which the last lemma rests, itself included."""
    used = {premises + len(lemmas) - 1}
    for number in reversed(range(len(lemmas))):
        if premises + number in used:
            used.update(lemmas[number].hints)
    return used
