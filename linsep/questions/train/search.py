"""Rosenblatt's perceptron learning rule in exact arithmetic, with its options.

Floats, with a bound on their error, settle the rows that are plainly right or wrong. Weights that
repeat show a cycle, and the corrections of one cycle form a core. Novikoff's theorem bounds the
updates otherwise.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain
from math import lcm
from operator import add, mul
from random import Random
from typing import Annotated, Literal, NamedTuple

import numpy as np

from linsep.answers.reading import exact_number, exact_numbers
from linsep.errors import InputError, Undecided, one_of, switch, whole_number
from linsep.inequalities import contradicts, least_firing
from linsep.model.answers import Convention, Core, CoreRow, Unit
from linsep.model.arrays import Array, limb_matrix, rounded_blocks, tiles, weighted_sums
from linsep.model.codec import ALWAYS, NOT_STORED, Stored
from linsep.model.functions import Function, Packed, Row, Sample
from linsep.model.numbers import Number, counted, number_text, simplest
from linsep.model.rows import has_signed_outputs, line_at
from linsep.runtime.limits import tick

Rule = Literal["online", "batch", "sign"]
RULES: tuple[Rule, ...] = ("online", "batch", "sign")

# Limits, which bound the memory.
_MAX_EPOCHS = 1_000_000  # the weights after each are kept, to detect a cycle
MAX_ROWS = 1 << 18
MAX_CELLS = 50_000_000  # the rows are held dense
MAX_STEPS = 250_000  # of a trace
MAX_TRACE_CELLS = 10_000_000

# What is kept for the write-up and the picture of a run without a trace.
_OPENING_INPUTS = 12  # with so few, the first steps fit a page
_OPENING_STEPS = 120
_PATH = 5_000  # weight vectors

# The floating-point filter. A stretch is a series of updates in floats, between exact weights.
_ROUNDING = 2.0**-50  # several times the relative error of one operation
_UNDERFLOW = 2.0**-500  # far above all that underflow can lose, even under a square root
_BLOCK_CELLS = 1 << 13  # filtered at once. An update wastes the rest of the block
_SHORT_RUN = 8  # so many rows are scored exactly in the time that floats take to start
_STRETCH = 256  # updates. Each adds to the rounding error
_STRETCH_CELLS = 1 << 12  # scored at once during a stretch
_PAUSE = 32  # exact updates after a tie cuts a stretch short. It doubles while ties recur
_LARGEST_RATIO = 2**500  # of the weights to a correction, so that no float overflows

_State = tuple[int, ...]  # the weights and the bias, times a common denominator


def error_of(rule: Rule, signed: bool, y: int, score: Number, output: int) -> int:
    """The multiple of rate·x that a row adds to the weights. `y` and `output` are 0 or 1."""
    if rule == "sign":
        target = 2 * y - 1
        return target if target * score <= 0 else 0
    return 2 * (y - output) if signed else y - output


class TrainingStep(NamedTuple):
    """One row shown to the learning unit, and the weights and bias after it.

    `y` and `output` are 0 or 1, however the classes are written. Under the batch rule the weights
    change only after an epoch's last row.
    """

    epoch: int
    x: Row
    y: int
    score: Number
    output: int
    weights: Row
    bias: Number


@dataclass(frozen=True)
class Run:
    """A run of the perceptron rule."""

    outcome: Literal["converged", "cycle", "stopped"]
    rule: Rule
    rate: Number
    start: Row  # the weights and then the bias
    threshold: Number | None
    weights: Row
    bias: Number
    updates: int
    errors: tuple[int, ...]  # in each epoch
    period: Annotated[int, ALWAYS] = 0  # of a cycle, in epochs
    novikoff: Annotated[int | None, ALWAYS] = None
    # The weights and bias along the way, for pictures.
    path: Annotated[tuple[Row, ...], NOT_STORED] = ()
    steps: Annotated[tuple[TrainingStep, ...], Stored("trace", always=True)] = ()
    # The first steps, for the write-up of a run without a trace.
    opening: Annotated[tuple[TrainingStep, ...], NOT_STORED] = ()
    signed: bool = False  # targets and outputs count as −1 and 1, so an error is ±2
    seed: int | None = None  # of a random start
    # It converged, but its boundary runs through a row's tolerance.
    too_near: Annotated[bool, NOT_STORED] = False

    def error(self, step: TrainingStep) -> int:
        return error_of(self.rule, self.signed, step.y, step.score, step.output)


@dataclass(frozen=True)
class Settings:
    rule: Rule
    rate: Number
    epochs: int
    start: Row | None  # as typed, so in the function's notation
    seed: int | None  # set when the start is random
    threshold: Number | None
    trace: bool

    def first_weights(self, function: Function) -> Row:
        """The starting weights and then the bias."""
        n, notation = len(function.inputs), function.origin.notation
        if self.seed is not None:
            # Hundredths from −0.5 to 0.5. Only `random()` keeps its sequence in every Python.
            draw = Random(self.seed).random
            *weights, bias = (simplest(Fraction(int(draw() * 101) - 50, 100)) for _ in range(n + 1))
            return (*weights, bias if self.threshold is None else -self.threshold)
        start = (0,) * n if self.start is None else self.start
        if len(start) == n:
            return (*start, -(self.threshold or 0))
        if len(start) == n + 1 and self.threshold is None:
            return (*start[:n], -start[n] if notation == "threshold" else start[n])
        then = f", and then the {notation} if it is not 0" if self.threshold is None else ""
        raise InputError(
            f"--start (start=) gives {counted(len(start), 'number')}, but the function has "
            f"{counted(n, 'input')}. Give a weight for each{then}."
        )


def training_settings(
    rule: Rule,
    rate: object,
    epochs: int,
    start: str | Iterable[object] | None,
    seed: int | None,
    threshold: object,
    trace: bool,
) -> Settings:
    step = exact_number(rate, "--rate (rate=)")
    if step <= 0:
        raise InputError(f"--rate (rate=) must be above zero, not {number_text(step)}.")
    if isinstance(start, str) and start.strip().lower() == "random":
        start, seed = None, whole_number(0 if seed is None else seed, "--seed (seed=)", 0)
    elif seed is not None:
        raise InputError(
            "--seed (seed=) picks a random start, and nothing else is random. "
            "Add --start random (start='random')."
        )
    return Settings(
        one_of(rule, "--rule (rule=)", RULES),
        step,
        whole_number(epochs, "--epochs (epochs=)", 1, _MAX_EPOCHS),
        None if start is None else exact_numbers(start, "--start (start=)"),
        seed,
        None if threshold is None else exact_number(threshold, "--threshold (threshold=)"),
        switch(trace, "trace"),
    )


class _FloatRows(NamedTuple):
    rows: Array  # the signed rows over `largest`
    largest: int  # of all the integers, in size
    squares: Array  # their squared lengths
    sizes: Array  # at least the sum of each row's absolute values


class ScreenedRows:
    """Row k is its inputs and then 1, all times `one`, which makes them integers.

    Its float form is negated if its label is 0, and scaled to lie within ±1. Under weights within
    ±1, rounding moves its score by less than `_ROUNDING` times its size for each term.
    """

    def __init__(self, sample: Sample) -> None:
        self.one, self._height = lcm(*sample.scales), sample.row_count
        self._factors = [*(self.one // scale for scale in sample.scales), self.one]
        self._signs = 2 * np.frombuffer(bytes(sample.labels), np.int8) - 1
        self._columns = [*sample.columns, Packed(b"\1" * self._height, width=1, signed=False)]
        self._limbs, places = limb_matrix(self._columns, self._height)
        self._places = [(j, factor * self._factors[j]) for j, factor in places]
        self._error = (len(self._factors) + 4) * _ROUNDING
        self._block = max(32, _BLOCK_CELLS // len(self._factors))

    def exact(self, k: int) -> tuple[int, ...]:
        return self._joined(self._limbs[:, k])

    def _joined(self, limbs: Array) -> tuple[int, ...]:
        """A row, from a value for each line of `_limbs`."""
        if len(limbs) == len(self._factors):  # no column is split
            return tuple(map(mul, limbs.tolist(), self._factors))
        row = [0] * len(self._factors)
        for (j, factor), limb in zip(self._places, limbs.tolist(), strict=True):
            row[j] += factor * limb
        return tuple(row)

    @cached_property
    def _floats(self) -> _FloatRows:
        floats = np.empty((self._height, len(self._columns)))
        tops = [0] * len(self._columns)
        for members, block in rounded_blocks(self._columns, self._height, transposing=True):
            ends = zip(block.min(axis=1).tolist(), block.max(axis=1).tolist(), strict=True)
            reach = [max(-int(low), int(high), 1) for low, high in ends]
            divisors = np.array(reach, object if block.dtype == object else float)[:, None]
            for part in tiles(block):
                floats[part, members] = (block[:, part] / divisors * self._signs[part]).T
            for j, size in zip(members, reach, strict=True):
                tops[j] = size * self._factors[j]
        floats *= _directed(tops)
        squares = np.einsum("kj,kj->k", floats, floats)
        sizes = np.sqrt(len(tops) * squares) + _UNDERFLOW  # by the Cauchy–Schwarz inequality
        return _FloatRows(floats, max(tops), squares, sizes)

    @cached_property
    def _errors(self) -> Array:
        """How far rounding can move each row's score, under weights within ±1."""
        return self._error * self._floats.sizes

    def doubtful(self, weights: Sequence[int], start: int, stop: int) -> Iterator[int]:
        """The rows from `start` up to `stop`, but for those that lie strictly on their own side."""
        direction, floats = _directed(weights), self._floats.rows
        for first in range(start, stop, self._block):
            tick()
            part = slice(first, min(first + self._block, stop))
            for k in (floats[part].dot(direction) <= self._errors[part]).nonzero()[0].tolist():
                yield first + k

    def stretch(
        self, weights: Sequence[int], gain: int, fixed_bias: bool, k: int
    ) -> tuple[list[int], int]:
        """Run the rule in floats from row k, adding `gain` times each wrong row with its sign.

        It stops at the first row whose side rounding leaves in doubt, or after `_STRETCH` updates.
        Returns the rows corrected, and the row that comes next.
        """
        tick()
        floats, largest, _, sizes = self._floats
        unit, top = gain * largest, max(map(abs, weights))
        corrected: list[int] = []
        if top > unit * _LARGEST_RATIO:
            return corrected, k
        # In this unit an update moves each weight by 1 at most, so none passes `most`.
        near, most = np.array([weight / unit for weight in weights]), top / unit + _STRETCH
        errors = (self._error + _STRETCH * _ROUNDING) * most * sizes
        block, bias = max(16, _STRETCH_CELLS // len(near)), near[-1]
        while k < self._height and len(corrected) < _STRETCH:
            end = k + block
            scores = floats[k:end].dot(near)
            first = (scores <= errors[k:end]).tobytes().find(1)  # quicker than `argmax`
            if first < 0:
                k += len(scores)
                continue
            k += first
            if scores[first] >= -errors[k]:
                break
            near += floats[k]
            if fixed_bias:
                near[-1] = bias
            corrected.append(k)
            k += 1
        return corrected, k

    def signed_sum(self, rows: list[int]) -> tuple[int, ...]:
        """The exact sum of these rows, with the false ones negated."""
        chosen = np.array(rows)
        signs = self._signs[chosen].tolist()
        return self._joined(weighted_sums(self._limbs.take(chosen, axis=1), signs))

    def longest_square(self) -> int:
        """The greatest squared length of a row."""
        squares = self._floats.squares
        near = squares >= squares.max() * (1 - self._error) - _UNDERFLOW
        longest = 0
        for k in near.nonzero()[0].tolist():
            tick()
            row = self.exact(k)
            longest = max(longest, sum(map(mul, row, row)))
        return longest

    def least_scores(self, weights: Sequence[int]) -> list[int]:
        """The least exact score of a signed row, for each class that has rows; the false first."""
        scores, errors = self._floats.rows.dot(_directed(weights)), self._errors
        whole, least = [weights[j] * factor for j, factor in self._places], []
        for sign in -1, 1:
            if len(own := (self._signs == sign).nonzero()[0]):
                near = own[(scores - errors)[own] <= (scores + errors)[own].min()]
                least.append(int((sign * weighted_sums(self._limbs[:, near].T, whole)).min()))
        return least


def _directed(values: Sequence[int]) -> Array:
    """Floats within ±1 that point the same way."""
    top = max(map(abs, values)) or 1
    return np.array([value / top for value in values])


class _Learner:
    def __init__(
        self, sample: Sample, rows: ScreenedRows, convention: Convention, settings: Settings
    ) -> None:
        self._sample, self._rows, self._rule = sample, rows, settings.rule
        self._exact_row = cache(rows.exact)
        self._least_firing, self._ties_are_wrong = (
            least_firing(convention),
            convention.name == "strict",
        )
        self.signed = settings.rule != "sign" and has_signed_outputs(sample)
        self.start = settings.first_weights(sample)
        self._scale = lcm(
            settings.rate.denominator * rows.one, *(v.denominator for v in self.start)
        )
        step = int(settings.rate * self._scale) // rows.one
        self._steps = [step] * len(sample.inputs) + [step if settings.threshold is None else 0]
        self.first: _State = tuple(int(value * self._scale) for value in self.start)
        self.path = [self.first]  # kept where the picture can show it
        self.trace: list[TrainingStep] = []
        self._wait, self._pause = 0, _PAUSE  # in updates: before the next stretch, and after it

    def values(self, state: _State) -> Row:
        return tuple(simplest(Fraction(value, self._scale)) for value in state)

    def epoch(self, state: _State, number: int, traced: int) -> tuple[_State, list[int]]:
        """The state after one pass, and the rows corrected. The trace grows to `traced` steps."""
        corrected: list[int] = []
        labels, pending = self._sample.labels, state
        k, last = 0, len(labels) - 1
        while k <= last:
            if self._wait <= 0 and self._may_stretch(traced):
                state, more, k = self._stretch(state, k)
                pending = state
                corrected += more
                if k > last:
                    break
            # Passing over right rows pays where errors are rare. The last row ends a batch.
            visits: Iterable[int] = range(k, min(k + _SHORT_RUN, last + 1))
            if len(self.trace) >= traced and k > _SHORT_RUN * (len(corrected) + 1):
                visits = chain(self._rows.doubtful(state, k, last), [last])
            before = state
            for k in visits:
                tick()
                x, y = self._exact_row(k), labels[k]
                score = sum(map(mul, state, x))
                output = int(score >= self._least_firing)
                if self._ties_are_wrong and not score:
                    output = 1 - y
                if error := error_of(self._rule, self.signed, y, score, output):
                    change = map(mul, self._steps, [error * value for value in x])
                    pending = tuple(map(add, pending, change))
                    corrected.append(k)
                    self._wait -= 1
                if pending is not state and (self._rule != "batch" or k == last):
                    state = pending
                    if len(state) == 3 and len(self.path) < _PATH:
                        self.path.append(state)
                if len(self.trace) < traced:
                    self.trace.append(self._step(number, k, score, output, state))
                if state is not before:
                    break
            k += 1
        return state, corrected

    def _may_stretch(self, traced: int) -> bool:
        """Floats pay on many rows, but give no weights along the way for a trace or a picture."""
        is_drawn = len(self.first) == 3 and len(self.path) < _PATH
        is_long = self._sample.row_count > _STRETCH and any(self._steps)
        return is_long and self._rule != "batch" and len(self.trace) >= traced and not is_drawn

    def _stretch(self, state: _State, k: int) -> tuple[_State, list[int], int]:
        """The exact state after a stretch in floats, the rows corrected, and the next row."""
        error = error_of(self._rule, self.signed, y=1, score=-1, output=0)
        corrected, k = self._rows.stretch(state, error * self._steps[0], not self._steps[-1], k)
        if corrected:
            change = (error * value for value in self._rows.signed_sum(corrected))
            state = tuple(map(add, state, map(mul, self._steps, change)))
        if len(corrected) >= _SHORT_RUN:
            self._pause = _PAUSE
        elif k < self._sample.row_count:
            self._wait, self._pause = self._pause, 2 * self._pause
        return state, corrected, k

    def _step(self, number: int, k: int, score: int, output: int, state: _State) -> TrainingStep:
        *weights, bias = self.values(state)
        exact = simplest(Fraction(score, self._scale * self._rows.one))
        row, y = self._sample.row(k), self._sample.labels[k]
        return TrainingStep(number, row, y, exact, output, tuple(weights), bias)


def learn(
    sample: Sample, rows: ScreenedRows, convention: Convention, settings: Settings
) -> tuple[Run, Core]:
    """The run, and after a cycle, the core that it yields unless the threshold was fixed."""
    learner, n = _Learner(sample, rows, convention, settings), len(sample.inputs)
    traced = _OPENING_STEPS if n <= _OPENING_INPUTS else 0
    if settings.trace:
        traced = min(MAX_STEPS, MAX_TRACE_CELLS // (n + 1))
    state, errors = learner.first, []
    seen, period = {state: 0}, 0
    history = array("I")  # every row corrected, since a cycle takes as long again to replay
    outcome: Literal["converged", "cycle", "stopped"] = "stopped"
    for number in range(1, settings.epochs + 1):
        if settings.trace and number * sample.row_count > traced:
            raise InputError(f"The trace passes {traced:,} rows, the limit. Ask for fewer epochs.")
        try:
            state, corrected = learner.epoch(state, number, traced)
        except Undecided:
            break
        errors.append(len(corrected))
        history.extend(corrected)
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
    if (settings.threshold is not None and convention.has_bias) or not period:
        return run, Core()
    # The corrections of one cycle add up to nothing, so its true and false rows balance.
    counts = sorted(Counter(history[-sum(errors[-period:]) :]).items())
    core = Core(CoreRow(sample.row(k), sample.labels[k], m, line_at(sample, k)) for k, m in counts)
    return run, core if contradicts(core, convention) else Core()


def novikoff_bound(rows: ScreenedRows, separator: Unit, convention: Convention) -> int:
    """(R/γ)², with the margin γ of this separator once any bias is centred."""
    radius_squared = Fraction(rows.longest_square(), rows.one * rows.one)
    least = [Fraction(score, rows.one) for score in rows.least_scores([*separator.weights, 0])]
    square = sum(weight * weight for weight in separator.weights)
    if not convention.has_bias:
        return int((radius_squared - 1) * square / min(least) ** 2)
    if len(least) == 1:
        return int(radius_squared)  # the bias alone separates
    false, true = least
    bias, margin = (false - true) / 2, (false + true) / 2
    return int(radius_squared * (square + bias * bias) / (margin * margin))
