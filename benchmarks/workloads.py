"""A job for every command and public function, drawn at any size from a seed. See everything.py."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from peers import all_rows, by_highs_loop, by_linprog, signed_rows

import linsep
from linsep.errors import Ambiguous

Work = Callable[[], object]
Random = np.random.Generator


class Job(NamedTuple):
    command: str | None  # its files are written to the current folder
    call: Work | None
    peer: tuple[str, Work] | None = None
    status: int = 1  # the highest exit status of a command that did its job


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


def saved(x: np.ndarray, y: np.ndarray, digits: str = "%.6f"):
    header = ",".join([*(f"c{j}" for j in range(x.shape[1])), "y"])
    formats = [*[digits] * x.shape[1], "%d"]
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


# Computed floats, and tables that raise questions


def computed_points(rng: Random, rows: int, columns: int = 20, flipped: int = 0):
    """As `points`, but with all 17 digits, so that the values have a tolerance."""
    x = rng.normal(size=(rows, columns))
    y = (x @ rng.normal(size=columns) > 0.1).astype(int)
    y[:flipped] ^= 1
    return saved(x, y, "%.17g")


def refused(call: Work) -> Work:
    def work() -> str:
        try:
            call()
        except Ambiguous as refusal:
            return str(refusal)
        raise AssertionError("The call was answered.")

    return work


def survey(rng: Random, rows: int):
    """A frame of measurements and words, whose label `y` comes last and is not separable."""
    import pandas as pd

    frame = pd.DataFrame({f"m{j}": rng.normal(size=rows).round(2) for j in range(6)})
    for j in range(6):
        frame[f"w{j}"] = rng.choice(["red", "green", "blue", "grey", "pink"], rows)
    return frame.assign(y=rng.choice(["yes", "no"], rows))


@workload("`check`, computed rows with a core within the tolerance", "check", 2_000, 20_000)
def near_core(rng, size):
    half, _ = computed_points(rng, size // 2, 10)
    x = np.r_[half, half]
    noise = np.nextafter(x[:, 0], np.where(np.arange(size) < size // 2, np.inf, -np.inf))
    x, y = saved(np.c_[x, noise], np.arange(size) < size // 2, "%.17g")
    return Job("check data.csv", lambda: linsep.check(x, y))


@workload("`check`, computed rows that only noise separates", "check", 2_000, 20_000)
def noise_question(rng, size):
    x, y = rng.normal(size=(size, 10)), rng.integers(0, 2, size)
    x, y = saved(np.c_[x, x[:, 0] + (y - 0.5) * 1e-12], y, "%.17g")
    return Job("check data.csv", refused(lambda: linsep.check(x, y)), status=2)


@workload("`check`, rows with a doubtful column", "check", 2_000, 20_000)
def doubt(rng, size):
    frame = survey(rng, size)
    frame.insert(1, "batch number", rng.permutation(size) * 7 + 1)
    frame.to_csv("data.csv", index=False)
    return Job("check data.csv", lambda: linsep.check("data.csv"))


@workload("`check`, rows with gaps", "check", 2_000, 20_000)
def gaps(rng, size):
    frame = survey(rng, size)
    frame.loc[rng.random(size) < 0.1, ["m1", "w1"]] = None
    frame.to_csv("data.csv", index=False)
    return Job("check data.csv", lambda: linsep.check("data.csv"))


@workload("`margin`, rows refused for their label and gaps", "margin", 2_000, 20_000)
def refusal(rng, size):
    frame = survey(rng, size)
    frame.insert(0, "diagnosis", rng.choice(["ill", "well"], size))
    frame.loc[rng.random(size) < 0.1, ["m1", "w1"]] = None
    frame.rename(columns={"y": "married"}).to_csv("data.csv", index=False)
    return Job("margin data.csv", refused(lambda: linsep.margin("data.csv")), status=2)


@workload("`predict`, new rows of a file with categories", "check", 5_000, 50_000)
def prediction_from_words(rng, size):
    frame = survey(rng, size + 200)
    frame["y"] = np.where(frame["m0"] + (frame["w0"] == "red") > 0.505, "yes", "no")
    frame[:200].to_csv("train.csv", index=False)
    frame[200:].drop(columns="y").to_csv("data.csv", index=False)
    result = linsep.check("train.csv")
    return Job("check train.csv --predict data.csv", lambda: result.predict("data.csv"))


# Theorems. The time is that of writing them, and Lean does not run.


def for_lean(command: str, ask: Callable[[], Any]) -> Job:
    return Job(f"{command} -o proof.lean", lambda: ask().proof("lean"))


@workload("`prove` for Lean, computed rows", "prove", 250, 2_500)
def theorem_with_tolerance(rng, size):
    x, y = computed_points(rng, size, 10)
    return for_lean("prove data.csv", lambda: linsep.check(x, y))


@workload("`prove --minimal` for Lean, rows of a table", "prove", 1 << 7, 1 << 10)
def least_weights_theorem(rng, size):
    tables = threshold_tables(rng, 1, size.bit_length() - 1)
    saved_columns(tables, "table.txt")
    return for_lean("prove table.txt --minimal", lambda: linsep.check(tables[0], minimal=True))


@workload("`margin` for Lean, rows", "margin", 500, 5_000)
def margin_theorem(rng, size):
    x, y = points(rng, size, 10)
    return for_lean("margin data.csv", lambda: linsep.margin(x, y))


@workload("`multiclass` for Lean, rows of three classes", "multiclass", 300, 3_000)
def machine_theorem(rng, size):
    x = rng.normal(size=(size, 5)).round(6)
    x, y = saved(x, (x @ rng.normal(size=(5, 3))).argmax(axis=1))
    return for_lean("multiclass data.csv", lambda: linsep.multiclass(x, y))


@workload("`separation` for Lean, rows", "separation", 150, 1_500)
def separation_theorem(rng, size):
    x, y = points(rng, size, 4, flipped=size // 5)
    x[:, 0] = (rng.random(size) < 0.05) * y
    x, y = saved(x, y)
    return for_lean("separation data.csv", lambda: linsep.separation(x, y))


@workload("`closest` for Lean, rows with three flipped", "closest", 300, 3_000)
def closest_theorem(rng, size):
    x, y = points(rng, size, 4, flipped=3)
    return for_lean("closest data.csv", lambda: linsep.closest(x, y))


@workload("`design` for Lean, rows for the fewest inputs", "design", 200, 2_000)
def design_theorem(rng, size):
    x = rng.choice([-1, 1], (size, 16))
    x, y = saved(x, x[:, :5] @ rng.choice([-1, 1], 5) >= 0)
    return for_lean("design data.csv --least inputs", lambda: linsep.design(x, y, least="inputs"))


@workload("`network` for Lean, rows of a stripe", "network", 40, 400)
def network_theorem(rng, size):
    x = rng.normal(size=(size, 2)).round(2)
    x, y = saved(x, abs(x @ [1, 0.5]) < 0.7025)
    return for_lean("network data.csv", lambda: linsep.network(x, y))


# Pages, pictures and sheets


@workload("`play`, computed rows that are separable", "play", 400, 4_000)
def playing(rng, size):
    x, y = computed_points(rng, size, 2)
    return Job("play data.csv -o page.html", lambda: linsep.play(x, y).html)


@workload("`play`, the same with 10% flipped", "play", 400, 4_000)
def playing_with_noise(rng, size):
    x, y = computed_points(rng, size, 2, flipped=size // 10)
    return Job("play data.csv -o page.html", lambda: linsep.play(x, y).html)


def with_view(command: str, ask: Callable[[], Any], view: str) -> Job:
    return Job(f"{command} data.svg --view {view}", lambda: ask().plot("data.svg", view=view))


@workload("`plot --view neuron`, named columns", "plot", 300, 3_000)
def neuron(rng, size):
    points(rng, 20, size)
    return with_view("plot data.csv -o", lambda: linsep.check("data.csv"), "neuron")


@workload("`plot --view weights`, rows of two columns", "plot", 500, 5_000)
def weight_space(rng, size):
    x, y = points(rng, size, 2)
    return with_view("plot data.csv -o", lambda: linsep.check(x, y), "weights")


@workload("`network --view regions`, rows of a stripe", "network", 40, 400)
def regions(rng, size):
    x = rng.normal(size=(size, 2)).round(2)
    x, y = saved(x, abs(x @ [1, 0.5]) < 0.7025)
    return with_view("network data.csv --plot", lambda: linsep.network(x, y), "regions")


@workload("`train --view steps`, rows for two epochs", "train", 500, 5_000)
def frames(rng, size):
    x, y = points(rng, size, 2)
    command = "train data.csv --epochs 2 --plot"
    return with_view(command, lambda: linsep.train(x, y, epochs=2), "steps")


@workload("`prove --slides`, rows with 1% flipped", "prove", 2_000, 20_000)
def slides(rng, size):
    x, y = points(rng, size, 2, flipped=size // 100)
    command = "prove data.csv --slides -o slides.tex"
    return Job(command, lambda: linsep.check(x, y).save("slides.tex", slides=True))


def sheet_of(kind: str, rng: Random, size: int) -> Job:
    seed = int(rng.integers(1000))
    command = f"exercises 4 --kind {kind} --count {size} --seed {seed} -o sheet.tex --key key.tex"
    make = partial(linsep.exercises, 4, kind=kind, count=size, seed=seed)
    return Job(command, lambda: make().key.proof("latex"))


for _kind in ("evaluate", "train", "network"):
    workload(f"`exercises --kind {_kind}` with a key", "exercises", 3, 30)(partial(sheet_of, _kind))


# Regression models


def trial(rng: Random, rows: int):
    """Three measurements and 20 sites. At the first site nobody is ill."""
    import pandas as pd

    frame = pd.DataFrame({name: rng.normal(size=rows).round(3) for name in ("dose", "age", "mass")})
    frame["site"] = [f"s{k}" for k in rng.integers(0, 20, rows)]
    frame["ill"] = rng.integers(0, 2, rows) * (frame["site"] != "s0")
    frame["grade"] = frame["ill"] * rng.integers(1, 4, rows)
    frame["days"] = rng.integers(1, rows, rows)
    frame.to_csv("data.csv", index=False)
    return frame


def with_formula(frame: Any, formula: str, **options: str) -> Job:
    flags = "".join(f" --{name} {value}" for name, value in options.items())
    command = f"separation data.csv --formula {formula}{flags}"
    return Job(command, lambda: linsep.separation(frame, formula=formula, **options))


@workload("`separation --formula`, rows with an interaction", "separation", 2_000, 20_000)
def interaction(rng, size):
    return with_formula(trial(rng, size), "ill~dose*C(site)+exp(age)")


@workload("`separation`, rows of a statsmodels model", "separation", 2_000, 20_000)
def statsmodels_model(rng, size):
    from statsmodels.formula.api import logit

    model = logit("ill ~ dose + age + C(site)", trial(rng, size))
    return Job(None, lambda: linsep.separation(model))


@workload("`separation --family multinomial`, rows", "separation", 1_000, 10_000)
def multinomial(rng, size):
    return with_formula(trial(rng, size), "grade~dose+age+site", family="multinomial")


@workload("`separation --family ordinal`, rows", "separation", 1_000, 10_000)
def ordinal(rng, size):
    return with_formula(trial(rng, size), "grade~dose+age+site", family="ordinal")


@workload("`separation --family cox`, rows", "separation", 1_000, 10_000)
def survival(rng, size):
    return with_formula(trial(rng, size), "ill~dose+age+site", family="cox", time="days")


# Networks, and marking


def relu_network(rng: Random, n: int) -> tuple[list, Callable[[np.ndarray], np.ndarray]]:
    """Random layers of 16 and 16 units, also in net.json, and the labels that they give."""
    shapes = [(n, 16), (16, 16), (16, 1)]
    layers = [(rng.normal(size=shape), rng.normal(size=shape[1])) for shape in shapes]
    listed = [[weights.tolist(), biases.tolist()] for weights, biases in layers]
    Path("net.json").write_text(json.dumps({"activation": "relu", "layers": listed}))

    def labels(x: np.ndarray) -> np.ndarray:
        for weights, biases in layers[:-1]:
            x = np.maximum(0, x @ weights + biases)
        return (x @ layers[-1][0] + layers[-1][1])[:, 0] >= 0

    return layers, labels


@workload("`verify` of a ReLU network, rows of a table", "verify", 1 << 13, 1 << 16)
def network_on_table(rng, size):
    layers, labels = relu_network(rng, size.bit_length() - 1)
    table = labels(all_rows(size.bit_length() - 1))
    saved_columns(table[None], "table.txt")
    call = partial(linsep.verify, table, layers=layers, activation="relu")
    return Job("verify net.json --against table.txt", call)


@workload("`verify` of a ReLU network, computed rows", "verify", 500, 5_000)
def network_on_data(rng, size):
    layers, labels = relu_network(rng, 10)
    x = rng.normal(size=(size, 10))
    x, y = saved(x, labels(x), "%.17g")
    call = partial(linsep.verify, x, y, layers=layers, activation="relu")
    return Job("verify net.json --against data.csv", call)


@workload("`network --combine and`, members of three chambers", "network", 15, 150)
def dimension(rng, size):
    members = size // 3
    quotas = rng.integers(members // 2, members - 1, 3) + 1
    rule = " and ".join(
        f"atleast({q}, {c}1..{c}{members})" for q, c in zip(quotas, "abc", strict=True)
    )
    Path("vote.rule").write_text(rule)
    return Job("network vote.rule --combine and", lambda: linsep.network(rule, combine="and"))


@workload("`check --no-bias`, rows", "check", 5_000, 50_000)
def through_origin(rng, size):
    x = rng.normal(size=(size, 20)).round(6)
    x, y = saved(x, x @ rng.normal(size=20) > 0)
    return Job("check data.csv --no-bias", lambda: linsep.check(x, y, bias=False))


@workload("`margin --no-bias`, rows", "margin", 2_000, 20_000)
def widest_through_origin(rng, size):
    x = rng.normal(size=(size, 10)).round(6)
    x, y = saved(x, x @ rng.normal(size=10) > 0)
    return Job("margin data.csv --no-bias", lambda: linsep.margin(x, y, bias=False))


@workload("`function_classes`, classes", "function_classes", 22, 402)
def orbits(rng, size):
    return Job(None, lambda: list(linsep.function_classes({22: 3, 402: 4}[size])))
