"""`linsep constraints`."""

from functools import partial

from linsep.commands import options
from linsep.commands.request import Request, question_command
from linsep.model.answers import Convention, ConventionName
from linsep.questions.constraints.answer import constraints_of


@question_command("constraints", seconds=None)
@options.any_convention
@options.no_bias
def command(request: Request, convention: ConventionName, no_bias: bool) -> int:
    """List the inequalities, without deciding them.

    \b
    Example:
      linsep constraints xor --convention gt
    """
    units = Convention(convention, has_bias=not no_bias)
    return request.answer_each(partial(constraints_of, convention=units))
