"""Running work in this process, in local ones that can be killed, or on a Dask cluster.

Each local worker has pipes of its own. The pools of `concurrent.futures` and loky share one, and
wait for ever when a worker dies halfway through a result. A worker is a fresh interpreter that
never imports the user's script, so that script needs no `__main__` guard.
"""

import atexit
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import IO, Any, Protocol, TypeVar, cast

from linsep.errors import InputError, Undecided, missing_package, whole_number
from linsep.runtime.limits import Deadline, TimeLimit, current_deadline, tick

Task = TypeVar("Task")
Done = TypeVar("Done")

_MAX_JOBS = 512  # each is a process, so a mistyped count must not start thousands
_CONNECT_SECONDS = 10  # so that a wrong address is soon reported
_CLUSTER_WINDOW = 4096  # tasks submitted ahead, so that a large cluster stays busy
_POLL_SECONDS = 0.05  # how soon a wait notices the time limit
_READY = b"linsep worker ready\n"


class WorkerDied(Undecided):
    def __init__(self, reason: str = "a worker process died, perhaps for lack of memory") -> None:
        super().__init__(reason)


class Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent alone
        )
        self._tasks = cast(IO[bytes], self._process.stdin)
        self._results = cast(IO[bytes], self._process.stdout)
        self._ready = False

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, deadline: Deadline, work: Callable[..., Done], *arguments: Any) -> Done:
        """Blocks until the result is there, or the process is gone."""
        try:
            if not self._ready:
                self._await_start()
            pickle.dump((deadline, work, arguments), self._tasks, pickle.HIGHEST_PROTOCOL)
            self._tasks.flush()
            result, error = pickle.load(self._results)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise WorkerDied from None
        if error is not None:
            raise error
        return cast(Done, result)

    def _await_start(self) -> None:
        """Pass over whatever was printed at start-up, as a `sitecustomize` may do."""
        if not any(line.endswith(_READY) for line in iter(self._results.readline, b"")):
            raise WorkerDied(f"a worker process of {sys.executable} could not start")
        self._ready = True

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):  # a task that was only half sent
            self._tasks.close()
        self._results.close()


def serve() -> None:
    """The worker's side."""
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the results
    results.write(_READY)
    results.flush()
    tasks: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(tasks,), daemon=True).start()
    try:
        while True:
            pickle.dump(_outcome(*tasks.get()), results, pickle.HIGHEST_PROTOCOL)
            results.flush()
    finally:
        os._exit(1)


def _listen(tasks: SimpleQueue[Any]) -> None:
    try:
        while True:
            tasks.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)  # the parent is gone, so the task under way is of no use


def _outcome(deadline: Deadline, work: Callable[..., Any], arguments: Any) -> tuple[Any, Any]:
    try:
        with TimeLimit(deadline):
            return work(*arguments), None
    except Exception as error:
        return None, error


# Workers of `killable` that wait for their next call. Starting one takes longer than most calls.
_idle: deque[Worker] = deque()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _dismiss_idle() -> None:
    while _idle:
        _idle.pop().kill()


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def checked_jobs(jobs: int) -> int:
    return whole_number(jobs, "--jobs (jobs=)", 1, _MAX_JOBS)


def killable(work: Callable[..., Done], *arguments: Any) -> Done:
    """`work(*arguments)` in another process, which the time limit or Ctrl-C ends at once.

    It is for one long call into a library. `work`, its arguments and its result must pickle. If the
    library aborts its process, this raises `WorkerDied`.
    """
    tick()
    worker = _idle_worker()
    with ThreadPoolExecutor(1) as waiter:
        try:
            future = waiter.submit(worker.call, current_deadline(), work, *arguments)
            _wait_for_any([future])
            # A dying process can still look alive, so it must not wait for another call.
            if isinstance(died := future.exception(), WorkerDied):
                raise died
        except BaseException:
            worker.kill()
            raise
    _idle.append(worker)
    return future.result()


def _idle_worker() -> Worker:
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            return Worker()
        if worker.alive:
            return worker
        worker.kill()


def _wait_for_any(futures: Iterable[Future[Done]]) -> set[Future[Done]]:
    while not (done := wait(futures, _POLL_SECONDS, FIRST_COMPLETED).done):
        tick()
    return done


class _Submit(Protocol):
    def __call__(self, work: Callable[[Task], Done], task: Task, /) -> Future[Done]: ...


@contextmanager
def _processes(jobs: int) -> Iterator[_Submit]:
    """A thread waits on each worker. Workers start when there is a task for them."""
    started: list[Worker] = []
    free: SimpleQueue[Worker] = SimpleQueue()
    deadline, waiters, closing = current_deadline(), ThreadPoolExecutor(jobs), False

    def run(work: Callable[[Task], Done], task: Task) -> Done:
        try:
            worker = free.get_nowait()
        except Empty:
            started.append(worker := Worker())
        if closing:
            worker.kill()
        try:
            return worker.call(deadline, work, task)
        finally:
            free.put(worker)

    try:
        yield lambda work, task: waiters.submit(run, work, task)
    finally:
        closing = True
        waiters.shutdown(wait=False, cancel_futures=True)
        for worker in started:
            worker.kill()


@contextmanager
def _cluster(address: str) -> Iterator[_Submit]:
    try:  # Dask is optional
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise missing_package('"dask[distributed]"', "--scheduler") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        # A client that loses its scheduler logs tracebacks, where we give one message.
        with silence_logging_cmgr(logging.CRITICAL), client:
            yield client.get_executor(pure=False).submit
    except (CancelledError, ClosedClientError, KilledWorker, OSError):
        raise Undecided(f"the Dask cluster at {address} stopped working") from None


def map_in_order(work: Callable[[Task], Done], tasks: Iterable[Task], jobs: int) -> Iterator[Done]:
    """Results in the order of the tasks, of which only a few are taken ahead."""
    if jobs == 1:
        yield from map(work, tasks)
        return
    with _processes(jobs) as submit:
        running: deque[Future[Done]] = deque()

        def oldest() -> Done:
            return _wait_for_any([running.popleft()]).pop().result()

        for task in tasks:
            running.append(submit(work, task))
            while running and (len(running) > 2 * jobs or running[0].done()):
                yield oldest()
        while running:
            yield oldest()


def as_finished(
    work: Callable[[Task], Done], tasks: Iterable[Task], jobs: int, scheduler: str | None
) -> Generator[tuple[Task, Done], None, None]:
    if jobs == 1 and scheduler is None:
        yield from ((task, work(task)) for task in tasks)
        return
    waiting, window = iter(tasks), 4 * jobs if scheduler is None else _CLUSTER_WINDOW
    with _processes(jobs) if scheduler is None else _cluster(scheduler) as submit:
        running: dict[Future[Done], Task] = {}
        while True:
            running |= {submit(work, task): task for task in islice(waiting, window - len(running))}
            if not running:
                return
            tick()
            for future in _wait_for_any(running):
                yield running.pop(future), future.result()
