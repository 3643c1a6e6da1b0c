"""From a source to a regression as people fit it: its outcome, intercept and reference levels."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple, Self, get_args

import numpy as np

from linsep.errors import InputError, did_you_mean, one_of, option, quoted, spelled
from linsep.model.arrays import packed, unpacked
from linsep.model.functions import Packed, Sample, SparseColumns
from linsep.model.numbers import counted, number_text, parse_number
from linsep.questions.separation.certificate import (
    Classes,
    Counts,
    Factor,
    Family,
    RegressionModel,
    Strata,
)
from linsep.readers.datasets import origin_of, read_dataset, read_layout
from linsep.readers.files import file_of
from linsep.readers.options import Doubt, ReadOptions, Setting
from linsep.readers.points import column_beside, mapping_layout, read_points
from linsep.readers.regression.models import Levels, is_model, model_data
from linsep.readers.source import picked
from linsep.readers.tabular.classes import MAX_CLASSES, class_name, label_values, targets
from linsep.readers.tabular.columns import PLAIN_NUMBER, Column, abridged, find_columns
from linsep.readers.tabular.dataset import Features, LabelledTable, Values
from linsep.readers.tabular.layout import Layout
from linsep.readers.tabular.roles import words_of
from linsep.readers.tabular.table import dataset_of_layout

# patsy loads pandas, which takes longer than most answers do. So only a formula loads it.
if TYPE_CHECKING:
    from linsep.readers.regression.formulas import ModelFormula


_OUTCOME_AND_TILDE = re.compile(r"\s*(?!not\b)\w+\s*~")  # in a Boolean formula, ~ is NOT


MAX_COMPARISONS = 10_000_000  # each takes some 300 bytes
_OUTCOMES = {"binomial": "one label, or successes and failures", "poisson": "one count"}
_FAMILY_OF = {"reference": "multinomial", "order": "ordinal", "time": "cox", "strata": "cox"}
# The headers of a column of frequencies.
_PLAIN_NAMES = frozenset("freq freqs frequency frequencies fweight".split())
_LIKELY_NAMES = frozenset("count counts cnt n num number weight weights wt w".split())


class Outcome(NamedTuple):
    """What the user says of the outcome."""

    family: Family = "binomial"
    reference: str | None = None
    order: tuple[str, ...] | None = None
    time: Any = None  # the name of a column, or an array
    strata: Any = None

    @classmethod
    def of(
        cls,
        family: Family,
        reference: object = None,
        order: str | Iterable[object] | None = None,
        time: Any = None,
        strata: Any = None,
    ) -> Self:
        if isinstance(order, str):
            order = [level.strip() for level in order.split(",")]
        elif not isinstance(order, Iterable | None) or isinstance(order, set | frozenset):
            raise InputError("order= takes a list of the levels, from the lowest to the highest.")
        outcome = cls(
            one_of(family, "family=", get_args(Family)),
            None if reference is None else str(reference),
            None if order is None else tuple(map(str, order)),
            time,
            strata,
        )
        for name, owner in _FAMILY_OF.items():
            if getattr(outcome, name) is not None and family != owner:
                raise InputError(f"{option(name)} is for {spelled({'family': owner})}.")
        return outcome

    @classmethod
    def stored(cls, model: RegressionModel) -> Self:
        """What reads this model from its source again."""
        classes = model.classes
        return cls(
            model.family,
            classes.names[classes.reference] if classes and model.family == "multinomial" else None,
            classes.names if classes and model.family == "ordinal" else None,
            model.time.name if model.time else None,
            model.strata.name if model.strata else None,
        )

    @property
    def compares(self) -> bool:
        """Whether the model compares scores, as all but binomial and Poisson regression do."""
        return self.family not in ("binomial", "poisson")

    @property
    def has_intercept(self) -> bool:
        """Cut points, or the baseline hazard, take the intercept's place."""
        return self.family not in ("ordinal", "cox")


class ModelOptions(NamedTuple):
    """What the user says of the model, apart from its outcome."""

    bias: bool = True
    formula: str | None = None
    frequency: Any = None  # the name of a column, or an array


class _Observations(NamedTuple):
    dataset: LabelledTable
    beside: dict[str, Column]  # any times, strata and frequencies, by their keywords
    bias: bool
    intercept: str | None = None  # where a formula or a model names it
    formula: str = ""
    categories: Sequence[Levels] = ()


def read_model(
    source: Any, y: Any, options: ReadOptions, outcome: Outcome, design: ModelOptions
) -> tuple[Sample, RegressionModel, Sequence[Doubt]]:
    if is_model(source):
        observed, outcome = _of_statsmodels(source, y, options, outcome, design)
    else:
        observed = _observations(source, y, options, outcome, design)
    return *_as_regression(observed, outcome, options.positive), observed.dataset.doubts


def _of_statsmodels(
    source: Any, y: Any, options: ReadOptions, outcome: Outcome, design: ModelOptions
) -> tuple[_Observations, Outcome]:
    data = model_data(source)
    stated = {"y": y, **outcome._asdict(), **design._asdict(), **vars(options)}
    unset = {"y": None, **Outcome()._asdict(), **ModelOptions()._asdict(), **vars(ReadOptions())}
    for name, default in unset.items():
        is_allowed = name == "tolerance" or (name == "family" and outcome.family == data.family)
        is_default = stated[name] is None if default is None else stated[name] == default
        if not (is_default or is_allowed):
            raise InputError(f"A statsmodels model says itself how it is read. Leave {name}= out.")
    outcome = Outcome(data.family, time=data.time, strata=data.strata)
    design = ModelOptions(data.intercept is not None, frequency=data.frequency)
    observed = _observations(data.x, data.y, options, outcome, design)
    return observed._replace(
        intercept=data.intercept, formula=data.formula, categories=data.categories
    ), outcome


def _observations(
    source: Any, y: Any, options: ReadOptions, outcome: Outcome, design: ModelOptions
) -> _Observations:
    given = {"time": outcome.time, "strata": outcome.strata, "frequency": design.frequency}
    beside = {keyword: value for keyword, value in given.items() if value is not None}
    options = replace(options, observations=True)
    formula = None if design.formula is None else _parsed(design, options)
    if y is None and (layout := _layout(source, options, formula, _names_among(beside))):
        observed, unsettled = _of_table(source, layout, options, beside, design, formula)
        if design.frequency is not None:
            return observed
        if outcome.family == "poisson":  # a log-linear model has the frequencies as its outcome
            numbers = {label.number for label in observed.dataset.labels}
            unsettled = [column for column in unsettled if column.number not in numbers]
        taken = "ignore" if formula or options.inputs else "keep"
        dataset = observed.dataset
        doubts = _frequency_doubts(layout.columns, dataset.labels, unsettled, taken)
        return observed._replace(dataset=replace(dataset, doubts=[*dataset.doubts, *doubts]))
    if formula:
        raise InputError("A formula needs a frame, or a file with named columns, as its data.")
    for keyword, value in beside.items():
        if y is None or isinstance(value, str | int):
            raise InputError(
                f"{option(keyword)} names a column of a frame or of a file. With X and y, it is an "
                "array."
            )
    if y is None:
        if isinstance(source, str) and _OUTCOME_AND_TILDE.match(source) and not file_of(source):
            raise InputError(
                f"A formula needs data. Give the table first, and then {option('formula')}."
            )
        return _split(read_dataset(source, None, options), [], options, design)
    if options.inputs is None:
        options = replace(options, inputs=_design_names(source))
    dataset = read_points(_unwrapped(source), _unwrapped(y), options, beside)
    observed = _split(dataset, list(beside), options, design, is_named=True)
    if names := _design_names(y):
        pairs = zip(observed.dataset.labels, names, strict=True)
        labels = [replace(label, header=name) for label, name in pairs]
        return observed._replace(dataset=replace(observed.dataset, labels=labels))
    return observed


def _names_among(beside: dict[str, Any]) -> list[str]:
    return [str(value) for value in beside.values() if isinstance(value, str | int)]


def _layout(
    source: Any, options: ReadOptions, formula: ModelFormula | None, named: list[str]
) -> Layout | None:
    if formula is None:
        return read_layout(source, options)
    needed = (*formula.columns, *named)
    if isinstance(source, Mapping):  # of arrays, which statsmodels takes too
        return mapping_layout(source, needed)
    # A level is named as it was typed, 2 or 2.0, which a long file's arrays would forget.
    keep = (*options.keep, *formula.categories)
    return read_layout(source, replace(options, keep=keep, needed=needed))


def _of_table(
    source: Any,
    layout: Layout,
    options: ReadOptions,
    given: dict[str, Any],
    design: ModelOptions,
    formula: ModelFormula | None,
) -> tuple[_Observations, list[Column]]:
    """The observations, and the columns to which the user gave no role."""
    columns = layout.columns
    beside = [_column(source, columns, keyword, value) for keyword, value in given.items()]
    named = _names_among(given)
    spoken_for = [*options.keep, *options.ignore, *options.categorical, *named]
    settled = set(find_columns(columns, spoken_for, "the option"))
    if formula is None:
        left_out = replace(options, ignore=(*options.ignore, *named))
        dataset = dataset_of_layout(layout, left_out, beside)
        observed = _split(dataset, list(given), options, design)
        settled.update(find_columns(columns, options.label, "--label"))
        settled.update(find_columns(columns, options.inputs or (), "--inputs"))
    else:
        observed, used = _of_formula(
            formula, layout, options, dict(zip(given, beside, strict=True))
        )
        settled.update(used)
    return observed, [column for column in columns if column not in settled]


def _column(source: Any, columns: list[Column], keyword: str, value: Any) -> Column:
    if not isinstance(value, str | int):
        return column_beside(source, value, keyword, len(columns[0].cells))
    found, *others = find_columns(columns, [str(value)], option(keyword))
    if others:
        raise InputError(f"{option(keyword)} takes one column.")
    return found


def _parsed(design: ModelOptions, options: ReadOptions) -> ModelFormula:
    from linsep.readers.regression.formulas import parsed

    for name in ("label", "inputs", "output"):
        if getattr(options, name):
            raise InputError(f"The formula names the outcome and inputs. Leave {option(name)} out.")
    if not design.bias:
        raise InputError("Leave --no-bias (bias=False) out, and end the formula with - 1.")
    return parsed(str(design.formula))


def _of_formula(
    formula: ModelFormula, layout: Layout, options: ReadOptions, beside: dict[str, Column]
) -> tuple[_Observations, list[Column]]:
    """The observations, and the columns that the formula uses."""
    from linsep.readers.regression.design import INTERCEPT, columns_of, formula_dataset

    used = columns_of(formula, layout.columns)
    for keyword, column in beside.items():
        if any(used.get(factor.plain_column or "") is column for factor in formula.outcomes):
            raise InputError(
                f"{option(keyword)} names the formula's outcome. The outcome is the label, which "
                "in a Cox regression says whether the event was seen."
            )
    dataset, categories = formula_dataset(formula, layout, options, list(beside.values()))
    bias = () in formula.terms
    observed = _split(dataset, list(beside), options, ModelOptions(bias), is_named=True)
    stated = observed._replace(
        intercept=INTERCEPT if bias else None, formula=formula.text, categories=categories
    )
    return stated, list(used.values())


def _split(
    dataset: LabelledTable,
    keywords: list[str],
    options: ReadOptions,
    design: ModelOptions,
    *,
    is_named: bool = False,
) -> _Observations:
    """The outcome apart from the columns that were read beside it."""
    count = len(dataset.labels) - len(keywords)
    labels = picked(dataset.labels[:count], options)
    if len(labels) > 1 and not (is_named or options.label):
        raise InputError(
            f"{labels[0].places.source}: the outcome could be any of "
            f"{abridged([quoted(label.name) for label in labels])}. Name it with --label "
            "(label=), or name two columns that count successes and failures."
        )
    beside = dict(zip(keywords, dataset.labels[count:], strict=True))
    return _Observations(replace(dataset, labels=labels), beside, design.bias)


def _design_names(matrix: Any) -> tuple[str, ...] | None:
    """The column names that patsy and formulaic keep beside an array."""
    if hasattr(matrix, "columns"):
        return None
    design = getattr(matrix, "design_info", None) or getattr(matrix, "model_spec", None)
    return tuple(design.column_names) if design else None


def _unwrapped(matrix: Any) -> Any:
    return matrix.__wrapped__ if hasattr(type(matrix), "model_spec") else matrix


def _as_regression(
    observed: _Observations, outcome: Outcome, positive: str | None
) -> tuple[Sample, RegressionModel]:
    features, first = observed.dataset.features, observed.dataset.labels[0]
    if not len(first.cells):
        raise InputError(f"{first.places.source} defines no row, so there is nothing to fit.")
    model, notes = _coefficients(observed, outcome)
    factors = {
        c.variable: Factor(c.variable, c.names, packed(c.codes)) for c in observed.categories
    }
    model = model._replace(factors=tuple(factors.values()))
    if column := observed.beside.get("frequency"):
        model = model._replace(frequency=_count_column(column, "there is no row"))
    counts, classes = _outcome_counts(observed.dataset.labels, outcome, positive), None
    if outcome.compares:
        model, labels, classes = _with_outcome(model, outcome, observed, positive)
    elif counts:
        model, labels = model._replace(counts=counts), unpacked(counts[0].values) != 0
    else:
        labels, classes = _two_classes(first, positive)
    if observed.formula:
        notes.insert(0, f"The formula is {observed.formula}.")
    origin = origin_of(observed.dataset, *notes)
    origin = replace(origin, classes=classes, unconfirmed_formula=observed.formula)
    return features.sample(tuple(labels.tobytes()), first.name, origin), model


def _coefficients(observed: _Observations, outcome: Outcome) -> tuple[RegressionModel, list[str]]:
    """The model's intercept and reference levels, with notes on them."""
    features, constant = observed.dataset.features, None
    intercept = observed.intercept if outcome.has_intercept else None
    if outcome.has_intercept and intercept is None:
        constant = _constant_input(features, len(observed.dataset.labels[0].cells))
        intercept = _free_name(features.names) if observed.bias and constant is None else None
    has_constant = not outcome.has_intercept or (intercept or constant) is not None
    references = _reference_levels(features, has_constant=has_constant)
    notes = [f"{constant} is constant, so it serves as the intercept."] if constant else []
    if references:
        notes.append(f"Reference levels, which get no coefficient: {abridged(references)}.")
    moved = None if constant == features.names[0] else constant
    return RegressionModel(outcome.family, (), intercept, tuple(references), moved), notes


def _constant_input(features: Features, height: int) -> str | None:
    """The first column of numbers that is the same, and not zero, in every row."""
    columns = features.columns
    candidates = [at[0] for source, at in features.sources() if source.kind != "category"]
    if isinstance(columns, SparseColumns) and height:
        in_first_row = {j for j, _ in columns.entries(0)}
        candidates = [j for j in candidates if j in in_first_row]
    for j in candidates:
        if isinstance(columns, SparseColumns):
            first = columns.cell(0, j)
            cells = (columns.cell(k, j) for k in range(height))
        else:
            first, column = columns[j][0], columns[j]
            cells = (column[k] for k in range(height))
        if first and all(cell == first for cell in cells):
            return features.names[j]
    return None


def _free_name(names: Sequence[str]) -> str:
    name = "intercept"
    while name in names:
        name = f"({name})"
    return name


def _reference_levels(features: Features, *, has_constant: bool) -> list[str]:
    """Without a constant, the first category keeps all its levels, as in R and patsy."""
    levels = [
        features.names[at[0]] for source, at in features.sources() if source.kind == "category"
    ]
    return levels if has_constant else levels[1:]


# The outcome: two classes, counts, classes in order, or survival times.


def _with_outcome(
    model: RegressionModel, outcome: Outcome, observed: _Observations, positive: str | None
) -> tuple[RegressionModel, Any, tuple[str, str] | None]:
    """The model with its outcome; the sample's labels, as Booleans; and what those are called.

    `model` has its frequencies already, since a class that only absent rows have is no class.
    """
    label = observed.dataset.labels[0]
    height = len(label.cells)
    present = unpacked(model.frequency.values) != 0 if model.frequency else np.ones(height, bool)
    if outcome.family != "cox":
        if positive is not None:
            raise InputError(
                f"{option('positive')} names one class of two, but the {outcome.family} family "
                "takes them all. Leave it out."
            )
        classes = _classes(label, outcome, present)
        if outcome.family == "multinomial" and height * (len(classes.names) - 1) > MAX_COMPARISONS:
            raise InputError(
                f"{label.places.source}: {height:,} rows of {len(classes.names):,} classes make "
                f"more than {MAX_COMPARISONS:,} comparisons, the limit. Merge rare classes."
            )
        return model._replace(classes=classes), np.zeros(height, bool), None
    time, strata = observed.beside.get("time"), observed.beside.get("strata")
    if time is None:
        raise InputError(f"A Cox regression needs the survival times. Give {option('time')}.")
    events, names = _events(label, positive, present)
    model = model._replace(time=_times(time), strata=_strata(strata) if strata else None)
    return model, events, names


def _classes(column: Column, outcome: Outcome, present: Any) -> Classes:
    values = label_values(column)
    codes = unpacked(values.codes)
    distinct = np.unique(codes[present]).tolist()
    place = f"{column.places.source}: {column.title}"
    if len(distinct) > MAX_CLASSES:
        raise InputError(
            f"{place} has {len(distinct):,} classes, and the limit is {MAX_CLASSES:,}. If the "
            f"outcome is another column, name it with {option('label')}."
        )
    names = {code: class_name(values, code) for code in distinct}
    if len(names) < 2:
        raise InputError(f"{place} has one class alone. A regression needs two or more.")
    stated = outcome.order or column.levels
    if stated:
        distinct = _in_order(stated, names, place)
    elif values.words and not values.truth:
        distinct.sort(key=names.__getitem__)  # by code point, as in statsmodels
    is_ordered = outcome.order or column.ordered or not values.words or values.truth
    if outcome.family == "ordinal" and not is_ordered:
        raise InputError(
            f"{place} has the levels {abridged([quoted(names[code]) for code in distinct])}, and "
            f"nothing says their order. List them from lowest to highest with {option('order')}."
        )
    reference = distinct[0] if outcome.reference is None else _code(outcome.reference, names)
    if reference is None:
        raise InputError(
            f"{place} has no row of the reference class {quoted(str(outcome.reference))}."
            f"{did_you_mean(str(outcome.reference), names.values())} The classes are "
            f"{abridged([quoted(names[code]) for code in distinct])}."
        )
    # A category's levels keep their spelling, such as 1.0, as in the names of a fit's cut points.
    names |= {code: level for level in column.levels if (code := _code(level, names)) is not None}
    position = {code: k for k, code in enumerate(distinct)}
    of_row = np.array([position.get(code, 0) for code in codes.tolist()])
    return Classes(tuple(names[code] for code in distinct), packed(of_row), position[reference])


def _code(wanted: str, names: dict[int, str]) -> int | None:
    """The code of the class with this name: as typed, as a number, or in another letter case."""
    number = number_text(parse_number(wanted, "a class")) if PLAIN_NUMBER.fullmatch(wanted) else ""
    for alike in (
        [code for code, name in names.items() if name == wanted],
        [code for code, name in names.items() if name == number],
        [code for code, name in names.items() if name.casefold() == wanted.casefold()],
    ):
        if len(alike) == 1:
            return alike[0]
    return None


def _in_order(stated: Sequence[str], names: dict[int, str], place: str) -> list[int]:
    """A stated level that no row has is left out, as fitting programs do."""
    codes = [code for level in stated if (code := _code(level, names)) is not None]
    for code, name in names.items():
        if codes.count(code) != 1:
            fault = "lists more than once" if code in codes else "does not list"
            raise InputError(
                f"{place} has the level {quoted(name)}, which {option('order')} {fault}."
            )
    return codes


def _events(column: Column, positive: str | None, present: Any) -> tuple[Any, tuple[str, str]]:
    """Which rows are events, and the words for a censored row and for an event."""
    values = label_values(column)
    codes, place = unpacked(values.codes), f"{column.places.source}: {column.title}"
    names = [class_name(values, code) for code in np.unique(codes).tolist()]
    # R's survival package takes 1 and 2 as well, but so would a user whose 1 means death.
    if positive is None and not values.truth and not {"0", "1"}.issuperset(names):
        raise InputError(
            f"{place} has {abridged(list(map(quoted, names)))}, and should say whether the event "
            f"was seen. Name the value that marks an event with {option('positive')}, or another "
            f"column with {option('label')}."
        )
    (target,) = targets(column, values, positive, alone=True)
    events = codes == target.code
    if not (events & present).any():
        raise InputError(f"{place} marks no event, so there is nothing to fit.")
    return events, target.classes


def _times(column: Column) -> Counts:
    values = label_values(column)
    if values.words:
        k = next((k for k, t in enumerate(column.texts) if not PLAIN_NUMBER.fullmatch(t)), 0)
        raise column.fault(k, f"{quoted(column.texts[k])} is not a time. Times are numbers.")
    times = values.codes if isinstance(values.codes, Packed) else packed(unpacked(values.codes))
    return Counts(column.name, times, values.scale)


def _strata(column: Column) -> Strata:
    codes = unpacked(label_values(column).codes)
    return Strata(column.name, packed(np.unique(codes, return_inverse=True)[1]))


def _outcome_counts(
    columns: Sequence[Column], outcome: Outcome, positive: str | None
) -> tuple[Counts, ...]:
    source, family = columns[0].places.source, outcome.family
    if len(columns) > (2 if family == "binomial" else 1):
        wanted = _OUTCOMES.get(family, "one label")
        raise InputError(
            f"{source}: {abridged([quoted(column.name) for column in columns])} are given as the "
            f"outcome, but the {family} family takes {wanted}. Say which with --label (label=)."
        )
    if outcome.compares:
        return ()
    if family == "binomial" and len(columns) == 1:
        return _proportion(columns[0]) if positive is None else ()
    if positive is not None:
        raise InputError("--positive (positive=) names a class, but the outcome here is counts.")
    return tuple(map(_count_column, columns))


def _proportion(column: Column) -> tuple[Counts, ...]:
    """Numbers from 0 to 1, of which some lie between, as the shares of successes and failures."""
    values = label_values(column)
    if values.words or values.scale == 1 or column.categorical:
        return ()
    codes = unpacked(values.codes).astype(object)
    if codes.min() < 0 or codes.max() > values.scale or not (codes % values.scale).any():
        return ()
    successes = Counts(column.name, packed(codes), values.scale)
    return successes, Counts(successes.rest_name, packed(values.scale - codes), values.scale)


def _count_column(column: Column, if_none: str = "there is one class alone") -> Counts:
    values = label_values(column)
    if values.words and not values.truth:
        raise column.fault(0, f"{quoted(column.texts[0])} is not a count.")
    codes = unpacked(values.codes)
    if (negative := codes < 0).any():
        k = int(negative.argmax())
        count = number_text(values.number(int(codes[k])))
        raise column.fault(k, f"the count {count} is negative. Counts are 0 or more.")
    if not codes.any():
        raise InputError(
            f"{column.places.source}: every count in {column.title} is 0, so {if_none}, and "
            "nothing to fit."
        )
    return Counts(column.name, packed(codes), values.scale)


def _two_classes(column: Column, positive: str | None) -> tuple[Any, tuple[str, str]]:
    """Which rows are successes, and the names of failure and success."""
    values = label_values(column)
    codes, distinct = unpacked(values.codes), sorted(set(values.codes))
    place = f"{column.places.source}: {column.title}"
    if len(distinct) == 1:
        raise InputError(
            f"{place} has one class alone, {quoted(column.texts[0])}. A regression needs rows of "
            "both classes."
        )
    if len(distinct) > 2 and positive is None:
        raise InputError(f"{place} has {_too_many_classes(values, distinct)}")
    if positive is None and not values.truth and len(column.levels) == 2:
        positive = column.levels[1]  # as in R, the first level is failure
    (target,) = targets(column, values, positive, alone=True)
    return codes == target.code, target.classes


def _too_many_classes(values: Values, codes: Sequence[int]) -> str:
    words = [class_name(values, code) for code in codes[:4]]
    shown = ", ".join([*map(quoted, words), *(["…"] if len(codes) > 4 else [])])
    return (
        f"{counted(len(codes), 'class', 'classes')} ({shown}), and a binomial regression has two. "
        "Set one against the rest with --positive (positive=), or name another column with "
        "--label (label=). For counts say --family poisson (family='poisson'), or give two "
        "columns, of successes and failures. To keep all the classes, say --family multinomial "
        "(family='multinomial') or --family ordinal (family='ordinal')."
    )


# Noticing a table of frequencies. Its rows of frequency 0 would hide a separation.


def _frequency_doubts(
    columns: Sequence[Column], outcomes: Sequence[Column], unsettled: Sequence[Column], taken: str
) -> Iterator[Doubt]:
    """For the first of the `unsettled` columns that looks like frequencies and holds a 0.

    `taken` is the option that reads it as it was read.
    """
    numbers = {outcome.number for outcome in outcomes}
    for column in unsettled:
        if _looks_like_frequencies(column, columns, numbers):
            reason = f"{column.title} may say how often each row occurs, and holds a 0"
            settings = (
                Setting("label" if column.number in numbers else taken, column.reference),
                Setting("frequency", column.reference),
            )
            yield Doubt(column.places.source, reason, *settings, suspect=True)
            return


def _looks_like_frequencies(column: Column, columns: Sequence[Column], outcomes: set[int]) -> bool:
    """By its name, or because the other columns list each case once, whether it occurs or not."""
    words, height = set(words_of(column.header)), len(column.cells)
    is_named = bool(words & _PLAIN_NAMES) or (bool(words) and words <= _LIKELY_NAMES)
    others = [other for other in columns if other is not column]
    is_crossing = (
        len(others) <= height.bit_length()
        and all(other.has_few_values for other in others)
        and prod(len(other.distinct) for other in others) == height
    )
    if not (is_named or is_crossing) or not _are_counts_with_zero(column):
        return False
    if words and words <= _PLAIN_NAMES:
        return True
    # An input of a truth table has two values, and an index numbers the rows.
    if not is_named and (
        len(column.distinct) <= 2 or column.distinct == {*map(str, range(height))}
    ):
        return False
    cases = set(zip(*(other.texts for other in others), strict=True))
    inputs = set(zip(*(c.texts for c in others if c.number not in outcomes), strict=True))
    return len(cases) == height and 0 < len(inputs) < height


def _are_counts_with_zero(column: Column) -> bool:
    if column.categorical:
        return False
    parts = [cell.replace(",", ".").partition(".") for cell in column.present]
    is_whole = all(whole.isdecimal() and not rest.strip("0") for whole, _, rest in parts)
    return is_whole and any(not whole.strip("0") for whole, _, _ in parts)
