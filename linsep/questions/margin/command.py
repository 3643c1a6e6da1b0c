"""`linsep margin`."""

from functools import partial

from linsep.answers.reading import CHECK_SECONDS
from linsep.commands import options
from linsep.commands.request import DOCUMENTS, Request, question_command
from linsep.model.answers import Convention, ConventionName


@question_command("margin", seconds=CHECK_SECONDS, predicts=True, formats=[*DOCUMENTS, "lean"])
@options.any_convention
@options.no_bias
def command(request: Request, convention: ConventionName, no_bias: bool, timeout: float) -> int:
    """Find the boundary that keeps furthest from every row.

    \b
    Examples:
      linsep margin and
      linsep margin iris.csv --positive setosa -o margin.html
    """
    # This loads NumPy, which --help does not need.
    from linsep.questions.margin.answer import margin_of

    units = Convention(convention, has_bias=not no_bias)
    return request.answer_each(partial(margin_of, convention=units, timeout=timeout))
