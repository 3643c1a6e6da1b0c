"""A job for every command and public function, drawn at any size from a seed. See everything.py."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from peers import all_rows, by_highs_loop, by_linprog, signed_rows

import linsep

Work = Callable[[], object]
Random = np.random.Generator


class Job(NamedTuple):
    command: str | None  # its files are written to the current folder
    call: Work | None
    peer: tuple[str, Work] | None = None


class Workload(NamedTuple):
    name: str
    covers: list[str]  # commands and public functions
    sizes: tuple[int, ...]
    make: Callable[[Random, int], Job]


WORKLOADS: list[Workload] = []


def workload(name: str, covers: str, *sizes: int):
    def register(make: Callable[[Random, int], Job]):
        WORKLOADS.append(Workload(name, covers.split(), sizes, make))
        return make

    return register


def points(rng: Random, rows: int, columns: int = 20, flipped: int = 0):
    """Six decimals, on the two sides of a random plane but for the flipped rows. Also data.csv."""
    x = rng.normal(size=(rows, columns)).round(6)
    y = (x @ rng.normal(size=columns) > 0.1).astype(int)
    y[:flipped] ^= 1
    return saved(x, y)


def saved(x: np.ndarray, y: np.ndarray):
    header = ",".join([*(f"c{j}" for j in range(x.shape[1])), "y"])
    formats = [*["%.6f"] * x.shape[1], "%d"]
    np.savetxt("data.csv", np.c_[x, y], formats, ",", header=header, comments="")
    return x, y


def threshold_tables(rng: Random, count: int, n: int) -> np.ndarray:
    weights = rng.integers(-50, 51, (count, n))
    return 2 * weights @ all_rows(n).T > weights.sum(axis=1, keepdims=True)


def saved_columns(tables: np.ndarray, path: str) -> None:
    Path(path).write_bytes(np.c_[tables + 48, [10] * len(tables)].astype(np.uint8).tobytes())


def lp(x: np.ndarray, y: np.ndarray) -> tuple[str, Work]:
    return "linprog", lambda: by_linprog(signed_rows(x, y))


@workload("`check`, rows of a table", "check", 1 << 17, 1 << 20)
def table(rng, size):
    n = size.bit_length() - 1
    tables = threshold_tables(rng, 1, n)
    saved_columns(tables, "table.txt")
    rows = signed_rows(all_rows(n), tables[0])
    peer = "HiGHS loop", lambda: by_highs_loop(rows)
    return Job("check table.txt", lambda: linsep.check(tables[0]), peer)


@workload("`check`, separable rows of 20 columns", "check", 10_000, 100_000)
def separable_data(rng, size):
    x, y = points(rng, size)
    return Job("check data.csv", lambda: linsep.check(x, y), lp(x, y))


@workload("`check`, the same with 1% flipped", "check", 10_000, 100_000)
def noisy_data(rng, size):
    x, y = points(rng, size, flipped=size // 100)
    return Job("check data.csv", lambda: linsep.check(x, y), lp(x, y))


@workload("`check`, rows of a frame with categories", "check", 10_000, 100_000)
def mixed_frame(rng, size):
    import pandas as pd

    words = np.array(["red", "green", "blue", "grey", "pink"])
    frame = pd.DataFrame({f"w{j}": rng.choice(words, size) for j in range(5)})
    frame["size"] = rng.normal(size=size).round(3)
    frame["y"] = np.where(frame["size"] + (frame["w0"] == "red") > 0.5005, "yes", "no")
    frame.to_csv("data.csv", index=False)

    def peer():
        x = pd.get_dummies(frame.drop(columns="y")).to_numpy(float)
        return by_linprog(signed_rows(x, frame["y"] == "yes"))

    return Job("check data.csv", lambda: linsep.check(frame, label="y"), ("linprog", peer))


@workload("`check`, sparse rows of 100 words", "check", 500, 5_000)
def sparse_text(rng, size):
    from scipy.sparse import csr_matrix
    from sklearn.datasets import dump_svmlight_file
    from sklearn.svm import LinearSVC

    rows = np.repeat(np.arange(size, dtype=np.int32), 100)
    words = (50_000 * rng.random(len(rows)) ** 3).astype(np.int32)
    x = csr_matrix((np.ones(len(rows)), (rows, words)), shape=(size, 50_000))
    y = rng.integers(0, 2, size)
    dump_svmlight_file(x, y, "data.svm")
    peer = "LinearSVC", lambda: LinearSVC().fit(x, y)
    return Job("check data.svm", lambda: linsep.check(x, y), peer)


@workload("`check`, members of two chambers", "check", 60, 600)
def two_chambers(rng, size):
    first = int(rng.integers(size // 3, size // 2))
    second = size - first
    rule = f"atleast({first // 2}, a1..a{first}) and atleast({second // 2}, b1..b{second})"
    Path("vote.rule").write_text(rule)
    return Job("check vote.rule", lambda: linsep.check(rule))


@workload("`check`, cubes of a PLA of 40 inputs", "check", 300, 3_000)
def cubes(rng, size):
    lines = ("".join(rng.choice(list("01--"), 40)) + " 1\n" for _ in range(size))
    Path("cubes.pla").write_text(".i 40\n.o 1\n" + "".join(lines) + ".e\n")
    return Job("check cubes.pla", lambda: linsep.check("cubes.pla"))


@workload("`check --minimal`, rows of a table", "check", 1 << 9, 1 << 12)
def minimal(rng, size):
    tables = threshold_tables(rng, 1, size.bit_length() - 1)
    saved_columns(tables, "table.txt")
    return Job("check table.txt --minimal", lambda: linsep.check(tables[0], minimal=True))


@workload("`check_many`, threshold functions of six inputs", "check_many", 2_000, 20_000)
def many(rng, size):
    tables = threshold_tables(rng, size, 6)
    saved_columns(tables, "tables.txt")
    return Job("check --each tables.txt", lambda: list(linsep.check_many(tables)))


@workload("`separable`, random tables of six inputs", "separable", 100_000, 1_000_000)
def bare_verdicts(rng, size):
    tables = rng.integers(0, 2, (size, 64), dtype=np.uint8)
    return Job(None, lambda: linsep.separable(tables))


@workload("`separable`, labellings of 20 points", "separable", 1_000, 10_000)
def labellings(rng, size):
    x, labels = rng.normal(size=(20, 9)), rng.integers(0, 2, (size, 20))
    return Job(None, lambda: linsep.separable(x, labels))


@workload("`read`, rows of a CSV", "read", 10_000, 100_000)
def reading(rng, size):
    points(rng, size)
    peer = "loadtxt", lambda: np.loadtxt("data.csv", delimiter=",", skiprows=1)
    return Job(None, lambda: linsep.read("data.csv"), peer)


@workload("`constraints`, rows of a table", "constraints", 1 << 11, 1 << 14)
def inequalities(rng, size):
    tables = threshold_tables(rng, 1, size.bit_length() - 1)
    saved_columns(tables, "table.txt")
    return Job("constraints table.txt", lambda: str(linsep.constraints(tables[0])))


@workload("`prove` as HTML, rows", "prove", 10_000, 100_000)
def page(rng, size):
    x, y = points(rng, size, flipped=size // 100)
    return Job("prove data.csv -o proof.html", lambda: linsep.check(x, y).proof("html"))


@workload("`prove` for Lean, rows", "prove", 500, 5_000)
def theorem(rng, size):
    x, y = points(rng, size)
    return Job("prove data.csv -o proof.lean", lambda: linsep.check(x, y).proof("lean"))


@workload("`plot`, rows of two columns", "plot", 10_000, 100_000)
def picture(rng, size):
    x, y = points(rng, size, 2)
    return Job("plot data.csv -o data.png", lambda: linsep.check(x, y).plot("data.png"))


@workload("`verify` and `load`, rows of a saved answer", "verify load", 10_000, 100_000)
def saved_answer(rng, size):
    Path("answer.json").write_text(linsep.check(*points(rng, size)).to_json())
    return Job("verify answer.json", lambda: linsep.load("answer.json"))


@workload("`verify --weights`, rows", "verify", 10_000, 100_000)
def own_weights(rng, size):
    x, y = points(rng, size)
    weights = ",".join(["1"] * 20)
    return Job(f"verify data.csv --weights {weights}", lambda: linsep.verify(x, y, weights=weights))


@workload("`predict`, new rows", "check", 10_000, 100_000)
def prediction(rng, size):
    result = linsep.check(*points(rng, 200))
    Path("data.csv").rename("train.csv")
    x, _ = points(rng, size)
    return Job("check train.csv --predict data.csv", lambda: result.predict(x))


@workload("`margin`, rows", "margin", 2_000, 20_000)
def widest(rng, size):
    from sklearn.svm import SVC

    x, y = points(rng, size)
    x[:, 0] += (y - 0.5) * np.sign(np.corrcoef(x[:, 0], y)[0, 1])
    x, y = saved(x.round(6), y)
    peer = "SVC", lambda: SVC(kernel="linear", C=1e9).fit(x, y)
    return Job("margin data.csv", lambda: linsep.margin(x, y), peer)


@workload("`multiclass`, rows of five classes", "multiclass", 2_000, 20_000)
def machine(rng, size):
    x = rng.normal(size=(size, 10)).round(6)
    x, y = saved(x, (x @ rng.normal(size=(10, 5))).argmax(axis=1))
    return Job("multiclass data.csv", lambda: linsep.multiclass(x, y))


@workload("`LinearSeparator`, rows with 1% flipped", "LinearSeparator", 10_000, 100_000)
def estimator(rng, size):
    from sklearn.svm import LinearSVC

    from linsep.sklearn import LinearSeparator

    x, y = points(rng, size, flipped=size // 100)
    peer = "LinearSVC", lambda: LinearSVC().fit(x, y)
    return Job(None, lambda: LinearSeparator().fit(x, y), peer)


@workload("`separation`, rows with a rare category", "separation", 10_000, 100_000)
def regression(rng, size):
    x, y = points(rng, size, flipped=size // 5)
    x[:, 0] = (rng.random(size) < 0.002) * y
    x, y = saved(x, y)
    return Job("separation data.csv", lambda: linsep.separation(x, y))


@workload("`closest`, rows with three flipped", "closest", 300, 3_000)
def nearest(rng, size):
    x, y = points(rng, size, 4, flipped=3)
    return Job("closest data.csv", lambda: linsep.closest(x, y))


@workload("`design`, rows for ternary weights on 24 inputs", "design", 200, 2_000)
def ternary(rng, size):
    x = rng.choice([-1, 1], (size, 24))
    x, y = saved(x, x @ rng.integers(-1, 2, 24) >= 0)
    return Job("design data.csv --bounds=-1,1", lambda: linsep.design(x, y, bounds=(-1, 1)))


@workload("`network`, rows of a stripe", "network", 40, 400)
def stripe(rng, size):
    x = rng.normal(size=(size, 2)).round(2)
    x, y = saved(x, abs(x @ [1, 0.5]) < 0.7025)
    return Job("network data.csv", lambda: linsep.network(x, y))


@workload("`degree`, rows of a ball", "degree", 2_000, 20_000)
def ball(rng, size):
    x = rng.normal(size=(size, 4)).round(3)
    x, y = saved(x, (x**2).sum(axis=1) < 3.0000005)
    return Job("degree data.csv", lambda: linsep.degree(x, y))


@workload("`train`, rows for 20 epochs", "train", 2_000, 20_000)
def learning(rng, size):
    from sklearn.linear_model import Perceptron

    x, y = points(rng, size)
    peer = "Perceptron", lambda: Perceptron(max_iter=20, tol=None, shuffle=False).fit(x, y)
    return Job("train data.csv --epochs 20", lambda: linsep.train(x, y, epochs=20), peer)


@workload("`exercises` with a key, of four inputs", "exercises", 20, 200)
def sheet(rng, size):
    seed = int(rng.integers(1000))
    command = f"exercises 4 --count {size} --seed {seed} -o sheet.tex --key key.tex"
    return Job(command, lambda: linsep.exercises(4, count=size, seed=seed).key.proof("latex"))


_CENSUS_INPUTS = {119: 5, 1_113: 6, 29_375: 7}  # by the number of classes, which is the job's size


@workload("`census`, classes", "census", 1_113, 29_375)
def counting(rng, size):
    n = _CENSUS_INPUTS[size]
    return Job(f"census {n} --jobs 1", lambda: linsep.census(n, jobs=1))


@workload("`threshold_classes`, classes", "threshold_classes", 119, 1_113)
def listing(rng, size):
    n = _CENSUS_INPUTS[size]
    return Job(f"census {n} --list classes.jsonl", lambda: list(linsep.threshold_classes(n)))


@workload("`rosenblatt`, of one size", "rosenblatt", 1)
def squares_and_circles(rng, size):
    seed = int(rng.integers(1000))
    return Job(f"rosenblatt --seed {seed}", lambda: linsep.rosenblatt(seed))


@workload("`list`, of one size", "list", 1)
def names(rng, size):
    return Job("list", None)
