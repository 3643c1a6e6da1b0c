"""Building circuits: constants fold, equal gates are shared, and each output keeps its own cone."""

from collections import Counter
from collections.abc import Iterable, Sequence

from linsep.errors import InputError
from linsep.model.functions import FALSE, TRUE, Circuit, Gate, renumbered
from linsep.model.origin import NO_ORIGIN, Origin
from linsep.runtime.limits import MAX_GATES, MAX_INPUTS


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
        """The gates that this output needs, numbered afresh."""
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
