"""Python's arrays and frames as a dataset, or as the columns of rows to predict."""

from dataclasses import replace
from typing import Any

from linsep.errors import InputError
from linsep.readers.options import ReadOptions
from linsep.readers.tabular.arrays import _columns
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.dataset import Dataset, Features, encoded
from linsep.readers.tabular.stated import stated_column


def unlabelled(x: Any) -> Features | list[Column]:
    return _stated(x, "X")


def dataset_in_python(x: Any, y: Any, options: ReadOptions) -> Dataset | None:
    if y is None:
        return None
    inputs, (label, *more) = _stated(x, "X"), _stated(y, "y")
    if more or len(label.cells) != len(inputs[0].cells):
        raise InputError("y must hold one label for each row of X.")
    label = replace(label, number=0, header=label.header or "y", as_typed=True)
    return encoded(inputs, [label], options)


def _stated(data: Any, what: str) -> list[Column]:
    names, columns = _columns(data, what)
    if not columns or not len(columns[0]):
        raise InputError(f"{what} is empty.")
    places = Places(what, range(len(columns[0])), "row")
    return [
        stated_column(j + 1, names[j] if names else "", values, places)
        for j, values in enumerate(columns)
    ]
