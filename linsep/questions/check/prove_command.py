"""`linsep prove`."""

from typing import Any

import click

from linsep.cli import answering, options, write_ups
from linsep.model.answers import Convention
from linsep.present.printers.formats import FORMATS
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.check.api import Checking


@options.function_command("prove")
@options.function
@write_ups.options(FORMATS)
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
    format = format or (None if path else "text")
    wanted = write_ups.request(function, FORMATS, format, path, fragment, figure)
    found = answering.outputs(function, reading, alone=wanted.needs_one_output)
    checking = Checking(convention, timeout, minimal)
    return write_ups.print_write_ups(found, checking.answer, wanted, as_json=as_json)
