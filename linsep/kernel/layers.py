"""Whether hidden units and an output unit compute a function, on every defined row."""

from collections.abc import Sequence

from linsep.kernel.circuit import Circuit
from linsep.kernel.diagram import Diagram, run_task
from linsep.kernel.errors import need_steps
from linsep.kernel.functions import Function
from linsep.kernel.table import Table
from linsep.kernel.values import Unit, whole_unit


def network_agrees(
    function: Function, hidden: Sequence[Unit], output: Unit, skip: bool, strict: bool
) -> bool:
    """The output's weights are those of the hidden units, and then with `skip` of the inputs."""
    if isinstance(function, Circuit):
        return diagrams_agree(function, hidden, output, strict)
    if isinstance(function, Table):
        votes, direct = output[0][: len(hidden)], output[0][len(hidden) :]
        seeing = [direct, *(weights for weights, _ in hidden)]
        weighted = {j for weights in seeing for j, weight in enumerate(weights) if weight}
        function, kept = without_idle_inputs(function, weighted)
        hidden = [([weights[j] for j in kept], bias) for weights, bias in hidden]
        output = [*votes, *(direct[j] for j in kept if skip)], output[1]
    rows = function.sample()
    terms = sum(1 + sum(map(bool, weights)) for weights, _ in hidden)
    need_steps(terms * len(rows.labels), "the network")
    values = [rows.outputs(unit, strict) for unit in hidden]
    return rows.behind(values, skip).separated(output, strict)


def without_idle_inputs(table: Table, weighted: set[int]) -> tuple[Table, list[int]]:
    """The table over the inputs that have a weight or that it depends on, and those inputs."""
    true, free = table.bits(table.true), table.bits(table.free)
    kept: list[int] = []
    for j in reversed(range(table.n)):
        # Input j is now the last, so it is 0 on the even rows. If it stays, it moves to the front.
        table.tick()
        if j not in weighted and true[0::2] == true[1::2] and free[0::2] == free[1::2]:
            true, free = true[0::2], free[0::2]
        else:
            true, free = true[0::2] + true[1::2], free[0::2] + free[1::2]
            kept.insert(0, j)
    stored = {"true": int(true[::-1], 2), "dont_care": int(free[::-1], 2)}
    return Table(stored, len(kept), table.tick), kept


def diagrams_agree(circuit: Circuit, hidden: Sequence[Unit], output: Unit, strict: bool) -> bool:
    diagram = Diagram(circuit.n, circuit.tick)
    true, false = circuit.rows(diagram)
    inputs = [0] * circuit.n
    for level, j in enumerate(circuit.order):
        inputs[j] = diagram.node(level, 0, 1)
    values = [unit_edge(diagram, unit, inputs, strict) for unit in hidden]
    fires = unit_edge(diagram, output, [*values, *inputs][: len(output[0])], strict)
    wrong = run_task(diagram.ite(fires, false, true))
    return bool(wrong == 0)


def unit_edge(diagram: Diagram, unit: Unit, seen: Sequence[int], strict: bool) -> int:
    """Where the unit fires. A negative weight w on x is w, plus −w on the negation of x."""
    weights, bias = whole_unit(unit, strict)
    pairs = zip(seen, weights, strict=True)
    terms = [(edge if weight > 0 else edge ^ 1, abs(weight)) for edge, weight in pairs if weight]
    quota = -bias - sum(weight for weight in weights if weight < 0)
    return diagram.gate("atleast", terms, max(quota, 0))
