"""The error-correcting rule, in exact arithmetic."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from operator import add, mul
from typing import Literal

from linsep.errors import InputError, Undecided
from linsep.model.answers import Convention, Core, CoreRow, Unit
from linsep.model.functions import Row, Sample
from linsep.model.lines import line_at
from linsep.model.numbers import Number, counted, number_text, simplest
from linsep.questions.train.certificate import Run, Step
from linsep.runtime.limits import grace_period, tick

MAX_ROWS = 1 << 18
MAX_EPOCHS = 1_000_000
MAX_STEPS = 250_000  # of a trace
_PATH = 5_000

_State = tuple[int, ...]  # the weights and the bias, times a common denominator


@dataclass(frozen=True)
class Settings:
    rule: Literal["online", "batch"] = "online"
    rate: Number = 1
    epochs: int = 1000
    start: Row | None = None
    threshold: Number | None = None
    trace: bool = False

    def __post_init__(self) -> None:
        if self.rule not in ("online", "batch"):
            raise InputError(f"The rule is 'online' or 'batch', not {self.rule!r}.")
        if self.rate <= 0:
            raise InputError(f"The rate must be above zero, not {number_text(self.rate)}.")
        if type(self.epochs) is not int or not 1 <= self.epochs <= MAX_EPOCHS:
            raise InputError(
                f"The epochs must number from 1 to {MAX_EPOCHS:,}, not {self.epochs!r}."
            )

    def first_weights(self, n: int) -> Row:
        """The starting weights and then the bias."""
        start = (0,) * n if self.start is None else self.start
        if len(start) == n:
            return (*start, -(self.threshold or 0))
        if len(start) == n + 1 and self.threshold is None:
            return start
        then = ", and then the bias if it is not 0" if self.threshold is None else ""
        raise InputError(
            f"--start gives {counted(len(start), 'number')}, but the function has "
            f"{counted(n, 'input')}. Give a weight for each{then}."
        )


class _Learner:
    def __init__(self, sample: Sample, convention: Convention, settings: Settings) -> None:
        self._sample, self._strict, self._batch = (
            sample,
            convention == "gt",
            settings.rule == "batch",
        )
        self.start = settings.first_weights(len(sample.inputs))
        self._one = lcm(*sample.scales)
        columns = [
            [value * (self._one // scale) for value in column]
            for column, scale in zip(sample.columns, sample.scales, strict=True)
        ]
        self._rows = list(zip(*columns, [self._one] * sample.row_count, strict=True))
        self._scale = lcm(
            settings.rate.denominator * self._one, *(v.denominator for v in self.start)
        )
        step = int(settings.rate * self._scale) // self._one
        self._steps = [step] * len(columns) + [step * (settings.threshold is None)]
        self.first: _State = tuple(int(value * self._scale) for value in self.start)

    def values(self, state: _State) -> Row:
        return tuple(simplest(Fraction(value, self._scale)) for value in state)

    def epoch(
        self, state: _State, path: list[_State], trace: list[Step] | None = None, number: int = 0
    ) -> tuple[_State, list[int]]:
        """The state after one pass, and the rows that were corrected."""
        corrected, judge = [], state
        for k, (x, y) in enumerate(zip(self._rows, self._sample.labels, strict=True)):
            score = sum(map(mul, judge, x))
            if (output := int(score >= self._strict)) != y:
                tick()
                change = map(mul, self._steps, x if y else [-value for value in x])
                state = tuple(map(add, state, change))
                judge = judge if self._batch else state
                corrected.append(k)
                path += [state] * (not self._batch and len(path) < _PATH)
            if trace is not None:
                *weights, bias = self.values(state)
                exact = simplest(Fraction(score, self._scale * self._one))
                trace.append(
                    Step(number, self._sample.row(k), y, exact, output, tuple(weights), bias)
                )
        path += [state] * (self._batch and len(path) < _PATH)
        return state, corrected


def learn(sample: Sample, convention: Convention, settings: Settings) -> tuple[Run, Core]:
    """The run, and after a cycle in which the bias was learned too, the core that it yields."""
    learner = _Learner(sample, convention, settings)
    state, errors, path = learner.first, [], [learner.first]
    seen, period = {state: 0}, 0
    steps: list[Step] = []
    outcome: Literal["converged", "cycle", "stopped"] = "stopped"
    for number in range(1, settings.epochs + 1):
        if settings.trace and len(steps) + sample.row_count > MAX_STEPS:
            raise InputError(
                f"The trace passes {MAX_STEPS:,} rows, the limit. Ask for fewer --epochs."
            )
        try:
            state, corrected = learner.epoch(state, path, steps if settings.trace else None, number)
        except Undecided:
            break
        errors.append(len(corrected))
        if state in seen:
            outcome, period = ("cycle", number - seen[state]) if corrected else ("converged", 0)
            break
        seen[state] = number
    *weights, bias = learner.values(state)
    run = Run(
        outcome,
        settings.rule,
        settings.rate,
        learner.start,
        settings.threshold,
        tuple(weights),
        bias,
        sum(errors) if settings.rule == "online" else sum(map(bool, errors)),
        tuple(errors),
        period,
        path=tuple(map(learner.values, [*path, state])) if len(weights) <= 2 else (),
        steps=tuple(steps[: len(errors) * sample.row_count]),
    )
    return run, _corrections(
        learner, sample, state, period
    ) if settings.threshold is None else Core()


def _corrections(learner: _Learner, sample: Sample, state: _State, period: int) -> Core:
    """The corrections of one cycle add up to nothing, which is what it means to balance."""
    counts: Counter[int] = Counter()
    with grace_period():
        for _ in range(period):
            state, corrected = learner.epoch(state, [])
            counts.update(corrected)
    return Core(
        CoreRow(sample.row(k), sample.labels[k], counts[k], line_at(sample, k))
        for k in sorted(counts)
    )


def novikoff_bound(sample: Sample, separator: Unit) -> int | None:
    """(R/γ)², with the margin γ of this separator once its bias is centred."""
    one = lcm(*sample.scales)
    sums, squares = [0] * sample.row_count, [one * one] * sample.row_count
    for weight, column, scale in zip(separator.weights, sample.columns, sample.scales, strict=True):
        values = [value * (one // scale) for value in column]
        sums = [total + weight * value for total, value in zip(sums, values, strict=True)]
        squares = list(map(add, squares, map(mul, values, values)))
    false, true = (
        [s for s, label in zip(sums, sample.labels, strict=True) if label == y] for y in (0, 1)
    )
    if not true or not false:
        return max(squares) // (one * one) if squares else None  # the bias alone separates
    bias, margin = (
        Fraction(min(true) + max(false), 2 * one),
        Fraction(min(true) - max(false), 2 * one),
    )
    length = sum(weight * weight for weight in separator.weights) + bias * bias
    return int(Fraction(max(squares), one * one) * length / (margin * margin))
