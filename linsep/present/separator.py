"""The proof that a unit computes the function: its rows, worked through by SymPy."""

from collections.abc import Sequence

from linsep.model.answers import LocatedRow, Unit
from linsep.model.functions import Circuit
from linsep.model.numbers import Number
from linsep.present import rows
from linsep.present.blocks import Block, Grid, say
from linsep.present.notation import Style
from linsep.present.reports import rows_text
from linsep.solve.tightest import tightest_if_quick

_TIGHTEST = 3  # of each class


def stated_unit(style: Style, lead: str, weights: Sequence[Number], bias: Number) -> list[Block]:
    """`lead`, such as "Take the unit that", and then when the unit fires."""
    lead = f"{lead} outputs {style.output(1)} exactly when"
    if rows.is_short(weights):
        return [say(lead), Grid("c", [[style.rule(weights, bias)]])]
    return [say(f"{lead} {style.firing_text()}:"), *rows.weight_blocks(style, weights, bias)]


def unit_is_right(style: Style, weights: Sequence[Number], bias: Number) -> list[Block]:
    """The body of the proof, for a separator whose numbers need not be whole."""
    function = style.function
    blocks = stated_unit(style, "Take the unit that", weights, bias)
    if not isinstance(function, Circuit) and function.row_count <= rows.ALL_ROWS:
        if not function.row_count:
            return [*blocks, say("The function defines no row, so every unit computes it.")]
        return [
            *blocks,
            say(f"Here is every row, with {_score_words(style)}:"),
            *worked_rows(style, weights, bias, rows.every_row(function)),
            say("On every row the unit gives the right output."),
        ]
    unit = Unit.scaled_up(weights, bias)
    nearest = tightest_if_quick(function, unit, _TIGHTEST)
    nearest = list({unit.score(row.x): row for row in nearest}.values())
    if not nearest:
        return [*blocks, say(f"It is right on all {rows_text(function)}, by machine computation.")]
    return [
        *blocks,
        say(
            "These rows include those of each class that come nearest to the wrong side, each "
            f"with {_score_words(style)}:"
        ),
        *worked_rows(style, weights, bias, nearest),
        say(
            "That proves nothing of the others, which are too many to check by eye. A machine "
            f"computation shows that the unit is right on all {rows_text(function)}."
        ),
    ]


def _score_words(style: Style) -> str:
    return (
        "its weighted sum" if style.has_threshold else "its score, the weighted sum plus the bias"
    )


def worked_rows(
    style: Style, weights: Sequence[Number], bias: Number, shown: Sequence[LocatedRow]
) -> list[Block]:
    """The rows with their arithmetic, which has a table of its own where one would be too wide."""
    function = style.function
    scores = [style.worked(weights, bias, row.x) for row in shown]
    grid = rows.row_grid(function, shown, rows.input_heads(function))
    if all(isinstance(score, str) for score in scores):
        return [rows.with_column(grid, "r", style.score_head, scores)]
    tables = rows.with_working(rows.numbered(grid), style.score_head, scores)
    return [*tables] if len(tables) > 1 else [rows.with_column(grid, "r", style.score_head, scores)]
