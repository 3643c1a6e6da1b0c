"""`linsep degree`."""

from functools import partial

from linsep.answers.reading import SEARCH_SECONDS
from linsep.commands.request import DOCUMENTS, Request, question_command
from linsep.present.formats import PROOF_ASSISTANTS
from linsep.questions.degree.answer import degree_of


@question_command(
    "degree", seconds=SEARCH_SECONDS, formats=[*DOCUMENTS, *PROOF_ASSISTANTS], predicts=True
)
def command(request: Request, timeout: float) -> int:
    """Find the least degree of a polynomial whose sign is the function.

    \b
    Examples:
      linsep degree parity:4
      linsep degree xor -o xor.html
      linsep degree xor -o xor.v
    """
    return request.answer_each(partial(degree_of, timeout=timeout))
