"""What `verify` says of someone's own answer: a report, and a write-up."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from linsep.inequalities import contradicts, fires, is_strict
from linsep.kernel.networks import THRESHOLDS
from linsep.model.answers import LocatedRow
from linsep.model.functions import Circuit, Function, Row
from linsep.model.moved import has_tolerance
from linsep.model.numbers import counted
from linsep.model.rows import as_sample, located_rows
from linsep.present import rows
from linsep.present.blocks import Block, Figure, FormulaText, Strong, TableBlock, Text, WriteUp, say
from linsep.present.notation import Style
from linsep.present.printers.text import as_report
from linsep.present.proofs import stated_unit
from linsep.present.reports import (
    headline,
    how_to_be_exact,
    restriction,
    rows_text,
    tolerance_text,
    what_was_read,
)
from linsep.present.subject import Subject
from linsep.present.wording import (
    SUBSCRIPTS,
    has_default_names,
    hidden_names,
    listed,
    rounded,
    score_text,
    short_text,
)
from linsep.questions.verify import attempts, checking
from linsep.questions.verify.attempts import (
    OwnNetwork,
    OwnOutputs,
    OwnRefutation,
    OwnTrace,
    OwnUnit,
)
from linsep.questions.verify.checking import CheckedAttempt, is_right_in_floats, widest_unsafe_type
from linsep.questions.verify.hints import Advice

# What fits a page.
_SHOWN_DIFFERENCES = 6
_WRITTEN_INPUTS = 16
_WRITTEN_UNITS = 16  # hidden units; with more, a column for each would not fit
_WRITTEN_WEIGHTS = 400
_WHOLE_TABLE = 64  # rows, as on the largest sheet
_SUBJECTS = {
    OwnUnit: "the weights are",
    OwnRefutation: "the refutation is",
    OwnNetwork: "the network is",
    OwnOutputs: "the outputs are",
    OwnTrace: "the steps are",
}
_CLAIMS = {OwnUnit: "this unit ", OwnRefutation: "no perceptron ", OwnNetwork: "this network "}


def _outcome(found: CheckedAttempt) -> str:
    outcome, units = "accepted" if found.accepted else "rejected", restriction(found._convention)
    return f"{_SUBJECTS[type(found.attempt)]} {outcome}{',' * bool(units)}{units}"


def verification_report(found: CheckedAttempt, hints: Sequence[Advice]) -> str:
    function, blocks = found.function, what_was_read(found.function)
    if isinstance(found.attempt, OwnUnit):
        blocks += rows.unit_blocks(function, found._convention, *found.attempt)
    return as_report(
        headline(function, _outcome(found)),
        [*blocks, *_details(found, function), *(say(hint.text) for hint in hints)],
    )


def _details(found: CheckedAttempt, function: Function) -> list[Block]:
    """`function` is the verified one, perhaps under shorter names."""
    attempt, style = found.attempt, Style(function, found._convention)
    if isinstance(attempt, OwnRefutation):
        return _refutation(found, function, attempt)
    if isinstance(attempt, OwnTrace):
        return _trace(style, attempt)
    blocks: list[Block] = []
    whole: list[LocatedRow] = []
    if isinstance(attempt, OwnNetwork):
        blocks += _network(function, style, attempt)
        narrow = len(attempt.hidden) <= _WRITTEN_UNITS
        if narrow and not isinstance(function, Circuit) and function.row_count <= _WHOLE_TABLE:
            whole = list(located_rows(function))
            blocks += [say("Here is every row:"), _values(found, function, attempt, whole)]
    if found.accepted:
        blocks.append(say(f"The checker confirmed this on {rows_text(function)}."))
        return [*blocks, *_margin(found)]
    count = "some" if found.errors is None else f"{found.errors:,}"
    among = "" if found.errors == len(found.wrong) else ", among them"
    what = "unit is" if type(attempt) is OwnUnit else _SUBJECTS[type(attempt)].removeprefix("the ")
    lead = f"The {what} wrong on {count} of {rows_text(function)}{among}:"
    if whole:
        numbers = [f"({k})" for k, row in enumerate(whole, 1) if row in found.wrong]
        blocks.append(say(f"{lead} {listed(numbers)}."))
    else:
        blocks += [say(lead), _values(found, function, attempt, found.wrong)]
    if isinstance(attempt, OwnNetwork) and len(attempt.hidden) > _WRITTEN_UNITS:
        *layers, _ = attempt.values(found.wrong[0].x, found._convention)
        lines = [[f"layer {k}", ", ".join(map(short_text, x))] for k, x in enumerate(layers, 1)]
        blocks += [say("On the first of these, the hidden units give:"), TableBlock("lp", lines)]
    if is_right_in_floats(found):
        words = "is so near a boundary that rounding in float64 can put it right"
        blocks.append(say(f"The first wrong row {words}."))
    if any(checking.is_too_near(function, found._convention, attempt, row) for row in found.wrong):
        words = "A row counts as wrong here if a unit has both outputs within"
        blocks.append(say(f"{words} {tolerance_text(function)}. {how_to_be_exact()}"))
    return blocks


def _network(function: Function, style: Style, network: OwnNetwork) -> list[Block]:
    """A small network is written out, and any other is described."""
    blocks: list[Block] = [say(network.source)] if network.source else []
    written = len(network.hidden) <= _WRITTEN_UNITS and network.weight_count <= _WRITTEN_WEIGHTS
    sizes = [f"{len(layer):,}" for layer in network.layers[:-1]]
    if network.activation == "sign" and network.hidden:
        blocks.append(say("A hidden unit that is not 1 is -1."))
    if written and network.has_long_numbers:
        layers = tuple(tuple(map(_rounded_unit, layer)) for layer in network.layers)
        network = network._replace(layers=layers)
        blocks.insert(0, say("The weights are shown rounded, and were checked exactly."))
    if written:
        return [_units(style, network), *blocks]
    kind = network.activation.replace("relu", "ReLU")
    hidden = f"{counted(len(sizes), 'hidden layer')} of {listed(sizes)} {kind} units"
    words = (
        f"The network has {counted(len(function.inputs), 'input')}, "
        f"{hidden if sizes else 'no hidden layer'}, and an output that is 1 when its score is "
        f"{'above 0' if is_strict(style.convention) else '0 or more'}."
    )
    return [say(words), *blocks]


def _rounded_unit(unit: OwnUnit) -> OwnUnit:
    *weights, bias = (Fraction(short_text(v).lstrip("≈")) for v in (*unit.weights, unit.bias))
    return OwnUnit(tuple(weights), bias)


def _units(style: Style, network: OwnNetwork) -> TableBlock:
    function = style.function
    names = iter(hidden_names(function, len(network.hidden)))
    seen, lines = list(function.inputs), []
    steps = network.activation in THRESHOLDS
    for layer in network.layers[:-1]:
        for weights, bias in layer:
            score = score_text(weights, seen, bias)
            value = f"max(0, {score})" if network.activation == "relu" else score
            lines.append([next(names), style.rule_text(weights, bias, seen) if steps else value])
        seen = [name for name, _ in lines[-len(layer) :]]
        seen += function.inputs if network.skip else ()
    rule = style.rule_text(*network.output, seen)
    lines.append(["output", rule if steps else f"1 when {rule}"])
    return TableBlock("lp", lines, ["unit", "is 1 when" if steps else "is"])


def _margin(found: CheckedAttempt) -> list[Block]:
    if found.margin is None:
        return []
    words = (
        f"The least margin of the output, its score's distance from 0, is {rounded(found.margin)}."
    )
    if has_tolerance(found.function):
        words = (
            f"That holds for all values within {tolerance_text(found.function)}. The output's "
            f"margin, its score's distance from 0, is at least {rounded(found.margin)}."
        )
    if unsafe := widest_unsafe_type(found):
        words += f" Some score is so near 0 that in {unsafe} rounding could give another output."
    return [say(words)]


def _numbers(function: Function, shown: Sequence[LocatedRow]) -> list[int]:
    """As on a sheet. Empty where the rows are too many, or go by their lines in a large file."""
    if isinstance(function, Circuit) or function.row_count > attempts.NUMBERED_ROWS:
        return []
    if function.origin.lines and function.row_count > _WHOLE_TABLE:
        return []
    places: dict[LocatedRow, list[int]] = {}
    for k, row in enumerate(located_rows(function), 1):
        places.setdefault(row, []).append(k)
    return [places[row].pop(0) for row in shown]


def _values(
    found: CheckedAttempt,
    function: Function,
    attempt: OwnUnit | OwnNetwork,
    shown: Sequence[LocatedRow],
) -> TableBlock:
    """These rows, with all that the unit or the network computes on them."""
    style, grid = Style(function, found._convention), rows.row_grid(function, shown)
    if isinstance(attempt, OwnOutputs):
        grid = replace(grid, header=[*grid.header[:-1], "answer"])
    if numbers := _numbers(function, shown):
        grid = rows.numbered(grid, numbers)
    if isinstance(attempt, OwnUnit):
        last, scores = attempt, [attempt.score(row.x) for row in shown]
    else:
        values = [list(chain(*attempt.values(row.x, found._convention))) for row in shown]
        last, scores = attempt.output, [line[-1] for line in values]
        columns = len(attempt.hidden) if len(attempt.hidden) <= _WRITTEN_UNITS else 0
        for k, name in enumerate(hidden_names(function, columns)):
            grid = rows.with_column(grid, "r", name, (short_text(line[k]) for line in values))
    compared = (rows.value_text(style.compared(score, last.bias)[0]) for score in scores)
    grid = rows.with_column(grid, "r", style.score_head, compared)
    outputs = (
        "none"
        if style.score_sign(score) == "="
        else style.output(int(fires(score, style.convention)))
        for score in scores
    )
    return rows.with_column(grid, "c", "unit" if last is attempt else "output", outputs)


def _trace(style: Style, trace: OwnTrace) -> list[Block]:
    function, run, k = style.function, trace.run.run, trace.first_wrong

    def state(values: Row) -> list[str]:
        return [*map(short_text, [*values[:-1], style.constant(values[-1])])]

    names = [*style.weight_names, style.constant_letter]
    lead = say(
        f"The {run.rule} rule at rate {short_text(run.rate)}, from ({', '.join(names)}) = "
        f"({', '.join(state(run.start))})."
    )
    if k is None:
        given = counted(len(trace.states), "step")
        words = f"The answer has {given}, and agrees with a run of the rule in exact arithmetic."
        return [lead, say(f"{words} The checker does not replay runs.")]
    if k > len(trace.states):
        words = f"The answer is right as far as it goes, but stops after {k - 1:,}"
        return [lead, say(f"{words} of {trace.needed:,} steps.")]
    step, before = trace.step(k - 1), trace.right_state(k - 1)
    epoch, place = divmod(k - 1, trace.height)
    assert not isinstance(function, Circuit)  # `own_trace` refuses it
    lines = as_sample(function).origin.lines
    row = f"{function.origin.line_word} {lines[place]}" if lines else f"row ({place + 1})"
    words = (
        f"The first wrong step is step {k:,}: {row} in epoch {epoch + 1:,}. Its inputs are "
        f"({', '.join(map(rows.value_text, step.x))}) and its target is {style.output(step.y)}. "
        f"The {style.score_head} is {style.score_text(step.score, before[-1])}, so the output is "
        f"{style.output(step.output)}."
    )
    if run.rule == "sign" and not step.score:
        words += " The sign rule corrects every row on the boundary."
    if run.rule == "batch":
        words += " The batch rule corrects only at the end of an epoch."
    table = [
        ["before the step", *state(before)],
        ["the rule gives", *state(trace.right_state(k))],
        ["the answer has", *state(trace.states[k - 1])],
    ]
    return [lead, say(words), TableBlock("l|" + "r" * len(names), table, ["", *names])]


def _refutation(found: CheckedAttempt, function: Function, attempt: OwnRefutation) -> list[Block]:
    shown = slice(rows.SHOWN_ROWS)
    grid = rows.row_grid(function, attempt.rows[shown])
    grid = rows.with_column(
        grid, "r", "multiplier", (str(r.multiplier) for r in attempt.rows[shown])
    )
    grid = rows.numbered(grid, attempt.numbers[shown])
    labels = sorted({row.y for row in attempt.rows}, reverse=True)
    if not found._convention.has_bias and not contradicts(attempt.rows, found._convention):
        return [grid, say("All these rows may score 0, so they cannot contradict.")]
    if len(labels) == 1 and found._convention.has_bias:
        return [grid, say("All these rows have the same output, so they cannot contradict.")]
    blocks: list[Block] = [grid]
    style = Style(function, found._convention)
    if len(function.inputs) <= _WRITTEN_INPUTS:
        sums = []
        for y in labels:
            *totals, count = checking.side_total(attempt, y, len(function.inputs))
            lead = f"The {'true' if y else 'false'} rows add up to"
            sums.append([lead, style.demand_text(tuple(totals), y, count)])
        blocks.append(TableBlock("lr", sums))
    if len(labels) == 1:
        blocks.append(say("There is no row of the other class, so its sum is 0."))
    if found.within_tolerance:
        words = (
            f"The two sums become the same once the values move within {tolerance_text(function)}. "
            "So no unit is right for all such values. The checker confirmed this."
        )
        return [*blocks, say(words)]
    if found.accepted:
        words = "The two sums are the same, so no unit meets both. The checker confirmed this."
        return [*blocks, say(words)]
    names = dict(zip(found.function.inputs, function.inputs, strict=True))
    places = [
        f"in {f'the {style.constant_name}' if name is None else names[name]} "
        f"({short_text(true)} against {short_text(false)})"
        for name, true, false in found.differences[:_SHOWN_DIFFERENCES]
    ]
    if more := len(found.differences) - len(places):
        places.append(f"in {more:,} more")
    return [*blocks, say(f"The two sums differ {listed(places)}, so they show no contradiction.")]


def verification_write_up(found: CheckedAttempt, hints: Sequence[Advice]) -> WriteUp:
    subject, attempt = Subject(found.function), found.attempt
    style = Style(subject.function, found._convention)
    blocks: list[Block]
    if isinstance(attempt, OwnOutputs):
        blocks = [say("The answer gives a unit's output on each row.")]
    elif isinstance(attempt, OwnTrace):
        blocks = [say("The answer trains a perceptron on ", *subject.phrase, ".")]
    else:
        claim = f"The answer says that {_CLAIMS[type(attempt)]}"
        blocks = [say(claim, *subject.computes, f"{restriction(found._convention)}.")]
    if not isinstance(attempt, OwnOutputs):
        blocks += subject.definitions
    if isinstance(attempt, OwnUnit):
        blocks += stated_unit(style, "The unit", *attempt)
    symbols = _symbols(style, len(attempt.hidden) if isinstance(attempt, OwnNetwork) else 0)
    for block in _details(found, subject.function):
        blocks.append(_typeset(block, symbols) if isinstance(block, TableBlock) else block)
    closing = say(Strong(f"{_outcome(found).capitalize()}."))
    # Someone's outputs may happen to spell a gate that is not the unit's.
    about = "a given unit" if isinstance(attempt, OwnOutputs) else subject.short
    return WriteUp(
        f"An answer for {about}", [*blocks, closing, *(say(hint.text) for hint in hints), Figure()]
    )


def _symbols(style: Style, hidden: int) -> dict[str, str]:
    """Each variable of the report, and how it is set."""
    function = style.function
    digits = SUBSCRIPTS if has_default_names(function) else {}
    return {
        **{name: name.translate(digits) for name in function.inputs},
        **{name: name.translate(SUBSCRIPTS) for name in hidden_names(function, hidden)},
        **{name: name for name in (*style.weight_names, style.constant_letter)},
    }


def _typeset(grid: TableBlock, symbols: dict[str, str]) -> TableBlock:
    def cell(text: Text) -> Text:
        if not isinstance(text, str):
            return text
        parts = list(FormulaText.of(text, symbols).parts)
        parts[1::2] = (symbols[name] for name in parts[1::2])
        return FormulaText(tuple(parts)) if len(parts) > 1 else text

    lines = [list(map(cell, row)) for row in grid.rows]
    return replace(grid, rows=lines, header=list(map(cell, grid.header)))
