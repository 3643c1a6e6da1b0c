"""Reading someone's own network: unit by unit, as arrays, or from a scikit-learn classifier."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import isfinite
from typing import Any

from linsep.answers.reading import exact_number, exact_numbers
from linsep.errors import InputError
from linsep.kernel.networks import ACTIVATIONS
from linsep.model.answers import Convention, Unit
from linsep.model.functions import REST, Function, Row, Typed
from linsep.model.numbers import Number, counted, simplest
from linsep.model.rows import has_signed_units
from linsep.present.rows import names_text
from linsep.present.wording import has_default_names
from linsep.questions.verify.attempts import Layer, OwnNetwork, OwnUnit
from linsep.questions.verify.traces import number_lines, with_bias
from linsep.runtime.limits import tick

# Where `predict` is defined, and how it decides a score of 0. LIBSVM gives it the second class.
_LINEAR_MODELS: dict[str, Convention] = {
    "sklearn.linear_model": "gt",
    "sklearn.discriminant_analysis": "gt",
    "sklearn.svm": "ge",
    "linsep.sklearn": "gt",
}
_TRUTH_VALUES = ([0, 1], [-1, 1])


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
    lines = [with_bias(function, line) for line in number_lines(text, "--layers (layers=)") if line]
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
    """W and b, unless the layer lists units. Two units differ in that the second is not flat."""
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
    convention: Convention = linear[0] if linear else "gt"
    true = _true_class(function, classes)
    if true == 0:
        network = network.with_output(network.output.negated())
        convention = "ge" if convention == "gt" else "gt"
    source = f"The output is 1 just where the {name} predicts {classes[true]!r:.40}."
    if true == 0:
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
