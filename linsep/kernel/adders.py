"""A proof that a circuit is a unit, for circuits that add their inputs up.

An adder of literals a, b, c has a + b + c = sum + 2·carry. So adding any multiple of
sum + 2·carry − a − b − c to the unit's score leaves it the same on every row. After all the adders,
the score is written in a few late nodes, and the output must be true just where it is 0 or more.

Each fact is confirmed in a window: some nodes, the leaves, are taken for free inputs. What holds
for all values of the leaves holds for those that they take in the circuit.
"""

from collections import Counter
from collections.abc import Sequence

from linsep.kernel.diagram import Diagram, run_task
from linsep.kernel.errors import Tick, need, need_room
from linsep.kernel.gates import GATES, Gate, gate_edge, literal_edge, read_gate
from linsep.kernel.schema import NATURAL, ListOf, Record
from linsep.kernel.values import Json

NODES = ListOf(NATURAL)
ADDER = Record({"of": NODES, "sum": NATURAL, "carry": NATURAL, "leaves": NODES})
TWIN = Record({"node": NATURAL, "equals": NATURAL, "leaves": NODES})
# `gates` follow the circuit's own. They supply sums and carries that the circuit never computes.
ADDERS = Record({"gates": GATES, "twins": ListOf(TWIN), "steps": ListOf(ADDER), "leaves": NODES})


class Adders:
    def __init__(self, stored: Json, n: int, gates: Sequence[Gate], tick: Tick) -> None:
        self.twins, self.steps = stored["twins"], stored["steps"]
        self.last_leaves = stored["leaves"]
        self.gates = dict(enumerate(gates, n + 1))
        for node, gate in enumerate(stored["gates"], n + 1 + len(gates)):
            self.gates[node] = read_gate(gate, node)
        self.nodes = n + 1 + len(self.gates)
        self.diagram, self.visited = Diagram(self.nodes, tick), 0

    def window(self, leaves: Sequence[int], literals: Sequence[int]) -> dict[int, int]:
        """The edges of these literals' nodes, as functions of the leaves."""
        need(all(0 < leaf < self.nodes for leaf in leaves), "a leaf is no input and no gate")
        edges = {0: 0}
        for level, leaf in enumerate(dict.fromkeys(leaves)):
            edges[leaf] = self.diagram.node(level, 0, 1)
        inside, pending = set(), [literal >> 1 for literal in literals]
        while pending:
            node = pending.pop()
            if node not in edges and node not in inside:
                need(node in self.gates, "a window is not closed by its leaves")
                inside.add(node)
                pending += [literal >> 1 for literal, _ in self.gates[node].terms]
                self.visited += 1 + len(self.gates[node].terms)
        self.diagram.hold(self.visited)  # so that windows cannot walk the same gates for ever
        for node in sorted(inside):
            edges[node] = gate_edge(self.diagram, edges, self.gates[node])
        return edges

    def merge(self, twin: Json) -> None:
        """A gate that equals an earlier literal becomes a copy of it, which changes no value."""
        node, earlier = twin["node"], twin["equals"]
        need(earlier < 2 * node, "a twin does not follow what it equals")
        edges = self.window(twin["leaves"], [2 * node, earlier])
        need(edges[node] == literal_edge(edges, earlier), "two twins differ")
        self.gates[node] = Gate("and", [(earlier, 1)], 1)

    def confirm(self, step: Json) -> None:
        addends, total, carry = step["of"], step["sum"], step["carry"]
        need(len(addends) in (2, 3), "an adder does not add two or three literals")
        edges = self.window(step["leaves"], [*addends, total, carry])
        terms = [(literal, 1) for literal in addends]
        odd = gate_edge(self.diagram, edges, Gate("xor", terms, 0))
        need(literal_edge(edges, total) == odd, "an adder's sum is wrong")
        two = gate_edge(self.diagram, edges, Gate("atleast", terms, 2))
        need(literal_edge(edges, carry) == two, "an adder's carry is wrong")

    def prove(self, weights: Sequence[int], bias: int, output: int) -> bool:
        """Whether the adders show that `output` is true just where w·x + b ≥ 0."""
        lowest = bias + sum(weight for weight in weights if weight < 0)
        highest = bias + sum(weight for weight in weights if weight > 0)
        for twin in self.twins:
            self.merge(twin)
        # The score is the bias plus the weights of the true literals.
        score = Counter({2 * node: weight for node, weight in enumerate(weights, 1)})
        for step in self.steps:
            self.confirm(step)
            times = score[step["of"][0]]
            for literal in step["of"]:
                score[literal] -= times
            score[step["sum"]] += times
            score[step["carry"]] += 2 * times
            need_room(len(score), score[step["carry"]].bit_length())
        terms = []
        for literal, weight in score.items():
            if weight > 0:
                terms.append((literal, weight))
            elif weight < 0:  # w·x = w + |w|·(1 − x)
                terms.append((literal ^ 1, -weight))
                bias += weight
        edges = self.window(self.last_leaves, [output, *(literal for literal, _ in terms)])

        def reaches(value: int) -> int:
            return gate_edge(self.diagram, edges, Gate("atleast", terms, max(value - bias, 0)))

        # Leaves that give a score which no row has do not count: a counter may overflow there.
        possible = run_task(self.diagram.ite(reaches(highest + 1), 0, reaches(lowest)))
        fires = reaches(0)
        wrong = run_task(self.diagram.ite(literal_edge(edges, output), fires ^ 1, fires))
        return bool(run_task(self.diagram.ite(possible, wrong, 0)) == 0)
