"""The result of `closest`, and the public function."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, Unpack

from linsep.answers.reading import SEARCH_SECONDS, Reading, unit_convention
from linsep.answers.runner import Question, run
from linsep.errors import offers_calls
from linsep.kernel import Json
from linsep.model import documents
from linsep.model.answers import Convention, ConventionName, Core, LocatedRow, Unit
from linsep.model.codec import (
    from_json,
)
from linsep.model.functions import Function
from linsep.model.moved import has_tolerance
from linsep.present.blocks import WriteUp
from linsep.present.plots.canvas import Picture
from linsep.questions.check.answer import FollowUp, Result, follow_up
from linsep.questions.closest.present import closest_proof, closest_report
from linsep.questions.closest.search import Nearest, nearest_units
from linsep.readers.options import LazyFunction


@dataclass(frozen=True, repr=False)
class ClosestResult(FollowUp[Nearest]):
    """The best unit found, the rows that it gets `wrong`, and a `lower_bound` on the errors.

    It is `finished` when `errors` equals `lower_bound`.
    """

    question = "closest"
    counts_repeats = True

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        found = from_json(Nearest, document, function)
        return cls._under(
            function,
            documents.convention_from_json(document),
            documents.decision_from_json(document),
            found,
        )

    @property
    def lower_bound(self) -> int | None:
        return self.found.lower_bound if self.found else None

    @property
    def _unit(self) -> Unit | None:
        return self.found.unit if self.found else None

    @property
    def errors(self) -> int | None:
        return self.found.errors if self.found else None

    @property
    def wrong(self) -> tuple[LocatedRow, ...]:
        """The rows that the unit gets wrong."""
        return self.found.wrong if self.found else ()

    @property
    def cores(self) -> tuple[Core, ...]:
        """Cores that share no row. Any unit is wrong on a row of each."""
        return self.found.cores if self.found else ()

    @property
    def finished(self) -> bool:
        found = self.found
        return found is not None and found.errors == found.lower_bound <= found.proved_bound

    def _findings(self) -> dict[str, object]:
        return {"count of errors": self.errors}

    def __str__(self) -> str:
        found = self.found
        return (
            closest_report(self.function, self._convention, found) if found else super().__str__()
        )

    def _write_up(self) -> WriteUp:
        return closest_proof(self.function, self._convention, self._certified)

    def _picture(self) -> Picture:
        from linsep.present.plots.verdicts import unit_picture  # slow to load

        unit = self._certified.unit
        return unit_picture(self.function, self._convention, unit.weights, unit.bias)

    def _theorem(self, prover: str) -> str:
        from linsep.questions.closest.theorem import closest_theorem  # loads the provers

        return closest_theorem(prover, self.function, self._convention, self._certified)

    def _unproved(self, prover: str) -> str:
        found, parts = self._certified, []
        if found.lower_bound > found.proved_bound:
            parts.append(f"the bound of {found.lower_bound:,}, which is stored without a proof")
        if has_tolerance(self.function) and not found.within_tolerance:
            parts.append("that the unit keeps its outputs when values move within their tolerance")
        return ", or ".join(parts)

    def __repr__(self) -> str:
        if self.found is None:
            return super().__repr__()
        bound = min(self.found.lower_bound, self.found.proved_bound)
        return f"<ClosestResult {self.name!r}: {self.errors} wrong, at least {bound}>"


def closest_of(
    source: LazyFunction, convention: Convention, timeout: float | None
) -> ClosestResult:
    def search(checked: Result) -> Iterator[Nearest]:
        return nearest_units(checked.function, convention, checked.certificate)

    return follow_up(ClosestResult, search, source, convention, timeout)


@offers_calls
def closest(
    function: Any,
    y: Any = None,
    *,
    convention: ConventionName = "ge",
    bias: bool = True,
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> ClosestResult:
    """The unit that gets fewest rows wrong.

    After `timeout` seconds it is the best found so far, and `lower_bound` is below `errors`.
    The bound is proved even after a time-out. With `bias=False` the bias is 0, and under
    `convention="strict"` a row on the boundary is wrong.

    >>> closest("parity:3").errors
    2
    """
    ask = partial(closest_of, convention=unit_convention(convention, bias), timeout=timeout)
    return run(Question(ask, timeout), function, y, reading)
