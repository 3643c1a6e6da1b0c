"""A table that lists only its nonzero numbers, as LIBSVM and sparse ARFF files do."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linsep.errors import quoted
from linsep.model.arrays import Array
from linsep.model.encoding import Encoding
from linsep.model.packing import sparse_from_entries, unpacked
from linsep.readers.options import ReadOptions
from linsep.readers.tabular.cells.decimals import over_one_denominator
from linsep.readers.tabular.cells.kinds import PLAIN_NUMBER
from linsep.readers.tabular.cells.values import missing_rows
from linsep.readers.tabular.columns import Column
from linsep.readers.tabular.dataset import Dataset, Features, read_note


class SparseTable(NamedTuple):
    """Entry i puts `values[i]` in the row `rows[i]` and the input `positions[i]`."""

    names: tuple[str, ...]
    rows: Array
    positions: Array
    values: Sequence[str]
    label: Column
    encoding: Encoding
    notes: Sequence[str] = ()

    def features(self) -> Features:
        places = self.label.places
        lines = np.array(places.lines)[self.rows]
        entries = Column(0, "value", self.values, replace(places, lines=lines.tolist()))
        if not entries.plain_decimals:
            k = next(k for k, value in enumerate(self.values) if not PLAIN_NUMBER.fullmatch(value))
            column = replace(entries, header=self.names[self.positions[k]])
            raise column.fault(k, f"{quoted(self.values[k])} is not a number.")
        # One denominator serves all inputs.
        numerators, scale = over_one_denominator(entries)
        shape = len(self.label.cells), len(self.names)
        columns = sparse_from_entries(shape, self.rows, self.positions, unpacked(numerators))
        return Features(self.names, columns, (scale,) * len(self.names), self.encoding)


def sparse_dataset(table: SparseTable, options: ReadOptions) -> Dataset:
    replace(options, positive=None).refuse_table_options("tables that are not sparse")
    if gaps := missing_rows(table.label):
        raise table.label.fault(gaps[0], "the label is missing. Fill it in, or delete the row.")
    table = table._replace(names=options.input_names(len(table.names), table.names))
    notes = [read_note(len(table.label.cells), table.names), *table.notes]
    return Dataset(table.features(), [table.label], notes)
