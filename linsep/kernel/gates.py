"""The gates of a circuit, and their diagrams. Literal 2k is node k, and 2k + 1 its negation."""

from typing import NamedTuple

from linsep.kernel.diagram import Diagram
from linsep.kernel.errors import need, need_room
from linsep.kernel.schema import INTEGERS, NATURAL, TEXT, ByKind, ListOf, Record
from linsep.kernel.values import Json, longest

PLAIN_GATE = Record({"kind": TEXT, "of": INTEGERS})
VOTING_GATE = Record({"kind": TEXT, "of": INTEGERS, "weights": INTEGERS, "quota": NATURAL})
GATES = ListOf(ByKind({"and": PLAIN_GATE, "xor": PLAIN_GATE, "atleast": VOTING_GATE}))


class Gate(NamedTuple):
    """An `xor` is true on an odd total of its true terms, and any other at `quota` or more."""

    kind: str
    terms: list[tuple[int, int]]  # a literal and its weight
    quota: int


def read_gate(stored: Json, node: int) -> Gate:
    literals = stored["of"]
    need(min(literals, default=0) >= 0, "a literal is negative")
    need(max(literals, default=0) < 2 * node, "a gate uses itself or a later gate")
    if stored["kind"] != "atleast":
        return Gate(stored["kind"], [(literal, 1) for literal in literals], len(literals))
    weights = stored["weights"]
    need(len(weights) == len(literals), "a gate does not have a weight for each operand")
    need(min(weights, default=1) > 0, "a gate's weight is not positive")
    need_room(len(weights), longest(weights))
    return Gate("atleast", list(zip(literals, weights, strict=True)), stored["quota"])


def literal_edge(edges: dict[int, int], literal: int) -> int:
    """`edges` holds the edge of each node."""
    return edges[literal >> 1] ^ (literal & 1)


def gate_edge(diagram: Diagram, edges: dict[int, int], gate: Gate) -> int:
    operands = [(literal_edge(edges, literal), weight) for literal, weight in gate.terms]
    return diagram.gate(gate.kind, operands, gate.quota)
