"""The fewest hidden units as a Lean theorem.

One export is checked whole. The others import the compiled library, in place of their copy of it.
"""

import re
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import linsep
from linsep.model.answers import GE
from linsep.model.circuits import CircuitBuilder
from linsep.present.provers import lean
from linsep.questions.network import replay
from linsep.questions.network.theorem import network_theorem
from tests.present.provers.running import LEAN_AXIOMS, changed, lean_accepts, run
from tests.questions.test_computed_data import parity
from tests.support import tool

MODULES = ["Dot", "Basic", "Box", "Replay", "Cuts", "Symmetry", "Encoding", "Network"]
OPENING = "open Std Lean.Grind\nattribute [local instance] Ring.intCast\n"
ALTERNATING = [0, 1, 0, 1]
CASES = {
    "table": lambda: linsep.network("parity:3", bipolar=True),
    "skip": lambda: linsep.network("parity:4", skip=True, convention="gt"),
    "holed": lambda: linsep.network(guarded_xor()),
    "data": lambda: linsep.network([[0.5], [1.5], [2.25], [-3.5]], [1, 0, 1, 0], convention="gt"),
    "boxes": lambda: linsep.network(np.sqrt([[2.0], [3], [5], [7]]), ALTERNATING, skip=True),
    "near-core": lambda: linsep.network(*parity(2)),
    "near-core-skip": lambda: linsep.network(*parity(2), skip=True),
    "near-proof-skip": lambda: linsep.network(*parity(4, 6, np.float32), skip=True),
    "near-proof": lambda: linsep.network(*parity(3, 4, np.float32)),
}


def guarded_xor():
    builder = CircuitBuilder([f"x{i}" for i in range(4)])
    a, b, c, d = map(builder.input, range(4))
    return builder.circuit(builder.odd([a, b]), builder.any_of([c, d]))


@cache
def answer(case):
    return CASES[case]()


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    (folder / "Linsep").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEAN_PATH", str(folder))
        for name in MODULES:
            output = folder / "Linsep" / f"{name}.olean"
            command = [tool("lean"), "-DautoImplicit=false", "-o", output, f"Linsep/{name}.lean"]
            subprocess.run(command, cwd=Path(lean.__file__).parent, check=True, timeout=600)
        yield folder


@pytest.fixture
def printed(compiled, monkeypatch, tmp_path):
    """What Lean prints for an export."""
    monkeypatch.setattr(lean, "_modules", lambda names: ([OPENING], []))

    def check(text):
        imports = "import Linsep.Encoding\nimport Linsep.Network\n"
        return run(tmp_path, "proof.lean", imports + text, tool("lean")).stdout

    return check


def is_proved(output):
    reports = [re.fullmatch(r"'\w+' depends on axioms: \[(.*)\]", s) for s in output.splitlines()]
    return reports and all(r and set(r[1].split(", ")) <= LEAN_AXIOMS for r in reports)


def claim(text):
    return " ".join(text[text.index("## Part 3") :].split())


@pytest.mark.slow
def test_a_whole_export_is_proved_from_the_usual_axioms(tmp_path):
    text = linsep.network("parity:3").proof("lean")
    assert "length = 3 ∧ ∀ other : Network R, other.Computes → 3 ≤ other.hidden.l" in claim(text)
    # Some network meets the assumption, so the bound cannot be higher.
    witness = """example : ¬ ∀ other : Network Rat, other.Computes → 4 ≤ other.hidden.length :=
  fun h => absurd (h _ (fewest_hidden_units Rat).1) (by decide)
"""
    assert lean_accepts([text + witness], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_each_kind_of_network_and_of_clause_is_proved(printed, case):
    output = printed(answer(case).proof("lean"))
    assert is_proved(output), output


def test_the_cases_have_every_kind_of_clause_that_small_proofs_use():
    texts = "".join(answer(case).proof("lean") for case in CASES)
    kinds = {"label", "order", "tie", "step", "outputStep", "mirror", "core", "outputCore"}
    assert set(re.findall(r"^  \(\.(\w+) ", texts, re.M)) >= {*kinds, "nearCore"}


@pytest.mark.slow
def test_every_clause_of_the_kernel_has_a_valid_reason_in_lean(printed, monkeypatch):
    """A proof keeps few of the clauses. Here it keeps them all."""
    monkeypatch.setattr(
        replay, "used_clauses", lambda lemmas, premises: set(range(premises + len(lemmas)))
    )
    text = answer("table").proof("lean")
    assert "(.vote " in text
    assert is_proved(printed(text))


@pytest.mark.slow
def test_a_higher_bound_or_another_row_is_rejected(printed):
    text = answer("data").proof("lean")
    raised = text.replace("3 ≤ other.hidden.length", "4 ≤ other.hidden.length")
    assert "sorryAx" in printed(raised)
    # With one more unit the statement would follow, so now only the clauses can object.
    for wrong in (
        changed(raised, "units := 2", "units := 3"),
        changed(text, "[2], true", "[2], false"),
    ):
        output = printed(wrong)
        assert "sorryAx" in output
        assert all("`decide` proved" in error for error in re.findall(r"error.*", output))


def test_the_tolerance_is_stated_just_where_the_bound_needs_it():
    claims = {
        case: claim(answer(case).proof("lean")) for case in ("boxes", "near-core", "near-proof")
    }
    assert "other.Computes → 1 ≤" in claims["boxes"]
    assert "theorem network_computes" in claims["boxes"]
    assert "other.ComputesNear → 2 ≤" in claims["near-core"]
    assert "other.ComputesNear → other.Steady → 3 ≤" in claims["near-proof"]


def test_a_search_that_stopped_early_exports_the_bound_that_it_reached():
    result = answer("table")
    found = replace(result.found, lower_bound=2, proof=None)
    text = network_theorem("lean", result.function, GE, result.certificate, found)
    assert "length = 3 ∧ ∀ other : Network R, other.Computes → 2 ≤" in claim(text)


def test_a_file_says_which_bound_it_does_not_prove(cli):
    unproved = "This file does not prove that no network has fewer than 2 hidden units."
    assert unproved in cli("network", "xor", "-o", "xor.v").err
    assert "does not prove" not in cli("network", "xor", "-o", "xor.lean").err
    on_trust = replace(answer("table"), found=replace(answer("table").found, proof=None))
    assert on_trust.proof("lean").startswith("-- This file does not prove that no network has few")


def test_a_proof_that_is_too_large_is_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(replay, "MAX_STEPS", 100)
    with pytest.raises(linsep.InputError, match="the limit in Lean is 100"):
        answer("table").proof("lean")
