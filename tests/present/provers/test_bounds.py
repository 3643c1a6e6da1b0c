"""The Lean theorems of `closest`, `check --minimal` and `design`."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

from linsep import InputError, check, closest, design
from linsep.present.provers import bounds
from linsep.present.provers.lean import _modules
from tests.present.provers.running import changed, lean_accepts, run
from tests.support import tool

GAMES = "[12; 7,6,6,4,4,4,3,2]"  # two units have the least sum
DECIMALS = [[0.5, 1], [1.5, -0.25], [0.5, 1], [2, 2], [1, 0.1], [0, 0], [0.5, 1], [1.2, 0.9]]
# Within the tolerance, the first three rows are on a line.
ALMOST_A_LINE = [[1.5, 1.5], [2.5, 2.45], [3.5, 3.5], [1.5, 5.5]]
# A weight of 1 separates these, but not their boxes.
CLOSE = [[0.98], [1.5], [0.5]]


def lean(result):
    return result.proof("lean")


def proved(texts, folder):
    """For each file, whether each theorem holds. They share one copy of the library, for speed."""
    terms, methods = _modules(["FewestErrors", "BranchAndBound", "MovedRows"])
    whole = "\n".join([*terms, *methods, "open Method\n"])
    for k, text in enumerate(texts):
        for part in [*methods, *terms]:
            text = text.replace(part, "")
        whole += f"namespace C{k}\n{text}\nend C{k}\n"
    output = run(folder, "proof.lean", whole, tool("lean"), "-DautoImplicit=false").stdout
    found = [{} for _ in texts]
    for k, name, axioms in re.findall(
        r"^'C(\d+)\.(\w+)' depends on axioms: (\[[^]]*)", output, re.M
    ):
        found[int(k)][name] = "sorryAx" not in axioms
    assert list(map(len, found)) == [text.count("#print axioms") for text in texts], output
    return found, output


def stopped(result, **fields):
    """The same answer with weaker claims, as if its search had run out of time."""
    return replace(result, found=replace(result.found, **fields))


@pytest.mark.slow
def test_whole_files_rest_on_the_standard_axioms(tmp_path):
    """Each term of `no_such_unit` can be met. The other theorems give a unit themselves."""
    clash = lean(design("a and (b or c)", bounds=(-1, 1)))
    clash += "example : Computes [2, 1, 1] (-3) ∧ Meets [1, 1, 1] (-3) := by decide +kernel\n"
    assert lean_accepts([lean(closest("xor")), clash], tmp_path)


@pytest.mark.slow
def test_every_kind_of_answer_is_a_theorem(tmp_path):
    labels = [1, 0, 0, 0, 1, 0, 1, 1]
    near = {"tolerance": 0.05}
    answers = {
        "fewest_errors": [
            closest("parity:4", convention="gt"),
            closest("a and b"),
            closest("(a xor b) and not Right", bipolar=True),
            closest("0110-001" * 2 + "0" * 112),
            closest(DECIMALS, labels),
            closest(ALMOST_A_LINE, [1, 0, 1, 1], **near),
            stopped(closest("parity:4"), proof=None),
        ],
        "least_weights": [
            check("a and (b or not Right)", minimal=True, convention="gt"),
            check("[5; 3,2,2,1,1,1,1,1]", minimal=True),
            check("0001-111" + "1" * 120, minimal=True),
            check("a and (b or c)", minimal=True, bipolar=True),
            check([[0.1], [0.2]], [0, 1], minimal=True),
            check(CLOSE, [0, 1, 0], minimal=True, **near),
            design("a and (b or c)", least="max", require=["2a = 3b + 1", "bias < 0"]),
            design("majority:3", least="inputs", bounds=(-1, 1)),
            design(DECIMALS, [1, 0, 1, 1, 0, 0, 1, 1], least="inputs", convention="gt"),
            design("a or not a", least="sum"),
            stopped(design("and", least="sum"), lower_bound=0, proof=()),
        ],
        "best_units": [
            design("a or b", least="max", every=True, bounds=(0, None)),
            design(CLOSE, [0, 1, 0], least="sum", every=True, **near),
            stopped(design("and", least="sum", every=True), completeness=()),
        ],
        "meets_conditions": [design("majority:3", bounds=(-1, 1)), design("and")],
        "no_such_unit": [
            design("a and (b or c)", bounds=(-1, 1)),
            design("and", bias=False),
            design("xor", bounds=(0, 3), convention="gt"),
            design(ALMOST_A_LINE, [1, 0, 1, 1], **near),
            design("majority:31", bias=False),
        ],
    }
    names = [name for name, results in answers.items() for _ in results]
    texts = [lean(result) for results in answers.values() for result in results]
    assert sum("Near tolerance row x →" in text for text in texts) == 4
    found, output = proved(texts, tmp_path)
    assert "error" not in output.replace("fewest_errors", ""), output
    assert all(theorems[name] for name, theorems in zip(names, found, strict=True))


@pytest.mark.slow
def test_a_higher_bound_or_another_row_is_rejected(tmp_path):
    xor, least = lean(closest("0110")), lean(check("0001", minimal=True))
    clash = lean(design("00000111", bounds=(-1, 1)))
    largest = lean(design("00000111", least="max"))
    inputs = lean(design("0001", least="inputs"))
    every = lean(design("0001", least="sum", every=True))

    def raised(text, old, new):
        assert old in text
        return text.replace(old, new)

    forged = [
        ("fewest_errors", changed(xor, "1 ≤ errors", "2 ≤ errors")),
        ("fewest_errors", raised(xor, "Int) = 1", "Int) = 0")),
        ("fewest_errors", changed(xor, "([1, 1], false)", "([1, 1], true)")),
        ("least_weights", raised(least, "2 ≤ weightSum", "3 ≤ weightSum")),
        ("least_weights", changed(least, "([1, 0], false)", "([1, 0], true)")),
        ("least_weights", raised(largest, "2 ≤ largestWeight", "3 ≤ largestWeight")),
        ("least_weights", raised(inputs, "2 ≤ inputsUsed", "3 ≤ inputsUsed")),
        ("no_such_unit", changed(clash, "w ≤ 1)", "w ≤ 2)")),
        ("no_such_unit", changed(clash, "([0, 1, 1], false)", "([0, 1, 1], true)")),
        ("best_units", changed(every, ":= [([1, 1], -2)]", ":= []")),
    ]
    found, _ = proved([text for _, text in forged], tmp_path)
    assert [theorems[name] for (name, _), theorems in zip(forged, found, strict=True)] == [
        False
    ] * 10


def test_each_leaf_of_a_design_has_a_sum_for_lean():
    """Writing the theorem fails if no multipliers on the sides of a box close its case."""
    chance = random.Random(22)
    for _ in range(60):
        n = chance.randint(1, 4)
        rows = np.array([[chance.randint(-4, 4) for _ in range(n)] for _ in range(6)])
        labels = rows @ [chance.randint(-5, 5) for _ in range(n)] > chance.randint(-3, 3)
        if len(set(labels)) == 1:
            continue
        least = chance.choice([None, "sum", "max", "inputs"])
        result = design(
            rows,
            labels,
            bounds=chance.choice([None, (-1, 1), (0, None), (1, 6), (-4, -1), (-3, 3)]),
            bias=chance.random() < 0.8,
            require=chance.choice([[], ["x1 >= 2"], ["2*x1 < bias"], ["x1 + bias = 1"]]),
            least=least,
            every=least in ("sum", "max"),
        )
        name = "least_weights" if least else "meets_conditions"
        assert f"#print axioms {name if result.feasible else 'no_such_unit'}" in lean(result)


@pytest.mark.parametrize(
    "result", [lambda: closest("parity:4"), lambda: design(GAMES, least="sum")]
)
def test_the_part_to_read_is_a_page_without_the_certificate(result):
    before, _, after = re.split(r"/-! ## Part [23]", lean(result()))
    claims = re.findall(r"^theorem .*?:=$", after, re.M | re.S)
    assert len("\n".join([before, *claims]).split("\n")) < 80
    assert not re.search(r"Method|certificate|premises", "".join([before, *claims]))


def test_what_is_left_out_is_said_first():
    minimal = check("a and (b or c)", minimal=True)
    for prover in ("coq", "smt2"):
        assert "does not prove that no integer weights" in minimal.proof(prover).split("\n")[0]
    assert "does not prove" not in lean(minimal)
    unproved = stopped(closest("parity:4"), proof=None)
    assert lean(unproved).startswith("-- This file does not prove the bound of 5")
    incomplete = stopped(design("and", least="sum", every=True), completeness=())
    assert "does not prove that the list of best units is complete" in lean(incomplete)[:99]
    assert "does not prove that the function is separable" in lean(
        design("majority:31", bias=False)
    )


@pytest.mark.parametrize("question", [closest, design])
def test_only_lean_is_offered(question):
    with pytest.raises(InputError, match="has no coq form"):
        question("and").proof("coq")


def test_a_proof_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(bounds, "_MOST_STEPS", 20)
    for result in (closest("parity:3"), check("and", minimal=True), design("and", least="max")):
        with pytest.raises(InputError, match="more than 20 steps, which is the limit"):
            lean(result)
