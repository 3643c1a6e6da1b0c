"""Tables that list only their nonzero numbers: LIBSVM and SVMlight files, and sparse ARFF.

A LIBSVM line has a label or several, and then index:value for each nonzero input.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from linsep.errors import InputError, quoted
from linsep.model.arrays import Array, sparse_from_entries, unpacked
from linsep.model.functions import Encoding
from linsep.readers.options import ReadOptions
from linsep.readers.radii import Kind
from linsep.readers.tabular.columns import PLAIN_NUMBER, Column, Places, check_size
from linsep.readers.tabular.dataset import Features, LabelledTable, missing_rows, read_note
from linsep.readers.tabular.decimals import over_one_denominator
from linsep.readers.tabular.roles import is_measured

_PAIR = r"[0-9]{1,18}+:[^\s:]++"
_LINE = re.compile(rf"\s*+([^\s:]++(?!:))?+(\s*+qid:[0-9]++)?+((?:\s*+{_PAIR})*+)\s*+")
_COUNTS = re.compile(r"[0-9]+ [0-9]+ [0-9]+\s*")  # of rows, inputs and labels


class SparseTable(NamedTuple):
    """Entry i puts `values[i]` in the row `rows[i]` and the input `positions[i]`."""

    names: tuple[str, ...]
    rows: Array
    positions: Array
    values: Sequence[str]
    label: Column
    encoding: Encoding
    notes: Sequence[str] = ()
    is_libsvm: bool = False  # so a label may list several classes, or be a regression's target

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


def read_libsvm(text: str, source: str) -> SparseTable:
    """Indices count from 1, unless one is 0, as scikit-learn writes them."""
    lines: list[int] = []
    labels, pairs, queries = [], [], False
    for line, written in enumerate(text.split("\n"), 1):
        bare = written.partition("#")[0]
        if not bare.strip() or (not lines and _COUNTS.fullmatch(bare)):
            continue
        match = _LINE.fullmatch(bare)
        if not match:
            raise InputError(
                f"{source}:{line}: {_problem(bare)} A LIBSVM line is like +1 3:0.5 7:1."
            )
        lines.append(line)
        labels.append(match[1] or "")
        pairs.append(match[3])
        queries = queries or bool(match[2])
    words = " ".join(pairs).replace(":", " ").split()
    if not words:
        raise InputError(f"{source} holds no index:value pair, so it has no inputs.")
    indices = np.array(words[::2], dtype=np.int64)
    rows = np.repeat(np.arange(len(lines)), [row.count(":") for row in pairs])
    first_index = min(int(indices.min()), 1)
    last = int(indices.max())
    check_size(len(lines), last - first_index + 1, len(indices), source)
    keys = np.sort(rows * (last + 1) + indices)
    if len(twice := keys[1:][keys[1:] == keys[:-1]]):
        row, index = divmod(int(twice[0]), last + 1)
        raise InputError(f"{source}:{lines[row]}: the index {index} is given twice.")
    return SparseTable(
        tuple(f"x{index}" for index in range(first_index, last + 1)),
        rows,
        indices - first_index,
        words[1::2],
        Column(1, "", labels, Places(source, lines)),
        Encoding(first_index=first_index),
        ["The qid of each row is not used."] if queries else [],
        is_libsvm=True,
    )


def _problem(line: str) -> str:
    pairs = line.split()[1:] or line.split()
    bad = (pair for pair in pairs if not re.fullmatch(_PAIR, pair))
    return f"{quoted(max(bad, key=lambda pair: not pair.startswith('qid:')))} is not index:value."


def sparse_dataset(table: SparseTable, options: ReadOptions) -> LabelledTable:
    replace(options, positive=None).refuse_table_options("tables that are not sparse")
    label = table.label
    several = table.is_libsvm and any("," in cell for cell in label.distinct)
    if not several and (gaps := missing_rows(label)):
        raise label.fault(gaps[0], "the label is missing. Fill it in, or delete the row.")
    if several and options.positive is not None:
        raise InputError(f"{label.places.source} has an output for each class: say --output.")
    if table.is_libsvm and not several and options.positive is None and is_measured(label):
        raise InputError(
            f"{label.places.source}: its {len(label.distinct):,} different labels look like the "
            "target of a regression, and not like classes. Cut them into classes first."
        )
    table = table._replace(names=options.input_names(len(table.names), table.names))
    notes = [read_note(len(table.label.cells), table.names), *table.notes]
    features = table.features().with_radii([Kind.TEXT] * len(table.names), options)
    return LabelledTable(features, _one_for_each_class(label) if several else [label], notes)


def _one_for_each_class(label: Column) -> list[Column]:
    """For labels such as `1,3`: whether each row has the class."""
    rows = [cell.split(",") for cell in label.cells]
    classes = [name for name in dict.fromkeys(chain.from_iterable(rows)) if name]
    check_size(len(rows), len(classes), len(rows) * len(classes), label.places.source)
    return [
        replace(label, header=name, cells=["1" if name in row else "0" for row in rows])
        for name in classes
    ]
