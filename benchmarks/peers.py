"""What people use today. Each gives a bare verdict, with no certificate."""

import highspy
import numpy as np
import z3
from scipy.optimize import linprog


def signed_rows(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A separator v has rows @ v ≥ 1."""
    return np.c_[x, np.ones(len(x))] * np.where(y, 1.0, -1.0)[:, None]


def all_rows(n: int) -> np.ndarray:
    return (np.arange(1 << n)[:, None] >> np.arange(n)[::-1] & 1).astype(np.int8)


def by_linprog(rows: np.ndarray) -> bool:
    cost, bound = np.zeros(rows.shape[1]), -np.ones(len(rows))
    return linprog(cost, A_ub=-rows, b_ub=bound, bounds=(None, None)).status == 0


def by_plain_z3(rows: np.ndarray, timeout: float) -> bool | None:
    """As SMT-LIB text, which is the quickest way to hand rows over."""
    names, solver = [f"v{j}" for j in range(rows.shape[1])], z3.Solver()
    lines = [f"(declare-const {name} Real)" for name in names]
    for row in rows.tolist():
        total = " ".join(name for name, value in zip(names, row, strict=True) if value)
        lines.append(f"(assert (>= ({'+' if row[-1] > 0 else '-'} 0 {total}) 1))")
    solver.set(timeout=int(1000 * timeout))
    solver.from_string("".join(lines))
    return {"sat": True, "unsat": False}.get(str(solver.check()))


def by_highs_loop(rows: np.ndarray) -> bool:
    """Warm-started HiGHS, adding the most violated rows until none is left."""
    width, highs = rows.shape[1], highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("presolve", "off")
    highs.addVars(width, np.full(width, -highspy.kHighsInf), np.full(width, highspy.kHighsInf))
    count = min(len(rows) - 1, 4 * width)
    chosen = np.random.default_rng(0).integers(0, len(rows), count)
    while len(chosen):
        k = len(chosen)
        starts, columns = np.arange(k) * width, np.tile(np.arange(width), k)
        upper = np.full(k, highspy.kHighsInf)
        highs.addRows(k, np.ones(k), upper, k * width, starts, columns, rows[chosen].ravel())
        highs.run()
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return False
        scores = rows @ np.array(highs.getSolution().col_value)
        chosen = (scores < 0.5).nonzero()[0]
        if len(chosen) > count:
            chosen = chosen[np.argpartition(scores[chosen], count)[:count]]
    return True
