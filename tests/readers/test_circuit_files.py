import pytest

import linsep
from tests.readers.samples import HALF_ADDERS
from tests.support import column_of


@pytest.mark.parametrize("name", HALF_ADDERS)
def test_each_format_gives_one_function_for_each_output(write, name):
    functions = linsep.read(write(name, HALF_ADDERS[name]))
    assert [column_of(function) for function in functions] == ["0001", "0110"]
    if name != "adder.truth":
        assert [(f.name, f.inputs) for f in functions] == [
            ("carry", ("a", "b")),
            ("sum", ("a", "b")),
        ]


@pytest.mark.parametrize(
    ("kind", "column"), [("f", "0001"), ("fd", "0-01"), ("fr", "--01"), ("fdr", "--01")]
)
def test_pla_types(write, kind, column):
    (function,) = linsep.read(write("a.pla", f".i 2\n.o 1\n.type {kind}\n11 1\n10 0\n01 -\n.e\n"))
    assert column_of(function) == column


def test_a_truth_file_has_its_first_input_fastest(write):
    assert linsep.check(write("a.truth", "00100010\n")).weights == (1, -1, 0)


def test_a_wide_pla_keeps_its_dont_cares(write):
    rest = "-" * 38
    cubes = f"10{rest} 1\n01{rest} 1\n11{rest} {{}}\n"
    verdicts = [
        linsep.check(write("a.pla", f".i 40\n.o 1\n{cubes.format(y)}")).separable for y in "0-"
    ]
    assert verdicts == [False, True]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.pla", ".i 2\n.o 1\n.p 2\n11 1\n0", "a.pla:"),
        ("a.pla", ".i 2\n.o 1\n.type fr\n1- 1\n11 0\n", "a.pla:"),
        ("a.pla", ".i 2\n.o 1\n1z 1\n", "a.pla:3"),
        ("a.pla", ".i 999999999\n.o 1\n", "limit"),
        ("a.pla", "", "a.pla"),
        ("a.blif", ".inputs a\n.outputs f\n.names a g f\n11 1\n.names f g\n1 1\n.end\n", "a.blif"),
        ("a.blif", ".inputs a\n.outputs f\n.latch a f\n.end\n", "latch"),
        ("a.aag", "aag 3 1 0 1 1\n2\n6\n6 6 2\n", "a.aag"),
        ("a.aig", b"aig 999999999999 2 0 1 999999999997\n", "limit"),
        ("a.aig", HALF_ADDERS["adder.aig"][:21], "a.aig"),
        ("a.truth", "011\n", "a.truth:1"),
    ],
)
def test_bad_files_exit_2_with_the_place(cli, write, name, content, said):
    ran = cli("check", write(name, content))
    assert (ran.status, ran.out) == (2, "")
    assert said in ran.err
