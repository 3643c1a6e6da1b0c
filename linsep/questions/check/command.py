"""`linsep check`, and the two commands that present its verdict: `prove` and `plot`."""

from collections import Counter
from dataclasses import replace
from typing import Any

import click

from linsep.answers.reading import CHECK_SECONDS, Reader
from linsep.answers.runner import Asked, Runner
from linsep.commands import options, terminal
from linsep.commands.request import (
    Request,
    answers,
    question_command,
    show_predictions,
    take_reader,
    view_option,
    warn_of,
)
from linsep.errors import InputError
from linsep.model.answers import Convention, ConventionName
from linsep.model.functions import Function, Sample
from linsep.model.numbers import counted
from linsep.present.formats import FORMATS
from linsep.present.plots.canvas import picture_kind
from linsep.present.reports import means_little, restriction
from linsep.present.wording import visible
from linsep.questions import registry
from linsep.questions.check.answer import Checking, Result
from linsep.questions.check.summary import closing_count, status_of, summary_line
from linsep.runtime.files import refuse_to_replace

_NAME_WIDTH = 40  # one long name should not push every verdict off the line
_MANY_OUTPUTS = 1000  # more are decided as bulk work, and printed without flushing each line
_SEARCHABLE_INPUTS = 12  # on more, `network` and `degree` may take too long to suggest them
_EACH_CLASS = "Each class in turn is the positive class, against the rest."


@options.function_command("check")
@click.argument("functions", metavar="FUNCTION...", nargs=-1)
@click.option("--minimal", is_flag=True, help="Find the least sum of absolute weights, with proof.")
@click.option(
    "--expect", type=click.Choice(["separable", "not-separable"]), help="Else exit with 1."
)
@click.option("--each", metavar="FILE", help="Read a function from each line of FILE, or of -.")
@click.option(
    "--jobs", type=int, default=1, metavar="N", help="Processes for --each.  [default: 1]"
)
@click.option(
    "--solver",
    type=click.Choice(["auto", "z3"]),
    default="auto",
    help="z3 makes Z3 decide at any size.",
)
@options.predict
@options.any_convention
@options.no_bias
@options.timeout(CHECK_SECONDS)
@options.as_json
@options.reading
def command(
    functions: tuple[str, ...],
    minimal: bool,
    expect: str | None,
    each: str | None,
    jobs: int,
    solver: str,
    predict: str | None,
    convention: ConventionName,
    no_bias: bool,
    timeout: float,
    as_json: bool,
    **reading: Any,
) -> int:
    """Decide whether a perceptron can compute it.

    \b
    Examples:
      linsep check xor "a and not b"
      linsep check adder.pla --json > answers.json
      linsep check "[12; 7,6,6,4,4,4,3,2]" --minimal
      linsep check --each columns.txt --jobs 2
    """
    if bool(functions) == (each is not None):
        raise click.UsageError("Give a FUNCTION, as in `linsep check xor`, or else --each FILE.")
    reader = take_reader(reading)
    units = Convention(convention, has_bias=not no_bias)
    checking = Checking(units, timeout, minimal, solver, bulk=each is not None)
    if predict is not None:
        if len(functions) != 1:
            raise click.UsageError("--predict goes with one FUNCTION.")
        result = Runner(reader, functions[0]).answer(checking.question)
        warn_of(result.notes)
        show_predictions(result, predict, reader, as_json=as_json)
        return status_of(result, expect)
    if each is not None:
        from linsep.questions.check.each import Each

        return Each(checking, reader, expect, as_json).run(each, jobs)
    if jobs != 1:
        raise click.UsageError("--jobs is for --each.")
    statuses: list[int] = []
    for k, function in enumerate(functions):
        try:
            _check_one(function, reader, checking, expect, as_json, statuses, spaced=bool(k))
        except InputError as error:
            # An option that settles this file might not suit the others.
            terminal.refuse(error, without=[*functions[:k], *functions[k + 1 :]])
            statuses.append(terminal.BAD_INPUT)
    return terminal.worst_status(statuses)


def _check_one(
    function: str,
    reader: Reader,
    checking: Checking,
    expect: str | None,
    as_json: bool,
    statuses: list[int],
    *,
    spaced: bool,
) -> None:
    runner = Runner(reader, function)
    bulk = runner.count(checking.question) > _MANY_OUTPUTS  # this reads the file
    found = runner.each(replace(checking, bulk=bulk).question)
    printer = _Printer(function, found, as_json, spaced=spaced)
    for result in answers(found, statuses):
        printer.add(result)
        statuses.append(status_of(result, expect))
        if result.verdict != "unknown" and expect not in (None, result.verdict):
            terminal.complain(
                f"{result.name} is {result.verdict}, not {expect}.", "Not as expected"
            )
    printer.close()


class _Printer:
    """One answer in full, or several as a table."""

    def __init__(self, source: str, found: list[Asked], as_json: bool, *, spaced: bool) -> None:
        self._source, self._as_json, self._gap = source, as_json, "\n" if spaced else ""
        self._several, self._flush = len(found) > 1, len(found) <= _MANY_OUTPUTS
        self._width = min(max(len(output.name) for output in found), _NAME_WIDTH)
        self._verdicts: Counter[str] = Counter()
        self._notes: set[str] = set()
        self._by_class = False
        self._separated: Function | None = None

    def add(self, result: Result) -> None:
        # The table has a line for each class, so one note serves them all.
        rest_note = result.function.origin.rest_note
        said = (_EACH_CLASS if note == rest_note else note for note in result.notes)
        notes = [note for note in said if note not in self._notes]
        self._notes.update(notes)
        self._by_class |= bool(rest_note)
        if self._as_json:
            warn_of(notes)
            terminal.show(result.to_json(), flush=self._flush)
        elif self._several:
            if not self._verdicts:
                terminal.show(self._gap + self._heading(result))
            lines = [*map(visible, notes), summary_line(result, self._width)]
            terminal.show("\n".join(f"  {line}" for line in lines), flush=self._flush)
        else:
            terminal.show(f"{self._gap}{result}{_next_steps(result)}")
        self._verdicts[result.verdict] += 1
        if result.verdict == "separable" and not result.no_bias:
            self._separated = result.function

    def _heading(self, result: Result) -> str:
        units = restriction(result._convention)
        if result.function.origin.used_inputs_only:
            return visible(self._source + units)
        return visible(
            f"{self._source}: {counted(len(result.inputs), 'input')}{units and ','}{units}"
        )

    def close(self) -> None:
        if self._several and not self._as_json:
            for line in means_little(self._separated) if self._separated else ():
                terminal.show(f"  {line}")
            terminal.show(f"{closing_count(self._verdicts)}\nFor one in full, add --output NAME.")
            if self._by_class and self._verdicts["not-separable"]:
                terminal.show(
                    "One machine may still fit all the classes: `linsep multiclass` says."
                )


def _next_steps(result: Result) -> str:
    if result.verdict != "not-separable":
        return ""
    ways_out = ""
    if result.no_bias:
        ways_out = "; without --no-bias it may still be separable"
    elif isinstance(result.function, Sample):
        ways_out = "; `closest` finds the best unit"
    elif len(result.inputs) <= _SEARCHABLE_INPUTS:
        ways_out = "; `network` and `degree` find what does compute it"
    return f"\n  `linsep prove` writes out the proof{ways_out}."


@question_command("prove", seconds=CHECK_SECONDS, formats=FORMATS, default_format="text")
@click.option("--minimal", is_flag=True, help="Use the least sum of absolute weights.")
@options.any_convention
@options.no_bias
def prove(
    request: Request, minimal: bool, convention: ConventionName, no_bias: bool, timeout: float
) -> int:
    """Write out the proof, for a person or for Lean, Coq or an SMT solver.

    \b
    Examples:
      linsep prove xor
      linsep prove "left ^ right" -o door.pdf
      linsep prove majority:5 --format latex --fragment
      linsep prove xor -o xor.lean
    """
    units = Convention(convention, has_bias=not no_bias)
    return request.answer_each(Checking(units, timeout, minimal).answer, verdict_only=not minimal)


@options.function_command("plot")
@options.function
@click.option(
    "-o",
    "path",
    metavar="FILE",
    required=True,
    help="The picture: .svg, .png, .pdf or .tex (TikZ).",
)
@view_option(neuron="the unit as a diagram", weights="weight space")
@click.option("--weights", metavar="W1,W2", help="Draw this unit, and ring the rows it gets wrong.")
@click.option("--bias", metavar="B", help="The bias that goes with --weights.")
@click.option("--threshold", metavar="T", help="The threshold, in place of --bias.")
@options.any_convention
@options.no_bias
@options.timeout(CHECK_SECONDS)
@options.reading
def plot(
    function: str,
    path: str,
    view: str | None,
    weights: str | None,
    bias: str | None,
    threshold: str | None,
    convention: ConventionName,
    no_bias: bool,
    timeout: float,
    **reading: Any,
) -> None:
    """Draw the separating boundary, the core, or a unit of your own.

    \b
    Examples:
      linsep plot xor -o xor.svg
      linsep plot and --view neuron -o neuron.tex
      linsep plot or --weights 1,1 --threshold 1.5 -o attempt.png
      linsep plot iris.csv --inputs 3,4 --positive setosa -o iris.tex
    """
    if weights is None and (bias, threshold) != (None, None):
        raise click.UsageError("--bias and --threshold go with --weights.")
    picture_kind(path)
    refuse_to_replace(function, path)
    if weights is None:
        result = Runner(take_reader(reading), function).answer(
            Checking(Convention(convention, has_bias=not no_bias), timeout).question
        )
        lines = [
            f"{result.name}: {result.verdict.replace('-', ' ')}{restriction(result._convention)}",
            *result.notes,
        ]
        report = "\n  ".join(map(visible, lines))
    else:
        if no_bias and (bias, threshold) != (None, None):
            raise click.UsageError("--no-bias does not go with --bias or --threshold.")
        unit = {"weights": weights, "bias": False if no_bias else bias, "threshold": threshold}
        if threshold is not None:
            reading["notation"] = "threshold"
        verify = registry.public("verify")
        result = verify(function, **unit, convention=convention, timeout=timeout, **reading)
        report = str(result)
    result.plot(path, view=view)
    terminal.show(f"{report}\n  Wrote {visible(path)}.")
