"""`linsep prove`."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from linsep.api.arguments import CHECK_SECONDS
from linsep.api.deciding import Checking
from linsep.cli import answering, options, status, terminal
from linsep.model.answers import Convention
from linsep.output import refuse_to_replace
from linsep.plots.canvas import picture_kind
from linsep.render.formats import FORMATS, format_of


@options.function_command("prove")
@options.function
@click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="By default from -o, or text.",
)
@click.option("-o", "path", metavar="FILE", help="Write to FILE.")
@click.option("--fragment", is_flag=True, help="The body alone, to paste into a document.")
@click.option("--figure", metavar="FILE", help="Also write the picture; Markdown links to it.")
@click.option("--minimal", is_flag=True, help="Use the least sum of absolute weights.")
@options.convention
@options.timeout(CHECK_SECONDS)
@options.as_json
@options.reading
def command(
    function: str,
    format: str | None,
    path: str | None,
    fragment: bool,
    figure: str | None,
    minimal: bool,
    convention: Convention,
    timeout: float,
    as_json: bool,
    **reading: Any,
) -> int:
    """Write out the proof, for a person or for Lean, Coq or an SMT solver.

    \b
    Examples:
      linsep prove xor
      linsep prove "left ^ right" -o door.pdf
      linsep prove majority:5 --format latex --fragment
      linsep prove xor -o xor.lean
    """
    format = format or (format_of(path) if path else "text")
    if format == "pdf" and not path:
        raise click.UsageError("A PDF needs a file. Add -o proof.pdf.")
    for target in filter(None, (path, figure)):
        refuse_to_replace(function, target)
    if figure:
        picture_kind(figure)
    found = answering.outputs(function, reading, alone=bool(path or figure) or format != "text")
    statuses: list[int] = []
    checking = Checking(convention, timeout, minimal)
    for k, result in enumerate(answering.answers(found, checking.answer, statuses)):
        if as_json:
            terminal.show(result.to_json())
        if result.verdict == "unknown":
            terminal.complain(f"no verdict on {result.name}: {result.reason}.", "Undecided")
            continue
        link = figure and Path(os.path.relpath(figure, Path(path or "").parent)).as_posix()
        if figure:
            result.plot(figure)
        if path:
            answering.warn_of(result.notes)
            result.save(path, format, fragment=fragment, figure=link)
        elif not as_json:
            proof = result.proof(format, fragment=fragment, figure=link)
            if format == "text":
                terminal.show("\n" * bool(k) + proof.rstrip("\n"))
            else:  # these formats are UTF-8, whatever the terminal is
                sys.stdout.buffer.write(proof.encode())
                sys.stdout.flush()
    return status.worst(statuses)
