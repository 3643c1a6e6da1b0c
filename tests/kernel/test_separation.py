"""The rule of `separation`."""

from itertools import product
from operator import mul

import pytest
from hypothesis import given, strategies as st
from sympy import Matrix, isprime

from linsep import kernel
from linsep.kernel.answers import RULES
from linsep.kernel.regression import Regression
from linsep.kernel.rules.separation import (
    RANK_PRIME,
    independent_vectors,
    is_positive_multiple,
    weighted_sum,
)
from linsep.kernel.values import no_limit
from tests.kernel.forging import (
    GONE,
    answer,
    assert_rejected,
    assert_too_large,
    changed,
    claims,
    forgeries,
    packed,
    sample,
    sparse,
    table,
)


def combination(rows, multipliers):
    return {"rows": rows, "multipliers": multipliers}


def separation(columns, labels, kind, rows, statuses, **keys):
    function = sample(columns, labels)
    coefficients = dict(zip(["b", *function["inputs"]], statuses.split(), strict=True))
    model = {"family": "binomial", "counts": [], "intercept": "b", "reference_levels": []}
    proof = {"direction": {}, "balance": combination([], []), "signs": {}}
    proof |= {key: [] for key in ("free", "spanning", "other_directions", "aliases")}
    stated = {"kind": kind, "rows": rows, "coefficients": coefficients}
    return answer("separation", function, **(model | stated | proof | keys))


def counts(*columns):
    return [{"name": "n", "values": values, "scale": 1} for values in columns]


OVERLAP = separation(
    [[0, 1, 2]],
    [1, 0, 1],
    "overlap",
    [],
    "finite finite",
    balance=combination([0, 1, 2], [1, -2, 1]),
)
QUASI = separation(
    [[0, 0, 1, 1], [0, 0, 2, 2]],
    [0, 1, 1, 1],
    "quasi-complete",
    [2, 3],
    "finite +inf aliased",
    direction={"x1": 1},
    balance=combination([0, 1], [-1, 1]),
    free=[{"x1": 1}],
    spanning=[2],
    signs={"x1": combination([2], [1])},
    aliases=[{"x1": -2, "x2": 1}],
)
COMPLETE = separation(
    [[-1, 1]],
    [0, 1],
    "complete",
    [0, 1],
    "either +inf",
    direction={"b": 1, "x1": 2},
    free=[{"b": 1}, {"x1": 1}],
    spanning=[0, 1],
    signs={"x1": combination([0, 1], [-1, 1])},
    other_directions=[{"b": -1, "x1": 1}],
)
WIDE = changed(
    COMPLETE,
    {
        **sample([[-1, 1], [3, 7]], [0, 1]),
        "coefficients.x2": "aliased",
    },
)
WIDE_GAP = changed(
    WIDE, {**sample([[-1, 1], [3, 7], [0, 1]], [0, 1]), "coefficients.x3": "aliased"}
)
POISSON = separation(
    [[0, 1]],
    [1, 0],
    "quasi-complete",
    [1],
    "finite -inf",
    family="poisson",
    counts=counts([4, 0]),
    direction={"x1": -1},
    balance=combination([0], [0]),
    free=[{"x1": 1}],
    spanning=[1],
    signs={"x1": combination([1], [-1])},
)
TRIALS = changed(
    POISSON,
    {
        **sample([[0, 1, 2]], [1, 0, 0]),
        "family": "binomial",
        "counts": counts([4, 0, 0], [1, 2, 0]),
    },
)

# Every value but 0 may be off by 2. The sum of the first two columns is 1 too high in one row.
RADII = {"denominator": 1, "caps": [2, 2, 2], "relative": [2, 2, 2]}
NEAR_ALIAS = changed(
    separation(
        [[0, 0, 100, 100], [0, 100, 0, 100], [0, 100, 100, 201]],
        [0, 1, 1, 0],
        "overlap",
        [],
        "finite finite finite aliased",
        balance=combination([0, 1, 2, 3], [-1, 1, 1, -1]),
        aliases=[{"x1": -1, "x2": -1, "x3": 1}],
        within_tolerance=True,
    ),
    {"function.tolerance": RADII},
)
# The first two rows overlap, but only by noise. The direction ties them.
NEAR_TIE = changed(
    separation(
        [[101, 100, 200, 300], [1, -1, 0, 0]],
        [0, 1, 1, 1],
        "quasi-complete",
        [2, 3],
        "-inf +inf aliased",
        direction={"b": -100, "x1": 1},
        balance=combination([0, 1], [-1, 1]),
        spanning=[0, 2],
        signs={"b": combination([2, 1], [1, -2]), "x1": combination([2, 1], [1, -1])},
        aliases=[{"x2": 1}],
        finite={},
        within_tolerance=True,
    ),
    {"function.tolerance": {"denominator": 1, "caps": [2, 2], "relative": [2, 2]}},
)
NEAR_FINITE = changed(
    separation(
        [[1, -1, 100]],
        [0, 1, 1],
        "quasi-complete",
        [2],
        "finite +inf",
        direction={"x1": 1},
        balance=combination([0, 1], [-1, 1]),
        spanning=[0, 2],
        signs={"x1": combination([2, 0], [1, -1])},
        finite={"b": combination([0], [1])},
        within_tolerance=True,
    ),
    {"function.tolerance": {"denominator": 1, "caps": [1]}},
)
LAST_CONSTANT = separation(
    [[0, 1, 0], [1, 0, 1], [1, 1, 1]],
    [0, 1, 1],
    "quasi-complete",
    [1],
    "none +inf aliased finite",
    intercept=None,
    constant="x3",
    direction={"x1": 1},
    balance=combination([0, 2], [-1, 1]),
    free=[{"x1": 1}],
    spanning=[1],
    signs={"x1": combination([1], [1])},
    aliases=[{"x1": 1, "x2": 1, "x3": -1}],
)
del LAST_CONSTANT["coefficients"]["b"]


def test_the_claims():
    model = (
        " (a binomial regression on 4 rows of data with its labels as the outcome, an added "
        "intercept and no reference levels; the stored values exactly)"
    )
    assert claims(QUASI) == [
        ("checked", f"kind: quasi-complete{model}"),
        ("checked", f"rows: these 2 are predicted perfectly, and no others{model}"),
        ("checked", f"coefficients: each of the 2 estimated and 1 aliased{model}"),
    ]


@pytest.mark.parametrize(
    ("genuine", "assumption"),
    [
        (POISSON, "a poisson regression on 2 rows of data with the counts 'n',"),
        (TRIALS, "the counts 'n' against 'n',"),
        (LAST_CONSTANT, "the constant 'x3' as its intercept"),
        (
            changed(QUASI, {"reference_levels": ["x2"], "coefficients.x2": GONE, "aliases": []}),
            "the reference levels ('x2')",
        ),
        (NEAR_ALIAS, "less the columns that are aliased within a tolerance of up to about 0.02 of"),
        (
            NEAR_FINITE,
            "within a tolerance of up to about 0.01 of each column's largest magnitude: each",
        ),
    ],
)
def test_each_claim_states_its_assumptions(genuine, assumption):
    assert [assumption in text for _, text in claims(genuine)] == [True] * 3


@forgeries(
    (QUASI, {"kind": "complete"}, "make the kind quasi-complete"),
    (OVERLAP, {"kind": "quasi-complete"}, "make the kind overlap"),
    (COMPLETE, {"kind": "quasi-complete"}, "make the kind complete"),
    (QUASI, {"rows": [2]}, "not those that the direction scores"),
    (QUASI, {"rows": [1, 2, 3]}, "not those that the direction scores"),
    (QUASI, {"function.labels.3": 0}, "against its outcome"),
    (COMPLETE, {"other_directions.0.b": -2}, "against its outcome"),
    (TRIALS, {"counts.0.values.1": 1, "function.labels.1": 1}, "against its outcome"),
    (
        COMPLETE,
        {"kind": "quasi-complete", "rows": [1], "direction.x1": 1},
        "a free vector scores an unlisted row",
    ),
    (OVERLAP, {"balance.multipliers.1": -3}, "does not add up to zero"),
    (OVERLAP, {"function.labels.1": 1}, "does not have its row's sign"),
    (OVERLAP, {"balance.multipliers": [0, 0, 0]}, "does not have its row's sign"),
    (OVERLAP, {"balance.multipliers": [1]}, "differ in number"),
    (OVERLAP, {"balance.rows.2": -1}, "names no observed row"),
    (OVERLAP, {"balance.rows.2": 3}, "names no observed row"),
    (TRIALS, {"balance": combination([2], [0])}, "names no observed row"),
    (OVERLAP, {"balance": combination([], [])}, "leaves more room"),
    (
        POISSON,
        {"kind": "overlap", "rows": [], "direction": {}, "free": [], "signs": {}}
        | {"coefficients.x1": "finite"},
        "leaves more room",
    ),
    (COMPLETE, {"free.0": {"x1": 2}}, "free vectors are not independent"),
    (QUASI, {"spanning": []}, "not shown to be independent"),
    (QUASI, {"coefficients.x1": "finite", "signs": {}}, "'x1' is not shown to be finite"),
    (QUASI, {"coefficients.x1": "either", "signs": {}}, "'x1' is not shown to run either way"),
    (QUASI, {"coefficients.x1": "-inf"}, "not shown to run to -inf"),
    (QUASI, {"signs": {}}, "not those of the infinite coefficients"),
    (
        COMPLETE,
        {"coefficients.b": "+inf", "signs.b": combination([1], [1])},
        "'b' is not shown to keep its sign",
    ),
    (COMPLETE, {"signs.x1.multipliers": [-1, 2]}, "'x1' is not shown to keep its sign"),
    (COMPLETE, {"signs.x1": combination([], [])}, "'x1' is not shown to keep its sign"),
    (QUASI, {"aliases.0.x1": -1}, "an alias scores a row"),
    (QUASI, {"coefficients.x1": "aliased", "coefficients.x2": "+inf"}, "does not end at a new"),
    (QUASI, {"function.columns.1.3": 5, "aliases": []}, "not shown to be aliased"),
    (WIDE, {"coefficients.x1": "aliased", "coefficients.x2": "+inf"}, "not shown to be aliased"),
    (QUASI, {"direction": {"x2": 1}}, "use an aliased column"),
    (QUASI, {"free.0": {"x2": 1}}, "use an aliased column"),
    (QUASI, {"aliases": [{}]}, "does not end at a new"),
    (QUASI, {"aliases": lambda old: old * 2}, "does not end at a new"),
    (OVERLAP, {"coefficients.x1": "either"}, "'x1' is not shown to run either way"),
    (
        OVERLAP,
        {"coefficients.x1": "+inf", "signs.x1": combination([], [])},
        r"'x1' is not shown to run to \+inf",
    ),
    (QUASI, {"direction": {"z": 1}}, "'z' is not a coefficient"),
    (QUASI, {"coefficients.z": "finite"}, "are not those of the model"),
    (QUASI, {"signs.b": combination([], [])}, "the signs are not those"),
    (OVERLAP, {"balance.multipliers": [1, -2, 1, 5]}, "rows and multipliers differ"),
    (QUASI, {"free.0.b": 1}, "a free vector scores an unlisted row"),
    (QUASI, {"free.0": {"x1": -1, "b": 1}}, "free vector scores an unlisted row"),
    (POISSON, {"counts.0.values": [4, 0, 0]}, "not have a value for each row"),
    (POISSON, {"counts.0.values.0": 0}, "not mark the positive counts"),
    (LAST_CONSTANT, {"function.columns.2.1": 2}, "is zero or varies"),
    (NEAR_FINITE, {"finite.z": combination([], [])}, "a finite coefficient lacks"),
    (WIDE_GAP, {"coefficients.x1": "aliased", "coefficients.x2": "finite"}, "shown to be aliased"),
    (QUASI, {"coefficients.x2": GONE}, "not those of the model"),
    (QUASI, {"coefficients.x1": "large"}, "is not one of finite"),
    (QUASI, {"reference_levels": ["z"]}, "a reference level is not an input"),
    (QUASI, {"intercept": "x1"}, "an input has the intercept's name"),
    (OVERLAP, table("01"), "needs rows of data"),
    (POISSON, {"counts": []}, "another number of count columns"),
    (POISSON, {"counts.0.values": [4]}, "does not have a value for each row"),
    (POISSON, {"counts.0.values.0": -4}, "a count is negative"),
    (POISSON, {"counts.0.values.1": 1}, "do not mark the positive counts"),
    (LAST_CONSTANT, {"constant": GONE}, "does not end at a new"),
    (LAST_CONSTANT, {"constant": "z"}, "the constant is not a coefficient"),
    (LAST_CONSTANT, {"constant": "x1"}, "the constant is zero or varies"),
    (NEAR_ALIAS, {"within_tolerance": GONE}, "an alias scores a row"),
    (NEAR_ALIAS, {"function.columns.2.3": 207}, "an alias scores a row"),
    (NEAR_ALIAS, {"function.columns.2.0": 3}, "an alias scores a row"),
    (NEAR_ALIAS, {"function.columns.0.3": 101}, "does not add up to zero"),
    (NEAR_TIE, {"within_tolerance": GONE}, "and does not say so"),
    (NEAR_TIE, {"finite": GONE}, "against its outcome"),
    (NEAR_TIE, {"function.columns.0.0": 103}, "against its outcome"),
    (NEAR_TIE, {"function.columns.0.2": 102}, "not those that the direction scores"),
    (NEAR_TIE, {"free": [{"x1": 1}]}, "free vectors prove nothing"),
    (NEAR_TIE, {"spanning": [0]}, "not shown to be independent"),
    (NEAR_TIE, {"balance": combination([], [])}, "lacks a row that is not listed"),
    (NEAR_TIE, {"balance.multipliers": [-100, 101]}, "the balance is clear of zero"),
    (NEAR_TIE, {"balance.multipliers": [1, -1]}, "does not have its row's sign"),
    (NEAR_TIE, {"signs.b.multipliers": [1, -3]}, "'b' does not leave it alone"),
    (NEAR_TIE, {"signs.x1.rows": [1, 0]}, "'x1' does not leave it alone"),
    (NEAR_TIE, {"signs.b.multipliers": [-1, 2]}, "does not have its row's sign"),
    (NEAR_FINITE, {"finite": {}}, "lacks its combination"),
    (NEAR_FINITE, {"finite.b.multipliers": [-1]}, "'b' has the wrong sign"),
    (
        NEAR_FINITE,
        {"coefficients.x1": "finite", "signs": {}, "finite.x1": combination([2, 0], [1, -1])},
        "'x1' rests on a listed row",
    ),
    (
        NEAR_TIE,
        {"function.columns.1": [0] * 4, "function.tolerance.relative": GONE},
        "a column of zeros has a tolerance",
    ),
)
def test_forgeries(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_weights_are_on_the_values_and_not_on_the_stored_integers():
    assert claims(changed(QUASI, {"function.scales.1": 4, "aliases.0": {"x1": -1, "x2": 2}}))


def test_a_row_with_no_trials_does_not_spoil_complete_separation():
    idle = sample([[-1, 1, 5]], [0, 1, 0]) | {"counts": counts([0, 1, 0], [1, 0, 0])}
    assert claims(COMPLETE | idle)[0][1].startswith("kind: complete")


def test_a_regression_describes_itself():
    assert kernel.describe(POISSON | {"intercept": None, "reference_levels": ["x1"]}).startswith(
        "a poisson regression on 2 rows of data with the counts 'n', no added intercept and the "
        "reference levels ('x1'), over"
    )


def test_no_rows_leave_every_column_aliased():
    empty = separation([[]], [], "overlap", [], "aliased aliased", counts=counts([], []))
    assert claims(empty)[0][1].startswith("kind: overlap")


@pytest.mark.parametrize("store", ["listed", "packed", "sparse"])
def test_every_store_gives_the_rows_and_scores_of_naive_arithmetic(store):
    columns = [[k % 3 - 1 for k in range(70)], [0] * 70, [0] * 70, [0] * 70]
    columns[1][5], columns[2][5], columns[2][9], columns[3][0] = -2, 3, 1, 256
    function = sample(columns, [0] * 70)
    if store == "packed":
        function = sample([*(packed(c, 1) for c in columns[:3]), packed(columns[3])], [0] * 70)
    if store == "sparse":
        function = sparse(columns, [0] * 70)
    stored = RULES["separation"].schema.read(OVERLAP | function, no_limit)
    model, rows = Regression(stored, no_limit), list(zip([1] * 70, *columns, strict=True))
    assert model.thin.keys() == {"listed": set(), "packed": {1, 2}, "sparse": {0, 1, 2, 3}}[store]
    assert model.rows([9, 0, 9], range(5)) == [entries(rows[k]) for k in (9, 0, 9)]
    for weights in product((0, 3), (0, -1), (0, 3), (0, 2, 5), (0, 1)):
        expected = entries([sum(map(mul, weights, x)) for x in rows])
        assert model.scores(entries(weights)) == expected
    assert model.input_scores({1: 1}) == {5: -2}


def test_a_thin_column_needs_room_only_for_its_own_rows(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_BITS", 64_000)
    function = sample([[1] * 70, packed([1] + [0] * 69, 1)], [0] * 70)
    model = Regression(RULES["separation"].schema.read(OVERLAP | function, no_limit), no_limit)
    assert model.scores({2: 1 << 6400}) == {0: 1 << 6400}


def entries(values):
    return {j: value for j, value in enumerate(values) if value}


def test_weights_too_long_for_a_float_keep_their_signs():
    assert claims(changed(QUASI, {"direction.x1": 10**400, "free.0.x1": 10**400}))


def test_sums_and_multiples_of_vectors():
    assert weighted_sum([(2, {0: 1, 1: 3}), (-3, {1: 2})], no_limit) == {0: 2}
    assert is_positive_multiple({0: 1, 1: -2}, {0: 3 * 10**400, 1: -6 * 10**400}, no_limit)
    assert is_positive_multiple({0: -1}, {0: -3}, no_limit)
    assert not is_positive_multiple({0: -1}, {0: 3}, no_limit)
    assert not is_positive_multiple({}, {}, no_limit)
    for other in ({0: 3, 1: -5}, {0: -3, 1: 6}, {0: 3}):
        assert not is_positive_multiple({0: 1, 1: -2}, other, no_limit)


def test_no_more_vectors_are_tried_than_are_enough():
    assert independent_vectors([{0: 1}, {1: 1}], 1, no_limit) == [0]
    assert independent_vectors([{}, {1: 1}], 1, no_limit) == [1]


def test_the_modulus_is_prime():
    assert isprime(RANK_PRIME)


@given(st.lists(st.lists(st.integers(-2, 2), min_size=4, max_size=4), min_size=1, max_size=6))
def test_independent_vectors_are_the_pivots(rows):
    vectors = [{j: value for j, value in enumerate(row) if value} for row in rows]
    assert independent_vectors(vectors, 4, no_limit) == list(Matrix(rows).T.rref()[1])


def test_one_long_number_is_not_copied_without_end(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_BITS", 64_000)
    long = 1 << 6400
    tall = separation([[1] * 20], [1] * 20, "complete", [], "finite finite", direction={"x1": long})
    scaled = changed(COMPLETE, {"function.scales.0": long, "free": [{"b": 1, "x1": 1}] * 20})
    wide = separation([[1]] * 20, [1], "overlap", [], "finite " * 21)
    for hostile in (tall, scaled, wide | {"balance": combination([0], [long])}):
        assert_too_large(hostile, "grow too long")
