"""`--solver z3`: no row choice at all. Z3 gets every row, and its model or core is the answer."""

from linsep.errors import InputError
from linsep.inequalities import with_margin
from linsep.model.answers import Convention, Core, Decision, Unit
from linsep.model.functions import Circuit, Function, Sample, Table
from linsep.model.numbers import whole_numbers
from linsep.runtime.limits import tick
from linsep.solve.backends.z3 import Session
from linsep.solve.boolean import gap
from linsep.solve.conclude import small_unit, unknowns
from linsep.solve.cores import multipliers
from linsep.solve.data.decide import few_digits, separate
from linsep.solve.data.points import Points
from linsep.solve.grouping import Grouping
from linsep.solve.tables.decide import shortest_core

MAX_ROWS = 1 << 18


def decide_all_rows(function: Function, convention: Convention) -> Decision:
    if isinstance(function, Circuit) or function.row_count > MAX_ROWS:
        raise InputError(
            f"--solver z3 hands Z3 every row, and takes at most {MAX_ROWS:,}. "
            "Leave it out: the rows are then chosen first."
        )
    names, points = unknowns(len(function.inputs)), Points.of(function)
    formulas = []
    for x, y in function.rows():
        tick()
        formulas.append(with_margin(x, y).smt(names[:-1]))
    session = Session()
    session.declare(names, "Real")
    named = session.contradiction(formulas)
    if named is not None:
        return Decision(_core(function, points.only(named)), "z3")
    model = whole_numbers([1, *session.values(names[:-1])])
    if isinstance(function, Sample) and len(set(function.labels)) == 2:
        return Decision(few_digits(points, points, model[1:], convention), "z3")
    if isinstance(function, Sample):
        model = [1] + [0] * len(function.inputs)
    grouping = Grouping.separate(len(function.inputs))
    unit = small_unit(model, lambda weights: gap(points, weights), grouping)
    return Decision(unit.under(convention), "z3")


def _core(function: Table | Sample, named: Points) -> Core:
    rows = [(named.row(k), int(named.y[k])) for k in range(len(named))]
    counts = multipliers(rows)
    # Z3 does not promise that its core is irreducible.
    balance = {k: m for k, m in enumerate(counts) if m} if counts else separate(named)[0]
    if isinstance(balance, Unit):
        raise RuntimeError("Z3's unsat core can be satisfied.")
    core = named.core(balance, function)
    if isinstance(function, Sample):
        return core
    return shortest_core(function, Grouping.separate(len(function.inputs)), core)
