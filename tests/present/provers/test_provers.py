"""The provers really run. Each must accept the exports, and refuse doctored ones."""

import random
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import linsep
from linsep.model.answers import GE, Core, Unit
from linsep.model.circuits import CircuitBuilder, simulate
from linsep.model.functions import NO_ORIGIN, Circuit, Sample
from linsep.present import provers
from linsep.present.formats import PROOF_ASSISTANTS, PROVERS, export
from linsep.questions.degree.theorem import degree_theorem
from linsep.questions.network.theorem import network_theorem
from tests.present.provers.running import ACCEPTS, REFUSES
from tests.support import AWKWARD_NAMES, MAGIC_SQUARE, UNITED_STATES, all_rows, output

EVERY_CONNECTIVE = """k = a and (b or not c)
k and (d -> 0) and (not e <-> 1) and atleast(2, p, q) and atleast(0.4, 1.5*s, -1*a) and (t xor 0)"""
MIXED = "k = a and not b\n(k or f) xor (not c <-> k) xor (d -> e) xor atleast(1.5, 2*c, -1*d, e)"
SQUARE = [[0.1, -0.1], [0.1, 0.5], [0.5, -0.1], [0.5, 0.5]]
# Words that a prover could take for its own, beside those that the exports list as reserved.
SUSPECTS = (
    "S O I R Z None some left Int List nat Method h k x x1 w1 b a1 step terms cond exp select"
)


def vote(n):
    weights = random.Random(n).sample(range(1, 10**6), n)
    voters = (f"{w}*x{i}" if i % 3 else f"{w}*not x{i}" for i, w in enumerate(weights))
    return f"atleast({sum(weights) // 2}, {', '.join(voters)})"


def holed(n, separable):
    rng = random.Random(n)
    column = [
        output(range(-2, n - 2), -n, x) if separable else rng.randrange(2) for x in all_rows(n)
    ]
    return [None if rng.random() < 0.2 else y for y in column]


def shared_gates(length):
    """Each gate is used twice, so each needs a definition. The first input is a don't-care."""
    builder = CircuitBuilder([f"g{i}" for i in range(1, 31)])
    signal = builder.input(1)
    for k in range(length):
        a, b = builder.input(2 + k % 28), builder.input(2 + (k + 5) % 28)
        signal = builder.any_of([builder.all_of([signal, a]), builder.all_of([signal ^ 1, b ^ 1])])
    return builder.circuit(builder.odd([signal, builder.input(7)]), builder.input(0) ^ 1)


def guarded_or(n):
    builder = CircuitBuilder([f"x{i}" for i in range(n)])
    first, *others = map(builder.input, range(n))
    return builder.circuit(builder.any_of(others), builder.any_of([first, others[0]]))


def keywords():
    lists = (Path(provers.__file__).parent / "preludes").glob("*.words")
    return sorted({*SUSPECTS.split(), *(word for p in lists for word in p.read_text().split())})


QUICK = {
    "mixed": lambda: linsep.check(MIXED, convention="gt"),
    "gate": lambda: linsep.check("a and (b or not c)", convention="gt"),
    "connectives": lambda: linsep.check(EVERY_CONNECTIVE),
    "network": lambda: linsep.network("a xor b", convention="gt"),
    "degree": lambda: linsep.degree("a xor b xor c"),
}
SLOW = {
    "listed": lambda: linsep.check("0110", inputs=AWKWARD_NAMES[-2:]),
    "named": lambda: linsep.check("or:9", inputs=AWKWARD_NAMES),
    "keywords": lambda: linsep.check(f"parity:{len(keywords())}", inputs=keywords()),
    "magic": lambda: linsep.check(MAGIC_SQUARE),
    "holed-yes": lambda: linsep.check(holed(8, True), convention="gt"),
    "holed-no": lambda: linsep.check(holed(8, False)),
    "sixteen": lambda: linsep.check(vote(16)),
    "states": lambda: linsep.check(UNITED_STATES, convention="gt"),
    "gates-no": lambda: linsep.check(shared_gates(210)),
    "gates-yes": lambda: linsep.check(guarded_or(9)),
    "bipolar-yes": lambda: linsep.check("a and (b or not c)", bipolar=True),
    "bipolar-no": lambda: linsep.check("a xor b", bipolar=True),
    "data-yes": lambda: linsep.check(
        [[k / 10, -k % 7 - 2.5] for k in range(60)], [k > 20 for k in range(60)]
    ),
    "data-no": lambda: linsep.check([[0.1, -0.3], [0.2, -0.6], [0.4, -1.2]], [1, 0, 1]),
    "network-data": lambda: linsep.network(SQUARE, [0, 1, 1, 0], skip=True),
    "network-bipolar": lambda: linsep.network("xor", bipolar=True),
    "network-unit": lambda: linsep.network("majority:3"),
    "degree-data": lambda: linsep.degree([[0.1], [0.2], [0.3], [0.5]], [0, 1, 0, 1]),
    "degree-bipolar": lambda: linsep.degree("parity:3", bipolar=True),
    "degree-unit": lambda: linsep.degree("majority:13"),
    "degree-holed": lambda: linsep.degree(guarded_or(5)),
}
BATCHES = {"quick": QUICK, "slow": SLOW}
each_batch = pytest.mark.parametrize(
    "batch", ["quick", pytest.param("slow", marks=pytest.mark.slow)]
)


@cache
def results(batch, prover):
    if prover == "lean":  # test_networks.py has the rest, and compiles their long method once
        return [r for r in results(batch, "coq") if r.question != "network" or not r.hidden]
    if prover == "smt2":
        return [r for r in results(batch, "coq") if r.question == "check"]
    return [make() for make in BATCHES[batch].values()]


def shifted(unit):
    return replace(unit, bias=unit.bias + 10 * unit.weight_sum)


def doctored(result, prover):
    """A unit is shifted, a bound is raised, or the function changes on a row of its core."""
    function, convention = result.function, result._convention
    if result.question == "network":
        found = replace(result.found, output=shifted(result.found.output))
        return network_theorem(prover, function, convention, result.certificate, found)
    if result.question == "degree":
        terms = tuple(term._replace(coefficient=-term.coefficient) for term in result.terms)
        found = replace(result.found, terms=terms, lower_bound=result.lower_bound + 1)
        return degree_theorem(prover, function, found)
    found = result.certificate
    if isinstance(found, Unit):
        return export(prover, function, convention, shifted(found))
    if isinstance(function, Circuit):
        function = replace(function, output=function.gates[0].operands[0])
    elif isinstance(function, Sample):
        function = replace(function, labels=(1,) * function.row_count, origin=NO_ORIGIN)
        found = Core(row._replace(y=1) for row in found)
    else:
        bit = 1 << int("".join(map(str, found[0].x)), 2)
        true, false = function.true ^ bit, function.false ^ bit
        function = replace(function, true=true, false=false, origin=NO_ORIGIN)
        found = Core((found[0]._replace(y=1 - found[0].y), *found[1:]))
    return export(prover, function, convention, found)


def value(function, x):
    if isinstance(function, Sample):  # bipolar
        return dict(function.rows())[tuple(2 * v - 1 for v in x)]
    if isinstance(function, Circuit):
        return {(1, 0): 1, (0, 1): 0, (0, 0): None}[simulate(function, x, 1)]
    return function.value(x)


def probe(result, text, prover):
    """A further claim, that the exported function is the user's: no prover would notice if not."""
    if not re.search(r"(def|Definition|define-fun) function ", text):
        return ""
    n, rng = len(result.inputs), random.Random(0)
    rows = all_rows(n) if n <= 6 else [rng.choices((0, 1), k=n) for _ in range(2 + 400 // n)]
    facts = []
    for x in rows:
        y, row = value(result.function, x), " ".join("true" if v else "false" for v in x)
        if y is not None:
            facts.append((f"function {row}", "true" if y else "false"))
        if re.search(r"(def|Definition|define-fun) defined ", text):
            facts.append((f"defined {row}", "false" if y is None else "true"))
    calls, values = zip(*facts, strict=True)
    if prover == "lean":
        return f"example : [{', '.join(calls)}] = [{', '.join(values)}] := by decide +kernel\n"
    if prover == "coq":
        return f"Goal [{'; '.join(calls)}] = [{'; '.join(values)}]. now vm_compute. Qed.\n"
    equalities = " ".join(f"(= ({call}) {y})" for call, y in facts)
    return f"{text[: text.index('; Part 2')]}(assert (not (and {equalities})))(check-sat)"


@each_batch
@pytest.mark.parametrize("prover", PROVERS)
def test_the_prover_accepts_the_exports_and_their_function_is_the_users(batch, prover, tmp_path):
    texts = []
    for result in results(batch, prover):
        text = result.proof(prover)
        further = probe(result, text, prover)
        texts += [text + further] if prover in PROOF_ASSISTANTS else filter(None, [text, further])
    assert ACCEPTS[prover](texts, tmp_path)


@each_batch
@pytest.mark.parametrize("prover", PROVERS)
def test_the_prover_refuses_doctored_exports(batch, prover, tmp_path):
    texts = [doctored(result, prover) for result in results(batch, prover)]
    core = linsep.check("a xor b").core
    texts.append(export(prover, linsep.check("a or b").function, GE, core))
    assert REFUSES[prover](texts, tmp_path)


@pytest.mark.parametrize(
    ("prover", "proof", "cheat"),
    [
        ("lean", "decide +kernel", "sorry"),
        ("lean", "decide +kernel", "native_decide"),
        ("coq", "vm_cast_no_check (eq_refl true). (* Qed runs the check. *)\nQed.", "Admitted."),
    ],
)
def test_the_check_of_axioms_objects_to_a_cheat(prover, proof, cheat, tmp_path):
    text = linsep.check("and").proof(prover)
    assert proof in text
    assert not ACCEPTS[prover]([text.replace(proof, cheat)], tmp_path)


@pytest.mark.parametrize("prover", PROVERS)
def test_a_name_that_would_end_a_comment_stays_text(prover, tmp_path):
    name = 'x *) "-/ (*)\n#eval 1\r(exit)\u2028\u202e (*'
    result = linsep.check([[0.5], [1.5]], [name, "no"], inputs=[name], positive=name)
    function = replace(result.function, name=name)
    assert ACCEPTS[prover]([export(prover, function, GE, result.certificate)], tmp_path)
