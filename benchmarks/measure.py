"""Timing, memory, and printing the results as Markdown."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple


def seconds(work: Callable[[], object], *, budget: float = 0.5) -> float:
    """The median of as many runs as fit the budget after a warm-up. A slow job runs once."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    first = once()
    if first > 2 * budget:
        return first
    return statistics.median(once() for _ in range(max(3, min(200, int(budget / first)))))


class Process(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    output: str


def process(*arguments: object) -> Process:
    """Runs Python afresh, for its wall time and its peak memory."""
    start = time.perf_counter()
    # Through a small parent, since a child inherits the peak memory of the process that forks it.
    parent = (
        "import resource, subprocess, sys; status = subprocess.call(sys.argv[1:]); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss); sys.exit(status)"
    )
    command = [sys.executable, "-S", "-c", parent, sys.executable, *map(str, arguments)]
    ran = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    *lines, peak = ran.stdout.splitlines()
    megabytes = int(peak) / (1 << (20 if sys.platform == "darwin" else 10))
    return Process(time.perf_counter() - start, megabytes, ran.returncode, "\n".join(lines))


def duration(value: float) -> str:
    scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
    return f"{value * scale:.3g} {unit}" if value * scale < 999 else f"{value * scale:,.0f} {unit}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.2g}×"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))
