"""The sheet and its key as documents. Both number the rows alike."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from linsep.answers.contract import network_values
from linsep.inequalities import fires
from linsep.model.answers import Unit
from linsep.model.functions import Row
from linsep.model.numbers import Number, counted, number_text
from linsep.model.rows import corner_number, has_signed_units
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    FormulaText,
    Heading,
    Inline,
    Math,
    Proof,
    Remark,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    say,
)
from linsep.present.notation import Style, letter
from linsep.present.proofs import refutation, stated_unit
from linsep.present.wording import hidden_stem, listed

_PAGE_ROWS = 32  # a table does not break over pages, so a longer one is cut
_BLANK = "____"
_CHECKED = "linsep's checker confirmed each answer in exact arithmetic."


def _style(answer: Any) -> Style:
    return Style(answer.function, answer._convention)


def _table(answer: Any) -> TableBlock:
    function = answer.function
    return rows.numbered(
        rows.row_grid(function, rows.every_row(function), rows.input_heads(function))
    )


def _inputs_table(answer: Any) -> TableBlock:
    grid = _table(answer)
    return TableBlock(grid.align[:-2], [row[:-1] for row in grid.rows], grid.header[:-1])


def _paged(block: Block) -> list[Block]:
    if not isinstance(block, TableBlock):
        return [block]
    starts = range(0, len(block.rows), _PAGE_ROWS)
    return [replace(block, rows=block.rows[k : k + _PAGE_ROWS]) for k in starts]


def _firing(style: Style) -> list[Inline]:
    lead = f"A perceptron outputs {style.output(1)} when "
    return [lead, style.general_rule(), f", and {style.output(0)} otherwise. "]


def _worked(answer: Any, grid: TableBlock, align: str) -> TableBlock:
    style = _style(answer)
    scores = (style.worked(answer.weights, answer.bias, x) for x, _ in answer.function.rows())
    return rows.with_column(grid, align, style.score_head, scores)


def _core_numbers(answer: Any) -> list[int]:
    return [corner_number(row.x) + 1 for row in answer.certificate]


def _contradiction(answer: Any) -> str:
    return f"rows {listed([str(k) for k in sorted(_core_numbers(answer))])} of the sheet contradict"


# Decide


def _decide_task(answer: Any) -> list[Inline]:
    return [
        f"For each function, give weights and a {_style(answer).constant_name} that compute it, "
        "or prove that there are none: name rows whose inequalities add up to a contradiction."
    ]


def _decide_solution(answer: Any) -> list[Block]:
    if isinstance(answer.certificate, Unit):
        proof = stated_unit(_style(answer), "Take the unit that", answer.weights, answer.bias)
        proof += _paged(_worked(answer, _table(answer), "r"))
        proof.append(say("On every row the unit gives the right output."))
        return [Theorem([say("A perceptron computes this function.")]), Proof(proof)]
    claim = say(f"No perceptron computes this function: {_contradiction(answer)}.")
    core, numbers = answer.certificate, _core_numbers(answer)
    return [Theorem([claim]), Proof(refutation(answer.function, answer._convention, core, numbers))]


# Evaluate


def _evaluate_task(answer: Any) -> list[Inline]:
    head = _style(answer).score_head
    return [f"The left side is its {head}. For each perceptron, fill in the {head} and the output."]


def _unknowns(style: Style) -> list[Math]:
    weights = (letter(style.weight_letter, i) for i in range(1, len(style.function.inputs) + 1))
    return [*map(Math, weights), Math(letter(style.constant_letter))]


def _values(style: Style, weights: Sequence[Number], bias: Number) -> list[str]:
    return [*map(number_text, [*weights, style.constant(bias)])]


def _given_unit(answer: Any) -> Block:
    style = _style(answer)
    words: list[Inline] = []
    pairs = zip(_unknowns(style), _values(style, answer.weights, answer.bias), strict=True)
    for name, value in pairs:
        words += [", ", name, f" = {value}"]
    return say("Take ", *words[1:], ".")


def _evaluate_exercise(answer: Any, _: int) -> list[Block]:
    grid, blanks = _inputs_table(answer), [_BLANK] * answer.function.row_count
    grid = rows.with_column(grid, "|c", _style(answer).score_head, blanks)
    return [_given_unit(answer), rows.with_column(grid, "c", "output", blanks)]


def _evaluate_solution(answer: Any) -> list[Block]:
    outputs = (_style(answer).output(y) for _, y in answer.function.rows())
    grid = rows.with_column(_worked(answer, _inputs_table(answer), "|r"), "r", "output", outputs)
    return [_given_unit(answer), grid]


# Train


def _train_task(answer: Any) -> list[Inline]:
    style, run = _style(answer), answer.run
    rate = "" if run.rate == 1 else f"{number_text(run.rate)}·"
    score = f"the sum minus the {style.constant_name}" if style.has_threshold else "the score"
    words = f"The left side is its {style.score_head}. "
    words += f"Carry out the {run.rule} rule at rate {number_text(run.rate)}, row by row. "
    if run.rule == "sign":
        words += (
            f"A row's error is 0 if {score} is above 0 on a true row, or below 0 on a false row. "
            "Otherwise it is 1 on a true row and -1 on a false row. "
        )
    else:
        words += "A row's error is its target minus the output. "
    verb, place = ("take", "from") if style.has_threshold else ("add", "to")
    rest = f" {place} the {style.constant_name}. "
    if run.rule == "batch":
        rest += "The corrections take effect together, after the last row of an epoch. "
    rest += (
        f"Write down the weights and the {style.constant_name} after every row. You may stop "
        "once an epoch ends with the values with which it, or an earlier one, began."
    )
    return [
        f"{words}Add ", FormulaText.of(f"{rate}error·x", {"x"}), " to the weights, and ",
        f"{verb} ", FormulaText((f"{rate}error",)), rest,
    ]  # fmt: skip


def _run_table(answer: Any, steps: Sequence[Sequence[Text]]) -> TableBlock:
    """`steps` are the cells that the student fills in."""
    style, grid, start = _style(answer), _table(answer), answer.run.start
    header = ["step", "row", *grid.header[1:-1], "target", style.score_head, "output", "error"]
    lines: list[list[Text]] = [
        ["start", *[""] * (len(header) - 1), *_values(style, start[:-1], start[-1])]
    ]
    lines += ([str(k + 1), *grid.rows[k % len(grid.rows)], *cells] for k, cells in enumerate(steps))
    align = f"rr{'r' * len(start)}|rrr|{'r' * len(start)}"
    return TableBlock(align, lines, [*header, *_unknowns(style)])


def _train_exercise(answer: Any, epochs: int) -> list[Block]:
    blanks = [_BLANK] * (len(answer.run.start) + 3)
    return [_run_table(answer, [blanks] * (epochs * answer.function.row_count))]


def _train_solution(answer: Any) -> list[Block]:
    style, run, steps = _style(answer), answer.run, []
    bias = run.start[-1]  # the one that the score used
    for step in answer.trace:
        score = number_text(style.compared(step.score, bias)[0])
        judged = [score, style.output(step.output), str(run.error(step))]
        steps.append([*judged, *_values(style, step.weights, step.bias)])
        bias = step.bias
    ending = {
        "converged": "The last epoch corrects no row, so the run has converged.",
        "cycle": "An epoch has begun with these values before, so the run repeats for ever.",
        "stopped": "The last epoch still corrects a row.",
    }
    return [_run_table(answer, steps), say(ending[run.outcome])]


# Network


def _network_task(answer: Any) -> list[Inline]:
    return [
        "No single perceptron computes any of these functions. For each, build a network of "
        "perceptrons that does: one layer of hidden units, which see the inputs, and an output "
        "unit, which sees only the hidden units. Give each unit's weights and "
        f"{_style(answer).constant_name}."
    ]


def _network_solution(answer: Any) -> list[Block]:
    style, network, signed = _style(answer), answer.found, has_signed_units(answer.function)
    names = [letter(hidden_stem(answer.function), k + 1) for k in range(answer.hidden)]
    units: list[list[Text]] = [
        [Math(name), style.rule(unit.weights, unit.bias)]
        for name, unit in zip(names, network.hidden, strict=True)
    ]
    units.append(["output", style.rule(network.output.weights, network.output.bias, names)])

    def values(x: Row) -> list[str]:
        hidden, score = network_values(network, answer._convention, x, signed=signed)
        return [*map(str, hidden), style.output(int(fires(score, answer._convention)))]

    grid, heads = _table(answer), [unit[0] for unit in units]
    lines = zip(grid.rows, answer.function.rows(), strict=True)
    grid = TableBlock(
        f"{grid.align}|{'r' * len(heads)}",
        [[*line, *values(x)] for line, (x, _) in lines],
        [*grid.header, *heads],
    )
    lead = (
        f"This network has {counted(answer.hidden, 'hidden unit')}, the fewest possible. A single "
        f"perceptron fails, since {_contradiction(answer)}."
    )
    return [say(lead), TableBlock("ll", units, ["unit", "is 1 when"]), grid]


class _Wording(NamedTuple):
    title: str
    task: Callable[[Any], list[Inline]]
    exercise: Callable[[Any, int], list[Block]]  # from the answer and the count of epochs
    solution: Callable[[Any], list[Block]]
    closing: str


_KINDS = {
    "decide": _Wording(
        "Can a perceptron compute it?",
        _decide_task,
        lambda answer, _: [_table(answer)],
        _decide_solution,
        f"{_CHECKED} Other weights, or other rows, may be right too.",
    ),
    "evaluate": _Wording(
        "What does the perceptron output?",
        _evaluate_task,
        _evaluate_exercise,
        _evaluate_solution,
        _CHECKED,
    ),
    "train": _Wording(
        "How does the perceptron learn?",
        _train_task,
        _train_exercise,
        _train_solution,
        "The runs are in exact arithmetic. linsep's checker does not replay them.",
    ),
    "network": _Wording(
        "Which network computes it?",
        _network_task,
        lambda answer, _: [_table(answer)],
        _network_solution,
        f"{_CHECKED} Other networks, and larger ones, may be right too.",
    ),
}


def _numbered(exercises: Sequence[list[Block]]) -> list[Block]:
    blocks: list[Block] = []
    for number, exercise in enumerate(exercises, 1):
        blocks.append(Heading(f"Exercise {number}"))
        blocks += (part for block in exercise for part in _paged(block))
    return blocks


def sheet_write_up(kind: str, answers: Sequence[Any], epochs: int) -> WriteUp:
    """It gives no answer away: not how many are separable, nor when a run ends."""
    wording = _KINDS[kind]
    task = say(*_firing(_style(answers[0])), *wording.task(answers[0]))
    exercises = [wording.exercise(answer, epochs) for answer in answers]
    return WriteUp(wording.title, [task, *_numbered(exercises)])


def key_write_up(kind: str, answers: Sequence[Any], seed: int) -> WriteUp:
    wording = _KINDS[kind]
    closing = Remark([say(f"These are the exercises of seed {seed}. {wording.closing}")])
    solutions = _numbered([wording.solution(answer) for answer in answers])
    return WriteUp(f"{wording.title} The key", [*solutions, closing])
