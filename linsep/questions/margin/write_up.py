"""The write-up of the widest margin. It is apart from the report, since it loads SymPy."""

from collections.abc import Sequence
from decimal import ROUND_CEILING

from linsep.model.answers import Convention, Core, has_bias
from linsep.model.functions import Function
from linsep.model.numbers import Number
from linsep.present import rows
from linsep.present.blocks import Block, Figure, Proof, Remark, Theorem, WriteUp, say, variable
from linsep.present.notation import Style
from linsep.present.proofs import unit_is_right
from linsep.present.reports import rows_text
from linsep.present.rows import blend
from linsep.present.subject import Subject
from linsep.present.wording import CHECKER, class_names, free_stem, rounded
from linsep.questions.margin.present import (
    bound_texts,
    exact_margin,
    margin_text,
    root_text,
    support_grid,
)
from linsep.questions.margin.search import Widest, least_score, listed_rows, to_digits


def margin_proof(function: Function, convention: Convention, found: Widest) -> WriteUp:
    subject = Subject(function)
    function = subject.function
    if exact := exact_margin(found):
        lower = upper = exact
    else:
        lower, upper = bound_texts(found)
    if not found.is_tight:
        outcome = "The search stopped before these bounds met. The widest margin lies between them."
    elif exact:
        about = "" if exact == margin_text(found) else f", about {margin_text(found)}"
        outcome = f"So the widest margin is exactly {exact}{about}."
    else:
        outcome = f"So the widest margin is {margin_text(found)}, to one part in a million."
    checked = f"{CHECKER} confirmed both bounds on all {rows_text(function)}, in exact arithmetic."
    kind = "perceptron" if has_bias(convention) else "perceptron with no bias"
    from_above = _from_above if has_bias(convention) else _from_the_origin
    blocks: list[Block] = [
        subject.theorem(
            f"A {kind} ",
            *subject.computes,
            f", with a margin of at least {lower}: no row is nearer than that to its boundary.",
        ),
        Proof(_from_below(Style(function, convention), found, lower)),
        Theorem([say(f"No {kind} does so with a margin above {upper}.")]),
        Proof(from_above(function, found, upper)),
        Remark([say(outcome)], "Conclusion"),
        Figure(),
        subject.closing(checked),
    ]
    return WriteUp(f"The widest margin for {subject.short}", blocks)


def _from_below(style: Style, found: Widest, lower: str) -> list[Block]:
    weights, bias = found.unit.weights, found.unit.bias
    least = least_score(listed_rows(style.function), found.unit)
    square = sum(weight * weight for weight in weights)
    length = f"√{square}" if square < 10**12 else f"≈{root_text(square, 10)}"
    level = "its threshold" if style.has_threshold else "0"
    return [
        *unit_is_right(style, weights, bias),
        say(
            f"A row's distance from the boundary is the distance of its {style.score_head} from "
            f"{level}, divided by the length of the weight vector, {length}. No row's "
            f"{style.score_head} is nearer to {level} than {rounded(least, 10)}, so every row is "
            f"at least {lower} away."
        ),
    ]


def _from_above(function: Function, found: Widest, upper: str) -> list[Block]:
    false, true = class_names(function)
    p, q = (variable(free_stem(function, letters)) for letters in ("pu", "qv"))
    table = support_grid(function, found, rows.input_heads(function))
    count = len(found.support)
    which = "these support rows"
    if len(table.rows) < count:
        which = f"the {count:,} support rows that the JSON answer lists, of which these weigh most"
    blocks: list[Block] = [
        say(f"Take {which}:"),
        table,
        say(
            "Let ", p, f" be the average of those of {true}, and ", q, " that of those of "
            f"{false}, each row weighted as in the last column.",
        ),
    ]  # fmt: skip
    if len(function.inputs) <= rows.NUMBER_COLUMNS:
        ends = [_point(blend(Core(found.support), y)) for y in (1, 0)]
        blocks.append(say("Then ", p, f" = {ends[0]} and ", q, f" = {ends[1]}."))
    apart = rounded(4 * found.upper, 10)
    if not found.is_exact:
        apart = f"at most {to_digits(4 * found.upper, 10, ROUND_CEILING):g}"
    return [
        *blocks,
        say(
            "A boundary that keeps some distance from all rows of a class keeps it from their "
            "averages too, and it passes between ", p, " and ", q, ". So its margin is at most "
            f"half the distance between them. The square of that distance is {apart}, so the "
            f"margin is at most {upper}.",
        ),
    ]  # fmt: skip


def _from_the_origin(function: Function, found: Widest, upper: str) -> list[Block]:
    p, table = (
        variable(free_stem(function, "pu")),
        support_grid(function, found, rows.input_heads(function)),
    )
    some = "" if len(table.rows) == len(found.support) else " The JSON answer lists them all."
    square = rounded(found.upper, 10)
    if not found.is_exact:
        square = f"at most {to_digits(found.upper, 10, ROUND_CEILING):g}"
    return [
        say(f"Take the support rows.{some}"),
        table,
        say(
            f"Negate those of {class_names(function)[0]}, and let ", p, " be the average of them "
            "all, each weighted as in the last column. A boundary through the origin that keeps "
            "some distance from every row keeps it from ", p, " too. So its margin is at most the "
            "length of ", p, f". The square of that length is {square}, so the margin is at most "
            f"{upper}.",
        ),
    ]  # fmt: skip


def _point(values: Sequence[Number]) -> str:
    return f"({', '.join(rounded(value, 8) for value in values)})"
