"""The result of `degree`, and the public function."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from linsep.answers.reading import SEARCH_SECONDS, Reading
from linsep.answers.runner import Question, run
from linsep.errors import Undecided, offers_calls
from linsep.inequalities import fires
from linsep.kernel import Json
from linsep.model.answers import GE, Core
from linsep.model.functions import Sample
from linsep.present.blocks import WriteUp
from linsep.present.plots.canvas import Picture
from linsep.questions.check.answer import FollowUp, Result, follow_up
from linsep.questions.degree.present import degree_picture, degree_proof, degree_report
from linsep.questions.degree.search import (
    Polynomial,
    Term,
    evaluator,
    lowest_polynomials,
    polynomial_from_json,
)
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import tick


@dataclass(frozen=True, repr=False)
class DegreeResult(FollowUp[Polynomial]):
    """The `terms` and the `degree` of a polynomial, and a `lower_bound` on the degree.

    It is `finished` when the two are equal.
    """

    question = "degree"
    _found_from_json = staticmethod(polynomial_from_json)

    def _document(self) -> Json:
        document = super()._document()
        if self.found and self.found.limit:  # it is no claim, so it is stored as a note
            document["notes"] = (*self.notes, self.found.limit)
        return document

    @property
    def lower_bound(self) -> int | None:
        return self.found.lower_bound if self.found else None

    @property
    def degree(self) -> int | None:
        return self.found.degree if self.found else None

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.found.terms or ()) if self.found else ()

    @property
    def core(self) -> Core | None:
        """Rows that balance on every monomial of degree below `lower_bound`."""
        return (self.found.core or None) if self.found else None

    @property
    def finished(self) -> bool:
        return self.found is not None and self.degree == self.lower_bound

    def _findings(self) -> dict[str, object]:
        """Two readings of a table must agree on these."""
        return {"degree": self.degree}

    def _outputs(self, rows: Sample) -> Sequence[int]:
        """For `predict`."""
        terms = self._certified.terms
        if terms is None:
            raise Undecided(f"The search stopped before it found a polynomial for {self.name}.")
        value, outputs = evaluator(self.function, terms), []
        for x, _ in rows.rows():
            tick()
            outputs.append(int(fires(value(x), GE)))
        return outputs

    def __str__(self) -> str:
        return degree_report(self.function, self.found) if self.found else super().__str__()

    def _write_up(self) -> WriteUp:
        return degree_proof(self.function, self._certified)

    def _picture(self) -> Picture | None:
        if self._certified.terms is None:
            return super()._picture()
        return degree_picture(self.function, self._certified.terms)

    def _theorem(self, prover: str) -> str:
        from linsep.questions.degree.theorem import degree_theorem  # loads the provers

        return degree_theorem(prover, self.function, self._certified)

    def _unproved(self, prover: str) -> str:
        from linsep.questions.degree.theorem import unproved  # loads the provers

        return unproved(prover, self.function, self._certified)


def degree_of(source: LazyFunction, timeout: float | None) -> DegreeResult:
    """The answer for one function, which the command and the public function share."""

    def search(checked: Result) -> Iterator[Polynomial]:
        return lowest_polynomials(checked.function, checked.certificate)

    return follow_up(DegreeResult, search, source, GE, timeout)


@offers_calls
def degree(
    function: Any,
    y: Any = None,
    *,
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> DegreeResult:
    """The least degree of a polynomial that is ≥ 0 on the true rows and < 0 on the false ones.

    >>> degree("parity:3").degree
    3
    """
    ask = partial(degree_of, timeout=timeout)
    return run(Question(ask, timeout), function, y, reading)
