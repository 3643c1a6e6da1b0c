"""The unit that gets fewest rows wrong: the maximum feasible subsystem problem.

A first unit and disjoint cores come from heuristics.py. Where they leave a gap, they are the
incumbent and the first cuts of branch_and_cut.py.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from linsep.errors import Undecided
from linsep.model.answers import Convention, Core, CoreRow, LocatedRow, Unit, has_bias
from linsep.model.arrays import Array
from linsep.model.documents import rows_at
from linsep.model.functions import Function, Sample, Table
from linsep.model.numbers import counted
from linsep.model.rows import as_bits, as_sample, bipolar_unit, is_bipolar, line_at
from linsep.questions.closest.branch_and_cut import BranchAndCut
from linsep.questions.closest.certificate import FewestErrors, Nearest
from linsep.questions.closest.heuristics import Incumbent, disjoint_cores
from linsep.questions.closest.no_bias import UnbiasedIncumbent
from linsep.runtime.limits import grace_period, share_of_time
from linsep.runtime.progress import Stage, report
from linsep.solve.data.fewest_errors import is_walkable
from linsep.solve.data.points import Balance, ExactPoints, core_type
from linsep.solve.listed import fit, listable
from linsep.solve.restricted import off_boundary

MAX_ROWS = 1 << 17  # the answer lists every wrong row
# Of local search: a first unit to pack cores around, then a better one.
_FIRST_STEPS, _MORE_STEPS = 30, 300
# Fits in succession that gain nothing: before branching, and when nothing else is left to do.
_FEW_REFITS, _MANY_REFITS = 10, 1000
_CORE_CELLS = 500_000  # in all the disjoint cores, which the answer has to hold
_TREE_ROWS, _TREE_COLUMNS = 2048, 100  # the cut pool holds dense tableaus of this size


def nearest_units(
    function: Function, convention: Convention, found: Unit | Core
) -> Iterator[Nearest]:
    """The best unit found in the time allowed, with each bound from the highest down."""
    if isinstance(found, Unit):
        yield Nearest(found, (), (), 0)
        return
    function = listable(function, "closest", MAX_ROWS)
    with grace_period():
        sample = as_sample(function)
    with Stage("first fit", counted(sample.row_count, "row")) as stage:
        if has_bias(convention):  # the bias can then take a boundary off its rows, at the end
            incumbent = Incumbent(sample, "ge" if convention == "strict" else convention)
        else:
            incumbent = UnbiasedIncumbent(sample, convention)
        stage.outcome = f"{incumbent.errors:,} wrong"
    cores: list[Balance] = []
    tree: BranchAndCut | None = None
    with suppress(Undecided):
        _local_search(incumbent, _FIRST_STEPS, 1)
        rows = _rows_for_tree(incumbent)
        with suppress(Undecided), share_of_time(0.9 if rows is None else 0.4):
            _pack(incumbent, cores)
        _local_search(incumbent, _MORE_STEPS, len(cores))
        if rows is not None and not is_walkable(incumbent.data.rows):
            with suppress(Undecided), share_of_time(0.2):
                _refit(incumbent, _FEW_REFITS, len(cores))
        if len(cores) < incumbent.errors and (tree := _root_of_tree(incumbent, rows, cores)):
            tree.grow()
        _refit(incumbent, _MANY_REFITS, max(len(cores), tree.bound if tree else 1))
    with grace_period():
        best = _nearest(function, convention, incumbent, cores, tree, found)
    yield best
    if best.proof:
        yield replace(best, lower_bound=len(best.cores), proof=None)
    if best.cores != (found,):
        yield replace(best, cores=(found,), lower_bound=1, proof=None)


def _local_search(incumbent: Incumbent, steps: int, bound: int) -> None:
    with Stage("local search", f"from {incumbent.errors:,} wrong") as stage:
        incumbent.search(steps, enough=bound)
        stage.outcome = f"{incumbent.errors:,} wrong"


def _refit(incumbent: Incumbent, patience: int, bound: int) -> None:
    if incumbent.errors > bound:
        with Stage("refitting", f"from {incumbent.errors:,} wrong") as stage:
            incumbent.refit(patience, enough=bound)
            stage.outcome = f"{incumbent.errors:,} wrong"


def _pack(incumbent: Incumbent, cores: list[Balance]) -> None:
    """Add to `cores` one by one, so that a time-out keeps those found."""
    cells = 0
    with Stage("packing", counted(incumbent.sample.row_count, "row")) as stage:
        for core in disjoint_cores(incumbent):
            cores.append(core)
            report(f"{incumbent.errors:,} wrong, and at least {len(cores):,}")
            cells += len(core) * len(incumbent.sample.inputs)
            if len(cores) >= incumbent.errors or cells > _CORE_CELLS:
                break
        stage.outcome = f"at least {len(cores):,} wrong, by disjoint cores"


def _rows_for_tree(incumbent: Incumbent) -> Array | None:
    """All rows, or of many the wrong ones and the nearest. None where it would not pay."""
    rows = incumbent.rows
    if not isinstance(rows, np.ndarray) or rows.shape[1] > _TREE_COLUMNS:
        return None
    if len(np.unique(incumbent.data.keys)) <= _TREE_ROWS:
        return np.arange(len(rows))
    if 4 * incumbent.errors > _TREE_ROWS:
        return None
    return np.sort(np.argsort(incumbent.margins, kind="stable")[:_TREE_ROWS])


def _root_of_tree(
    incumbent: Incumbent, rows: Array | None, cores: list[Balance]
) -> BranchAndCut | None:
    with Stage("first cuts", counted(len(cores), "core")) as stage:
        if rows is None:
            stage.outcome = "too much data to branch on"
            return None
        first = incumbent.core_among(rows)
        stage.outcome = f"to branch on {counted(len(rows), 'row')}"
        return BranchAndCut(incumbent, rows, [*cores, first] if first else cores)


def _nearest(
    function: Table | Sample,
    convention: Convention,
    incumbent: Incumbent,
    cores: list[Balance],
    tree: BranchAndCut | None,
    known: Core,
) -> Nearest:
    sample = incumbent.sample

    def located(positions: list[int], *, spelled: bool) -> tuple[LocatedRow, ...]:
        points = map(sample.row, positions) if spelled else rows_at(sample, positions)
        pairs = zip(positions, points, strict=True)
        return tuple(LocatedRow(x, sample.labels[k], line_at(sample, k)) for k, x in pairs)

    is_table = isinstance(function, Table)  # whose rows have no positions
    wrong = located(np.flatnonzero(incumbent.wrong).tolist(), spelled=is_table)
    members = sorted(k for core in cores for k in core)
    row = dict(zip(members, located(members, spelled=is_table), strict=True))
    disjoint = tuple(
        core_type(core)(CoreRow(row[k].x, row[k].y, core[k], row[k].line) for k in sorted(core))
        for core in cores
    ) or (known,)
    unit = _in_textbook_form(function, convention, incumbent)
    near = any(core.within_tolerance for core in (known, *disjoint))
    if tree is None or tree.bound <= len(disjoint):
        return Nearest(unit, wrong, disjoint, len(disjoint), None, near)
    positions, listed, splits, tree_is_near = tree.proof()
    proof = FewestErrors(located(positions, spelled=True), listed, splits)
    return Nearest(unit, wrong, disjoint, tree.bound, proof, near or tree_is_near)


def _in_textbook_form(
    function: Table | Sample, convention: Convention, incumbent: Incumbent
) -> Unit:
    """For a Boolean function, the same outputs from the weights that `check` would give."""
    if not has_bias(convention):
        return incumbent.unit
    if convention == "strict":
        return off_boundary(incumbent.sample, _in_textbook_form(function, "ge", incumbent))
    outputs = incumbent.data.y ^ incumbent.wrong
    if isinstance(function, Table):
        found = fit(replace(ExactPoints.of(incumbent.sample), y=outputs), convention)
        return found if isinstance(found, Unit) else incumbent.unit
    if is_bipolar(function):
        found = fit(replace(ExactPoints.of(as_bits(function)), y=outputs))
        return bipolar_unit(found) if isinstance(found, Unit) else incumbent.unit
    return incumbent.unit
