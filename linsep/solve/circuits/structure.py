"""What a circuit's wiring and random simulation show: symmetry, an order of inputs, easy cores.

Symmetric inputs are detected from the wiring, and the order is the usual one for decision diagrams,
depth first from the output. Tying symmetric inputs together in blocks gives their count a binary
encoding. Random simulation seeks rows that show that the function is not unate, or not 2-monotonic.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from linsep.model import bits
from linsep.model.answers import Core, CoreRow, Unit
from linsep.model.circuits import simulate
from linsep.model.functions import TRUE, Circuit, Gate
from linsep.model.numbers import Number
from linsep.solve.grouping import Grouping

_RULE_GATES = 64  # up to here a circuit is small enough to hand to Z3 or HiGHS four times over
_SAMPLED_ROWS = 128  # for each input that is tried
_PLAIN_ROWS = 0xFF  # those of them that are not random
_SAMPLED_BITS = 1 << 29  # over all inputs and gates
_EXCHANGE_ROWS = 1024  # an exchange changes the output on few rows, and these also rank the inputs
_EXCHANGES = 16  # among the strongest inputs, since random rows seldom feel the weaker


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


class TiedCircuit:
    """A circuit whose interchangeable inputs are tied together in blocks of 1, 2, 4, … inputs.

    Only the count in a group matters, and whole blocks make up every count. So a vote of n members
    has about log n inputs here, where its own decision diagram has n²/4 nodes. The first input of
    each block stands for it. That of a group stays alone, so that it can change by itself.
    """

    def __init__(self, circuit: Circuit, groups: Iterable[tuple[int, ...]]) -> None:
        self._groups = [group for group in groups if len(group) > 3]  # fewer form no block
        self._blocks: dict[int, tuple[int, ...]] = {}
        for group in self._groups:
            for k in range((len(group) - 1).bit_length()):
                # From the end, so that the first rows in dictionary order have the fewest on.
                block = group[1:][::-1][(1 << k) - 1 : (2 << k) - 1][::-1]
                self._blocks |= dict.fromkeys(block, ()) | {block[0]: block}
        if self._blocks:
            circuit = replace(circuit, gates=tuple(map(self._gate, circuit.gates)))
        self.circuit = circuit

    def _block(self, i: int) -> tuple[int, ...]:
        """The inputs that this one stands for."""
        return self._blocks.get(i, (i,))

    def _gate(self, gate: Gate) -> Gate:
        sizes = [len(self._block((literal >> 1) - 1)) for literal in gate.operands]
        if gate.kind == "xor":
            sizes = [size % 2 for size in sizes]
        operands = tuple(k for k, size in zip(gate.operands, sizes, strict=True) if size)
        weights = tuple(w * size for w, size in zip(gate.weights, sizes, strict=False) if size)
        return gate._replace(operands=operands, weights=weights)

    def weights(self, weights: Sequence[int]) -> list[int]:
        """For weights that are equal within each group: those that give the same sums here."""
        return [weight * len(self._block(i)) for i, weight in enumerate(weights)]

    def inputs(self, order: Iterable[int]) -> tuple[int, ...]:
        return tuple(member for i in order for member in self._block(i))

    def row(self, x: Sequence[Number]) -> list[int]:
        """The original's row with these counts. After a group's first input, the last are on."""
        row = list(map(int, x))
        for _, *others in self._groups:
            count = sum(row[i] * len(self._block(i)) for i in others)
            for k, i in enumerate(reversed(others)):
                row[i] = int(k < count)
        return row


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
    return _reversal(circuit, sample, width, [{i: 0} for i in tried])


def sampled_exchange(circuit: Circuit) -> Core | None:
    """The same for putting one input in another's place.

    The inputs are ranked by their Chow parameters on the sample, and each is tried with the next.
    """
    n, width, rng = len(circuit.inputs), _EXCHANGE_ROWS, random.Random(0)
    room = _SAMPLED_BITS // (width * (n + len(circuit.gates)))
    sample = [rng.getrandbits(width) for _ in range(n)]
    true, _ = simulate(circuit, sample, (1 << width) - 1)
    chow = [2 * (true & rows).bit_count() - true.bit_count() for rows in sample]
    strongest = sorted(circuit.support(), key=lambda i: -abs(chow[i]))[: min(room, _EXCHANGES)]
    exchanges = [{i: int(chow[i] < 0), j: int(chow[j] >= 0)} for i, j in pairwise(strongest)]
    return _reversal(circuit, sample, width, exchanges)


def _reversal(
    circuit: Circuit, sample: list[int], width: int, changes: list[dict[int, int]]
) -> Core | None:
    """A change negates some inputs, from the values given. Each gets a copy of the sample."""
    block = (1 << width) - 1
    repeated = sum(1 << width * k for k in range(len(changes) + 1))
    masks = [rows * repeated for rows in sample]
    for k, before in enumerate(changes, 1):
        for i in before:
            masks[i] ^= block << width * k
    true, false = simulate(circuit, masks, block * repeated)
    for k, before in enumerate(changes, 1):
        forward = backward = block  # the rows on which negating makes the change, or undoes it
        for i, bit in before.items():
            forward &= sample[i] if bit else ~sample[i]
            backward &= ~sample[i] if bit else sample[i]
        gains, losses = false & true >> width * k, true & false >> width * k
        raises, lowers = gains & forward | losses & backward, gains & backward | losses & forward
        if raises and lowers:
            up, down = ([rows >> bits.lowest(m) & 1 for rows in sample] for m in (raises, lowers))
            return crossing(up, down, before, {i: 1 - bit for i, bit in before.items()})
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
