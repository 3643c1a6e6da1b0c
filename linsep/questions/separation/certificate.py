"""The model and the certificate of `separation`, as frozen values and as JSON."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

from linsep.kernel import Json, number
from linsep.kernel.regression import (
    MODEL,
    MODEL_OPTIONS,
    Entries,
    Inequalities,
    class_prefix,
    inequalities,
    without_classes,
)
from linsep.kernel.sample import SAMPLE
from linsep.kernel.schema import TEXTS, Record
from linsep.model.codec import BY_NAME, Stored, from_json, to_json
from linsep.model.documents import Column, sample_to_json
from linsep.model.functions import Sample
from linsep.model.numbers import Number, whole_numbers
from linsep.runtime.limits import tick

Family = Literal["binomial", "poisson", "multinomial", "ordinal", "cox"]
Status = Literal["finite", "+inf", "-inf", "either", "aliased"]

_SHORT_BITS = 256  # longer denominators stay, since their common multiple would be far longer
_BY_CLASS = "coefficients", "direction"
_REGRESSION = Record({"inputs": TEXTS, "function": SAMPLE, **MODEL}, MODEL_OPTIONS)


def _weights(stored: Json) -> tuple[tuple[str, int], ...]:
    weights = ((name, int(number(weight))) for name, weight in stored.items())
    return tuple((name, weight) for name, weight in weights if weight)


# By the name of the coefficient, without zeros.
Weights = Annotated[tuple[tuple[str, int], ...], Stored(write=dict, read=_weights)]


class Counts(NamedTuple):
    """The count of row k is `values[k] / scale`."""

    name: str
    values: Column
    scale: int

    @property
    def rest_name(self) -> str:
        """What the failures are called, where these counts are a proportion."""
        return f"1 - {self.name}"


class Classes(NamedTuple):
    """The outcome of row k is `names[values[k]]`. An ordinal outcome's names rise."""

    names: tuple[str, ...]
    values: Column
    reference: int = 0  # of a multinomial regression


class Strata(NamedTuple):
    """Row k is in the stratum `values[k]`."""

    name: str
    values: Column


class Factor(NamedTuple):
    """A category of the user's table. Row k has the level `levels[values[k]]`."""

    name: str
    levels: tuple[str, ...]
    values: Column


class RegressionModel(NamedTuple):
    family: Family
    counts: tuple[Counts, ...]  # none for labels; successes and failures; or a Poisson count
    intercept: str | None  # its name, where one is added
    reference_levels: tuple[str, ...]
    constant: str | None = None  # an input that serves as the intercept, and so is never aliased
    frequency: Counts | None = None  # a row of frequency 0 is absent
    # Multinomial and ordinal, whose sample has the labels 0.
    classes: Annotated[Classes | None, Stored(key="outcome")] = None
    time: Counts | None = None  # Cox, whose sample's labels mark the events
    strata: Strata | None = None
    factors: tuple[Factor, ...] = ()  # a formula's categories, in which the cause is reported

    @property
    def is_proportion(self) -> bool:
        return len(self.counts) == 2 and self.counts[1].name == self.counts[0].rest_name


class WeightedRows(NamedTuple):
    rows: tuple[int, ...]
    multipliers: tuple[Number, ...]


Combinations = Annotated[tuple[tuple[str, WeightedRows], ...], BY_NAME]


class Separation(NamedTuple):
    """The rule in the kernel says what each part proves."""

    kind: str
    rows: tuple[int, ...]
    coefficients: Annotated[tuple[tuple[str, Status], ...], BY_NAME]
    direction: Weights
    balance: WeightedRows
    free: tuple[Weights, ...]
    spanning: tuple[int, ...]
    signs: Combinations
    other_directions: tuple[Weights, ...]
    aliases: tuple[Weights, ...]
    within_tolerance: bool = False
    finite: Combinations | None = None  # where rows tie within the tolerance


def regression_to_json(sample: Sample, model: RegressionModel) -> Json:
    return to_json(model) | {"inputs": sample.inputs, "function": sample_to_json(sample)}


def regression_of(sample: Sample, model: RegressionModel) -> Inequalities:
    """The rows and columns exactly as the checker sees them."""
    return inequalities(_REGRESSION.read(regression_to_json(sample, model), tick), tick)


def by_class(model: RegressionModel, values: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Values by the names of columns. A multinomial regression's are grouped by their class."""
    flat, classes = dict(values), model.classes
    if classes is None or model.family != "multinomial":
        return flat
    grouped = {}
    for c, name in enumerate(classes.names):
        if c != classes.reference:
            prefix = class_prefix(name)
            grouped[name] = {n[len(prefix) :]: v for n, v in flat.items() if n.startswith(prefix)}
    return grouped


def separation_to_json(model: RegressionModel, found: Separation) -> Json:
    grouped = {key: by_class(model, getattr(found, key)) for key in _BY_CLASS}
    return to_json(found) | grouped


def separation_from_json(document: Json) -> Separation:
    keys = _BY_CLASS if document["family"] == "multinomial" else ()
    return from_json(Separation, document | {key: without_classes(document[key]) for key in keys})


def named_weights(model: Inequalities, vector: Entries) -> Weights:
    """Weights on the stored integers as weights on the user's own values."""
    weights = {model.names[j]: weight * model.scales[j] for j, weight in sorted(vector.items())}
    return tuple(zip(weights, whole_numbers(list(weights.values())), strict=True))


def named_statuses(
    model: Inequalities, statuses: dict[int, Status]
) -> tuple[tuple[str, Status], ...]:
    """In the order of the data. A column without a status is aliased."""
    places = [-1 if j is None else j for j in model.inputs]
    if model.data.family == "ordinal":  # fitting programs print the cut points last
        places = [model.data.sample.n if j is None else j for j in model.inputs]
    order = sorted(range(len(places)), key=places.__getitem__)
    return tuple((model.names[j], statuses.get(j, "aliased")) for j in order)


def sided(model: Inequalities, multipliers: Mapping[int, Number]) -> WeightedRows:
    """Multipliers of signed rows as those of the data's own rows."""
    values = [-m if model.sides[k] < 0 else m for k, m in multipliers.items()]
    if all(value.denominator.bit_length() <= _SHORT_BITS for value in values):
        values = list(whole_numbers(values))
    return WeightedRows(tuple(multipliers), tuple(values))
