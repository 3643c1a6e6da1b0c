"""Is there a unit that meets the conditions? If not, which of them clash?"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from linsep.errors import Undecided
from linsep.model.functions import Circuit, Function
from linsep.questions.design.conditions import Condition
from linsep.questions.design.problem import Problem
from linsep.runtime.limits import share_of_time, tick, time_limit
from linsep.solve.integer.feasible import solve_box
from linsep.solve.integer.regions import best_of, explore, is_refuted
from linsep.solve.integer.system import System, Values
from linsep.solve.integer.tree import Node

# Z3 takes milliseconds on integer systems of this size. On dense, larger ones it falls far behind.
_Z3_INPUTS = 8
_Z3_ROWS = 256
_Z3_SECONDS = 1
_TRIAL_SPLITS = 10


class Clash(NamedTuple):
    conditions: tuple[int, ...]  # by position
    proof: Node


def decide_conditions(
    function: Function, rows: System, conditions: Sequence[Condition]
) -> tuple[Values | Clash, str]:
    """A unit or a clash, and what decided. Raises `Undecided` when it finds neither."""
    verdict = _z3_verdict(function, rows, conditions)
    if isinstance(verdict, tuple):
        return _tidied(Problem.of(rows, conditions), verdict), "z3"
    suspects = tuple(range(len(conditions)) if verdict is None else verdict)
    found = solve_box(*Problem.of(rows, [conditions[k] for k in suspects]))
    if isinstance(found, Node):
        clash = _narrowed(rows, conditions, Clash(suspects, found))
        return clash, "branch and bound" if verdict is None else "z3"
    if verdict is not None:
        raise RuntimeError("The conditions of Z3's unsat core can be met.")
    return found, "branch and bound"


def _z3_verdict(
    function: Function, rows: System, conditions: Sequence[Condition]
) -> Values | list[int] | None:
    if isinstance(function, Circuit) or rows.n > _Z3_INPUTS or function.row_count > _Z3_ROWS:
        return None
    from linsep.solve.integer.by_z3 import z3_solution

    each = [Problem.of(rows, [condition]) for condition in conditions]
    premises = rows.premises(rows.source.worst([0] * rows.n, 0)).tolist()  # so few come whole
    with suppress(Undecided), share_of_time(0.25), time_limit(_Z3_SECONDS):
        return z3_solution(premises, [(p.box, p.system.conditions) for p in each], rows.n)
    return None


def _tidied(problem: Problem, model: Values) -> Values:
    """Z3's model, or a unit whose weights add up to no more."""
    system, box = problem
    low, high = system.biases(model[:-1], box)
    if not low <= model[-1] <= high:
        raise RuntimeError("Z3's model breaks an inequality that Z3 was given.")
    return best_of(explore(system, box, system.weight_sum(model), splits=40)) or model


def _narrowed(rows: System, conditions: Sequence[Condition], clash: Clash) -> Clash:
    """Without each condition that a short search shows to play no part."""
    with suppress(Undecided), share_of_time(0.25):
        for dropped in reversed(clash.conditions):
            tick()
            others = tuple(k for k in clash.conditions if k != dropped)
            if not others:  # the function is separable
                break
            system, box = Problem.of(rows, [conditions[k] for k in others])
            splits = _TRIAL_SPLITS if rows.n <= 2 * _Z3_INPUTS else 0
            search = explore(system, box, goal="first", splits=splits)
            if is_refuted(search):
                clash = Clash(others, search.root)
    return clash
