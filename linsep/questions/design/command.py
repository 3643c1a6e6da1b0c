"""`linsep design`."""

from functools import partial

import click

from linsep.answers.reading import SEARCH_SECONDS
from linsep.commands import options
from linsep.commands.request import DOCUMENTS, Request, question_command
from linsep.model.answers import Convention, ConventionName
from linsep.questions.design.answer import Options, design_of


@question_command("design", seconds=SEARCH_SECONDS, formats=[*DOCUMENTS, "lean"], predicts=True)
@click.option(
    "--bounds", metavar="LOW,HIGH", help="Limits on every weight. Either may be left out: 0, or ,5."
)
@click.option("--values", metavar="V1,V2", help="Every weight is one of these integers: -1,1.")
@options.no_bias
@click.option(
    "--require",
    metavar="CONDITION",
    multiple=True,
    help='A linear condition on weights, named by their inputs, and on bias: "a >= 2*b". '
    "Repeatable.",
)
@click.option(
    "--least",
    type=click.Choice(["sum", "max", "inputs"]),
    help="The least sum of absolute weights, the least largest one, or the fewest inputs used.",
)
@click.option(
    "--every", is_flag=True, help="List all the best units under sum or max, up to 1,000."
)
@options.any_convention
def command(
    request: Request,
    bounds: str | None,
    values: str | None,
    no_bias: bool,
    require: tuple[str, ...],
    least: str | None,
    every: bool,
    convention: ConventionName,
    timeout: float,
) -> int:
    """Find integer weights under conditions, or prove that there are none.

    \b
    Examples:
      linsep design "a and (b or c)" --bounds -1,1
      linsep design "a and b" --require "a >= 2*b" --least sum
      linsep design majority:5 --bipolar --values -1,1 --no-bias --convention strict
      linsep design wine.csv --positive 1 --least inputs
    """
    chosen = Options.of(bounds, not no_bias, require, least, every, values)
    answer = partial(design_of, options=chosen, convention=Convention(convention), timeout=timeout)
    return request.answer_each(answer)
