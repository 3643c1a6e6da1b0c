"""`linsep separation`."""

from functools import partial
from typing import Any, get_args

import click

from linsep.answers.reading import CHECK_SECONDS
from linsep.commands import options
from linsep.commands.request import DOCUMENTS, Request, question_command
from linsep.questions.separation.certificate import Family


@options.unlisted("notation", "bipolar")
@question_command("separation", seconds=CHECK_SECONDS, formats=[*DOCUMENTS, "lean"])
@click.option("--formula", metavar="FORMULA", help='The model, as in "ill ~ dose * C(site)".')
@click.option(
    "--family",
    type=click.Choice(get_args(Family)),
    default="binomial",
    help="binomial (the default) takes a label, or two --label columns that count successes and "
    "failures. poisson takes counts. multinomial and ordinal take classes. cox takes --time, and a "
    "label that says whether the event was seen.",
)
@click.option("--reference", metavar="CLASS", help="The multinomial reference class.")
@click.option("--order", metavar="LEVELS", help="The ordinal levels, as in low,mid,high.")
@click.option("--time", metavar="COLUMN", help="The survival times of a Cox regression.")
@click.option("--strata", metavar="COLUMN", help="The strata of a Cox regression.")
@click.option("--frequency", metavar="COLUMN", help="How often each row occurs. 0 leaves it out.")
@click.option("--no-bias", is_flag=True, help="Add no intercept.")
def command(
    request: Request,
    timeout: float,
    formula: str | None,
    frequency: str | None,
    no_bias: bool,
    **outcome: Any,
) -> int:
    """Decide whether a regression has finite estimates.

    Says complete separation, quasi-complete separation or overlap; which rows are predicted
    perfectly; and which coefficients run to infinity.

    \b
    Examples:
      linsep separation patients.csv
      linsep separation trial.csv --formula "ill ~ dose * C(site) + log(age)"
      linsep separation trial.csv --label cured --label not_cured
      linsep separation visits.csv --family poisson --categorical clinic
    """
    # Imported here, so that `linsep --help` does not load the table readers.
    from linsep.questions.separation.answer import read_regression, separation_of
    from linsep.questions.separation.reading import ModelOptions, Outcome

    design = ModelOptions(not no_bias, formula, frequency)
    read = partial(read_regression, outcome=Outcome.of(**outcome), design=design)
    return request.answer_each(partial(separation_of, timeout=timeout), read=read)
