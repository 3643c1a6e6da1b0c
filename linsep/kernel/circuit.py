"""A circuit. Node 0 is false, then come the inputs and the gates.

Literal 2k is node k, and 2k + 1 its negation. Where `care` is false the row is a don't-care.
"""

from collections.abc import Sequence

from linsep.kernel.adders import Adders
from linsep.kernel.diagram import Diagram, run_task
from linsep.kernel.errors import Tick, TooLarge, need
from linsep.kernel.gates import GATES, Gate, gate_edge, literal_edge, read_gate
from linsep.kernel.sample import Sample
from linsep.kernel.schema import NATURAL, TEXT, Record
from linsep.kernel.values import BITS, Json, Row, Unit, whole_unit

CIRCUIT = Record({"kind": TEXT, "gates": GATES, "output": NATURAL, "care": NATURAL})


class Circuit:
    grain = 1

    def __init__(
        self, stored: Json, n: int, order: Sequence[int], tick: Tick, adders: Json | None = None
    ) -> None:
        self.n, self.tick, self.adders = n, tick, adders
        need(all(0 <= j < n for j in order), "the order names an input that does not exist")
        self.order = list(dict.fromkeys([*order, *range(n)]))
        self.gates: list[Gate] = []
        for node, gate in enumerate(stored["gates"], n + 1):
            tick()
            self.gates.append(read_gate(gate, node))
        self.output: int = stored["output"]
        self.care: int = stored["care"]
        need(self.output >> 1 <= n + len(self.gates), "the output is no node")
        need(self.care >> 1 <= n + len(self.gates), "the care is no node")

    def count(self, x: Row, y: int) -> int:
        if not BITS.issuperset(x):
            return 0
        true = [False, True]  # of each literal
        for value in x:
            true += [value == 1, value == 0]
        for kind, terms, quota in self.gates:
            total = sum(weight for literal, weight in terms if true[literal])
            on = total % 2 == 1 if kind == "xor" else total >= quota
            true += [on, not on]
        return int(true[self.care] and true[self.output] == y)

    def own_unit(self) -> tuple[list[int], int] | None:
        """The weights and bias of a circuit that is one vote over its inputs."""
        if len(self.gates) != 1 or self.gates[0].kind == "xor" or self.output >> 1 != self.n + 1:
            return None
        by_node, bias = [0] * (self.n + 1), -self.gates[0].quota
        for literal, weight in self.gates[0].terms:
            if literal & 1:  # w·(1 − x) = w − w·x
                by_node[literal >> 1] -= weight
                bias += weight
            else:
                by_node[literal >> 1] += weight
        weights = by_node[1:]
        if self.output & 1:  # an integer s is below 0 just when −s − 1 ≥ 0
            return [-weight for weight in weights], -bias - 1
        return weights, bias

    def rows(self, diagram: Diagram) -> tuple[int, int]:
        """The edges of the true rows and of the false rows."""
        edges = {0: 0}
        for level, j in enumerate(self.order):
            edges[j + 1] = diagram.node(level, 0, 1)
        for node, gate in enumerate(self.gates, self.n + 1):
            edges[node] = gate_edge(diagram, edges, gate)
        output, care = literal_edge(edges, self.output), literal_edge(edges, self.care)
        return run_task(diagram.ite(care, output, 0)), run_task(diagram.ite(care, output ^ 1, 0))

    def separated(self, unit: Unit, strict: bool) -> bool:
        """The lowest true row must score 0 or more, and the highest false row less."""
        weights, bias = whole_unit(unit, strict)
        if self.own_unit() == (weights, bias):
            return True
        if self.adders is not None:
            adders = Adders(self.adders, self.n, self.gates, self.tick)
            if adders.prove(weights, bias, self.output):
                return True
        diagram = Diagram(self.n, self.tick)
        true, false = self.rows(diagram)
        ordered = [weights[j] for j in self.order]
        lowest = diagram.least(true, ordered)
        if lowest is not None and lowest + bias < 0:
            return False
        minus_highest = diagram.least(false, [-weight for weight in ordered])
        return minus_highest is None or bias - minus_highest < 0

    def sample(self) -> Sample:
        raise TooLarge("a circuit has too many rows to list")

    def __str__(self) -> str:
        return f"a circuit of {len(self.gates)} gates"
