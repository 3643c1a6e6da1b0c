import numpy as np
import pytest
from hypothesis import given, strategies as st

import linsep
from linsep.model.circuits import tabulated
from linsep.readers.formulas import read_formula
from linsep.readers.options import ReadOptions
from linsep.readers.syntax import formula_tree
from linsep.readers.text import NAMED
from tests.support import all_rows, column_of


def read(source, **options):
    (function,) = linsep.read(source, **options)
    return function


def assert_reads_back(function):
    text, inputs = function.origin.formula, function.inputs
    assert tabulated(read_formula(text, ReadOptions(inputs=inputs))) == function
    assert formula_tree(text, inputs).final.kind != "range"


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("p nand q", "1110"),
        ("p ↓ q", "1000"),
        (r"\neg p \land (q \to p)", "1000"),
        (r"p /\ q \/ r", "01010111"),
        ("p XNOR q", "1001"),
        ("(p ↑ q) ↑ r", "10101011"),
        ("a and b nor c", "10101000"),
        ("AND(OR(a,b), NAND(a,b))", "0110"),
        ("And(p, Or(q, Not(r)))", "00001011"),
        ("a and(b or c)", "00000111"),
        ("ITE(s, a, b)", "01010011"),
        ("Equivalent(a, b, c)", "10000001"),
        ("Xnor(a, b, c)", "10010110"),
        ("Implies(a, b)", "1101"),
        ("maj(a, b, c)", "00010111"),
        ("Z = P + Q;", "0111"),
        ("f(b, a) = a and not b", "0100"),
        ("F(a,b,c) = ab' + bc", "00011101"),
        ("f(A,B,C) = A(B + C)", "00000111"),
        ("(A+B)(A'+C)", "00110101"),
        ("a'b + b'a", "0110"),
        ("rain + snow", "0111"),
        ("hot + wet'", "1011"),
        ("yes + no", "0111"),
        ("in1 + in2", "0111"),
        ("AB and CD", "0001"),
        ("atleast(2, swe, nor, fin)", "00010111"),
        ("atleast(50%, 2*a, b, c)", "00011111"),
        ("atleast(200/3%, s1..s3)", "00010111"),
        ("atleast(66.7 %, s1..s3)", "00000001"),
        ("[75%; 2, 1, 1]", "00000111"),
        ("[1500: 1000,600,500]", "00000111"),
    ],
)
def test_formulas_as_people_write_them(text, column):
    function = read(text)
    assert column_of(function) == column
    assert_reads_back(function)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("f(a,b,c) = Σm(3,5,6) + d(7)", "0001011-"),
        ("F(A, B) = ∑(1, 2)", "0110"),
        ("f(a,b) = sum m(0-2)", "1110"),
        ("f(a,b) = ΠM(0) · D(1)", "0-11"),
        ("f(a,b) = M(3)", "1110"),
        ("f(a,b) = m(2) + Σd(0, 1)", "--10"),
    ],
)
def test_lists_of_minterms(text, column):
    assert column_of(read(text)) == column


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("x1x2 + x3x4", r"Write x1\*x2"),
        ("x1x2 | x3", r"Write x1\*x2"),
        ("x₁x₂ + x₃", "one input or a product"),
        ("ab + bc + ac", r"Write a\*b"),
        ("xy + z", r"Write x\*y"),
        ("abd + bc'", r"Write a\*b\*d"),
        ("sa + s'b", r"Write s\*a"),
        ("r v s", "Write 'or'"),
        ("a nand b nand c", "grouping matters"),
        ("a nor b or c", "grouping matters"),
        ("P(x) -> Q(x)", "is no gate"),
        ("NADN(a, b)", "Did you mean 'nand'"),
        ("ITE(a, b)", "takes three formulas"),
        ("a == b", "Write 'iff'"),
        ("f(a, b) = a or c", "not in the list of inputs"),
        ("m(3, 5)", "what the inputs are"),
        ("f(a,b) = m(4)", "rows are 0 to 3"),
        ("f(a,b) = m(1) + d(1)", "also a don't-care"),
        ("s = a ^ b; c = a & b", "defines 2 outputs"),
        ("atleast(120%, a, b)", "from 0% to 100%"),
        ("atleast(1500, 1,000*a, 600*b)", "not 1,000"),
        ("[1500: 1,000, 600, 500]", "'1,000' could be one weight"),
        ("[1500; 1,200, 600]", "'1,200' could be one weight"),
        ("[2; 0,5 1,5 1]", "'0,5' could be one weight"),
        ("[[0, 0, 1], [0, 1, 0]]", "list of rows"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(text, said):
    with pytest.raises(linsep.InputError, match=said):
        read(text)


def test_listed_inputs_settle_a_product():
    assert column_of(read("ab + c", inputs="a,b,c")) == "01010111"
    assert column_of(read("ab + c", inputs="ab,c")) == "0111"


def test_a_fraction_that_looks_like_a_share_gets_a_warning():
    assert "write 200/3%" in read("atleast(2/3, a, b, c)").origin.notes[0]


@pytest.mark.parametrize(
    "rule",
    [
        "either = OR(a, b)\nAND(either,\n  NAND(a, b))\n",
        "nand = not (a and b)\nnor = not (a or b)\nnand and not nor\n",
        "x = a\n  and(not b)\n(x or b and not a)\n",
        "t = a nand b;\ny = (a nand t) nand (b nand t);\n",
    ],
)
def test_where_a_statement_ends(write, rule):
    function = read(write("xor.rule", rule))
    assert column_of(function) == "0110"
    assert_reads_back(function)


@pytest.mark.parametrize(
    "rule", ["carry = a & b\nsum = a ^ b\n", "carry(a,b) = m(3)\nsum(a,b) = m(1,\n2)  # xor\n"]
)
@pytest.mark.parametrize("name", ["adder.rule", "adder.txt"])
def test_each_equation_is_an_output(write, name, rule):
    found = linsep.read(write(name, rule))
    assert [(f.name, column_of(f)) for f in found] == [("carry", "0001"), ("sum", "0110")]


@pytest.mark.parametrize("name", [name for name in NAMED if NAMED[name].formula])
def test_a_named_function_has_a_formula_only_where_it_reads_back(name):
    text = name if NAMED[name].size else f"{name}:3"
    function = read(text)
    assert_reads_back(function)
    for odd in ("carry in", "true", "a|b"):
        assert read(text, inputs=[odd, *function.inputs[1:]]).origin.formula == ""


NAMES = ("a", "nor", "ab", "parity")
ROWS = np.array(all_rows(4), dtype=int)
FORMS = {
    "({} and {})": lambda a, b, c: a & b,
    "({} + {})": lambda a, b, c: a | b,
    "({} xor {})": lambda a, b, c: a ^ b,
    "({} nand {})": lambda a, b, c: 1 - (a & b),
    "({} ↓ {})": lambda a, b, c: 1 - (a | b),
    "({} -> {} -> {})": lambda a, b, c: 1 - (a & b & (1 - c)),
    "({} <=> {} <=> {})": lambda a, b, c: a ^ b ^ c,
    "(not {})": lambda a, b, c: 1 - a,
    "{}'": lambda a, b, c: 1 - a,
    "NOR({}, {}, {})": lambda a, b, c: 1 - (a | b | c),
    "ite({}, {}, {})": lambda a, b, c: np.where(a, b, c),
    "atleast(1/2, 1.5*{}, -1*{}, {})": lambda a, b, c: (3 * a - 2 * b + 2 * c >= 1) * 1,
    "atleast(60%, 2*{}, {}, {})": lambda a, b, c: a & (b | c),
}
leaves = [(name, ROWS[:, i]) for i, name in enumerate(NAMES)] + [("1", ROWS[:, 0] | 1)]
formulas = st.recursive(
    st.sampled_from(leaves),
    lambda inner: st.builds(
        lambda form, parts: (
            form.format(*(text for text, _ in parts)),
            FORMS[form](*(values for _, values in parts)),
        ),
        st.sampled_from(list(FORMS)),
        st.tuples(inner, inner, inner),
    ),
    max_leaves=15,
)


@given(formulas, formulas)
def test_formulas_and_their_echo_mean_what_they_say(defined, final):
    function = read(f"d = {defined[0]}\n{final[0]} xor d", inputs=NAMES)
    assert column_of(function) == "".join(map(str, defined[1] ^ final[1]))
    assert_reads_back(function)
