"""From input columns and label columns to functions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

from linsep.errors import InputError, quoted
from linsep.model.convert import as_table
from linsep.model.functions import Function, Sample
from linsep.model.numbers import counted
from linsep.model.origin import OneAgainstRest, Origin
from linsep.readers.cubes import Cover, overlap
from linsep.readers.options import LazyFunction, ReadOptions, distinct
from linsep.readers.tabular.cells import BOTH_VALUES, DONT_CARE, truth_values
from linsep.readers.tabular.classes import Target, targets
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.grid import check_size
from linsep.readers.tabular.values import missing_rows, read_values


def is_truth_column(column: Column, open_cells: frozenset[str]) -> bool:
    """Whether the column holds only truth values, −1 and 1, gaps, and these open cells."""
    if column.is_array or len(column.distinct) > 20:
        return False
    gaps = {column.cells[k] for k in missing_rows(column)}
    cells = {cell for cell in column.distinct - gaps if cell.casefold() not in open_cells}
    return truth_values(cells) is not None or cells <= {"-1", "1", "+1", "-1.0", "1.0"}


@dataclass(frozen=True)
class _Inputs:
    names: tuple[str, ...]
    columns: tuple[tuple[int, ...], ...]
    scales: tuple[int, ...]
    cubes: list[str] | None = None  # in place of columns, where a cell stands for both values


def functions_of(
    inputs: list[Column], labels: list[Column], options: ReadOptions, notes: list[str]
) -> list[LazyFunction]:
    typed_table = all(is_truth_column(column, BOTH_VALUES) for column in inputs)
    open_cells = [
        DONT_CARE if typed_table and is_truth_column(column, DONT_CARE) else frozenset[str]()
        for column in labels
    ]
    allowed = [BOTH_VALUES if typed_table else frozenset[str]()] * len(inputs) + open_cells
    columns = _complete_rows([*inputs, *labels], allowed, options, notes)
    inputs, labels = columns[: len(inputs)], columns[len(inputs) :]
    features = (typed_table and _cubes(inputs)) or _features(inputs, notes)
    size = f"{counted(len(labels[0].cells), 'row')} and {counted(len(inputs), 'input')}"
    notes.insert(0, f"Read {size}: {_listed(inputs)}.")
    return [
        output
        for column, cells in zip(labels, open_cells, strict=True)
        for output in _outputs(features, column, cells, options, notes, alone=len(labels) == 1)
    ]


def _listed(columns: Sequence[Column]) -> str:
    names = [column.name for column in columns]
    return ", ".join(names if len(names) <= 8 else [*names[:3], "…", names[-1]])


def _complete_rows(
    columns: list[Column], allowed: list[frozenset[str]], options: ReadOptions, notes: list[str]
) -> list[Column]:
    gaps = [missing_rows(column, cells) for column, cells in zip(columns, allowed, strict=True)]
    dropped = set().union(*gaps)
    if not dropped:
        return columns
    for column, rows in zip(columns, gaps, strict=True):
        if len(rows) == len(column.cells) and column.places.source not in ("X", "y"):
            raise column.fault(
                0, f"the column is empty. Leave it out: --ignore {column.reference}."
            )
    if not options.drop_incomplete:
        first = min(dropped)
        column = next(column for column, rows in zip(columns, gaps, strict=True) if first in rows)
        cell = str(column.cells[first])
        raise column.fault(
            first,
            f"the cell is {f'missing ({quoted(cell)})' if cell else 'empty'}. Fill it in, or drop "
            f"the {counted(len(dropped), 'row')} with gaps by --drop-incomplete "
            "(drop_incomplete=True in Python).",
        )
    kept = [k not in dropped for k in range(len(columns[0].cells))]
    if not any(kept):
        raise InputError(f"{columns[0].places.source}: every row has a gap. --ignore its column.")
    notes.append(f"Dropped {counted(len(dropped), 'incomplete row')}.")
    places = _only(columns[0].places, kept)
    return [column.only(kept, places) for column in columns]


def _only(places: Places, kept: Sequence[bool]) -> Places:
    return replace(places, lines=list(compress(places.lines, kept)))


def _features(inputs: list[Column], notes: list[str]) -> _Inputs:
    names: list[str] = []
    columns, scales, encoded = [], [], []
    source, rows = inputs[0].places.source if inputs else "", len(inputs[0].cells) if inputs else 0
    for column in inputs:
        values = read_values(column)
        notes += [values.note] if values.note else []
        if values.words and not values.truth:
            width = len(names) + len(values.words)
            check_size(rows, width, rows * width, f"With {column.title} one-hot encoded, {source}")
            encoded.append(column)
            names += [f"{column.name}={word}" for word in values.words]
            columns += [
                tuple([int(code == k) for code in values.codes]) for k in range(len(values.words))
            ]
            scales += [1] * len(values.words)
        else:
            names.append(column.name)
            columns.append(values.codes)
            scales.append(values.scale)
    if encoded:
        notes.append(f"One-hot encoded {_listed(encoded)}, giving {len(names):,} weights in all.")
    if encoded and len(inputs) == 1 and len(names) == rows:
        notes.append("Each row has a weight of its own, so any labels would be separable.")
    return _Inputs(distinct(names, source), tuple(columns), tuple(scales))


def _cubes(inputs: list[Column]) -> _Inputs | None:
    both = [
        {cell for cell in column.distinct if cell.casefold() in BOTH_VALUES} for column in inputs
    ]
    if not any(both):
        return None
    spelled = []
    for column, cells in zip(inputs, both, strict=True):
        truth = truth_values(column.distinct - cells)
        if truth is None:
            raise column.fault(0, "a table with - or x for both values needs inputs of 0 and 1.")
        spelled.append([str(truth.get(cell, "-")) for cell in column.cells])
    names = distinct([column.name for column in inputs], inputs[0].places.source)
    return _Inputs(names, (), (), ["".join(row) for row in zip(*spelled, strict=True)])


def _outputs(
    features: _Inputs,
    column: Column,
    open_cells: frozenset[str],
    options: ReadOptions,
    notes: list[str],
    *,
    alone: bool,
) -> list[LazyFunction]:
    kept = [not open_cells or cell.casefold() not in open_cells for cell in column.cells]
    if not all(kept):
        column = column.only(kept, _only(column.places, kept))
        features = replace(
            features,
            columns=tuple(tuple(compress(values, kept)) for values in features.columns),
            cubes=features.cubes and list(compress(features.cubes, kept)),
        )
    values = read_values(column)
    outputs, many = [], len(set(values.codes)) > 2
    for target in targets(column, values, options.positive, alone=alone):
        negative, positive = (w if w == "the rest" else quoted(w) for w in target.classes)
        label = f"The label is {column.title}." if column.number else "The labels are y."
        sides = f"The positive class is {positive}, against {negative}."
        said = [
            *notes,
            values.note,
            label,
            OneAgainstRest(sides) if many else sides,
        ]
        places = column.places
        origin = Origin(
            "", tuple(filter(None, said)), places.lines, places.line_word, target.classes
        )
        build = partial(_function, features, column, values.codes, target, origin)
        outputs.append(LazyFunction(target.name, build))
    return outputs


def _function(
    features: _Inputs, column: Column, codes: Sequence[int], target: Target, origin: Origin
) -> Function:
    labels = tuple([int(code == target.code) for code in codes])
    if features.cubes is None:
        sample = Sample(
            features.names, features.columns, features.scales, labels, target.name, origin
        )
        table = as_table(sample)
        # Repeated rows stay, since each of them counts in `closest` and `train`.
        return table if table and table.row_count == sample.row_count else sample
    off, on = ([k for k, label in enumerate(labels) if label == y] for y in (0, 1))
    cover = Cover([features.cubes[k] for k in on], [features.cubes[k] for k in off])
    if found := overlap(cover.on or (), cover.off or ()):
        first, second = sorted([on[found[0]], off[found[1]]])
        other = f"{origin.line_word} {column.places.lines[first]}"
        raise column.fault(second, f"this row and {other} overlap but differ in their output.")
    return cover.function(features.names, target.name, replace(origin, lines=()))
