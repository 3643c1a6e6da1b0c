"""The result of `margin`, and the public function."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, Unpack

from linsep.answers.noise import refuse_noise
from linsep.answers.reading import CHECK_SECONDS, Reading, unit_convention
from linsep.answers.runner import Question, run
from linsep.errors import InputError, Undecided, offers_calls
from linsep.kernel import Json
from linsep.model import documents
from linsep.model.answers import Convention, ConventionName, Core, CoreRow, Decision, Unit, Unknown
from linsep.model.functions import Function, Sample
from linsep.model.numbers import Number
from linsep.present.blocks import WriteUp
from linsep.present.plots.canvas import Picture
from linsep.questions.check.answer import Checking, Decided, Result, first_checked
from linsep.questions.margin.present import margin_picture, margin_proof, margin_report
from linsep.questions.margin.search import (
    Widest,
    listed_rows,
    widest_at_once,
    widest_from_json,
    widest_margins,
    widest_to_json,
)
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import grace_period, time_limit


@dataclass(frozen=True, repr=False)
class MarginResult(Decided):
    """The unit of widest margin with its support rows; or a core, and then no margin."""

    found: Widest | None = None

    question = "margin"

    def __post_init__(self) -> None:
        if self.found and self.found.unit != self.decision.certificate:
            raise ValueError("The separator of a margin's answer must be its widest unit.")
        super().__post_init__()

    def _document(self) -> Json:
        return super()._document() | (widest_to_json(self.found) if self.found else {})

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        found = widest_from_json(document, function) if "support" in document else None
        return cls._under(
            function,
            documents.convention_from_json(document),
            documents.decision_from_json(document),
            found,
        )

    @property
    def margin(self) -> float | None:
        """The distance from the unit's boundary to the nearest row."""
        return self.found.margin if self.found else None

    @property
    def squared_lower_bound(self) -> Number | None:
        """The square of the widest margin is at least this, exactly."""
        return self.found.lower if self.found else None

    @property
    def squared_upper_bound(self) -> Number | None:
        """The square of the widest margin is at most this, exactly."""
        return self.found.upper if self.found else None

    @property
    def support(self) -> tuple[CoreRow, ...]:
        """The support vectors. Their multipliers give a point in each class's convex hull."""
        return self.found.support if self.found else ()

    @property
    def finished(self) -> bool:
        """Whether the bounds agree to one part in a million, or there is no margin to find."""
        return self.found.is_tight if self.found else super().finished

    def _findings(self) -> dict[str, object]:
        return {"margin": self.margin}

    def __str__(self) -> str:
        if self.found:
            return margin_report(self.function, self._convention, self.found)
        if self.core:
            advice = "There is no margin. `linsep closest` finds the unit with the fewest errors."
            return f"{super().__str__()}\n  {advice}"
        return super().__str__()

    def __repr__(self) -> str:
        if self.found is None:
            return super().__repr__()
        words = "" if self.finished else "at least "
        return f"<MarginResult {self.name!r}: {words}{self.found.margin:.7g}>"

    def _write_up(self) -> WriteUp:
        if self.found is None:
            return super()._write_up()
        return margin_proof(self.function, self._convention, self.found)

    def _picture(self) -> Picture | None:
        if self.found is None:
            return super()._picture()
        return margin_picture(self.function, self._convention, self.found)

    def _theorem(self, prover: str) -> str:
        if self.found is None:
            return super()._theorem(prover)
        from linsep.questions.margin.theorem import margin_theorem  # loads the provers

        return margin_theorem(prover, self.function, self._convention, self.found)


def _at_once(function: Function, convention: Convention) -> MarginResult | None:
    with suppress(Undecided):
        if isinstance(function, Sample) and (found := widest_at_once(function)):
            refuse_noise(function, [found.unit])
            return MarginResult._under(function, convention, Decision(found.unit, "wolfe"), found)
    return None


def margin_of(source: LazyFunction, convention: Convention, timeout: float | None) -> MarginResult:
    checking, function = Checking(convention, timeout), source.build()
    with time_limit(timeout):
        if convention.has_bias and (at_once := _at_once(function, convention)) is not None:
            return at_once
        function, decision = checking.unchecked(function)
        is_separable = isinstance(decision.certificate, Unit)
        if is_separable and not convention.has_bias and convention.name != "strict":
            # With no bias to move, a row on the boundary may have no way off it.
            strict = convention.with_name("strict")
            function, decision = Checking(strict, timeout).unchecked(function)
            convention = strict if isinstance(decision.certificate, Core) else convention

        def answer(found: Widest) -> MarginResult:
            widest = decision._replace(certificate=found.unit)
            return MarginResult._under(function, convention, widest, found)

        try:
            if isinstance(decision.certificate, Unit):
                try:
                    sample = listed_rows(function)
                except InputError:  # it calls the function separable, so check that first
                    Result._under(function, convention, decision)
                    raise
                if len(set(sample.labels)) < 1 + convention.has_bias:
                    raise InputError(
                        f"A margin lies between two classes, but {function.name} has rows of "
                        f"{'only one' if sample.labels else 'none'}. Give rows of both."
                    )
                unit, bias = decision.certificate, convention.has_bias
                return first_checked(answer, widest_margins(function, sample, unit, bias=bias))
            with grace_period():
                return MarginResult._under(function, convention, decision)
        except Undecided as error:
            return MarginResult._under(
                function, convention, Decision(Unknown(str(error)), "nothing")
            )


@offers_calls
def margin(
    function: Any,
    y: Any = None,
    *,
    convention: ConventionName = "ge",
    bias: bool = True,
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> MarginResult:
    """The maximum-margin hyperplane, which keeps furthest from every row. Inputs are not rescaled.

    The margin is certified from both sides, to one part in a million. After `timeout` seconds the
    answer has the bounds so far, and `finished` is false. Data that is not separable gets its core.
    With `bias=False` the boundary passes through the origin.

    >>> found = margin([[1.0], [2.0], [5.0]], ["low", "low", "high"])
    >>> found.margin, found.weights, found.bias
    (1.5, (2,), -7)
    >>> margin("xor").verdict
    'not-separable'
    """
    ask = partial(margin_of, convention=unit_convention(convention, bias), timeout=timeout)
    return run(Question(ask, timeout), function, y, reading)
