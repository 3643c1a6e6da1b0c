"""Tables and data files: from their content to their columns, their dataset and their functions.

The readers of ARFF, Parquet and workbooks are imported on demand, so that CSV starts sooner.
"""

from collections.abc import Sequence
from dataclasses import replace

from linsep.errors import InputError
from linsep.readers.options import LazyFunction, ReadOptions, Remarks, reused
from linsep.readers.tabular.classes import functions_of
from linsep.readers.tabular.columns import Column
from linsep.readers.tabular.dataset import LabelledTable, dataset_of, with_stated_types
from linsep.readers.tabular.grid import Grid, cut_into_cells, filled_width
from linsep.readers.tabular.large import large_layout
from linsep.readers.tabular.layout import Layout, find_layout
from linsep.readers.tabular.roles import inputs_and_labels
from linsep.readers.tabular.sparse import SparseTable, read_libsvm, sparse_dataset


def read_table(
    content: str | bytes, source: str, options: ReadOptions, kind: str
) -> list[LazyFunction]:
    return functions_of(dataset_of_file(kind, content, source, options), options)


def open_table(
    kind: str, content: str | bytes, source: str, options: ReadOptions
) -> Layout | SparseTable:
    """What a file holds, before any column has a role."""
    if options.sheet is not None and (kind == "parquet" or isinstance(content, str)):
        raise InputError(f"--sheet is for workbooks, and {source} is none.")
    if kind in ("arff", "libsvm", "parquet") and options.header is not None:
        raise InputError(f"{source} says itself what its columns are. Leave --header out.")
    if isinstance(content, str):
        if kind == "arff":
            from linsep.readers.tabular.arff import read_arff

            return read_arff(content, source, options)
        if kind == "libsvm":
            return read_libsvm(content, source)
        if large := large_layout(content, source, options):
            return large
    key = ("layout", content, source, options.for_layout, options.needed)
    return reused(key, lambda: _layout(kind, content, source, options))


def _layout(kind: str, content: str | bytes, source: str, options: ReadOptions) -> Layout:
    if isinstance(content, str):
        return find_layout(cut_into_cells(content, source), options)
    if kind == "parquet":
        from linsep.readers.tabular.frames import read_parquet

        return Layout(read_parquet(content, source, options.needed))
    grid = open_workbook(content, source, options.sheet)
    if all(filled_width(row.cells) == 1 for row in grid.rows):  # text pasted into one column
        lines = {row.line: row.cells[0] for row in grid.rows}
        text = "\n".join(lines.get(k + 1, "") for k in range(max(lines, default=0)))
        grid = cut_into_cells(text, source)._replace(notes=grid.notes)
    return find_layout(grid, options)


def open_workbook(content: bytes, source: str, sheet: str | None) -> Grid:
    from linsep.readers.tabular.workbook import read_workbook

    return read_workbook(content, source, sheet)


def dataset_of_file(
    kind: str, content: str | bytes, source: str, options: ReadOptions
) -> LabelledTable:
    table = open_table(kind, content, source, options)
    if isinstance(table, SparseTable):
        return sparse_dataset(table, replace(options, label=()) if kind == "arff" else options)
    return dataset_of_layout(table, options)


def dataset_of_layout(
    layout: Layout, options: ReadOptions, beside: Sequence[Column] = ()
) -> LabelledTable:
    """Columns `beside` the labels, such as survival times, follow them and lose the same rows."""
    columns = with_stated_types(layout.columns, options)
    remarks = Remarks(list(layout.notes), list(layout.doubts))
    inputs, labels = inputs_and_labels(layout._replace(columns=columns), options, remarks)
    dataset = dataset_of(inputs, [*labels, *beside], options, remarks, layout.delimiter)
    used = {*inputs, *labels}
    encoding = replace(
        dataset.features.encoding,
        label_columns=tuple(column.number for column in labels),
        unused_columns=tuple(column.number for column in columns if column not in used),
    )
    return replace(dataset, features=replace(dataset.features, encoding=encoding))
