"""The questions that follow a verdict: networks, degrees and nearest units."""

from collections.abc import Callable
from typing import Any, TypeVar, Unpack

from linsep.errors import Undecided
from linsep.model.answers import Convention, Decision, Unknown
from linsep.questions.arguments import SEARCH_SECONDS, Reading, read_options
from linsep.questions.check.answer import Result
from linsep.questions.check.api import Checking
from linsep.questions.network.answer import ClosestResult, DegreeResult, NetworkResult
from linsep.readers.options import LazyFunction
from linsep.readers.source import only_output
from linsep.runtime.interrupts import dependable_ctrl_c
from linsep.runtime.limits import grace_period, time_limit

Found = TypeVar("Found", NetworkResult, DegreeResult, ClosestResult)


def _searched(
    kind: type[Found],
    search: Callable[[Result], Any],
    output: LazyFunction,
    convention: Convention,
    timeout: float | None,
) -> Found:
    with time_limit(timeout), dependable_ctrl_c():
        # Even when the time is very short there should be a checked answer to give.
        with grace_period():
            checked = Checking(convention, None).answer(output)
        function, decision = checked.function, checked.decision
        try:
            found = search(checked) if checked.finished else None
            with grace_period():
                return kind(function, convention, decision, found)
        except Undecided as error:
            return kind(function, convention, Decision(Unknown(str(error)), "nothing"))


def network_of(
    output: LazyFunction, convention: Convention, timeout: float | None, skip: bool
) -> NetworkResult:
    from linsep.questions.network.search import smallest_network

    def search(checked: Result) -> Any:
        return smallest_network(checked.function, convention, checked.certificate, skip=bool(skip))

    return _searched(NetworkResult, search, output, convention, timeout)


def degree_of(output: LazyFunction, timeout: float | None) -> DegreeResult:
    from linsep.questions.degree.search import least_degree

    def search(checked: Result) -> Any:
        return least_degree(checked.function, checked.certificate)

    return _searched(DegreeResult, search, output, "ge", timeout)


def closest_of(
    output: LazyFunction, convention: Convention, timeout: float | None
) -> ClosestResult:
    from linsep.questions.closest.search import nearest_unit

    def search(checked: Result) -> Any:
        return nearest_unit(checked.function, convention, checked.decision)

    return _searched(ClosestResult, search, output, convention, timeout)


def network(
    function: Any,
    y: Any = None,
    *,
    skip: bool = False,
    convention: Convention = "ge",
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> NetworkResult:
    """The network with the fewest hidden units. With `skip` its output sees the inputs too.

    After `timeout` seconds it is the smallest found so far, and `lower_bound` is below `hidden`.
    """
    return network_of(only_output(function, y, read_options(reading)), convention, timeout, skip)


def degree(
    function: Any,
    y: Any = None,
    *,
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> DegreeResult:
    """The least degree of a polynomial that is ≥ 0 on the true rows and < 0 on the false ones."""
    return degree_of(only_output(function, y, read_options(reading)), timeout)


def closest(
    function: Any,
    y: Any = None,
    *,
    convention: Convention = "ge",
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> ClosestResult:
    """The unit that gets fewest rows wrong.

    After `timeout` seconds it is the best found so far, and `lower_bound` is below `errors`.
    """
    return closest_of(only_output(function, y, read_options(reading)), convention, timeout)
