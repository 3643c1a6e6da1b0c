from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import linsep
from tests.support import all_rows

WEATHER = "sky,heat,play\nsun,20.5,yes\nrain,21,no\nsun,30,yes\nrain,10,no\n"


@pytest.mark.parametrize("convention", ["ge", "gt"])
@pytest.mark.parametrize(
    ("question", "function", "options"),
    [
        ("check", "00010111", {}),
        ("train", "00010111", {"rate": "1/3"}),
        ("closest", "00010111", {}),
        ("design", "00010111", {"bounds": (-1, 1)}),
        ("network", "01101001", {}),
        ("network", "01101001", {"skip": True}),
    ],
)
def test_an_answer_predicts_its_own_function(question, function, options, convention):
    answer = getattr(linsep, question)(function, convention=convention, **options)
    assert answer.predict(all_rows(3)).tolist() == list(map(int, function))


@pytest.mark.parametrize("question", ["network", "degree"])
def test_what_is_not_separable_is_predicted_as_bipolar_and_as_data(question):
    rows = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    assert getattr(linsep, question)("xor", bipolar=True).predict(rows).tolist() == [-1, 1, 1, -1]
    points, labels = [[0.5], [1.5], [2.5]], ["a", "b", "a"]
    assert getattr(linsep, question)(points, labels).predict(points).tolist() == labels


def test_the_boundary_is_placed_exactly():
    result = linsep.check([[0], [1]], [0, 1])
    edge, hair = Fraction(-result.bias, result.weights[0]), Fraction(1, 10**40)
    assert result.predict([[edge - hair], [edge]]).tolist() == [0, 1]


@pytest.mark.parametrize("labels", [[False, True], [-1, 1], [7, 3], ["b", "a"], [0.5, 2.5]])
@pytest.mark.parametrize("holder", [np.array, csr_array, pd.DataFrame])
def test_labels_come_back_as_they_were_given_even_after_loading(labels, holder, write):
    points = holder(np.array([[0.0, 2.5], [1.5, 0.0]]))
    result = linsep.check(points, np.array(labels))
    for answer in (result, *linsep.load(write("a.json", result.to_json()))):
        predicted = answer.predict(points).tolist()
        assert (predicted, type(predicted[0])) == (labels, type(labels[0]))


def test_the_command_prints_a_label_for_each_row(cli, write):
    data, new = write("a.csv", WEATHER), write("new.csv", "heat,sky\n25,Rain\n25,sun\n")
    assert cli("check", data, "--predict", new).out == "no\nyes\n"
    assert cli("closest", data, "--predict", new, "--json").answers[0]["labels"] == ["no", "yes"]
    ran = cli("check", data, "--predict", write("odd.csv", "sky,heat\nsun,1\nfog,2\n"))
    assert (ran.status, "odd.csv:3" in ran.err, "'fog'" in ran.err) == (2, True, True)


def test_a_refutation_predicts_nothing():
    with pytest.raises(linsep.InputError, match="holds no unit to predict with"):
        linsep.check("xor").predict([[0, 1]])
