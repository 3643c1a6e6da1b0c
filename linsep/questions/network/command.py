"""`linsep network`."""

from functools import partial
from typing import Any

import click

from linsep.cli import answering, options, write_ups
from linsep.model.answers import Convention
from linsep.questions.arguments import SEARCH_SECONDS
from linsep.questions.network.api import network_of


@options.function_command("network")
@options.function
@click.option("--skip", is_flag=True, help="Let the output unit see the inputs too.")
@write_ups.options(write_ups.DOCUMENTS)
@options.plot
@options.convention
@options.timeout(SEARCH_SECONDS)
@options.as_json
@options.reading
def command(
    function: str,
    skip: bool,
    format: str | None,
    path: str | None,
    fragment: bool,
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
      linsep network xor -o xor.pdf
      linsep network parity:4 --skip
    """
    answer = partial(network_of, convention=convention, timeout=timeout, skip=skip)
    wanted = write_ups.request(function, write_ups.DOCUMENTS, format, path, fragment, plot)
    found = answering.outputs(function, reading, alone=wanted.needs_one_output)
    return write_ups.print_write_ups(found, answer, wanted, as_json=as_json, report=True)
