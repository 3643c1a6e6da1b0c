"""Real-valued data: python benchmarks/data.py"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
import peers
from measure import duration, header, process, row, seconds, times
from sklearn import datasets

import linsep


def bundled_tasks() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for name in ("iris", "wine", "breast_cancer", "digits"):
        x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
        classes = np.unique(y)
        for pair in combinations(classes, 2):
            kept = np.isin(y, pair)
            yield x[kept], y[kept] == pair[0]
        yield from ((x, y == label) for label in classes if len(classes) > 2)


def generated(rows: int, separable: bool) -> tuple[np.ndarray, np.ndarray]:
    """Normal features with six decimals. In the second kind, one label in a thousand is flipped."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 20)).round(6)
    y = x @ rng.normal(size=20) > 0.3
    return x, y if separable else y ^ (rng.random(rows) < 0.001)


def from_file(x: np.ndarray, y: np.ndarray, verdict: str) -> None:
    def by_peer(path: Path) -> bool:
        table = np.loadtxt(path, delimiter=",")
        return peers.by_linprog(peers.signed_rows(table[:, :-1], table[:, -1]))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        np.savetxt(path, np.c_[x, y], "%.6f", ",")
        own, peer = (seconds(partial(decide, path)) for decide in (linsep.check, by_peer))
        memory = f"{process('-m', 'linsep', 'check', path).megabytes:.0f} MB"
    row(
        f"{len(x):,} × 20 from CSV, {verdict}",
        duration(own),
        duration(peer),
        times(own / peer),
        memory,
    )


def main(arguments: list[str]) -> None:
    if arguments:
        print(linsep.check(*generated(int(arguments[0]), arguments[1] == "True")).verdict)
        return
    header("workload", "linsep", "linprog", "linsep's share", "peak memory")
    tasks = list(bundled_tasks())
    own = sum(seconds(partial(linsep.check, x, y), budget=0.1) for x, y in tasks)
    peer = sum(seconds(partial(peers.by_linprog, peers.signed_rows(*t)), budget=0.1) for t in tasks)
    row(f"scikit-learn's {len(tasks)} tasks", duration(own), duration(peer), times(own / peer), "")
    for separable in (True, False):
        for rows in (10_000, 100_000):
            x, y = generated(rows, separable)
            own = seconds(partial(linsep.check, x, y), budget=1)
            peer = seconds(partial(peers.by_linprog, peers.signed_rows(x, y)))
            alone = process(__file__, rows, separable)
            cells = duration(own), duration(peer), times(own / peer), f"{alone.megabytes:.0f} MB"
            row(f"{rows:,} × 20, {alone.output}", *cells)
        from_file(x, y, alone.output)


if __name__ == "__main__":
    main(sys.argv[1:])
