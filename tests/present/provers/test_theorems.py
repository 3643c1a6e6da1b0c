"""The Lean theorems of `margin`, `multiclass` and `separation`, and those about a tolerance."""

import re
import subprocess
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import linsep
from linsep.errors import InputError
from linsep.model.answers import GE, GT
from linsep.present import formats, provers
from linsep.questions.margin.theorem import margin_theorem
from tests.present.provers.running import (
    changed,
    lean_accepts,
    lean_rejects,
    shared_library,
    solvers_accept,
    solvers_refuse,
)
from tests.support import tool

DOSES = [[1, 0], [2, 0], [3, 0], [4, 0], [5, 0], [6, 0], [2, 1], [3, 1], [5, 1]]
ILL = [0, 1, 0, 0, 1, 1, 1, 1, 1]
CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
EMBEDDED = CORNERS @ np.random.default_rng(0).normal(size=(2, 3)) + [0.3, -0.7, 1.1]
LINE = [[0.5], [1.5], [2.5]]


def standardised():
    x = np.array([[*row, sum(row)] for row in DOSES])
    return linsep.separation((x - x.mean(0)) / x.std(0), ILL)


def near_ties():
    x = np.array(DOSES) @ np.random.default_rng(1).normal(size=(2, 2))
    return linsep.separation(x, ILL)


CASES = {
    "margin": lambda: linsep.margin([[1.0, -0.5], [2.0, 0], [5.0, 1.5]], [0, 0, 1]),
    "margin-table": lambda: linsep.margin("a and not b"),
    "margin-near": lambda: linsep.margin(EMBEDDED, [0, 0, 0, 1]),
    "machine": lambda: linsep.multiclass(LINE, list("abc")),
    "no-machine": lambda: linsep.multiclass([*LINE, [3.5]], list("abca")),
    "machine-near": lambda: linsep.multiclass(EMBEDDED, list("abcc")),
    "no-machine-near": lambda: linsep.multiclass(EMBEDDED, list("abba")),
    "quasi": lambda: linsep.separation(DOSES, ILL),
    "complete": lambda: linsep.separation([[0.5, 1], [1.5, 0], [2.5, 2]], [0, 0, 1]),
    "overlap": lambda: linsep.separation([[1], [2], [3], [4], [5]], [0, 1, 0, 1, 1], bias=False),
    "poisson": lambda: linsep.separation(DOSES, [1, 0, 2, 0, 3, 1, 0, 0, 0], family="poisson"),
    "counts": lambda: linsep.separation([[0], [1], [2], [3]], [[0, 2], [1, 3], [0, 0], [4, 0]]),
    "long": lambda: linsep.separation(
        [[k % 4] for k in range(51)], [k % 3 for k in range(51)], family="poisson"
    ),
    "aliased": standardised,
    "near-ties": near_ties,
    "unit-near": lambda: linsep.check(LINE, [0, 0, 1], tolerance=0.1, convention="gt"),
    "degree-near": lambda: linsep.degree(EMBEDDED, [0, 1, 1, 0]),
}


@cache
def answer(name):
    return CASES[name]()


def export(name):
    return str(answer(name).proof("lean"))


def test_the_cases_reach_the_theorems_about_a_tolerance():
    for name in CASES:
        if "near" in name:
            assert "Near tolerance" in export(name), name


@pytest.mark.slow
def test_lean_accepts_each_kind_of_export(tmp_path):
    assert lean_accepts(list(map(export, ["margin", "no-machine", "quasi"])), tmp_path)


@pytest.fixture
def shared(monkeypatch):
    return shared_library(monkeypatch, "Margin", "NearMachine", "NearTies", "Polynomial")


def with_bounds(name, **factors):
    result = answer(name)
    bounds = {key: getattr(result.found, key) * factor for key, factor in factors.items()}
    return margin_theorem("lean", result.function, GE, replace(result.found, **bounds))


def widened(text):
    return re.sub(r"(def tolerance : Tolerance := ⟨)\d+", r"\g<1>1", text)


def narrowed(text):
    return re.sub(r"(def tolerance : Tolerance := ⟨\d+)", r"\g<1>000000", text)


@pytest.mark.slow
def test_lean_rejects_a_better_bound_or_another_row(shared, tmp_path):
    texts = [
        with_bounds("margin", lower=Fraction(1001, 1000)),
        with_bounds("margin", upper=Fraction(999, 1000)),
        changed(export("machine"), "([5], 2)", "([5], 0)"),
        changed(export("no-machine"), "([7], 0)", "([7], 2)"),
        changed(export("quasi"), "(8, [5, 1], 1, 0)", "(8, [5, 1], 0, 1)"),
        changed(export("quasi"), ":= [6, 7, 8]", ":= [6, 7]"),
        changed(export("quasi"), ":= [6, 7, 8]", ":= [5, 6, 7, 8]"),
        changed(export("quasi"), "(2, true, false)", "(2, false, false)"),
        changed(export("quasi"), "(2, true, false)", "(2, true, true)"),
        *map(widened, map(export, ["unit-near", "machine-near", "degree-near"])),
        *map(narrowed, map(export, ["no-machine-near", "near-ties"])),
    ]
    assert lean_rejects(texts, tmp_path, shared)


@pytest.mark.slow
def test_lean_accepts_every_case_and_no_statement_is_vacuous(shared, tmp_path):
    """A box has points besides its row, a machine can win, and a cone has limits."""
    near = """example : Near tolerance [5] [(11 / 2 : Rat)] ∧ ¬ Near tolerance [5] [(6 : Rat)] := by
  simp only [Near, tolerance]; decide +kernel
"""
    wins = """example : ∃ (w : Nat → List Rat) (b : Nat → Rat), ∀ r ∈ rows.take 3,
    Wins classes (fun c => dotR (w c) r.1 + b c * denominator) r.2 :=
  ⟨fun c => [(c : Rat)], fun c => [0, -1, -3].getD c 0, by unfold Wins; decide +kernel⟩
"""
    cone = """example :
    Direction cone ([0, 0, 1] : List Int) ∧ ¬ Direction cone ([0, 1, 0] : List Int) := by
  unfold Direction; decide +kernel
"""
    examples = {"unit-near": near, "no-machine": wins, "quasi": cone}
    assert lean_accepts([export(name) + examples.get(name, "") for name in CASES], tmp_path, shared)


@pytest.mark.slow
def test_a_module_of_the_library_is_lean_by_itself(tmp_path):
    (tmp_path / "Linsep").mkdir()
    for name in ("Dot", "Basic", "Combination"):
        source = f"Linsep/{name}.lean"
        command = [tool("lean"), "-DwarningAsError=true", "-o", tmp_path / f"Linsep/{name}.olean"]
        folder, environment = Path(provers.__file__).parent, {"LEAN_PATH": str(tmp_path)}
        subprocess.run([*command, source], cwd=folder, env=environment, check=True, timeout=600)


def test_solvers_try_a_unit_on_the_whole_of_each_box(tmp_path):
    result = answer("unit-near")
    assert solvers_accept([result.proof("smt2")], tmp_path)
    loose = replace(result.function.tolerance, denominator=1)
    text = formats.export("smt2", replace(result.function, tolerance=loose), GT, result.certificate)
    assert solvers_refuse([text], tmp_path)


@pytest.mark.parametrize(
    ("name", "prover", "omitted"),
    [
        ("unit-near", "coq", "that the unit is right for all values"),
        ("degree-near", "coq", "that the polynomial keeps its sign"),
        ("aliased", "lean", "which columns are aliased"),
        ("near-ties", "lean", "which coefficients are finite"),
    ],
)
def test_a_file_opens_with_what_it_does_not_prove(name, prover, omitted):
    opening = " ".join(line[3:] for line in answer(name).proof(prover).splitlines()[:3])
    assert opening.startswith("This file does not prove")
    assert omitted in opening


def test_a_file_that_proves_everything_does_not():
    assert not any("does not prove" in export(name) for name in ("quasi", "degree-near", "margin"))


@pytest.mark.parametrize("name", ["margin", "machine", "quasi"])
def test_only_lean_has_these_theorems(name):
    with pytest.raises(InputError, match="no coq form"):
        answer(name).proof("coq")


def test_a_proof_too_large_is_refused_with_the_limit():
    rng = np.random.default_rng(0)
    result = linsep.separation(rng.integers(9, size=(4000, 20)), rng.integers(2, size=4000))
    with pytest.raises(InputError, match="limit in Lean is 250,000"):
        result.proof("lean")
