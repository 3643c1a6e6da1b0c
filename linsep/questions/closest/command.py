"""`linsep closest`."""

from functools import partial
from typing import Any

from linsep.cli import answering, options
from linsep.model.answers import Convention
from linsep.questions.arguments import SEARCH_SECONDS
from linsep.questions.network.api import closest_of


@options.function_command("closest")
@options.function
@options.convention
@options.timeout(SEARCH_SECONDS)
@options.as_json
@options.reading
def command(
    function: str, convention: Convention, timeout: float, as_json: bool, **reading: Any
) -> int:
    """Find the unit that gets fewest rows wrong.

    \b
    Examples:
      linsep closest parity:4
      linsep closest iris.csv --positive virginica
    """
    answer = partial(closest_of, convention=convention, timeout=timeout)
    return answering.print_answers(answering.outputs(function, reading), answer, as_json=as_json)
