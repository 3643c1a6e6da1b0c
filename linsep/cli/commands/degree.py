"""`linsep degree`."""

from functools import partial
from typing import Any

from linsep.api.arguments import SEARCH_SECONDS
from linsep.api.searching import degree_of
from linsep.cli import answering, options


@options.function_command("degree")
@options.function
@options.timeout(SEARCH_SECONDS)
@options.as_json
@options.reading
def command(function: str, timeout: float, as_json: bool, **reading: Any) -> int:
    """Find the least degree of a polynomial whose sign is the function.

    \b
    Example:
      linsep degree parity:4
    """
    answer = partial(degree_of, timeout=timeout)
    return answering.print_answers(answering.outputs(function, reading), answer, as_json=as_json)
