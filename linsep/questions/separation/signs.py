"""Which way each coefficient runs.

One direction scores every separated row, and gives a coefficient one sign. By Farkas' lemma, either
another direction gives it the other sign, or it is a positive combination of separated rows.
"""

from collections.abc import Iterator
from functools import cached_property

from linsep.kernel.rank import Entries
from linsep.kernel.rules.separation import weighted_sum
from linsep.model.numbers import Number
from linsep.questions.separation.certificate import Status
from linsep.questions.separation.cone import Cone
from linsep.questions.separation.spaces import Span, primitive
from linsep.runtime.limits import tick
from linsep.runtime.progress import report

_SPARSE_ENTRIES = 4  # in a row, on average


class Signs:
    def __init__(self, cone: Cone, direction: Entries) -> None:
        self._cone, self._first = cone, direction
        self._directions = [direction]
        self._seen = _signs_in(direction)
        self._known: dict[frozenset[tuple[int, int]], dict[int, Number]] = {}
        self.proofs: dict[int, dict[int, Number]] = {}  # for a column with one sign, the rows
        columns = sorted(cone.space.columns)
        for done, j in enumerate(columns):
            report(f"the sign of coefficient {done + 1:,} of {len(columns):,}")
            for sign in (1, -1):
                if (j, sign) not in self._seen:
                    self._settle(j, sign)
        self.either = [j for j in columns if j not in self.proofs]

    def status(self, j: int) -> Status:
        if j in self.proofs:
            return "+inf" if self._first[j] > 0 else "-inf"
        return "either" if j in self._cone.space.columns else "finite"

    def directions_beside(self, main: Entries) -> Iterator[Entries]:
        """Those that are needed, with `main`, to show both signs wherever there are both."""
        missing = {(j, sign) for j in self.either for sign in (1, -1)} - _signs_in(main)
        for direction in reversed(self._directions):
            if shown := missing & _signs_in(direction):
                missing -= shown
                yield direction

    def _settle(self, j: int, sign: int) -> None:
        """Find a direction in which column j has this sign, or rows that rule one out."""
        wanted = primitive({k: sign * w for k, w in self._cone.space.columns[j].items()})
        key = frozenset(wanted.items())
        if key not in self._known:
            direction, core = self._by_inverse(wanted) or self._cone.direction([wanted])
            if direction is not None:
                self._directions.append(direction)
                self._seen |= _signs_in(direction)
                return
            positions = self._cone.positions
            self._known[key] = {positions[k]: m for k, m in core.items() if k < len(positions)}
        self.proofs[j] = self._known[key]

    @cached_property
    def _inverse(self) -> tuple[list[Entries], dict[int, Entries]] | None:
        """For each coordinate, the working rows that make it; and the same by row.

        The second are edges of the cone that a basis of the rows bounds. The levels of a category
        give a cone with no other rows, so that this settles all their signs at once.
        """
        rows = self._cone.rows
        if sum(map(len, rows)) > _SPARSE_ENTRIES * len(rows):
            return None
        order = sorted(range(len(rows)), key=lambda k: len(rows[k]))
        units = [{k: 1} for k in range(len(self._cone.space))]
        edges, _ = Span([rows[k] for k in order]).multipliers(units)
        made: list[Entries] = [{} for _ in units]
        for k, edge in edges.items():
            for coordinate, multiplier in edge.items():
                made[coordinate][order[k]] = multiplier
        return made, {order[k]: edge for k, edge in edges.items()}

    def _by_inverse(self, wanted: Entries) -> tuple[Entries | None, dict[int, int]] | None:
        if self._inverse is None:
            return None
        made, edges = self._inverse
        multipliers = weighted_sum(((weight, made[k]) for k, weight in wanted.items()), tick)
        gaining = [k for k, multiplier in multipliers.items() if multiplier > 0]
        if not gaining:
            return None, {k: -multiplier for k, multiplier in multipliers.items()}
        edge = self._cone.space.at(max((edges[k] for k in gaining), key=len))
        return None if self._cone.wrong_rows(edge, strictly=False) else (edge, {})


def _signs_in(direction: Entries) -> set[tuple[int, int]]:
    return {(j, 1 if weight > 0 else -1) for j, weight in direction.items()}
