"""The options that ask for a write-up, and where it goes."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from linsep.cli import answering, status, terminal
from linsep.present.plots.canvas import picture_kind
from linsep.present.printers.formats import FORMATS, format_of
from linsep.present.provers.formats import PROVERS
from linsep.questions.contract import Answer
from linsep.readers.options import LazyFunction
from linsep.runtime.files import refuse_to_replace

DOCUMENTS = [format for format in FORMATS if format not in PROVERS]


def options(formats: list[str]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    choice = click.Choice(formats, case_sensitive=False)
    format = click.option("--format", type=choice, help="The write-up's; by default from -o.")
    path = click.option("-o", "path", metavar="FILE", help="Write the write-up to FILE.")
    fragment = click.option(
        "--fragment", is_flag=True, help="The body alone, to paste into a document."
    )
    return lambda command: format(path(fragment(command)))


@dataclass(frozen=True)
class Request:
    format: str | None  # None when the short report is all that is wanted
    path: str | None
    fragment: bool
    figure: str | None

    @property
    def needs_one_output(self) -> bool:
        return bool(self.path or self.figure) or self.format not in (None, "text")

    def deliver(self, result: Answer, *, first: bool, as_json: bool) -> None:
        folder = Path(self.path or "").parent
        link = self.figure and Path(os.path.relpath(self.figure, folder)).as_posix()
        if self.figure:
            result.plot(self.figure)
        if self.path:
            result.save(self.path, self.format, fragment=self.fragment, figure=link)
        elif self.format and not as_json:
            proof = result.proof(self.format, fragment=self.fragment, figure=link)
            if self.format == "text":
                terminal.show("\n" * (not first) + proof.rstrip("\n"))
            else:  # these formats are UTF-8, whatever the terminal is
                sys.stdout.buffer.write(proof.encode())
                sys.stdout.flush()


def request(
    source: str,
    formats: list[str],
    format: str | None,
    path: str | None,
    fragment: bool,
    figure: str | None = None,
) -> Request:
    """Whatever is wrong with the options is said before the search starts."""
    format = format or (format_of(path) if path else None)
    if format and format not in formats:
        raise click.UsageError(f"{format} files are made for verdicts. Use `linsep prove` for one.")
    if format == "pdf" and not path:
        raise click.UsageError("A PDF needs a file. Add -o proof.pdf.")
    if fragment and not format:
        raise click.UsageError("--fragment goes with --format or -o.")
    for target in filter(None, (path, figure)):
        refuse_to_replace(source, target)
    if figure:
        picture_kind(figure)
    if path and figure and Path(path).resolve() == Path(figure).resolve():
        raise click.UsageError("The write-up and the picture need a file each.")
    return Request(format, path, fragment, figure)


def print_write_ups(
    found: list[LazyFunction],
    answer: Callable[[LazyFunction], Answer],
    wanted: Request,
    *,
    as_json: bool,
    report: bool = False,
) -> int:
    """With `report`, the short report is printed unless a write-up takes its place."""
    report = report and bool(wanted.path or not wanted.format)
    statuses: list[int] = []
    for k, result in enumerate(answering.answers(found, answer, statuses)):
        if as_json or report:
            answering.show_answer(result, first=not k, as_json=as_json)
        elif wanted.path:
            answering.warn_of(result.notes)
        if result.verdict != "unknown":
            wanted.deliver(result, first=not k, as_json=as_json)
        elif wanted.format or wanted.figure:
            terminal.complain(f"no verdict on {result.name}: {result.reason}.", "Undecided")
    return status.worst(statuses)
