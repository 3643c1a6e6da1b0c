"""Files and objects as pandas, instruments and people really make them."""

import gzip
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import linsep
from tests.support import column_of

ROWS = np.array([[1.5, 0, 2], [2.5, 0, 3], [5, 1, 1], [7, 1, 1], [6, 1, 1.5]])


@pytest.mark.parametrize("order", [[1, 0, 2], [0, 1, 2], [0, 2, 1]])
def test_a_frame_that_pandas_numbered_goes_by_those_numbers(order):
    frame = pd.DataFrame(ROWS[:, order])
    result = linsep.check(frame, label=order.index(1))
    assert list(result.function.labels) == [0, 0, 1, 1, 1]
    assert result.predict(ROWS[:, [0, 2]]).tolist() == [0, 0, 1, 1, 1]
    assert result.predict(frame).tolist() == [0, 0, 1, 1, 1]


def test_the_header_of_two_numbered_columns_is_no_row(write):
    result = linsep.check(write("a.csv", pd.DataFrame(ROWS[:, :2]).to_csv(index=False)))
    assert (result.separable, result.function.row_count) == (True, 5)
    assert linsep.check(write("b.csv", "0,1\n1.5,0\n2.5,0\n")).function.row_count == 3


def test_columns_named_by_numbers_beside_a_class_have_a_header(write):
    text = "450.5,451,Class\n1.5,2,a\n2,1,b\n3,1,b\n1,1.5,a\n"
    result = linsep.check(write("a.csv", text))
    assert (result.inputs, result.function.row_count) == (("450.5", "451"), 4)


def test_a_dummy_column_is_not_taken_for_the_label(write):
    frame = pd.DataFrame(
        {"ill": [0, 1, 0, 1, 1, 0], "age": [3, 9, 7, 2, 5, 5], "port": [*"CQSCQS"]}
    )
    path = write("a.csv", pd.get_dummies(frame, drop_first=True).to_csv(index=False))
    with pytest.raises(linsep.InputError, match="looks like a level of a one-hot category"):
        linsep.check(path)
    assert linsep.check(path, label="ill").inputs == ("age", "port_Q", "port_S")
    assert linsep.check(path, label="port_S").inputs == ("ill", "age", "port_Q")


def test_a_product_of_subscripted_names_is_not_one_input():
    with pytest.raises(linsep.InputError, match="could be one input or a product"):
        linsep.check("x_1x_2 + x_3")
    assert linsep.check("f(x_1, x_2, x_3) = x_1x_2 + x_3", minimal=True).weights == (1, 1, 2)
    assert linsep.check("IN_1 + IN_2").inputs == ("IN_1", "IN_2")


@pytest.mark.parametrize(
    ("formula", "advice"), [("a != b", "For !=, write 'xor'"), ("a + b >= 2", "as atleast")]
)
def test_a_comparison_in_a_formula_gets_its_spelling(formula, advice):
    with pytest.raises(linsep.InputError, match=advice):
        linsep.check(formula)


@pytest.mark.parametrize(
    ("name", "advice"), [("a.csv.gz", "Unpack it first"), ("a.npy", "Save it as .csv")]
)
def test_a_binary_file_is_refused_as_what_it_is(write, name, advice):
    with pytest.raises(linsep.InputError, match=advice):
        linsep.check(write(name, gzip.compress(b"a,y\n1,0\n")))


def test_undecodable_bytes_get_one_line(write):
    command = [sys.executable, "-m", "linsep", "check", write("a.csv", bytes(range(256)))]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    (line,) = ran.stderr.splitlines()
    assert "is not text in UTF-8" in line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_an_empty_file_is_called_empty_in_any_encoding(write, caplog, encoding):
    with pytest.raises(linsep.InputError, match="is empty"):
        linsep.check(write("a.rule", "".encode(encoding)))
    assert not caplog.records


@pytest.mark.parametrize("space", ["\xa0", "\u2009", "\u202f", "\u3000"])
@pytest.mark.parametrize(
    "text", ["both = a and b\nboth or c", "atleast (50 %, a, b, 2 * c)", "[50 %; 1, 1, 2]"]
)
def test_a_pasted_space_is_a_space(write, text, space):
    pasted = text.replace(" ", space)
    for source in (pasted, write("a.rule", pasted.encode()), write("a.txt", pasted.encode())):
        (function,) = linsep.read(source)
        assert column_of(function) == "01010111"


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
@pytest.mark.parametrize("vote", ["[2000; 1_000, 700, 500]", "[2000; 1_500, 700, 500]"])
def test_a_weight_with_spaced_thousands_is_not_two_weights(vote, space):
    with pytest.raises(linsep.InputError, match="could be one weight or several"):
        linsep.check(vote.replace("_", space))


def test_a_stray_nul_byte_is_named(write):
    with pytest.raises(linsep.InputError, match="holds NUL bytes"):
        linsep.check(write("a.rule", b"a and\0 b\n"))


def test_a_name_in_place_of_y_points_to_label():
    with pytest.raises(linsep.InputError, match="say label='ill'"):
        linsep.check(pd.DataFrame({"age": [1, 2], "ill": [0, 1]}), "ill")


def test_a_line_that_gets_no_prediction_is_named(cli, write):
    ran = cli("check", "and", "--predict", write("new.csv", "0,1\n#1,0\n1,1\n"))
    assert ran.out == "0\n1\n"
    assert "Skipped 1 comment line: 2" in ran.err


def test_two_classes_never_merge_because_they_spell_one_number():
    points = [[0], [1], [2], [3]]
    with pytest.raises(linsep.InputError, match="which are the same number"):
        linsep.multiclass(points, ["1.1", "1.10", "1.1", "2"])
    assert linsep.check(points, [0, 0.0, Decimal("1.0"), 1]).separable


@pytest.mark.parametrize(
    "spelling",
    ["np.float64(0.{})", "[0.{}, 1]", "{}.5±0.1", "5'{}\"", "{} lb 4 oz", "Jan-2{}", "${}.5M"],
)
def test_measurements_that_stay_words_cannot_fake_a_separator(write, spelling):
    rows = {"v": [spelling.format(k) for k in (1, 2, 3)] * 3, "x": [1.5, 2.5, 3.5] * 3}
    faked = write("a.csv", pd.DataFrame(rows | {"y": [0, 1, 0] * 3}).to_csv(index=False))
    with pytest.raises(linsep.InputError, match="look like measurements"):
        linsep.check(faked)
    assert linsep.check(faked, categorical="v").separable
    honest = write("b.csv", pd.DataFrame(rows | {"y": [0, 1, 1] * 3}).to_csv(index=False))
    assert linsep.check(honest).separable


@pytest.mark.parametrize("first", ["1,2,3", "2019,2020,2021", "400,410,cultivar"])
def test_a_first_line_of_rising_numbers_is_not_guessed_to_be_a_row(write, first):
    one, two = "ab" if first[-1].isalpha() else "01"
    path = write("a.csv", f"{first}\n0.5,1.5,{one}\n1.5,2.5,{one}\n3.5,0.5,{two}\n4.5,1.5,{two}\n")
    with pytest.raises(linsep.InputError, match="rise as names of columns do"):
        linsep.check(path)
    assert linsep.check(path, header=True).function.row_count == 4
    assert linsep.read(path, header=False)[0].row_count == 5
