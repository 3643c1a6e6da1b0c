"""`linsep multiclass`."""

from linsep.cli.request import Request, question_command
from linsep.questions.arguments import CHECK_SECONDS


@question_command("multiclass", seconds=CHECK_SECONDS, predicts=True)
def command(request: Request, timeout: float) -> int:
    """Decide whether one linear machine fits all the classes.

    A machine has a unit for each class, and the highest score wins, with no ties.

    \b
    Examples:
      linsep multiclass wine.csv
      linsep multiclass iris.csv -o proof.html
    """
    from linsep.questions.multiclass.api import multiclass_of

    return request.answer_once(multiclass_of(request.source, None, request.reader, timeout))
