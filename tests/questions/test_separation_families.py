"""`separation` for multinomial, ordinal and Cox regression."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import linsep
from linsep import InputError
from linsep.errors import Ambiguous
from tests.present.provers.running import changed, lean_accepts, lean_rejects

FAMILIES = ["multinomial", "ordinal", "cox"]


def every_comparison(family, x, y, time=None, strata=None):
    """Each inequality with the row that it speaks of, and the names of the columns."""
    names, count = [f"x{j + 1}" for j in range(x.shape[1])], y.max() + 1
    unit, rows = np.eye(count), range(len(x))
    if family == "cox":
        pairs = [(k, i) for k in rows for i in rows if y[k] and i != k and time[i] >= time[k]]
        return [(k, x[k] - x[i]) for k, i in pairs if strata[i] == strata[k]], names
    if family == "ordinal":
        found = [
            (k, np.append(unit[j, :-1], -x[k]) * (1 if y[k] <= j else -1))
            for k in rows
            for j in range(count - 1)
        ]
        return found, [f"{j}/{j + 1}" for j in range(count - 1)] + names
    found = [
        (k, np.kron((unit[y[k]] - unit[c])[1:], [1, *x[k]]))
        for k in rows
        for c in range(count)
        if c != y[k]
    ]
    return found, [(str(c), name) for c in range(1, count) for name in ["intercept", *names]]


def by_linear_programs(comparisons, names):
    matrix = np.array([row for _, row in comparisons], float)
    ranks = [0] + [np.linalg.matrix_rank(matrix[:, : j + 1]) for j in range(len(names))]
    kept = np.flatnonzero(np.diff(ranks))
    matrix, statuses = matrix[:, kept], dict.fromkeys(names, "aliased")

    def can_rise(vector):
        zeros = np.zeros(len(matrix))
        return vector.any() and linprog(-vector, -matrix, zeros, bounds=(-1, 1)).fun < -1e-7

    known = {row: can_rise(np.array(row)) for row in set(map(tuple, matrix))}
    strict = [known[tuple(row)] for row in matrix]
    for j, unit in zip(kept, np.eye(len(kept)), strict=True):
        signs = 2 * can_rise(unit) + can_rise(-unit)
        statuses[names[j]] = ["finite", "-inf", "+inf", "either"][signs]
    kind = "complete" if all(strict) else "quasi-complete" if any(strict) else "overlap"
    rows = sorted({k for (k, _), is_strict in zip(comparisons, strict, strict=True) if is_strict})
    return kind, tuple(rows), statuses


def flat(found):
    if found.family != "multinomial":
        return found.coefficients
    return {(c, n): s for c, own in found.coefficients.items() for n, s in own.items()}


def random_design(family, seed):
    """Small, with ties, and often with an aliased column or an outcome that follows the first."""
    random = np.random.default_rng(seed)
    height = random.integers(5, 11)
    x = random.integers(0, random.integers(2, 6), (height, random.integers(1, 3)))
    x[:2] = [[0], [1]]  # no column is constant
    if seed % 3 == 0:
        x = np.column_stack([x, x.sum(axis=1)])
    rank = (x[:, 0] + random.choice([0.1, 1, 5]) * random.normal(size=height)).argsort().argsort()
    if family != "cox":
        return x, rank * random.integers(2, 5) // height, {}
    events = (random.random(height) < 0.7) | (rank == 0)
    strata = random.integers(1 + seed % 2, size=height) * (rank > 1)
    return x, events.astype(int), {"time": rank // random.integers(1, 3), "strata": strata}


@pytest.mark.parametrize("family", FAMILIES)
def test_random_designs_agree_with_programs_over_every_comparison(family, tmp_path):
    kinds = set()
    for seed in range(40):
        x, y, more = random_design(family, seed)
        found = linsep.separation(x, y, family=family, **more)
        expected = by_linear_programs(*every_comparison(family, x, y, **more))
        assert (found.kind, found.rows, flat(found)) == expected, seed
        (tmp_path / "a.json").write_text(found.to_json())
        assert linsep.load(tmp_path / "a.json")[0].to_json() == found.to_json()
        assert found.kind in found.proof("markdown")
        kinds.add(found.kind)
    assert len(kinds) == 3


@pytest.mark.parametrize("family", FAMILIES)
def test_rounding_noise_changes_neither_kind_nor_rows(family):
    tolerant = 0
    for seed in range(40):
        x, y, more = random_design(family, seed)
        exact = linsep.separation(x, y, family=family, **more)
        mixed = x @ np.triu(np.random.default_rng(seed).uniform(1, 2, (x.shape[1],) * 2))
        found = linsep.separation((mixed - mixed.mean(0)) / mixed.std(0), y, family=family, **more)
        assert (found.kind, found.rows) == (exact.kind, exact.rows), seed
        assert found.kind in found.proof("markdown")
        tolerant += found.within_tolerance
    assert tolerant > 5


@pytest.mark.parametrize("family", FAMILIES)
def test_complete_separation_by_hidden_noise_asks_for_a_tolerance(family):
    random = np.random.default_rng(0)
    x = random.normal(size=(24, 2)) @ random.normal(size=(2, 40))
    x += 1e-9 * random.normal(size=x.shape)
    y, more = np.arange(24) % 3, {}
    if family == "cox":
        y, more = np.ones(24, int), {"time": np.arange(24)}
    with pytest.raises(Ambiguous, match="rounding noise"):
        linsep.separation(x, y, family=family, **more)
    assert linsep.separation(x, y, family=family, tolerance=0, **more).kind == "complete"


def test_a_multinomial_regression_finds_its_aliases_in_the_table_of_the_data(monkeypatch):
    monkeypatch.setattr("linsep.questions.separation.near_ties.MAX_CELLS", 1000)
    x = np.random.default_rng(0).normal(size=(200, 2))
    x = np.column_stack([x, x.sum(axis=1)])
    found = linsep.separation(x, np.arange(200) % 4, family="multinomial")
    assert [own["x3"] for own in found.coefficients.values()] == ["aliased"] * 3


def test_near_ties_do_not_add_up_along_the_times():
    """Each row ties with the next within the tolerance, and yet the column is far from constant."""
    x, more = np.linspace(0, 1, 300)[:, None], {"time": np.arange(300), "tolerance": 0.01}
    found = linsep.separation(x, [1] * 300, family="cox", **more)
    assert found.kind == "unknown" or found.coefficients["x1"] != "aliased"


def test_cox_comparisons_grow_with_the_rows():
    x = np.arange(20_000)[:, None] % 7
    found = linsep.separation(x, [1] * len(x), family="cox", time=np.arange(len(x)) // 3)
    assert (found.kind, found._diagnosis().cone.height) == ("overlap", len(x) - 1)


def test_a_row_on_its_own_cut_point_may_still_lose_a_far_level():
    found = linsep.separation([[0], [1], [1], [2], [3]], [0, 0, 1, 1, 2], family="ordinal")
    assert (found.kind, found.rows) == ("quasi-complete", (0, 1, 2, 3, 4))


GRADES = pd.DataFrame(
    {"x": [1, 2, 3, 4, 5, 6], "grade": ["low", "low", "mid", "mid", "high", "high"]}
)


def test_the_order_of_levels_is_never_the_alphabets():
    rising = ["low", "mid", "high"]
    for frame in GRADES, GRADES.astype({"grade": "category"}):
        with pytest.raises(InputError, match="nothing says their order"):
            linsep.separation(frame, family="ordinal")
    ordered = GRADES.astype({"grade": pd.CategoricalDtype(rising, ordered=True)})
    expected = {"x": "+inf", "low/mid": "+inf", "mid/high": "+inf"}
    assert linsep.separation(ordered, family="ordinal").coefficients == expected
    assert linsep.separation(GRADES, family="ordinal", order=rising).coefficients == expected
    falling = linsep.separation(GRADES, family="ordinal", order="high,mid,low")
    assert falling.coefficients["x"] == "-inf"


def test_the_reference_is_the_first_class_or_the_one_named():
    assert list(linsep.separation(GRADES, family="multinomial").coefficients) == ["low", "mid"]
    found = linsep.separation(GRADES, family="multinomial", reference="low")
    assert {c: own["x"] for c, own in found.coefficients.items()} == {"high": "+inf", "mid": "+inf"}
    assert "against the reference low" in str(found)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "ordinal", "order": "low,high"}, "'mid', which order= does not list"),
        ({"family": "ordinal", "order": "low,mid,low,high"}, "lists more than once"),
        ({"family": "multinomial", "reference": "lo"}, "no row of the reference class"),
        ({"family": "multinomial", "positive": "low"}, "takes them all"),
        ({"family": "multinomial", "order": "low,mid,high"}, "order= is for family='ordinal'"),
        ({"family": "cox"}, "time="),
        ({"family": "cox", "time": [1, 2, 3, 4, 5, 6]}, "marks an event with positive="),
        ({"family": "cox", "time": list("abcdef"), "positive": "low"}, "is not a time"),
    ],
)
def test_bad_outcomes(options, message):
    with pytest.raises(InputError, match=message):
        linsep.separation(GRADES, **options)


CELLS = pd.DataFrame(
    [(a, b, y, 2) for a in "pq" for b in "uv" for y in "ABC" if (a, b, y) != ("q", "u", "C")],
    columns=["a", "b", "y", "n"],
)


@pytest.mark.parametrize(
    ("options", "cause", "line"),
    [
        ({"family": "multinomial"}, "No row with a = q and b = u has y = C", "q u │ 2 2 0"),
        ({"positive": "C"}, "Both rows with a = q and b = u have y ≠ C", "q u │ 4 0"),
        (
            {"family": "cox", "positive": "C", "time": [1] * 11},
            "No row with a = q and b = u has an event",
            "q u │ 4 0",
        ),
    ],
)
def test_the_cause_is_an_empty_cell_of_the_cross_table(options, cause, line):
    found = linsep.separation("y ~ a * b", data=CELLS, frequency="n", **options)
    for text in str(found), found.proof("text"):
        assert cause in " ".join(text.split())
        assert line in " ".join(text.split())


def test_an_empty_cell_that_the_model_cannot_fit_is_no_cause():
    found = linsep.separation("y ~ a + b", data=CELLS, family="multinomial")
    assert found.kind == "overlap"
    assert "│" not in str(found)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_pictures(family, seed):
    x, y, more = random_design(family, seed)
    figure = linsep.separation(x, y, family=family, **more).plot()
    assert any(len(line.get_xdata()) for line in figure.axes[0].lines)


@pytest.mark.parametrize("options", [{"family": "ordinal"}, {"family": "cox", "time": [1, 2, 3]}])
def test_a_model_with_no_slope_has_a_picture(options):
    assert linsep.separation([["a"]] * 3, [1, 0, 1], **options).plot().axes


@pytest.mark.slow
def test_lean_proves_each_family_from_every_comparison(tmp_path):
    texts = []
    for family, seed in product(FAMILIES, (0, 1)):
        x, y, more = random_design(family, seed)
        texts.append(linsep.separation(x / 2, y, family=family, **more).proof("lean"))
    found = linsep.separation("y ~ a * b", data=CELLS, family="multinomial", reference="B")
    assert lean_accepts([*texts, found.proof("lean")], tmp_path)


@pytest.mark.slow
def test_lean_holds_an_event_against_everyone_at_risk(tmp_path):
    found = linsep.separation([[1], [1], [0]], [1, 1, 0], family="cox", time=[1, 2, 3])
    assert lean_rejects([changed(found.proof("lean"), "(0, [2])", "(0, [])")], tmp_path)


def test_many_classes_are_written_up_class_by_class_and_drawn_to_fit_a_slide():
    table = pd.DataFrame({"x": [0, 0, 0, 0, 1], "y": list("abcda")})
    found = linsep.separation(table, family="multinomial")
    text = " ".join(found.proof().split())
    assert "-x for b; -x for c; -x for d; and 0 for any other class" in text
    figure = found.plot()
    assert [axes.get_xlabel() for axes in figure.axes] == [f"score of {c}" for c in "bcd"]
    assert figure.get_figwidth() > figure.get_figheight()


def test_a_caption_does_not_deny_that_a_column_parts_one_level_from_the_rest():
    found = linsep.separation([0, 2, 3, 4, 5], [0, 1, 2, 1, 2], family="ordinal")
    assert found.kind == "overlap"
    assert "drives any fitted probability to 0" in found._diagnosis().picture().caption


@pytest.mark.parametrize("x", [[1, 0, 0], [2, 1, 0], [1, 0, 2], [1, 1, 1]])
@pytest.mark.parametrize("n", [[2, 1, 1], [1, 2, 1], [1, 1, 2], [2, 0, 0]])
def test_a_frequent_event_ties_with_itself_as_repeated_rows_do(x, n):
    table = pd.DataFrame({"e": [1, 1, 0], "x": x, "t": [1, 2, 3], "n": n})
    table.loc[3] = [0, 5, 0, 1]  # censored before any event
    options = {"family": "cox", "time": "t"}
    counted = linsep.separation("e ~ x", data=table, frequency="n", **options)
    repeated = linsep.separation("e ~ x", data=table.loc[table.index.repeat(table.n)], **options)
    assert (counted.kind, counted.coefficients) == (repeated.kind, repeated.coefficients)
    assert counted.kind in counted.proof("lean")


@pytest.mark.parametrize(
    ("events", "sentence"),
    [
        ([1, 0, 0, 0], "The one event comes to outrank someone at risk."),
        ([1, 1, 0, 0], "Both events come to outrank someone at risk."),
        ([1, 1, 1, 0], "All 3 events come to outrank someone at risk."),
        ([1, 0, 0, 1], "1 of the 2 events comes to outrank someone at risk"),
    ],
)
def test_few_events_are_counted_in_plain_words(events, sentence):
    found = linsep.separation([[4], [3], [2], [1]], events, family="cox", time=[1, 2, 3, 4])
    assert sentence in " ".join(str(found).split())
