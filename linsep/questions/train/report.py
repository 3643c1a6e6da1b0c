"""What `train` prints."""

from linsep.model.answers import Certificate, Convention, Core, Unknown
from linsep.model.functions import Function
from linsep.model.numbers import counted, number_text
from linsep.present import rows
from linsep.present.blocks import Block, Grid, say
from linsep.present.printers.text import as_report
from linsep.present.reports import core_blocks, headline, rows_text, what_was_read
from linsep.questions.train.certificate import Run


def training_report(
    function: Function, convention: Convention, certificate: Certificate, run: Run
) -> str:
    settings = f"The {run.rule} rule at rate {number_text(run.rate)}, from "
    settings += (
        f"({', '.join(map(number_text, run.start))})" if any(run.start[:-1]) else "zero weights"
    )
    if run.threshold is not None:
        settings += f", with the threshold fixed at {number_text(run.threshold)}"
    elif run.start[-1] and not any(run.start[:-1]):
        settings += f" and a bias of {number_text(run.start[-1])}"
    blocks = [*what_was_read(function), say(f"{settings}.")]
    blocks += [_trace(function, run)] if run.steps else []
    if run.outcome != "converged":
        blocks.append(
            say(
                "The last weights, which get some row wrong:"
                if run.outcome == "cycle"
                else "The last weights:"
            )
        )
    blocks += rows.unit_blocks(function, convention, run.weights, run.bias)
    blocks += _conclusion(function, certificate, run)
    spent = f"{counted(run.updates, 'update')} in {counted(len(run.errors), 'epoch')}"
    return as_report(headline(function, f"{run.outcome} after {spent}"), blocks)


def _trace(function: Function, run: Run) -> Grid:
    stem, bias = "w", "b"
    n = len(function.inputs)
    header = ["epoch", *function.inputs, "target", "score", "output", "error"]
    header += [*(f"{stem}{i}" for i in range(1, n + 1)), bias]
    lines = [["start", *[""] * (n + 4), *map(number_text, run.start)]]
    for step in run.steps:
        judged = (step.y, step.score, step.output, step.y - step.output)
        lines.append([*map(number_text, (step.epoch, *step.x, *judged, *step.weights, step.bias))])
    return Grid(f"r{'r' * n}|rrrr|{'r' * n}r", lines, header)


def _conclusion(function: Function, certificate: Certificate, run: Run) -> list[Block]:
    novikoff = (
        f"Novikoff's bound, from the margin of a checked separator, is {run.novikoff or 0:,} "
        "updates."
    )
    bound = [say(novikoff)] if run.novikoff is not None else []
    if run.outcome == "converged":
        return [say(f"The checker confirmed these weights on {rows_text(function)}."), *bound]
    if run.outcome == "cycle":
        repeat = f"The weights repeat after {counted(run.period, 'epoch')}"
        if not isinstance(certificate, Core):
            return [
                say(
                    f"{repeat}, so this run never converges. At a fixed threshold that is all it "
                    "proves."
                )
            ]
        return [
            say(f"{repeat}. The corrections in between add up to nothing, so they form a core."),
            *core_blocks(function, certificate),
            say(
                "The checker accepted this core: the function is not separable, and no run will "
                "ever converge."
            ),
        ]
    if isinstance(certificate, Unknown):
        return [say(f"Whether more epochs would help is unknown: {certificate.reason}.")]
    if isinstance(certificate, Core):
        return [
            say(
                "More epochs will not help: the function is not separable, by a core that the "
                "checker accepted."
            )
        ]
    if run.threshold is not None:
        return [
            say(
                "The function is separable, but at a fixed threshold that promises nothing about "
                "more epochs."
            )
        ]
    return [
        say(
            "More epochs will help: the function is separable, by weights that the checker "
            "accepted."
        ),
        *bound,
    ]
