"""Any source as a dataset, for the questions that go beyond one class against another."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from linsep.errors import InputError
from linsep.model.circuits import tabulated
from linsep.model.functions import Circuit, Encoding, Origin, default_inputs
from linsep.model.rows import as_sample
from linsep.readers.files import TABLE_KINDS, contents, file_of, identified
from linsep.readers.options import LazyFunction, ReadOptions
from linsep.readers.points import frame_layout
from linsep.readers.source import dataset_of_python, only_output, outputs_of, picked
from linsep.readers.tabular.classes import functions_of
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.dataset import Features, LabelledTable
from linsep.readers.tabular.frames import is_frame
from linsep.readers.tabular.layout import Layout
from linsep.readers.tabular.table import dataset_of_file, open_table
from linsep.runtime.limits import MAX_ROWS


def read_dataset(source: Any, y: Any, options: ReadOptions) -> LabelledTable:
    """The inputs and the labels, before any class is picked.

    >>> dataset = read_dataset([["red", 1], ["blue", 2]], [0, 7], ReadOptions())
    >>> [(source.name, list(inputs)) for source, inputs in dataset.features.sources()]
    [('x1', [0, 1]), ('x2', [2])]
    """
    if y is None and (path := file_of(source)):
        file = identified(path, options.encoding)
        if file.kind not in TABLE_KINDS:
            return _of_outputs(picked(contents(file, options), options))
        dataset = dataset_of_file(file.kind, file.content, file.name, options)
        dataset = replace(dataset, notes=[*dataset.notes, *file.notes])
    elif found := dataset_of_python(source, y, options):
        dataset = found
    else:
        return _of_outputs(outputs_of(source, None, options))
    open_rows = any(
        cell.casefold() in marks
        for column, marks in zip(dataset.labels, dataset.dont_cares, strict=False)
        for cell in (column.distinct if marks else ())
    )
    if open_rows or dataset.features.cubes is not None:
        return _of_outputs(picked(functions_of(dataset, options), options))
    if options.output is None:
        return dataset
    return replace(dataset, labels=picked(dataset.labels, options), dont_cares=())


def read_layout(source: Any, options: ReadOptions) -> Layout | None:
    """The columns of a frame or of a table in a file, before any has a role. Else None."""
    if path := file_of(source):
        file = identified(path, options.encoding)
        if file.kind not in TABLE_KINDS or file.kind == "libsvm":
            return None
        table = open_table(file.kind, file.content, file.name, options)
        if not isinstance(table, Layout):
            return None
        return table._replace(notes=[*table.notes, *file.notes])
    return frame_layout(source, options) if is_frame(source) else None


def origin_of(dataset: LabelledTable, *notes: str, labels: Sequence[object] = ()) -> Origin:
    """What a sample of the dataset's rows keeps of their source. `labels` are as given."""
    places = dataset.labels[0].places
    return Origin(
        notes=(*dataset.notes, *(doubt.note for doubt in dataset.doubts), *notes),
        lines=places.lines,
        line_word=places.line_word,
        row_names=places.row_names,
        encoding=replace(dataset.features.encoding, labels=tuple(labels)),
    )


def _of_outputs(outputs: list[LazyFunction]) -> LabelledTable:
    """A function's defined rows, with its outputs as the labels."""
    function = tabulated(only_output(outputs).build())
    if isinstance(function, Circuit) or function.row_count > MAX_ROWS:
        raise InputError(f"The function has more than {MAX_ROWS:,} rows, the limit for data.")
    sample = as_sample(function)
    origin = sample.origin
    places = Places(sample.name, list(origin.lines) or range(sample.row_count), origin.line_word)
    label = Column(0, sample.name, [str(label) for label in sample.labels], places)
    encoding = origin.encoding or Encoding(
        named=sample.inputs != default_inputs(len(sample.inputs))
    )
    features = Features(
        sample.inputs,
        sample.columns,
        sample.scales,
        encoding,
        tolerance=sample.tolerance,
        default_radii=origin.default_radii,
    )
    doubts = outputs[0].doubts
    notes = [note for note in origin.notes if note not in {doubt.note for doubt in doubts}]
    return LabelledTable(features, [label], notes, doubts=doubts)
