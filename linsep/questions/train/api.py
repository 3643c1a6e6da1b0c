"""`linsep.train`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal, Unpack

from linsep.kernel import cleared
from linsep.model.answers import Convention, Decision, Unit, Unknown
from linsep.model.convert import as_sample
from linsep.model.simulate import tabulated
from linsep.questions.arguments import (
    CHECK_SECONDS,
    checked_convention,
    exact_number,
    exact_numbers,
)
from linsep.questions.check.api import Checking
from linsep.questions.reading import Reader, Reading
from linsep.questions.train.answer import TrainResult
from linsep.questions.train.search import MAX_ROWS, Settings, learn, novikoff_bound
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import grace_period, out_of_time, time_limit

_RULE = "perceptron rule"


def training_settings(
    rule: Literal["online", "batch"],
    rate: object,
    epochs: int,
    start: str | Iterable[object] | None,
    threshold: object,
    trace: bool,
) -> Settings:
    return Settings(
        rule,
        exact_number(rate, "--rate"),
        epochs,
        None if start is None else exact_numbers(start, "--start"),
        None if threshold is None else exact_number(threshold, "--threshold"),
        trace,
    )


def training_of(
    output: LazyFunction, convention: Convention, timeout: float | None, settings: Settings
) -> TrainResult:
    from linsep.solve.listed import listable

    function = listable(tabulated(output.build()), "train", MAX_ROWS)
    sample, convention = as_sample(function), checked_convention(convention)
    with time_limit(timeout):
        run, core = learn(sample, convention, settings)
        if run.outcome == "stopped" and len(run.errors) < settings.epochs:
            decision = Decision(Unknown(str(out_of_time())), _RULE)
        elif run.outcome == "cycle":
            alone = Unknown(
                "a cycle at a fixed threshold proves only that this run never converges"
            )
            decision = Decision(core or alone, _RULE)
        else:
            checked = Checking(convention, None).answer(LazyFunction.of(function))
            decision, separator = checked.decision, checked.decision.certificate
            plain = settings.rule == "online" and settings.threshold is None and not any(run.start)
            if plain and isinstance(separator, Unit):
                run = replace(run, novikoff=novikoff_bound(sample, separator))
            if run.outcome == "converged":
                *weights, bias = cleared([*run.weights, run.bias])
                decision = Decision(Unit(tuple(weights), bias), _RULE)
        with grace_period():
            return TrainResult(function, convention, decision, run)


def train(
    function: Any,
    y: Any = None,
    *,
    rule: Literal["online", "batch"] = "online",
    rate: object = 1,
    epochs: int = 1000,
    start: str | Iterable[object] | None = None,
    threshold: object = None,
    trace: bool = False,
    convention: Convention = "ge",
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> TrainResult:
    """Run the error-correcting rule until it converges, cycles or has used its epochs.

    `start` is the weights, and then the bias if it is not 0. `threshold` fixes the bias at its
    negative, so that only the weights are learned. `trace` keeps every step.
    """
    settings = training_settings(rule, rate, epochs, start, threshold, trace)
    return training_of(Reader.of(reading).one(function, y), convention, timeout, settings)
