"""`linsep rosenblatt`."""

import click

from linsep.cli import options, status, terminal
from linsep.present.plots.canvas import picture_kind
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.rosenblatt.api import rosenblatt


@click.command("rosenblatt")
@click.option(
    "--seed", default=0, metavar="N", show_default=True, help="For the images and the wiring."
)
@click.option("--plot", metavar="FILE", help="Also write a picture: .svg, .png or .pdf.")
@options.timeout(CHECK_SECONDS, "for each of the two verdicts")
@options.as_json
def command(seed: int, plot: str | None, timeout: float, as_json: bool) -> int:
    """Teach the 1958 machine to tell squares from circles.

    \b
    Example:
      linsep rosenblatt --seed 1 --plot machine.png
    """
    if plot is not None:
        picture_kind(plot)
    result = rosenblatt(seed, timeout=timeout)
    terminal.show(result.to_json() if as_json else result)
    if plot is not None:
        result.plot(plot)
    return status.ANSWERED if result.finished else status.UNDECIDED
