"""`linsep network`."""

from functools import partial
from typing import Any

import click

from linsep.api.arguments import SEARCH_SECONDS
from linsep.api.searching import network_of
from linsep.cli import answering, options
from linsep.model.answers import Convention


@options.function_command("network")
@options.function
@click.option("--skip", is_flag=True, help="Let the output unit see the inputs too.")
@options.plot
@options.convention
@options.timeout(SEARCH_SECONDS)
@options.as_json
@options.reading
def command(
    function: str,
    skip: bool,
    plot: str | None,
    convention: Convention,
    timeout: float,
    as_json: bool,
    **reading: Any,
) -> int:
    """Find the network with the fewest hidden units.

    \b
    Examples:
      linsep network xor --plot xor.svg
      linsep network parity:4 --skip
    """
    answer = partial(network_of, convention=convention, timeout=timeout, skip=skip)
    found = answering.outputs(function, reading, alone=plot is not None)
    return answering.print_answers(found, answer, as_json=as_json, plot=plot)
