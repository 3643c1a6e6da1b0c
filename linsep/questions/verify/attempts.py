"""Someone's own answer, read as people give it: a unit, outputs, a network or a refutation."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from linsep.answers.reading import exact_number, exact_numbers
from linsep.errors import InputError, quoted, whole_number
from linsep.inequalities import fires
from linsep.kernel import cleared
from linsep.kernel.networks import THRESHOLDS
from linsep.model import bits
from linsep.model.answers import (
    Convention,
    Core,
    CoreRow,
    LocatedRow,
    NearCore,
    Unit,
    score_of,
)
from linsep.model.documents import kernel_sample
from linsep.model.functions import Circuit, Function, Row, Sample
from linsep.model.moved import has_tolerance
from linsep.model.numbers import Number, counted, simplest
from linsep.model.rows import located_row
from linsep.present.rows import names_text
from linsep.present.wording import any_rounded
from linsep.questions.verify.traces import OwnTrace
from linsep.runtime.limits import tick

if TYPE_CHECKING:
    from linsep.questions.verify.screening import FloatNetwork

_ROW = re.compile(r"(?:(?P<times>[^*×·]+)[*×·])?\(?(?P<row>[0-9]{1,18})\)?")
_ROWS = "--rows (rows=)"
_OUTPUTS = "--outputs (outputs=)"
NUMBERED_ROWS = 1 << 12  # feedback lists up to so many rows, to find their numbers


class OwnUnit(NamedTuple):
    weights: Row
    bias: Number

    def score(self, x: Row) -> Number:
        return score_of(self.weights, self.bias, x)

    def whole(self) -> Unit:
        """A positive multiple in integers, which has the same outputs."""
        return Unit.scaled_up(self.weights, self.bias)

    def negated(self) -> "OwnUnit":
        return OwnUnit(tuple(-weight for weight in self.weights), -self.bias)


class OwnOutputs(OwnUnit):
    """A given unit. What is tried is the function, whose outputs someone worked out from it."""


class OwnRefutation(NamedTuple):
    numbers: tuple[int, ...]  # of the rows, as `constraints` counts them
    rows: Core


Layer = tuple[OwnUnit, ...]


class OwnNetwork(NamedTuple):
    layers: tuple[Layer, ...]  # the last is the output unit alone
    activation: str  # of the hidden units
    skip: bool  # whether the output sees the inputs, after any hidden units
    source: str = ""  # a sentence on how a model was read

    @property
    def hidden(self) -> Layer:
        return tuple(chain.from_iterable(self.layers[:-1]))

    @property
    def output(self) -> OwnUnit:
        return self.layers[-1][0]

    @property
    def weight_count(self) -> int:
        return sum(len(unit.weights) for layer in self.layers for unit in layer)

    @property
    def has_long_numbers(self) -> bool:
        """As the exact values of floats are."""
        return any(any_rounded([*w, bias]) for w, bias in (*self.hidden, self.output))

    @property
    def is_classical(self) -> bool:
        """Whether it is of the kind that `network` finds: one layer of threshold units, or none."""
        return len(self.layers) <= 2 and self.activation in THRESHOLDS

    def with_output(self, output: OwnUnit) -> "OwnNetwork":
        return self._replace(layers=(*self.layers[:-1], (output,)))

    def values(self, x: Row, convention: Convention) -> list[Row]:
        """The outputs of each hidden layer, and last the output unit's score."""
        found, seen = [], x
        for layer in self.layers[:-1]:
            tick()
            seen = tuple(self._output_at(unit.score(seen), convention) for unit in layer)
            found.append(seen)
        return [*found, (self.output.score((*seen, *x) if self.skip and found else seen),)]

    def _output_at(self, score: Number, convention: Convention) -> Number:
        if self.activation in THRESHOLDS:
            return 1 if fires(score, convention) else -1 if self.activation == "sign" else 0
        return simplest(max(score, 0) if self.activation == "relu" else score)

    def is_right_on(self, row: LocatedRow, convention: Convention) -> bool:
        """On the stored values, whatever their tolerance."""
        return bool(fires(self.values(row.x, convention)[-1][0], convention) == row.y)

    def in_floats(self, convention: Convention) -> "FloatNetwork":
        from linsep.questions.verify.screening import FloatNetwork  # loads NumPy

        return FloatNetwork(self.layers, self.activation, self.skip, convention)


def own_unit(function: Function, weights: Any, bias: Any, threshold: Any) -> OwnUnit:
    if isinstance(weights, Mapping):
        if set(weights) != set(function.inputs):
            raise InputError(f"weights= must name just the inputs: {names_text(function.inputs)}.")
        weights = [weights[name] for name in function.inputs]
    if getattr(weights, "ndim", 1) == 2 and len(weights) == 1:  # a classifier's coef_
        weights = weights[0]
    if getattr(bias, "shape", ()) == (1,):  # and its intercept_
        bias = bias[0]
    unit = OwnUnit(exact_numbers(weights, "--weights"), _bias(bias, threshold))
    if len(unit.weights) != len(function.inputs):
        raise InputError(
            f"--weights gives {counted(len(unit.weights), 'number')}, but the function has "
            f"{counted(len(function.inputs), 'input')}: {names_text(function.inputs)}."
        )
    return unit


def _bias(bias: Any, threshold: Any) -> Number:
    if threshold is None:
        return 0 if bias is None else exact_number(bias, "--bias")
    if bias is not None:
        raise InputError(
            "Give --bias (bias=) or --threshold (threshold=), not both. One is minus the other."
        )
    return -exact_number(threshold, "--threshold")


def with_outputs(function: Function, given: Any) -> Function:
    """The function's rows with these outputs, in the order of `constraints`."""
    if isinstance(function, Circuit):
        raise InputError(f"{function.name} has too many rows to list in {_OUTPUTS}.")
    if isinstance(given, str) and re.fullmatch("[01]+", given.strip()):
        given = list(given.strip())
    if isinstance(given, Iterable) and not isinstance(given, str):
        given = [{"True": 1, "False": 0}.get(str(value), value) for value in given]
    values = exact_numbers(given, _OUTPUTS)
    if not any(set(values) <= {off, 1} for off in (0, -1)):
        raise InputError(f"{_OUTPUTS} are 0 and 1, or -1 and 1. Write them like 0110.")
    if len(values) != function.row_count:
        raise InputError(
            f"{_OUTPUTS} gives {counted(len(values), 'output')}, but the function has "
            f"{counted(function.row_count, 'row')}."
        )
    labels = tuple(int(value == 1) for value in values)
    if isinstance(function, Sample):
        return replace(function, labels=labels)
    defined = function.true | function.false
    on = (k for k, y in zip(bits.members(defined), labels, strict=True) if y)
    true = bits.mask_of(on, len(function.inputs))
    origin = replace(function.origin, formula="", circuit=None)
    return replace(function, true=true, false=defined ^ true, origin=origin)


def own_refutation(function: Function, given: Any) -> OwnRefutation:
    if isinstance(function, Circuit):
        raise InputError(
            f"{function.name} has too many rows to number, so {_ROWS} cannot name any."
        )
    times: dict[int, Number] = defaultdict(int)
    for number, multiplier in _multiplied_rows(given):
        if not 1 <= number <= function.row_count:
            raise InputError(
                f"{_ROWS}: there is no row {number}. `linsep constraints` numbers the rows from 1 "
                f"to {function.row_count:,}."
            )
        if multiplier <= 0:
            raise InputError(f"{_ROWS}: the multiplier of row {number} must be above zero.")
        times[number] += multiplier
    if not times:
        raise InputError(f"{_ROWS} names no row. Write it like 1,2,3,2*4.")
    numbers = tuple(sorted(times))
    multipliers = cleared([times[number] for number in numbers])
    if isinstance(function, Sample):
        places = [number - 1 for number in numbers]
    else:
        defined = enumerate(islice(bits.members(function.true | function.false), numbers[-1]), 1)
        places = [k for number, k in defined if number in times]

    rows = zip((located_row(function, k) for k in places), multipliers, strict=True)
    core = Core(CoreRow(x, y, multiplier, line) for (x, y, line), multiplier in rows)
    signed = [row.multiplier if row.y else -row.multiplier for row in core]
    if has_tolerance(function) and any(kernel_sample(function).totals(places, signed)):
        core = NearCore(core)
    return OwnRefutation(numbers, core)


def _multiplied_rows(given: Any) -> Iterable[tuple[int, Number]]:
    if isinstance(given, Mapping):
        return [(whole_number(row, _ROWS, 0), exact_number(m, _ROWS)) for row, m in given.items()]
    if isinstance(given, str):
        given = re.sub(r"\s*([*×·])\s*", r"\1", given).strip("[] ")
        given = re.sub("[,;+]", " ", given).split()
    if not isinstance(given, Iterable):
        raise InputError(f"{_ROWS} is a list of rows, such as 1,2,3,2*4, not {given!r:.40}.")
    return map(_multiplied_row, given)


def _multiplied_row(item: object) -> tuple[int, Number]:
    match = _ROW.fullmatch(str(item))
    if not match:
        raise InputError(
            f"{_ROWS}: {quoted(str(item))} is not a row. "
            "Write 4 for row 4, or 2*4 to count it twice."
        )
    return int(match["row"]), exact_number(match["times"] or 1, _ROWS)


Certified = OwnUnit | OwnRefutation | OwnNetwork
Attempt = Certified | OwnTrace
