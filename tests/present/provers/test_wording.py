"""What an export says, without running a prover."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

import linsep
from linsep.errors import InputError
from linsep.model.answers import GE
from linsep.model.circuits import CircuitBuilder, simulate
from linsep.present.formats import PROVERS, export
from linsep.present.provers.statement import Identifiers, for_provers, gate_formula
from linsep.questions.degree.theorem import degree_theorem
from tests.support import SECURITY_COUNCIL, UNITED_STATES, all_rows


def to_read(text):
    """The file without the part that may be skipped, on one line."""
    skipped = r"(namespace|Module) Method.*(end|End) Method"
    return " ".join(re.sub(skipped, "", text, flags=re.DOTALL).split())


@pytest.mark.parametrize(
    ("source", "prover", "words"),
    [
        ("atleast(4, a,b,c,d,e,f,g)", "lean", "atleast 4 [a, b, c, d, e, f, g]"),
        ("atleast(4, a,b,c,d,e,f,g)", "coq", "atleast 4 [a; b; c; d; e; f; g]"),
        ("(a&b)|(c&d)", "lean", "-- (a&b)|(c&d) is not linearly separable."),
        ("(a&b)|(c&d)", "lean", "function (a b c d : Bool) : Bool := (a && b) || (c && d)"),
        ("(a&b)|(c&d)", "smt2", "(or (and a b) (and c d))"),
        ("rain -> not dry", "coq", "rain ==> negb dry."),
        ("rain -> not dry", "smt2", "(=> rain (not dry))"),
        ("atleast(1.2, 0.5*a, b)", "lean", "atleast_weighted 3 [(1, a), (2, b)]"),
        ("[3; 2, 1, 1]", "lean", "atleast_weighted 3 [(2, x1), (1, x2), (1, x3)]"),
        ("majority:5", "lean", "atleast 3 [x1, x2, x3, x4, x5]"),
        ("or:8", "coq", "x1 || x2 || x3 || x4 || x5 || x6 || x7 || x8."),
        ("open or shut", "lean", "Renamed: open_ is open."),
        (SECURITY_COUNCIL, "lean", "let no_veto := china && france && russia && uk && us"),
        (UNITED_STATES, "coq", "(president && house && senate) || override."),
        ("xor", "lean", "[LE R] [LT R] [LawfulOrderLT R] [IsLinearOrder R] [OrderedRing R] :"),
    ],
)
def test_the_part_to_read_has_what_was_typed(source, prover, words):
    text = to_read(linsep.check(source).proof(prover))
    assert words in text
    assert "0x" not in text


def test_a_formula_too_long_to_echo_keeps_its_ors():
    source = " or ".join(f"(first_{k} and not second_{k % 7})" for k in range(300))
    result = linsep.check(source)
    assert "(first_0 && !second_0) || (first_1 && !second_1) ||" in to_read(result.proof("lean"))


@pytest.mark.parametrize("prover", PROVERS)
def test_the_denominator_stands_in_the_part_to_read(prover):
    text = linsep.check([[0.25], [1.5]], [0, 1]).proof(prover)
    assert text.index("(read this)") < text.index("1 is listed as 4.") < text.index("Part 2")


def test_bipolar_inputs_keep_the_formula():
    text = to_read(linsep.check("a xor b", bipolar=True).proof("lean"))
    assert "a ^^ b" in text
    assert "cond · 1 (-1)" in text


@pytest.mark.parametrize("said", ["a ∨ b", "a ∧ stranger", "a = b\na ∧ b", "((", "[1; 1, 1, 1]"])
def test_a_stored_formula_that_is_not_the_function_is_ignored(said):
    result = linsep.check("0001", inputs=["a", "b"])
    function = replace(result.function, origin=replace(result.function.origin, formula=said))
    assert export("lean", function, GE, result.certificate) == result.proof("lean")


def evaluated(term, values):
    parts = [evaluated(operand, values) for operand in term.operands]
    if term.kind == "atleast":
        return sum(w * on for w, on in zip(term.weights, parts, strict=True)) >= term.quota
    if term.kind in ("name", "constant"):
        return values.get(term.text, term.truth)
    return {"and": all(parts), "or": any(parts), "xor": sum(parts) % 2, "not": not parts[0]}[
        term.kind
    ]


@given(st.data())
def test_the_formula_read_off_the_gates_is_the_circuit(data):
    builder = CircuitBuilder(["a", "b", "g1", "g2"])
    signals = [builder.input(i) for i in range(4)]
    for _ in range(data.draw(st.integers(1, 14))):
        literal = st.builds(int.__xor__, st.sampled_from(signals[-6:]), st.integers(0, 1))
        operands = data.draw(st.lists(literal, min_size=2, max_size=3))
        vote = builder.at_least(2, enumerate(operands, 1))
        gates = [builder.all_of(operands), builder.odd(operands), vote]
        signals.append(data.draw(st.sampled_from(gates)))
    circuit = builder.circuit(signals[-1] ^ data.draw(st.integers(0, 1)))
    formula = for_provers(gate_formula(circuit, circuit.output))
    for x in all_rows(4):
        values = dict(zip(circuit.inputs, x, strict=True))
        for name, term in [*formula.definitions.items(), ("", formula.final)]:
            values[name] = evaluated(term, values)
        assert values[""] == simulate(circuit, x, 1)[0]


@given(
    st.sampled_from(PROVERS),
    st.lists(st.text("a_ 1-ß₁") | st.sampled_from(["let", "let_"]) | st.text(), unique=True),
)
def test_different_names_get_different_identifiers(prover, names):
    words = Identifiers(prover, names).inputs
    assert len(set(words)) == len(names)
    assert all(re.fullmatch(r"[«|]?[^\W\d_]\w*[»|]?", word) and word != "let" for word in words)


def test_a_degree_without_a_polynomial_exports_its_lower_side():
    result = linsep.degree("parity:3")
    text = degree_theorem("lean", result.function, replace(result.found, terms=None))
    assert re.findall(r"#print axioms (\w+)", text) == ["no_lower_degree"]


@pytest.mark.parametrize("question", ["network", "degree"])
def test_networks_and_degrees_export_from_the_command(cli, tmp_path, question):
    assert cli(question, "xor", "-o", "xor.v").status == 0
    assert (tmp_path / "xor.v").read_text("utf-8") == getattr(linsep, question)("xor").proof("coq")
    refused = cli(question, "xor", "-o", "xor.smt2")
    assert refused.status == 2
    assert "no smt2 form" in refused.err
    with pytest.raises(InputError, match="Use lean or coq"):
        getattr(linsep, question)("xor").proof("smt2")


@pytest.mark.parametrize(
    "arguments", [("prove", "majority:21"), ("prove", "comparator:40"), ("degree", "parity:8")]
)
def test_past_the_limit_an_export_is_refused(cli, arguments):
    ran = cli(*arguments, "--format", "lean")
    assert (ran.status, ran.out) == (2, "")
    assert "too large to export" in ran.err


def test_the_list_of_provers_loads_none_of_them():
    code = "import sys, linsep.present.formats; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert re.findall(r"provers\.(\w+)", loaded) == []
