"""The options and the answer of `design`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any, NamedTuple, Self, Unpack, get_args

from linsep.answers.reading import (
    SEARCH_SECONDS,
    Reading,
    exact_number,
    exact_numbers,
    unit_convention,
)
from linsep.answers.runner import Question, run
from linsep.errors import (
    InputError,
    Undecided,
    listed,
    offers_calls,
    one_of,
    option,
    quoted,
    spelled,
    switch,
)
from linsep.kernel import Json
from linsep.kernel.rules.design import measure, meets
from linsep.model import documents
from linsep.model.answers import Convention, ConventionName, Core, Decision, Unit, Unknown
from linsep.model.circuits import tabulated
from linsep.model.codec import from_json, to_json
from linsep.model.functions import Function, Sample, Table
from linsep.model.numbers import number_text
from linsep.present.blocks import WriteUp
from linsep.present.formats import lean_only
from linsep.present.plots.canvas import Picture
from linsep.questions.check.answer import Checking, Decided, first_checked
from linsep.questions.design.certificate import (
    Condition,
    Design,
    Least,
    NoBias,
    Specification,
    WeightLimit,
    WeightValues,
    design_to_json,
)
from linsep.questions.design.present import design_proof, design_report
from linsep.questions.design.small_systems import Z3Answer, by_propagation, z3_on_table
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import dependable_ctrl_c, grace_period, time_limit

MAX_REQUIREMENTS = MAX_VALUES = 1_000  # the search tries each requirement and each gap by itself
_ONE_CALL_INPUTS = 6  # a wider table gets its verdict first, for which Z3 needs few of its rows


class Options(NamedTuple):
    """The options, checked. The requirements stay text until the inputs' names are known."""

    spec: Specification
    require: Sequence[str]

    @classmethod
    def of(cls, bounds: Any, bias: Any, require: Any, least: Any, every: Any, values: Any) -> Self:
        conditions = _bounds(bounds)
        if least is not None:
            one_of(least, "least=", get_args(Least))
        if switch(every, "every") and least not in ("sum", "max"):
            raise InputError(
                f"{option('every')} lists all the best units, so it needs "
                f"{spelled({'least': 'sum'})} or {spelled({'least': 'max'})}."
            )
        # None would pass for False, and 0 might mean a bias of 0 or none at all.
        if bias is None:
            raise InputError("bias= is True or False, not None.")
        if values is not None:
            conditions.append(_values(values))
        if not switch(bias, "bias"):
            conditions.append(NoBias())
        return cls(Specification(tuple(conditions), least, bool(every)), _texts(require))

    def specification(self, inputs: Sequence[str]) -> Specification:
        if not self.require:
            return self.spec
        from linsep.questions.design.requirements import read_requirement  # loads lark

        conditions = list(self.spec.conditions)
        for text in self.require:
            conditions += read_requirement(text, inputs)
        return replace(self.spec, conditions=tuple(dict.fromkeys(conditions)))


def _bounds(bounds: Any) -> list[Condition]:
    if bounds is None:
        return []
    if isinstance(bounds, str):
        ends = [end.strip() or None for end in bounds.strip("[]() ").split(",")]
        example = "-1,1 or 0, or ,5"
    else:
        ends = list(bounds) if isinstance(bounds, Iterable) else []
        example = "(-1, 1) or (0, None)"
    if len(ends) != 2:
        raise InputError(
            f"{option('bounds')} takes the lowest and the highest weight, such as {example}; "
            f"not {quoted(str(bounds))}."
        )
    low, high = _end(ends[0], -inf), _end(ends[1], inf)
    if low is not None and high is not None and low > high:
        raise InputError(
            f"{option('bounds')} gives bounds that cross: {number_text(low)} is above "
            f"{number_text(high)}. Put the lowest weight first."
        )
    limits: list[Condition] = [] if low is None else [WeightLimit("lowest", low)]
    return limits if high is None else [*limits, WeightLimit("highest", high)]


def _end(value: Any, open_end: float) -> int | None:
    if value is None or str(value).removeprefix("+") == str(open_end):
        return None
    if type(value) is int and abs(value) < 2**64:  # needs no parsing
        return value
    number = exact_number(value, name := option("bounds"))
    if not isinstance(number, int):
        raise InputError(f"{name} takes whole numbers, as the weights are integers; not {value}.")
    return number


def _values(values: Any) -> WeightValues:
    numbers = set(exact_numbers(values, name := option("values")))
    if not 0 < len(numbers) <= MAX_VALUES:
        raise InputError(f"{name} takes from 1 to {MAX_VALUES:,} integers, such as -1,1.")
    if fractions := sorted(number for number in numbers if not isinstance(number, int)):
        raise InputError(
            f"{name} takes whole numbers, as the weights are integers; not "
            f"{number_text(fractions[0])}. Multiply them all by a common denominator."
        )
    return WeightValues(tuple(sorted(map(int, numbers))))


def _texts(require: Any) -> list[str]:
    texts, name = listed(require), option("require")
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"{name} takes text such as 'a >= 2*b', not {text!r:.40}.")
    if len(texts) > MAX_REQUIREMENTS:
        raise InputError(f"{name} takes up to {MAX_REQUIREMENTS:,} conditions.")
    return texts


@dataclass(frozen=True, repr=False)
class DesignResult(Decided):
    """`verdict` is about the function, and `feasible` about the function under the conditions."""

    found: Design
    stopped: str = ""  # why `feasible` is None, as a clause

    question = "design"

    def _document(self) -> Json:
        document = super()._document()
        if not self.feasible:  # so that no separator passes for the unit that was asked for
            document = {k: v for k, v in document.items() if k not in ("weights", "bias")}
        return document | design_to_json(self.found, self.separator)

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        decision = documents.decision_from_json(document | document.get("separator", {}))
        return cls(function, document["convention"], decision, from_json(Design, document))

    @property
    def _claims_more(self) -> bool:
        return self.feasible is not None

    @property
    def feasible(self) -> bool | None:
        """Whether some unit meets the conditions. None when the search stopped before it knew."""
        return self.found.feasible

    @property
    def no_bias(self) -> bool:
        return NoBias() in self.found.spec.conditions

    @property
    def separator(self) -> Unit | None:
        """A unit that computes the function, whether or not it meets the conditions."""
        certificate = self.decision.certificate
        return certificate if isinstance(certificate, Unit) else None

    @property
    def _unit(self) -> Unit | None:
        return self.separator if self.feasible else None

    @property
    def conditions(self) -> tuple[str, ...]:
        """Each condition, as text."""
        return tuple(condition.text(self.inputs) for condition in self.found.spec.conditions)

    @property
    def clash(self) -> tuple[str, ...]:
        """When no unit exists: some of the conditions that together rule it out."""
        return tuple(self.conditions[k] for k in self.found.clash)

    @property
    def least(self) -> Least | None:
        return self.found.spec.least

    @property
    def value(self) -> int | None:
        """With `least`: the unit's sum or maximum of absolute weights, or its number of inputs."""
        return measure(self.least, self._unit.weights) if self.least and self._unit else None

    @property
    def lower_bound(self) -> int | None:
        """No unit that meets the conditions has a smaller value."""
        return None if self.value is None else self.found.lower_bound

    @property
    def solutions(self) -> tuple[Unit, ...]:
        """With `every`: the units of that value. They are all there when `finished`."""
        return self.found.solutions

    @property
    def finished(self) -> bool:
        if not self.feasible:
            return self.feasible is not None
        is_complete = bool(self.found.completeness) or not self.found.spec.every
        return is_complete and self.value == self.lower_bound

    def _findings(self) -> dict[str, object]:
        return {"answer on the conditions": self.feasible, "least value": self.value}

    def __str__(self) -> str:
        if self.reason:
            return super().__str__()
        return design_report(
            self.function, self._convention, self.certificate, self.found, self.stopped
        )

    def __repr__(self) -> str:
        words = {True: "feasible", False: "not feasible", None: "unknown"}[self.feasible]
        return f"<DesignResult {self.name!r}: {words}>"

    def _outputs(self, rows: Sample) -> Sequence[int]:
        if isinstance(self._settled(), Unit) and not self.feasible:
            raise InputError(f"No unit for {self.name} meets the conditions, so none can predict.")
        return super()._outputs(rows)

    def _settled(self) -> Unit | Core:
        if self.feasible is None and not self.reason:
            raise Undecided(f"No answer on {self.name}: {self.stopped or 'the search stopped'}.")
        return self.certificate

    def _write_up(self) -> WriteUp:
        return design_proof(self.function, self._convention, self._settled(), self.found)

    def _picture(self) -> Picture | None:
        """A separator that breaks the conditions is not drawn."""
        if isinstance(self._settled(), Unit) and not self.feasible:
            return None
        return super()._picture()

    def _repr_html_(self) -> str | None:
        return None if self.feasible is None else super()._repr_html_()

    def _theorem(self, prover: str) -> str:
        from linsep.questions.design.theorem import design_theorem  # loads the provers

        lean_only(prover, "design")
        return design_theorem(self.function, self._convention, self._settled(), self.found)

    def _unproved(self, prover: str) -> str:
        from linsep.questions.design.theorem import unproved

        return unproved(self.function, self._settled(), self.found)


def design_of(
    source: LazyFunction, options: Options, convention: Convention, timeout: float | None
) -> DesignResult:
    limit, function = time_limit(timeout), source.build()
    spec = options.specification(function.inputs)
    with limit, dependable_ctrl_c():
        function, decision, answer = _decided(function, convention, spec)
        found, stopped = Design(spec, False if isinstance(decision.certificate, Core) else None), ""
        if isinstance(separator := decision.certificate, Unit):
            try:
                return first_checked(
                    lambda outcome: DesignResult._under(function, convention, *outcome),
                    _outcomes(function, convention, decision, separator, spec, answer),
                )
            except Undecided as error:
                stopped = str(error)
        try:
            with grace_period():
                return DesignResult._under(function, convention, decision, found, stopped)
        except Undecided as error:  # not even the verdict can be checked
            unknown = Decision(Unknown(str(error)), "nothing")
            return DesignResult._under(function, convention, unknown, Design(spec, None))


def _decided(
    function: Function, convention: Convention, spec: Specification
) -> tuple[Function, Decision, Z3Answer]:
    """The function in its cheapest form, its verdict, and Z3's answer if it is a small table.

    Z3 gets such a table once, with the conditions. The verdict's certificate is found without it.
    """
    answer = None
    if spec.conditions and len(function.inputs) <= _ONE_CALL_INPUTS:
        with grace_period():
            function = tabulated(function)
        if isinstance(function, Table):
            answer = z3_on_table(function, convention, spec.conditions)
    with grace_period():  # even when the time is very short there should be a verdict
        function, decision = Checking(convention, None, bulk=answer is not None).unchecked(function)
    if answer is None or isinstance(decision.certificate, Unknown):
        return function, decision, None
    if isinstance(answer, tuple) and isinstance(decision.certificate, Core):
        raise RuntimeError("Z3's model breaks an inequality that Z3 was given.")
    return function, decision._replace(decided_by="z3"), answer


def _outcomes(
    function: Function,
    convention: Convention,
    decision: Decision,
    separator: Unit,
    spec: Specification,
    answer: Z3Answer,
) -> Iterator[tuple[Decision, Design]]:
    """The best answer, and then weaker ones. The search runs only if nothing quicker will do."""
    fits = all(meets(to_json(c), separator.weights, separator.bias) for c in spec.conditions)
    found = Design(spec, True) if fits and spec.least is None else None
    if fits and isinstance(answer, list):
        raise RuntimeError("The conditions of Z3's unsat core can be met.")
    if not fits and isinstance(function, Table):
        if len(function.inputs) > _ONE_CALL_INPUTS:
            answer = z3_on_table(function, convention, spec.conditions)
        if isinstance(answer, list):
            decision = decision._replace(decided_by="z3")
            found = by_propagation(function, convention, separator, spec, answer)
    if found:
        yield decision, found
        return
    from linsep.questions.design.search import designs  # loads NumPy

    yield from designs(function, convention, decision, spec, separator if fits else None, answer)


@offers_calls
def design(
    function: Any,
    y: Any = None,
    *,
    bounds: tuple[int | None, int | None] | None = None,
    values: str | Iterable[int] | None = None,
    bias: bool = True,
    require: str | Iterable[str] = (),
    least: Least | None = None,
    every: bool = False,
    convention: ConventionName = "ge",
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> DesignResult:
    """A unit with integer weights and bias that meets the conditions, or a proof that none does.

    `bounds` limit every weight, and None leaves an end open. `values` lists what a weight may be.
    With `bias=False` the bias is 0.
    `require` holds linear conditions on the weights, named by their inputs, and on `bias`.
    `least` asks for the least "sum" or "max" of the absolute weights, or the fewest "inputs", and
    `every` for all the best units. After `timeout` seconds the answer is the best so far.

    >>> design("a and b", require="a >= 2*b", least="sum").weights
    (2, 1)
    >>> design("a and (b or c)", bounds=(-1, 1)).clash
    ('every weight ≤ 1',)
    """
    options = Options.of(bounds, bias, require, least, every, values)
    units = unit_convention(convention, bias=True)  # here a bias of 0 is one of the conditions
    ask = partial(design_of, options=options, convention=units, timeout=timeout)
    return run(Question(ask, timeout), function, y, reading)
