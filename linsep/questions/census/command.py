"""`linsep census`."""

import click

from linsep.cli import options, terminal
from linsep.questions.census.api import census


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
@options.timeout(None, "for the whole run")
@options.as_json
def command(
    n: int,
    jobs: int | None,
    resume: str | None,
    scheduler: str | None,
    list_file: str | None,
    timeout: float | None,
    as_json: bool,
) -> None:
    """Count the threshold functions of N inputs.

    \b
    Examples:
      linsep census 6 --list classes.jsonl
      linsep census 8 --resume checkpoints
    """
    with terminal.progress_bar("shards") as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        result = census(
            n,
            jobs=jobs,
            resume=resume,
            scheduler=scheduler,
            list_file=list_file,
            timeout=timeout,
            progress=progress,
        )
    terminal.show(result.to_json() if as_json else result)
