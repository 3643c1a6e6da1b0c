"""The design matrix of a formula on a table, with the columns, names and order of statsmodels.

patsy chooses each term's contrasts from the factors' levels alone. The products are taken here, so
that they are exact wherever their factors are.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import patsy
from patsy.categorical import C

from linsep.errors import InputError, did_you_mean, option, quoted
from linsep.model.arrays import unpacked
from linsep.model.functions import Encoding
from linsep.model.numbers import Number, number_text
from linsep.readers.options import ReadOptions, Remarks, distinct
from linsep.readers.radii import PRECISION, Kind, tolerance_of
from linsep.readers.regression import arithmetic
from linsep.readers.regression.arithmetic import Numbers
from linsep.readers.regression.formulas import (
    Category,
    FormulaFactor,
    ModelFormula,
    Value,
    as_category,
)
from linsep.readers.regression.models import Levels
from linsep.readers.tabular.columns import (
    NO_MARKS,
    Column,
    Places,
    abridged,
    check_size,
    find_columns,
)
from linsep.readers.tabular.dataset import (
    Features,
    LabelledTable,
    Values,
    complete_rows,
    kind_of,
    missing_rows,
    read_note,
    read_values,
    refuse_uncomputed,
    with_stated_types,
)
from linsep.readers.tabular.decimals import plain_numbers
from linsep.readers.tabular.frames import category_column
from linsep.readers.tabular.layout import Layout
from linsep.readers.tabular.quantities import as_numbers, holds_dates, holds_quantities

INTERCEPT = "Intercept"
MAX_COEFFICIENTS = 5_000  # a category's contrasts are a square matrix of floats
_WHOLE = re.compile(r"[+-]?[0-9]+")


def columns_of(formula: ModelFormula, columns: Sequence[Column]) -> dict[str, Column]:
    """The columns that the formula uses, by its names for them."""
    found = {}
    for name in formula.columns:
        # Python's parser normalises names, so that the micro sign becomes a mu.
        matches = [c for c in columns if c.name == name] or [
            c for c in columns if unicodedata.normalize("NFKC", c.name) == name
        ]
        if len(matches) != 1:
            names = [column.name for column in columns]
            raise InputError(
                f"{columns[0].places.source}: the formula's {quoted(name)} names no single column."
                f"{'' if matches else did_you_mean(name, names)} The columns are {abridged(names)}."
            )
        found[name] = matches[0]
    return found


def formula_dataset(
    formula: ModelFormula, layout: Layout, options: ReadOptions, beside: Sequence[Column] = ()
) -> tuple[LabelledTable, list[Levels]]:
    """The design without its intercept, and its categories.

    The labels are the outcomes, and then the columns `beside` them.
    """
    columns = with_stated_types(layout.columns, options)
    used = columns_of(formula, columns)
    for column in set(used.values()).intersection(
        find_columns(columns, options.ignore, "--ignore")
    ):
        raise InputError(f"The formula uses {column.title}, so {option('ignore')} cannot name it.")
    refuse_uncomputed(list(used.values()))
    remarks = Remarks(list(layout.notes), list(layout.doubts))
    plain = [factor.plain_column for factor in formula.outcomes]
    factors = [*formula.factors.values(), *(f for f in formula.outcomes if not f.plain_column)]
    names = list(dict.fromkeys(name for factor in factors for name in factor.columns))
    calculated = {name for factor in factors if factor.is_calculated for name in factor.columns}
    inputs = [
        used[name] if name in calculated else _with_text_as_levels(used[name]) for name in names
    ]
    labels = [*(used[name] for name in plain if name), *beside]

    n, marks = len(inputs), [NO_MARKS] * (len(inputs) + len(labels))
    kept = complete_rows([*inputs, *labels], marks, options, remarks.notes, len(labels))
    kept[:n] = [as_numbers(column, options.day_first, remarks) for column in kept[:n]]
    kept = plain_numbers(kept, options.decimal, layout.delimiter, remarks)
    places, rest = kept[0].places, iter(kept[n:])
    if not (height := len(kept[0].cells)):
        raise InputError(f"{places.source} defines no row, so there is nothing to fit.")
    data = dict(zip(names, _variables(kept[:n], inputs, options.tolerance), strict=True))
    outcomes = [
        next(rest) if factor.plain_column else _outcome(factor, factor.value(data, places), places)
        for factor in formula.outcomes
    ]
    values = {code: factor.value(data, places) for code, factor in formula.factors.items()}
    values |= {c: as_category(v) for c, v in values.items() if getattr(v, "dtype", None) is bool}
    categories = [
        Levels.of(code, value.levels, value.codes)
        for code, value in values.items()
        if isinstance(value, Category)
    ]
    features = _design(formula, values, places, options)
    notes = [read_note(height, [column.name for column in kept[:n]]), *remarks.notes]
    return LabelledTable(features, [*outcomes, *rest], notes, doubts=remarks.doubts), categories


# From columns to values


def _with_text_as_levels(column: Column) -> Column:
    """Text is a category to statsmodels, even if it reads as a number, a dose or a date.

    In a file everything is text, so there only the few repeated values of a design are.
    """
    if column.is_array or column.categorical:
        return column
    if column.given is not None and not column.from_text and not column.stated:
        return replace(column, categorical=True)
    is_repeated = column.has_few_values and 2 * len(column.distinct) <= len(column.cells)
    if is_repeated and not column.plain_decimals and not any(column.stated):
        return replace(column, categorical=holds_dates(column) or holds_quantities(column))
    return column


def _variables(
    columns: Sequence[Column], as_given: Sequence[Column], tolerance: Number | None
) -> Iterator[Value]:
    read = list(map(read_values, columns))
    numeric = [j for j, values in enumerate(read) if not values.words]
    radii = tolerance_of(
        [read[j].codes for j in numeric],
        [read[j].scale for j in numeric],
        [kind_of(columns[j]) for j in numeric],
        0 if tolerance == 0 else None,
    )
    kinds = {}
    if radii and radii.relative:
        of_share = {radii.denominator >> bits: Kind(size) for size, bits in PRECISION.items()}
        kinds = {j: of_share[tau] for j, tau in zip(numeric, radii.relative, strict=True) if tau}
    for j, (column, values) in enumerate(zip(columns, read, strict=True)):
        if values.words:
            yield _words(column, values)
            continue
        numbers = Numbers(unpacked(values.codes), values.scale, dtype=_dtype(as_given[j], values))
        yield Numbers(numbers.floats(), kind=kinds[j]) if j in kinds else numbers


def _dtype(column: Column, values: Values) -> type:
    """The type that the column has in a frame, or that pandas would give it."""
    if column.is_array and not column.from_text:
        return {"b": bool, "f": float}.get(column.cells.dtype.kind, int)
    if column.given is not None and not column.from_text:
        types = set(map(type, column.given)) - {type(None)}
        return bool if types <= {bool, np.bool_} else int if values.scale == 1 else float
    is_whole = values.scale == 1 and not missing_rows(column)
    return int if is_whole and all(map(_WHOLE.fullmatch, column.distinct)) else float


def _words(column: Column, values: Values) -> Value:
    """Levels are the user's own objects or texts: in their stated order, or else sorted."""
    words = {word.casefold() for word in column.distinct}
    is_file = column.given is None or column.from_text
    if is_file and values.truth and words <= {"true", "false"}:
        return Numbers.truth(unpacked(values.codes))
    are_numbers = column.plain_decimals and (is_file or any(column.stated))
    if are_numbers and not column.levels:
        plain = read_values(replace(column, categorical=False))
        numbers = Numbers(unpacked(plain.codes), plain.scale, dtype=_dtype(column, plain))
        return as_category(numbers)
    objects = {} if is_file else dict(zip(column.texts, column.given, strict=True))
    texts = list(column.levels) or sorted(column.distinct)
    position = {text: k for k, text in enumerate(texts)}
    levels = [objects.get(text, text) for text in texts]
    levels = [level.item() if isinstance(level, np.generic) else level for level in levels]
    return Category(levels, np.array([position[text] for text in column.texts]))


def _outcome(factor: FormulaFactor, value: Value, places: Places) -> Column:
    if isinstance(value, Category):
        return category_column(0, factor.code, value.levels, value.codes.tolist(), places)
    if not value.is_exact:
        return Column(0, factor.code, value.values, places)
    exact = Values((), value.scale)
    cells = [number_text(exact.number(code)) for code in value.values.tolist()]
    return Column(0, factor.code, cells, places)


# From values to the design


class _Shape(NamedTuple):
    """In patsy's protocol for factors, one that only shows its levels, or that it has none."""

    code: str
    origin: None = None

    def name(self) -> str:
        return self.code

    def memorize_passes_needed(self, state: Any, environment: Any) -> int:
        return 0

    def eval(self, state: Any, shapes: dict[str, Any]) -> Any:
        return shapes[self.code]


def _design(
    formula: ModelFormula, values: dict[str, Value], places: Places, options: ReadOptions
) -> Features:
    coding, height = _coding(formula, values), len(places.lines)
    names = [name for name in coding.column_names if name != INTERCEPT or () not in formula.terms]
    check_size(height, len(names), height * len(names), "The formula's design matrix")
    if not names:
        raise InputError("The formula gives no coefficient: each category has one level alone.")
    columns, scales, kinds = [], [], []
    for subterms in coding.term_codings.values():
        for subterm in (subterm for subterm in subterms if subterm.factors):
            for numbers in _subterm_columns(subterm, values):
                formula.factors[subterm.factors[-1].code].finite(numbers)
                column, scale = numbers.stored()
                columns.append(column)
                scales.append(scale)
                kinds.append(numbers.kind)
    names_once = distinct(names, "The formula", "coefficient")
    features = Features(names_once, tuple(columns), tuple(scales), Encoding(named=True))
    return features.with_radii(kinds, options)


def _coding(formula: ModelFormula, values: dict[str, Value]) -> Any:
    """patsy's `DesignInfo`: the subterms of each term, their contrasts, and the columns' names."""
    shapes: dict[str, Any] = dict.fromkeys(values, np.zeros(1))
    sizes = dict.fromkeys(values, 1)
    for code, value in values.items():
        if isinstance(value, Category):
            shapes[code] = C(value.levels[:1], value.contrast, value.levels)
            sizes[code] = len(value.levels)
            _refuse_unknown_level(formula.factors[code], value)
    # Whatever the contrasts, a term has at least as many columns as this.
    least = sum(prod(max(1, sizes[code] - 1) for code in term) for term in formula.terms)
    if max(least, *sizes.values()) > MAX_COEFFICIENTS:
        raise _too_wide(sizes)
    terms = [patsy.Term(list(map(_Shape, term))) for term in formula.terms]
    try:
        (coding,) = patsy.design_matrix_builders(
            [terms], lambda: iter([shapes]), patsy.EvalEnvironment([])
        )
    except (patsy.PatsyError, ValueError) as error:
        raise InputError(f"The formula's terms cannot be coded: {error}.") from None
    if len(coding.column_names) > MAX_COEFFICIENTS:
        raise _too_wide(sizes)
    return coding


def _too_wide(sizes: dict[str, int]) -> InputError:
    widest = max(sizes, key=sizes.__getitem__)
    return InputError(
        f"The formula has more than {MAX_COEFFICIENTS:,} coefficients, the limit. Its largest "
        f"category is {quoted(widest)}, with {sizes[widest]:,} levels."
    )


def _refuse_unknown_level(factor: FormulaFactor, category: Category) -> None:
    """As in patsy, an integer that is no level is a position among them."""
    level = getattr(category.contrast, "reference", getattr(category.contrast, "omit", None))
    count = len(category.levels)
    is_position = isinstance(level, int) and -count <= level < count
    if level is not None and level not in category.levels and not is_position:
        raise factor.no_level(level, category)


def _subterm_columns(subterm: Any, values: dict[str, Value]) -> Iterator[Numbers]:
    """The products of one column of each factor. The first factor's change fastest."""
    widths = [
        subterm.contrast_matrices[f].matrix.shape[1] if f in subterm.contrast_matrices else 1
        for f in subterm.factors
    ]
    for chosen in product(*map(range, reversed(widths))):
        parts = []
        for factor, j in zip(subterm.factors, reversed(chosen), strict=True):
            value = values[factor.code]
            if isinstance(value, Category):
                value = _coded(value, subterm.contrast_matrices[factor].matrix[:, j])
            parts.append(value)
        yield reduce(arithmetic.product, parts)


def _coded(category: Category, contrast: Any) -> Numbers:
    """Polynomial contrasts are computed. All others are whole multiples of 1 / levels."""
    if isinstance(category.contrast, patsy.Poly):
        return Numbers(contrast[category.codes], kind=Kind.FLOAT64)
    scale = 1 if (contrast == np.rint(contrast)).all() else len(category.levels)
    return Numbers(np.rint(contrast * scale).astype(np.int64)[category.codes], scale)
