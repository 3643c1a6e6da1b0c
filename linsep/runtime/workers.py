"""Running independent tasks in this process, in local ones, or on a Dask cluster."""

import multiprocessing
import multiprocessing.synchronize
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from linsep.errors import InputError, Undecided, missing_package
from linsep.runtime.limits import tick

Task = TypeVar("Task")
Done = TypeVar("Done")

MAX_JOBS = 512
_CONNECT_SECONDS = 10
_CLUSTER_WINDOW = 4096


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_jobs(jobs: int) -> None:
    if type(jobs) is not int or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}.")


def _serve_parent(stop: multiprocessing.synchronize.Semaphore) -> None:
    """Leave Ctrl-C to the parent, and end as soon as it stops us or is itself killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()

    def watch() -> None:
        while parent and parent.is_alive() and not stop.acquire(timeout=0.2):
            pass
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    stop = multiprocessing.Semaphore(0)
    pool = ProcessPoolExecutor(jobs, initializer=_serve_parent, initargs=(stop,))
    try:
        yield pool
    except BaseException as error:
        for _ in range(jobs):
            stop.release()
        pool.shutdown(wait=False, cancel_futures=True)
        if isinstance(error, BrokenProcessPool):
            raise Undecided("a worker process died, perhaps for lack of memory") from None
        raise
    pool.shutdown()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_package('"dask[distributed]"', "--scheduler") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


def in_order(work: Callable[[Task], Done], tasks: Iterable[Task], jobs: int) -> Iterator[Done]:
    """Results in the order of the tasks, of which only a few are taken ahead."""
    if jobs == 1:
        yield from map(work, tasks)
        return
    with _processes(jobs) as pool:
        running: deque[Future[Done]] = deque()
        for task in tasks:
            running.append(pool.submit(work, task))
            while running and (len(running) > 2 * jobs or running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def as_finished(
    work: Callable[[Task], Done], tasks: Iterable[Task], jobs: int, scheduler: str | None
) -> Generator[tuple[Task, Done], None, None]:
    if jobs == 1 and scheduler is None:
        yield from ((task, work(task)) for task in tasks)
        return
    waiting, window = iter(tasks), 4 * jobs if scheduler is None else _CLUSTER_WINDOW
    with _processes(jobs) if scheduler is None else _cluster(scheduler) as pool:
        running: dict[Future[Done], Task] = {}
        while True:
            running |= {pool.submit(work, t): t for t in islice(waiting, window - len(running))}
            if not running:
                return
            tick()
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
