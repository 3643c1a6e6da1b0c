"""ARFF, LIBSVM, Parquet and large CSV files."""

import random
from fractions import Fraction
from math import lcm

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from sklearn.datasets import dump_svmlight_file

import linsep
from linsep.answers.reading import Reader
from linsep.model.functions import SparseColumns
from linsep.readers.tabular.columns import Column, Places
from linsep.readers.tabular.decimals import over_one_denominator
from linsep.readers.tabular.large import large_layout

HEADER = """% A comment
@RELATION kiln
@attribute 'top heat' REAL
@attribute shelf {3, 1, 'NA', unused}
@attribute fired date "dd.MM.yyyy"
@attribute good {no,yes}
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "0.5,1,02.01.1970,yes % first\n0, 3, '04.01.1970', no, {2}\n2 NA 02.01.1970 no\n",
        "{0 0.5, 1 1, 2 02.01.1970, 3 yes}\n{2 '04.01.1970'}\n{0 2, 1 'NA', 2 02.01.1970}\n",
    ],
)
def test_arff_is_read_by_its_declared_types(write, rows):
    (function,) = linsep.read(write("a.arff", HEADER + rows), keep="shelf")
    assert function.inputs == ("top heat", "shelf=3", "shelf=1", "shelf=NA", "fired")
    assert list(function.rows()) == [
        ((Fraction(1, 2), 0, 1, 0, 1), 1),
        ((0, 1, 0, 0, 3), 0),
        ((2, 0, 0, 1, 1), 0),
    ]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("1,1,yes", "has 3 values"),
        ("1,2,02.01.1970,yes", "'2' is not among"),
        ("one,1,02.01.1970,yes", "'one' is not a number"),
        ("1,1,1970,yes", "not a date"),
        ("1,'1,02.01.1970,yes", "quotation mark"),
        ("1,,02.01.1970,yes", "value is empty"),
        ("?,1,02.01.1970,yes", "ignore="),
        ("{0 1, 9 1}", "from 0 to 3"),
        ("{0 1, 0 2}", "given once"),
        ("{0 1, 1}", "sparse ARFF row"),
    ],
)
def test_a_malformed_arff_row_is_named(write, row, said):
    with pytest.raises(linsep.InputError, match=rf"a\.arff:9\b(?s:.*){said}"):
        linsep.read(write("a.arff", f"{HEADER}0,3,04.01.1970,no\n{row}\n"))


@pytest.mark.parametrize(
    "row", ["?,1,02.01.1970,yes", "1,?,02.01.1970,yes", "1,1,?,yes", "1,1,02.01.1970,?"]
)
def test_a_question_mark_in_arff_is_called_missing(write, row):
    with pytest.raises(linsep.InputError, match=r"a\.arff:9, .*the cell is missing \('\?'\)"):
        linsep.read(write("a.arff", f"{HEADER}0,3,04.01.1970,no\n{row}\n"))


def test_wide_sparse_arff_stays_sparse(write):
    words = "".join(f"@attribute w{j} numeric\n" for j in range(2000))
    rows = "".join(f"{{0 {'ab'[k % 2]}, {k + 1} 0.5}}\n" for k in range(60))
    path = write("a.arff", f"@relation text\n@attribute kind {{a,b}}\n{words}@data\n{rows}")
    with pytest.raises(linsep.InputError, match=r"(?s)label='1'.*label='2001'"):
        linsep.read(path)
    (function,) = linsep.read(path, label="kind")
    assert isinstance(function.columns, SparseColumns)
    assert (function.row(3)[3], function.inputs[3], function.labels[3]) == (0.5, "w3", 1)


@pytest.mark.parametrize("zero_based", [True, False])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, zero_based):
    x = np.array([[0.25, 0, 3], [0, 0, 0], [0, -1e-30, 0.5]])
    dump_svmlight_file(x, [1, -1, 1], str(tmp_path / "a.txt"), zero_based=zero_based, comment="x")
    (function,) = linsep.read(tmp_path / "a.txt")
    assert isinstance(function.columns, SparseColumns)
    assert function.inputs[0] == ("x0" if zero_based else "x1")
    assert [[float(value) for value in row] for row, _ in function.rows()] == x.tolist()
    assert tuple(function.labels) == (1, 0, 1)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("1 2:1 3", "'3' is not index:value"),
        ("1 qid:x 3:1", "'qid:x' is not index:value"),
        ("1 2:nan", "'nan' is not a number"),
        ("2:1 3:1", "label is missing"),
        ("1 2:1 2:3", "index 2 is given twice"),
    ],
)
def test_a_malformed_libsvm_line_is_named(write, line, said):
    with pytest.raises(linsep.InputError, match=rf"a\.svm:3\b.*{said}"):
        linsep.read(write("a.svm", f"# two rows\n-1 1:1\n{line}\n"))


def test_a_vast_libsvm_index_is_refused(write):
    with pytest.raises(linsep.InputError, match="columns, the limit"):
        linsep.read(write("a.svm", "1 99999999999:1\n0 1:1\n"))


def test_parquet_keeps_its_types_and_leaves_the_index_out(tmp_path, write):
    frame = pd.DataFrame(
        {
            "size": [0.5, 1.5, 0.5],
            "shelf": pd.Categorical(["b", "b", "a"]),
            "y": [True, False, True],
        },
        index=["p", "q", "r"],
    )
    frame.to_parquet(tmp_path / "a.parquet")
    result = linsep.check(tmp_path / "a.parquet")
    assert (result.name, result.inputs) == ("y", ("size", "shelf=a", "shelf=b"))
    with pytest.raises(linsep.InputError, match="cannot be read as Parquet"):
        linsep.check(write("b.parquet", (tmp_path / "a.parquet").read_bytes()[:-20]))


NUMBERS = st.from_regex(
    r"[+-]?([0-9]{1,22}\.?[0-9]{0,22}|\.[0-9]{1,22})([eE][+-]?[0-9]{1,2})?", fullmatch=True
)


@given(st.lists(NUMBERS, min_size=1, max_size=5))
def test_written_numbers_are_exact_over_their_least_denominator(cells):
    numerators, scale = over_one_denominator(Column(1, "x", cells, Places("a", range(len(cells)))))
    assert [Fraction(top, scale) for top in numerators] == list(map(Fraction, cells))
    assert scale == lcm(*(Fraction(cell).denominator for cell in cells))


def large_lines(separator):
    rng = random.Random(0)
    colours = ["red", '"blue"', "grün"]
    rows = [
        [
            k,
            f"{rng.gauss(0, 9):.4f}",
            rng.random(),
            k % 256,
            f"{k / 7:.2e}",
            rng.choice(colours),
            k % 2,
        ]
        for k in range(900)
    ]
    return [separator.join(map(str, row)) for row in [["id", *"uvwzcy"], *rows]]


def outcome(path):
    try:
        (function,) = linsep.read(path, drop_incomplete=True)
    except linsep.InputError as error:
        return str(error)
    return function, function.origin.notes, list(function.origin.lines), function.origin.encoding


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize(
    ("last", "quick"),
    [
        ("900,1,1,1,1,red,1", True),
        ("900,0.12345678901234567891,1,1,1,red,1", True),
        ("900,1e30,1,-7,1e-20,red,1", True),
        ("900,NaN,1,1,1,red,1", True),
        ("900,1,1,?,1,red,1", True),
        ("900,3.O,1,1,1,red,1", True),
        ("900,inf,1,1,1,red,1", True),
        ("900,1,1,1,1e-400,red,1", False),
        ("900,1,1,1,1,red,1,1", False),
        ("# 900,1,1,1,1,red,1", False),
        ("Total,,,,,,", False),
    ],
)
def test_the_quick_way_reads_what_the_general_way_does(write, monkeypatch, separator, last, quick):
    monkeypatch.setattr("linsep.readers.tabular.large._CHUNK_CHARACTERS", 9000)
    text = "\n".join([*large_lines(separator), last.replace(",", separator)]) + "\n"
    assert (large_layout(text, "a", Reader().options) is not None) == quick
    path = write("a.csv", text)
    found = outcome(path)
    monkeypatch.setattr("linsep.readers.tabular.table.large_layout", lambda *_: None)
    assert found == outcome(path)
