"""Saying what a Boolean function is from its content alone. Its name proves nothing."""

from math import comb
from typing import NamedTuple

from linsep.model import bits
from linsep.model.builder import CircuitBuilder
from linsep.model.functions import TRUE, Circuit, Function, Table
from linsep.model.numbers import counted
from linsep.model.simulate import tabulated
from linsep.present.wording import listed
from linsep.readers.named import NAMED


class Description(NamedTuple):
    name: str  # as a textbook calls it; empty if none does
    meaning: str  # it completes "which is true exactly when"


def describe(function: Function) -> Description | None:
    """Symmetric functions, which depend only on how many inputs are true, and comparators."""
    n = len(function.inputs)
    counts = _true_counts(function)
    if counts is not None:
        return _symmetric(n, counts)
    if n >= 4 and _is_comparator(function):
        return Description(
            f"the comparison of two {n // 2}-bit numbers",
            f"the first {n // 2} inputs, as a binary number with the high bit first, are at least "
            f"the last {n // 2}",
        )
    return None


def _true_counts(function: Function) -> list[int] | None:
    """The numbers of true inputs that make it true; None unless it is plainly symmetric."""
    if isinstance(function, Circuit):
        return _counts_of_gate(function)
    if not (isinstance(function, Table) and function.complete):
        return None
    n = len(function.inputs)
    counts = [k for k in range(n + 1) if function.true >> ((1 << k) - 1) & 1]
    if function.true.bit_count() != sum(comb(n, k) for k in counts):
        return None
    # Swaps of neighbours generate every permutation.
    swaps = ([*range(i), i + 1, i, *range(i + 2, n)] for i in range(n - 1))
    unchanged = all(bits.permute_inputs(function.true, swap) == function.true for swap in swaps)
    return counts if unchanged else None


def _counts_of_gate(circuit: Circuit) -> list[int] | None:
    """For one gate that sees each input once, either all of them negated or none."""
    n = len(circuit.inputs)
    if len(circuit.gates) != 1 or circuit.care != TRUE or circuit.output >> 1 != n + 1:
        return None
    (gate,) = circuit.gates
    negations = {operand & 1 for operand in gate.operands}
    nodes = sorted(operand >> 1 for operand in gate.operands)
    if nodes != list(range(1, n + 1)) or len(negations) != 1 or set(gate.weights) - {1}:
        return None

    def output(count: int) -> bool:
        seen = n - count if negations == {1} else count
        value = {"and": seen == n, "xor": seen % 2 == 1, "atleast": seen >= gate.quota}[gate.kind]
        return value != bool(circuit.output & 1)

    return list(filter(output, range(n + 1)))


def _symmetric(n: int, counts: list[int]) -> Description:
    inputs, everything = counted(n, "input"), list(range(n + 1))
    if not counts or counts == everything:
        return Description("", "")
    if n == 1:
        if counts == [0]:
            return Description("NOT", "its one input is false")
        return Description("the identity", "its one input is true")

    def gate(name: str) -> str:
        return name if n == 2 else f"the {name} of {inputs}"

    known = [
        ([n], gate("AND"), "all of its inputs are true"),
        (everything[1:], gate("OR"), "at least one of its inputs is true"),
        (everything[:-1], gate("NAND"), "at least one of its inputs is false"),
        ([0], gate("NOR"), "none of its inputs is true"),
        (
            everything[1::2],
            "XOR" if n == 2 else f"the parity of {inputs}",
            "an odd number of its inputs are true",
        ),
        (everything[::2], gate("XNOR"), "an even number of its inputs are true"),
        (
            everything[n // 2 + 1 :],
            f"the majority of {inputs}",
            f"at least {n // 2 + 1:,} of its inputs are true",
        ),
    ]
    for their_counts, name, meaning in known:
        if counts == their_counts:
            return Description(name, meaning)
    if counts == everything[counts[0] :]:
        amount = f"at least {counts[0]:,}"
    elif counts == everything[: counts[-1] + 1]:
        amount = f"at most {counts[-1]:,}"
    else:
        amount = listed([str(count) for count in counts], "or")
    return Description("", f"the number of true inputs is {amount}")


def _is_comparator(function: Function) -> bool:
    n = len(function.inputs)
    if n % 2 or not isinstance(function, Table | Circuit):
        return False
    half = 1 << n // 2
    if isinstance(function, Table) and function.true.bit_count() != half * (half + 1) // 2:
        return False
    builder = CircuitBuilder(function.inputs)
    output = NAMED["comparator"].build(builder, [builder.input(i) for i in range(n)])
    comparator = builder.circuit(output, name="comparator")
    return function == (tabulated(comparator) if isinstance(function, Table) else comparator)
