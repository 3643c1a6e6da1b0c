"""`linsep census`."""

from typing import Any

import click

from linsep.commands import options, request, terminal
from linsep.questions.census.answer import census


@click.command("census")
@click.argument("n", type=int)
@click.option(
    "--jobs", type=int, metavar="N", help="Local processes.  [default: one for each core]"
)
@click.option(
    "--resume", metavar="DIR", help="Keep checkpoints in DIR, and go on from those there."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the shards on this Dask cluster.")
@click.option("--list", "list_file", metavar="FILE", help="Write each class with its certificate.")
@request.write_up_options(request.DOCUMENTS)
@options.timeout(None, "for the whole run")
@options.as_json
def command(as_json: bool, **given: Any) -> None:
    """Count the threshold functions of N inputs.

    \b
    Examples:
      linsep census 6 --list classes.jsonl
      linsep census 8 --resume checkpoints
    """
    delivery = request.take_delivery(given, None, request.DOCUMENTS)
    if given["list_file"] and delivery.writes_to(given["list_file"]):
        raise click.UsageError("The list needs a file of its own.")
    with terminal.progress_bar("shards") as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        result = census(**given, progress=progress)
    delivery.show(result, as_json=as_json)
