"""Proving a fact about a few nodes by trying all values of some nodes just below them."""

from collections.abc import Container, Iterable, Mapping, Sequence

from linsep.model import bits
from linsep.model.functions import Gate
from linsep.model.simulate import gate_value, literal_value

Fact = tuple[int, Gate]  # this literal equals this gate

_MAX_GATES = 2_000
_MAX_WIDENINGS = 40


def leaves_that_prove(
    facts: Sequence[Fact], gates: Mapping[int, Gate], stops: Container[int], max_leaves: int
) -> list[int] | None:
    """Nodes such that the facts hold whatever their values, if a few of `stops` will do.

    The window starts at the facts' operands. A fact may hold only because the leaves depend on each
    other, so while it fails, the leaf that brings in the fewest new ones gives way to those below.
    """
    leaves = {literal >> 1 for _, gate in facts for literal in gate.operands} - {0}
    inside: set[int] = set()

    def reached(nodes: Iterable[int]) -> tuple[set[int], set[int]]:
        """The new gates and the new leaves, if the window is to hold these nodes."""
        new = {node for node in nodes if node in gates and node not in inside}
        pending, below = list(new), set()
        while pending and len(new) <= _MAX_GATES:
            for node in (literal >> 1 for literal in gates[pending.pop()].operands):
                if not node or node in inside or node in leaves or node in new:
                    continue
                if node in stops or node not in gates:
                    below.add(node)
                else:
                    new.add(node)
                    pending.append(node)
        return new, below

    claimed = {literal >> 1 for literal, _ in facts} - leaves - {0}
    leaves |= {node for node in claimed if node not in gates}
    new, below = reached(claimed)
    for _ in range(_MAX_WIDENINGS):
        inside |= new
        leaves = (leaves | below) - inside
        if len(leaves) > max_leaves or len(inside) > _MAX_GATES:
            break
        if _hold(facts, gates, sorted(leaves), sorted(inside)):
            return sorted(leaves, reverse=True)
        choices = [reached([leaf]) for leaf in sorted(leaves, reverse=True) if leaf in gates]
        if not choices:
            break
        new, below = min(choices, key=lambda choice: len(choice[1]))
    return None


def _hold(
    facts: Sequence[Fact], gates: Mapping[int, Gate], leaves: list[int], inside: list[int]
) -> bool:
    everywhere = bits.all_rows(len(leaves))
    values = {0: 0} | {leaf: bits.input_mask(len(leaves), i) for i, leaf in enumerate(leaves)}
    for node in inside:
        values[node] = gate_value(gates[node], values, everywhere)
    return all(
        literal_value(values, literal, everywhere) == gate_value(gate, values, everywhere)
        for literal, gate in facts
    )
