"""`linsep verify`."""

from typing import Any

import click

from linsep.cli import options
from linsep.cli.request import take_reader
from linsep.model.answers import Convention
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.verify.own_weights import try_weights
from linsep.questions.verify.saved_answers import verify_file


@options.function_command("verify")
@click.argument("source", metavar="FILE|FUNCTION")
@click.option("--against", metavar="FUNCTION", help="Confirm too that the answers are about it.")
@click.option("--weights", metavar="W1,W2", help="Try these weights on FUNCTION: 2, -0.5 or 1/3.")
@click.option("--bias", metavar="B", help="The bias that goes with --weights.  [default: 0]")
@options.convention
@options.timeout(10 * CHECK_SECONDS)
@options.as_json
@options.reading
def command(
    source: str,
    against: str | None,
    weights: str | None,
    bias: str | None,
    convention: Convention,
    timeout: float,
    as_json: bool,
    **reading: Any,
) -> int:
    """Check saved answers again, or try weights of your own.

    \b
    Examples:
      linsep verify xor.json
      linsep verify xor.json --against "a ^ b"
      linsep verify and --weights 1,1 --bias -2
    """
    if weights is None:
        if bias is not None:
            raise click.UsageError("--bias goes with --weights.")
        meant = None if against is None else take_reader(reading).all(against)
        return verify_file(source, meant, timeout, as_json=as_json)
    if against is not None:
        raise click.UsageError("--against is for saved answers, and --weights for a FUNCTION.")
    output = take_reader(reading).one(source)
    return try_weights(output, weights, bias or "0", convention, timeout, as_json=as_json)
