"""`linsep train`."""

from functools import partial
from typing import Any

import click

from linsep.answers.reading import CHECK_SECONDS, TRAIN_EPOCHS
from linsep.commands import options
from linsep.commands.request import Request, question_command, view_option
from linsep.model.answers import Convention, ConventionName
from linsep.questions.train.answer import training_of
from linsep.questions.train.search import RULES, training_settings


@question_command("train", seconds=CHECK_SECONDS, predicts=True)
@click.option(
    "--rule",
    type=click.Choice(RULES, case_sensitive=False),
    default="online",
    help="Add rate*(target - output)*x after each row (online, the default) or each epoch (batch); "
    "or add rate*y*x where y*(w.x + b) <= 0 (sign).",
)
@click.option("--rate", default="1", metavar="R", show_default=True, help="Such as 0.1 or 1/3.")
@click.option(
    "--start",
    metavar="W1,W2[,B]",
    help="The first weights, and bias or threshold; or the word random.  [default: zero]",
)
@click.option("--seed", type=int, metavar="N", help="For --start random.  [default: 0]")
@click.option(
    "--epochs", default=TRAIN_EPOCHS, metavar="N", show_default=True, help="Stop after so many."
)
@click.option("--threshold", metavar="T", help="Fix the threshold, and learn the weights alone.")
@click.option("--trace", is_flag=True, help="Print the table of updates.")
@view_option(steps="a small frame for each update", neuron="the last unit", weights="weight space")
@options.any_convention
@options.no_bias
def command(
    request: Request, convention: ConventionName, no_bias: bool, timeout: float, **given: Any
) -> int:
    """Run the perceptron rule, in exact arithmetic.

    \b
    Examples:
      linsep train and --trace
      linsep train xor -o run.pdf
      linsep train and --bipolar --rule sign --start random --seed 7
      linsep train or --rate 0.1 --threshold 0.5 --plot or.png
    """
    settings = training_settings(**given)
    units = Convention(convention, has_bias=not no_bias)
    answer = partial(training_of, convention=units, timeout=timeout, settings=settings)
    return request.answer_each(answer)
