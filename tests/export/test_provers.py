"""The provers really run. Each must accept the export, and refuse a doctored one."""

import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import linsep
from linsep.model.answers import Unit
from linsep.present.provers.formats import export
from tests.support import (
    AWKWARD_NAMES,
    MAGIC_SQUARE,
    UNITED_STATES,
    all_rows,
    column_of,
    output,
    tool,
)

LEAN_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
COQ_REALS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "FunctionalExtensionality.functional_extensionality_dep",
}


def run(folder, name, text, *command):
    (folder / name).write_text(text, "utf-8")
    return subprocess.run([*command, name], cwd=folder, capture_output=True, text=True, timeout=600)


def lean_accepts(text, folder):
    ran = run(folder, "proof.lean", text, tool("lean"), "-DautoImplicit=false")
    said = re.fullmatch(
        r"'\w+' (?:depends on axioms: \[(.*)\]|does not depend on any axioms)\n", ran.stdout
    )
    return (
        not ran.returncode
        and bool(said)
        and set(re.findall(r"[\w.]+", said[1] or "")) <= LEAN_AXIOMS
    )


def coq_accepts(text, folder):
    ran = run(folder, "proof.v", text, tool("coqc"), "-q")
    names = set(re.findall(r"^\S+", ran.stdout.removeprefix("Axioms:"), re.MULTILINE))
    return not ran.returncode and (
        ran.stdout == "Closed under the global context\n" or names == COQ_REALS
    )


def solvers_accept(text, folder):
    z3 = Path(sys.executable).with_name("z3")
    answers = {
        run(folder, "proof.smt2", text, solver).stdout
        for solver in (z3 if z3.exists() else tool("z3"), tool("cvc5"))
    }
    assert answers in ({"unsat\n"}, {"sat\n"})
    return answers == {"unsat\n"}


ACCEPTS = {"lean": lean_accepts, "coq": coq_accepts, "smt2": solvers_accept}


def vote(n):
    weights = random.Random(n).sample(range(1, 10**6), n)
    return " ".join(
        [
            f"atleast({sum(weights) // 2}",
            *(f", {w}*{'not ' * (i % 3 == 0)}x{i}" for i, w in enumerate(weights)),
            ")",
        ]
    )


def holed(n, separable):
    rng = random.Random(n)
    column = [
        output(range(-2, n - 2), -n, x) if separable else rng.randrange(2) for x in all_rows(n)
    ]
    return [None if rng.random() < 0.2 else y for y in column]


CASES = {
    "xor": lambda: linsep.check("xor", inputs=AWKWARD_NAMES[-2:]),
    "xor-gt": lambda: linsep.check("xor", convention="gt"),
    "gate": lambda: linsep.check("a and (b or not c)", convention="gt"),
    "named": lambda: linsep.check("or:9", inputs=AWKWARD_NAMES),
    "magic": lambda: linsep.check(MAGIC_SQUARE),
    "holed-yes": lambda: linsep.check(holed(8, True), convention="gt"),
    "holed-no": lambda: linsep.check(holed(8, False)),
    "sixteen": lambda: linsep.check(vote(16)),
    "states": lambda: linsep.check(UNITED_STATES, convention="gt"),
    "data-yes": lambda: linsep.check(
        [[k / 10, -k % 7 - 2.5] for k in range(60)], [k > 20 for k in range(60)]
    ),
    "data-no": lambda: linsep.check([[0.1, -0.3], [0.2, -0.6], [0.4, -1.2]], [1, 0, 1]),
}
QUICK = ["xor", "gate"]


def doctored(result):
    """The same certificate for a function that differs on one of its rows; or a shifted bias."""
    function, found = result.function, result.certificate
    if isinstance(found, Unit):
        return function, replace(found, bias=found.bias + 10 * found.weight_sum)
    if hasattr(function, "gates"):
        return replace(function, output=function.gates[0].operands[0]), found
    if hasattr(function, "labels"):
        return replace(function, labels=(1,) * 3), tuple(row._replace(y=1) for row in found)
    bit = 1 << int("".join(map(str, found[0].x)), 2)
    flipped = linsep.read(
        [
            None if y == "-" else int(y)
            for y in column_of(
                replace(function, true=function.true ^ bit, false=function.false ^ bit)
            )
        ]
    )[0]
    return flipped, (found[0]._replace(y=1 - found[0].y), *found[1:])


@pytest.mark.parametrize("prover", ACCEPTS)
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n not in QUICK)) for n in CASES]
)
def test_the_prover_accepts_the_export_and_refuses_a_doctored_one(name, prover, tmp_path):
    result = CASES[name]()
    text = result.proof(prover)
    assert ACCEPTS[prover](text, tmp_path)
    function, certificate = doctored(result)
    wrong = export(prover, function, result.convention, certificate)
    assert wrong != text
    assert not ACCEPTS[prover](wrong, tmp_path)


@pytest.mark.parametrize(
    ("prover", "proof", "cheat"),
    [
        ("lean", "decide +kernel", "sorry"),
        ("lean", "decide +kernel", "native_decide"),
        ("coq", "vm_cast_no_check (eq_refl true). Qed.", "Admitted."),
    ],
)
def test_the_check_of_axioms_objects_to_a_cheat(prover, proof, cheat, tmp_path):
    text = linsep.check("and").proof(prover)
    assert proof in text
    assert not ACCEPTS[prover](text.replace(proof, cheat), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source", [holed(8, False), "(a and not b) xor atleast(3, 2*c, d, e, not f, g)"]
)
def test_the_exported_function_is_the_users_on_every_row(source, tmp_path):
    result = linsep.check(source)
    n, expected = len(result.inputs), column_of(result.function)
    cell = 'fun k => ((f k).map (toString ·.toNat)).getD "-"'
    probe = f"#eval IO.println <| String.join <| (List.range {2**n}).map {cell}"
    assert (
        run(tmp_path, "a.lean", result.proof("lean") + probe, tool("lean")).stdout.split()[-1]
        == expected
    )
    probe = f"Compute map (fun k => f (digits {n} (Z.of_nat k))) (seq 0 {2**n})."
    values = re.findall(
        r"Some\s+\w+|None",
        run(tmp_path, "a.v", result.proof("coq") + probe, tool("coqc"), "-q").stdout,
    )
    assert (
        "".join({"true": "1", "false": "0", "None": "-"}[value.split()[-1]] for value in values)
        == expected
    )
    rows = (" ".join("true" if v else "false" for v in x) for x in all_rows(n))
    probe = "".join(f"(simplify (ite (defined {row}) (ite (f {row}) 1 0) 2))" for row in rows)
    said = run(
        tmp_path, "a.smt2", result.proof("smt2") + probe, Path(sys.executable).with_name("z3")
    ).stdout
    assert "".join(said.split()[1:]).replace(".0", "").replace("2", "-") == expected


@pytest.mark.parametrize("function", ["majority:21", "comparator:40"])
def test_past_the_limit_an_export_is_refused(cli, function):
    ran = cli("prove", function, "--format", "lean")
    assert (ran.status, ran.out) == (2, "")
    assert "too large to export" in ran.err
