"""The proof that no perceptron exists. SymPy builds each inequality and does each sum."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sympy import Add

from linsep.inequalities import inequality
from linsep.model.answers import Convention, Core
from linsep.model.functions import Function
from linsep.present import algebra, rows
from linsep.present.algebra import RELATIONS, in_order, letter, product, relation, total
from linsep.present.blocks import Block, Grid, Inline, Math, Paragraph, Text, say
from linsep.present.core_views import Columns, blend, sides
from linsep.present.wording import (
    class_names,
    class_words,
    free_stem,
    has_default_names,
    listed,
    rounded,
    true_output,
    typeset_names,
)

_WRITTEN_OUT = 4  # inputs, up to which the score is written in full
_WORKED_ROWS = 24
_BLEND_LINES = 12


class _Unknowns(NamedTuple):
    weights: list[Any]  # one for each column that is shown
    rest: Any  # the bias, with the weights of the inputs that stay on


def input_heads(function: Function) -> list[Text]:
    if has_default_names(function) and len(function.inputs) <= 1000:
        return [Math(symbol) for symbol in algebra.input_symbols(function)]
    return list(function.inputs)


def refutation(function: Function, convention: Convention, core: Core) -> list[Block]:
    columns = rows.core_columns(function, core)
    if columns and len(core) <= _WORKED_ROWS and rows.has_short_multipliers(core):
        return _worked(function, convention, core, columns)
    return _by_blends(function, convention, core)


def _supposition(function: Function, convention: Convention) -> list[Inline]:
    stem, bias = rows.unknown_stems(function)
    n, sign = len(function.inputs), RELATIONS[convention][1]
    lead = f"Suppose one does: it outputs {true_output(function)} exactly when "
    if n > _WRITTEN_OUT:
        score = relation(letter(free_stem(function, "sσ")), sign)
        return [lead, Math(score), ", where the score ", Math(score.lhs), " is a bias ",
                Math(letter(bias)), " plus each input times its weight."]  # fmt: skip
    terms = (product(letter(stem, i), x) for i, x in enumerate(algebra.input_symbols(function), 1))
    return [lead, Math(relation(total([*terms, letter(bias)]), sign)), "."]


def _unknowns(function: Function, columns: Columns) -> tuple[_Unknowns, list[Inline]]:
    """The symbols of the inequalities, and the sentences that introduce them."""
    stem, bias = rows.unknown_stems(function)
    weights = [letter(stem, column.letter or column.positions[0] + 1) for column in columns.shown]
    words: list[Inline] = []
    if columns.shown and columns.shown[0].letter:
        words = ["Write ", Math(weights[0]), f" for the total weight of the inputs in "
                 f"{columns.shown[0].letter}, and so on. "]  # fmt: skip
    elif columns.shown and len(function.inputs) > _WRITTEN_OUT:
        names = typeset_names(function)
        named = zip(weights, (names[column.positions[0]] for column in columns.shown), strict=True)
        for weight, name in list(named)[: 1 if has_default_names(function) else None]:
            words += [
                ", " if words else "Write ",
                Math(weight),
                f" for {'the weight of ' * (not words)}{name}",
            ]
        words.append(", and so on. " if has_default_names(function) else ". ")
    rest = letter(bias)
    if any(column.values[0] for column in columns.fixed):
        rest = letter(free_stem(function, "ckγ"))
        words += ["Write ", Math(rest), " for ", Math(letter(bias)),
                  " plus the weights of the inputs that are always 1. "]  # fmt: skip
    return _Unknowns(weights, rest), words


def _worked(
    function: Function, convention: Convention, core: Core, columns: Columns
) -> list[Block]:
    unknowns, words = _unknowns(function, columns)
    order = [*unknowns.weights, unknowns.rest]
    demands = [
        inequality(tuple(column.values[k] for column in columns.shown), row.y, convention).sympy(
            *unknowns
        )
        for k, row in enumerate(core)
    ]

    def shown(left: Any, like: Any) -> Math:
        return Math(relation(in_order(left, order), like.rel_op))

    grid = rows.row_grid(function, core, input_heads(function), columns)
    grid = rows.with_column(grid, "r", "", (shown(demand.lhs, demand) for demand in demands))
    legend, opening = (
        rows.column_legend(function, columns, typeset=True),
        _supposition(function, convention),
    )
    blocks: list[Block] = [Paragraph([*opening, " ", *words, "Then"])]
    if legend:
        blocks = [Paragraph([*opening, f" Take the {len(core)} rows below."]), *legend]
        blocks.append(Paragraph([*words, "Then"]))
    blocks.append(rows.numbered(grid))

    scalings: list[list[Text]] = []
    labels = [f"({k + 1})" for k in range(len(core))]
    for k, (row, demand) in enumerate(zip(core, demands, strict=True)):
        if row.multiplier != 1:
            step = f"Multiply {labels[k]} by {row.multiplier}:"
            labels[k] = f"({k + 1}′)"
            scalings.append([step, shown(row.multiplier * demand.lhs, demand), labels[k]])
    blocks += [Grid("lrl", scalings)] if scalings else []

    steps: list[list[Text]] = []
    sums = []
    for side in reversed(sides(core)):
        sums.append(Add(*(core[k].multiplier * demands[k].lhs for k in side)).expand())
        step = f"{'Add' if len(side) > 1 else 'From'} {listed([labels[k] for k in side])}:"
        steps.append([step, shown(sums[-1], demands[side[0]])])
    _require_equal(*sums)
    return [*blocks, Grid("lr", steps), say("No number is both. ∎")]


def _require_equal(one: Any, other: Any) -> None:
    if one != other:
        raise ArithmeticError("The two sums of a checked core differ. This is a fault in linsep.")


def _by_blends(function: Function, convention: Convention, core: Core) -> list[Block]:
    """For a core too large to work through on a page."""
    stem, signs = free_stem(function, "sσ"), RELATIONS[convention]
    shown = core[: rows.SHOWN_ROWS]
    grid = rows.with_multipliers(rows.row_grid(function, shown, input_heads(function)), core)
    demands = (Math(relation(letter(stem, k), signs[row.y])) for k, row in enumerate(shown, 1))
    false, true = class_names(function)
    blends = [blend(core, y) for y in (0, 1)]
    _require_equal(*blends)
    exactness = (
        "" if rows.has_short_multipliers(core) else " The exact multipliers are too long to print."
    )
    scores = [letter(stem.upper(), y) for y in (0, 1)]
    return [
        Paragraph([*_supposition(function, convention), " Write ", Math(letter(stem, "k")),
                   " for the score of row (k). Then"]),
        rows.numbered(rows.with_column(grid, "r", "", demands)),
        *rows.more_rows(len(core)),
        say(f"Blend the rows of each class in these proportions.{exactness} The two blends are the "
            "same point, which the checker confirmed in exact arithmetic for every input:"),
        _blend_grid(function, blends, class_words(function)),
        say("The score of a blend is the same blend of its rows' scores. So the blend of ",
            f"{true} has a score ", Math(relation(scores[1], signs[1])),
            f", and that of {false} has ", Math(relation(scores[0], signs[0])),
            ". But one point has one score. ∎"),
    ]  # fmt: skip


def _blend_grid(function: Function, blends: Sequence[Sequence[Any]], words: Sequence[str]) -> Grid:
    used = [i for i, value in enumerate(blends[1]) if value] or [0]
    lines = [
        [function.inputs[i], rounded(blends[1][i]), rounded(blends[0][i])]
        for i in used[:_BLEND_LINES]
    ]
    if rest := len(function.inputs) - len(lines):
        lines.append([f"and {rest:,} more", "…", "…"])
    return Grid("l|rr", lines, ["input", words[1], words[0]])
