"""Whether a network that is right in exact arithmetic could be wrong in floating point.

A sum of n products, with each of its factors rounded first, is off by at most (n + 2)·u times the
sum of their sizes, to first order and in any order of adding. u is the unit roundoff.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from operator import mul

from linsep.kernel.networks import THRESHOLDS, WholeLayers
from linsep.model.documents import kernel_sample
from linsep.model.functions import Sample
from linsep.questions.verify.attempts import OwnNetwork
from linsep.questions.verify.checking import CheckedAttempt, scaled_layers

_PRECISION = {"float64": 53, "float32": 24}  # bits


def widest_unsafe_type(found: CheckedAttempt) -> str | None:
    """Rounding matters if it can carry the output, or a step or sign unit, across 0."""
    function, network = found.function, found.attempt
    if found.margin is None or not isinstance(network, OwnNetwork):
        return None
    _, layers = scaled_layers(function, network)
    sizes, binary = [1] * len(function.inputs), True
    if isinstance(function, Sample):
        sizes = kernel_sample(function).largest_values()
        binary = all(scale.bit_count() == 1 for scale in function.scales)

    @cache
    def nearest() -> Sequence[float]:
        with suppress(OverflowError):
            return network.in_floats(found.convention).nearest_scores(function)
        return [0] * len(network.hidden)

    for name, bits in _PRECISION.items():
        *hidden, output = _errors(layers, sizes, binary, bits)
        if output and found.margin <= output:
            return name
        errors = hidden[: len(network.hidden)] if network.activation in THRESHOLDS else []
        # Those scores are themselves rounded, so twice the error counts.
        if any(error and nearest()[k] <= 2 * error for k, error in enumerate(errors)):
            return name
    return None


def is_right_in_floats(found: CheckedAttempt) -> bool:
    """Whether weights that are floats get the first wrong row right once the sums are rounded."""
    network = found.attempt
    if not (isinstance(network, OwnNetwork) and found.wrong and network.has_long_numbers):
        return False
    row = found.wrong[0]
    with suppress(OverflowError):
        if not network.is_right_on(row, found.convention):
            return network.in_floats(found.convention).fires_on(row.x) == row.y
    return False


def _errors(layers: WholeLayers, sizes: list[int], binary: bool, bits: int) -> Iterator[Fraction]:
    """A bound on the error in each unit's score. It is 0 where every step fits a float."""
    errors = [0 if binary else size for size in sizes]  # in units of u
    for layer in layers:
        outputs = []
        for weights, bias, activation, scale in layer:
            size = sum(map(mul, map(abs, weights), sizes), abs(bias))
            error = sum(map(mul, map(abs, weights), errors))
            if error or scale.bit_count() > 1 or size >> bits:
                error += (len(weights) + 2) * size
            yield Fraction(error, scale << bits)
            outputs.append((1, 0) if activation in THRESHOLDS else (size, error))
        sizes, errors = map(list, zip(*outputs, strict=True))
