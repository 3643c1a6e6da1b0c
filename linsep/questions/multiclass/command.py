"""`linsep multiclass`."""

from functools import partial

from linsep.answers.reading import CHECK_SECONDS
from linsep.commands import options
from linsep.commands.request import DOCUMENTS, Request, question_command


@options.unlisted("positive", "notation", "bipolar")
@question_command("multiclass", seconds=CHECK_SECONDS, predicts=True, formats=[*DOCUMENTS, "lean"])
def command(request: Request, timeout: float) -> int:
    """Decide whether one linear machine fits all the classes.

    A machine has a unit for each class, and the highest score wins, with no ties.

    \b
    Examples:
      linsep multiclass wine.csv
      linsep multiclass iris.csv -o proof.html
    """
    # This loads NumPy, which --help does not need.
    from linsep.questions.multiclass.answer import multiclass_of, read_classes

    return request.answer_each(
        partial(multiclass_of, timeout=timeout), verdict_only=True, read=read_classes
    )
