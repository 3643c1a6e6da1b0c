"""`separation`, checker included, beside the usual single linear program through `linprog`.

`--quick` leaves out the programs and the million rows.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import permutations, product
from typing import Any

import numpy as np
import pandas as pd
from measure import against, duration, header, process, row, run, seconds, target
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
    return can_rise(signed)


PEER_SECONDS = 20  # the program for five classes does not end in that time


def can_rise(signed: Any) -> bool:
    zeros, limit = np.zeros(signed.shape[0]), {"time_limit": PEER_SECONDS}
    solved = linprog(-signed.sum(axis=0), -signed, zeros, bounds=(-1, 1), options=limit)
    return bool(solved.success and -solved.fun > 1e-6)


CASES: dict[str, Callable[[], tuple[Any, Any]]] = {
    "1,000 × 10": partial(overlap, 1_000, 10),
    "100,000 × 50": partial(overlap, 100_000, 50),
    "100,000 × 50, a rare category": partial(rare_category, 100_000, 50),
    "20,000 × 20, no noise": partial(complete, 20_000, 20),
    "10,000 rows, 500 levels": partial(levels, 10_000, 500),
    "100,000 rows, 500 levels": partial(levels, 100_000, 500),
}
TARGETS = {
    "100,000 × 50": 0.5,
    "100,000 × 50, a rare category": 0.5,
    "20,000 × 20, no noise": 0.7,
    "10,000 rows, 500 levels": 0.7,
}


def beside_the_program(given) -> None:
    header("data", "kind", "linsep", "one program", "linsep / peer")
    for name, make in CASES.items():
        x, y = make()
        kind = linsep.separation(x, y, timeout=None).kind
        ours = seconds(partial(linsep.separation, x, y, timeout=None))
        if given.quick:
            row(name, kind, duration(ours), "", "")
        else:
            theirs = seconds(partial(one_program, x, y))
            row(name, kind, duration(ours), *against(name, ours, theirs, TARGETS.get(name)))
        target(name, ours, 10 if "levels" in name else None, duration)


VARIANTS = {"overlap": "", "quasi-complete": ", a rare category", "complete": ", no noise"}


def of_family(family: str, kind: str, height: int = 100_000) -> tuple[Any, Any, dict[str, Any]]:
    """30 columns, with five classes or with survival times. A rare category has one outcome."""
    random = np.random.default_rng(0)
    x, keywords = random.normal(size=(height, 30)), {"family": family}
    scores, noise = x @ random.normal(size=(30, 5)) / 30**0.5, kind != "complete"
    if family == "multinomial":
        y = (scores + noise * random.gumbel(size=scores.shape)).argmax(axis=1)
    elif family == "ordinal":
        y = np.digitize(scores[:, 0] + noise * random.logistic(size=height), [-2, -0.5, 0.5, 2])
    else:
        y, means = (random.random(height) < 0.7).astype(int), np.exp(-scores[:, 0])
        keywords["time"] = random.exponential(means) if noise else means
    if kind == "quasi-complete":
        x[:, -1] = 0
        x[np.flatnonzero(y == 0)[::500], -1] = 1
    return x, y, keywords


def family_program(x: Any, y: Any, family: str, time: Any = None) -> bool:
    """The same program over the inequalities that linsep uses, where no times tie."""
    if family == "cox":
        order = np.argsort(time)
        last = np.maximum.accumulate(np.where(y[order], np.arange(len(y)), -1))[:-1]
        return can_rise(x[order[last[last >= 0]]] - x[order[1:][last >= 0]])
    unit = np.eye(y.max() + 1)
    if family == "ordinal":
        above = np.column_stack([unit[y, :-1], -x])[y < y.max()]
        return can_rise(np.vstack([above, np.column_stack([-unit[y, 1:], x])[y > 0]]))
    x = sparse.csr_array(np.column_stack([np.ones(len(x)), x]))
    pairs = permutations(range(len(unit)), 2)
    blocks = [sparse.kron([(unit[c] - unit[k])[1:]], x[y == c]) for c, k in pairs]
    return can_rise(sparse.vstack(blocks, format="csr"))


def families(given) -> None:
    header("100,000 × 30", "peak memory", "linsep", "one program", "linsep / peer")
    for family, kind in product(("multinomial", "ordinal", "cox"), VARIANTS):
        name, ran = family + VARIANTS[kind], process(__file__, "--family", family, kind)
        ours, peer = float(ran.output), ["", ""]
        if not given.quick:
            x, y, keywords = of_family(family, kind)
            theirs = seconds(partial(family_program, x, y, **keywords))
            peer = against(name, ours, theirs, 1 / 3)
            if theirs >= PEER_SECONDS:
                peer = f"stopped at {peer[0]}", f"under {peer[1]}"
        row(name, f"{ran.megabytes:,.0f} MB", duration(ours), *peer)
        target(name, ours, 5, duration)
        target(name, ran.megabytes, 1024, "{:,.0f} MB".format)


def time_one_family(family: str, kind: str) -> None:
    for height in (2_000, 100_000):  # the first loads the modules
        x, y, keywords = of_family(family, kind, height)
        start = time.perf_counter()
        found = linsep.separation(x, y, timeout=None, **keywords)
    assert found.kind == kind
    print(time.perf_counter() - start)


def growth(given) -> None:
    header("data, with a rare category", "linsep", "peak memory")
    taken = []
    for height in (100_000,) if given.quick else (100_000, 1_000_000):
        ran, name = process(__file__, "--rows", height), f"{height:,} × 20"
        taken.append(float(ran.output))
        row(name, duration(taken[-1]), f"{ran.megabytes:,.0f} MB")
        target(name, ran.megabytes, 2048, "{:,.0f} MB".format)
    # About ten times the cost, with room for the fresh pages of memory in a first call.
    target("ten times the rows", taken[-1] / taken[0], 15)


def time_one_answer(height: int) -> None:
    linsep.separation(*rare_category(100, 20))  # loads the modules
    x, y = rare_category(height, 20)
    start = time.perf_counter()
    assert linsep.separation(x, y, timeout=None).kind == "quasi-complete"
    print(time.perf_counter() - start)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--rows"]:
        time_one_answer(int(sys.argv[2]))
    elif sys.argv[1:2] == ["--family"]:
        time_one_family(sys.argv[2], sys.argv[3])
    else:
        parser = argparse.ArgumentParser()
        parser.add_argument("--quick", action="store_true")
        run(
            __doc__, {"program": beside_the_program, "growth": growth, "families": families}, parser
        )
