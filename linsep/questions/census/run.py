"""A whole census: every shard once, from a checkpoint or from a worker."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from linsep.errors import whole_number
from linsep.questions.census.checkpoints import Checkpoints
from linsep.questions.census.search import Findings, search_shard
from linsep.questions.census.tree import shards
from linsep.runtime.workers import as_finished, available_cores, checked_jobs

MAX_INPUTS = 9
_WORTH_PROCESSES = 7

Progress = Callable[[int, int], None]  # told the shards done and the shards in all


def checked_inputs(n: int) -> int:
    return whole_number(n, "The number of inputs of a census", 0, MAX_INPUTS)


def shard_findings(
    n: int,
    *,
    listing: bool = False,
    jobs: int | None = None,
    resume: str | Path | None = None,
    scheduler: str | None = None,
    progress: Progress = lambda done, total: None,
) -> Iterator[Findings]:
    """The findings of each shard, always in the same order."""
    n = checked_inputs(n)
    if jobs is None:
        jobs = available_cores() if n >= _WORTH_PROCESSES else 1
    jobs = checked_jobs(jobs)
    division = shards(n)
    saved = None if resume is None else Checkpoints(resume, n, division)

    def stored(index: int) -> Findings | None:
        found = saved.load(index) if saved else None
        return found if found and (found.weights is not None or not listing) else None

    to_do = {shard: index for index, shard in enumerate(division) if not stored(index)}
    done, ready = len(division) - len(to_do), {}
    progress(done, len(division))
    work = partial(search_shard, n=n, listing=listing)
    with closing(as_finished(work, to_do, jobs, scheduler)) as finishing:
        for index, shard in enumerate(division):
            while shard in to_do and index not in ready:
                finished, found = next(finishing)
                ready[to_do[finished]] = found
                if saved:
                    saved.save(to_do[finished], found)
                progress(done := done + 1, len(division))
            yield ready.pop(index) if index in ready else stored(index) or work(shard)
        next(finishing, None)  # lets the workers end in peace
