"""Tables and data files, from their text or their workbook."""

from dataclasses import replace

from linsep.errors import InputError
from linsep.readers.options import LazyFunction, ReadOptions
from linsep.readers.tabular.dataset import functions_of
from linsep.readers.tabular.grid import cut
from linsep.readers.tabular.layout import find_layout
from linsep.readers.tabular.notation import plain_numbers
from linsep.readers.tabular.roles import assign, find


def read_table(content: str | bytes, source: str, options: ReadOptions) -> list[LazyFunction]:
    if isinstance(content, bytes):
        from linsep.readers.tabular.workbook import read_workbook

        grid = read_workbook(content, source, options.sheet)
    elif options.sheet is not None:
        raise InputError(f"--sheet is for workbooks, and {source} is text.")
    else:
        grid = cut(content, source)
    layout = find_layout(grid, options.header)
    kept = [find(layout.columns, wanted, "--keep") for wanted in options.keep]
    columns = [replace(c, as_typed=True) if c in kept else c for c in layout.columns]
    inputs, labels = assign(layout._replace(columns=columns), options)
    plain = plain_numbers([*inputs, *labels], options.decimal, grid.separator)
    notes = [*grid.notes, *layout.notes]
    return functions_of(plain[: len(inputs)], plain[len(inputs) :], options, notes)
