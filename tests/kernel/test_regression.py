"""The inequalities that the checker builds for multinomial, ordinal and Cox regression."""

import random
from collections import Counter
from itertools import product

import pytest

from linsep import kernel
from linsep.kernel.answers import RULES
from linsep.kernel.regression import class_prefix, few_ones, inequalities
from linsep.kernel.values import no_limit
from tests.kernel.forging import GONE, answer, assert_rejected, changed, forgeries, sample


def separation(family, column, labels, **keys):
    model = {"family": family, "counts": [], "intercept": None, "reference_levels": []}
    proof = {"kind": "quasi-complete", "balance": combination([], []), "signs": {}}
    proof |= {key: [] for key in ("free", "spanning", "other_directions", "aliases")}
    return answer("separation", sample([column], labels), **(model | proof | keys))


def combination(rows, multipliers):
    return {"rows": rows, "multipliers": multipliers}


def numbers(*values):
    return {"name": "n", "values": list(values), "scale": 1}


# No row with x1 = 1 has the class c. The comparisons: a ≥ b, a ≥ c, b ≥ a, b ≥ c, c ≥ a, c ≥ b.
MULTINOMIAL = separation(
    "multinomial",
    [1, 1, 0],
    [0, 0, 0],
    outcome={"names": ["a", "b", "c"], "values": [0, 1, 2]},
    rows=[0, 1],
    coefficients={"b": {"x1": "finite"}, "c": {"x1": "-inf"}},
    direction={"b": {}, "c": {"x1": -1}},
    balance=combination([0, 2], [1, 1]),
    free=[{"c: x1": 1}],
    spanning=[1],
    signs={"c: x1": combination([1], [1])},
)
# Row 0 stays on its own cut point, and runs away from the other.
ORDINAL = separation(
    "ordinal",
    [0, 0, 1, 1],
    [0, 0, 0, 0],
    outcome={"names": ["a", "b", "c"], "values": [0, 1, 1, 2]},
    rows=[0, 1, 2, 3],
    coefficients={"x1": "+inf", "a/b": "finite", "b/c": "+inf"},
    direction={"x1": 1, "b/c": 1},
    balance=combination([0, 1, 4, 5], [1, 1, 1, 1]),
    free=[{"x1": 1, "b/c": 1}],
    spanning=[2],
    signs={"x1": combination([3], [1]), "b/c": combination([2], [1])},
)
# Only the last comparison is strict, and all three events lead to it.
COX = separation(
    "cox",
    [1, 1, 1, 0],
    [1, 1, 1, 0],
    time=numbers(1, 1, 2, 2),
    rows=[0, 1, 2],
    coefficients={"x1": "+inf"},
    direction={"x1": 1},
    free=[{"x1": 1}],
    spanning=[2],
    signs={"x1": combination([2], [1])},
)
# Each value may be off by 2, so they could all be 2.
NEARLY_CONSTANT = changed(
    separation(
        "cox",
        [0, 2, 4],
        [1, 1, 1],
        time=numbers(1, 2, 3),
        kind="overlap",
        rows=[],
        coefficients={"x1": "aliased"},
        direction={},
        aliases=[{"x1": 1}],
        within_tolerance=True,
    ),
    {"function.tolerance": {"denominator": 1, "caps": [2]}},
)
# The comparisons add up to the first row less the last, and only those two can move the sum.
NEAR_BALANCE = changed(
    NEARLY_CONSTANT,
    {
        "coefficients.x1": "finite",
        "aliases": [],
        "balance": combination([0, 1], [1, 1]),
        "spanning": [0],
        "function.columns": [[0, 9, 4]],
        "finite": {"x1": combination([1], [1])},
    },
)
# With no rows separated, no estimate can be infinite.
RUNS_ON_A_NEAR_ALIAS = {
    "coefficients.x1": "either",
    "aliases": [],
    "balance": combination([0, 1], [1, 1]),
    "spanning": [0],
    "finite": {},
    "other_directions": [{"x1": 1}, {"x1": -1}],
}
BINOMIAL = {"family": "binomial", "outcome": GONE}


@forgeries(
    (MULTINOMIAL, {"outcome": GONE}, "not that of a multinomial"),
    (MULTINOMIAL, {"strata": {"name": "s", "values": [0, 0, 0]}}, "outcome is not that of"),
    (MULTINOMIAL, {"counts": [numbers(0, 0, 0)]}, "another number of count columns"),
    (MULTINOMIAL, {"outcome.reference": 3}, "the reference is not a class"),
    (MULTINOMIAL, {"outcome.names": ["b", "b", "c"]}, "too few, or repeat"),
    (MULTINOMIAL, {"outcome.values": [0, 1, 2, 2]}, "not a class for each row"),
    (MULTINOMIAL, {"outcome.values": [0, 1, 1]}, "not those that the rows have"),
    (MULTINOMIAL, {"outcome.values": [0, 2, 1]}, "scores a row against its outcome"),
    (MULTINOMIAL, {"coefficients.b": "finite"}, "a coefficient has no class"),
    (MULTINOMIAL, {"rows": [1, 3]}, "not those that the direction scores"),
    (MULTINOMIAL, {"spanning": [-5]}, "it names no comparison"),
    (MULTINOMIAL, {"spanning": [6]}, "names no comparison"),
    (MULTINOMIAL, {"outcome.values": [0, 1]}, "is not a class for each row"),
    (MULTINOMIAL, {"outcome": {"names": ["a"], "values": [0, 0, 0]}}, "are too few"),
    (ORDINAL, {"outcome.values": [0, 1, 3, 2]}, "classes are not those that the rows have"),
    (COX, {"time": numbers(1, 1, 2, 2, 3)}, "a row lacks its time"),
    (COX, {"frequency": numbers(1, 1, 1, 1, 0)}, "is not a frequency for each row"),
    (MULTINOMIAL, {"kind": "complete"}, "make the kind quasi-complete"),
    (MULTINOMIAL, BINOMIAL, "this family has no classes"),
    (ORDINAL, {"rows": [1, 2]}, "the rows are not those"),
    (ORDINAL, {"direction": {"x1": 1}}, "against its outcome"),
    (ORDINAL, {"outcome.reference": 1}, "has no reference class"),
    (COX, {"rows": [2]}, "rows are not those that"),
    (COX, {"rows": [0, 2]}, "are not those that the direction"),
    (COX, {"time": numbers(1, 1, 2)}, "lacks its time or its stratum"),
    (COX, {"strata": {"name": "s", "values": [0, 0, 1, 1]}}, "rows are not those"),
    (COX, {"function.columns": [[2, 1, 1, 0]]}, "a row against its outcome"),
    (COX, {"strata": {"name": "s", "values": [0] * 5}}, "or its stratum"),
    (COX, {"time": numbers(1, 1, 2), "strata": {"name": "s", "values": [0] * 3}}, "its time"),
    (COX, {"frequency": numbers(1, 1, 1)}, "not a frequency for each row"),
    (COX, {"frequency": numbers(1, 1, 1, -1)}, "a frequency is negative"),
    (COX, {"frequency": numbers(1, 1, 1, 0)}, "the rows are not those that the"),
    (NEARLY_CONSTANT, {"function.columns": [[0, 3, 6]]}, "near ties add up"),
    (NEARLY_CONSTANT, {"function.columns": [[0, 0, 5]]}, "an alias scores a row"),
    (NEARLY_CONSTANT, RUNS_ON_A_NEAR_ALIAS, "a direction scores no row"),
    (
        NEAR_BALANCE,
        {"function.columns": [[4, 5, 0]], "other_directions": [{"x1": 1}]},
        "a direction scores an unlisted row",
    ),
    (NEAR_BALANCE, {"function.columns": [[0, 10, 5]]}, "the balance is clear of zero"),
)
def test_forgeries(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_the_claims_state_the_outcome():
    stratified = changed(COX, {"strata": {"name": "ward", "values": [0, 0, 0, 0]}})
    assert "against the reference 'a'" in kernel.check(MULTINOMIAL)[0].text
    assert "the rising levels ('a', 'b', 'c')" in kernel.check(ORDINAL)[0].text
    assert "the times 'n', the strata 'ward'" in kernel.check(stratified)[0].text


def test_the_claims_state_the_likelihood():
    assert "a cumulative link" in kernel.check(ORDINAL)[0].text
    assert "Breslow's or Efron's handling of ties" in kernel.check(COX)[0].text


def built(keys):
    return inequalities(RULES["separation"].schema.read(keys, no_limit), no_limit)


def random_regression(rng, family):
    """Six rows and two inputs. The first three rows are present, and have the three classes."""
    keys = separation(family, [], [], rows=[], coefficients={}, direction={})
    keys |= sample([rng.choices(range(-3, 4), k=6) for _ in range(2)], rng.choices([0, 1], k=6))
    if rng.random() < 0.5:
        keys["frequency"] = numbers(1, 1, 1, *rng.choices([0, 1, 2], k=3))
    if family == "cox":
        keys["time"] = numbers(*rng.choices(range(4), k=6))
        keys["strata"] = {"name": "s", "values": rng.choices(range(rng.randint(1, 2)), k=6)}
    elif family != "binomial":
        keys["outcome"] = {
            "names": ["a", "b", "c"],
            "values": [2, 0, 1, *rng.choices(range(3), k=3)],
        }
    if family in ("binomial", "multinomial"):
        keys["intercept"] = "one"
    return keys


def symbolic_rows(model, keys):
    """Each inequality, as terms: a column, a cell of the data (or None for 1), and a sign."""

    def cells(k, prefix="", sign=1):
        named = {"one": None, "x1": (0, k), "x2": (1, k)}
        return [
            (model.places[prefix + n], at, sign)
            for n, at in named.items()
            if prefix + n in model.places
        ]

    def cut(level, sign):
        return [(model.places[["a/b", "b/c"][level]], None, sign)]

    present = [
        k for k, times in enumerate(keys.get("frequency", numbers(*[1] * 6))["values"]) if times
    ]
    if keys["family"] == "binomial":
        return {k: cells(k) for k in present}
    if keys["family"] == "cox":
        rows = [cells(a) + cells(b, sign=-1) for a, b in zip(model.upper, model.lower, strict=True)]
        return dict(enumerate(rows))
    rows = []
    for k in present:
        y = keys["outcome"]["values"][k]
        if keys["family"] == "multinomial":
            rows += [
                cells(k, "abc"[y] + ": ") + cells(k, c + ": ", -1) for c in "abc" if c != "abc"[y]
            ]
        else:
            rows += [cells(k) + cut(y - 1, -1)] if y > 0 else []
            rows += [cut(y, 1) + cells(k, sign=-1)] if y < 2 else []
    return dict(enumerate(rows))


def value_and_clearness(keys, terms):
    """Of a sum of cells with factors. A cell that recurs moves alike wherever it stands."""
    factors, radii = Counter(), keys["function"]["tolerance"]
    for cell, factor in terms:
        factors[cell] += factor
    total, reach = factors.pop(None, 0), 0
    for (j, k), factor in factors.items():
        value, radius = keys["function"]["columns"][j][k], radii["caps"][j]
        if "relative" in radii:
            radius = min(radius, radii["relative"][j] * abs(value))
        total += factor * value
        reach += abs(factor) * radius
    return total, abs(total) * radii["denominator"] > reach


@pytest.mark.parametrize("family", ["binomial", "multinomial", "ordinal", "cox"])
def test_rows_scores_and_what_is_clear_agree_with_naive_arithmetic(family):
    rng = random.Random(0)
    for _ in range(100):
        keys = random_regression(rng, family)
        radii = {"denominator": 2, "caps": rng.choices(range(4), k=2)}
        relative = {"relative": rng.choices(range(3), k=2)}
        keys["function"]["tolerance"] = radii | rng.choice([{}, relative])
        model = built(keys)
        rows, columns = symbolic_rows(model, keys), range(len(model.names))
        assert model.observed_rows() == list(rows)
        assert not any(side for i, side in enumerate(model.sides) if i not in rows)
        w = rng.choices(range(-3, 4), k=len(columns))
        vector = {c: weight for c, weight in enumerate(w) if weight}
        sums = {
            i: value_and_clearness(keys, [(at, s * w[c]) for c, at, s in rows[i]]) for i in rows
        }
        assert model.scores(vector) == {i: total for i, (total, _) in sums.items() if total}
        assert model.clear_scores(vector) == {
            i: total for i, (total, clear) in sums.items() if clear
        }

        def added(terms, column, keys=keys, rows=rows):
            cells = [(at, m * s) for m, i in terms for c, at, s in rows[i] if c == column]
            return value_and_clearness(keys, cells)

        some = columns[rng.randrange(2) :]
        expected = [{c: v for c in some if (v := added([(1, i)], c)[0])} for i in rows]
        assert model.rows(list(rows), some) == expected
        for c in columns:
            parts = model.parts(c, rows)
            assert all(sum(part.get(i, 0) for part in parts) == added([(1, i)], c)[0] for i in rows)
        terms = [(rng.randint(-2, 2), i) for i in rng.choices(list(rows), k=min(3, len(rows)))]
        total = {c: v for c in columns if (v := added(terms, c)[0])}
        assert model.clear_part(total, terms) == {c: total[c] for c in total if added(terms, c)[1]}


def test_the_tree_of_a_cox_regression_says_what_all_its_risk_sets_do():
    rng, directions = random.Random(0), 0
    for _ in range(300):
        keys = random_regression(rng, "cox")
        times, strata = keys["time"]["values"], keys["strata"]["values"]
        x = keys["function"]["columns"][0] = [-((t + (rng.random() < 0.2)) // 2) for t in times]
        model, events = built(keys), keys["function"]["labels"]
        often = keys.get("frequency", numbers(*[1] * 6))["values"]
        at_risk = [
            (a, b)
            for a, b in product(range(6), repeat=2)
            if events[a] and often[a] > (a == b) and often[b]
            if strata[a] == strata[b] and times[a] <= times[b]
        ]
        scores = model.scores({0: 1})
        is_direction = all(model.sides[i] * score > 0 for i, score in scores.items())
        assert is_direction == all(x[a] >= x[b] for a, b in at_risk)
        assert (0 in model.sides) == any((b, a) in at_risk for a, b in at_risk)
        assert len(model.sides) == model.height
        if is_direction:
            directions += 1
            assert model.listed(sorted(scores)) == sorted({a for a, b in at_risk if x[a] > x[b]})
    assert 50 < directions < 290


@pytest.mark.parametrize(("last", "hold"), [(14, True), (15, False)])
def test_near_ties_must_hold_in_every_stratum(last, hold):
    keys = sample([[10, 10, 10, 12, last]], [1] * 5) | {"time": numbers(1, 2, 1, 2, 3)}
    keys["function"]["tolerance"] = {"denominator": 3, "caps": [6]}
    model = built(COX | keys | {"strata": {"name": "s", "values": [0, 0, 1, 1, 1]}})
    assert not model.clear_scores({0: 1})
    assert model.ties_hold({0: 1}, {}) == hold


def test_only_a_middle_level_separates_all_rows_of_an_ordinal_regression():
    model = built(ORDINAL)
    assert model.listed([0, 5]) == [0, 3]
    assert model.listed([0, 1]) == [0, 1, 2, 3]


def test_no_two_coefficients_of_different_classes_have_one_name():
    texts = ["a", "a: a", '"a: a"', '"a"', "a:", '"a', 'a": a']
    assert len({class_prefix(c) + name for c in texts for name in texts}) == len(texts) ** 2


def test_few_ones_are_found_just_where_nothing_else_is():
    for size, most in product(range(5), range(4)):
        for data in map(bytes, product((0, 1, 2, 255), repeat=size)):
            ones = [k for k, byte in enumerate(data) if byte]
            few = set(data) <= {0, 1} and len(ones) <= most
            assert few_ones(data, most) == (ones if few else None)


def test_a_frequency_keeps_the_side_of_a_row_that_is_present():
    keys = separation("binomial", [1, 2, 3], [1, 0, 1], rows=[], coefficients={}, direction={})
    assert built(keys | {"frequency": numbers(2, 1, 0)}).sides == [1, -1, 0]


def test_the_claims_give_the_tolerance_as_a_share():
    same = {"function.tolerance": {"denominator": 10, "caps": [20]}}
    assert "up to about 0.5 of" in kernel.check(changed(NEARLY_CONSTANT, same))[0].text
