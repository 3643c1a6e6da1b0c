"""Truth tables.

With --slow, plain Z3 and `linprog` also run where they take seconds for each table.
"""

import statistics
import sys
from functools import partial

import numpy as np
import peers
from measure import against, duration, header, process, row, run, seconds, times

import linsep
from linsep.solve.tables import _shared_unit

Z3_SECONDS = 30
OVER_LINPROG = {8: 1.5}  # the targets, by the number of inputs
OVER_LOOP = {(16, "majority"): 0.8}


def sums(weights: np.ndarray) -> np.ndarray:
    totals = np.zeros(1, dtype=np.int32)
    for weight in weights[::-1]:
        totals = np.concatenate([totals, totals + int(weight)])
    return totals


def scores(n: int, seed: int) -> np.ndarray:
    weights = np.random.default_rng([n, seed]).integers(-1000, 1001, n)
    return sums(weights) - int(weights.sum()) // 2


def flipped(n: int) -> np.ndarray:
    score = scores(n, 0)
    column = score >= 0
    column[np.abs(score).argmin()] ^= True
    return column


WORKLOADS = {
    "random threshold": lambda n: scores(n, 0) >= 0,
    "majority": lambda n: sums(np.ones(n)) > n // 2,
    "parity": lambda n: sums(np.ones(n)) % 2 == 1,
    "random table": lambda n: np.random.default_rng(n).integers(0, 2, 1 << n, dtype=bool),
    "one row flipped": flipped,
    "AND of two": lambda n: (scores(n, 0) >= 0) & (scores(n, 1) >= 0),
    "comparator": lambda n: sums(np.outer([1, -1], 1 << np.arange(n // 2)[::-1]).ravel()) >= 0,
}


def check_anew(column: np.ndarray) -> None:
    """linsep remembers the weights of small tables, which would flatter a repeated call."""
    _shared_unit.cache_clear()
    linsep.check(column)


def against_peers(n: int, given) -> None:
    slow = given.slow
    header(
        f"{n} inputs",
        "linsep",
        "plain Z3",
        "linprog",
        "linsep / peer",
        "HiGHS loop",
        "linsep / peer",
    )
    over_linprog, over_loop = [], []
    for name, make in WORKLOADS.items():
        column = make(n)
        own, separable = seconds(partial(check_anew, column)), linsep.check(column).separable
        rows = peers.signed_rows(peers.all_rows(n), column)  # not counted against the peers
        answers = []

        def timed(peer, rows=rows, answers=answers):
            return seconds(lambda: answers.append(peer(rows)))

        plain_z3, linprog = "not run", ("not run", "")
        if n <= (16 if slow else 12):
            taken = timed(partial(peers.by_plain_z3, timeout=Z3_SECONDS))
            plain_z3 = "timed out" if None in answers else duration(taken)
        if slow or n <= 16:
            taken = timed(peers.by_linprog)
            over_linprog.append(own / taken)
            linprog = against(name, own, taken, OVER_LINPROG.get(n))
        loop = timed(peers.by_highs_loop)
        over_loop.append(own / loop)
        if (not separable) in answers:
            name += " (a peer disagrees)"
        cells = against(name, own, loop, OVER_LOOP.get((n, name)))
        row(name, duration(own), plain_z3, *linprog, *cells)
    row("geometric mean", "", "", "", mean(over_linprog), "", mean(over_loop))


def mean(ratios: list[float]) -> str:
    return times(statistics.geometric_mean(ratios)) if ratios else ""


def widest_tables(_) -> None:
    header("workload", "22 inputs", "26 inputs", "growth", "peak memory at 26")
    for name in WORKLOADS:
        small, large = (process(__file__, "--alone", name, n) for n in (22, 26))
        quick, slow = float(small.output), float(large.output)
        row(name, duration(quick), duration(slow), times(slow / quick), f"{large.megabytes:.0f} MB")


def start_up(_) -> None:
    header("command", "time")
    program = ["-m", "linsep"]
    for arguments in ([*program, "check", "xor"], [*program, "--help"], ["-c", "import sympy"]):
        row(
            f"`python {' '.join(arguments)}`",
            duration(seconds(partial(process, *arguments), budget=4)),
        )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--alone"]:
        linsep.check("majority:5")
        print(seconds(partial(linsep.check, WORKLOADS[sys.argv[2]](int(sys.argv[3])))))
    else:
        sizes = {str(n): partial(against_peers, n) for n in (8, 12, 16, 20)}
        run(__doc__, sizes | {"widest": widest_tables, "start-up": start_up})
