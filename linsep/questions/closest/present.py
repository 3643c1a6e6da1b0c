"""How an answer of `closest` is shown: the report and the written proof."""

from linsep.model.answers import Convention, Core
from linsep.model.functions import Circuit, Function
from linsep.model.numbers import counted
from linsep.present import rows
from linsep.present.blocks import Block, Figure, Proof, Remark, Theorem, WriteUp, say
from linsep.present.notation import Style
from linsep.present.printers.text import as_report
from linsep.present.proofs import refutation, stated_unit, verdict_proof, worked_rows
from linsep.present.reports import (
    headline,
    needs_tolerance,
    restriction,
    rows_text,
    tolerance_text,
    what_was_read,
)
from linsep.present.subject import Subject
from linsep.present.wording import CHECKER
from linsep.questions.closest.search import FewestErrors, Nearest

_SHOWN_SETS = 4  # of more disjoint cores, the proof refers to the JSON answer


# The report.


def closest_report(function: Function, convention: Convention, found: Nearest) -> str:
    errors, size = found.errors, rows_text(function)
    blocks, units = what_was_read(function), "" if convention.has_bias else ", with no bias"
    blocks += rows.unit_blocks(function, convention, found.unit.weights, found.unit.bias)
    if errors:
        which = "this row" if errors == 1 else "these rows"
        lead = f"It is wrong on {which}, and the checker confirmed that it is right on all others:"
        blocks += [
            say(lead),
            rows.row_grid(function, found.wrong[: rows.SHOWN_ROWS]),
            *rows.more_rows(errors),
            say(f"{_outcome(found, convention)}: {_grounds(found)}."),
            *needs_tolerance(function, "That bound", found.within_tolerance),
        ]
    else:
        separable = f"The function is separable{restriction(convention)}."
        blocks.append(say(f"{separable} The checker confirmed this on {size}."))
    return as_report(headline(function, f"{errors:,} of {size} wrong{units}"), blocks)


def _outcome(found: Nearest, convention: Convention) -> str:
    unit = "unit" if convention.has_bias else "unit with no bias"
    if found.lower_bound > found.proved_bound:
        return f"The answer states a bound of {found.lower_bound:,}, which is not proved"
    if found.lower_bound == found.errors:
        return f"No {unit} does better"
    return (
        "The search stopped with the best open. "
        f"Any {unit} gets at least {found.lower_bound:,} wrong"
    )


def _grounds(found: Nearest) -> str:
    if found.proof:
        cases = f" in {found.proof.cases:,} cases" if found.proof.cases > 1 else ""
        cores = counted(len(found.proof.cores), "core")
        return f"the checker accepted a proof that weighs {cores}{cases}"
    count = len(found.cores)
    grounds = f"every unit errs in each of {count:,} checked cores that share no row"
    if count == 1:
        grounds = "a checked core shows that every unit gets a row wrong"
    if found.lower_bound > found.proved_bound:
        return f"the step from {count} to {found.lower_bound} rests on Z3's word; {grounds}"
    return grounds


# The write-up.


def closest_proof(function: Function, convention: Convention, found: Nearest) -> WriteUp:
    subject = Subject(function)
    title = f"The closest perceptron to {subject.short}"
    if not found.wrong:
        *blocks, closing = verdict_proof(function, convention, found.unit).blocks
        return WriteUp(title, [*blocks, say("So the closest perceptron makes no error."), closing])
    style = Style(subject.function, convention)
    errors, kind = found.errors, "perceptron" if style.has_bias else "perceptron with no bias"
    # What a stored answer says on the solver's word is no theorem.
    bound = min(found.lower_bound, found.proved_bound)
    blocks = [
        subject.theorem(
            f"A {kind} is wrong on just {counted(errors, 'row')} of ", *subject.phrase, "."
        ),
        Proof(_unit_body(style, found)),
        Figure(),
    ]
    checked = f"{CHECKER} confirmed the unit on every row"
    if bound:
        best = ", so none does better" if bound == errors else ""
        claim = [say(f"Every {kind} is wrong on at least {counted(bound, 'row')}{best}.")]
        body = (
            _by_weights(style, found.proof, bound) if found.proof else _by_sets(style, found.cores)
        )
        if convention.name == "strict":
            claim.append(say("A row on the boundary counts as wrong."))
        if found.within_tolerance:
            near = tolerance_text(function)
            claim.append(say(f"Here a row counts as wrong if it is so anywhere within {near}."))
            if found.proof or len(found.cores) > 1:
                body.append(
                    say("A set's two sides may be equal only once its values are so moved.")
                )
        blocks += [Theorem(claim), Proof(body)]
        checked += f", and the bound of {bound:,}"
    if bound < errors:
        blocks.append(Remark([say(_left_open(found, bound))]))
    return WriteUp(title, [*blocks, subject.closing(f"{checked}, in exact arithmetic.")])


def _unit_body(style: Style, found: Nearest) -> list[Block]:
    function, (weights, bias) = style.function, (found.unit.weights, found.unit.bias)
    which = "this row" if found.errors == 1 else "these rows"
    blocks = stated_unit(style, "Take the unit that", weights, bias)
    if not isinstance(function, Circuit) and function.row_count <= rows.ALL_ROWS:
        wrong = {(tuple(row.x), row.y) for row in found.wrong}
        right = [row for row in rows.every_row(function) if (row.x, row.y) not in wrong]
        rest = [say("It is right on the others:"), *worked_rows(style, weights, bias, right)]
        rest.append(say("That accounts for every row."))
    else:
        rest = [say("A machine computation shows that it is right on all other rows.")]
    return [
        *blocks,
        say(f"It is wrong on {which}:"),
        *worked_rows(style, weights, bias, found.wrong[: rows.SHOWN_ROWS]),
        *rows.more_rows(found.errors),
        *rest,
    ]


def _balance_text(style: Style, some_rows: str) -> str:
    if style.has_bias:
        return (
            f"a weighted average of {some_rows} of one class equals one of {some_rows} of the "
            "other. A perceptron gives the two averages the same score"
        )
    return (
        f"a weighted sum of {some_rows} of one class equals one of {some_rows} of the other, if "
        "any, and some row may not score 0. A perceptron with no bias gives the two sums the same "
        "score"
    )


def _by_sets(style: Style, cores: tuple[Core, ...]) -> list[Block]:
    function = style.function
    if len(cores) == 1:
        return [
            say("It is enough to show that no perceptron gets every row right."),
            *refutation(function, style.convention, cores[0]),
        ]
    blocks: list[Block] = [
        say(
            f"There are {len(cores):,} sets of rows, with no row in two of them, in each of which "
            f"{_balance_text(style, 'the rows')}, so it is wrong on a row of each set."
        )
    ]
    if len(cores) > _SHOWN_SETS or sum(map(len, cores)) > rows.SHOWN_ROWS:
        return [*blocks, say("The JSON answer lists them, and a machine has checked each.")]
    sides = "averages" if style.has_bias else "sums"
    for number, core in enumerate(cores, 1):
        grid = rows.row_grid(function, core, rows.input_heads(function))
        blocks += [say(f"Set {number}:"), rows.with_multipliers(grid, core)]
    return [*blocks, say(f"In each set, the multipliers are the weights of the two {sides}.")]


def _by_weights(style: Style, proof: FewestErrors, bound: int) -> list[Block]:
    cases = "."
    if proof.cases > 1:
        cases = (
            f", in each of {proof.cases:,} cases. The cases come from splitting on whether certain "
            "rows are wrong: a row supposed wrong is counted apart, and one supposed right may "
            "carry any weight."
        )
    return [
        say(
            "This is a proof by machine. Call a set of rows balanced when "
            f"{_balance_text(style, 'its rows')}, so it is wrong on a row of every balanced set. "
            "Give such sets weights, so that the sets through any one row weigh at most 1 in all. "
            "Then the wrong rows number at least the sum of the weights."
        ),
        say(
            f"The JSON answer lists {counted(len(proof.cores), 'balanced set')}, and weights under "
            f"which that count is above {bound - 1:,}{cases}"
        ),
    ]


def _left_open(found: Nearest, bound: int) -> str:
    text = f"The least number of wrong rows is left open here, from {bound:,} to {found.errors:,}."
    if found.lower_bound > bound:
        text += f" A bound of {found.lower_bound:,} rests on the word of the solver Z3 alone."
    return text
