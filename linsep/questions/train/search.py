"""The error-correcting rule, in exact arithmetic."""

from collections import Counter
from fractions import Fraction
from math import lcm
from operator import add, mul
from typing import Literal

from linsep.errors import InputError, Undecided
from linsep.inequalities import least_firing
from linsep.model.answers import Convention, Core, CoreRow, Unit
from linsep.model.bipolar import has_signed_outputs
from linsep.model.functions import Row, Sample
from linsep.model.lines import line_at
from linsep.model.numbers import simplest
from linsep.questions.train.certificate import Run, Step, error_of
from linsep.questions.train.settings import Settings
from linsep.runtime.limits import grace_period, tick

MAX_ROWS = 1 << 18
MAX_CELLS = 50_000_000
MAX_STEPS = 250_000  # of a trace
MAX_TRACE_CELLS = 10_000_000
OPENING_INPUTS = 5
_OPENING_STEPS = 120
_PATH = 5_000

_State = tuple[int, ...]  # the weights and the bias, times a common denominator


class _Learner:
    def __init__(self, sample: Sample, convention: Convention, settings: Settings) -> None:
        self._sample, self._rule = sample, settings.rule
        self._least_firing = least_firing(convention)
        self.signed = settings.rule != "sign" and has_signed_outputs(sample)
        self.start = settings.first_weights(sample)
        self._one = lcm(*sample.scales)
        columns = []
        for column, scale in zip(sample.columns, sample.scales, strict=True):
            tick()
            factor = self._one // scale
            columns.append([value * factor for value in column])
        self._rows = list(zip(*columns, [self._one] * sample.row_count, strict=True))
        self._scale = lcm(
            settings.rate.denominator * self._one, *(v.denominator for v in self.start)
        )
        step = int(settings.rate * self._scale) // self._one
        self._steps = [step] * len(columns) + [step if settings.threshold is None else 0]
        self.first: _State = tuple(int(value * self._scale) for value in self.start)
        self.path = [self.first]  # kept where the picture can show it
        self.trace: list[Step] = []

    def values(self, state: _State) -> Row:
        return tuple(simplest(Fraction(value, self._scale)) for value in state)

    def epoch(self, state: _State, number: int, traced: int) -> tuple[_State, list[int]]:
        """The state after one pass, and the rows corrected. The trace grows to `traced` steps."""
        corrected, pending = [], state
        last = len(self._rows) - 1
        for k, (x, y) in enumerate(zip(self._rows, self._sample.labels, strict=True)):
            tick()
            score = sum(map(mul, state, x))
            output = int(score >= self._least_firing)
            if error := error_of(self._rule, self.signed, y, score, output):
                change = map(mul, self._steps, [error * value for value in x])
                pending = tuple(map(add, pending, change))
                corrected.append(k)
            if pending is not state and (self._rule != "batch" or k == last):
                state = pending
                if len(state) == 3 and len(self.path) < _PATH:
                    self.path.append(state)
            if len(self.trace) < traced:
                *weights, bias = self.values(state)
                exact = simplest(Fraction(score, self._scale * self._one))
                row = self._sample.row(k)
                self.trace.append(Step(number, row, y, exact, output, tuple(weights), bias))
        return state, corrected


def learn(sample: Sample, convention: Convention, settings: Settings) -> tuple[Run, Core]:
    """The run, and after a cycle in which the bias was learned too, the core that it yields."""
    learner, n = _Learner(sample, convention, settings), len(sample.inputs)
    traced = _OPENING_STEPS if n <= OPENING_INPUTS else 0
    if settings.trace:
        traced = min(MAX_STEPS, MAX_TRACE_CELLS // (n + 1))
    state, errors = learner.first, []
    seen, period = {state: 0}, 0
    outcome: Literal["converged", "cycle", "stopped"] = "stopped"
    for number in range(1, settings.epochs + 1):
        if settings.trace and number * sample.row_count > traced:
            raise InputError(f"The trace passes {traced:,} rows, the limit. Ask for fewer epochs.")
        try:
            state, corrected = learner.epoch(state, number, traced)
        except Undecided:
            break
        errors.append(len(corrected))
        if state in seen:
            outcome, period = ("cycle", number - seen[state]) if corrected else ("converged", 0)
            break
        seen[state] = number
    *weights, bias = learner.values(state)
    steps = tuple(learner.trace[: len(errors) * sample.row_count])
    run = Run(
        outcome,
        settings.rule,
        settings.rate,
        learner.start,
        settings.threshold,
        tuple(weights),
        bias,
        sum(map(bool, errors)) if settings.rule == "batch" else sum(errors),
        tuple(errors),
        period,
        path=tuple(map(learner.values, [*learner.path, state])) if n == 2 else (),
        steps=steps if settings.trace else (),
        opening=() if settings.trace else steps,
        signed=learner.signed,
        seed=settings.seed,
    )
    if settings.threshold is not None:
        return run, Core()
    return run, _corrections(learner, sample, state, period)


def _corrections(learner: _Learner, sample: Sample, state: _State, period: int) -> Core:
    """The corrections of one cycle add up to nothing, which is what it means to balance."""
    counts: Counter[int] = Counter()
    with grace_period():
        for _ in range(period):
            state, corrected = learner.epoch(state, 0, 0)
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
        tick()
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
