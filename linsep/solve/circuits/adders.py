"""Recovery of adders by SAT sweeping, for counting circuits whose diagrams are far too large.

The inputs form the column of weight 1. An adder takes two or three signals out of a column, puts
their sum back, and puts their carry into the column of twice the weight. In the end the count is
held by a few signals, and the output is a vote of those.

Synthesis blurs the adders, so they are recovered as in SAT sweeping: random simulation suggests
which node computes a sum or a carry. The guess is then proved in a window, for all values of a few
nodes just below it (a cut, whose nodes are the leaves), by a truth table instead of a SAT solver.
"""

import random
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple

from linsep.model import bits
from linsep.model.answers import Decision, Unit
from linsep.model.circuits import gate_value, literal_value, node_values, simulate
from linsep.model.documents import gate_to_json
from linsep.model.functions import FALSE, TRUE, Circuit, Gate, default_inputs, renumbered
from linsep.runtime.limits import tick
from linsep.solve.backends.oxidd import Diagram, DiagramTooLarge
from linsep.solve.circuits.structure import first_use_order

Addends = tuple[int, ...]  # two or three literals, in order

_MAX_INPUTS = 10_000  # every pair in a column is tried
_MAX_GATES = 200_000  # each holds a kilobyte of random rows
_BLOCKS, _BLOCK_ROWS = 32, 256  # random rows; each block has its own share of ones
_EVERYWHERE = (1 << _BLOCKS * _BLOCK_ROWS) - 1
_CANDIDATES = 3  # nodes that are tried, of those that agree on all random rows

# A window's truth table doubles with each leaf, so the more frequent proofs get fewer.
_EQUALITY_LEAVES = 10
_ADDER_LEAVES = 14
_LAST_LEAVES = 20  # signals that may hold the count in the end

# These bound the work that a wrong guess costs.
_WINDOW_GATES = 2_000
_MAX_WIDENINGS = 60
_DIAGRAM_LEAVES = 64
_DIAGRAM_NODES = 50_000
_WIDENINGS_PER_DIAGRAM = 20

_NEVER = Gate("xor", ())


class _Equivalence(NamedTuple):
    """A literal equals a gate, in every row where `unless` is false."""

    literal: int
    equals: Gate
    unless: Gate = _NEVER  # over the same operands


def counted_vote(circuit: Circuit, order: Sequence[int]) -> Decision | None:
    """Equal weights for the inputs in `order`, with the adders that prove them."""
    if circuit.care != TRUE or len(order) > _MAX_INPUTS or len(circuit.gates) > _MAX_GATES:
        return None
    found = _quota(circuit, order)
    if found is None:
        return None
    quota, negated = found
    signals, inputs = _Signals(circuit, order), tuple(2 * (i + 1) for i in order)
    if not signals.seems(circuit.output ^ negated, _vote(inputs, quota)):
        return None
    proof = _Counting(signals, inputs).proof(quota, circuit.output ^ negated)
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


class _Signals:
    """Finds the node that computes a gate: it guesses by random rows, and proves in a window."""

    def __init__(self, circuit: Circuit, order: Sequence[int]) -> None:
        n = len(circuit.inputs)
        self.gates = dict(enumerate(circuit.gates, n + 1))
        self.added: list[Gate] = []
        self.by_key: dict[int, list[int]] = {}  # the literals that are 0 in row 0
        self._values = node_values(circuit, _random_rows(n, order), _EVERYWHERE)

    def key(self, literal: int) -> int:
        return _digest(literal_value(self._values, literal, _EVERYWHERE))

    def seems(self, literal: int, gate: Gate) -> bool:
        rows = gate_value(gate, self._values, _EVERYWHERE)
        return literal_value(self._values, literal, _EVERYWHERE) == rows

    def candidates(self, gate: Gate) -> list[int]:
        rows = gate_value(gate, self._values, _EVERYWHERE)
        return self.by_key.get(_digest(rows), [])[:_CANDIDATES]

    def add(self, gate: Gate) -> int:
        """The literal of a new gate."""
        node = len(self._values)
        self.gates[node] = gate
        self.added.append(gate)
        self._values.append(gate_value(gate, self._values, _EVERYWHERE))
        return 2 * node

    def sweep(self) -> list[dict[str, Any]]:
        """Make each gate that equals an earlier node a copy of it, and list the other nodes by key.

        Synthesis leaves many such twins, and a window that holds one of them cannot use the other.
        """
        twins, every_node = [], range(len(self._values))
        for node in every_node:
            tick()
            negated = self._values[node] & 1
            alike = self.by_key.setdefault(self.key(2 * node + negated), [])
            for earlier in alike[:_CANDIDATES] if node in self.gates else ():
                copy = Gate("and", (earlier ^ negated,))
                leaves = self.leaves([_Equivalence(2 * node, copy)], every_node, _EQUALITY_LEAVES)
                if leaves is not None:
                    self.gates[node] = copy
                    twins.append({"node": node, "equals": earlier ^ negated, "leaves": leaves})
                    break
            else:
                alike.append(2 * node + negated)
        return twins

    def leaves(
        self, facts: Sequence[_Equivalence], stops: Container[int], most: int
    ) -> list[int] | None:
        if not all(self.seems(fact.literal, fact.equals) for fact in facts):
            return None
        return _leaves_that_prove(facts, self.gates, stops, most)

    def meeting_threes(self) -> dict[int, set[frozenset[int]]]:
        """For each node, the sets of three with it that alone feed a gate, one or two levels up."""
        threes: dict[int, set[frozenset[int]]] = defaultdict(set)
        for gate in self.gates.values():
            tick()
            if len(gate.operands) <= 3:
                choices = [self._itself_or_below(literal >> 1) for literal in gate.operands]
                for parts in product(*choices):
                    nodes = frozenset[int]().union(*parts)
                    for node in nodes if len(nodes) == 3 else ():
                        threes[node].add(nodes)
        return threes

    def _itself_or_below(self, node: int) -> list[list[int]]:
        if node in self.gates and len(self.gates[node].operands) <= 3:
            return [[node], [literal >> 1 for literal in self.gates[node].operands]]
        return [[node]]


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


class _Column:
    """Signals of one weight, with the pairs and triples whose sum some node seems to hold."""

    def __init__(self, signals: _Signals, threes: dict[int, set[frozenset[int]]]) -> None:
        self._signals, self._threes = signals, threes
        self.keys: dict[int, int] = {}  # of each literal
        self.pairs: dict[Addends, int] = {}  # with the key of the sum
        self.triples: dict[Addends, int] = {}

    def add(self, literal: int) -> None:
        tick()
        key, held = self._signals.key(literal), self._signals.by_key
        partners = [other for other, its in self.keys.items() if key ^ its in held]
        triples = [(*pair, literal) for pair, its in self.pairs.items() if key ^ its in held]
        for partner in partners:
            both = self.pairs[_sorted([partner, literal])] = key ^ self.keys[partner]
            thirds = [other for other, its in self.keys.items() if both ^ its in held]
            triples += [(partner, literal, third) for third in thirds if third != partner]
        self.keys[literal] = key
        # Where a full adder is written as one table, no node holds the sum of a pair.
        for nodes in self._threes.get(literal >> 1, ()):
            triples.append(
                tuple(k for node in nodes for k in (2 * node, 2 * node + 1) if k in self.keys)
            )
        if len(self.keys) <= _LAST_LEAVES:
            triples += combinations(self.keys, 3)
        for triple in triples:
            if len(triple) == 3:
                a, b, c = (self.keys[k] for k in triple)
                if a ^ b ^ c in held:
                    self.triples[_sorted(triple)] = a ^ b ^ c

    def adders(self) -> list[Addends]:
        # The last sum is a bit of the count, which a circuit drops if its quota does not need it.
        last = [_sorted(self.keys)] if len(self.keys) in (2, 3) else []
        return [*self.triples, *self.pairs, *last]

    def remove(self, addends: Addends) -> None:
        for literal in addends:
            del self.keys[literal]
        gone = set(addends)
        self.pairs = {pair: key for pair, key in self.pairs.items() if gone.isdisjoint(pair)}
        self.triples = {three: key for three, key in self.triples.items() if gone.isdisjoint(three)}


def _sorted(literals: Iterable[int]) -> Addends:
    return tuple(sorted(literals))


class _Counting:
    def __init__(self, signals: _Signals, inputs: Sequence[int]) -> None:
        self._signals, self._inputs = signals, inputs
        self._twins = signals.sweep()
        self._threes = signals.meeting_threes()
        self._counted = {literal >> 1 for literal in inputs}  # nodes that have stood in a column
        self._steps: list[dict[str, Any]] = []
        self._ranks: dict[Addends, tuple[int, ...]] = {}
        self._failed: set[Addends] = set()

    def proof(self, quota: int, output: int) -> dict[str, Any] | None:
        left: list[tuple[int, int]] = []  # literals with their weights
        literals, weight = list(self._inputs), 1
        leaves = None
        while leaves is None:
            if not literals or len(left) > _LAST_LEAVES:
                return None
            kept, literals = self._reduce(literals)
            left += [(literal, weight) for literal in kept]
            weight *= 2
            # The highest columns are mostly 0, so random rows say little of them. They may stay.
            leaves = self._last_leaves([*left, *((k, weight) for k in literals)], quota, output)
        gates = [gate_to_json(gate) for gate in self._signals.added]
        return {"gates": gates, "twins": self._twins, "steps": self._steps, "leaves": leaves}

    def _last_leaves(
        self, count: list[tuple[int, int]], quota: int, output: int
    ) -> list[int] | None:
        """The window in which the output is a vote of these literals, each with its weight."""
        if len(count) > _LAST_LEAVES:
            return None
        operands, weights = zip(*count, strict=True)
        overflow = Gate("atleast", operands, weights, len(self._inputs) + 1)
        fact = _Equivalence(output, overflow._replace(quota=quota), unless=overflow)
        return _leaves_for_diagram(fact, self._signals.gates)

    def _reduce(self, literals: list[int]) -> tuple[list[int], list[int]]:
        """What is left of a column when no adder fits any more, and the carries."""
        column, arriving = _Column(self._signals, self._threes), literals
        kept: list[int] = []  # a literal that arrives a second time
        carries: list[int] = []
        while True:
            for literal in arriving:
                if literal in column.keys:
                    kept.append(literal)
                elif literal != FALSE:
                    column.add(literal)
            untried = [addends for addends in column.adders() if addends not in self._failed]
            if not untried:
                return [*kept, *column.keys], carries
            best = min(untried, key=self._rank)
            if step := self._adder(best):
                column.remove(best)
                carries.append(step["carry"])
                arriving = [step["sum"]]
            else:
                self._failed.add(best)
                arriving = []

    def _rank(self, addends: Addends) -> tuple[int, ...]:
        """Adders whose carry is computed come first, and whole ones before the halves they hold."""
        if addends not in self._ranks:
            carried = bool(self._signals.candidates(_vote(addends, 2)))
            sums = self._signals.candidates(Gate("xor", addends))
            self._ranks[addends] = (not carried, -len(addends), *sums[:1])
        return self._ranks[addends]

    def _adder(self, addends: Addends) -> dict[str, Any] | None:
        odd, two = Gate("xor", addends), _vote(addends, 2)
        total, carry = self._proved(odd), self._proved(two)
        if total is None and carry is None:
            return None
        total = self._signals.add(odd) if total is None else total
        carry = self._signals.add(two) if carry is None else carry
        facts = [_Equivalence(total, odd), _Equivalence(carry, two)]
        leaves = self._signals.leaves(facts, self._counted, _ADDER_LEAVES)
        if leaves is None:
            return None
        self._counted |= {total >> 1, carry >> 1}
        self._steps.append({"of": list(addends), "sum": total, "carry": carry, "leaves": leaves})
        return self._steps[-1]

    def _proved(self, gate: Gate) -> int | None:
        """A literal of the circuit that equals this gate."""
        for literal in self._signals.candidates(gate):
            facts = [_Equivalence(literal, gate)]
            if self._signals.leaves(facts, self._counted, _ADDER_LEAVES) is not None:
                return literal
        return None


def _leaves_that_prove(
    facts: Sequence[_Equivalence], gates: Mapping[int, Gate], stops: Container[int], max_leaves: int
) -> list[int] | None:
    """Nodes such that the facts hold whatever their values, if a few will do.

    The window starts at the facts' operands. A fact may hold only because the leaves depend on each
    other, so while it fails, the leaf that brings in the fewest new ones gives way to them. The
    window first grows in strides, from one of `stops` to the next, and then gate by gate.
    """
    for ends in (stops, gates):
        window = _Window(facts, gates, ends)
        for _ in range(_MAX_WIDENINGS):
            leaves = sorted(window.leaves, reverse=True)
            # A window often grows wider before its paths meet again.
            if len(leaves) > 2 * max_leaves or len(window.inside) > _WINDOW_GATES:
                break
            if len(leaves) <= max_leaves and _hold(facts, gates, leaves, sorted(window.inside)):
                return leaves
            if not (inner := [leaf for leaf in leaves if leaf in gates]):
                break
            window.take([window.cheapest_leaf(inner)])
    return None


def _leaves_for_diagram(fact: _Equivalence, gates: Mapping[int, Gate]) -> list[int] | None:
    """The same for a fact that needs too many leaves to try all their values, in a good order."""
    for choose in (_Window.cheapest_leaf, _Window.latest_leaf):
        window = _Window([fact], gates, gates)
        for widenings in range(_WINDOW_GATES):
            inner = [leaf for leaf in sorted(window.leaves, reverse=True) if leaf in gates]
            if len(window.leaves) > _DIAGRAM_LEAVES:
                break
            if widenings % _WIDENINGS_PER_DIAGRAM == 0 or not inner:
                leaves = sorted(window.leaves, reverse=True)
                violated = _violation(fact, gates, leaves, sorted(window.inside))
                order = first_use_order(violated)
                try:
                    if not Diagram(violated, order, _DIAGRAM_NODES).has_true_row():
                        return list(dict.fromkeys([*(leaves[i] for i in order), *leaves]))
                except DiagramTooLarge:
                    break
            if not inner:
                break
            window.take([choose(window, inner)])
    return None


def _violation(
    fact: _Equivalence, gates: Mapping[int, Gate], leaves: list[int], inside: list[int]
) -> Circuit:
    """A circuit over the leaves that is true where the fact fails."""
    nodes = {node: k for k, node in enumerate([0, *leaves, *inside])}
    copied = [*(gates[node] for node in inside), fact.equals, fact.unless]
    window = [gate.renumbered(nodes) for gate in copied]
    equals, unless, differs, fails = range(2 * len(nodes), 2 * len(nodes) + 8, 2)
    window.append(Gate("xor", (renumbered(fact.literal, nodes), equals)))
    window.append(Gate("and", (differs, unless ^ 1)))
    return Circuit(default_inputs(len(leaves)), tuple(window), fails)


class _Window:
    def __init__(
        self, facts: Sequence[_Equivalence], gates: Mapping[int, Gate], stops: Container[int]
    ) -> None:
        self._gates, self._stops = gates, stops
        self.leaves = {literal >> 1 for fact in facts for literal in fact.equals.operands} - {0}
        self.inside: set[int] = set()
        claimed = {fact.literal >> 1 for fact in facts} - self.leaves - {0}
        self.leaves |= {node for node in claimed if node not in gates}
        self.take(claimed - self.leaves)

    def take(self, nodes: Iterable[int]) -> None:
        new, below = self._reached(nodes)
        self.inside |= new
        self.leaves = (self.leaves | below) - self.inside

    def cheapest_leaf(self, leaves: list[int]) -> int:
        return min(leaves, key=lambda leaf: len(self._reached([leaf])[1]))

    def latest_leaf(self, leaves: list[int]) -> int:
        return max(leaves)

    def _reached(self, nodes: Iterable[int]) -> tuple[set[int], set[int]]:
        """The new gates and the new leaves, if the window is to hold these gates."""
        new = set(nodes)
        pending, below = list(new), set()
        while pending and len(new) <= _WINDOW_GATES:
            for node in (literal >> 1 for literal in self._gates[pending.pop()].operands):
                if not node or node in self.inside or node in self.leaves or node in new:
                    continue
                if node in self._stops or node not in self._gates:
                    below.add(node)
                else:
                    new.add(node)
                    pending.append(node)
        return new, below


def _hold(
    facts: Sequence[_Equivalence], gates: Mapping[int, Gate], leaves: list[int], inside: list[int]
) -> bool:
    everywhere = bits.all_rows(len(leaves))
    values = {0: 0} | {leaf: bits.input_mask(len(leaves), i) for i, leaf in enumerate(leaves)}
    for node in inside:
        values[node] = gate_value(gates[node], values, everywhere)
    for literal, equals, unless in facts:
        wrong = literal_value(values, literal, everywhere) ^ gate_value(equals, values, everywhere)
        if wrong & ~gate_value(unless, values, everywhere):
            return False
    return True
