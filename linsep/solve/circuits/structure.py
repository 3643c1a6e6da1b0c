"""What a circuit's wiring and random simulation show: symmetry, an order of inputs, easy cores.

Symmetric inputs are detected from the wiring, and the order is the usual one for decision diagrams,
depth first from the output. Random simulation seeks an input in which the function is not unate.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from linsep.model import bits
from linsep.model.answers import Core, CoreRow, Unit
from linsep.model.circuits import simulate
from linsep.model.functions import TRUE, Circuit
from linsep.solve.grouping import Grouping

_RULE_GATES = 64  # up to here a circuit is small enough to hand to Z3 or HiGHS four times over
_SAMPLED_ROWS = 128  # for each input that is tried
_PLAIN_ROWS = 0xFF  # those of them that are not random
_SAMPLED_BITS = 1 << 29  # over all inputs and gates


def own_weights(circuit: Circuit) -> Unit | None:
    """The unit that a circuit of a single vote, AND or OR already is."""
    n = len(circuit.inputs)
    if len(circuit.gates) != 1 or circuit.care != TRUE or circuit.output >> 1 != n + 1:
        return None
    kind, operands, votes, quota = circuit.gates[0]
    if kind == "xor":
        return None
    weights, bias = [0] * n, -(quota or len(operands))
    for literal, vote in zip(operands, votes or [1] * len(operands), strict=True):
        weights[(literal >> 1) - 1] = -vote if literal & 1 else vote
        if literal & 1:  # w·(1 − x) = w − w·x
            bias += vote
    if circuit.output & 1:
        return Unit(tuple(-weight for weight in weights), -bias - 1)
    return Unit(tuple(weights), bias)


def is_rule(circuit: Circuit) -> bool:
    """Whether it is a few votes put together."""
    gates = circuit.gates
    return len(gates) <= _RULE_GATES and any(gate.kind == "atleast" for gate in gates)


def interchangeable(circuit: Circuit) -> Grouping:
    """Inputs that are wired alike: into the same gates, with the same signs and weights."""
    n = len(circuit.inputs)
    wiring: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for g, gate in enumerate(circuit.gates):
        weights = gate.weights or (1,) * len(gate.operands)
        for literal, weight in zip(gate.operands, weights, strict=True):
            if 0 < literal >> 1 <= n:
                wiring[(literal >> 1) - 1].append((g, literal & 1, weight))
    for literal in (circuit.output, circuit.care):
        if 0 < literal >> 1 <= n:
            wiring[(literal >> 1) - 1].append((-1, literal, 0))
    alike = defaultdict(list)
    for i in sorted(wiring):
        alike[tuple(wiring[i])].append(i)
    return Grouping(n, tuple(map(tuple, alike.values())))


def first_use_order(circuit: Circuit) -> tuple[int, ...]:
    """The inputs depth first from the output, which keeps those that meet in a gate together."""
    n = len(circuit.inputs)
    seen: dict[int, None] = {0: None}
    pending = [circuit.care >> 1, circuit.output >> 1]
    while pending:
        node = pending.pop()
        if node not in seen:
            seen[node] = None
            if node > n:
                operands = [literal >> 1 for literal in circuit.gates[node - n - 1].operands]
                pending += sorted(operands, key=lambda operand: operand > n)[::-1]
    return tuple(node - 1 for node in seen if 0 < node <= n)


def sampled_reversal(circuit: Circuit, grouping: Grouping) -> Core | None:
    """Four rows in which one input both raises and lowers the output, if random rows show them."""
    n, width = len(circuit.inputs), _SAMPLED_ROWS
    room = _SAMPLED_BITS // (width * (n + len(circuit.gates)))
    tried = [group[0] for group in grouping.groups[: min(256, max(1, room))]]
    rng = random.Random(0)
    # Rows with few, half and most of the inputs on: different circuits change in different places.
    lean = (1 << width // 4) - 1
    sample = [0] * n
    for i in (i for group in grouping.groups for i in group):
        a, b, c = (rng.getrandbits(width) for _ in range(3))
        sample[i] = a & (b & c | ~lean) | (b | c) & lean << width // 4
    # The first rows have only the last few inputs on, since those give the most readable core.
    for k, i in enumerate(sorted((i for group in grouping.groups for i in group), reverse=True)):
        sample[i] = sample[i] & ~_PLAIN_ROWS | _PLAIN_ROWS & -2 << min(k, 8)
    block = (1 << width) - 1
    repeated = sum(1 << width * k for k in range(len(tried) + 1))
    masks = [rows * repeated for rows in sample]
    for k, i in enumerate(tried, 1):
        masks[i] ^= block << width * k
    true, false = simulate(circuit, masks, block * repeated)
    for k, i in enumerate(tried, 1):
        start = width * k
        gains, losses = false & true >> start & block, true & false >> start & block
        raises = gains & ~sample[i] | losses & sample[i]
        lowers = gains & sample[i] | losses & ~sample[i]
        if raises and lowers:
            up, down = ([rows >> bits.lowest(m) & 1 for rows in sample] for m in (raises, lowers))
            return crossing(up, down, {i: 0}, {i: 1})
    return None


def trade(counts: Sequence[Sequence[int]], grouping: Grouping) -> Core:
    """Two true and then two false rows with these counts in each group, where p + q = r + s.

    One pair of counts lies between the other. The outer two take the first inputs of the group, and
    the inner two share out those that only one of them has. So each row is a run or two.
    """
    rows = [[0] * grouping.n for _ in counts]
    for group, sizes in zip(grouping.groups, zip(*counts, strict=True), strict=True):
        members = [group[:size] for size in sizes]
        inner = 2 if max(sizes[:2]) == max(sizes) else 0
        members[inner + 1] = group[: min(sizes)] + group[sizes[inner] : max(sizes)]
        for row, on in zip(rows, members, strict=True):
            for i in on:
                row[i] = 1
    return _four_rows(map(tuple, rows[:2]), map(tuple, rows[2:]))


def crossing(
    gains: list[int], losses: list[int], before: dict[int, int], after: dict[int, int]
) -> Core:
    """One change of inputs turns the first row from false to true, and the second the other way."""

    def changed(row: list[int], values: dict[int, int]) -> tuple[int, ...]:
        return tuple(values.get(i, bit) for i, bit in enumerate(row))

    return _four_rows(
        [changed(gains, after), changed(losses, before)],
        [changed(gains, before), changed(losses, after)],
    )


def _four_rows(true: Iterable[tuple[int, ...]], false: Iterable[tuple[int, ...]]) -> Core:
    return Core(sorted([CoreRow(x, 1, 1) for x in true] + [CoreRow(x, 0, 1) for x in false]))
