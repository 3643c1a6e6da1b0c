import datetime
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import linsep
from linsep.readers.new_rows import given_labels, rows_to_predict

TRAINING = """id;colour;day;weight;ripe;kind
7;red;13/01/1970;1,5 kg;yes;plum
2;green;13/01/1970;2 kg;no;pear
9;red;14/01/1970;2 kg;no;plum
5;green;15/01/1970;3 kg;yes;pear
"""
ROW = (0, 1, 31, Fraction(5, 4), 1)


@pytest.fixture(params=["fresh", "saved"])
def fruit(request, write):
    result = linsep.check(write("fruit.csv", TRAINING))
    (saved,) = linsep.load(write("fruit.json", result.to_json()))
    return (result if request.param == "fresh" else saved).function


def rows(function, source):
    return [x for x, _ in rows_to_predict(function, source).rows()]


@pytest.mark.parametrize(
    "text",
    [
        "ripe;Weight;colour;day;extra\nYES;1,250 kg;Red;01/02/1970;z\n",
        "colour,day,weight,ripe\nred,1970-02-01,1.25,1\n",
        "red;01/02/1970;1,25 kg;true\n",
        "3;red;01/02/1970;1,25 kg;yes;?\n",
    ],
)
def test_a_file_is_read_with_the_training_encoding(fruit, write, text):
    assert rows(fruit, write("new.csv", text)) == [ROW]


def test_frames_and_lists_are_too(fruit):
    row = {"ripe": True, "weight": 1.25, "day": pd.Timestamp(1970, 2, 1), "colour": "red"}
    assert rows(fruit, pd.DataFrame([row])) == [ROW]
    assert rows(fruit, ["red", datetime.date(1970, 2, 1), 1.25, True]) == [ROW]
    assert given_labels(fruit) == ("pear", "plum")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "red,1970-02-01,1,no\nblue,1970-02-01,1,no\n",
            r"new\.csv:2, column 1: 'blue' is not a cat",
        ),
        ("red,1970-02-01,NaN,no\n", r"new\.csv:1, column 3: the cell is missing"),
        ("red,1970-02-01,1 g,no\n", "'1 g' is not in kg"),
        ("red,5,1,no\n", "'5' is not a date"),
        ("red,1970-02-01,1,maybe\n", "'maybe' is not a truth value"),
        ("red,1970-02-01,1\n", "has 3 columns, but there must be 4 inputs"),
        ("3,red,1970-02-01,1,no\n", "nothing shows whether the label"),
        ("color,day,weight,ripe\nred,1970-02-01,1,no\n", "no column named 'colour'. Did you mean"),
    ],
)
def test_rows_that_do_not_fit_are_errors(fruit, write, text, said):
    with pytest.raises(linsep.InputError, match=said):
        rows(fruit, write("new.csv", text))


def test_any_value_can_be_the_level_of_a_stated_category():
    frame = pd.DataFrame({"age": pd.cut([5, 40, 70], [0, 18, 65, 99])})
    (function,) = linsep.read(frame, [0, 1, 0])
    assert function.inputs == ("age=(0, 18]", "age=(18, 65]", "age=(65, 99]")
    assert rows(function, frame[1:2]) == [(0, 1, 0)]


def test_a_first_row_of_words_is_no_header(write):
    (function,) = linsep.read([["red", "big"], ["blue", "tiny"]], [0, 1])
    assert len(rows(function, write("new.csv", "red,big\nblue,tiny\nblue,tiny\n"))) == 3


@pytest.mark.parametrize("text", ["1.5\n-2\n", "dose\n1.5\n-2\n\n", "1.5,a\n-2,b\n"])
def test_one_input_needs_no_separator(write, text):
    (function,) = linsep.read(write("a.csv", "dose,y\n0.5,a\n3,b\n"))
    assert rows(function, write("new.txt", text)) == [(Fraction(3, 2),), (-2,)]


def test_matrices_dense_and_sparse(write):
    (function,) = linsep.read(np.array([[0.5, 1], [1.5, 0]]), [0, 1])
    new = np.array([[0.1, 0], [0, 2]])
    expected = [(Fraction(1, 10), 0), (0, 2)]
    assert rows(function, new) == rows(function, scipy.sparse.csr_array(new)) == expected
    assert rows(function, write("new.svm", "0 1:0.1\n0 2:2\n")) == expected
    with pytest.raises(linsep.InputError, match="X has 3 columns"):
        rows(function, np.ones((2, 3)))
    with pytest.raises(linsep.InputError, match="row 1"):
        rows(function, np.array([[0, 1], [np.nan, 1]]))
    with pytest.raises(linsep.InputError, match=r"new\.svm:2: the training data has no input 'x3'"):
        rows(function, write("new.svm", "0 1:0.1\n0 3:2\n"))


def test_a_boolean_function_takes_bits(write):
    (function,) = linsep.read("a and not b")
    assert rows(function, write("new.txt", "b a\nT F\n")) == [(0, 1)]
    assert rows(function, write("new.txt", "01\n10\n")) == [(0, 1), (1, 0)]
    assert given_labels(function) == (0, 1)
    with pytest.raises(linsep.InputError, match="row 1: the input 'b' is 2"):
        rows(function, [[0, 1], [1, 2]])


@pytest.mark.parametrize(
    "labels",
    [
        (False, True),
        (-1, 2**70),
        (0.0, 1.0),
        ("0", "1"),
        ("cat", "dog"),
        (Fraction(1, 3), Fraction(1, 2)),
        (datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)),
    ],
)
@pytest.mark.parametrize("holder", [list, np.array, pd.Series])
def test_labels_keep_their_types_in_a_saved_answer(labels, holder, write):
    result = linsep.check([[0.5], [1.5]], holder(labels))
    for function in (result.function, linsep.load(write("a.json", result.to_json()))[0].function):
        assert [(type(x), x) for x in given_labels(function)] == [(type(x), x) for x in labels]


def test_names_that_the_training_data_lacks_get_a_warning(write):
    result = linsep.check([[0.5, 9], [1.5, 9]], ["a", "b"])
    with pytest.warns(UserWarning, match="by position: 'width' as x1, 'height' as x2"):
        assert result.predict(write("new.csv", "width,height\n1.5,9\n")).tolist() == ["b"]


@pytest.mark.parametrize("text", ["1.5,9\n", "x2,x1\n9,1.5\n", ",0,1\n0,1.5,9\n"])
def test_no_warning_where_no_name_is_passed_over(write, text):
    (function,) = linsep.read([[0.5, 9], [1.5, 9]], ["a", "b"])
    assert rows_to_predict(function, write("new.csv", text)).origin.notes == ()


def test_columns_that_share_a_name_are_matched_where_they_stand(write):
    path = write("twice.csv", "a,a,y\n1,2,0\n2,5,1\n3,1,0\n")
    assert linsep.check(path).predict(path).tolist() == [0, 1, 0]
    with pytest.raises(linsep.InputError, match=r"no column named 'a \(1\)'"):
        linsep.check(path).predict(write("shifted.csv", "id,a,a\n7,1,2\n"))


def test_lines_behind_per_cent_signs_are_accounted_for(write):
    path = write("preface.csv", "% Doses\n% of 1990\na,y\n1,0\n5,1\n3,0\n")
    assert "Skipped lines 1 to 2, which are comments behind %." in linsep.check(path).notes
