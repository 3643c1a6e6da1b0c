"""The model and the certificate of `separation`, as frozen values and as JSON."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from linsep.kernel import Json, integers, natural, number, numbers
from linsep.kernel.regression import MODEL, Regression
from linsep.kernel.sample import SAMPLE
from linsep.kernel.schema import TEXTS, Record
from linsep.model.functions import Sample
from linsep.model.numbers import Number
from linsep.model.stored_samples import columns_from_json, columns_to_json, sample_to_json
from linsep.runtime.limits import tick

Family = Literal["binomial", "poisson"]
Status = Literal["finite", "+inf", "-inf", "either", "aliased"]
Weights = tuple[tuple[str, int], ...]  # by the name of the coefficient, without zeros

_REGRESSION = Record({"inputs": TEXTS, "function": SAMPLE, **MODEL})


class Counts(NamedTuple):
    """The count of row k is `values[k] / scale`."""

    name: str
    values: Sequence[int]
    scale: int


class Model(NamedTuple):
    family: Family
    counts: tuple[Counts, ...]  # none for labels; successes and failures; or a Poisson count
    intercept: str | None  # its name, where one is added
    reference_levels: tuple[str, ...]


class Combination(NamedTuple):
    rows: tuple[int, ...]
    multipliers: tuple[Number, ...]


class Separation(NamedTuple):
    """The rule in the kernel says what each part proves."""

    kind: str
    rows: tuple[int, ...]
    coefficients: tuple[tuple[str, Status], ...]
    direction: Weights
    balance: Combination
    free: tuple[Weights, ...]
    spanning: tuple[int, ...]
    signs: tuple[tuple[str, Combination], ...]
    other_directions: tuple[Weights, ...]
    aliases: tuple[Weights, ...]


def regression_to_json(sample: Sample, model: Model) -> Json:
    counts = [
        {
            "name": name,
            "values": columns_to_json([values], len(values))["columns"][0],
            "scale": scale,
        }
        for name, values, scale in model.counts
    ]
    data = {"inputs": sample.inputs, "function": sample_to_json(sample)}
    return model._asdict() | {"counts": counts} | data


def regression_of(sample: Sample, model: Model) -> Regression:
    """The rows and columns exactly as the checker sees them."""
    return Regression(_REGRESSION.read(regression_to_json(sample, model), tick), tick)


def model_from_json(document: Json) -> Model:
    counts = tuple(
        Counts(c["name"], columns_from_json({"columns": [c["values"]]})[0], natural(c["scale"]))
        for c in document["counts"]
    )
    levels = tuple(document["reference_levels"])
    return Model(document["family"], counts, document["intercept"], levels)


def separation_to_json(found: Separation) -> Json:
    return {
        "kind": found.kind,
        "rows": found.rows,
        "coefficients": dict(found.coefficients),
        "direction": dict(found.direction),
        "balance": found.balance._asdict(),
        "free": list(map(dict, found.free)),
        "spanning": found.spanning,
        "signs": {name: rows._asdict() for name, rows in found.signs},
        "other_directions": list(map(dict, found.other_directions)),
        "aliases": list(map(dict, found.aliases)),
    }


def separation_from_json(document: Json) -> Separation:
    return Separation(
        document["kind"],
        _positions(document["rows"]),
        tuple(document["coefficients"].items()),
        _weights(document["direction"]),
        _combination(document["balance"]),
        tuple(map(_weights, document["free"])),
        _positions(document["spanning"]),
        tuple((name, _combination(rows)) for name, rows in document["signs"].items()),
        tuple(map(_weights, document["other_directions"])),
        tuple(map(_weights, document["aliases"])),
    )


def _positions(stored: Sequence[object]) -> tuple[int, ...]:
    return integers(stored, len(stored))


def _weights(stored: Json) -> Weights:
    weights = ((name, int(number(weight))) for name, weight in stored.items())
    return tuple((name, weight) for name, weight in weights if weight)


def _combination(stored: Json) -> Combination:
    rows = _positions(stored["rows"])
    return Combination(rows, numbers(stored["multipliers"], len(rows)))
