"""`design`, checker included, beside plain Z3 and HiGHS's integer solver, which prove nothing.

The section `cpsat` needs OR-Tools. That pins protobuf and brings a second HiGHS, so install it with
`pip install --target FOLDER ortools`, and name the folder in LINSEP_ORTOOLS.
"""

import argparse
import multiprocessing
import os
import random
import sys
import time
from itertools import product
from statistics import geometric_mean

import numpy as np
import z3
from measure import against, duration, header, row, run
from scipy.optimize import Bounds, LinearConstraint, linprog, milp
from sklearn.datasets import load_wine

import linsep

NINE_INPUTS = 230, [110, 52, 48, 40, 36, 28, 25, 19, 7]


def timed(work, *arguments, **keywords):
    start = time.process_time()
    result = work(*arguments, **keywords)
    return time.process_time() - start, result


def by_z3(x, y, seconds, *, least_max=False):
    """Ternary weights, or the least largest weight. None where time runs out."""
    solver = z3.Optimize() if least_max else z3.Solver()
    solver.set(timeout=int(1000 * seconds))
    weights, bias = [z3.Int(f"w{j}") for j in range(x.shape[1])], z3.Int("b")
    most = z3.Int("most") if least_max else 1
    solver.add([z3.And(-most <= w, w <= most) for w in weights])
    for values, label in zip(x.tolist(), y, strict=True):
        score = z3.Sum([v * w for v, w in zip(values, weights, strict=True) if v]) + bias
        solver.add(score >= 0 if label else score < 0)
    if least_max:
        solver.minimize(most)
    status = solver.check()
    if status == z3.unknown:
        return None
    return solver.model()[most].as_long() if least_max else status == z3.sat


def by_highs(x, y, *, least_max=False):
    """The same. The unknowns are the weights, the bias and the limit on the weights."""
    count, n = x.shape
    signed = np.c_[x, np.ones(count), np.zeros(count)] * (2 * y - 1)[:, None]
    limits = np.c_[np.r_[np.eye(n), -np.eye(n)], np.zeros(2 * n), np.ones(2 * n)]
    found = milp(
        np.r_[np.zeros(n + 1), least_max],
        constraints=[LinearConstraint(signed, 1 - y), LinearConstraint(limits, 0)],
        integrality=np.ones(n + 2),
        bounds=Bounds(
            np.r_[np.full(n + 1, -np.inf), 1],
            np.r_[np.full(n + 1, np.inf), np.inf if least_max else 1],
        ),
    )
    return round(found.fun) if least_max else found.status == 0


def by_cpsat(x, y, seconds):
    """Its CPU time with one worker, and whether there are ternary weights, or None."""
    sys.path.insert(0, os.environ["LINSEP_ORTOOLS"])
    from ortools.sat.python import cp_model

    def solve():
        model, solver, n = cp_model.CpModel(), cp_model.CpSolver(), x.shape[1]
        weights = [model.new_int_var(-1, 1, "") for _ in range(n)]
        bias = model.new_int_var(-n - 1, n + 1, "")
        for values, label in zip(x.tolist(), y, strict=True):
            score = cp_model.LinearExpr.weighted_sum(weights, values) + bias
            model.add(score >= 0 if label else score < 0)
        solver.parameters.num_workers = 1
        solver.parameters.max_time_in_seconds = seconds
        return {cp_model.OPTIMAL: True, cp_model.INFEASIBLE: False}.get(solver.solve(model))

    return timed(solve)


def ternary(x, y):
    return linsep.design(x, y, bounds=(-1, 1)).feasible


def compare(name, cases, combine, peer_seconds, ours=ternary, most=None, **goal):
    """Every answer that a peer gives must be ours. Each tool runs in a loop of its own."""
    own, answers = zip(*(timed(ours, x, y) for x, y in cases), strict=True)
    highs, by_first = zip(*(timed(by_highs, x, y, **goal) for x, y in cases), strict=True)
    plain, by_second = zip(
        *(timed(by_z3, x, y, peer_seconds, **goal) for x, y in cases), strict=True
    )
    for answer, *theirs in zip(answers, by_first, by_second, strict=True):
        if set(theirs) - {None, answer}:
            raise SystemExit(f"{name}: the peers answer {theirs}, and linsep {answer}")
    spent = combine(own)
    cells = *against(name, spent, combine(plain)), *against(name, spent, combine(highs), most)
    row(name, duration(spent), *cells)


def beside_peers(given):
    rng = np.random.default_rng(given.seed)
    dense = [
        (rng.choice([-1, 1], (28, 24)), rng.integers(0, 2, 28)) for _ in range(given.instances)
    ]
    ternary(*dense[0])  # loads the libraries
    linsep.check("and")  # starts Z3, as the earlier rows do for the peer

    header("work (CPU time)", "linsep", "plain Z3", "linsep / peer", "HiGHS", "linsep / peer")
    cube, columns = np.array(list(product((0, 1), repeat=4))), list(product((0, 1), repeat=16))
    results = zip(columns, linsep.check_many(columns), strict=True)
    tables = [(cube, np.array(column)) for column, result in results if result.separable]

    def on_table(_, y):
        return linsep.design(y.tolist(), bounds=(-1, 1)).feasible

    name = f"ternary weights, all {len(tables):,} separable functions of four inputs"
    compare(name, tables, sum, given.peer_seconds, on_table, most=0.7)
    name = f"ternary weights, 28 random rows of 24 inputs (geometric mean of {len(dense)})"
    compare(name, dense, geometric_mean, given.peer_seconds)

    def least_max(_, y):
        return linsep.design(y.tolist(), least="max").lower_bound

    quota, votes = NINE_INPUTS
    cube = np.array(list(product((0, 1), repeat=9)))
    nine = [(cube, (cube @ votes >= quota).astype(int))]
    name = "least largest weight, nine inputs"
    compare(name, nine, sum, given.peer_seconds, least_max, least_max=True)


def beside_cpsat(given):
    rng = np.random.default_rng(given.seed)
    ternary(rng.choice([-1, 1], (28, 24)), rng.integers(0, 2, 28))  # loads the libraries
    own, peer, decided = [], [], np.zeros(2, dtype=int)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        for _ in range(given.instances):
            x, y = rng.choice([-1, 1], (52, 40)), rng.integers(0, 2, 52)
            spent, result = timed(linsep.design, x, y, bounds=(-1, 1), timeout=given.peer_seconds)
            theirs, answer = pool.apply(by_cpsat, (x, y, given.peer_seconds))
            if {result.feasible, answer} >= {True, False}:
                raise SystemExit(f"CP-SAT answers {answer}, and linsep {result.feasible}")
            own.append(spent)
            peer.append(theirs)
            decided += [result.feasible is not None, answer is not None]
    header("work (CPU time)", "linsep", "CP-SAT, one worker", "linsep / peer", "decided")
    counts = f"{decided[0]} and {decided[1]}, in up to {given.peer_seconds:g} s each"
    name = f"ternary weights, 52 random rows of 40 inputs (geometric mean of {len(own)})"
    spent = geometric_mean(own)
    row(name, duration(spent), *against(name, spent, geometric_mean(peer), 1.5), counts)
    slowest = int(np.argmax(own))
    for name, spent, theirs in [
        ("the same, in total", sum(own), sum(peer)),
        ("the draw that takes linsep longest", own[slowest], peer[slowest]),
    ]:
        row(name, duration(spent), *against(name, spent, theirs, 1.5), "")


def unlimited(given):
    rng = np.random.default_rng(given.seed)
    header("weights of 0 or more, 70 rows of 50 inputs (CPU time)", "linsep", "`linprog`", "ratio")
    for name, orders, require in [
        ("inputs of one size", 0, ()),
        ("the same, with `x1 = 2*x2`", 0, "x1 = 2*x2"),
        ("inputs from 10⁻⁷ to 10⁷", 7, ()),
    ]:
        x = rng.normal(size=(70, 50)) * 10.0 ** rng.integers(-orders, orders + 1, 50)
        scores = x[:, 2:] @ (rng.exponential(size=48) / x[:, 2:].std(axis=0))
        y = scores > np.median(scores)
        for _ in range(2):  # the first loads the libraries
            spent, result = timed(linsep.design, x, y, bounds=(0, None), require=require)
        if not result.feasible:
            raise SystemExit(f"{name}: linsep finds no unit")
        signed = np.c_[x / x.std(axis=0), np.ones(70)] * (2 * y - 1)[:, None]
        equation = ([[1 / x[:, 0].std(), -2 / x[:, 1].std(), *[0] * 49]], [0]) if require else ()
        limits = [(0, None)] * 50 + [(None, None)]
        peer, _ = timed(linprog, np.zeros(51), -signed, -np.ones(70), *equation, bounds=limits)
        row(name, duration(spent), *against(name, spent, peer))


def optima(given):
    linsep.design([[0.5], [1.5]], [0, 1], least="inputs")  # loads the libraries
    header("work (CPU time)", "linsep", "found", "proved")
    points, labels = load_wine(return_X_y=True)
    for label in range(3):
        spent, result = timed(linsep.design, points, labels == label, least="inputs")
        row(f"fewest features, wine {label}", duration(spent), result.value, result.lower_bound)
    draw = random.Random(given.seed)
    for members in (26, 27):
        votes = [draw.randint(10**6, 9 * 10**6) for _ in range(members)]
        rule = f"[{sum(votes) // 2 + 1}; {','.join(map(str, votes))}]"
        spent, result = timed(linsep.check, rule, minimal=True)
        name = f"`check --minimal`, {members} members whose votes add up to {sum(votes):,}"
        row(name, duration(spent), f"{result.weight_sum:,}", f"{result.lower_bound:,}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--instances", type=int, default=10)
    parser.add_argument("--peer-seconds", type=float, default=15, help="the limit of one search")
    sections = {"peers": beside_peers, "unlimited": unlimited, "optima": optima}
    if "LINSEP_ORTOOLS" in os.environ:
        sections["cpsat"] = beside_cpsat
    run(__doc__, sections, parser)
