"""From a source to a regression as people fit it: its outcome, intercept and reference levels."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from linsep.errors import InputError, option, quoted
from linsep.model.arrays import packed, unpacked
from linsep.model.functions import Sample, SparseColumns
from linsep.questions.separation.certificate import Factor, RegressionModel
from linsep.questions.separation.outcomes import (
    Outcome,
    frequency_counts,
    outcome_counts,
    two_classes,
    with_outcome,
)
from linsep.readers.datasets import origin_of, read_dataset, read_layout
from linsep.readers.files import file_of
from linsep.readers.options import Doubt, ReadOptions
from linsep.readers.points import column_beside, mapping_layout, read_points
from linsep.readers.regression.frequencies import frequency_doubts
from linsep.readers.regression.models import Levels, is_model, model_data
from linsep.readers.source import picked
from linsep.readers.tabular.columns import Column, abridged, find_columns
from linsep.readers.tabular.dataset import Features, LabelledTable
from linsep.readers.tabular.layout import Layout
from linsep.readers.tabular.table import dataset_of_layout

# patsy loads pandas, which takes longer than most answers do. So only a formula loads it.
if TYPE_CHECKING:
    from linsep.readers.regression.terms import ModelFormula
_OUTCOME_AND_TILDE = re.compile(r"\s*(?!not\b)\w+\s*~")  # in a Boolean formula, ~ is NOT


class ModelOptions(NamedTuple):
    """What the user says of the model, apart from its outcome."""

    bias: bool = True
    formula: str | None = None
    frequency: Any = None  # the name of a column, or an array


class Observations(NamedTuple):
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
) -> tuple[Observations, Outcome]:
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
) -> Observations:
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
        doubts = frequency_doubts(layout.columns, dataset.labels, unsettled, taken)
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
) -> tuple[Observations, list[Column]]:
    """With the columns to which the user gave no role."""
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
    from linsep.readers.regression.terms import parsed

    for name in ("label", "inputs", "output"):
        if getattr(options, name):
            raise InputError(f"The formula names the outcome and inputs. Leave {option(name)} out.")
    if not design.bias:
        raise InputError("Leave --no-bias (bias=False) out, and end the formula with - 1.")
    return parsed(str(design.formula))


def _of_formula(
    formula: ModelFormula, layout: Layout, options: ReadOptions, beside: dict[str, Column]
) -> tuple[Observations, list[Column]]:
    """With the columns that it uses."""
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
) -> Observations:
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
    return Observations(replace(dataset, labels=labels), beside, design.bias)


def _design_names(matrix: Any) -> tuple[str, ...] | None:
    """The column names that patsy and formulaic keep beside an array."""
    if hasattr(matrix, "columns"):
        return None
    design = getattr(matrix, "design_info", None) or getattr(matrix, "model_spec", None)
    return tuple(design.column_names) if design else None


def _unwrapped(matrix: Any) -> Any:
    return matrix.__wrapped__ if hasattr(type(matrix), "model_spec") else matrix


def _as_regression(
    observed: Observations, outcome: Outcome, positive: str | None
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
        model = model._replace(frequency=frequency_counts(column))
    counts, classes = outcome_counts(observed.dataset.labels, outcome, positive), None
    if outcome.compares:
        time, strata = observed.beside.get("time"), observed.beside.get("strata")
        model, labels, classes = with_outcome(model, outcome, first, time, strata, positive)
    elif counts:
        model, labels = model._replace(counts=counts), unpacked(counts[0].values) != 0
    else:
        labels, classes = two_classes(first, positive)
    if observed.formula:
        notes.insert(0, f"The formula is {observed.formula}.")
    origin = origin_of(observed.dataset, *notes)
    origin = replace(origin, classes=classes, unconfirmed_formula=observed.formula)
    return features.sample(tuple(labels.tobytes()), first.name, origin), model


def _coefficients(observed: Observations, outcome: Outcome) -> tuple[RegressionModel, list[str]]:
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
