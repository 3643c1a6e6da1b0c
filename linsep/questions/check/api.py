"""Reading functions, and deciding one."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal, Unpack

from linsep.errors import InputError, Undecided
from linsep.model.answers import Convention, Decision, Unit, Unknown
from linsep.model.functions import Circuit, Function, Table
from linsep.model.simulate import tabulated
from linsep.questions.arguments import CHECK_SECONDS, Reading, checked_convention, read_options
from linsep.questions.check.answer import Result
from linsep.questions.constraints.answer import Constraints
from linsep.readers.options import LazyFunction
from linsep.readers.source import only_output, outputs_of
from linsep.runtime.interrupts import dependable_ctrl_c
from linsep.runtime.limits import grace_period, time_limit
from linsep.solve.decide import decide

MAX_CONSTRAINTS = 1 << 18


def read(source: Any, y: Any = None, **reading: Unpack[Reading]) -> list[Function]:
    """The functions in a file or any other FUNCTION: one for each output, or for each class."""
    return [tabulated(output.build()) for output in outputs_of(source, y, read_options(reading))]


@dataclass(frozen=True)
class Checking:
    """The settings of `check`."""

    convention: Convention = "ge"
    timeout: float | None = CHECK_SECONDS
    minimal: bool = False
    solver: str = "auto"
    bulk: bool = False

    def __post_init__(self) -> None:
        checked_convention(self.convention)
        if self.solver not in ("auto", "z3"):
            raise InputError(f"The solver is 'auto' or 'z3', not {self.solver!r}.")
        time_limit(self.timeout)

    def answer(self, output: LazyFunction) -> Result:
        function, convention = output.build(), self.convention
        # Bare tables in bulk need no Z3, and are too quick to set a signal handler for each.
        bare = isinstance(function, Table) and function.origin.circuit is None
        plain = bare and self.bulk and self.solver == "auto"
        with time_limit(self.timeout), nullcontext() if plain else dependable_ctrl_c():
            try:
                function = tabulated(function)
                decision = decide(
                    function, convention, all_rows=self.solver == "z3", bulk=self.bulk
                )
                result = Result(function, convention, decision)
            except Undecided as error:
                return Result(function, convention, Decision(Unknown(str(error)), "nothing"))
            if self.minimal and isinstance(decision.certificate, Unit):
                return _minimised(result, decision.certificate)
        return result


def _minimised(result: Result, start: Unit) -> Result:
    from linsep.solve.integer.minimal import least_weights

    function, convention = result.function, result.convention
    decision, bound = least_weights(function, convention, result.decision, start)
    with grace_period():
        try:
            return Result(function, convention, decision, bound)
        except Undecided:  # better weights for a wide function can be too hard to check
            return Result(function, convention, result.decision, bound)


def check(
    function: Any,
    y: Any = None,
    *,
    convention: Convention = "ge",
    minimal: bool = False,
    solver: Literal["auto", "z3"] = "auto",
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> Result:
    """Can a single perceptron compute this?

    `function` is any FUNCTION text, a path, a column, a callable or a SymPy expression; or it is
    the points X, with their labels `y`. With `minimal` the weights have the least absolute sum.
    `solver="z3"` hands Z3 every row. After `timeout` seconds the verdict is "unknown".
    """
    checking = Checking(convention, timeout, minimal, solver)
    return checking.answer(only_output(function, y, read_options(reading)))


def constraints_of(output: LazyFunction, convention: Convention) -> Constraints:
    function = tabulated(output.build())
    if isinstance(function, Circuit) or function.row_count > MAX_CONSTRAINTS:
        raise InputError(
            f"{function.name} has more than {MAX_CONSTRAINTS:,} rows, too many to list as "
            "inequalities. `linsep prove` shows those that matter."
        )
    return Constraints(function, checked_convention(convention))


def constraints(
    function: Any, y: Any = None, *, convention: Convention = "ge", **reading: Unpack[Reading]
) -> Constraints:
    """The inequalities that a perceptron must meet, with `.to_z3()` and `.to_sympy()`."""
    return constraints_of(only_output(function, y, read_options(reading)), convention)
