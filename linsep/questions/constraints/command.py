"""`linsep constraints`."""

from functools import partial
from typing import Any

from linsep.cli import answering, options
from linsep.model.answers import Convention
from linsep.questions.check.api import constraints_of


@options.function_command("constraints")
@options.function
@options.convention
@options.as_json
@options.reading
def command(function: str, convention: Convention, as_json: bool, **reading: Any) -> int:
    """List the inequalities, without deciding them.

    \b
    Example:
      linsep constraints xor --convention gt
    """
    answer = partial(constraints_of, convention=convention)
    return answering.print_answers(answering.outputs(function, reading), answer, as_json=as_json)
