"""`linsep exercises`."""

import os
from typing import Any

import click

from linsep.answers.reading import CHECK_SECONDS
from linsep.commands import options, request, terminal
from linsep.questions.exercises.answer import LIMITS, exercises


@options.unlisted("figure")
@click.command("exercises")
@click.argument("n", type=int)
@click.option(
    "--kind",
    type=click.Choice(list(LIMITS), case_sensitive=False),
    default="decide",
    help="Decide whether a function is separable (the default), evaluate a given unit, carry out "
    "the learning rule, or build a network.",
)
@click.option("--count", type=int, metavar="K", help="How many.  [default: up to 10]")
@click.option("--seed", default=0, metavar="S", show_default=True, help="Picks the functions.")
@click.option("--rule", metavar="NAME", help="To train: online (the default), batch or sign.")
@click.option("--rate", metavar="R", help="To train.  [default: 1]")
@click.option("--epochs", type=int, metavar="N", help="To train.  [default: 1, or 2 for 2 inputs]")
@click.option("--key", metavar="FILE", help="Write the answers, worked out, to FILE.")
@request.write_up_options(request.DOCUMENTS)
@options.convention
@options.notation
@options.bipolar
@options.timeout(CHECK_SECONDS, "for the whole sheet")
@options.as_json
def command(key: str | None, as_json: bool, **given: Any) -> None:
    """Set a sheet of exercises on N inputs, with its key.

    \b
    Examples:
      linsep exercises 3 --count 30 --seed 7 -o sheet.pdf --key key.pdf
      linsep exercises 3 --count 30 --seed 7 --json > answers.json
      linsep exercises 2 --kind train --rate 0.5 -o sheet.pdf --key key.pdf
    """
    if key and given["path"] and os.path.realpath(key) == os.path.realpath(given["path"]):
        raise click.UsageError("The sheet and its key need a file each.")
    for_key = key and request.take_delivery(given | {"path": key}, "", request.DOCUMENTS)
    for_sheet = request.take_delivery(given, "", request.DOCUMENTS, default_format="text")
    sheet = exercises(**given)
    if as_json:
        terminal.show(sheet.to_json())
    for_sheet.deliver(sheet, first=True, as_json=as_json)
    if for_key:
        for_key.deliver(sheet.key, first=True, as_json=as_json)
