"""`linsep plot`."""

from typing import Any

import click

from linsep.cli import options, terminal
from linsep.cli.request import take_reader
from linsep.model.answers import Convention
from linsep.present.plots.canvas import picture_kind
from linsep.present.wording import visible
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.check.api import Checking
from linsep.runtime.files import refuse_to_replace


@options.function_command("plot")
@options.function
@click.option("-o", "path", metavar="FILE", required=True, help="The picture: .svg, .png or .pdf.")
@options.convention
@options.timeout(CHECK_SECONDS)
@options.reading
def command(
    function: str, path: str, convention: Convention, timeout: float, **reading: Any
) -> None:
    """Draw the separating boundary, or the core.

    \b
    Examples:
      linsep plot xor -o xor.svg
      linsep plot iris.csv --inputs 3,4 --positive setosa -o iris.png
    """
    picture_kind(path)
    refuse_to_replace(function, path)
    output = take_reader(reading).one(function)
    result = Checking(convention, timeout).answer(output)
    result.plot(path)
    lines = [f"{result.name}: {result.verdict.replace('-', ' ')}", *result.notes, f"Wrote {path}."]
    terminal.show("\n  ".join(map(visible, lines)))
