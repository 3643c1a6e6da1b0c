"""The answer of `separation`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack, cast

from linsep.answers.contract import Answer
from linsep.answers.noise import may_hold_noise, refuse_noise
from linsep.answers.reading import CHECK_SECONDS, Reader, Reading
from linsep.answers.runner import CustomOutput, Question, Runner
from linsep.errors import InputError, Undecided, offers_calls, switch
from linsep.kernel import FORMAT, Json
from linsep.model.answers import Unit
from linsep.model.codec import from_json
from linsep.model.documents import function_from_json, origin_to_json
from linsep.model.functions import Function, Sample, default_inputs
from linsep.present.blocks import WriteUp
from linsep.present.plots.canvas import Picture
from linsep.questions.separation.certificate import (
    Family,
    RegressionModel,
    Separation,
    by_class,
    regression_of,
    regression_to_json,
    separation_from_json,
    separation_to_json,
)
from linsep.questions.separation.families import diagnosis_of
from linsep.questions.separation.near_ties import with_radii_for_ties
from linsep.questions.separation.present import (
    Diagnosis,
    separation_report,
    separation_write_up,
    undecided_report,
)
from linsep.questions.separation.reading import ModelOptions, Outcome, read_model
from linsep.questions.separation.search import find_separation, is_complete
from linsep.runtime.limits import dependable_ctrl_c, time_limit
from linsep.solve.data.decide import separate_sample

if TYPE_CHECKING:
    from linsep.answers.sameness import Against, Sameness

_FEW_INPUTS = 20  # up to so many, the exact search is quick even on noisy columns


@dataclass(frozen=True, repr=False)
class SeparationResult(Answer):
    """Whether a regression has finite estimates. Without a verdict, `kind` is "unknown"."""

    function: Sample
    model: RegressionModel
    found: Separation | None
    stopped: str = ""  # why nothing was found, as a clause

    question = "separation"

    def _document(self) -> Json:
        head = {"format": FORMAT, "question": self.question, "name": self.name, "convention": "ge"}
        if self.found is None:
            body = {"kind": "unknown", "verdict": "unknown", "reason": self.reason}
        else:
            body = separation_to_json(self.model, self.found) | {"assurance": "checked"}
        data = regression_to_json(self.function, self.model)
        return head | body | data | origin_to_json(self.function.origin)

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        sample = cast(Sample, function)
        return cls(sample, from_json(RegressionModel, document), separation_from_json(document))

    @classmethod
    def _compared(cls, document: Json, against: Against) -> Sameness:
        """The source is read for the stored family, and must match row for row, counts included."""
        stored = from_json(RegressionModel, document)
        function = cast(Sample, function_from_json(document))
        if len(against.reader.options.label) > max(1, len(stored.counts)):
            return "different"
        formula = document.get("formula")
        against.assumed = {"formula": formula} if formula else {}
        frequency = stored.frequency.name if stored.frequency else None
        design = ModelOptions(bool(formula) or stored.intercept is not None, formula, frequency)
        read = partial(read_regression, outcome=Outcome.stored(stored), design=design)
        sample, model = against.read(read)[0].build()
        # Which column counts as first changes no value, and nor does a tolerance that is not used.
        if document.get("within_tolerance"):
            sample = with_radii_for_ties(sample)
        else:
            sample = replace(sample, tolerance=function.tolerance)
        if model.intercept and stored.intercept:  # which statsmodels calls const
            model = model._replace(intercept=stored.intercept)
        if all(factor in model.factors for factor in stored.factors):  # a model shows fewer
            model = model._replace(factors=stored.factors)
        same = sample == function and model._replace(constant=stored.constant) == stored
        return "same" if same else "different"

    @property
    def finished(self) -> bool:
        return self.found is not None

    @property
    def reason(self) -> str | None:
        return None if self.found else self.stopped or "the search stopped"

    @property
    def _checked(self) -> Separation:
        if self.found is None:
            raise self._undecided()
        return self.found

    @property
    def kind(self) -> str:
        """`complete`, `quasi-complete` or `overlap`. Only with overlap are all estimates finite."""
        return self.found.kind if self.found else "unknown"

    @property
    def rows(self) -> tuple[int, ...]:
        """The positions, from 0, of the rows where some outcome's fitted probability tends to 0.

        In a Cox regression they are the events that come to outrank someone at risk.
        """
        return self._checked.rows

    @property
    def coefficients(self) -> dict[str, Any]:
        """For each: `finite`, `+inf`, `-inf`, `either` or `aliased`. Multinomial: by class."""
        return by_class(self.model, self._checked.coefficients)

    @property
    def direction(self) -> dict[str, Any]:
        """Weights under which each of `rows` scores on the side of its outcome, and others 0."""
        return by_class(self.model, self._checked.direction)

    @property
    def family(self) -> Family:
        return self.model.family

    @property
    def reference_levels(self) -> tuple[str, ...]:
        return self.model.reference_levels

    def __bool__(self) -> bool:
        raise TypeError("An answer is neither true nor false. Ask for its .kind instead.")

    def __repr__(self) -> str:
        return f"<SeparationResult {self.name!r}: {self.kind}>"

    def _findings(self) -> dict[str, object]:
        return {
            "kind of separation": self.kind,
            "set of separated rows": self.rows,
            "kind of each estimate": self.coefficients,
        }

    def __str__(self) -> str:
        if self.reason is not None:
            return undecided_report(self.function, self.reason)
        return separation_report(self._diagnosis())

    def _diagnosis(self) -> Diagnosis:
        return diagnosis_of(self.function, self.model, self._checked)

    def _write_up(self) -> WriteUp:
        return separation_write_up(self._diagnosis())

    def _theorem(self, prover: str) -> str:
        from linsep.questions.separation.theorem import separation_theorem  # loads the provers

        return separation_theorem(prover, self._diagnosis())

    def _unproved(self, prover: str) -> str:
        from linsep.questions.separation.theorem import unproved

        return unproved(self._checked)

    def _picture(self) -> Picture:
        return self._diagnosis().picture()


def read_regression(
    reader: Reader, source: Any, y: Any, outcome: Outcome, design: ModelOptions
) -> list[CustomOutput]:
    if reader.bipolar or reader.notation != "bias":
        raise InputError(
            "--bipolar (bipolar=) and --notation (notation=) are for units, not for a regression."
        )
    design = design._replace(**reader.own or {})
    sample, model, doubts = read_model(source, y, reader.options, outcome, design)
    return [CustomOutput(sample.name, lambda: (sample, model), doubts)]


def _has_noise_to_settle_first(sample: Sample, model: RegressionModel) -> bool:
    """On many noisy columns the exact search would use up the time before the user is asked."""
    has_labels = model.family == "binomial" and not model.counts
    is_like_check = has_labels and (model.intercept or model.constant) is not None
    fractional = sum(scale > 1 for scale in sample.scales)  # the levels of a category are exact
    return is_like_check and fractional > _FEW_INPUTS and may_hold_noise(sample)


def _refuse_noise(sample: Sample, model: RegressionModel, found: Separation) -> None:
    """Asks for a tolerance if complete separation is lost with what looks like noise."""
    if model.family in ("binomial", "poisson"):
        weights = dict(found.direction)
        bias = weights.get(model.intercept, 0) if model.intercept else 0
        refuse_noise(sample, [Unit(tuple(weights.get(x, 0) for x in sample.inputs), bias)])
        return

    def stays_complete(cleaned: Sample) -> bool:
        names = default_inputs(len(cleaned.inputs))
        intercept = "intercept" if model.family == "multinomial" else None  # for the lost means
        plain = model._replace(intercept=intercept, reference_levels=(), constant=None)
        rows = replace(cleaned, inputs=names, labels=sample.labels)
        return is_complete(regression_of(rows, plain))

    refuse_noise(sample, is_separable=stays_complete)


def separation_of(output: CustomOutput, timeout: float | None) -> SeparationResult:
    as_read, model = output.build()
    sample = with_radii_for_ties(as_read)
    try:
        with time_limit(timeout), dependable_ctrl_c():
            if _has_noise_to_settle_first(as_read, model):
                unit = separate_sample(as_read)[0]
                if isinstance(unit, Unit):
                    refuse_noise(as_read, [unit])
            found = find_separation(regression_of(sample, model))
            if found.kind == "complete":
                _refuse_noise(as_read, model, found)
            return SeparationResult(sample, model, found)
    except Undecided as error:
        return SeparationResult(sample, model, None, str(error))


@offers_calls
def separation(
    function: Any,
    y: Any = None,
    *,
    data: Any = None,
    formula: str | None = None,
    family: Family = "binomial",
    reference: object = None,
    order: str | Iterable[object] | None = None,
    time: Any = None,
    strata: Any = None,
    frequency: Any = None,
    bias: bool = True,
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> SeparationResult:
    """Whether a regression on this data has finite estimates.

    `function` is a model of statsmodels or its fit; or a formula, with a frame or a file as `data`;
    or a table, perhaps with a `formula`; or points X. `frequency` is a column or an array that says
    how often each row occurs.

    `y` holds labels or proportions; or two columns, of successes and failures; or with
    `family="poisson"`, counts. An intercept is added unless `bias` is False or a column is a
    nonzero constant.

    `family="multinomial"` takes classes, and perhaps their `reference`. `"ordinal"` takes levels,
    with their `order` if they are words. `"cox"` takes whether the event was seen, with `time` and
    perhaps `strata` as columns or arrays.

    >>> found = separation([[0], [0], [1], [1]], [0, 1, 1, 1])
    >>> found.kind, found.rows, found.coefficients
    ('quasi-complete', (2, 3), {'intercept': 'finite', 'x1': '+inf'})
    """
    outcome = Outcome.of(family, reference, order, time, strata)
    if data is not None:
        if not isinstance(function, str) or y is not None or formula is not None:
            raise InputError('data= goes with a formula, as in separation("y ~ x", data=frame).')
        function, formula = data, function
    elif isinstance(function, str) and "~" in function and y is not None:
        function, y, formula = y, None, function  # in the order that statsmodels takes them
    if not isinstance(formula, str | None):
        raise InputError(f'formula= is text, such as "y ~ x". It cannot be {formula!r:.40}.')
    design = ModelOptions(switch(bias, "bias"), formula, frequency)
    read = partial(read_regression, outcome=outcome, design=design)
    question = Question(partial(separation_of, timeout=timeout), timeout)
    return Runner(Reader.of(reading), function, y, read).answer(question)
