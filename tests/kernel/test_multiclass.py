from tests.kernel.forging import (
    GONE,
    answer,
    assert_rejected,
    claims,
    forgeries,
    sample,
    table,
    unit,
)


def beats(row, y, rival, multiplier):
    return {"row": row, "y": y, "rival": rival, "multiplier": multiplier, "line": row + 1}


# 0.5, 1 and 1.5, so that the units' scores have different denominators.
LINE = answer(
    "multiclass",
    sample([[1, 2, 3]], [0, 1, 2], scales=[2]),
    classes=["low", "middle", "high"],
    verdict="separable",
    units=[unit([-4], 4), unit([0], 1), unit([4], -4)],
)
# Three segments, of which every two can be separated.
PINWHEEL = answer(
    "multiclass",
    sample([[1, 12, 3, -8, 0, 0], [0, 0, 1, 12, 3, -8]], [0, 0, 1, 1, 2, 2]),
    classes=["a", "b", "c"],
    verdict="not-separable",
    core=[
        beats(0, 0, 2, 1320),
        beats(1, 0, 1, 121),
        beats(2, 1, 0, 924),
        beats(3, 1, 2, 165),
        beats(4, 2, 0, 292),
        beats(4, 2, 1, 968),
        beats(5, 2, 0, 225),
    ],
)


@forgeries(
    (LINE, {"units.1.bias": 2}, "another class scores as high"),
    (LINE, {"units.2.bias": -2}, "another class scores as high"),
    (LINE, {"units.2": GONE}, "not one unit for each class"),
    (LINE, {"units": lambda units: [*units, unit([0], -9)]}, "is not one unit for each class"),
    (LINE, {"classes": ["low", "middle"], "units.2": GONE}, "labels are not the classes"),
    (PINWHEEL, {"core.0.y": 1}, "at that position is of another class"),
    (LINE, {"units.0.weights": [-4, 0]}, "a unit has 2 weights"),
    (LINE, {"units.0.bias": "7/2"}, "a fraction stands where an integer is needed"),
    (LINE, {"units": GONE}, "units go with the verdict separable"),
    (PINWHEEL, {"units": []}, "units go with the verdict separable"),
    (LINE, {"core": []}, "a core goes with not-separable"),
    (PINWHEEL, {"core": GONE}, "a core goes with not-separable"),
    (LINE, {"classes.2": "low"}, "two classes have the same name"),
    (PINWHEEL, {"inputs.1": "x1"}, "two inputs have the same name"),
    (LINE, {"classes": ["low"], "function.labels": [0, 0, 0]}, "fewer than two classes"),
    (LINE, {"function.labels.2": 3}, "the labels are not the classes"),
    (LINE, {"function.labels.2": 1}, "the labels are not the classes"),
    (LINE, {"function.columns.0": [1, 2]}, "does not have a value for each label"),
    (LINE, {"function": table("01")["function"]}, "the kind 'table' is unknown"),
    (PINWHEEL, {"core": []}, "the core is empty"),
    (PINWHEEL, {"core.0.row": 6}, "past the end of the data"),
    (PINWHEEL, {"function.labels.0": 1}, "is of another class"),
    (PINWHEEL, {"core": [beats(0, 0, 0, 1)]}, "a rival is not one of the other classes"),
    (PINWHEEL, {"core.0.rival": 3}, "a rival is not one of the other classes"),
    (PINWHEEL, {"core": [beats(0, 0, 1, 0)]}, "a number is not positive"),
    (PINWHEEL, {"core.0.multiplier": 1321}, "does not balance in count"),
    (PINWHEEL, {"function.columns.1.5": -7}, "does not balance in an input"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_each_claim_names_what_was_checked():
    assert claims(LINE) == [
        ("checked", "separable: on every row its own class's unit scores highest")
    ]
    assert claims(PINWHEEL) == [
        ("checked", "not separable: the comparisons of the core balance for every class")
    ]


def test_two_classes_and_scores_too_close_for_a_float():
    units = [unit([0], 10**30 + 1), unit([2], 10**30)]
    assert claims(LINE | sample([[0, 1]], [0, 1]) | {"classes": ["a", "b"], "units": units})
