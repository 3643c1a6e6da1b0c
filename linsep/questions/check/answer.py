"""The answer of `check`, and the two classes on which other questions build theirs.

`Decided` holds a verdict. `FollowUp` adds what a further search found, and `follow_up` runs it.
Imports inside functions are of parts that load NumPy or SymPy, which `check xor` does without.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar, Unpack

from linsep.answers.contract import Answer, Predicting, UnderConvention, unit_outputs
from linsep.answers.reading import CHECK_SECONDS, Reading, unit_convention
from linsep.answers.runner import Question, run
from linsep.errors import InputError, Undecided, offers_calls, one_of, switch
from linsep.kernel import Json
from linsep.model import documents
from linsep.model.answers import (
    GE,
    Convention,
    ConventionName,
    Core,
    Decision,
    Unit,
    Unknown,
    Verdict,
)
from linsep.model.circuits import cheapest_form
from linsep.model.codec import from_json, to_json
from linsep.model.functions import Function, Sample, Table
from linsep.model.numbers import number_text
from linsep.model.proofs import NO_BOUND, WeightBound
from linsep.present.blocks import WriteUp
from linsep.present.formats import export
from linsep.present.plots.canvas import Picture, Views
from linsep.present.reports import verdict_report
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import dependable_ctrl_c, grace_period, time_limit
from linsep.solve.decide import decide

Found = TypeVar("Found")
Checked = TypeVar("Checked", bound=Answer)
Searched = TypeVar("Searched", bound="FollowUp[Any]")


def first_checked(answer: Callable[[Found], Checked], candidates: Iterable[Found]) -> Checked:
    """The answer on the first candidate that the checker can finish checking.

    Later candidates claim lower bounds. So a proof too large to check loses only its bound.
    """
    failure = Undecided("it found nothing")
    for found in candidates:
        try:
            with grace_period():
                return answer(found)
        except Undecided as error:
            failure = error
    raise failure


@dataclass(frozen=True, repr=False)
class Decided(UnderConvention, Answer, Predicting):
    """Separable with weights, not separable with a core, or unknown."""

    decision: Decision

    def __reduce__(self) -> tuple[Any, ...]:
        kind, values = super().__reduce__()
        return kind if self._has_bias else partial(kind, _has_bias=False), values

    def _document(self) -> Json:
        return documents.answer_to_json(
            self.question, self.function, self._convention, self.decision
        )

    @property
    def no_bias(self) -> bool:
        """Whether the answer is about units whose bias is 0."""
        return not self._has_bias

    @property
    def decided_by(self) -> str:
        return self.decision.decided_by

    @property
    def verdict(self) -> Verdict:
        """`separable`, `not-separable` or `unknown`."""
        return self.decision.certificate.verdict

    @property
    def reason(self) -> str | None:
        """Why there is no answer, or None when there is one."""
        certificate = self.decision.certificate
        return certificate.reason if isinstance(certificate, Unknown) else None

    @property
    def certificate(self) -> Unit | Core:
        """The separating unit, or the core. Raises `Undecided` when the verdict is unknown."""
        if isinstance(self.decision.certificate, Unknown):
            raise self._undecided()
        return self.decision.certificate

    @property
    def separable(self) -> bool:
        """Whether it is linearly separable. Raises `Undecided` when the verdict is unknown."""
        return isinstance(self.certificate, Unit)

    @property
    def finished(self) -> bool:
        """Whether nothing is left open: neither the verdict nor an optimum."""
        return self.verdict != "unknown"

    @property
    def _unit(self) -> Unit | None:
        certificate = self.decision.certificate
        return certificate if isinstance(certificate, Unit) else None

    # `Any` stands for None, so that a caller who knows the verdict need not test for it.
    @property
    def weights(self) -> tuple[int, ...] | Any:
        """One for each input, or None when there is no unit."""
        return self._unit and self._unit.weights

    @property
    def bias(self) -> int | Any:
        return self._unit and self._unit.bias

    @property
    def core(self) -> Core | None:
        """Rows which show that the convex hulls of the two classes meet, or None."""
        certificate = self.decision.certificate
        return certificate if isinstance(certificate, Core) else None

    def _outputs(self, rows: Sample) -> Sequence[int]:
        if self.weights is not None:
            return unit_outputs(rows, self.weights, self.bias, self._convention)
        if self.reason:
            raise self._undecided()
        raise InputError(
            f"This answer on {self.name} holds no unit to predict with. "
            "`closest` finds the unit that gets fewest rows wrong."
        )

    def __str__(self) -> str:
        return verdict_report(self.function, self._convention, self.decision.certificate)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {self.verdict}>"

    def _write_up(self) -> WriteUp:
        from linsep.present.proofs import verdict_proof

        return verdict_proof(self.function, self._convention, self.certificate)

    def _picture(self) -> Picture | None:
        from linsep.present.plots.verdicts import verdict_picture

        return verdict_picture(self.function, self.certificate, self._convention)

    def _views(self) -> Views:
        from linsep.present.plots.units import no_unit_views, unit_views

        if self.weights is not None:
            return unit_views(self.function, self._convention, self.weights, self.bias)
        if self.reason:
            raise self._undecided()
        return no_unit_views(self.function, self._convention) if self.core else {}

    def _theorem(self, prover: str) -> str:
        return export(prover, self.function, self._convention, self.certificate)

    def _unproved(self, prover: str) -> str:
        is_near = isinstance(self.function, Sample) and self.function.tolerance
        if prover == "coq" and is_near and self.weights is not None:
            return "that the unit is right for all values within the tolerance"
        return ""


@dataclass(frozen=True, repr=False)
class FollowUp(Decided, Generic[Found]):
    """A verdict, and what a further search found. `found` is None if it found nothing in time."""

    found: Found | None = None
    stopped: str = ""  # why it found nothing

    _found_from_json: ClassVar[staticmethod[[Json], Any]]

    def _document(self) -> Json:
        if self.found is not None:
            return super()._document() | to_json(self.found)
        if self.reason:
            return super()._document()
        # All that there is to certify is the verdict.
        document = documents.answer_to_json("check", self.function, self._convention, self.decision)
        return document | {"notes": (*self.notes, self._unfinished)}

    @property
    def _claims_more(self) -> bool:
        return self.found is not None

    @property
    def has_write_up(self) -> bool:
        return self.found is not None

    @property
    def _unfinished(self) -> str:
        return f"The search of `{self.question}` gave no answer: {self.stopped}."

    def __str__(self) -> str:
        """The verdict alone. A question prints more once it has found something."""
        return f"{super().__str__()}\n  {self._unfinished}" if self.stopped else super().__str__()

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        convention = documents.convention_from_json(document)
        if "verdict" in document:
            decision = documents.decision_from_json(document)
        else:  # an answer written by hand need not state one
            decision = decide(function, convention)
            document = document | {"verdict": decision.certificate.verdict}
        return cls._under(function, convention, decision, cls._found_from_json(document))

    @property
    def _certified(self) -> Found:
        if self.found is None:
            raise Undecided(self._unfinished) if self.stopped else self._undecided()
        return self.found

    def _theorem(self, prover: str) -> str:
        return Answer._theorem(self, prover)


@dataclass(frozen=True, repr=False)
class Result(Decided):
    """Separable with weights, not separable with a core, or unknown."""

    bound: WeightBound | None = None

    question = "check"

    def _document(self) -> Json:
        document = super()._document()
        if self.bound:  # without a unit, the checker rejects it
            document |= {"weight_sum": self.weight_sum or 0} | to_json(self.bound)
        return document

    @property
    def _claims_more(self) -> bool:
        return self.bound is not None

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        decision = documents.decision_from_json(document)
        bound = from_json(WeightBound, document) if "proof" in document else None
        return cls._under(function, documents.convention_from_json(document), decision, bound)

    @property
    def weight_sum(self) -> int | None:
        """The sum of the absolute weights."""
        return None if self._unit is None else self._unit.weight_sum

    @property
    def lower_bound(self) -> int | None:
        """With `minimal=True`: no integer weights have a smaller sum than this."""
        return self.bound.lower_bound if self.bound else None

    @property
    def finished(self) -> bool:
        return super().finished and (not self.bound or self.lower_bound == self.weight_sum)

    def _findings(self) -> dict[str, object]:
        return {"least sum of weights": self.lower_bound}

    def __str__(self) -> str:
        return verdict_report(
            self.function, self._convention, self.decision.certificate, self.bound
        )

    def _write_up(self) -> WriteUp:
        from linsep.present.proofs import verdict_proof

        return verdict_proof(self.function, self._convention, self.certificate, self.bound)

    def _theorem(self, prover: str) -> str:
        if not (prover == "lean" and self.bound and self._unit):
            return super()._theorem(prover)
        from linsep.present.provers.bounds import least_weights_theorem  # loads the provers

        return least_weights_theorem(self.function, self._convention, self._unit, self.bound)

    def _unproved(self, prover: str) -> str:
        parts = [super()._unproved(prover)]
        if prover != "lean" and self.lower_bound:
            below = number_text(self.lower_bound)
            parts.append(f"that no integer weights have an absolute sum below {below} (Lean does)")
        return ", or ".join(filter(None, parts))


def accepted_result(
    function: Function, convention: Convention, decision: Decision, bound: WeightBound | None = None
) -> Result:
    """For a certificate that the checker has just accepted: it skips the constructor's check."""
    result = object.__new__(Result)
    vars(result).update(
        function=function,
        convention=convention.name,
        _has_bias=convention.has_bias,
        decision=decision,
        bound=bound,
    )
    return result


_TINY_INPUTS = 5  # on so few a core has four rows, so Z3 is not asked for a shorter one


@dataclass(frozen=True)
class Checking:
    """The settings of `check`."""

    convention: Convention = GE
    timeout: float | None = CHECK_SECONDS
    minimal: bool = False
    solver: str = "auto"
    bulk: bool = False

    def __post_init__(self) -> None:
        one_of(self.solver, "solver=", ("auto", "z3"))
        if self.solver == "z3" and not self.convention.has_bias:
            raise InputError("--solver z3 (solver='z3') does not go with --no-bias (bias=False).")
        switch(self.minimal, "minimal")
        time_limit(self.timeout)

    @property
    def question(self) -> Question[Result]:
        return Question(self.answer, self.timeout, verdict_only=not self.minimal)

    def answer(self, output: LazyFunction) -> Result:
        function, convention = output.build(), self.convention
        with time_limit(self.timeout):
            function, decision = self.unchecked(function)
            try:
                result = Result._under(function, convention, decision)  # which runs the checker
            except Undecided as error:
                return Result._under(function, convention, Decision(Unknown(str(error)), "nothing"))
            if not (self.minimal and (unit := result._unit)):
                return result
            with dependable_ctrl_c():
                return _minimised(result, unit)

    def unchecked(self, function: Function) -> tuple[Function, Decision]:
        """The function in its cheapest form, and its decision. An answer must then check that."""
        # Small functions in bulk need no Z3, and are too quick to set a signal handler for each.
        bare = len(function.inputs) <= _TINY_INPUTS or (
            isinstance(function, Table) and function.origin.circuit is None
        )
        plain = bare and self.bulk and self.solver == "auto"
        with nullcontext() if plain else dependable_ctrl_c():
            try:
                function, only_z3 = cheapest_form(function), self.solver == "z3"
                decision = decide(function, self.convention, only_z3=only_z3, bulk=self.bulk)
                unit = decision.certificate if isinstance(decision.certificate, Unit) else None
                if unit and function.origin.default_radii and isinstance(function, Sample):
                    from linsep.answers.noise import refuse_noise

                    refuse_noise(function, [unit])
            except Undecided as error:
                decision = Decision(Unknown(str(error)), "nothing")
        return function, decision


def _minimised(result: Result, start: Unit) -> Result:
    from linsep.solve.integer.least import least_weights

    function, convention = result.function, result._convention
    with suppress(Undecided):
        decision, bound = least_weights(function, convention, result.decision, start)
        # Better weights for a wide function can be too hard to check, and so can the bound's proof.
        candidates = [(decision, bound), (decision, NO_BOUND), (result.decision, bound)]
        return first_checked(lambda pair: Result._under(function, convention, *pair), candidates)
    return accepted_result(function, convention, result.decision, NO_BOUND)  # it claims no more


@offers_calls
def check(
    function: Any,
    y: Any = None,
    *,
    convention: ConventionName = "ge",
    bias: bool = True,
    minimal: bool = False,
    solver: Literal["auto", "z3"] = "auto",
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> Result:
    """Can a single perceptron compute this?

    `function` is a name, a formula, a path, a truth table's outputs, a callable or a SymPy
    expression; or it is the points X, with their labels `y`.

    With `minimal` the weights have the least absolute sum.
    With `bias=False` the bias is 0, and under `convention="strict"` no row may score 0.
    `solver="z3"` makes Z3 decide at any size.
    After `timeout` seconds the verdict is "unknown".

    >>> check("a and not b").weights
    (1, -1)
    >>> len(check("xor").core)
    4
    """
    checking = Checking(unit_convention(convention, bias), timeout, minimal, solver)
    return run(checking.question, function, y, reading)


def follow_up(
    kind: type[Searched],
    search: Callable[[Result], Iterable[Any]],
    source: LazyFunction,
    convention: Convention,
    timeout: float | None,
) -> Searched:
    """Decide the function, and then search.

    `search` gives its best so far when time runs out, and then the same with shorter proofs.
    """
    function = source.build()  # reading does not count against the time limit
    with time_limit(timeout), dependable_ctrl_c():
        # Even when the time is very short there should be a checked answer to give.
        with grace_period():
            checked = Checking(convention, None).answer(LazyFunction.of(function))
        function, decision = checked.function, checked.decision
        try:
            candidates = search(checked) if checked.finished else [None]
            return first_checked(partial(kind._under, function, convention, decision), candidates)
        except Undecided as error:
            with grace_period():
                return kind._under(function, convention, decision, None, str(error))
