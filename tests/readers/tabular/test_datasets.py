import pytest

import linsep
from linsep.answers.reading import Reader
from linsep.readers.datasets import origin_of, read_dataset
from linsep.readers.options import ReadOptions
from linsep.readers.source import only_output
from linsep.readers.tabular.classes import classes_of, label_values


def test_all_classes_share_one_set_of_columns(write):
    path = write("a.csv", "size,colour,kind\n1.5,red,plum\n7,blue,fig\n2,red,pear\n2,blue,plum\n")
    dataset = read_dataset(path, None, Reader().options)
    classes = classes_of(only_output(dataset.labels))
    assert (classes.labels, classes.of_row) == (("plum", "fig", "pear"), (0, 1, 2, 0))
    spans = [(source.levels, list(inputs)) for source, inputs in dataset.features.sources()]
    assert spans == [((), [0]), (("blue", "red"), [1, 2])]
    assert list(origin_of(dataset).lines) == [2, 3, 4, 5]


def test_counts_are_read_as_numbers_but_are_no_classes(write):
    path = write("a.csv", "x,n\n.5,0\n.7,31\n.2,170\n.9,8\n")
    dataset = read_dataset(path, None, ReadOptions(observations=True))
    assert list(label_values(dataset.labels[0]).codes) == [0, 31, 170, 8]
    with pytest.raises(linsep.InputError, match="look like measurements"):
        read_dataset(path, None, ReadOptions())


def test_a_boolean_function_gives_its_defined_rows(write):
    assert read_dataset("01-0", None, Reader().options).labels[0].cells == ["0", "1", "0"]
    path = write("a.txt", "a b | f g\n0 - | 0 1\n1 0 | 1 -\n")
    with pytest.raises(linsep.InputError, match="output='f' or output='g'"):
        read_dataset(path, None, Reader().options)
    assert read_dataset(path, None, ReadOptions(output="g")).labels[0].cells == ["1", "1"]
