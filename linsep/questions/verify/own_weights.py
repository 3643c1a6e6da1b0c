"""`verify --weights`: a user's own unit, and the rows where it fails."""

from operator import mul

from linsep.cli import status, terminal
from linsep.errors import InputError
from linsep.kernel import FORMAT, cleared
from linsep.model import to_json
from linsep.model.answers import Convention, Unit
from linsep.model.numbers import counted, number_text
from linsep.model.simulate import tabulated
from linsep.present import rows
from linsep.present.blocks import say
from linsep.present.printers.text import as_report
from linsep.present.reports import headline, rows_text, what_was_read
from linsep.questions.arguments import exact_number, exact_numbers
from linsep.questions.verify.trial import failures
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import time_limit


def try_weights(
    output: LazyFunction,
    typed: str,
    typed_bias: str,
    convention: Convention,
    timeout: float,
    *,
    as_json: bool,
) -> int:
    weights, bias = exact_numbers(typed, "--weights"), exact_number(typed_bias, "--bias")
    function = output.build()
    if len(weights) != len(function.inputs):
        raise InputError(
            f"--weights gives {counted(len(weights), 'number')}, but the function has "
            f"{counted(len(function.inputs), 'input')}: {rows.names_text(function.inputs)}."
        )
    *whole, whole_bias = cleared([*weights, bias])
    with time_limit(timeout):
        function = tabulated(function)
        failure = failures(function, Unit(tuple(whole), whole_bias), convention)
    wrong = failure.rows if failure else []
    scores = [sum(map(mul, weights, row.x), bias) for row in wrong]
    if as_json:
        shown = [
            {"x": row.x, "y": row.y, "score": score}
            for row, score in zip(wrong, scores, strict=True)
        ]
        head = {
            "format": FORMAT,
            "question": "verify",
            "name": function.name,
            "accepted": not failure,
        }
        terminal.show(
            to_json.to_line(head | {"errors": failure.total if failure else 0, "wrong": shown})
        )
        return status.UNMET if failure else status.ANSWERED
    blocks = [*what_was_read(function), *rows.unit_blocks(function, convention, weights, bias)]
    if not failure:
        blocks.append(say(f"The checker confirmed this on {rows_text(function)}."))
        terminal.show(as_report(headline(function, "the weights are accepted"), blocks))
        return status.ANSWERED
    count = "some" if failure.total is None else f"{failure.total:,}"
    among = ", among them" * (failure.total != len(wrong))
    blocks.append(say(f"The unit is wrong on {count} of {rows_text(function)}{among}:"))
    grid = rows.with_column(rows.row_grid(function, wrong), "r", "score", map(number_text, scores))
    blocks.append(rows.with_column(grid, "c", "unit", (str(1 - row.y) for row in wrong)))
    terminal.show(as_report(headline(function, "the weights are rejected"), blocks))
    return status.UNMET
