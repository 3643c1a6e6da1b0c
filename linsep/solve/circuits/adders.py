"""Circuits that count their inputs with adders, whose diagrams are often far too large.

The inputs form the column of weight 1. An adder takes two or three signals out of a column, puts
their sum back, and puts their carry into the column of twice the weight. In the end the count is
held by a few signals, and the output is a vote of those. Synthesis blurs the adders, so they are
recognised by their values on random rows, and then proved in small windows.
"""

import random
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import xor
from typing import Any

from linsep.model.answers import Decision, Unit
from linsep.model.functions import TRUE, Circuit, Gate
from linsep.model.simulate import gate_value, literal_value, node_values, simulate
from linsep.runtime.limits import tick
from linsep.solve.circuits.windows import leaves_that_prove

_MAX_INPUTS = 5_000  # every pair in a column is tried
_MAX_GATES = 200_000
_ADDER_LEAVES = 12
_LAST_LEAVES = 20
_BLOCKS, _BLOCK_ROWS = 32, 256
_EVERYWHERE = (1 << _BLOCKS * _BLOCK_ROWS) - 1


def counted_vote(circuit: Circuit, order: Sequence[int]) -> Decision | None:
    """Equal weights for the inputs in `order`, with the adders that prove them."""
    if circuit.care != TRUE or len(order) > _MAX_INPUTS or len(circuit.gates) > _MAX_GATES:
        return None
    found = _quota(circuit, order)
    if found is None:
        return None
    quota, negated = found
    adders = _Adders(circuit, order)
    inputs = tuple(2 * (i + 1) for i in order)
    if not adders.seems(circuit.output ^ negated, _vote(inputs, quota)):
        return None
    proof = adders.proof(inputs, quota, circuit.output ^ negated)
    if proof is None:
        return None
    weights = [0] * len(circuit.inputs)
    for i in order:
        weights[i] = -1 if negated else 1
    unit = Unit(tuple(weights), quota - 1 if negated else -quota)
    return Decision(unit, "adders", tuple(order), proof)


def _vote(literals: tuple[int, ...], quota: int) -> Gate:
    return Gate("atleast", literals, (1,) * len(literals), quota)


def _quota(circuit: Circuit, order: Sequence[int]) -> tuple[int, int] | None:
    """Where the output changes as the inputs go on in turn, and its first value; if just once."""
    everywhere, masks = (2 << len(order)) - 1, [0] * len(circuit.inputs)
    for k, i in enumerate(order, 1):
        masks[i] = everywhere >> k << k
    true, false = simulate(circuit, masks, everywhere)
    before = true if true & 1 else false
    if before == everywhere or before & (before + 1):
        return None
    return before.bit_length(), true & 1


def _random_rows(n: int, order: Sequence[int]) -> list[int]:
    """Rows in which neighbouring inputs lean the same way, so that high bits of sums change too."""
    rng, masks = random.Random(0), [0] * n
    for block in range(_BLOCKS):
        tick()
        run = max(1, len(order) >> block % 8)
        for k, i in enumerate(order):
            if k % run == 0:
                sixteenths = rng.randrange(1, 16)
            rows = 0
            for place in range(4):
                fair = rng.getrandbits(_BLOCK_ROWS)
                rows = rows | fair if sixteenths >> place & 1 else rows & fair
            masks[i] |= rows << block * _BLOCK_ROWS
    # In row 0 every input is 0, and so is every sum and carry.
    return [rows & ~1 for rows in masks]


def _digest(rows: int) -> int:
    """A short key, such that the key of a ^ b is the ^ of the keys."""
    width = _BLOCKS * _BLOCK_ROWS
    while width > 64:
        width //= 2
        rows = rows >> width ^ rows & (1 << width) - 1
    return rows


class _Adders:
    def __init__(self, circuit: Circuit, order: Sequence[int]) -> None:
        n = len(circuit.inputs)
        self._gates = dict(enumerate(circuit.gates, n + 1))
        self._values = node_values(circuit, _random_rows(n, order), _EVERYWHERE)
        self._own_nodes = len(self._values)
        self._alike: dict[int, list[int]] = {}  # literals by their digest
        for node, rows in enumerate(self._values):
            literal = 2 * node + (rows & 1)
            self._alike.setdefault(self._key(literal), []).append(literal)
        self._counted = {i + 1 for i in order}  # nodes that have stood in a column
        self._steps: list[dict[str, Any]] = []
        self._failed: set[tuple[int, ...]] = set()

    def _key(self, literal: int) -> int:
        return _digest(literal_value(self._values, literal, _EVERYWHERE))

    def _rows(self, gate: Gate) -> int:
        return gate_value(gate, self._values, _EVERYWHERE)

    def seems(self, literal: int, gate: Gate) -> bool:
        return literal_value(self._values, literal, _EVERYWHERE) == self._rows(gate)

    def proof(self, inputs: Sequence[int], quota: int, output: int) -> dict[str, Any] | None:
        left: list[tuple[int, int]] = []  # literals with their weights
        column, weight = list(inputs), 1
        while column:
            kept, column = self._reduce(column)
            left += [(literal, weight) for literal in kept]
            if len(left) > _LAST_LEAVES:
                return None
            weight *= 2
        literals, weights = zip(*left, strict=True)
        fact = output, Gate("atleast", literals, weights, quota)
        leaves = leaves_that_prove([fact], self._gates, self._counted, _LAST_LEAVES)
        if leaves is None:
            return None
        added = [self._gates[node] for node in range(self._own_nodes, len(self._values))]
        gates = [
            {"kind": gate.kind, "of": gate.operands, "weights": gate.weights, "quota": gate.quota}
            for gate in added
        ]
        return {"gates": gates, "steps": self._steps, "leaves": leaves}

    def _reduce(self, literals: list[int]) -> tuple[list[int], list[int]]:
        """What is left of a column when no adder fits any more, and the carries."""
        column = [(literal, self._key(literal)) for literal in literals]
        carries: list[int] = []
        while True:
            pairs = self._pairs(column)
            # Half an adder is tried only where no whole one fits, since each whole one holds it.
            for candidates in (self._triples(pairs, column), *self._halves(pairs, column)):
                if taken := self._take(candidates, column, carries):
                    column = taken
                    break
            else:
                return [literal for literal, _ in column], carries

    def _pairs(self, column: list[tuple[int, int]]) -> list[tuple[int, ...]]:
        """Places of two signals whose sum some node seems to hold, earliest node first."""
        found = []
        for j, (_, key) in enumerate(column):
            tick()
            for i in range(j):
                if alike := self._alike.get(key ^ column[i][1]):
                    found.append((alike[0], i, j))
        return [(i, j) for _, i, j in sorted(found)]

    def _triples(
        self, pairs: list[tuple[int, ...]], column: list[tuple[int, int]]
    ) -> Iterator[tuple[int, ...]]:
        for i, j in pairs:
            both = column[i][1] ^ column[j][1]
            for k, (_, key) in enumerate(column):
                if both ^ key in self._alike and k not in (i, j) and self._carries(column, i, j, k):
                    yield i, j, k
        if len(column) <= _LAST_LEAVES and not pairs:
            yield from combinations(range(len(column)), 3)

    def _halves(
        self, pairs: list[tuple[int, ...]], column: list[tuple[int, int]]
    ) -> tuple[Iterator[tuple[int, ...]], ...]:
        """The pairs whose carry the circuit computes; and failing those, all."""
        return (pair for pair in pairs if self._carries(column, *pair)), iter(pairs)

    def _carries(self, column: list[tuple[int, int]], *places: int) -> bool:
        return bool(self._candidates(_vote(tuple(column[k][0] for k in places), 2)))

    def _candidates(self, gate: Gate) -> list[int]:
        return self._alike.get(_digest(self._rows(gate)), [])[:4]

    def _take(
        self,
        candidates: Iterator[tuple[int, ...]],
        column: list[tuple[int, int]],
        carries: list[int],
    ) -> list[tuple[int, int]]:
        """The column after each candidate that is an adder has acted, or nothing if none is."""
        used: set[int] = set()
        sums = []
        for places in candidates:
            tick()
            if used.isdisjoint(places) and (step := self._adder([column[k][0] for k in places])):
                used.update(places)
                sums.append((step["sum"], reduce(xor, (column[k][1] for k in places))))
                if step["carry"]:
                    carries.append(step["carry"])
        return [entry for k, entry in enumerate(column) if k not in used] + sums if used else []

    def _adder(self, literals: list[int]) -> dict[str, Any] | None:
        addends = tuple(sorted(literals))
        odd, two = Gate("xor", addends), _vote(addends, 2)
        total = None if addends in self._failed else self._proved(odd)
        if total is None:
            self._failed.add(addends)
            return None
        carry = self._proved(two)
        if carry is None:
            carry = 2 * len(self._values)
            self._gates[carry >> 1] = two
            self._values.append(self._rows(two))
        leaves = self._leaves((total, odd), (carry, two))
        if leaves is None:
            self._failed.add(addends)
            return None
        self._counted |= {total >> 1, carry >> 1}
        self._steps.append({"of": list(addends), "sum": total, "carry": carry, "leaves": leaves})
        return self._steps[-1]

    def _proved(self, gate: Gate) -> int | None:
        """A literal of the circuit that equals this gate."""
        for literal in self._candidates(gate):
            if self.seems(literal, gate) and self._leaves((literal, gate)) is not None:
                return literal
        return None

    def _leaves(self, *facts: tuple[int, Gate]) -> list[int] | None:
        return leaves_that_prove(facts, self._gates, self._counted, _ADDER_LEAVES)
