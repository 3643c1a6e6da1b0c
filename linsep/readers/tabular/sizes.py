"""The limits on the size of a table."""

from linsep.errors import InputError
from linsep.runtime.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS

# A small workbook or sparse file can stand for a vast table, whose cells become Python objects.
MAX_FILLED_CELLS = 20_000_000


def check_size(
    rows: int, columns: int, cells: int, source: str, most_cells: int = MAX_CELLS
) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, most_cells, "cells"),
    ):
        if count > limit:
            raise InputError(f"{source} has more than {limit:,} {what}, the limit.")
