"""The answer of `train`."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, Unpack

from linsep.answers.reading import CHECK_SECONDS, TRAIN_EPOCHS, Reading, unit_convention
from linsep.answers.runner import Question, run
from linsep.errors import InputError, Undecided, offers_calls
from linsep.inequalities import readings
from linsep.kernel import Json
from linsep.model import documents
from linsep.model.answers import Convention, ConventionName, Core, Decision, Unit, Unknown
from linsep.model.circuits import tabulated
from linsep.model.codec import from_json, to_json
from linsep.model.functions import Function, Row, Sample
from linsep.model.moved import missed_corners
from linsep.model.numbers import Number, counted
from linsep.model.rows import as_sample
from linsep.present.blocks import WriteUp
from linsep.present.notation import Style
from linsep.present.plots.canvas import Picture, Views
from linsep.questions.check.answer import Checking, Decided
from linsep.questions.train.present import (
    spent_text,
    steps_picture,
    training_picture,
    training_report,
    training_write_up,
)
from linsep.questions.train.search import (
    MAX_CELLS,
    MAX_ROWS,
    Rule,
    Run,
    ScreenedRows,
    Settings,
    TrainingStep,
    learn,
    novikoff_bound,
    training_settings,
)
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import grace_period, out_of_time, time_limit
from linsep.runtime.progress import Stage
from linsep.solve.listed import listable

_RULE = "perceptron rule"
_OUTER_KEYS = ("outcome", "updates", "weights", "bias")  # the other fields are stored under "run"
_STEPS_ON_SLIDES = 35  # three frames, with the start


@dataclass(frozen=True, repr=False)
class TrainResult(Decided):
    """A run of the rule. Its verdict is unknown where the run proves nothing about the function.

    >>> import linsep
    >>> run = linsep.train("xor")
    >>> run.outcome, run.epochs, len(run.core)
    ('cycle', 3, 4)
    """

    run: Run

    question = "train"

    def _document(self) -> Json:
        document, inner = super()._document(), to_json(self.run)
        if self.outcome == "stopped" or self.run.too_near:
            document["check"] = documents.verdict_to_json(self.decision.certificate)
            document["check"].pop("within_tolerance", None)
            document.pop("core", None)
        return document | {key: inner.pop(key) for key in _OUTER_KEYS} | {"run": inner}

    @classmethod
    def _from_document(cls, function: Function, document: Json) -> Self:
        stored = document["run"] | {key: document[key] for key in _OUTER_KEYS}
        too_near = document["outcome"] == "converged" and "check" in document
        convention = documents.convention_from_json(document)
        run = from_json(Run, stored, too_near=too_near)
        return cls._under(function, convention, documents.decision_from_json(document), run)

    @property
    def outcome(self) -> str:
        return self.run.outcome

    @property
    def updates(self) -> int:
        return self.run.updates

    @property
    def epochs(self) -> int:
        return len(self.run.errors)

    @property
    def weights(self) -> Row:
        return self.run.weights

    @property
    def bias(self) -> Number:
        return self.run.bias

    @property
    def core(self) -> Core | None:
        """If training cycled: the rows that were corrected in the cycle."""
        return super().core if self.outcome == "cycle" else None

    @property
    def novikoff(self) -> int | None:
        """A bound on the updates of the online or sign rule from zero, if separable."""
        return self.run.novikoff

    @property
    def trace(self) -> tuple[TrainingStep, ...]:
        return self.run.steps

    @property
    def finished(self) -> bool:
        return (self.outcome != "stopped" and not self.run.too_near) or super().finished

    def _findings(self) -> dict[str, object]:
        return {"outcome": self.outcome, "count of updates": self.updates, "unit": self.weights}

    def __str__(self) -> str:
        return training_report(self.function, self._convention, self.decision.certificate, self.run)

    def __repr__(self) -> str:
        return f"<TrainResult {self.name!r}: {self.outcome} after {self.updates} updates>"

    @property
    def has_write_up(self) -> bool:
        """A run can be told even where it proves nothing."""
        return True

    def _write_up(self) -> WriteUp:
        return training_write_up(
            self.function, self._convention, self.decision.certificate, self.run
        )

    def _slides(self) -> WriteUp:
        run = replace(self.run, opening=self.run.opening[:_STEPS_ON_SLIDES])
        return training_write_up(self.function, self._convention, self.decision.certificate, run)

    def _picture(self) -> Picture:
        return training_picture(Style(self.function, self._convention), self.run)

    def _views(self) -> Views:
        style = Style(self.function, self._convention)
        return {"steps": partial(steps_picture, style, self.run), **super()._views()}


def training_of(
    output: LazyFunction, convention: Convention, timeout: float | None, settings: Settings
) -> TrainResult:
    function = listable(tabulated(output.build()), "train", MAX_ROWS)
    if function.row_count * len(function.inputs) > MAX_CELLS:
        raise InputError(
            f"train takes up to {MAX_CELLS:,} values, zeros included, and this data has "
            f"{function.row_count * len(function.inputs):,}. `linsep check` can still say whether "
            "it is separable."
        )
    if not convention.has_bias:
        if settings.threshold is not None:
            raise InputError("--threshold (threshold=) does not go with --no-bias (bias=False).")
        settings = replace(settings, threshold=0)
    sample = as_sample(function)
    with time_limit(timeout):
        with Stage("training", counted(sample.row_count, "row")) as stage:
            with grace_period():  # a run that has no time for an epoch is still an answer
                rows = ScreenedRows(sample)
            run, core = learn(sample, rows, convention, settings)
            stage.outcome = f"{run.outcome} after {spent_text(run)}"
        last = Unit.scaled_up(run.weights, run.bias)
        if run.outcome == "converged":
            with grace_period():
                missed = missed_corners(sample, [last], *readings(convention))
            run = replace(run, too_near=bool(missed))
        proves = run.outcome == "converged" and not run.too_near
        if run.outcome == "stopped" and len(run.errors) < settings.epochs:
            decision = Decision(Unknown(str(out_of_time())), _RULE)
        elif run.outcome == "cycle":
            kind = "at a fixed threshold" if convention.has_bias else "on rows that may score 0"
            alone = Unknown(f"a cycle {kind} proves only that this run never converges")
            decision = Decision(core or alone, _RULE)
        elif proves and not _novikoff_applies(run, convention):
            decision = Decision(last, _RULE)
        else:
            if proves:  # the answer will hold the run's own unit, so the bound's is checked here
                decision = _checked_decision(function, convention)
            else:
                _, decision = Checking(convention, None).unchecked(function)
            separator = decision.certificate
            if isinstance(separator, Unit) and _novikoff_applies(run, convention):
                with suppress(Undecided):
                    run = replace(run, novikoff=_novikoff(sample, rows, separator, convention))
            if proves:
                decision = Decision(last, _RULE)
        with grace_period():
            try:
                return TrainResult._under(function, convention, decision, run)
            except Undecided as error:  # the run can still be told, though it proves nothing
                decision = Decision(Unknown(str(error)), _RULE)
                bound = run.novikoff if proves else None  # else it rests on that decision's unit
                run = replace(run, outcome="stopped", period=0, too_near=False, novikoff=bound)
                return TrainResult._under(function, convention, decision, run)


def _checked_decision(function: Function, convention: Convention) -> Decision:
    return Checking(convention, None).answer(LazyFunction.of(function)).decision


def _novikoff_applies(run: Run, convention: Convention) -> bool:
    """Novikoff's theorem is about single corrections, from zero, with any bias learned too."""
    is_fixed = run.threshold is not None and convention.has_bias
    return run.rule != "batch" and not is_fixed and not any(run.start)


def _novikoff(sample: Sample, rows: ScreenedRows, unit: Unit, convention: Convention) -> int | None:
    """The theorem needs a margin, which a separator with no bias may lack."""
    if not convention.has_bias and convention.name != "strict":
        strictly = _checked_decision(sample, convention.with_name("strict"))
        if not isinstance(strictly.certificate, Unit):
            return None
        unit = strictly.certificate
    return novikoff_bound(rows, unit, convention) if sample.labels else None


@offers_calls
def train(
    function: Any,
    y: Any = None,
    *,
    rule: Rule = "online",
    rate: object = 1,
    epochs: int = TRAIN_EPOCHS,
    start: str | Iterable[object] | None = None,
    seed: int | None = None,
    threshold: object = None,
    trace: bool = False,
    convention: ConventionName = "ge",
    bias: bool = True,
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> TrainResult:
    """Run the error-correcting rule until it converges, cycles or has used its epochs.

    The rules "online" and "batch" add rate·(target − output)·x. The rule "sign" adds rate·y·x
    where y·(w·x + b) ≤ 0, with y = ±1. `start` is the weights, and then the bias if it is not 0
    (the threshold, with `notation="threshold"`); or "random", which `seed` picks. `threshold=t`
    fixes the bias at −t, so that only the weights are learned. `trace` keeps every step.
    With `bias=False` the bias stays 0. Under `convention="strict"` a score of 0 is an error.

    >>> run = train("and", rule="sign")
    >>> run.weights, run.bias, run.updates
    ((3, 2), -4, 18)
    """
    settings = training_settings(rule, rate, epochs, start, seed, threshold, trace)
    units = unit_convention(convention, bias)
    ask = partial(training_of, convention=units, timeout=timeout, settings=settings)
    return run(Question(ask, timeout), function, y, reading)
