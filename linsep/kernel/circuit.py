"""A circuit. Node 0 is false, then come the inputs and the gates.

Literal 2k is node k, and 2k + 1 its negation. Where `care` is false the row is a don't-care.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from linsep.kernel.diagram import DecisionDiagram, run_task
from linsep.kernel.sample import StoredSample
from linsep.kernel.schema import INTEGERS, NATURAL, TEXT, ByKind, ListOf, Record
from linsep.kernel.values import (
    BITS,
    Json,
    Row,
    Tick,
    TooLarge,
    Unit,
    longest,
    need,
    need_room,
    whole_unit,
)

PLAIN_GATE = Record({"kind": TEXT, "of": INTEGERS})
VOTING_GATE = Record({"kind": TEXT, "of": INTEGERS, "weights": INTEGERS, "quota": NATURAL})
GATES = ListOf(ByKind({"and": PLAIN_GATE, "xor": PLAIN_GATE, "atleast": VOTING_GATE}))


class StoredGate(NamedTuple):
    """An `xor` is true on an odd total of its true terms, and any other at `quota` or more."""

    kind: str
    terms: list[tuple[int, int]]  # a literal and its weight
    quota: int


def read_gate(stored: Json, node: int) -> StoredGate:
    literals = stored["of"]
    need(min(literals, default=0) >= 0, "a literal is negative")
    need(max(literals, default=0) < 2 * node, "a gate uses itself or a later gate")
    if stored["kind"] != "atleast":
        return StoredGate(stored["kind"], [(literal, 1) for literal in literals], len(literals))
    weights = stored["weights"]
    need(len(weights) == len(literals), "a gate does not have a weight for each operand")
    need(min(weights, default=1) > 0, "a gate's weight is not positive")
    need_room(len(weights), longest(weights))
    return StoredGate("atleast", list(zip(literals, weights, strict=True)), stored["quota"])


def literal_edge(edges: dict[int, int], literal: int) -> int:
    """`edges` holds the edge of each node."""
    return edges[literal >> 1] ^ (literal & 1)


def gate_edge(diagram: DecisionDiagram, edges: dict[int, int], gate: StoredGate) -> int:
    operands: Counter[int] = Counter()
    for literal, weight in gate.terms:
        operands[literal_edge(edges, literal)] += weight
    return diagram.gate(gate.kind, list(operands.items()), gate.quota)


# A proof that a circuit is a unit, for circuits that add their inputs up.
#
# An adder of literals a, b, c has a + b + c = sum + 2·carry. So adding any multiple of
# sum + 2·carry − a − b − c to the unit's score changes it on no row. After all the adders, the
# score is written in a few late nodes, and the output must be true just where it is 0 or more.
#
# Each fact is confirmed in a window: some nodes, the leaves, are taken for free inputs. What holds
# for all values of the leaves holds for those that they take in the circuit.


NODES = ListOf(NATURAL)
ADDER = Record({"of": NODES, "sum": NATURAL, "carry": NATURAL, "leaves": NODES})
TWIN = Record({"node": NATURAL, "equals": NATURAL, "leaves": NODES})
# `gates` follow the circuit's own. They supply sums and carries that the circuit never computes.
ADDERS = Record({"gates": GATES, "twins": ListOf(TWIN), "steps": ListOf(ADDER), "leaves": NODES})


class Adders:
    def __init__(self, stored: Json, n: int, gates: Sequence[StoredGate], tick: Tick) -> None:
        self.twins, self.steps = stored["twins"], stored["steps"]
        self.last_leaves = stored["leaves"]
        self.gates = dict(enumerate(gates, n + 1))
        for node, gate in enumerate(stored["gates"], n + 1 + len(gates)):
            self.gates[node] = read_gate(gate, node)
        self.nodes = n + 1 + len(self.gates)
        self.diagram, self.visited = DecisionDiagram(self.nodes, tick), 0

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
        self.gates[node] = StoredGate("and", [(earlier, 1)], 1)

    def confirm(self, step: Json) -> None:
        addends, total, carry = step["of"], step["sum"], step["carry"]
        need(len(addends) in (2, 3), "an adder does not add two or three literals")
        edges = self.window(step["leaves"], [*addends, total, carry])
        terms = [(literal, 1) for literal in addends]
        odd = gate_edge(self.diagram, edges, StoredGate("xor", terms, 0))
        need(literal_edge(edges, total) == odd, "an adder's sum is wrong")
        two = gate_edge(self.diagram, edges, StoredGate("atleast", terms, 2))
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
            return gate_edge(
                self.diagram, edges, StoredGate("atleast", terms, max(value - bias, 0))
            )

        # Leaves that give a score which no row has do not count: a counter may overflow there.
        possible = run_task(self.diagram.ite(reaches(highest + 1), 0, reaches(lowest)))
        fires = reaches(0)
        wrong = run_task(self.diagram.ite(literal_edge(edges, output), fires ^ 1, fires))
        return bool(run_task(self.diagram.ite(possible, wrong, 0)) == 0)


# The circuit itself.


CIRCUIT = Record({"kind": TEXT, "gates": GATES, "output": NATURAL, "care": NATURAL})


class StoredCircuit:
    grain = 1
    radii: None = None
    core_radii: None = None

    def __init__(
        self, stored: Json, n: int, order: Sequence[int], tick: Tick, adders: Json | None = None
    ) -> None:
        self.n, self.tick, self.adders = n, tick, adders
        need(all(0 <= j < n for j in order), "the order names an input that does not exist")
        self.order = list(dict.fromkeys([*order, *range(n)]))
        self.gates: list[StoredGate] = []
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

    def own_unit(self, output: int) -> tuple[list[int], int] | None:
        """The weights and bias of a literal that is an input, or one vote over the inputs."""
        node = output >> 1
        gate = (
            self.gates[node - self.n - 1]
            if node > self.n
            else StoredGate("and", [(2 * node, 1)], 1)
        )
        if gate.kind == "xor" or any(literal >> 1 > self.n for literal, _ in gate.terms):
            return None
        by_node, bias = [0] * (self.n + 1), -gate.quota
        for literal, weight in gate.terms:
            if literal & 1:  # w·(1 − x) = w − w·x
                by_node[literal >> 1] -= weight
                bias += weight
            else:
                by_node[literal >> 1] += weight
        weights = by_node[1:]
        if output & 1:  # an integer s is below 0 just when −s − 1 ≥ 0
            return [-weight for weight in weights], -bias - 1
        return weights, bias

    def joins(self, units: Sequence[Unit], negated: int, strict: bool) -> bool:
        """Whether it is written as the AND of these very units; or if `negated`, as their OR."""
        node = self.output >> 1
        if node <= self.n or self.output & 1 != negated:
            return False
        kind, terms, _ = self.gates[node - self.n - 1]
        if kind != "and" or len(terms) != len(units):
            return False
        pairs = zip(terms, units, strict=True)
        return all(self.own_unit(k ^ negated) == whole_unit(u, strict) for (k, _), u in pairs)

    def shared_levels(self, weights: Sequence[Hashable]) -> list[int]:
        """A level for each input, such that the diagram still has every output with every score.

        Of inputs with the same weights and the same wiring, only the count that is on matters.
        Blocks of 1, 2, 4, … of them and the rest make up every count, so a block shares a level.
        """
        wiring: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
        uses = [[(self.output, 1)], [(self.care, 1)], *(gate.terms for gate in self.gates)]
        for place, terms in enumerate(uses):
            for literal, weight in terms:
                if literal >> 1 <= self.n:
                    wiring[literal >> 1].append((place, literal & 1, weight))
        counts: Counter[object] = Counter()
        first_level: dict[object, int] = {}  # of each block
        levels = [0] * self.n
        for level, j in enumerate(self.order):
            kind = weights[j], *wiring[j + 1]
            counts[kind] += 1
            levels[j] = first_level.setdefault((kind, counts[kind].bit_length()), level)
        return levels

    def rows(self, diagram: DecisionDiagram, levels: Sequence[int]) -> tuple[int, int]:
        """The edges of the true rows and of the false rows."""
        edges = {0: 0}
        for node, level in enumerate(levels, 1):
            edges[node] = diagram.node(level, 0, 1)
        for node, gate in enumerate(self.gates, self.n + 1):
            edges[node] = gate_edge(diagram, edges, gate)
        output, care = literal_edge(edges, self.output), literal_edge(edges, self.care)
        return run_task(diagram.ite(care, output, 0)), run_task(diagram.ite(care, output ^ 1, 0))

    def separated(self, unit: Unit, strict: bool) -> bool:
        """The lowest true row must score 0 or more, and the highest false row less."""
        weights, bias = whole_unit(unit, strict)
        if self.own_unit(self.output) == (weights, bias):
            return True
        if self.adders is not None:
            adders = Adders(self.adders, self.n, self.gates, self.tick)
            if adders.prove(weights, bias, self.output):
                return True
        diagram = DecisionDiagram(self.n, self.tick)
        levels, ordered = self.shared_levels(weights), [0] * self.n
        true, false = self.rows(diagram, levels)
        for level, weight in zip(levels, weights, strict=True):
            ordered[level] += weight
        lowest = diagram.least(true, ordered)
        if lowest is not None and lowest + bias < 0:
            return False
        minus_highest = diagram.least(false, [-weight for weight in ordered])
        return minus_highest is None or bias - minus_highest < 0

    def sample(self) -> StoredSample:
        raise TooLarge("a circuit has too many rows to list")

    def __str__(self) -> str:
        return f"a circuit of {len(self.gates)} gates"
