"""Deciding a circuit that is too wide to tabulate."""

from collections.abc import Sequence

from linsep.errors import Undecided
from linsep.model.answers import Core, Decision, Unit
from linsep.model.functions import Circuit
from linsep.model.simulate import tabulate
from linsep.runtime.limits import MAX_TABLE_INPUTS
from linsep.solve.backends.oxidd import Diagram, DiagramTooLarge
from linsep.solve.boolean import search
from linsep.solve.circuits.formulas import SolverRows, four_rows_of_rule
from linsep.solve.circuits.paths import DiagramRows
from linsep.solve.circuits.structure import (
    first_use_order,
    interchangeable,
    own_weights,
    sampled_reversal,
)
from linsep.solve.conclude import z3_core
from linsep.solve.grouping import Grouping
from linsep.solve.tables.decide import decide_table

FEW_INPUTS = 16  # up to here a table is quicker than a diagram
_MAX_GROUPS = 1_000  # the simplex holds the square of this many numbers


def decide_circuit(circuit: Circuit) -> Decision:
    if unit := own_weights(circuit):
        return Decision(unit, "vote")
    order = first_use_order(circuit)
    if len(order) <= FEW_INPUTS:
        return _by_table(circuit, order)
    grouping = interchangeable(circuit)
    found: Unit | Core | None = sampled_reversal(circuit, grouping)
    try:
        if not found:
            diagram = diagram_of(circuit)
            found, order = _by_diagram(diagram, grouping), diagram.order
    except DiagramTooLarge as error:
        if len(order) <= MAX_TABLE_INPUTS:
            return _by_table(circuit, order)
        found = _by_solver(circuit, grouping, str(error))
    if isinstance(found, Unit):
        return Decision(found, "z3", order)
    return Decision(z3_core((len(found) > 4 and four_rows_of_rule(circuit)) or found), "z3")


def diagram_of(circuit: Circuit) -> Diagram:
    first_use, given = first_use_order(circuit), tuple(circuit.support())
    try:
        return Diagram(circuit, first_use)
    except DiagramTooLarge:
        if given == first_use:
            raise
    return Diagram(circuit, given)


def _by_table(circuit: Circuit, order: tuple[int, ...]) -> Decision:
    support = sorted(order)

    def widened(values: Sequence[object]) -> tuple[int, ...]:
        given = dict(zip(support, values, strict=True))
        return tuple(given.get(i, 0) for i in range(len(circuit.inputs)))  # type: ignore[misc]

    found = decide_table(tabulate(circuit, support)).certificate
    if isinstance(found, Unit):
        return Decision(Unit(widened(found.weights), found.bias), "z3", order)
    core = Core(row._replace(x=widened(row.x)) for row in found)  # type: ignore[union-attr]
    return Decision((len(core) > 4 and four_rows_of_rule(circuit)) or core, "z3")


def _by_diagram(diagram: Diagram, wired_alike: Grouping) -> Unit | Core:
    screened = diagram.screen(wired_alike)
    if not isinstance(screened, Grouping):
        return screened
    return search(DiagramRows(diagram.graphs(), screened), _searchable(screened))


def _by_solver(circuit: Circuit, grouping: Grouping, reason: str) -> Unit | Core:
    try:
        return four_rows_of_rule(circuit) or search(
            SolverRows(circuit, grouping, "Z3 found no core"), _searchable(grouping)
        )
    except Undecided as error:
        raise Undecided(f"{reason}; without one, {error}") from None


def _searchable(grouping: Grouping) -> Grouping:
    if len(grouping.groups) > _MAX_GROUPS:
        raise Undecided(f"it needs more than {_MAX_GROUPS:,} different weights, the limit")
    return grouping
