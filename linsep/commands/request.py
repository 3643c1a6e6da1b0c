"""What a command about one FUNCTION is asked for, and its way from reading to printing.

A `Request` holds the source and the options. Its `Delivery` says where the write-up and the picture
go. `question_command` gives a command the options for both.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, cast

import click

from linsep.answers.contract import Predicting, Presentable, predicted_csv
from linsep.answers.reading import Reader, Reading
from linsep.answers.runner import Asked, Question, Read, Runner
from linsep.commands import options, terminal
from linsep.commands.options import Decorator, stacked
from linsep.errors import Ambiguous, InputError
from linsep.kernel import FORMAT
from linsep.model.functions import warnings_in
from linsep.present.formats import FORMATS, PROVERS, SLIDE_FORMATS, format_of, omission
from linsep.present.plots.canvas import picture_kind
from linsep.runtime.files import refuse_to_replace

DOCUMENTS = [format for format in FORMATS if format not in PROVERS]


def write_up_options(formats: list[str]) -> Decorator:
    choice = click.Choice(formats, case_sensitive=False)
    return stacked(
        click.option("-o", "path", metavar="FILE", help="Write the write-up to FILE."),
        click.option("--format", type=choice, help="The write-up's; by default from -o."),
        click.option("--fragment", is_flag=True, help="The body alone, to paste into a document."),
        click.option(
            "--plot",
            "--figure",
            "figure",
            metavar="FILE",
            help="Also write the picture; Markdown links to it.",
        ),
        click.option("--no-figure", is_flag=True, help="Leave the picture out of the write-up."),
        click.option("--slides", is_flag=True, help="Write slides, as LaTeX for Beamer or a PDF."),
    )


def view_option(**views: str) -> Decorator:
    """`--view`, from what each of its values shows."""
    meanings = "; ".join(f"{name}, {meaning}" for name, meaning in views.items())
    choice = click.Choice(list(views), case_sensitive=False)
    return click.option("--view", type=choice, help=f"Another picture: {meanings}.")


@dataclass(frozen=True)
class Delivery:
    format: str | None  # None when the short report is all that is wanted
    path: str | None
    fragment: bool
    figure: str | None
    leaves_report: bool  # whether the short report is printed too
    no_figure: bool = False
    slides: bool = False
    view: str | None = None  # of the picture in `figure`

    @property
    def needs_one_output(self) -> bool:
        return bool(self.path or self.figure) or self.format not in (None, "text")

    def writes_to(self, path: str) -> bool:
        return any(_same_file(path, own) for own in (self.path, self.figure) if own)

    def show(self, result: Any, *, as_json: bool) -> None:
        """Everything that was asked for of a command's only result."""
        if as_json:
            terminal.show(result.to_json())
        elif self.leaves_report:
            terminal.show(result)
        self.deliver(result, first=True, as_json=as_json)

    def deliver(self, result: Presentable, *, first: bool, as_json: bool) -> None:
        if not (self.format or self.figure):
            return
        if not result.has_write_up:
            terminal.complain(
                f"there is nothing to write up: {result.reason or 'the search found nothing'}.",
                "Undecided",
            )
            return
        if self.figure:
            result.plot(self.figure, view=self.view)
        layout: dict[str, Any] = {"fragment": self.fragment, "slides": self.slides}
        layout["figure"] = False if self.no_figure else self._link()
        if self.path:
            result.save(self.path, self.format, **layout)
        elif self.format and not as_json:
            proof = result.proof(self.format, **layout)
            if self.format == "text":
                terminal.show(proof.rstrip("\n") if first else "\n" + proof.rstrip("\n"))
            else:  # these formats are UTF-8, whatever the terminal is
                sys.stdout.buffer.write(proof.encode())
                sys.stdout.flush()
        written = self.path or not as_json
        if written and self.format in PROVERS and (unproved := result._unproved(self.format)):
            terminal.complain(omission(unproved), "Note")

    def _link(self) -> str | None:
        if self.figure is None or self.view:  # the write-up's caption is that of its own picture
            return None
        figure, page = os.path.expanduser(self.figure), os.path.expanduser(self.path or "")
        try:
            return Path(os.path.relpath(figure, Path(page).parent)).as_posix()
        except ValueError:  # on Windows, no relative path leads to another drive
            return Path(os.path.abspath(figure)).as_posix()


def take_delivery(
    given: dict[str, Any], source: str | None, formats: list[str], default_format: str | None = None
) -> Delivery:
    """Remove these options from what click passed. Any fault is told before the search starts."""
    format, path, fragment, figure = map(given.pop, ("format", "path", "fragment", "figure"))
    no_figure, slides = given.pop("no_figure"), given.pop("slides")
    if not format:
        format = format_of(path) if path else "latex" if slides else default_format
    if format and format not in formats:
        raise click.UsageError(
            f"This answer has no {format} form. `linsep prove` gives one for a verdict."
        )
    leaves_report = not default_format and bool(path or not format)
    view = given.pop("view", None)
    delivery = Delivery(format, path, fragment, figure, leaves_report, no_figure, slides, view)
    _refuse_conflicts(delivery)
    for target in filter(None, (path, figure)):
        if source is not None:
            refuse_to_replace(source, target)
    return delivery


def _refuse_conflicts(delivery: Delivery) -> None:
    format, path, figure = delivery.format, delivery.path, delivery.figure
    if delivery.view and not figure:
        raise click.UsageError("--view goes with --plot FILE.")
    if format == "pdf" and not path:
        raise click.UsageError("A PDF needs a file. Add -o proof.pdf.")
    if delivery.slides and format not in SLIDE_FORMATS:
        raise click.UsageError(
            f"--slides gives LaTeX for Beamer or a PDF, not {format}. Write it with "
            "-o slides.tex or -o slides.pdf."
        )
    for flag, given in (("--fragment", delivery.fragment), ("--no-figure", delivery.no_figure)):
        if given and not format:
            raise click.UsageError(f"{flag} goes with --format or -o.")
    if figure and picture_kind(figure) == "tex" and format == "markdown" and not delivery.no_figure:
        raise click.UsageError("Markdown cannot show TikZ. Give --plot a .svg or .png file.")
    if path and figure and _same_file(path, figure):
        raise click.UsageError("The write-up and the picture need a file each.")


def _same_file(one: str, other: str) -> bool:
    return len({os.path.realpath(os.path.expanduser(path)) for path in (one, other)}) == 1


@dataclass(frozen=True)
class Request:
    source: str
    reader: Reader
    as_json: bool
    delivery: Delivery
    predict: str | None = None  # a file of new rows
    timeout: float | None = None

    def answer_each(
        self,
        answer: Callable[[Any], Any],
        *,
        verdict_only: bool = False,
        read: Read = Reader.all,
    ) -> int:
        """Answer every output of the source. Returns the exit status."""
        one = self.delivery.needs_one_output or self.predict is not None
        runner = Runner(self.reader, self.source, None, read, one)
        found = runner.each(Question(answer, self.timeout, verdict_only))
        statuses: list[int] = []
        for k, result in enumerate(answers(found, statuses)):
            self._show(result, first=k == 0)
        return terminal.worst_status(statuses)

    def _show(self, result: Any, *, first: bool) -> None:
        reported = self.delivery.leaves_report and not self.as_json and self.predict is None
        if first and not reported and (self.as_json or self.delivery.path or self.predict):
            warn_of(result.function.origin.notes)
        if self.predict is not None:
            show_predictions(result, self.predict, self.reader, as_json=self.as_json)
        elif self.as_json:
            terminal.show(result.to_json())
        elif reported:
            terminal.show(result if first else f"\n{result}")
        self.delivery.deliver(result, first=first, as_json=self.as_json)


def question_command(
    name: str,
    *,
    seconds: float | None,
    formats: list[str] = DOCUMENTS,
    default_format: str | None = None,
    predicts: bool = False,
) -> Callable[[Callable[..., int]], click.Command]:
    """Make a command of a function that takes a `Request`, `timeout` and options of its own.

    It gets FUNCTION, `--json`, the options of a write-up and the reading options. With `seconds`
    None it has no time limit. With a `default_format` it prints the write-up, and no report.
    With `predicts` it has `--predict`.
    """

    def decorate(run: Callable[..., int]) -> click.Command:
        @wraps(run)
        def command(function: str, as_json: bool, **given: Any) -> int:
            reader = take_reader(given)
            delivery = take_delivery(given, function, formats, default_format)
            predict = given.pop("predict", None)
            if predict is not None:
                _refuse_to_mix(predict, delivery)
            request = Request(function, reader, as_json, delivery, predict, given.get("timeout"))
            return run(request, **given)

        shared = [write_up_options(formats), options.as_json, options.reading]
        if seconds is not None:
            shared.insert(1, options.timeout(seconds))
        if predicts:
            shared.insert(0, options.predict)
        made = options.function_command(name)(options.function(command))
        for option in shared:
            option(made)  # on a finished command an option goes last, after the question's own
        return made

    return decorate


def _refuse_to_mix(predict: str, delivery: Delivery) -> None:
    if delivery.format and not delivery.path:
        raise click.UsageError("--predict prints the labels, so the write-up needs -o FILE.")
    for target in filter(None, (delivery.path, delivery.figure)):
        refuse_to_replace(predict, target)


def show_predictions(result: Predicting, path: str, reader: Reader, *, as_json: bool) -> None:
    if note := result.function.origin.gaps_note:
        terminal.complain(f"{note} The labels rest on those columns alone.", "Note")
    if as_json:
        labels = result.predict(path, encoding=reader.options.encoding).tolist()
        head = {"format": FORMAT, "question": "predict", "name": result.function.name}
        terminal.show(json.dumps(head | {"labels": labels}, default=str))
    else:
        terminal.show(predicted_csv(result, path, reader.options.encoding))


def take_reader(given: dict[str, Any]) -> Reader:
    """Remove the reading options from what click passed."""
    return Reader.of(cast(Reading, {key: given.pop(key) for key in Reading.__annotations__}))


def answers(found: list[Asked], statuses: list[int]) -> Iterator[Any]:
    """One bad output of several is reported, and the others are still answered."""
    for source in found:
        try:
            result = source.answer()
        except Ambiguous:  # it is about the whole table
            raise
        except InputError as error:
            terminal.complain(f"{source.name}: {error}" if len(found) > 1 else error)
            statuses.append(terminal.BAD_INPUT)
        else:
            statuses.append(terminal.ANSWERED if result.finished else terminal.UNDECIDED)
            yield result


def warn_of(notes: Iterable[str]) -> None:
    """For output that does not show the notes itself."""
    for message in warnings_in(notes):
        terminal.complain(message, "Warning")
