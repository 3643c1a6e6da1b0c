"""From a separable function to the unit that is asked for, or to the proof that there is none.

Z3 or branch and bound decides whether the conditions can be met. If not, a deletion filter narrows
them to a small infeasible subsystem. If so, the searches of `solve.integer` improve the unit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from math import gcd, inf
from typing import NamedTuple, cast

from linsep.errors import InputError, Undecided, option
from linsep.inequalities import least_firing, readings
from linsep.kernel.branch_and_bound import Box
from linsep.kernel.rules.design import allowed_box, allowed_values, linear_premises, measure
from linsep.model.answers import Convention, Decision, Unit
from linsep.model.codec import to_json
from linsep.model.functions import Function, LabelledRow, Sample, Table
from linsep.model.moved import Moved, missed_corners, with_moved
from linsep.model.numbers import counted
from linsep.model.rows import is_boolean
from linsep.questions.design.certificate import (
    Branch,
    Condition,
    Design,
    InputCover,
    Leaf,
    Specification,
    Steps,
)
from linsep.questions.design.small_systems import Z3_INPUTS, Z3Answer, suits_z3, z3_answer
from linsep.runtime.limits import grace_period, share_of_time, tick
from linsep.runtime.progress import Stage
from linsep.solve.integer.branch_and_bound import (
    BranchAndBound,
    Node,
    Values,
    WeightSystem,
    system_of,
)
from linsep.solve.integer.fewest import fewest_inputs
from linsep.solve.integer.least import Progress, ProvedBound, Size, explore_up_to, least_size
from linsep.solve.integer.regions import (
    MAX_SPLITS,
    MAX_WEIGHTS,
    cheap_splits,
    explore,
    explore_exactly,
    solve_box,
)

_TRIAL_SPLITS = 10  # a trial that stays open only leaves a needless condition in the proof
MAX_SOLUTIONS = 1_000  # the checker tries each on all the rows

_Candidate = tuple[Decision, Design]


class Region(NamedTuple):
    """A function's rows under some conditions. Limits on single unknowns form the box."""

    system: WeightSystem
    box: Box

    @classmethod
    def of(cls, rows: WeightSystem, conditions: Sequence[Condition]) -> Region:
        stored = [to_json(condition) for condition in conditions]
        system = rows.under(linear_premises(stored), allowed_values(stored))
        return cls(system, allowed_box(stored, rows.n))


class _ProofWriter:
    """Numbers the rows as proofs come to use them."""

    def __init__(self, system: WeightSystem) -> None:
        self._system = system
        self._numbers: dict[LabelledRow, int] = {}

    @property
    def rows(self) -> tuple[LabelledRow, ...]:
        return tuple((self._system.unscaled(x), y) for x, y in self._numbers)

    def steps(self, root: Node, own: int | None = None) -> Steps:
        """The first `own` inequalities come before the rows: by default, the linear conditions."""
        own = len(self._system.conditions) if own is None else own
        return tuple(
            Branch(*node.split[:2]) if node.split else self._leaf(node, own)
            for node in root.preorder()
        )

    def _leaf(self, node: Node, own: int) -> Leaf:
        used = {}
        for tag, multiplier in node.multipliers:
            if not isinstance(tag, int):
                used[own + self._numbers.setdefault(tag, len(self._numbers))] = multiplier
            elif tag < own:  # the others are limits of the box, which the checker knows
                used[tag] = multiplier
        premises, common = sorted(used), gcd(*used.values()) or 1
        return Leaf(tuple(premises), tuple([used[k] // common for k in premises]))


class _InfeasibleSubsystem(NamedTuple):
    conditions: tuple[int, ...]  # by position
    proof: Node


def designs(
    function: Function,
    convention: Convention,
    decision: Decision,
    spec: Specification,
    fitting: Unit | None,
    answer: Z3Answer,
) -> Iterator[_Candidate]:
    """The best answer, and then weaker ones in case it cannot be checked in time.

    The separator is `fitting` if it meets the conditions. Z3 has given its `answer` on a table.
    Raises `Undecided` when it does not even find whether there is such a unit.
    """
    if len(function.inputs) > MAX_WEIGHTS:
        raise InputError(
            f"The search is too large to try: design takes up to {MAX_WEIGHTS} inputs, and this "
            f"function has {len(function.inputs):,}. `linsep check` gives weights for it."
        )
    start = (*fitting.weights, fitting.bias) if fitting else None
    try:
        yield from _clear_of_tolerance(function, convention, decision, spec, start, answer)
    except Undecided:  # such as where a circuit's diagram is too large
        if not fitting:
            raise
    if fitting:
        yield decision, Design(spec, True)


def _clear_of_tolerance(
    function: Function,
    convention: Convention,
    decision: Decision,
    spec: Specification,
    start: Values | None,
    answer: Z3Answer,
) -> Iterator[_Candidate]:
    """Row generation: where a unit is wrong within the tolerance, those moved rows are added."""
    moved: list[Moved] = []
    while True:
        searched = with_moved(cast(Sample, function), moved) if moved else function
        rows, order = system_of(searched, convention, decision.order)
        outcomes = _searched(searched, rows, decision._replace(order=order), spec, start, answer)
        first = best, design = next(outcomes)
        with grace_period():
            units = design.solutions or [cast(Unit, best.certificate)]
            missed = missed_corners(function, units, *readings(convention))
        if not missed:
            break
        tick()
        moved += missed
    for best, design in chain([first], outcomes):
        yield best, replace(design, moved=tuple(moved) if design.rows else ())


def _searched(
    function: Function,
    rows: WeightSystem,
    decision: Decision,
    spec: Specification,
    start: Values | None,
    answer: Z3Answer,
) -> Iterator[_Candidate]:
    if start is None:
        with Stage("feasibility", counted(len(spec.conditions), "condition")) as stage:
            if not isinstance(function, Table):
                answer = _z3_answer(function, rows, spec.conditions)
            found, decided_by = _decide_conditions(function, rows, spec.conditions, answer)
            met = "infeasible" if isinstance(found, _InfeasibleSubsystem) else "feasible"
            stage.outcome = f"{met}, by {decided_by}"
        decision = decision._replace(decided_by=decided_by)
        if isinstance(found, _InfeasibleSubsystem):
            clashing = [spec.conditions[k] for k in found.conditions]
            writer = _ProofWriter(Region.of(rows, clashing).system)
            proof = writer.steps(found.proof)
            yield decision, Design(spec, False, found.conditions, rows=writer.rows, proof=proof)
            return
        start = found
    yield from _best(function, Region.of(rows, spec.conditions), decision, spec, start)


def _best(
    function: Function, region: Region, decision: Decision, spec: Specification, start: Values
) -> Iterator[_Candidate]:
    system, box = region
    if spec.every and inf in map(abs, system.biases(start[:-1], box)):
        raise InputError(
            f"{option('every')} would list endless units: the function lacks true rows or false "
            f"rows, so nothing limits the bias. Limit it with {option('require')}."
        )
    progress, listing = Progress(start), None
    with suppress(Undecided):
        _improve(region, spec, progress)
        if spec.every and spec.least in ("sum", "max"):
            value = measure(spec.least, progress.best[:-1])
            if value == progress.lower_bound:
                listing = _every_best(region, spec.least, value)
    unit = _centred(function, region, progress.best)
    decision = decision._replace(certificate=unit)
    listed = {progress.best, *(listing.solutions if listing else ())}
    solutions: tuple[Unit, ...] = ()
    if spec.every:
        others = sorted(listed - {(*unit.weights, unit.bias)}, reverse=True)
        solutions = (unit, *(Unit(v[:-1], v[-1]) for v in others[: MAX_SOLUTIONS - 1]))
    plain = Design(spec, True, solutions=solutions)
    if listing and listing.finished and len(listed) <= MAX_SOLUTIONS:
        yield decision, _proved(plain, region, progress.bounds[-1:], listing)
    for bound in reversed(progress.bounds):
        yield decision, _proved(plain, region, [bound])
    yield decision, plain


def _improve(region: Region, spec: Specification, progress: Progress) -> None:
    if spec.least in ("sum", "max"):
        least_size(*region, spec.least, progress)
    elif spec.least and all(low >= -1 and high <= 1 for low, high in region.box[:-1]):
        least_size(*region, "sum", progress)  # each input used adds 1 to the sum
    elif spec.least:
        fewest_inputs(*region, progress)


def _every_best(region: Region, size: Size, value: int) -> BranchAndBound:
    with Stage("listing", counted(region.system.n, "weight")) as stage:
        search = explore_up_to(*region, size, value, "every", MAX_SPLITS, MAX_SOLUTIONS + 1)
        stage.outcome = counted(len(search.solutions), "unit")
    return search


def _centred(function: Function, region: Region, values: Values) -> Unit:
    """On data the bias goes to the middle of its range, which keeps the boundary off the rows."""
    weights, bias = values[:-1], values[-1]
    if not is_boolean(function):
        low, high = region.system.biases(weights, region.box)
        if low != -inf and high != inf:
            bias = (low + high + 1 - least_firing(region.system.convention)) // 2
    return Unit(weights, bias)


def _proved(
    design: Design,
    region: Region,
    bounds: list[ProvedBound],
    listing: BranchAndBound | None = None,
) -> Design:
    writer = _ProofWriter(region.system)
    for bound in bounds:
        if bound.covers is None:
            design = replace(design, proof=writer.steps(bound.proof))
        else:
            covers = tuple(
                InputCover(inputs, writer.steps(proof)) for inputs, proof in bound.covers
            )
            design = replace(design, covers=covers, proof=writer.steps(bound.proof, len(covers)))
        design = replace(design, lower_bound=bound.lower_bound)
    if listing:
        design = replace(design, completeness=writer.steps(listing.root))
    return replace(design, rows=writer.rows)


def _decide_conditions(
    function: Function, rows: WeightSystem, conditions: Sequence[Condition], verdict: Z3Answer
) -> tuple[Values | _InfeasibleSubsystem, str]:
    """A unit or conditions that clash, and what decided. Raises `Undecided` on finding neither."""
    if isinstance(verdict, tuple):
        return _improved_model(function, rows, conditions, verdict), "z3"
    candidates = tuple(range(len(conditions)) if verdict is None else verdict)
    found = solve_box(*Region.of(rows, [conditions[k] for k in candidates]))
    if isinstance(found, Node):
        clash = _InfeasibleSubsystem(candidates, found)
        if verdict is None:
            return _deletion_filter(rows, conditions, clash), "branch and bound"
        return clash, "z3"
    if verdict is not None:
        raise RuntimeError("The conditions of Z3's unsat core can be met.")
    return found, "branch and bound"


def _z3_answer(
    function: Function,
    rows: WeightSystem,
    conditions: Sequence[Condition],
    repeatable: bool = False,
) -> Z3Answer:
    if not suits_z3(function, conditions):
        return None
    x, y = rows.source.worst([0] * rows.n, 0)  # so few come whole
    listed = zip(map(tuple, x.tolist()), y.tolist(), strict=True)
    return z3_answer(function, rows.convention, conditions, listed, rows.one, repeatable)


def _improved_model(
    function: Function, rows: WeightSystem, conditions: Sequence[Condition], model: Values
) -> Values:
    """A unit with small weights, which does not depend on what Z3 solved before."""
    system, box = Region.of(rows, conditions)
    low, high = system.biases(model[:-1], box)
    if not low <= model[-1] <= high:
        raise RuntimeError("Z3's model breaks an inequality that Z3 was given.")
    search = explore_exactly(system, box, inf, "least", cheap_splits(system))
    if search.finished and search.best:
        return search.best
    if isinstance(again := _z3_answer(function, rows, conditions, repeatable=True), tuple):
        model = again
    return explore(system, box, system.weight_sum(model), splits=40).best or model


def _deletion_filter(
    rows: WeightSystem, conditions: Sequence[Condition], clash: _InfeasibleSubsystem
) -> _InfeasibleSubsystem:
    """Without each condition that a short search shows to play no part."""
    splits = _TRIAL_SPLITS if rows.n <= 2 * Z3_INPUTS else 0
    if clash.proof.split and not splits:  # real weights meet all the conditions, and so any fewer
        return clash
    with suppress(Undecided), share_of_time(0.25):
        for dropped in reversed(clash.conditions):
            tick()
            others = tuple(k for k in clash.conditions if k != dropped)
            if not others:  # the function is separable
                break
            system, box = Region.of(rows, [conditions[k] for k in others])
            search = explore(system, box, goal="first", splits=splits)
            if search.refuted:
                clash = _InfeasibleSubsystem(others, search.root)
    return clash
