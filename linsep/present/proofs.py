"""The write-up of a verdict: that a unit computes the function, or that no perceptron does.

A refutation adds up the inequalities of a core, as in Farkas' lemma. SymPy builds each inequality
and does each sum.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from linsep.inequalities import RELATIONS, inequality, may_score_zero
from linsep.model.answers import Convention, Core, LocatedRow, Unit
from linsep.model.functions import Circuit, Function
from linsep.model.moved import radius
from linsep.model.numbers import Number, number_text
from linsep.model.proofs import WeightBound
from linsep.model.rows import are_two_valued
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    Inline,
    Math,
    Paragraph,
    Proof,
    Remark,
    TableBlock,
    Text,
    WriteUp,
    say,
    variable,
)
from linsep.present.notation import Style, added, letter, relation
from linsep.present.reports import (
    all_rows_text,
    cancelling_text,
    for_all_values,
    restriction,
    tolerance_text,
)
from linsep.present.rows import CoreColumns, blend, sides
from linsep.present.subject import Subject
from linsep.present.wording import (
    CHECKER,
    class_names,
    class_words,
    free_stem,
    has_default_names,
    has_plain_truth,
    listed,
    rounded,
    typeset_name,
)

_TIGHTEST = 3  # of each class

_WRITTEN_OUT = 4  # inputs, up to which the score is written in full
# Past these a reader would not redo the sums, so the proof speaks of averages.
_WORKED_ROWS = 24
_WORKED_DIGITS = 20  # of a value
_AVERAGED_INPUTS = 12  # lines of the table that compares the two averages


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
        return [*blocks, say(f"It is right on {all_rows_text(function)}, by machine computation.")]
    return [
        *blocks,
        say(
            "These rows include those of each class that come nearest to the wrong side, each "
            f"with {_score_words(style)}:"
        ),
        *worked_rows(style, weights, bias, nearest),
        say(
            "That proves nothing of the others, which are too many to check by eye. A machine "
            f"computation shows that the unit is right on {all_rows_text(function)}."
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
    return f"{CHECKER} confirmed the unit on {all_rows_text(function)}, in exact arithmetic."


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
                *([_why(function, certificate)] if convention.has_bias else []),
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


def _row_labels(positions: list[int]) -> str:
    return listed([f"({k + 1})" for k in positions])


def _why(function: Function, core: Core) -> Remark:
    return Remark(_reason(function, core), "Why")


def _reason(function: Function, core: Core) -> list[Block]:
    boolean = are_two_valued([row.x for row in core[: rows.SHOWN_ROWS]])
    if core.within_tolerance:
        return [say(_balance(function, core, boolean=False))]
    if len(core) == 2:
        return [say("The same point has both labels, and a perceptron gives it one output.")]
    if not (boolean and len(core) == 4 and all(row.multiplier == 1 for row in core)):
        return [say(_balance(function, core, boolean=boolean and len(core) <= rows.SHOWN_ROWS))]
    (false, other_false), (true, other_true) = sides(core)
    if _distance(core, true, other_false) < _distance(core, true, false):
        false, other_false = other_false, false
    if rows.is_vote(function):
        return _trade(function, core, [true, other_true, false, other_false])
    false_rows, true_rows = map(_row_labels, sides(core))
    midpoint = (
        f"The true rows {true_rows} and the false rows {false_rows} "
        "share a midpoint, which would have to lie on both sides of the boundary."
    )
    changed = [
        i for i, (a, b) in enumerate(zip(core[true].x, core[false].x, strict=True)) if a != b
    ]
    if len(changed) != 1:
        return [say(midpoint)]
    up, down = (false, true), (other_true, other_false)
    if core[true].x[changed[0]] != 1:
        up, down = (other_false, other_true), (true, false)
    return [
        say(
            "Turning ",
            variable(typeset_name(function, changed[0])),
            f" on pushes the output up from ({up[0] + 1}) to ({up[1] + 1}), and "
            f"down from ({down[0] + 1}) to ({down[1] + 1}). Its weight would have to be both "
            f"positive and negative. {midpoint}",
        )
    ]


def _distance(core: Core, one: int, other: int) -> int:
    return sum(a != b for a, b in zip(core[one].x, core[other].x, strict=True))


def _balance(function: Function, core: Core, *, boolean: bool) -> str:
    false, true = class_names(function)
    if boolean and has_plain_truth(function):
        counting = (
            "" if all(row.multiplier == 1 for row in core) else ", counted by their multipliers,"
        )
        return (
            f"The true rows and the false rows{counting} turn each input on equally often. So both "
            "groups have the same centre, which would have to lie on both sides of the boundary."
        )
    at = ""
    if core.within_tolerance:
        at = ", for some values within the tolerance"
    elif len(function.inputs) <= rows.NUMBER_COLUMNS:
        at = f": both give ({', '.join(map(rounded, blend(core, 1)))})"
    return (
        f"A weighted average of the rows of {true} equals one of the rows of {false}{at}. An "
        "average stays on its rows' side of any boundary, so this point would lie on both sides."
    )


def _trade(function: Function, core: Core, order: list[int]) -> list[Block]:
    first, second, first_after, second_after = order
    pairs = list(zip(core[first].x, core[first_after].x, strict=True))
    leaving = [i for i, (before, after) in enumerate(pairs) if before > after]
    joining = [i for i, (before, after) in enumerate(pairs) if before < after]
    moves = [
        f"{rows.inputs_text(function, members)} from ({source + 1}) to ({target + 1})"
        for members, source, target in ((leaving, first, second), (joining, second, first))
        if members
    ]
    coalitions = [
        [f"({k + 1})", "wins" if core[k].y else "loses", rows.inputs_on(function, core[k].x)]
        for k in order
    ]
    return [
        say(
            "Call the inputs that are 1 a coalition, which wins where the function is true. "
            "Two winning coalitions can trade members so that both lose. Move "
            f"{', and '.join(moves)}: "
            f"they become ({first_after + 1}) and ({second_after + 1}). A trade keeps their total "
            "weight, so under any weights one of the two would still win.",
        ),
        TableBlock("rlp", coalitions, ["", "", "coalition"]),
    ]


class _Unknowns(NamedTuple):
    weights: list[Any]  # one for each column that is shown
    rest: Any  # the bias, with what the inputs that never change add


def refutation(
    function: Function, convention: Convention, core: Core, numbers: Sequence[int] = ()
) -> list[Block]:
    """The body of the proof. The rows are numbered from 1, unless they have `numbers`."""
    style, numbers = Style(function, convention), numbers or range(1, len(core) + 1)
    if not convention.has_bias:
        return _without_bias(style, core, numbers)
    if not core.within_tolerance and len(core) <= _WORKED_ROWS and rows.has_short_multipliers(core):
        columns = rows.core_columns(function, core)
        if columns and _has_short_values(columns):
            return _worked(style, core, columns, numbers)
    return _by_averages(style, core, numbers)


def _without_bias(style: Style, core: Core, numbers: Sequence[int]) -> list[Block]:
    """By Motzkin's transposition theorem: the weighted inequalities add up to 0 > 0."""
    function, stem, shown = style.function, _score_letter(style), core[: rows.SHOWN_ROWS]
    short = all(len(number_text(v)) <= _WORKED_DIGITS for row in shown for v in islice(row.x, 8))
    opening = _supposition(style, in_full=True)
    if short and len(function.inputs) <= _WRITTEN_OUT:
        demands = [style.demand(tuple(row.x), row.y) for row in shown]
    else:
        demands = [
            _demand(style, letter(stem, k), row.y) for k, row in zip(numbers, shown, strict=False)
        ]
        opening += _row_scores(style)
    grid = rows.core_grid(function, core, rows.input_heads(function))
    clause = cancelling_text(function, core, "table")
    if core.within_tolerance:
        clause += f", once the values are moved within {tolerance_text(function)}"
    labels = {row.y for row in core}
    blocks: list[Block] = [
        say(*opening, " Then"),
        *rows.with_working(rows.numbered(grid, numbers), "", demands),
        *rows.more_rows(len(core)),
        say(f"Now {clause}. With no bias, the score of a sum is the sum of the scores."),
    ]
    total = letter(stem.upper())
    asked = [_demand(style, total, y) for y in sorted(labels, reverse=True)]
    end: list[Inline]
    if len(labels) == 1:
        end = ["So the score ", Math(total), " of the origin has ", asked[0], ". But it is 0."]
    else:
        end = ["So the score ", Math(total), " of that point has both ", asked[0], " and "]
        end += [asked[1], ", which cannot be."]
    return [*blocks, say(*end)]


def _has_short_values(columns: CoreColumns) -> bool:
    values = (value for column in columns.shown for value in column.values)
    return all(len(number_text(value)) <= _WORKED_DIGITS for value in values)


def _score_letter(style: Style) -> str:
    return free_stem(style.function, "sσ")


def _row_scores(style: Style) -> list[Inline]:
    """The sentence that gives each row's score a letter."""
    score, k = Math(letter(_score_letter(style), "k")), Math(letter("k"))
    return [" Write ", score, f" for the {style.score_head} of row (", k, ")."]


def _demand(style: Style, score: Any, y: int) -> Math:
    """What output `y` asks of a score that has a letter of its own."""
    bound = letter(style.constant_letter) if style.has_threshold else 0
    return Math(relation(score, RELATIONS[style.convention.name][y], bound))


def _supposition(style: Style, *, in_full: bool) -> list[Inline]:
    lead = f"Suppose one does: it outputs {style.output(1)} exactly when "
    if in_full and len(style.function.inputs) <= _WRITTEN_OUT:
        return [lead, style.general_rule(), "."]
    score, constant = letter(_score_letter(style)), Math(letter(style.constant_letter))
    meaning: list[Inline] = [", where the score ", Math(score), " is a bias ", constant]
    meaning.append(" plus each input times its weight.")
    if not style.has_bias:
        meaning = [", where the score ", Math(score), " adds up each input times its weight."]
    if style.has_threshold:
        meaning = [", where the sum ", Math(score), " adds up each input times its weight, and "]
        meaning += [constant, " is a threshold."]
    return [lead, _demand(style, score, 1), *meaning]


def _unknowns(style: Style, columns: CoreColumns) -> tuple[_Unknowns, list[Inline]]:
    """The symbols of the inequalities, and the sentences that introduce them."""
    function, shown = style.function, columns.shown
    weights = [letter(style.weight_letter, c.letter or c.positions[0] + 1) for c in shown]
    words: list[Inline] = []
    if shown and shown[0].letter:
        group = f" for the total weight of the inputs in {shown[0].letter}, and so on. "
        words = ["Write ", Math(weights[0]), group]
    elif shown and len(function.inputs) > _WRITTEN_OUT:
        names = [variable(typeset_name(function, column.positions[0])) for column in shown]
        words = ["Write ", Math(weights[0]), " for the weight of ", names[0]]
        if has_default_names(function):
            words.append(", and so on. ")
        else:
            for weight, name in zip(weights[1:], names[1:], strict=True):
                words += [", ", Math(weight), " for ", name]
            words.append(". ")
    values = {column.values[0] for column in columns.fixed} - {0}
    if not values:
        return _Unknowns(weights, style.bias_symbol()), words
    rest = free_stem(function, "ckγ")
    plus, minus = ("minus", "plus") if style.has_threshold else ("plus", "minus")
    changes = [
        f"{sign} the weights of the inputs that are always {value}"
        for sign, value in ((plus, 1), (minus, -1))
        if value in values
    ]
    words += ["Write ", Math(letter(rest)), " for ", Math(letter(style.constant_letter))]
    words.append(f" {', '.join(changes)}. ")
    return _Unknowns(weights, style.bias_symbol(rest)), words


def _worked(style: Style, core: Core, columns: CoreColumns, numbers: Sequence[int]) -> list[Block]:
    function = style.function
    unknowns, words = _unknowns(style, columns)
    points = [tuple(column.values[k] for column in columns.shown) for k in range(len(core))]
    scores = [
        inequality(x, row.y, style.convention).sympy(*unknowns).lhs
        for x, row in zip(points, core, strict=True)
    ]

    def shown(score: Any, y: int) -> Math:
        return style.compared_score(score, unknowns.weights, y)

    demands = [shown(score, row.y) for score, row in zip(scores, core, strict=True)]
    grid = rows.numbered(
        rows.row_grid(function, core, rows.input_heads(function), columns), numbers
    )
    table, *apart = rows.with_working(grid, "", demands)
    legend = rows.column_legend(function, columns, typeset=True)
    opening, take = _supposition(style, in_full=True), f" Take these {len(core)} rows:"
    labels = [f"({k})" for k in numbers]
    blocks: list[Block]
    if apart:
        blocks = [say(*opening, take), table, *legend, say(*words, "Then"), *apart]
    elif legend:
        take = f" Take the {len(core)} rows below."
        blocks = [say(*opening, take), *legend, say(*words, "Then"), table]
    else:
        blocks = [say(*opening, " ", *words, "Then"), table]

    scalings: list[list[Text]] = []
    for k, (row, score) in enumerate(zip(core, scores, strict=True)):
        if row.multiplier != 1:
            step = f"Multiply {labels[k]} by {row.multiplier}:"
            labels[k] = f"({numbers[k]}′)"
            scalings.append([step, shown(row.multiplier * score, row.y), labels[k]])
    if scalings:
        blocks.append(TableBlock("lrl", scalings))

    steps: list[list[Text]] = []
    sums = []
    for y in (1, 0):
        side = sides(core)[y]
        sums.append(added(core[k].multiplier * scores[k] for k in side).expand())
        step = f"{'Add' if len(side) > 1 else 'From'} {listed([labels[k] for k in side])}:"
        steps.append([step, shown(sums[-1], y)])
    _require_equal(*sums)
    return [*blocks, TableBlock("lr", steps), _contradiction(style, shown(sums[0], 1))]


def _contradiction(style: Style, of_true_rows: Math) -> Paragraph:
    bound = Math(of_true_rows.expression.rhs)
    above = "at least" if may_score_zero(1, style.convention) else "above"
    below = "at most" if may_score_zero(0, style.convention) else "below"
    lead = "The last two inequalities contradict: one sum cannot be both"
    return say(f"{lead} {above} ", bound, f" and {below} ", bound, ".")


def _require_equal(one: Any, other: Any) -> None:
    if one != other:
        raise ArithmeticError("The two sums of a checked core differ. This is a fault in linsep.")


def _by_averages(style: Style, core: Core, numbers: Sequence[int]) -> list[Block]:
    """For rows too many, too wide or too long to work through on a page."""
    function, stem, score = style.function, _score_letter(style), style.score_head
    shown = core[: rows.SHOWN_ROWS]
    grid = rows.with_multipliers(rows.row_grid(function, shown, rows.input_heads(function)), core)
    demands = (
        _demand(style, letter(stem, k), row.y) for k, row in zip(numbers, shown, strict=False)
    )
    false, true = class_names(function)
    exactness = (
        "" if rows.has_short_multipliers(core) else " The exact shares are too long to print."
    )
    false_score, true_score = (_demand(style, letter(stem.upper(), y), y) for y in (0, 1))
    averages: list[Block] = [_average_grid(function, core)]
    outcome = "are the same point"
    if core.within_tolerance:
        outcome = "differ by no more than their values may be off"
        averages.append(
            say(
                "So the two averages become the same point once the values are moved within "
                f"{tolerance_text(function)}. The unit is right on the moved rows too, so take "
                "those."
            )
        )
    return [
        Paragraph([*_supposition(style, in_full=False), *_row_scores(style), " Then"]),
        rows.numbered(rows.with_column(grid, "r", "", demands), numbers),
        *rows.more_rows(len(core)),
        say(f"Average the rows of each class in these proportions.{exactness} The two averages "
            f"{outcome}:"),
        *averages,
        say(f"The {score} of an average is the same average of its rows' {score}s. So the average ",
            f"of {true} has a {score} ", true_score, f", and that of {false} has ", false_score,
            f". But one point has one {score}."),
    ]  # fmt: skip


def _average_grid(function: Function, core: Core) -> TableBlock:
    first = next(row.x for row in core if row.y)
    used: Sequence[int] = range(len(first))
    if len(used) > _AVERAGED_INPUTS:
        used = list(islice((i for i, value in enumerate(first) if value), _AVERAGED_INPUTS)) or [0]
    false, true = (blend(core, y, used) for y in (0, 1))
    lines = [
        [typeset_name(function, i), rounded(one), rounded(other)]
        for i, one, other in zip(used, true, false, strict=True)
    ]
    header = ["input", *reversed(class_words(function))]
    if core.within_tolerance:
        header += ["difference", "allowed"]
        whole = sum(row.multiplier for row in core if row.y)
        for line, i, one, other in zip(lines, used, true, false, strict=True):
            allowed = sum(row.multiplier * radius(function, i, row.x[i]) for row in core)
            line += [
                rounded(max(one - other, other - one), 2),
                rounded(Fraction(allowed, whole), 2),
            ]
    else:
        _require_equal(false, true)
    if rest := len(function.inputs) - len(lines):
        lines.append([f"and {rest:,} more", *"…" * (len(header) - 1)])
    return TableBlock("l|" + "r" * (len(header) - 1), lines, header)
