"""What a search that goes row by row refuses: too many rows, and a point with both labels."""

from linsep.errors import InputError
from linsep.model.functions import Circuit, Function, Sample, Table
from linsep.solve.data.matrix import Data
from linsep.solve.data.points import Points


def listable(function: Function, command: str, limit: int) -> Table | Sample:
    if isinstance(function, Circuit):
        rows = f"2^{len(function.inputs)}"
    elif function.row_count > limit:
        rows = f"{function.row_count:,}"
    else:
        return function
    raise InputError(
        f"The search is too large to try: {command} takes up to {limit:,} rows, and this "
        f"function has {rows}. `linsep check` can still say whether it is separable."
    )


def refuse_twins(function: Table | Sample, points: Points, what: str) -> None:
    if twins := Data(points.sample()).twins():
        lines = [row.line for row in points.core(dict.fromkeys(twins, 1), function)]
        where = ""
        if None not in lines:
            where = f" ({function.origin.line_word}s {lines[0]} and {lines[1]})"
        raise InputError(
            f"One point has both labels{where}, so no {what} computes this. "
            "Drop one of the two rows, or ask `linsep closest` for the best unit."
        )
