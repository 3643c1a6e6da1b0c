"""`separation`, checker included, beside the usual single linear program through `linprog`.

    python benchmarks/separation.py [--quick]

Targets: at least 2× the program on 100,000 × 50, with overlap and with a rare category; a million
rows of 20 columns within 2 GB, at about ten times the cost of 100,000; 500 levels in seconds.
`--quick` leaves out the programs and the million rows.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from measure import duration, header, process, row, seconds, times
from scipy import sparse
from scipy.optimize import linprog

import linsep


def overlap(height: int, width: int) -> tuple[Any, Any]:
    random = np.random.default_rng(0)
    x = random.normal(size=(height, width))
    scores = x @ random.normal(size=width) / width**0.5
    return x, (scores + random.logistic(size=height) > 0).astype(int)


def rare_category(height: int, width: int) -> tuple[Any, Any]:
    x, y = overlap(height, width)
    x[:, -1] = 0
    x[np.flatnonzero(y)[::2000], -1] = 1
    return x, y


def complete(height: int, width: int) -> tuple[Any, Any]:
    x, _ = overlap(height, width)
    return x, (x.sum(axis=1) > 0).astype(int)


def levels(height: int, count: int) -> tuple[Any, Any]:
    """Five numbers and a category. One level in twenty has a single outcome, the first too."""
    x, y = overlap(height, 5)
    group = np.random.default_rng(1).integers(count, size=height)
    y[group % 20 == 0] = group[group % 20 == 0] % 40 == 0
    return pd.DataFrame(x, columns=list("abcde")).assign(group=pd.Categorical(group)), y


def one_program(x: Any, y: Any) -> bool:
    """Konis's program: raise the sum of the signed scores, with none of them below zero."""
    if isinstance(x, pd.DataFrame):
        x = pd.get_dummies(x, drop_first=True).to_numpy(float)
    signed = sparse.csr_array(np.column_stack([np.ones(len(x)), x]) * (2 * y - 1)[:, None])
    solved = linprog(-signed.sum(axis=0), -signed, np.zeros(len(y)), bounds=(-1, 1))
    return bool(-solved.fun > 1e-6)


CASES: dict[str, Callable[[], tuple[Any, Any]]] = {
    "1,000 × 10": partial(overlap, 1_000, 10),
    "100,000 × 50": partial(overlap, 100_000, 50),
    "100,000 × 50, a rare category": partial(rare_category, 100_000, 50),
    "20,000 × 20, no noise": partial(complete, 20_000, 20),
    "10,000 rows, 500 levels": partial(levels, 10_000, 500),
    "100,000 rows, 500 levels": partial(levels, 100_000, 500),
}


def beside_the_program(quick: bool) -> None:
    header("data", "kind", "linsep", "one program", "ratio")
    for name, make in CASES.items():
        x, y = make()
        kind = linsep.separation(x, y, timeout=None).kind
        ours = seconds(partial(linsep.separation, x, y, timeout=None))
        if quick:
            row(name, kind, duration(ours), "", "")
        else:
            theirs = seconds(partial(one_program, x, y))
            row(name, kind, duration(ours), duration(theirs), times(theirs / ours))


def growth() -> None:
    header("data, with a rare category", "linsep", "peak memory")
    for height in (100_000, 1_000_000):
        ran = process(__file__, "--rows", height)
        row(f"{height:,} × 20", duration(float(ran.output)), f"{ran.megabytes:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--rows", type=int, help="time one answer on so many rows of 20 columns")
    given = parser.parse_args()
    if given.rows:
        linsep.separation(*rare_category(100, 20))  # loads the modules
        x, y = rare_category(given.rows, 20)
        start = time.perf_counter()
        assert linsep.separation(x, y, timeout=None).kind == "quasi-complete"
        print(time.perf_counter() - start)
        return
    beside_the_program(given.quick)
    if not given.quick:
        growth()


if __name__ == "__main__":
    main()
