"""The answer of `closest`, and its report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, Unpack

from linsep.answers.reading import SEARCH_SECONDS, Reading, unit_convention
from linsep.answers.runner import Question, run
from linsep.errors import offers_calls
from linsep.kernel import Json
from linsep.model import documents
from linsep.model.answers import Convention, Core, LocatedRow, Unit, has_bias
from linsep.model.codec import (
    from_json,
)
from linsep.model.functions import Function
from linsep.model.moved import has_tolerance
from linsep.model.numbers import counted
from linsep.present import rows
from linsep.present.blocks import WriteUp, say
from linsep.present.plots.canvas import Picture
from linsep.present.printers.text import as_report
from linsep.present.provers.formats import lean_only
from linsep.present.reports import headline, needs_tolerance, restriction, rows_text, what_was_read
from linsep.questions.check.answer import FollowUp, Result, follow_up
from linsep.questions.closest.search import Nearest, nearest_units
from linsep.readers.options import LazyFunction


@dataclass(frozen=True, repr=False)
class ClosestResult(FollowUp[Nearest]):
    """The best unit found, the rows that it gets `wrong`, and a `lower_bound` on the errors.

    It is `finished` when `errors` equals `lower_bound`.
    """

    question = "closest"
    counts_repeats = takes_any_convention = True

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        found = from_json(Nearest, document, function)
        return cls(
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
        return len(self.found.wrong) if self.found else None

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
        return found is not None and len(found.wrong) == found.lower_bound <= found.proved_bound

    def _findings(self) -> dict[str, object]:
        return {"count of errors": self.errors}

    def __str__(self) -> str:
        found = self.found
        return _report(self.function, self.convention, found) if found else super().__str__()

    def _write_up(self) -> WriteUp:
        from linsep.questions.closest.present import closest_proof  # loads SymPy

        return closest_proof(self.function, self.convention, self._certified)

    def _picture(self) -> Picture:
        from linsep.present.plots.verdicts import unit_picture  # only for a picture

        unit = self._certified.unit
        return unit_picture(self.function, self.convention, unit.weights, unit.bias)

    def _theorem(self, prover: str) -> str:
        from linsep.questions.closest.theorem import closest_theorem  # loads the provers

        lean_only(prover, "closest")
        return closest_theorem(self.function, self.convention, self._certified)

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
    convention: Convention = "ge",
    bias: bool = True,
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> ClosestResult:
    """The unit that gets fewest rows wrong.

    After `timeout` seconds it is the best found so far, and `lower_bound` is below `errors`.
    The checker has accepted the bound either way. With `bias=False` the bias is 0, and under
    `convention="strict"` a row on the boundary is wrong.

    >>> closest("parity:3").errors
    2
    """
    ask = partial(closest_of, convention=unit_convention(convention, bias), timeout=timeout)
    return run(Question(ask, timeout), function, y, reading)


def _report(function: Function, convention: Convention, found: Nearest) -> str:
    errors, size = len(found.wrong), rows_text(function)
    blocks, units = what_was_read(function), "" if has_bias(convention) else ", with no bias"
    blocks += rows.unit_blocks(function, convention, found.unit.weights, found.unit.bias)
    if errors:
        which = "this row" if errors == 1 else "these rows"
        blocks += [
            say(
                f"It is wrong on {which}, and the checker confirmed that it is right on all others:"
            ),
            rows.row_grid(function, found.wrong[: rows.SHOWN_ROWS]),
            *rows.more_rows(errors),
            say(f"{_outcome(found, convention)}: {_grounds(found)}."),
            *needs_tolerance(function, "That bound", found.within_tolerance),
        ]
    else:
        blocks.append(
            say(
                f"The function is separable{restriction(convention)}. "
                f"The checker confirmed this on {size}."
            )
        )
    return as_report(headline(function, f"{errors:,} of {size} wrong{units}"), blocks)


def _outcome(found: Nearest, convention: Convention) -> str:
    unit = "unit" if has_bias(convention) else "unit with no bias"
    if found.lower_bound > found.proved_bound:
        return f"The answer states a bound of {found.lower_bound:,}, which is not proved"
    if found.lower_bound == len(found.wrong):
        return f"No {unit} does better"
    return (
        "The search stopped with the best open. "
        f"Any {unit} gets at least {found.lower_bound:,} wrong"
    )


def _grounds(found: Nearest) -> str:
    if found.proof:
        cases = f" in {found.proof.cases:,} cases" if found.proof.cases > 1 else ""
        cores = counted(len(found.proof.cores), "core")
        return f"the checker accepted a proof that weighs {cores}{cases}"
    count = len(found.cores)
    grounds = f"every unit errs in each of {count:,} checked cores that share no row"
    if count == 1:
        grounds = "a checked core shows that every unit gets a row wrong"
    if found.lower_bound > found.proved_bound:
        return f"the step from {count} to {found.lower_bound} rests on Z3's word; {grounds}"
    return grounds
