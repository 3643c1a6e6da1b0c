"""`linsep network`."""

import click

from linsep.answers.reading import SEARCH_SECONDS
from linsep.commands import options
from linsep.commands.request import DOCUMENTS, Request, question_command, view_option
from linsep.model.answers import Convention, ConventionName
from linsep.present.formats import PROOF_ASSISTANTS
from linsep.questions.network.answer import asking
from linsep.questions.network.layers import Combine


@question_command(
    "network", seconds=SEARCH_SECONDS, predicts=True, formats=[*DOCUMENTS, *PROOF_ASSISTANTS]
)
@click.option("--skip", is_flag=True, help="Let the output unit see the inputs too.")
@click.option(
    "--combine",
    type=click.Choice(["and", "or"]),
    help="Make the output the AND or the OR of the hidden units. With and, their number is a "
    "voting rule's dimension.",
)
@view_option(regions="the hidden lines over the rows", hidden="the rows in hidden space")
@options.convention
def command(
    request: Request,
    skip: bool,
    combine: Combine | None,
    convention: ConventionName,
    timeout: float,
) -> int:
    """Find the network with the fewest hidden units.

    \b
    Examples:
      linsep network xor --plot xor.svg
      linsep network xor -o xor.pdf
      linsep network xor -o xor.lean
      linsep network parity:4 --skip
      linsep network "(a and b) or (c and d)" --combine and
    """
    return request.answer_each(asking(Convention(convention), timeout, skip, combine))
