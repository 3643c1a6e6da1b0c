"""Circuit files as Yosys, ABC and Espresso write them."""

from unittest.mock import Mock

import pytest

import linsep
from linsep.readers import blif
from tests.support import column_of

CONSTANTS = ".names $false\n.names $true\n1\n.names $undef\n"
HALF = f""".model half
.inputs p q
.outputs s c
{CONSTANTS}.subckt $_XOR_ A=p B=q Y=s
.subckt $and A=p B=q Y=c
.end
"""
FULL = f""".model full
.inputs a b d[0]
.outputs sum carry open one
{CONSTANTS}.subckt half c=c p=a q=b s=s
.subckt half c=t p=s q=d[0] s=sum
.names c t $or$d.v:4$3_Y
1- 1
-1 1
.names s $undef d[0] open
1-0 1
-11 1
.names undriven h1.c
1 1
.conn $or$d.v:4$3_Y carry
.conn $true one
.end
"""


def columns(path):
    return {function.name: column_of(function) for function in linsep.read(path)}


@pytest.mark.parametrize("text", [HALF + FULL, FULL + HALF, (HALF + FULL).replace(CONSTANTS, "")])
def test_yosys_blif(write, text):
    assert columns(write("adder.blif", text)) == {
        "sum": "01101001",
        "carry": "00010111",
        "open": "0-1-1-0-",
        "one": "11111111",
    }


def test_models_that_do_not_use_each_other_are_all_answered(write):
    other = ".model top\n.inputs a\\\nb\n.outputs s\n.names a b s\n10 1\n.end\n"
    found = columns(write("two.blif", HALF + other))
    assert found == {"half.s": "0110", "half.c": "0001", "top.s": "0010"}


def test_bench(write):
    text = (
        "# ISCAS\nINPUT(1)\nINPUT(b[0])\nOUTPUT(y)\nOUTPUT(z)\nOUTPUT(k)\n"
        "y = NOT(t)\nt = nand(1, b[0])\nz = LUT 0x2 ( 1, b[0] )\nk = vdd\n"
    )
    for name in ("c.bench", "c.txt"):
        assert columns(write(name, text)) == {"y": "0001", "z": "0010", "k": "1111"}


@pytest.mark.parametrize("text", ["0x22\n0x96\n", "22\n96", "00100010\n10010110\n"])
def test_truth_files_in_either_base(write, text):
    assert columns(write("a.truth", text)) == {"f1": "00001100", "f2": "01101001"}


def test_espresso_phase_complements_the_outputs_marked_0(write):
    cubes = "-0 11\n0- 11\n00 -0\n"
    assert columns(write("a.pla", f".i 2\n.o 2\n#.phase 01\n{cubes}")) == {
        "f1": "-001",
        "f2": "1110",
    }
    assert columns(write("a.pla", f".i 2\n.o 2\n.phase 01\n{cubes}"))["f1"] == "-110"


def test_an_unknown_pla_keyword_is_skipped_with_a_warning(write):
    (function,) = linsep.read(write("a.pla", ".i 2\n.o 1\n.na foo\n11 1\n"))
    assert column_of(function) == "0001"
    assert "'.na' on line 3" in function.origin.notes[0]


def doubling(levels):
    models = [".model m0\n.inputs a\n.outputs y\n.names a y\n0 1\n.end\n"]
    for k in range(levels):
        parts = f".subckt m{k} a=a y=t\n.subckt m{k} a=t y=y\n"
        models.append(f".model m{k + 1}\n.inputs a\n.outputs y\n{parts}.end\n")
    return "".join(models)


TOP = ".model top\n.inputs a\n.outputs y\n"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.blif", TOP + ".subckt top a=a y=y\n", "holds itself"),
        ("a.blif", doubling(60), "limit is 1,000,000 gates"),
        ("a.blif", TOP + ".subckt half p=a s=y\n" + HALF, "uses 'q', which is no input"),
        ("a.blif", TOP + ".subckt half x=a s=y\n" + HALF, "a.blif:4: 'half' has no port 'x'"),
        ("a.blif", TOP + ".subckt $_DFF_P_ C=a D=a Q=y\n", "sequential"),
        ("a.blif", TOP + ".subckt $and A[0]=a Y[0]=y\n", "Run synth"),
        ("a.blif", TOP + ".gate inv1 a=a O=y\n", "unmap"),
        ("a.bench", "INPUT(a)\nOUTPUT(y)\ny = DFF(a)\n", "a.bench:3: 'DFF' makes the circuit"),
        ("a.bench", "INPUT(a)\nOUTPUT(y)\ny = NOT(a, a)\n", "cannot take 2"),
        ("a.bench", "INPUT(a)\nOUTPUT(y)\ny = LUT 0x4 (a)\n", "more rows"),
        ("a.pla", ".i 2\n.o 1\n.typ fr\n11 1\n", "Did you mean 'type'"),
        ("a.pla", ".i 2\n.o 1\n#.phase 01\n11 1\n", "one digit for each output"),
        ("a.truth", "0xE8\n0xG6\n", "a.truth:2:3"),
        ("a.v", "module m(input a, output y); assign y = a; endmodule\n", "is Verilog.*yosys"),
        ("a.txt", "// m\nmodule m(a, y);\n  assign y = a;\nendmodule\n", "is Verilog"),
        ("a.txt", "INORDER = a;\nOUTORDER = y;\ny = a;\n", "read_eqn"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(write, name, text, said):
    with pytest.raises(linsep.InputError, match=said):
        linsep.read(write(name, text))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_text_in_each_encoding(write, encoding):
    (function,) = linsep.read(write("a.rule", "größe · ¬q\r\n".encode(encoding)))
    assert (function.inputs, column_of(function)) == (("größe", "q"), "0010")


def test_a_wide_file_gives_each_output_over_its_own_inputs(write):
    n = 1_500
    outputs = "".join(f"{2 * i + 3}\n" for i in range(n))
    cubes = "".join(
        f"{'-' * i}0{'-' * (n - 1 - i)} {'0' * i}1{'0' * (n - 1 - i)}\n" for i in (6, 9)
    )
    for path in (
        write("wires.aig", f"aig {n} {n} 0 {n} 0\n{outputs}"),
        write("wires.pla", f".i {n}\n.o {n}\n{cubes}"),
    ):
        seventh = linsep.read(path)[6]
        assert (seventh.inputs, column_of(seventh)) == (("x7",), "10")
        assert linsep.check(path, output="7").weights == (0,) * 6 + (-1,) + (0,) * (n - 7)


@pytest.mark.parametrize(
    ("cells", "column"),
    [
        (".subckt $xor A=$undef B=$undef Y=t\n.names a t f\n11 1", "00--"),
        (".names a $undef $undef f\n110 1", "00--"),
        (".conn $undef p\n.conn $undef q\n.names b p q f\n110 1", "0-0-"),
        # One wire has one value, however often it is used.
        (".conn $undef p\n.conn p q\n.names a b p q f\n1--- 1\n-110 1", "0011"),
        (".conn $undef p\n.names a p s\n11 1\n.names a p t\n10 1\n.names s t f\n00 0", "0011"),
    ],
)
def test_each_undef_has_a_value_of_its_own(write, cells, column):
    assert columns(write("u.blif", f".inputs a b\n.outputs f\n{cells}\n")) == {"f": column}


WITH_UNDEF = ".model u\n.inputs p\n.outputs y\n.names p $undef y\n11 1\n.end\n"


@pytest.mark.parametrize("order", [1, -1])
def test_an_undef_stays_in_its_own_design(write, monkeypatch, order):
    plain = ".model n\n.inputs p\n.outputs z\n.names p z\n0 1\n.end\n"
    bounds = Mock(wraps=blif._bounds)  # walks an output's whole cone, which is slow
    monkeypatch.setattr(blif, "_bounds", bounds)
    path = write("two.blif", "".join([WITH_UNDEF, plain][::order]))
    assert columns(path) == {"u.y": "0-", "n.z": "10"}
    assert bounds.call_count == 1

    undriven = ".model n\n.inputs p\n.outputs $undef\n.end\n"
    with pytest.raises(linsep.InputError, match=r"the output '\$undef' is not defined"):
        linsep.read(write("bad.blif", "".join([WITH_UNDEF, undriven][::order])))


def test_a_long_chain_of_undefs_is_read(write):
    chain = "".join(f".subckt $mux A=w{k} B=$undef S=b Y=w{k + 1}\n" for k in range(99))
    assert columns(write("u.blif", f".inputs w0 b\n.outputs w99\n{chain}")) == {"w99": "0-1-"}
