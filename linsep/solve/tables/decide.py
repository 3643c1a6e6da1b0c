"""Deciding a truth table."""

from linsep.model.answers import Core, Decision, Unit
from linsep.model.functions import Table
from linsep.solve.conclude import z3_core
from linsep.solve.grouping import Grouping
from linsep.solve.tables.screens import Ranked, screen

_REMEMBERED_INPUTS = 8


def decide_table(table: Table, *, use_z3: bool = True) -> Decision:
    """`ge` weights or a core. Bulk work turns Z3 off and gets the same certificates."""
    screened = screen(table)
    if screened is None or isinstance(screened, Ranked):
        found, method = _search(table, screened, use_z3), "simplex"
    else:
        found, method = screened, "screen"
    if not use_z3:
        return Decision(found, method)
    return Decision(found if isinstance(found, Unit) else z3_core(found), "z3")


def _search(table: Table, ranked: Ranked | None, use_z3: bool) -> Unit | Core:
    # Loaded here because most functions that are not separable need no NumPy.
    from linsep.solve.boolean import search
    from linsep.solve.tables.rows import TableRows

    if ranked and not use_z3 and len(table.inputs) <= _REMEMBERED_INPUTS:
        from linsep.solve.tables.shapes import remembered_unit

        if unit := remembered_unit(ranked):
            return unit
    grouping, true, false = ranked or (
        Grouping.separate(len(table.inputs)),
        table.true,
        table.false,
    )
    found = search(TableRows(true, false, grouping), grouping, use_z3=use_z3)
    return found if isinstance(found, Unit) else shortest_core(table, grouping, found)


def shortest_core(table: Table, grouping: Grouping, core: Core) -> Core:
    """Four rows in place of `core`, where a search that is within reach finds them."""
    from linsep.solve.circuits.formulas import four_rows_of_rule
    from linsep.solve.tables.pairs import equal_pairs, searchable

    if len(core) == 4:
        return core
    if searchable(grouping):
        return equal_pairs(table, grouping) or core
    rule = table.origin.circuit
    return (rule and rule.inputs == table.inputs and four_rows_of_rule(rule)) or core
