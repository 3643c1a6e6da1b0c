"""`linsep degree`."""

from functools import partial
from typing import Any

from linsep.cli import answering, options, write_ups
from linsep.questions.arguments import SEARCH_SECONDS
from linsep.questions.network.api import degree_of


@options.function_command("degree")
@options.function
@write_ups.options(write_ups.DOCUMENTS)
@options.timeout(SEARCH_SECONDS)
@options.as_json
@options.reading
def command(
    function: str,
    format: str | None,
    path: str | None,
    fragment: bool,
    timeout: float,
    as_json: bool,
    **reading: Any,
) -> int:
    """Find the least degree of a polynomial whose sign is the function.

    \b
    Examples:
      linsep degree parity:4
      linsep degree xor -o xor.html
    """
    answer = partial(degree_of, timeout=timeout)
    wanted = write_ups.request(function, write_ups.DOCUMENTS, format, path, fragment)
    found = answering.outputs(function, reading, alone=wanted.needs_one_output)
    return write_ups.print_write_ups(found, answer, wanted, as_json=as_json, report=True)
