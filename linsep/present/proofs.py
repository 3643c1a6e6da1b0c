"""The write-up of a verdict, and the proof that a unit computes the function."""

from collections.abc import Sequence

from linsep.model.answers import Convention, Core, LocatedRow, Unit, has_bias
from linsep.model.functions import Circuit, Function
from linsep.model.numbers import Number, number_text
from linsep.model.proofs import WeightBound
from linsep.present import rows
from linsep.present.blocks import Block, Figure, Proof, Remark, TableBlock, WriteUp, say
from linsep.present.notation import Style
from linsep.present.refutation import refutation, why
from linsep.present.reports import for_all_values, restriction, rows_text
from linsep.present.subject import Subject
from linsep.present.wording import CHECKER

_TIGHTEST = 3  # of each class


def stated_unit(style: Style, lead: str, weights: Sequence[Number], bias: Number) -> list[Block]:
    """`lead`, such as "Take the unit that", and then when the unit fires."""
    lead = f"{lead} outputs {style.output(1)} exactly when"
    if rows.is_short(weights, bias):
        return [say(lead), TableBlock("c", [[style.rule(weights, bias)]])]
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
    from linsep.solve.tightest import tightest_if_quick  # loads NumPy, which reports do without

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
    if not style.has_bias:
        return "its score, the weighted sum"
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


def checked_rows(core: Core) -> str:
    near = " within the tolerance" if core.within_tolerance else ""
    return (
        f"{CHECKER} confirmed in exact arithmetic that these rows have these outputs, and that "
        f"they contradict each other{near}."
    )


def checked_unit(function: Function) -> str:
    return f"{CHECKER} confirmed the unit on all {rows_text(function)}, in exact arithmetic."


def verdict_proof(
    function: Function,
    convention: Convention,
    certificate: Unit | Core,
    bound: WeightBound | None = None,
) -> WriteUp:
    subject = Subject(function)
    function, units = subject.function, restriction(convention)
    if isinstance(certificate, Core):
        near = for_all_values(certificate.within_tolerance)
        return WriteUp(
            f"{subject.title} is not linearly separable{units}",
            [
                subject.theorem("No perceptron ", *subject.computes, f"{units}{near}."),
                Proof(refutation(function, convention, certificate)),
                *([why(function, certificate)] if has_bias(convention) else []),
                Figure(),
                subject.closing(checked_rows(certificate)),
            ],
        )
    blocks: list[Block] = [
        subject.theorem("A perceptron ", *subject.computes, f"{units}."),
        Proof(unit_is_right(Style(function, convention), certificate.weights, certificate.bias)),
    ]
    checked = checked_unit(function)
    if bound:
        blocks.append(_least_weights(certificate, bound))
        checked += " It also accepted a proof of the bound on the weights."
    return WriteUp(
        f"{subject.title} is linearly separable{units}",
        [*blocks, Figure(), subject.closing(checked)],
    )


def _least_weights(unit: Unit, bound: WeightBound) -> Remark:
    total, least = number_text(unit.weight_sum), number_text(bound.lower_bound)
    if total == least:
        words = f"The absolute weights add up to {total}, the least possible for integers."
    else:
        words = (
            f"The absolute weights add up to {total}. Whether that is the least possible for "
            f"integers was left open: the least is at least {least}."
        )
    if bound.moved:
        words += " That is among the units that are right for all values within the tolerance."
    return Remark([say(words)], "Size")
