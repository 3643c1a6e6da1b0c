"""Reading someone's own answer as people give it: a unit, outputs, a refutation, a network, a run.

A network comes unit by unit, as arrays, or as a fitted scikit-learn classifier.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, islice
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from linsep.answers.reading import TRAIN_EPOCHS, exact_number, exact_numbers
from linsep.errors import InputError, quoted, whole_number
from linsep.inequalities import fires
from linsep.kernel import cleared
from linsep.kernel.networks import ACTIVATIONS, THRESHOLDS
from linsep.model import bits
from linsep.model.answers import (
    GE,
    GT,
    Convention,
    Core,
    CoreRow,
    LocatedRow,
    NearCore,
    Unit,
    score_of,
)
from linsep.model.documents import kernel_sample
from linsep.model.functions import REST, Circuit, Function, Row, Sample, Typed
from linsep.model.moved import has_tolerance
from linsep.model.numbers import Number, counted, simplest
from linsep.model.rows import has_signed_units, located_row
from linsep.present.rows import names_text
from linsep.present.wording import any_rounded, has_default_names
from linsep.questions.registry import public
from linsep.runtime.limits import tick

if TYPE_CHECKING:
    from linsep.questions.verify.screening import FloatNetwork


_ROW = re.compile(r"(?:(?P<times>[^*×·]+)[*×·])?\(?(?P<row>[0-9]{1,18})\)?")
_ROWS = "--rows (rows=)"
_OUTPUTS = "--outputs (outputs=)"
_STEPS = "--steps (steps=)"
NUMBERED_ROWS = 1 << 12  # feedback lists up to so many rows, to find their numbers


# Where `predict` is defined, and how it decides a score of 0. LIBSVM gives it the second class.
_LINEAR_MODELS: dict[str, Convention] = {
    "sklearn.linear_model": GT,
    "sklearn.discriminant_analysis": GT,
    "sklearn.svm": GE,
    "linsep.sklearn": GT,
}
_TRUTH_VALUES = ([0, 1], [-1, 1])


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
    """A given unit. The answer to check is the function: someone's outputs of that unit."""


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
        """Whether some are too long to print in full, as the exact values of floats are."""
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


@dataclass(frozen=True)
class OwnTrace:
    """A state is the weights and then the bias. `run` is the `TrainResult` to agree with."""

    states: tuple[Row, ...]  # after each row
    settings: dict[str, Any]  # keywords of `train`
    run: Any

    @property
    def height(self) -> int:
        """The steps in an epoch."""
        return int(self.run.function.row_count)

    @property
    def needed(self) -> int:
        """How many steps a whole answer has."""
        return self.height * int(min(self.run.epochs, self.settings.get("epochs", TRAIN_EPOCHS)))

    def step(self, k: int) -> Any:
        """From 0. A run that has ended goes on as it did in its last epoch, or its cycle."""
        steps, period = self.run.trace, self.height * (self.run.run.period or 1)
        return steps[k if k < len(steps) else len(steps) - period + (k - len(steps)) % period]

    def right_state(self, k: int) -> Row:
        """After `k` steps."""
        return (*self.step(k - 1).weights, self.step(k - 1).bias) if k else self.run.run.start

    @property
    def first_wrong(self) -> int | None:
        """The number of the first step that is wrong or missing."""
        for k, state in enumerate(self.states, 1):
            if state != self.right_state(k):
                return k
        return len(self.states) + 1 if len(self.states) < self.needed else None

    def rerun(self, convention: Convention, **changes: Any) -> "OwnTrace":
        """The same states against a run with other settings."""
        settings = self.settings | changes
        run = _run(self.run.function, convention, settings, len(self.states))
        return replace(self, settings=settings, run=run)


Certified = OwnUnit | OwnRefutation | OwnNetwork
Attempt = Certified | OwnTrace


def _number_lines(given: Any, what: str) -> list[Row]:
    """Lists of numbers, or text with a semicolon, a bar or a new line between them."""
    if isinstance(given, str):
        given = [line for line in re.split(r"[;|\n]", given) if line.strip()]
    if not isinstance(given, Iterable):
        raise InputError(f"{what} is a list of lists of numbers, not {given!r:.40}.")
    return [exact_numbers(line, what) for line in given]


def with_bias(function: Function, numbers: Row) -> Row:
    """Weights and then a constant in the function's notation, as weights and then the bias."""
    *weights, constant = numbers
    return (*weights, -constant if function.origin.notation == "threshold" else constant)


# A unit, its outputs, or a refutation.


def own_unit(function: Function, weights: Any, bias: Any, threshold: Any) -> OwnUnit:
    if isinstance(weights, Mapping):
        if set(weights) != set(function.inputs):
            raise InputError(f"weights= must name just the inputs: {names_text(function.inputs)}.")
        weights = [weights[name] for name in function.inputs]
    if getattr(weights, "ndim", 1) == 2 and len(weights) == 1:  # a classifier's coef_
        weights = weights[0]
    if getattr(bias, "shape", ()) == (1,):  # and its intercept_
        bias = bias[0]
    if bias is not None and threshold is not None:
        raise InputError(
            "Give --bias (bias=) or --threshold (threshold=), not both. One is minus the other."
        )
    if threshold is not None:
        bias = -exact_number(threshold, "--threshold")
    elif bias is not None:
        bias = exact_number(bias, "--bias")
    unit = OwnUnit(exact_numbers(weights, "--weights"), bias or 0)
    if len(unit.weights) != len(function.inputs):
        raise InputError(
            f"--weights gives {counted(len(unit.weights), 'number')}, but the function has "
            f"{counted(len(function.inputs), 'input')}: {names_text(function.inputs)}."
        )
    return unit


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


# A run of the learning rule, compared step by step with that of `train`.


def own_trace(
    function: Function, convention: Convention, given: Any, settings: dict[str, Any]
) -> OwnTrace:
    if isinstance(function, Circuit) or not function.row_count:
        raise InputError(f"{_STEPS} needs a function whose rows can be listed, and has some.")
    lines, n = _number_lines(given, _STEPS), len(function.inputs)
    if not lines:
        raise InputError(f"{_STEPS} gives no step. Write it like '0,0,-1; 0,1,0'.")
    run = _run(function, convention, settings, len(lines))
    states = []
    for k, line in enumerate(lines, 1):
        if len(line) == n + 1:
            states.append(with_bias(function, line))
        elif len(line) == n and run.run.threshold is not None:
            states.append((*line, -run.run.threshold))
        else:
            raise InputError(
                f"{_STEPS}: step {k} gives {counted(len(line), 'number')}, but needs "
                f"{counted(n, 'weight')} and then the {function.origin.notation}."
            )
    return OwnTrace(tuple(states), settings, run)


def _run(function: Any, convention: Convention, settings: dict[str, Any], steps: int) -> Any:
    asked = whole_number(settings.get("epochs", TRAIN_EPOCHS), "--epochs (epochs=)", 1)
    epochs = max(asked, -(-steps // function.row_count))
    options = settings | {"epochs": epochs, "trace": True, "timeout": None}
    run = public("train")(function, convention=convention.name, bias=convention.has_bias, **options)
    if run.outcome == "stopped" and run.epochs < epochs:
        raise run._undecided()
    return run


# A network.


def own_network(function: Function, layers: Any, activation: Any, skip: bool) -> OwnNetwork:
    if isinstance(layers, str):
        layers = _typed_layers(function, layers)
    if isinstance(layers, Iterator):  # such as zip(coefs_, intercepts_)
        layers = list(layers)
    if not isinstance(layers, list | tuple) or not layers:
        raise InputError(
            "The layers are a list of the hidden units, and then a list that holds the output "
            "unit. Or each layer is a pair (W, b) of arrays."
        )
    layers = [layer for layer in layers[:-1] if not _is_list(layer) or layer] + [layers[-1]]
    if skip and len(layers) > 2:
        raise InputError("--skip (skip=) is for a network with one hidden layer.")
    n, found = len(function.inputs), list[Layer]()
    for k, given in enumerate(layers, 1):
        is_last = k == len(layers)
        seen = len(found[-1]) + n * (skip and is_last) if found else n
        if arrays := _arrays(given):
            found.append(_array_layer(*arrays, f"Layer {k}", seen))
        elif _is_list(given):
            first = 1 + sum(map(len, found))
            place = "The output unit" if is_last else "Hidden unit {}"
            found.append(tuple(_unit(u, place.format(i), seen) for i, u in enumerate(given, first)))
        else:
            raise InputError(f"Layer {k} is neither a list of units nor a pair (W, b) of arrays.")
    if len(found[-1]) != 1:
        raise InputError(
            f"The last layer has {counted(len(found[-1]), 'unit')}, but must be the one output "
            "unit. For two scores of which the higher wins, give the second minus the first."
        )
    return OwnNetwork(tuple(found), activation_of(function, activation), skip or len(found) == 1)


def activation_of(function: Function, given: Any) -> str:
    if given is None:
        return "sign" if has_signed_units(function) else "step"
    if not isinstance(given, str) or given.lower() not in ACTIVATIONS:
        raise InputError(
            f"Hidden units with the activation {given!r:.40} cannot be checked in exact "
            "arithmetic. linsep takes step, sign, relu and identity."
        )
    return given.lower()


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


# Unit by unit. A float stands for the decimal that was typed.


def _typed_layers(function: Function, text: str) -> list[list[tuple[Row, Number]]]:
    """Each unit is its weights and then its bias or threshold. The last is the output unit."""
    lines = [
        with_bias(function, line) for line in _number_lines(text, "--layers (layers=)") if line
    ]
    units = [(line[:-1], line[-1]) for line in lines]
    return [units[:-1], units[-1:]]


def _unit(given: Any, place: str, count: int) -> OwnUnit:
    if isinstance(given, Unit):
        given = {"weights": given.weights, "bias": given.bias}
    elif isinstance(given, Sequence) and len(given) == 2:
        given = {"weights": given[0], "bias": given[1]}
    keys = given.keys() if isinstance(given, Mapping) else set()
    if keys not in ({"weights"}, {"weights", "bias"}, {"weights", "threshold"}):
        raise InputError(f'{place} needs "weights", and a "bias" or a "threshold".')
    weights = exact_numbers(given["weights"], place)
    if len(weights) != count:
        raise InputError(f"{place} has {counted(len(weights), 'weight')}, but needs {count:,}.")
    if "threshold" in given:
        return OwnUnit(weights, -exact_number(given["threshold"], f"{place}'s threshold"))
    return OwnUnit(weights, exact_number(given.get("bias", 0), f"{place}'s bias"))


# As arrays. A float stands for its exact binary value.


def _listed(array: Any) -> Any:
    """Nested lists, from NumPy, SciPy, pandas or a tensor."""
    for conversion in ("toarray", "to_numpy", "tolist"):
        if hasattr(array, conversion):
            array = getattr(array, conversion)()
    return list(map(_listed, array)) if _is_list(array) else array


def _arrays(layer: Any) -> tuple[Any, Any] | None:
    """W and b, or None if the layer lists units. In a pair of units the second is not flat."""
    if isinstance(layer, Mapping) and layer.keys() == {"weights", "bias"}:
        layer = layer["weights"], layer["bias"]
    if not _is_list(layer) or len(layer) != 2 or isinstance(layer[1], Mapping | Unit):
        return None
    matrix, biases = map(_listed, layer)
    if not _is_list(biases):
        return matrix, [biases]
    if biases and all(map(_is_list, biases)):  # a matrix of one row or one column
        return matrix, [bias for line in biases for bias in line]
    is_unit = len(biases) == 2 and (_is_list(biases[0]) or "," in str(biases[0]))
    return None if is_unit else (matrix, biases)


def _array_layer(matrix: Any, biases: list[Any], place: str, seen: int) -> Layer:
    if not _is_list(matrix):
        raise InputError(f"{place}: W is not a matrix.")
    lines = [line if _is_list(line) else [line] for line in matrix]
    widths = set(map(len, lines))
    if len(widths) > 1:
        raise InputError(f"{place}: the rows of W differ in length.")
    shape = len(lines), max(widths, default=len(biases))
    if shape != (seen, len(biases)) or not biases:
        advice = " Give its transpose." if shape == (len(biases), seen) else ""
        raise InputError(
            f"{place}: W is {shape[0]:,} by {shape[1]:,}, but needs a row for each of the layer's "
            f"{counted(seen, 'input')} and a column for each of its "
            f"{counted(len(biases), 'bias', 'biases')}.{advice}"
        )
    units = []
    for k, bias in enumerate(biases):
        tick()
        weights = tuple(_binary_value(line[k], place) for line in lines)
        units.append(OwnUnit(weights, _binary_value(bias, place)))
    return tuple(units)


def _binary_value(value: Any, place: str) -> Number:
    if isinstance(value, float) and isfinite(value):
        return simplest(Fraction(value))
    return exact_number(value, place)


# A fitted classifier.


def model_network(function: Function, model: Any) -> tuple[OwnNetwork, Convention]:
    """The network that fires just where the model's `predict` gives the function's true class."""
    name, home = type(model).__name__, getattr(getattr(model, "predict", None), "__module__", "")
    linear = [rule for module, rule in _LINEAR_MODELS.items() if home.startswith(module)]
    if not (linear or home.startswith("sklearn.neural_network")):
        raise InputError(
            f"model= takes scikit-learn's MLPClassifier or a linear classifier, not {name}. Give "
            "any other network as layers=, and a pipeline's last step with the transformed rows."
        )
    if not hasattr(model, "classes_"):
        raise InputError(f"This {name} is not a fitted classifier.")
    if linear and not hasattr(model, "coef_"):
        raise InputError(f"This {name} has no coef_, so it is not linear.")
    classes = _listed(model.classes_)
    if linear:
        coefficients = _listed(model.coef_)
        lines = coefficients if _is_list(coefficients[0]) else [coefficients]
        arrays = [(list(zip(*lines, strict=True)), model.intercept_)]
    else:
        arrays = list(zip(model.coefs_, model.intercepts_, strict=True))
    if len(classes) != 2 or len(arrays[-1][0][0]) != 1:
        raise InputError(
            f"This {name} has {len(classes):,} classes or outputs. "
            "verify takes one output with two classes."
        )
    order = _feature_order(function, model, len(arrays[0][0]))
    arrays[0] = [arrays[0][0][j] for j in order], arrays[0][1]
    activation = model.activation if len(arrays) > 1 else None
    network = own_network(function, arrays, activation, skip=False)
    convention = linear[0] if linear else GT
    true = _true_class(function, classes)
    source = f"The output is 1 just where the {name} predicts {classes[true]!r:.40}."
    if true == 0:
        network = network.with_output(network.output.negated())
        convention = convention.opposite()
        source += " That is its first class, so the last layer has the opposite signs."
    return network._replace(source=source), convention


def _feature_order(function: Function, model: Any, count: int) -> Sequence[int]:
    """For each input, its place among the model's features."""
    inputs, names = function.inputs, list(getattr(model, "feature_names_in_", ()))
    if names and set(names) == set(inputs):
        return [names.index(name) for name in inputs]
    if count != len(inputs) or (names and not has_default_names(function)):
        features = f"the features {names_text(names)}" if names else counted(count, "feature")
        raise InputError(
            f"The model was fitted on {features}, but the function's inputs are "
            f"{names_text(inputs)}."
        )
    return range(count)


def _true_class(function: Function, classes: list[Any]) -> int:
    """The place of the function's true class among the model's."""
    from linsep.readers.new_rows import given_labels  # loads NumPy

    labels = [y.value if isinstance(y, Typed) else y for y in given_labels(function)]
    false, true = ([k for k, c in enumerate(classes) if c == y or str(c) == str(y)] for y in labels)
    if true and (false or labels[0] == REST):
        return true[0]
    if classes in _TRUTH_VALUES:
        if labels[0] == REST or labels in _TRUTH_VALUES:
            return 1
        if labels[::-1] in _TRUTH_VALUES:
            return 0
    raise InputError(
        f"The model's classes are {classes[0]!r:.40} and {classes[1]!r:.40}, but the function's "
        f"are {labels[0]!r:.40} and {labels[1]!r:.40}. Give the rows and labels as for fit."
    )
