"""`linsep closest`."""

from functools import partial

from linsep.answers.reading import SEARCH_SECONDS
from linsep.commands import options
from linsep.commands.request import DOCUMENTS, Request, question_command
from linsep.model.answers import Convention, ConventionName
from linsep.questions.closest.answer import closest_of


@question_command("closest", seconds=SEARCH_SECONDS, formats=[*DOCUMENTS, "lean"], predicts=True)
@options.any_convention
@options.no_bias
def command(request: Request, convention: ConventionName, no_bias: bool, timeout: float) -> int:
    """Find the unit that gets fewest rows wrong.

    \b
    Examples:
      linsep closest parity:4
      linsep closest iris.csv --positive virginica
      linsep closest iris.csv --positive virginica -o closest.pdf
    """
    units = Convention(convention, has_bias=not no_bias)
    return request.answer_each(partial(closest_of, convention=units, timeout=timeout))
