"""The census of threshold functions."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from linsep.questions.census.answer import CensusResult, class_results
from linsep.runtime.files import replacing
from linsep.runtime.limits import time_limit


def census(
    n: int,
    *,
    jobs: int | None = None,
    resume: str | Path | None = None,
    scheduler: str | None = None,
    list_file: str | Path | None = None,
    timeout: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> CensusResult:
    """Count the threshold functions of `n` inputs. Iterate over the result for their classes.

    `jobs` is the number of processes, by default one for each core from seven inputs on. `resume`
    is a folder of checkpoints, `scheduler` the address of a Dask cluster, and `list_file` gets a
    certificate for each class. Raises `Undecided` after `timeout` seconds.

    >>> census(4).functions
    1882
    """
    from linsep.questions.census.run import checked_inputs, shard_findings
    from linsep.questions.census.search import Tally

    total, listing = Tally(), list_file is not None
    with (
        time_limit(timeout),
        nullcontext() if list_file is None else replacing(list_file) as stream,
    ):
        for found in shard_findings(
            n, listing=listing, jobs=jobs, resume=resume, scheduler=scheduler, progress=progress
        ):
            total = total.plus(found.tally)
            if stream:
                stream.writelines(f"{r.to_json()}\n".encode() for r in class_results(found.weights))
    return CensusResult(checked_inputs(n), *total)
