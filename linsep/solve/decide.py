"""The way in: it picks the methods for a truth table, a circuit or data, the cheapest first.

- A truth table is screened, and a linear program is solved over the rows that are left. Z3 gives
  the verdict if the whole table is small, or if few rows are left. Bulk work gets the same
  certificates without Z3.
- A circuit that is too wide to tabulate is tried as a single vote, by random simulation, by a small
  decision diagram, by an integer program or else by random exchanges and the recovery of adders, by
  a large diagram, and last by row generation with Z3.
- Data goes to `data.decide`.

Each solver is imported only when its turn comes, since loading it takes longer than the methods
before it. Most tables that fail need no NumPy.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import TypeVar

from linsep.errors import Undecided
from linsep.inequalities import from_ge
from linsep.model import bits
from linsep.model.answers import GE, Convention, Core, Decision, Unit
from linsep.model.circuits import FEW_INPUTS, tabulate
from linsep.model.functions import Circuit, Function, LabelledRow, Sample, Table, widened
from linsep.model.numbers import counted
from linsep.model.rows import as_bits, as_table, bipolar_core, bipolar_unit, is_bipolar, with_lines
from linsep.runtime.limits import MAX_TABLE_INPUTS, share_of_time
from linsep.runtime.progress import Stage
from linsep.solve.certificates import logged
from linsep.solve.circuits.structure import (
    first_use_order,
    interchangeable,
    is_rule,
    own_weights,
    sampled_exchange,
    sampled_reversal,
)
from linsep.solve.grouping import Grouping
from linsep.solve.screens import Ranked, screen

Item = TypeVar("Item")

MAX_BATCH_INPUTS = 11  # of a table for `batch`. Wider ones are quicker one at a time

# Z3 needs a few milliseconds at most for systems of these sizes. Past them it falls far behind.
_Z3_CELLS = 256 * 8  # rows times inputs, of a whole table
_Z3_RANKED_ROWS = 64  # that a ranking leaves of a larger one; so few are not worth ranking
_Z3_STOPS = (16, 32, 64)  # so many rows are tried alone, since they refute most tables that fail
_QUICKLY_COUNTED_INPUTS = 16  # a wider table is screened first, which is quicker than counting


def decide(
    function: Function, convention: Convention = GE, *, only_z3: bool = False, bulk: bool = False
) -> Decision:
    """A certificate, not yet checked. Raises `Undecided` when time or memory runs out.

    With `only_z3` Z3 decides whatever the size. With `bulk` it is left out of tables.
    """
    if convention.is_restricted:
        return _restricted(function, convention, only_z3=only_z3, bulk=bulk)
    if isinstance(function, Sample):
        if is_bipolar(function) and (table := as_table(as_bits(function))):
            return _on_signs(decide(table, GE, only_z3=only_z3, bulk=bulk))
        # A truth table with a repeated row gets the same weights as one without.
        function = as_table(function) or function
    if only_z3:
        from linsep.solve.z3_alone import decide_by_z3

        decision = decide_by_z3(function, convention)
    elif isinstance(function, Sample):
        from linsep.solve.data.decide import decide_sample

        decision = decide_sample(function, convention)
    elif isinstance(function, Table):
        decision = decide_table(function, bulk=bulk)
    else:
        decision = decide_circuit(function, bulk=bulk)
    if not isinstance(function, Sample):
        decision = _under(decision, convention)
    if function.origin.lines and isinstance(decision.certificate, Core):
        return decision._replace(certificate=with_lines(function, decision.certificate))
    return decision


def _restricted(
    function: Function, convention: Convention, *, only_z3: bool, bulk: bool
) -> Decision:
    """For units with no bias, or with no row on the boundary."""
    from linsep.solve.restricted import decide_without_bias, off_boundary

    if convention.has_bias:
        decision = decide(function, GE, only_z3=only_z3, bulk=bulk)
        if isinstance(function, Sample) and isinstance(decision.certificate, Unit):
            return decision._replace(certificate=off_boundary(function, decision.certificate))
        return _under(decision, convention)
    if isinstance(function, Circuit):  # a core rules out every bias, and may need no diagram
        decision = decide(function, GE, bulk=bulk)
        if isinstance(decision.certificate, Core):
            return decision
    decision = decide_without_bias(function, convention)
    if isinstance(decision.certificate, Core):
        return decision._replace(certificate=with_lines(function, decision.certificate))
    return decision


def _under(decision: Decision, convention: Convention) -> Decision:
    """A decision on a Boolean function, reached under `ge`, as it reads under `convention`."""
    if isinstance(decision.certificate, Unit):
        return decision._replace(certificate=from_ge(decision.certificate, convention))
    return decision


def _on_signs(decision: Decision) -> Decision:
    """A `ge` decision on 0s and 1s, for the same function on −1 and 1 under either convention."""
    if isinstance(decision.certificate, Unit):
        return decision._replace(certificate=bipolar_unit(decision.certificate))
    if isinstance(decision.certificate, Core):
        return decision._replace(certificate=bipolar_core(decision.certificate))
    return decision


def decide_table(table: Table, *, bulk: bool = False) -> Decision:
    """`ge` weights or a core. Bulk work is not logged."""
    if bulk:
        screened = screen(table)
        method = "screen" if isinstance(screened, Core) else "simplex"
        return Decision(_standard(table, screened), method)
    n = len(table.inputs)
    if n <= _QUICKLY_COUNTED_INPUTS and _is_small(table):
        if table.row_count <= _Z3_RANKED_ROWS or not table.complete:
            # Z3 goes first, so that its verdict owes nothing to the screen.
            refuted = _z3_refutes(table)
            return _certified(table, screen(table), refuted)
        screened = screen(table)
        ranked = screened if isinstance(screened, Ranked) else None
        return _certified(table, screened, _z3_refutes(table, ranked))
    with Stage("screen", counted(n, "input")) as stage:
        screened = screen(table)
        if isinstance(screened, Core):
            stage.outcome = "a core of 4 rows"
            return Decision(screened, "screen")
        stage.outcome = "inputs ranked" if screened else "no ranking, as it has don't-cares"
    if screened is None and _is_small(table):
        return _certified(table, screened, _z3_refutes(table))
    row_count = (screened or table).row_count
    if screened and row_count <= _Z3_RANKED_ROWS:
        return _certified(table, screened, _z3_refutes(table, screened))
    found = logged("simplex", counted(row_count, "row"), lambda: _standard(table, screened))
    return Decision(found, "simplex")


def _is_small(table: Table) -> bool:
    return table.row_count * len(table.inputs) <= _Z3_CELLS


def _hardest_first(table: Table) -> Iterator[list[LabelledRow]]:
    """A complete table in batches, with the rows first that are likeliest to contradict each other.

    Taken as weights, the Chow parameters nearly separate it. The row that they get most wrong
    leads, and the others follow by their distance from the boundary.
    """
    n, true, true_count = len(table.inputs), table.true, table.true.bit_count()
    chow = [2 * (true & bits.input_mask(n, i)).bit_count() - true_count for i in range(n)]
    sums = bits.row_sums(chow)
    threshold, outputs = sorted(sums)[-true_count], bits.row_at(true, 1 << n)[::-1]
    margins = [s - threshold if y else threshold - s for s, y in zip(sums, outputs, strict=True)]
    distances = list(map(abs, margins))
    distances[margins.index(min(margins))] = -1
    order = sorted(range(1 << n), key=distances.__getitem__)
    return ([(bits.row_at(k, n), outputs[k]) for k in batch] for batch in _batches(order))


def _batches(rows: list[Item]) -> list[list[Item]]:
    stops = [0, *(stop for stop in _Z3_STOPS if stop < len(rows)), len(rows)]
    return [rows[start:end] for start, end in pairwise(stops)]


def _z3_refutes(table: Table, ranked: Ranked | None = None) -> bool:
    """Z3's verdict on the rows that a ranking leaves, or else on all."""
    from linsep.solve.z3_verdict import z3_refutes

    batches: Iterable[Iterable[LabelledRow]]
    if ranked:
        batches, count = [ranked.rows], len(ranked.rows)
    elif (count := table.row_count) > _Z3_RANKED_ROWS and table.complete:
        batches = _hardest_first(table)
    else:
        batches = _batches(list(table.rows()))
    grouping = ranked.grouping if ranked else Grouping.separate(len(table.inputs))
    with Stage("z3", counted(count, "row")) as stage:
        refuted = z3_refutes(batches, grouping)
        stage.outcome = "unsat" if refuted else "sat"
    return refuted


def _certified(table: Table, screened: Core | Ranked | None, refuted: bool) -> Decision:
    """Z3's verdict, with the least weights or the standard core as its certificate.

    Which model or core Z3 finds depends on its version and on what it solved before. The standard
    certificate does not, so a function always gets the same one.
    """
    certificate = logged("certificate", "", lambda: _standard(table, screened))
    if isinstance(certificate, Core) != refuted:
        raise RuntimeError("Z3's verdict has no certificate.")
    return Decision(certificate, "z3")


def _standard(table: Table, screened: Core | Ranked | None) -> Unit | Core:
    """The first four rows that the screen meets; or else least weights, or a short core."""
    if isinstance(screened, Core):
        return screened
    if screened and (unit := screened.unit_by_rank()):
        return unit
    from linsep.solve.tables import solve_table

    return solve_table(table, screened)


def decide_circuit(circuit: Circuit, *, bulk: bool = False, shorten: bool = True) -> Decision:
    """`ge` weights or a core. Without `shorten` it may have needless rows, which saves time."""
    if unit := own_weights(circuit):
        return Decision(unit, "vote")
    order = first_use_order(circuit)
    if len(order) <= FEW_INPUTS:
        decision = _by_table(circuit, order, bulk=bulk)
    else:
        decision = _by_structure(circuit, order, shorten=shorten)
    core = decision.certificate
    if shorten and isinstance(core, Core) and len(core) > 4 and is_rule(circuit):
        from linsep.solve.circuits.formulas import four_rows_of_rule

        size = counted(len(core), "row")
        shorter = logged("shorter core", size, lambda: four_rows_of_rule(circuit))
        return decision._replace(certificate=shorter or core)
    return decision


def _by_table(circuit: Circuit, order: tuple[int, ...], *, bulk: bool = False) -> Decision:
    support, n = sorted(order), len(circuit.inputs)
    decision = decide_table(tabulate(circuit, support), bulk=bulk)
    match decision.certificate:
        case Unit(weights, bias):
            return Decision(Unit(widened(weights, support, n), bias), decision.decided_by, order)
        case Core() as core:
            rows = Core(row._replace(x=widened(row.x, support, n)) for row in core)
            return Decision(rows, decision.decided_by)
    return decision


def _by_structure(circuit: Circuit, order: tuple[int, ...], *, shorten: bool) -> Decision:
    grouping = interchangeable(circuit)
    size = f"{counted(len(order), 'input')}, {counted(len(circuit.gates), 'gate')}"
    if core := logged("simulation", size, lambda: sampled_reversal(circuit, grouping)):
        return Decision(core, "screen")
    from linsep.solve.backends.oxidd import DiagramTooLarge
    from linsep.solve.circuits import diagrams

    tied = diagrams.tied_circuit(circuit, grouping)
    job = partial(diagrams.decide_diagram, grouping, tied, shorten=shorten), tied.circuit
    with suppress(DiagramTooLarge):
        return logged("diagram", size, lambda: diagrams.with_small_diagram(*job))
    if decision := _without_diagram(circuit, order, grouping, size):
        return decision
    try:
        return logged("big diagram", size, lambda: diagrams.with_large_diagram(*job))
    except DiagramTooLarge as error:
        reason = str(error)
    if len(order) <= MAX_TABLE_INPUTS:
        return _by_table(circuit, order)
    return logged("z3", size, lambda: _by_solver(circuit, grouping, reason))


def _without_diagram(
    circuit: Circuit, order: tuple[int, ...], grouping: Grouping, size: str
) -> Decision | None:
    if is_rule(circuit):
        from linsep.solve.circuits.trades import proposed_trade

        core = logged("trade", size, lambda: proposed_trade(circuit, grouping))
        return Decision(core, "highs") if core else None
    if core := logged("exchanges", size, lambda: sampled_exchange(circuit)):
        return Decision(core, "screen")
    from linsep.solve.circuits.adders import counted_vote

    with suppress(Undecided), share_of_time(0.5):
        return logged("adders", size, lambda: counted_vote(circuit, order))
    return None


def _by_solver(circuit: Circuit, grouping: Grouping, reason: str) -> Decision:
    """Only a core can come of this: weights would need the diagram for their check."""
    from linsep.solve.circuits.diagrams import search_groups
    from linsep.solve.circuits.formulas import SolverRows, four_rows_of_rule

    try:
        if core := four_rows_of_rule(circuit):
            return Decision(core, "z3")
        rows = SolverRows(circuit, grouping, "Z3 found no core")
        return Decision(search_groups(rows, grouping), "simplex")
    except Undecided as error:
        raise Undecided(f"{reason}; without one, {error}") from None
