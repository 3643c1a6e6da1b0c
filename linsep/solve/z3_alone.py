"""`--solver z3`: row generation with Z3 as the solver, for a function of any size.

No screen ranks the inputs first. Each round adds a row that the last model gets wrong, so the
rounds end: with a model that is right on every row, or with an unsat core.
"""

from collections.abc import Sequence
from functools import partial
from typing import cast

from linsep.inequalities import signed_row, unknowns
from linsep.model.answers import Convention, Core, Decision, Unit
from linsep.model.functions import Circuit, Function, LabelledRow, Sample, Table
from linsep.model.numbers import Number, whole_numbers
from linsep.solve.backends.z3 import Session
from linsep.solve.certificates import RationalUnit, irreducible, small_unit
from linsep.solve.circuits.formulas import SolverRows, four_rows_of_rule
from linsep.solve.circuits.structure import interchangeable, sampled_reversal
from linsep.solve.grouping import Grouping
from linsep.solve.row_generation import FixedRows, RowSource, gap, unit_or_core
from linsep.solve.screens import screen
from linsep.solve.tables import TableRows, shortest_core
from linsep.solve.z3_verdict import row_formula


def decide_by_z3(function: Function, convention: Convention) -> Decision:
    """The weights of a table or a circuit are for `ge`, whatever the convention."""
    if isinstance(function, Sample):
        return Decision(_of_sample(function, convention), "z3")
    if isinstance(function, Table):
        return Decision(_of_table(function), "z3")
    found, order = _of_circuit(function)
    return Decision(found, "z3", order if isinstance(found, Unit) else ())


class _System:
    """A growing system with a weight for each group of inputs. A row holds the groups' counts."""

    def __init__(self, session: Session, grouping: Grouping) -> None:
        self._session = session
        self._unknowns = unknowns(len(grouping.groups))
        self.rows: list[LabelledRow] = []
        session.declare(self._unknowns, "Real")

    def solve(self, new: Sequence[LabelledRow]) -> RationalUnit | list[LabelledRow]:
        """Add rows. Returns Z3's model of all the rows so far, or the rows of its unsat core."""
        formulas = list(map(row_formula, new))
        named = self._session.contradiction(formulas, after=len(self.rows))
        self.rows += new
        if named is not None:
            return [self.rows[k] for k in named]
        denominator, *weights, bias = whole_numbers([1, *self._session.values(self._unknowns)])
        model = RationalUnit(weights, bias, denominator)
        if any(model.output(x) != y for x, y in self.rows):
            raise RuntimeError("Z3's model breaks an inequality that Z3 was given.")
        return model


def _core_of_unsat_rows(rows: Sequence[LabelledRow], grouping: Grouping) -> Core:
    """An unsat core names rows. By Farkas' lemma they balance, each counted often enough."""
    columns = zip(*(signed_row(x, y) for x, y in rows), strict=True)
    if rows and not any(map(sum, columns)):  # the usual case
        return grouping.real_rows((row, 1) for row in rows)
    found = unit_or_core(FixedRows.of(rows, len(grouping.groups)), grouping)
    if isinstance(found, Unit):
        raise RuntimeError("The rows of Z3's unsat core can be satisfied.")
    return found


def _generate_rows(source: RowSource, grouping: Grouping) -> RationalUnit | list[LabelledRow]:
    """A model of all rows, or the rows of an unsat core."""
    system = _System(Session(), grouping)
    found = system.solve([])
    while isinstance(found, RationalUnit):
        batch = source.worst(found.weights, found.bias)
        rows = dict.fromkeys(map(batch.row, range(len(batch.y))))
        wrong = [(x, y) for x, y in rows if found.output(x) != y]
        if not wrong:
            break
        # Z3 slows down with every row it holds, and about this many pin a model down.
        wrong.sort(key=partial(_violation, found), reverse=True)
        found = system.solve(wrong[: len(grouping.groups) + 2])
    return found


def _violation(model: RationalUnit, row: LabelledRow) -> Number:
    score = model.score(row[0])
    return -score if row[1] else score


def _of_boolean(source: RowSource, grouping: Grouping) -> Unit | Core:
    found = _generate_rows(source, grouping)
    if isinstance(found, RationalUnit):
        return small_unit(found, partial(gap, source), grouping)
    return irreducible(_core_of_unsat_rows(found, grouping))


def _of_table(table: Table) -> Unit | Core:
    grouping = Grouping.separate(len(table.inputs))
    found = _of_boolean(TableRows(table.true, table.false, grouping), grouping)
    if isinstance(found, Unit) or len(found) == 4:
        return found
    screened = screen(table)
    return screened if isinstance(screened, Core) else shortest_core(table, grouping, found)


def _of_circuit(circuit: Circuit) -> tuple[Unit | Core, tuple[int, ...]]:
    """Also returns an order of the inputs in which the checker can build its diagram."""
    from linsep.solve.backends.oxidd import DiagramTooLarge  # only circuits need oxidd
    from linsep.solve.circuits.diagrams import diagram_of

    # The mean of a separator over all exchanges of like inputs separates too.
    grouping = interchangeable(circuit)
    source: RowSource
    try:
        diagram = diagram_of(circuit)
        source, order = diagram.rows(grouping), diagram.order
    except DiagramTooLarge as error:
        reason = f"{error}; without one, Z3's weights cannot be checked"
        source, order = SolverRows(circuit, grouping, reason), ()
    found = _of_boolean(source, grouping)
    if isinstance(found, Core) and len(found) > 4:
        found = sampled_reversal(circuit, grouping) or four_rows_of_rule(circuit) or found
    return found, order


def _of_sample(sample: Sample, convention: Convention) -> Unit | Core:
    # These are slow to load, and only data needs them.
    from linsep.solve.data.decide import separate, separate_sample
    from linsep.solve.data.points import ExactPoints, row_source
    from linsep.solve.data.rounding import few_digits

    points, n = ExactPoints.of(sample), len(sample.inputs)
    rows = row_source(points)
    found = _generate_rows(rows, Grouping.separate(n))
    if isinstance(found, RationalUnit):
        if len(set(sample.labels)) < 2:  # any bias of the right sign will do
            return cast(Unit, separate_sample(sample, convention)[0])
        return few_digits(points, found.weights, convention)
    named = points.only(list(dict.fromkeys(rows.position(x, y) for x, y in found)))
    balance = separate(named)[0]  # the multipliers of Z3's rows
    if isinstance(balance, Unit):
        raise RuntimeError("The rows of Z3's unsat core can be satisfied.")
    return named.core(balance, sample)
