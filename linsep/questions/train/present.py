"""A run as a report, a write-up and pictures. Its steps form the table of a textbook."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import Any

import numpy as np

from linsep.errors import InputError
from linsep.model.answers import Certificate, Convention, Core, Unit, Unknown
from linsep.model.functions import Circuit, Function, Row
from linsep.model.numbers import Number, counted
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    FormulaText,
    Inline,
    Proof,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    say,
    variable,
)
from linsep.present.notation import Style
from linsep.present.plots import marks
from linsep.present.plots.canvas import INK, Picture
from linsep.present.plots.geometry import Plane, listed_sample
from linsep.present.plots.marks import DrawnUnit
from linsep.present.printers.text import as_report
from linsep.present.proofs import checked_rows, checked_unit, refutation, stated_unit, unit_is_right
from linsep.present.reports import (
    core_blocks,
    headline,
    needs_tolerance,
    restriction,
    rows_text,
    tolerance_text,
    what_was_read,
)
from linsep.present.subject import Subject
from linsep.present.wording import (
    SUBSCRIPTS,
    class_names,
    has_own_classes,
    short_text,
    typeset_number,
)
from linsep.questions.train.search import Run, TrainingStep

_LISTED_INPUTS = 64  # with more, only the JSON answer lists the weights
_SHOWN_STEPS = 2000  # in a write-up, where they fill dozens of pages
_INPUTS_ON_A_PAGE = 5  # with more, a page has no room for both the inputs and the weights
_WEIGHTS_ON_A_PAGE = 12  # more are listed in one cell, which wraps
_BOUNDARIES = 14  # drawn. More would hide the rows
_FRAMES = 30  # of updates, as many as can be read on a page
_FRAME_SIZE = 1.5  # inches
_TITLE_DIGITS = 10  # characters of numbers that fit on a line over a frame


def training_report(
    function: Function, convention: Convention, certificate: Certificate, run: Run
) -> str:
    style = Style(function, convention)
    settings = (
        f"The {run.rule} rule at rate {short_text(run.rate)}, from {_start_text(style, run)}."
    )
    if run.signed:
        settings += " Targets and outputs are -1 and 1."
    blocks = [*what_was_read(function), say(settings)]
    if run.steps:
        blocks += _trace_blocks(style, run, run.steps, typeset=False)
    if run.outcome != "converged" or run.too_near:
        blocks.append(say("The last weights, which the checker did not test:"))
    blocks += rows.unit_blocks(function, convention, run.weights, run.bias)
    blocks += _conclusion(function, convention, certificate, run)
    if run.novikoff is not None:
        bound = counted(run.novikoff, "update")
        blocks.append(say(f"Novikoff's bound, which the checker did not test, is {bound}."))
    return as_report(headline(function, f"{run.outcome} after {spent_text(run)}"), blocks)


def spent_text(run: Run) -> str:
    return f"{counted(run.updates, 'update')} in {counted(len(run.errors), 'epoch')}"


def _start_text(style: Style, run: Run) -> str:
    *weights, bias = run.start
    if not any(weights):
        text = "zero weights"
    elif len(weights) > _LISTED_INPUTS:
        text = "the given weights" if run.seed is None else "random weights"
    else:
        text = f"the weights ({', '.join(map(short_text, weights))})"
    if run.threshold is None and (bias or any(weights)):
        text += f" and a {style.constant_name} of {short_text(style.constant(bias))}"
    if run.seed is not None:
        text += f", drawn with seed {run.seed}"
    if not style.has_bias:
        text += ", with no bias"
    elif run.threshold is not None:
        text += f", with the threshold fixed at {short_text(run.threshold)}"
    return text


def _too_near_text(function: Function) -> str:
    return (
        "The last weights are right on the stored values, but wrong on a row for some values "
        f"within {tolerance_text(function)}."
    )


def _verdict_apart(certificate: Certificate, units: str) -> str:
    if isinstance(certificate, Unknown):
        return f"Whether others do better is unknown: {certificate.reason}."
    if isinstance(certificate, Core):
        return (
            f"So are all others, by a core that the checker accepted. It is not separable{units}."
        )
    return "The function is separable, by other weights that the checker accepted."


def _conclusion(
    function: Function, convention: Convention, certificate: Certificate, run: Run
) -> list[Block]:
    units = restriction(convention)
    if run.too_near:
        return [say(_too_near_text(function)), say(_verdict_apart(certificate, units))]
    if run.outcome == "converged":
        return [say(f"The checker confirmed these weights on {rows_text(function)}.")]
    repeat = f"The weights repeat after {counted(run.period, 'epoch')}"
    if run.outcome == "cycle" and isinstance(certificate, Core):
        return [
            say(f"{repeat}. The corrections in between add up to nothing, so they form a core."),
            *core_blocks(function, certificate, convention),
            say(
                f"The checker accepted this core: the function is not separable{units}, and no run "
                "will ever converge."
            ),
        ]
    if run.outcome == "cycle" and not convention.has_bias:
        words = (
            f"{repeat}, so this run never converges. That is all it proves, as the rows that it "
            "corrects may all score 0."
        )
    elif run.outcome == "cycle":
        words = (
            f"{repeat}, so this run never converges. At a fixed threshold that is all it proves."
        )
    elif isinstance(certificate, Unknown):
        words = f"Whether more epochs would help is unknown: {certificate.reason}."
    elif isinstance(certificate, Core):
        words = (
            f"More epochs will not help: the function is not separable{units}, by a core that the "
            "checker accepted."
        )
        return [say(words), *needs_tolerance(function, "That", certificate.within_tolerance)]
    elif not convention.has_bias and run.novikoff is None and convention.name != "strict":
        words = (
            f"The function is separable{units}, but more epochs are sure to help only if it has "
            "a margin."
        )
    elif run.threshold is not None and convention.has_bias:
        words = (
            "The function is separable, but at a fixed threshold that promises nothing about more "
            "epochs."
        )
    else:
        words = (
            "More epochs will help: the function is separable, by other weights that the checker "
            "accepted."
        )
    return [say(words)]


def _trace_blocks(
    style: Style, run: Run, steps: Sequence[TrainingStep], *, typeset: bool
) -> list[Block]:
    n = len(style.function.inputs)
    spread = n <= (_WEIGHTS_ON_A_PAGE if typeset else _LISTED_INPUTS)
    grid = _trace_grid(style, run, steps, typeset=typeset, spread=spread)
    if spread:
        return [grid]
    if n > _LISTED_INPUTS:
        return [grid, say(f"The JSON answer lists the {n:,} weights after each step.")]
    states = [run.start[:n], *(step.weights for step in steps)]
    changes = (
        ", ".join(map(short_text, weights)) if not k or weights != states[k - 1] else ""
        for k, weights in enumerate(states)
    )
    return [rows.with_column(grid, "p", "weights, where they change", changes)]


def _trace_grid(
    style: Style, run: Run, steps: Sequence[TrainingStep], *, typeset: bool, spread: bool
) -> TableBlock:
    """With `spread`, each weight has a column. A row of many inputs is named by its number."""
    function = style.function
    n, height = len(function.inputs), getattr(function, "row_count", 0) or 1
    narrow, batch = n <= (_INPUTS_ON_A_PAGE if typeset else _LISTED_INPUTS), run.rule == "batch"
    names = [f"{style.weight_letter}{i}" for i in range(1, n + 1)] if spread else []
    names.append(style.constant_letter)
    inputs: Sequence[Text] = ["row"]
    if narrow:
        inputs = rows.input_heads(function) if typeset else function.inputs

    def heads(prefix: str) -> list[Text]:
        if typeset:
            return [FormulaText((prefix, name.translate(SUBSCRIPTS))) for name in names]
        return [prefix + name for name in names]

    def unit(weights: Sequence[Number], bias: Number) -> list[str]:
        return [*map(short_text, [*(weights if spread else ()), style.constant(bias)])]

    groups = [["epoch", *inputs], _judgement_heads(style, run, typeset=typeset), heads("")]
    if batch:
        groups.insert(2, heads("Δ"))
    header = [head for group in groups for head in group]
    blank = [""] * len(names)
    lines = [["start", *[""] * (len(header) - len(names) - 1), *unit(run.start[:n], run.start[-1])]]
    bias = run.start[-1]  # the one that the score used
    for k, step in enumerate(steps):
        line = [str(step.epoch), *map(short_text, step.x if narrow else [k % height + 1])]
        line += _judgement(style, run, step, bias)
        if batch:
            size = run.rate * run.error(step)
            change = [size * value for value in step.x] if spread else []
            line += unit(change, size if run.threshold is None else 0)
        if batch and (k + 1) % height:
            line += blank
        else:
            line += unit(step.weights, step.bias)
            bias = step.bias
        lines.append(line)
    return TableBlock("|".join("r" * len(group) for group in groups), lines, header)


def _judgement_heads(style: Style, run: Run, *, typeset: bool) -> list[Text]:
    if run.rule != "sign":
        return ["target", style.score_head, "output", "error"]
    y = _target_letter(style)
    score = f"(sum - {style.constant_letter})" if style.has_threshold else "score"
    if typeset:
        product = FormulaText.of(f"{y}·{score}", {y, style.constant_letter})
        return [variable(y), style.score_head, product, "update"]
    return [y, style.score_head, f"{y}·{score}", "update"]


def _target_letter(style: Style) -> str:
    return style.free_letter("ytτ")


def _judgement(style: Style, run: Run, step: TrainingStep, bias: Number) -> list[str]:
    compared, error = short_text(style.compared(step.score, bias)[0]), run.error(step)
    if run.rule == "sign":
        y = 2 * step.y - 1
        return [str(y), compared, short_text(y * step.score), "yes" if error else "no"]
    target, output = (2 * bit - 1 if run.signed else bit for bit in (step.y, step.output))
    return [str(target), compared, str(output), str(error)]


def training_write_up(
    function: Function, convention: Convention, certificate: Certificate, run: Run
) -> WriteUp:
    subject = Subject(function)
    style = Style(subject.function, convention)
    if isinstance(certificate, Unit):
        checked = f"{checked_unit(function)} It did not replay the run."
    elif isinstance(certificate, Core):
        checked = f"{checked_rows(certificate)} It did not replay the run."
    else:
        checked = "The run is in exact arithmetic. No second program has checked it."
    blocks = [
        say("A perceptron is trained on ", *subject.phrase, "."),
        *subject.definitions,
        say(*_rule(style, run)),
        *_steps(style, run),
        *_outcome(style, run),
        Figure(),
        *_verdict(subject, style, certificate, run),
        subject.closing(checked),
    ]
    return WriteUp(f"Training a perceptron on {subject.short}", blocks)


def _rule(style: Style, run: Run) -> list[Inline]:
    w, b, y = style.weight_letter, style.constant_letter, _target_letter(style)
    rate = "" if run.rate == 1 else f"{short_text(run.rate)}·"

    def formula(text: str) -> FormulaText:
        return FormulaText.of(text, {w, b, y, "x"})

    score = f"{w}·x" if style.has_threshold or not style.has_bias else f"{w}·x + {b}"
    bound = b if style.has_threshold else "0"
    words: list[Inline] = [f"It outputs {style.output(1)} on a row ", formula("x"), " when its "]
    words += [f"{style.score_head} ", formula(f"{score} {style.sign()} {bound}"), ". "]
    if style.convention.name == "strict":
        words.append("A score of 0 counts as the wrong output. ")
    false, true = class_names(style.function)
    if not has_own_classes(style.function):
        false, true = "a false row", "a true row"
    if run.rule == "sign":
        signed_score = f"{w}·x - {b}" if style.has_threshold else score
        words += ["Let ", formula(y), f" be 1 for {true} and -1 for {false}. Where "]
        words += [formula(f"{y}·({signed_score}) ≤ 0"), ", the sign rule"]
        factor = y
    else:
        if has_own_classes(style.function) and not run.signed:
            words.append(f"Count {true} as 1 and {false} as 0. ")
        words.append("A row's error is its target minus the output. For each row, the rule")
        factor = "error"
    words += [" adds ", formula(f"{rate}{factor}·x"), " to the weights"]
    if run.threshold is None:
        verb, place = ("takes", "from") if style.has_threshold else ("adds", "to")
        words += [f", and {verb} ", formula(rate + factor), f" {place} the {style.constant_name}"]
    if run.rule == "batch":
        words.append(". These corrections, marked Δ, take effect together at the end of an epoch")
    words.append(
        f". An epoch is one pass over the rows. The run starts from {_start_text(style, run)}."
    )
    return words


def _steps(style: Style, run: Run) -> list[Block]:
    steps = (run.steps or run.opening)[:_SHOWN_STEPS]
    taken = len(run.errors) * getattr(style.function, "row_count", 0)
    if not steps:
        return [say("Its steps were not kept: ask for the trace to see them.")] if taken else []
    blocks: list[Block] = _trace_blocks(style, run, steps, typeset=True)
    if len(steps) < taken:
        rest = "the JSON answer lists them all" if run.steps else "ask for the trace to see more"
        blocks.append(say(f"These are the first {len(steps):,} of {taken:,} steps; {rest}."))
    return blocks


def _outcome(style: Style, run: Run) -> list[Block]:
    epochs, spent = len(run.errors), spent_text(run)
    if run.outcome == "converged":
        words = f"The last epoch corrects no row, so the run has converged, after {spent}."
        if run.novikoff is not None:
            words += f" Novikoff's theorem allows at most {counted(run.novikoff, 'update')}."
        return [say(words), *([say(_too_near_text(style.function))] if run.too_near else [])]
    if run.outcome == "cycle":
        earlier = epochs - run.period
        then = f"after epoch {earlier:,}" if earlier else "at the start"
        words = (
            f"The weights after epoch {epochs:,} are those {then}, so the run repeats for ever "
            "and never converges."
        )
        if run.threshold is not None and style.has_bias:
            words += " At a fixed threshold, that says nothing about other runs."
        return [say(words)]
    lead = f"The run was stopped after {spent}, at the unit that"
    return stated_unit(style, lead, run.weights, run.bias)


def _verdict(subject: Subject, style: Style, certificate: Certificate, run: Run) -> list[Block]:
    kind = f"perceptron{restriction(style.convention)}"
    if isinstance(certificate, Core):
        proof = refutation(style.function, style.convention, certificate)
        claim = f"No {kind} {subject.computes_it}, so no run of the rule converges."
        if certificate.within_tolerance:
            claim = f"No {kind} {subject.computes_it} for all values within the tolerance."
        return [Theorem([say(claim)]), Proof(proof)]
    if not isinstance(certificate, Unit):
        return []
    if run.outcome == "converged" and not run.too_near:
        claim = f"The perceptron at which the run ended {subject.computes_it}."
        return [Theorem([say(claim)]), Proof(unit_is_right(style, run.weights, run.bias))]
    claim = f"{'Another' if run.too_near else 'A'} {kind} {subject.computes_it}"
    proof = unit_is_right(style, certificate.weights, certificate.bias)
    if run.threshold is None and not run.too_near:
        claim += ", so with more epochs the run converges"
        proof.append(say("The perceptron convergence theorem gives the rest."))
    return [Theorem([say(f"{claim}.")]), Proof(proof)]


def training_picture(style: Style, run: Run) -> Picture:
    function = style.function
    flat = len(function.inputs) == 2

    def draw(figure: Any) -> None:
        *first, errors = figure.subplots(1, 2 if flat else 1, squeeze=False).flat
        if flat and not isinstance(function, Circuit):
            plane = Plane(first[0], function)
            path = run.path or [run.start, *((*step.weights, step.bias) for step in run.steps)]
            earlier = list(dict.fromkeys(state for state in path if any(state[:-1])))
            chosen = np.unique(np.linspace(0, len(earlier) - 1, _BOUNDARIES).astype(int))
            for k in chosen.tolist() if earlier else []:
                *weights, bias = earlier[k]
                name = "earlier boundaries, fainter first" if k == len(earlier) - 1 else ""
                faint = 0.25 + 0.6 * (k + 1) / len(earlier)
                plane.boundary(
                    tuple(weights), bias, color=marks.GREY, lw=1, alpha=faint, label=name
                )
            plane.boundary(
                run.weights, run.bias, shade=True, color=INK, lw=1.8, label="the last boundary"
            )
            plane.mark_ties(DrawnUnit(style, run.weights, run.bias))
            marks.legend(figure, plane.axes, 4)
        epochs = marks.drawn_places(len(run.errors)) + 1
        errors.plot(
            epochs,
            np.take(run.errors, epochs - 1),
            marker="o" if len(epochs) <= 40 else "",
            ms=4,
            color=marks.COLOURS[1],
        )
        most = max(run.errors, default=0) or 1
        errors.set(
            xlabel="epoch",
            ylabel="rows corrected",
            ylim=(-0.05 * most, 1.1 * most),
            title=run.outcome,
        )
        for axis in (errors.xaxis, errors.yaxis):
            axis.get_major_locator().set_params(integer=True, min_n_ticks=1)

    caption = "The boundary as it moved, and the corrections" if flat else "The corrections"
    return Picture(f"{caption} in each epoch.", (6.6 if flat else 4.6, 3.2), draw)


def _states(run: Run) -> list[tuple[Row, Row | None]]:
    """The start and the unit after each update, with the row that caused it where that was kept."""
    states: list[tuple[Row, Row | None]] = [(run.start, None)]
    for step in run.steps or run.opening:
        if (state := (*step.weights, step.bias)) != states[-1][0]:
            states.append((state, None if run.rule == "batch" else step.x))
    moves = [state for state, _ in groupby(run.path)]
    return states + [(state, None) for state in moves[len(states) :]]


def _stated(unit: DrawnUnit) -> str:
    """On one line, if that fits over a frame."""
    style = unit.style
    weights = ", ".join(typeset_number(weight, 3) for weight in unit.weights)
    constant = typeset_number(style.constant(unit.bias), 3)
    between = ", " if len(weights + constant) <= _TITLE_DIGITS else "\n"
    return f"{style.weight_letter} = ({weights}){between}{style.constant_letter} = {constant}"


def steps_picture(style: Style, run: Run) -> Picture:
    """A small frame for each update."""
    function = style.function
    if len(function.inputs) != 2:
        raise InputError(
            f"The view steps needs two inputs, and {function.name} has {len(function.inputs):,}. "
            "The trace lists the updates for any number."
        )
    sample, last = listed_sample(function, "steps"), (*run.weights, run.bias)
    frames = [(f"update {k}" if k else "start", *state) for k, state in enumerate(_states(run))]
    cut = len(frames) > _FRAMES or frames[-1][1] != last
    if cut:
        frames[_FRAMES - 1 :] = [("at the end", last, None)]
    columns = min(len(frames), 4 if len(frames) <= 8 else 5 if len(frames) <= 20 else 6)
    lines = ceil(len(frames) / columns)

    def draw(figure: Any) -> None:
        for k, (title, (*weights, bias), cause) in enumerate(frames, 1):
            axes = figure.add_subplot(lines, columns, k)
            plane = Plane(axes, sample, small=True)
            plane.boundary(weights, bias, shade=True, color=INK, lw=1.2)
            unit = DrawnUnit(style, weights, bias)
            if not any(weights) and not bias and unit.tie:
                axes.fill(*plane.corners.T, color=marks.COLOURS[1], alpha=0.16, lw=0)
            plane.mark_ties(unit)
            if cause is not None:
                marks.ring(axes, plane.places([cause]), "the row corrected", 13)
            axes.set(xticks=[], yticks=[], xlabel="", ylabel="")
            axes.spines[:].set(visible=True, color=marks.GREY, lw=0.5)
            axes.set_title(f"{title}\n{_stated(unit)}", fontsize=8)
        marks.legend(figure, figure.axes[min(1, len(frames) - 1)], 3)

    across, up = marks.axis_names(function)
    caption = (
        f"The unit after each update, with {across} across and {up} up. The side of output "
        f"{style.output(1)} is shaded, and a row on the line counts for the side of its arrow."
    )
    if cut:
        caption += f" These are the first {len(frames) - 2} of {counted(run.updates, 'update')}."
    return Picture(
        caption, (max(columns, 2) * _FRAME_SIZE, lines * (_FRAME_SIZE + 0.3) + 0.4), draw
    )
