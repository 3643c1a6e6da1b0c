"""Building circuits, and evaluating them.

The builder folds constants and shares equal gates (structural hashing). Simulation is bit-parallel:
a node's value is a big integer with one bit for each row.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import xor

from linsep.errors import InputError
from linsep.model import bits
from linsep.model.functions import (
    FALSE,
    NO_ORIGIN,
    TRUE,
    Circuit,
    Function,
    Gate,
    Origin,
    Table,
    renumbered,
)
from linsep.runtime.limits import MAX_GATES, MAX_INPUTS, MAX_TABLE_INPUTS, tick


class CircuitBuilder:
    """Methods take and give literals; `literal ^ 1` is the negation."""

    def __init__(self, inputs: Sequence[str]) -> None:
        if len(inputs) > MAX_INPUTS:
            raise InputError(f"{len(inputs):,} inputs are too many: the limit is {MAX_INPUTS:,}.")
        self.inputs = tuple(inputs)
        self._first_gate = len(inputs) + 1
        self._gates: list[Gate] = []
        self._literals: dict[Gate, int] = {}

    def input(self, position: int) -> int:
        return 2 * (position + 1)

    def all_of(self, literals: Iterable[int]) -> int:
        operands = dict.fromkeys(literal for literal in literals if literal != TRUE)
        if FALSE in operands or any(literal ^ 1 in operands for literal in operands):
            return FALSE
        if len(operands) < 2:
            return next(iter(operands), TRUE)
        return self._add(Gate("and", tuple(operands)))

    def any_of(self, literals: Iterable[int]) -> int:
        return self.all_of(literal ^ 1 for literal in literals) ^ 1

    def odd(self, literals: Iterable[int]) -> int:
        given = list(literals)
        negated = sum(literal & 1 for literal in given) & 1
        counts = Counter(literal & ~1 for literal in given if literal > TRUE)
        operands = tuple(literal for literal, count in counts.items() if count & 1)
        if len(operands) < 2:
            return next(iter(operands), FALSE) ^ negated
        return self._add(Gate("xor", operands)) ^ negated

    def at_least(self, quota: int, terms: Iterable[tuple[int, int]]) -> int:
        """True when the weights of the true literals reach `quota`. Terms are (weight, literal)."""
        signed: Counter[int] = Counter()
        for weight, literal in terms:
            if literal & 1:  # w·(1 − x) = w − w·x
                quota -= weight
                signed[literal ^ 1] -= weight
            else:
                signed[literal] += weight
        del signed[FALSE]
        quota -= sum(weight for weight in signed.values() if weight < 0)
        weights = {literal ^ (w < 0): abs(w) for literal, w in signed.items() if w}
        if not 0 < quota <= sum(weights.values()):
            return TRUE if quota <= 0 else FALSE
        return self._add(Gate("atleast", tuple(weights), tuple(weights.values()), quota))

    def circuit(
        self,
        output: int,
        care: int = TRUE,
        *,
        name: str = "f",
        origin: Origin = NO_ORIGIN,
        used_inputs_only: bool = False,
    ) -> Circuit:
        """The gates that this output depends on (its cone of influence), renumbered."""
        first = self._first_gate
        cone: set[int] = set()
        pending = [output >> 1, care >> 1]
        while pending:
            node = pending.pop()
            if node and node not in cone:
                cone.add(node)
                if node >= first:
                    pending.extend(literal >> 1 for literal in self._gates[node - first].operands)
        used = sorted(cone)
        gate_nodes = [node for node in used if node >= first]
        if used_inputs_only:
            inputs = tuple(self.inputs[node - 1] for node in used if node < first)
            numbers = {node: k for k, node in enumerate(used, 1)}
        else:
            inputs = self.inputs
            numbers = {node: k for k, node in enumerate(gate_nodes, first)}

        if len(inputs) + len(gate_nodes) == first - 1 + len(self._gates):  # nothing is left out
            return Circuit(inputs, tuple(self._gates), output, care, name, origin)
        gates = tuple(self._gates[node - first].renumbered(numbers) for node in gate_nodes)
        output, care = renumbered(output, numbers), renumbered(care, numbers)
        return Circuit(inputs, gates, output, care, name, origin)

    def _add(self, gate: Gate) -> int:
        if gate not in self._literals:
            if len(self._gates) == MAX_GATES:
                raise InputError(f"The circuit has more than {MAX_GATES:,} gates, the limit.")
            self._literals[gate] = 2 * (self._first_gate + len(self._gates))
            self._gates.append(gate)
        return self._literals[gate]


_NodeValues = Sequence[int] | Mapping[int, int]

# A block of rows fits the processor's cache, and all gates' values of it fit this many bits.
_BLOCK_INPUTS = 18
_BLOCK_BITS = 1 << 30

SMALL_TABLE_INPUTS = 20  # a table up to here is cheap, however few of its inputs matter
FEW_INPUTS = 16  # up to here a table is quicker than a diagram


def simulate(circuit: Circuit, masks: Sequence[int], everywhere: int) -> tuple[int, int]:
    """The true rows and the false rows, given the rows where each input is 1."""
    nodes = node_values(circuit, masks, everywhere)
    output, care = (literal_value(nodes, k, everywhere) for k in (circuit.output, circuit.care))
    true = output & care
    return true, care ^ true


def node_values(circuit: Circuit, masks: Sequence[int], everywhere: int) -> list[int]:
    """The rows where each node is 1."""
    nodes = [0, *masks]
    for gate in circuit.gates:
        nodes.append(gate_value(gate, nodes, everywhere))
    return nodes


def literal_value(nodes: _NodeValues, literal: int, everywhere: int) -> int:
    return nodes[literal >> 1] ^ everywhere if literal & 1 else nodes[literal >> 1]


def gate_value(gate: Gate, nodes: _NodeValues, everywhere: int) -> int:
    tick()
    operands = (literal_value(nodes, literal, everywhere) for literal in gate.operands)
    if gate.kind == "and":
        return _conjunction(operands, everywhere)
    if gate.kind == "xor":
        return reduce(xor, operands, 0)
    return _vote(gate, operands, everywhere)


def _conjunction(operands: Iterable[int], everywhere: int) -> int:
    rows = everywhere
    for operand in operands:
        rows &= operand
        if not rows:
            break
    return rows


def _vote(gate: Gate, operands: Iterable[int], everywhere: int) -> int:
    """Add the weights and 2^top − quota by carry-save adders; digit `top` is then the vote."""
    top = max(sum(gate.weights), gate.quota).bit_length()
    digits: list[list[int]] = [[] for _ in range(top + 2)]
    terms = [*zip(gate.weights, operands, strict=True), ((1 << top) - gate.quota, everywhere)]
    for weight, rows in terms:
        for place in bits.members(weight if rows else 0):
            digits[place].append(rows)
    for place in range(top):
        tick()
        column = digits[place]
        while len(column) > 1:
            a, b = column.pop(), column.pop()
            c = column.pop() if column else 0
            partial = a ^ b
            column.append(partial ^ c)
            digits[place + 1].append(a & b | partial & c)
        column.clear()
    return reduce(xor, digits[top], 0)


def tabulate(circuit: Circuit, over: Sequence[int]) -> Table:
    """The table over the inputs at these positions, with all the others at 0."""
    n = len(over)
    affordable = (_BLOCK_BITS // (len(circuit.gates) + 1)).bit_length() - 1
    low = min(n, _BLOCK_INPUTS, affordable)
    everywhere = bits.all_rows(low)
    size = max(1, (1 << low) // 8)
    masks = [0] * len(circuit.inputs)
    for i, position in enumerate(over[n - low :]):
        masks[position] = bits.input_mask(low, i)
    true, false = bytearray(), bytearray()
    for block in range(1 << (n - low)):
        for position, bit in zip(over, bits.row_at(block, n - low), strict=False):
            masks[position] = everywhere if bit else 0
        for packed, rows in zip((true, false), simulate(circuit, masks, everywhere), strict=True):
            packed += rows.to_bytes(size, "little")
    return Table(
        tuple(circuit.inputs[position] for position in over),
        int.from_bytes(true, "little"),
        int.from_bytes(false, "little"),
        circuit.name,
        replace(circuit.origin, circuit=circuit),
    )


def suits_table(n: int, used: int) -> bool:
    """Whether a function that uses so many of its n inputs is best decided as a whole table."""
    return n <= SMALL_TABLE_INPUTS or (n <= MAX_TABLE_INPUTS and used > FEW_INPUTS)


def cheapest_form(function: Function) -> Function:
    """A circuit as its table, unless it is too wide or most of that table would be copies."""
    if not isinstance(function, Circuit):
        return function
    n = len(function.inputs)
    suits = n <= SMALL_TABLE_INPUTS or suits_table(n, len(function.support()))
    return tabulated(function) if suits else function


def tabulated(function: Function) -> Function:
    """A circuit within the table limit as its table; any other function as it is."""
    if isinstance(function, Circuit) and len(function.inputs) <= MAX_TABLE_INPUTS:
        return tabulate(function, range(len(function.inputs)))
    return function
