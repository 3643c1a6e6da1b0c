"""A 2-trade (two true and two false rows with equal sums) by integer programming, with no diagram.

Each vote is a big-M constraint. HiGHS works in floating point, so its rows are simulated exactly.
"""

from collections import Counter
from contextlib import suppress
from math import inf

from linsep.model.answers import Core
from linsep.model.circuits import simulate
from linsep.model.functions import Circuit, Gate
from linsep.runtime.limits import seconds_left
from linsep.runtime.workers import WorkerDied, killable
from linsep.solve.backends.highs import IntegerSystem
from linsep.solve.circuits.structure import is_rule, trade
from linsep.solve.grouping import Grouping

_SECONDS = 10  # it may never end, and a large diagram is still to be tried
_LARGEST_TOTAL = 10**14  # of a vote's weights, which HiGHS holds as floats


def proposed_trade(circuit: Circuit, grouping: Grouping) -> Core | None:
    """Two true and two false rows with equal sums. HiGHS proposes them, and they are tried."""
    if not is_rule(circuit) or any(sum(gate.weights) > _LARGEST_TOTAL for gate in circuit.gates):
        return None
    with suppress(WorkerDied):
        counts = killable(_counts, circuit, grouping, min(_SECONDS, seconds_left() / 4))
        if counts and all(p + q == r + s for p, q, r, s in zip(*counts, strict=True)):
            core = trade(counts, grouping)
            if all(simulate(circuit, list(map(int, row.x)), 1)[1 - row.y] for row in core):
                return core
    return None


def _counts(circuit: Circuit, grouping: Grouping, seconds: float) -> list[tuple[int, ...]] | None:
    """For each of the four rows, how many inputs of each group are on."""
    system = IntegerSystem()
    rows = [_row(system, circuit, grouping, y) for y in (1, 1, 0, 0)]
    for p, q, r, s in zip(*rows, strict=True):
        system.require(0, {p: 1, q: 1, r: -1, s: -1}, 0)
    values = system.solution(seconds)
    return [tuple(values[count] for count in row) for row in rows] if values else None


def _row(system: IntegerSystem, circuit: Circuit, grouping: Grouping, y: int) -> list[int]:
    """Variables for the counts of a row with output y."""
    counts = [system.variable(len(group)) for group in grouping.groups]
    # The first input of a group stands for all of it: a node has a variable and a size.
    nodes = {0: (system.variable(0), 1)}
    for group, count in zip(grouping.groups, counts, strict=True):
        nodes[group[0] + 1] = count, len(group)
    for node, gate in enumerate(circuit.gates, len(circuit.inputs) + 1):
        nodes[node] = _gate(system, gate, nodes), 1
    for literal, value in ((circuit.output, y), (circuit.care, 1)):
        wanted = value ^ literal & 1
        system.require(wanted, {nodes[literal >> 1][0]: 1}, wanted)
    return counts


def _gate(system: IntegerSystem, gate: Gate, nodes: dict[int, tuple[int, int]]) -> int:
    weights = gate.weights or (1,) * len(gate.operands)
    # The true operands weigh `constant` plus the sum of `terms`.
    terms, constant, total = Counter[int](), 0, sum(weights)
    for literal, weight in zip(gate.operands, weights, strict=True):
        if literal >> 1 in nodes:
            variable, size = nodes[literal >> 1]
            if literal & 1:
                terms[variable] -= weight
                constant += weight * size
            else:
                terms[variable] += weight
    on = system.variable(1)
    if gate.kind == "xor":
        half = system.variable(total)
        system.require(-constant, {**terms, half: -2, on: -1}, -constant)
    else:
        quota = gate.quota if gate.kind == "atleast" else total
        system.require(-constant, {**terms, on: -quota}, inf)
        system.require(-inf, {**terms, on: quota - 1 - total}, quota - 1 - constant)
    return on
