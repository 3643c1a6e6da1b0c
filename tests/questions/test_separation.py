"""`separation`, against published answers and against a linear program for each claim."""

import csv
import json
import pickle

import numpy as np
import pandas as pd
import patsy
import pytest
from scipy import sparse
from scipy.optimize import linprog

import linsep
from linsep import InputError
from linsep.errors import Ambiguous
from linsep.questions.separation.linear_algebra import Span
from linsep.questions.separation.near_ties import with_radii_for_ties

TRIAL = "dose,smoker,ill\n1,no,0\n2,no,1\n3,no,0\n4,no,1\n2,yes,1\n3,yes,1\n"


def by_linear_programs(design, successes, failures):
    """The separated rows and each column's status, from one program for each question."""
    observed = (successes > 0) | (failures > 0)
    kept = []
    for j in range(design.shape[1]):
        if np.linalg.matrix_rank(design[observed][:, [*kept, j]]) > len(kept):
            kept.append(j)
    x = design[:, kept]
    signed = np.vstack([x[successes > 0], -x[failures > 0]])

    def can_rise(cost):
        if not cost.any():
            return False
        return -linprog(-cost, -signed, np.zeros(len(signed)), bounds=(-1, 1)).fun > 1e-7

    sides = np.sign(successes) - np.sign(failures)
    rows = [k for k, side in enumerate(sides) if can_rise(side * x[k])]
    statuses = ["aliased"] * design.shape[1]
    for j, unit in zip(kept, np.eye(len(kept)), strict=True):
        ways = (can_rise(unit), can_rise(-unit)) if rows else (False, False)
        statuses[j] = [["finite", "-inf"], ["+inf", "either"]][int(ways[0])][int(ways[1])]
    return tuple(rows), statuses


def random_case(seed):
    random = np.random.default_rng(seed)
    height, width = random.integers(2, 13), random.integers(1, 6)
    if seed % 10 == 0:  # wide enough for many rows to be balanced at once
        height, width = 45, 15
    x = random.integers(-1, 3, (height, width)) * (random.random((height, width)) < random.random())
    counts = random.integers(0, 2, (height, 2)) * random.integers(1, 4, (height, 2))
    counts[:2] = [[1, 0], [0, 1]]
    return x, counts, bool(random.integers(4))


@pytest.mark.parametrize("outcome", ["labels", "counts", "poisson"])
def test_random_designs_agree_with_a_program_for_each_row_and_coefficient(outcome):
    kinds, seen = set(), set()
    for seed in range(60):
        x, counts, bias = random_case(seed)
        successes, failures = counts.T
        y, family = counts, "binomial"
        if outcome == "labels":
            y, failures = np.sign(successes), 1 - np.sign(successes)
        elif outcome == "poisson":
            y, failures, family = successes, np.ones(len(x), int), "poisson"
        found = linsep.separation(x, y, family=family, bias=bias)
        has_constant = ((x == x[0]).all(axis=0) & (x[0] != 0)).any()
        design = np.column_stack([np.ones(len(x)), x]) if bias and not has_constant else x
        expected = by_linear_programs(design, successes, failures)
        assert (found.rows, list(found.coefficients.values())) == expected, seed
        assert found.kind in str(found)
        assert found.kind in found.proof()
        kinds.add(found.kind)
        seen.update(expected[1])
    assert {"overlap", "quasi-complete"} <= kinds
    assert seen == {"finite", "+inf", "-inf", "either", "aliased"}


def test_endometrial(corpus):
    """As R's detectseparation finds."""
    path = corpus / "separation/endometrial.csv"
    found, frame = linsep.separation(path), pd.read_csv(path)
    assert found.kind == "quasi-complete"
    assert list(found.rows) == list(frame.index[frame.NV == 1])
    assert found.coefficients == dict.fromkeys(["intercept", "PI", "EH"], "finite") | {"NV": "+inf"}
    assert "All 13 rows with NV = 1 have HG = 1, so NV's coefficient runs to +∞." in str(found)
    assert "`linsep separation`" in str(linsep.check(path))
    doubled = linsep.separation(frame.assign(twice=2 * frame.NV), label="HG")
    assert doubled.coefficients == found.coefficients | {"twice": "aliased"}


def test_lizards(corpus):
    found = linsep.separation(corpus / "separation/lizards.csv", label=["grahami", "opalinus"])
    assert (found.kind, found.rows) == ("overlap", ())
    assert list(found.coefficients.values()) == ["finite"] * 6


def test_silvapulle(corpus):
    path = corpus / "separation/silvapulle1981.csv"
    found, frame = linsep.separation(path, label="y"), pd.read_csv(path)
    assert found.coefficients == {"intercept": "-inf", "ghqs": "+inf"}
    shared = frame.groupby("ghqs").y.transform("nunique") == 2
    assert (found.kind, list(found.rows)) == ("quasi-complete", list(frame.index[~shared]))


@pytest.mark.parametrize("number", ["01", "02", "05", "07", "09", "11", "13", "15", "17"])
def test_poisson_files_row_for_row(corpus, number):
    path = corpus / f"separation/poisson{number}.csv"
    rows = list(csv.DictReader(path.read_text().splitlines()))
    groups = [name for name in rows[0] if name.startswith("id")]
    found = linsep.separation(
        path, family="poisson", label="y", ignore="separated", categorical=groups
    )
    assert list(found.rows) == [k for k, row in enumerate(rows) if float(row["separated"])]


def test_a_coefficient_that_one_program_calls_finite():
    found = linsep.separation([(1, 0), (1, -1), (1, 1), (-1, 0), (2, 2)], [1, 0, 1, 1, 1])
    assert (found.kind, found.coefficients["x1"]) == ("complete", "either")


def test_the_last_digit_counts():
    y = [0, 1, 0, 1]
    assert linsep.separation([0, 1700000000, 1700000001, 1800000000], y).kind == "overlap"
    assert linsep.separation([0, 1700000000, 1700000000, 1800000000], y).rows == (0, 3)
    assert linsep.separation([0, 1700000001, 1700000000, 1800000000], y).kind == "complete"


def test_a_category_is_coded_against_its_first_level():
    groups, y = list("aabbcc"), [0, 1, 1, 1, 0, 1]
    found = linsep.separation(pd.DataFrame({"g": groups}), y)
    assert found.coefficients == {"intercept": "finite", "g=b": "+inf", "g=c": "finite"}
    assert "Both rows with g = b have y = 1, so g=b's coefficient runs to +∞." in str(found)
    stated = pd.DataFrame({"g": pd.Categorical(groups, list("bac"))})
    found = linsep.separation(stated, y)
    assert found.coefficients == {"intercept": "+inf", "g=a": "-inf", "g=c": "-inf"}
    assert "g = b have y = 1, and the other levels are measured against that one." in str(found)
    found = linsep.separation(pd.DataFrame({"g": groups}), y, bias=False)
    assert found.coefficients == {"g=a": "finite", "g=b": "+inf", "g=c": "finite"}


def test_numbers_as_a_category(cli, write):
    path = write("trial.csv", "site,y\n1,0\n1,1\n2,0\n2,0\n3,1\n3,0\n")
    assert cli("separation", path, "--json").answers[0]["kind"] == "overlap"
    (answer,) = cli("separation", path, "--json", "--categorical", "site").answers
    assert (answer["rows"], answer["coefficients"]["site=2"]) == ([2, 3], "-inf")


@pytest.mark.parametrize("first_level_is_pure", [False, True])
def test_many_levels(first_level_is_pure):
    random = np.random.default_rng(1)
    group = np.concatenate([np.arange(120).repeat(2), random.integers(0, 120, 500)])
    y = random.integers(0, 2, len(group))
    y[:2] = [1, 1] if first_level_is_pure else [0, 1]
    y[group == 0] |= first_level_is_pure
    frame = pd.DataFrame({"g": pd.Categorical(group), "z": random.normal(size=len(group))})
    found = linsep.separation(frame, y)
    pure = pd.Series(y).groupby(group).transform("nunique") == 1
    assert list(found.rows) == list(np.flatnonzero(pure))
    assert found.coefficients["z"] == "finite"
    assert found.coefficients["intercept"] == ("+inf" if first_level_is_pure else "finite")


def test_rows_outside_the_working_set_decide():
    random = np.random.default_rng(2)
    x = random.normal(size=(3000, 14))
    y = (x[:, 3] > 0.25).astype(int)
    found = linsep.separation(x, y)
    assert (found.kind, list(found.direction)) == ("complete", ["intercept", "x4"])
    y[x[:, 3].argmax()] = 0
    assert linsep.separation(x, y).kind == "overlap"
    rare = np.zeros(len(x))
    rare[np.flatnonzero(y)[:2]] = 1
    found = linsep.separation(sparse.csr_array(np.column_stack([x, rare])), y)
    assert (found.rows, found.direction) == (tuple(np.flatnonzero(rare)), {"x15": 1})


def test_more_columns_than_rows():
    x = np.random.default_rng(3).normal(size=(8, 300))
    found = linsep.separation(x, [0, 1] * 4)
    assert found.kind == "complete"
    assert list(found.coefficients.values()).index("aliased") == 8
    assert list(found.coefficients.values()).count("aliased") == 293


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (["no", "yes", "yes"], {}),
        ([1, 2, 2], {}),
        ([-1, 1, 1], {}),
        (["alive", "dead", "dead"], {}),
        (pd.Series(pd.Categorical(["well", "ill", "ill"], ["well", "ill"])), {}),
        ([1, 0, 0], {"positive": 0}),
        (["a", "b", "b"], {"positive": "b"}),
    ],
)
def test_the_positive_class_fixes_the_sign(y, options):
    assert linsep.separation([0, 1, 2], y, **options).coefficients["x1"] == "+inf"


def designs(frame):
    import formulaic
    import statsmodels.api as sm

    formula = "ill ~ dose + smoker"
    yield frame.ill, sm.add_constant(frame[["dose"]].assign(smoker=1.0 * (frame.smoker == "yes")))
    yield patsy.dmatrices(formula, frame)
    yield patsy.dmatrices(formula, frame, return_type="dataframe")
    for output in ("pandas", "numpy", "sparse"):
        yield formulaic.model_matrix(formula, frame, output=output)


def test_design_matrices_keep_their_names_and_their_constant(write):
    for y, x in designs(pd.read_csv(write("trial.csv", TRIAL))):
        found = linsep.separation(x, y)
        constant, *others = found.coefficients
        assert constant in ("const", "Intercept")
        assert {name[:4]: found.coefficients[name] for name in others} == {
            "dose": "finite",
            "smok": "+inf",
        }
        assert found.name == "ill"


def test_an_input_may_be_called_intercept():
    found = linsep.separation(pd.DataFrame({"intercept": [0, 1, 2]}), [0, 1, 0])
    assert list(found.coefficients) == ["(intercept)", "intercept"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x,y\n0,0\n0,1\n1,1\n1,1\n", (2, 3)),
        ("a,b,y\n1,1,1\n0,0,0\n0,1,0\n1,0,0\n", (0, 1, 2, 3)),
        ("a,b,c,y\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n", (0, 1, 2, 3)),
    ],
)
def test_a_table_of_bits_is_data(write, text, rows):
    assert linsep.separation(write("bits.csv", text)).rows == rows


def test_successes_are_named_first(write):
    path = write("counts.csv", "x,s,f\n0,1,2\n1,3,0\n")
    assert linsep.separation(path, label=["s", "f"]).coefficients["x"] == "+inf"
    assert linsep.separation(path, label=["f", "s"]).coefficients["x"] == "-inf"


def test_a_row_with_no_trials_counts_for_nothing():
    found = linsep.separation([0, 1, 2], [[0, 3], [2, 0], [0, 0]])
    assert (found.kind, found.rows) == ("complete", (0, 1))
    assert "Set aside 1 row with no trials." in str(found)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,n\n1,0\n5,-2\n3,1\n", "--family poisson", "3, column 'n': the count -2 is negative"),
        ("x,s,f\n1,0,-1\n5,2,1\n", "--label s --label f", "the count -1 is negative"),
        ("x,n\n1,few\n5,many\n3,few\n", "--family poisson", "'few' is not a count"),
        ("x,n\n1,0\n5,0\n", "--family poisson", "every count in column 'n' is 0"),
        ("x,y\n1,0\n5,1\n3,2\n", "", "has 3 classes ('0', '1', '2')"),
        ("x,y\n1,1\n5,1\n", "", "has one class alone"),
        ("x,y\n1,0\n,1\n3,1\n", "", "3, column 'x': the cell is empty"),
        ("a,y\n1,0\n0,?\n1,1\n", "", "3, column 'y': the cell is missing"),
        ("a,y\n1,0\n0,-\n1,1\n", "", "3, column 'y': the cell is missing"),
        ("x,s,f\n1,0,1\n5,2,1\n", "--label s --label f --family poisson", "takes one count"),
        ("x,n\n1,0\n5,2\n", "--family poisson --positive 2", "the outcome here is counts"),
        ("a,s,f\n0,0,1\n1,1,1\n", "--inputs a", "could be any of 's', 'f'"),
        (TRIAL, "--bipolar", "--bipolar and --notation are for units, not for a regression"),
    ],
)
def test_bad_input(cli, write, text, options, message):
    ran = cli("separation", write("bad.csv", text), *options.split())
    assert ran.status == 2
    assert message in ran.err


def test_bad_arguments():
    with pytest.raises(InputError, match=r"^bipolar= and notation= are for units"):
        linsep.separation([0, 1], [0, 1], notation="threshold")
    with pytest.raises(InputError, match="family= is 'binomial', 'poisson', "):
        linsep.separation([0, 1], [0, 1], family="gamma")
    with pytest.raises(InputError, match="its successes and failures"):
        linsep.separation([0, 1], [[0, 1, 1], [1, 0, 0]])
    counts = [[1, 0], [1, np.nan], [0, 1]]
    with pytest.raises(InputError, match="row 1, column 'failures': the cell is"):
        linsep.separation([0, 1, 2], counts)
    assert linsep.separation([0, 1, 2], counts, drop_incomplete=True).rows == (0, 1)


def test_a_time_out_is_no_verdict(cli, write):
    found = linsep.separation([0, 1], [0, 1], timeout=1e-9)
    assert (found.kind, found.finished) == ("unknown", False)
    with pytest.raises(linsep.Undecided, match="time limit"):
        _ = found.rows
    assert cli("separation", write("trial.csv", TRIAL), "--timeout", "1e-9").status == 3


def test_a_saved_answer_is_verified_and_loaded(cli, write):
    text = "g,s,f\na,1,2\nb,3,0\nc,1,1\n"
    path, labels = write("counts.csv", text), ["--label", "s", "--label", "f"]
    saved = write("answer.json", cli("separation", path, *labels, "--json").out)
    assert "checked: kind: quasi-complete" in cli("verify", saved, "--against", path, *labels).out
    other = write("other.csv", text.replace("3,0", "3,1"))
    assert cli("verify", saved, "--against", other, *labels).status == 1
    (loaded,) = linsep.load(saved)
    assert loaded == linsep.separation(path, label=["s", "f"]) == pickle.loads(pickle.dumps(loaded))
    assert json.loads(loaded.to_json()) == json.loads(saved.read_text())
    assert "The one row with g = b has f = 0, so g=b's coefficient runs to +∞." in str(loaded)


def test_write_ups_and_pictures(write):
    found = linsep.separation(write("trial.csv", TRIAL.replace("smoker", "<b>&")))
    assert "<b>&" not in found._repr_html_()
    assert "tikzpicture" in found.proof("latex")
    assert found.plot().axes[0].get_xlabel() == "<b>&"
    assert len(linsep.separation("xor").plot().axes) == 2


def standardised(design):
    varies = design.std(axis=0) > 1e-9
    design = design.copy()
    design[:, varies] -= design[:, varies].mean(axis=0)
    design[:, varies] /= design[:, varies].std(axis=0)
    return design


@pytest.mark.parametrize(
    "formula",
    ["C(a, {0}) + x", "C(a, {0}) * C(b, {0}) + x", "C(a, {0}) * x", "C(a, {0}) * k + C(b, {0})"],
)
@pytest.mark.parametrize("height", [25, 70])
def test_contrasts_and_standardising_change_no_row(formula, height):
    random = np.random.default_rng(height)
    frame = pd.DataFrame(random.integers(0, [5, 3, 6], (height, 3)), columns=list("abk"))
    frame["x"] = random.normal(1, 3, height)
    y = np.where(frame.a == 2, 1, random.integers(0, 2, height))
    rows, needed = None, set()
    for contrast in ("Treatment", "Sum", "Helmert", "Poly", "Diff"):
        coded = np.asarray(patsy.dmatrix(formula.format(contrast), frame))
        for design in (coded, standardised(coded)):
            found = linsep.separation(design, y)
            if rows is None:
                rows = found.rows
            assert found.rows == rows, contrast
            needed.add(found.within_tolerance)
        assert (rows, list(found.coefficients.values())) == by_linear_programs(design, y, 1 - y)
    assert set(rows) >= set(np.flatnonzero(frame.a == 2))
    assert needed == {False, True}


def test_a_tie_that_is_finer_than_floats():
    """The computed columns have far smaller weights than the exact ones beside them."""
    random = np.random.default_rng(8)
    group, x = np.arange(40) % 4, random.normal(size=40)
    y = np.where(group == 2, 1, random.integers(0, 2, 40))
    x[group == 2] = 1e-4 * x[group == 2] + 1e-3
    design = np.asarray(patsy.dmatrix("C(g, Helmert) * x", {"g": group, "x": x}))
    found = linsep.separation(design, y)
    assert found.rows == tuple(np.flatnonzero(group == 2))
    assert list(found.coefficients.values()) == by_linear_programs(design, y, 1 - y)[1]


def on_a_slanted_line(dtype=float):
    """Rows with a + b = 5 have both outcomes, and the others follow their side."""
    random = np.random.default_rng(22)
    x = random.integers(0, 6, (200, 2))
    y = np.where(x.sum(axis=1) == 5, random.integers(0, 2, 200), x.sum(axis=1) > 5)
    return standardised(x * 1.0).astype(dtype), y, tuple(np.flatnonzero(x.sum(axis=1) != 5))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
def test_standardising_breaks_no_tie(dtype, store):
    x, y, rows = on_a_slanted_line(dtype)
    found = linsep.separation(store(x), y)
    assert (found.rows, found.within_tolerance) == (rows, True)
    assert found.coefficients["x1"] == found.coefficients["x2"] == "+inf"
    exact = linsep.separation(store(x), y, tolerance=0)
    assert (exact.rows != rows, exact.within_tolerance) == (True, False)


def test_counts_tie_within_the_tolerance():
    x, y, rows = on_a_slanted_line()
    on_the_line = np.ones(len(y), int)
    on_the_line[list(rows)] = 0
    counts = np.column_stack([y | on_the_line, (1 - y) | on_the_line])
    assert linsep.separation(x, counts).rows == rows
    below = np.flatnonzero(on_the_line | (1 - y))
    found = linsep.separation(x[below], 3 * on_the_line[below], family="poisson")
    assert found.rows == tuple(np.flatnonzero(1 - on_the_line[below]))


def test_an_answer_within_the_tolerance_says_so_and_is_verified(cli, write):
    x, y, rows = on_a_slanted_line()
    path = write("scaled.csv", pd.DataFrame(x, columns=["a", "b"]).assign(y=y).to_csv(index=False))
    saved = write("answer.json", cli("separation", path, "--json").out)
    verified = cli("verify", saved, "--against", path)
    assert verified.status == 0
    assert "within a tolerance of up to about 1.42e-14" in verified.out
    (loaded,) = linsep.load(saved)
    assert (loaded.rows, loaded.within_tolerance) == (rows, True)
    assert loaded == linsep.separation(path)
    for text in str(loaded), loaded.proof():
        assert "A sum counts as 0 here if it is so within a tolerance" in " ".join(text.split())
    assert loaded.plot().axes
    exact = write("exact.json", cli("separation", path, "--json", "--tolerance", "0").out)
    assert cli("verify", exact, "--against", path).status == 0


@pytest.mark.parametrize("places", [1, 17])
def test_a_computed_sum_is_aliased(places):
    random = np.random.default_rng(4)
    x, y = random.normal(5, 1, size=(60, 2)).round(places), random.integers(0, 2, 60)
    assert not linsep.separation(x, y).within_tolerance
    summed = np.column_stack([x, x.sum(axis=1)])
    found = linsep.separation(summed, y)
    assert list(found.coefficients.values()) == ["finite"] * 3 + ["aliased"]
    assert "A column counts as aliased here if it is so within a tolerance" in str(found)
    assert linsep.separation(summed, y, tolerance=0).coefficients["x3"] != "aliased"


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_no_linear_layer_separates_xor(dtype):
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    random = np.random.default_rng(5)
    for _ in range(20):
        layer = (corners @ random.normal(size=(2, 5)) + random.normal(size=5)).astype(dtype)
        found = linsep.separation(layer, [0, 1, 1, 0])
        assert found.kind == "overlap"
        assert list(found.coefficients.values()) == ["finite"] * 3 + ["aliased"] * 3


def test_complete_separation_by_hidden_noise_is_a_question():
    random = np.random.default_rng(7)
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    layer = corners @ random.normal(size=(2, 8)) + random.normal(size=8)
    x, y = standardised(layer.astype(np.float32).astype(float)), [0, 1, 1, 0]
    with pytest.raises(Ambiguous, match="rounding noise") as asked:
        linsep.separation(x, y)
    kinds = [linsep.separation(x, y, **choice).kind for choice in asked.value.choices]
    assert kinds == ["overlap", "complete"]


def test_thin_margins_stay():
    random = np.random.default_rng(6)
    p = 10 ** random.uniform(-60, 0, 300)
    stamps = 1.7e9 + np.arange(300) / 1000 + random.random(300) / 10_000
    for column, y in (p, p < 1e-30), (stamps, np.arange(300) > 100):
        found = linsep.separation(column, y)
        assert (found.kind, found.within_tolerance) == ("complete", False)


def test_a_constant_column_is_the_intercept_wherever_it_stands():
    x, y = [[1, 0, 1], [0, 1, 1], [1, 0, 1], [0, 1, 1]], [0, 1, 1, 0]
    found = linsep.separation(x, y)
    assert list(found.coefficients.values()) == ["finite", "aliased", "finite"]
    assert linsep.separation([[1, 2, 1], [2, 5, 1]], [0, 1]).coefficients == {
        "x1": "+inf",
        "x2": "aliased",
        "x3": "-inf",
    }


def test_proportions_are_not_classes():
    dose = [1, 2, 3, 4]
    assert linsep.separation(dose, [0.2, 0.2, 0.7, 0.7]).kind == "overlap"
    found = linsep.separation(dose, [0, 0, 0.5, 1])
    assert found.rows == (0, 1, 3)
    assert "binomial regression of the proportion y." in str(found)
    assert "with x1 < 3 have y = 0" in str(found)
    assert linsep.separation(dose, [0.2, 0.2, 0.7, 0.7], positive=0.7).kind == "complete"
    assert linsep.separation(dose, [1.5, 1.5, 2.5, 2.5]).kind == "complete"


@pytest.mark.parametrize("outcomes", [(0, 1), (False, True), ("no", "yes")])
def test_the_recipe_for_statsmodels_gives_the_signs_of_its_fit(write, outcomes):
    import statsmodels.api as sm

    frame = pd.read_csv(write("trial.csv", TRIAL))
    frame["ill"] = [outcomes[y] for y in frame.ill]
    model = sm.GLM.from_formula("ill ~ dose + smoker", frame, family=sm.families.Binomial())
    found = linsep.separation(model.data.orig_exog, model.data.orig_endog)
    sign = "+" if model.fit().params["smoker[T.yes]"] > 0 else "-"
    assert found.coefficients["smoker[T.yes]"] == f"{sign}inf"


def test_too_many_columns_to_tell_the_aliased_ones(monkeypatch):
    monkeypatch.setattr("linsep.questions.separation.search.MAX_RANK", 10)
    x = sparse.csr_array(([1] * 8, (range(8), range(0, 800, 100))), shape=(8, 1000))
    with pytest.raises(InputError, match="1,001 coefficients for 8 rows"):
        linsep.separation(x, [0, 1] * 4)


def test_a_sparse_arff_stays_sparse(write):
    head = "".join(f"@attribute a{j} numeric\n" for j in range(600)) + "@attribute y {0,1}\n@data\n"
    rows = "".join(f"{{{k % 7} 2, 600 {k % 2}}}\n" for k in range(200))
    found = linsep.separation(write("wide.arff", head + rows), tolerance=0)
    assert "sparse" in json.loads(found.to_json())["function"]


def test_one_class_against_the_rest_in_the_users_terms():
    found = linsep.separation([0.5, 0.7, 2, 3], ["a", "a", "b", "c"], positive="a")
    assert "Both rows with x1 ≤ 0.7 have y = a, and both rows with x1 ≥ 2 have y ≠ a" in str(found)


def test_a_regression_needs_rows():
    with pytest.raises(linsep.InputError, match="defines no row"):
        linsep.separation("----")


def test_an_indicator_that_separates_completely_is_explained_once():
    report = str(linsep.separation([[0], [0], [1], [1]], [0, 0, 1, 1]))
    assert report.count("rows with x1 = 1 have y = 1") == 1


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64])
def test_tall_complete_separation_has_the_signs_of_a_program_for_each(dtype):
    """Floats screen the directions here, and the rows of one core fix the signs of many."""
    random = np.random.default_rng(3)
    x = (1000 * random.normal(size=(3000, 12))).astype(dtype)
    x[:, 0] = np.arange(3000) % 300 == 0
    y = (x @ np.r_[0, 0, random.choice([-1, 1], 10)] > 0).astype(int)
    result = linsep.separation(x, y)
    signed = np.column_stack([np.ones(3000), x / x.max(axis=0)]) * (2 * y - 1)[:, None]
    expected = []
    for unit in np.eye(13):
        up, down = (
            linprog(-sign * unit, -signed, np.zeros(3000), bounds=(-1, 1)).fun < -1e-7
            for sign in (1, -1)
        )
        expected.append("either" if up and down else "+inf" if up else "-inf")
    assert result.kind == "complete"
    assert list(result.coefficients.values()) == expected
    assert {"either", "+inf", "-inf"} == set(expected)


def test_a_row_that_floats_cannot_place_is_scored_exactly():
    x = np.random.default_rng(0).integers(-(2**61), 2**61, size=(10_000, 2))
    x[:4] = [[2**61, 2**61], [-(2**61), -(2**61)]] * 2
    y = (x[:, 0] > x[:, 1]).astype(int)
    y[:4] = 1, 1, 0, 0
    assert linsep.separation(x, y).kind == "quasi-complete"
    x[:2, 0] += 1
    assert linsep.separation(x, y).kind == "complete"


def test_a_span_has_the_one_late_row_that_adds_to_it():
    rows = [{0: 1, 1: 1, 2 + k % 50: 1} for k in range(500)]
    assert len(Span(rows).basis) == 50
    assert Span([*rows, {0: 1, 1: 2, 2: 1}]).basis[50:] == [500]


@pytest.mark.parametrize("low", [-1.0, 0.0, 1e-9])
def test_the_radii_for_ties_do_not_depend_on_the_height(low):
    x = np.random.default_rng(0).uniform(low, 1, size=(1000, 3)) ** 3
    short, tall = (
        with_radii_for_ties(linsep.read(np.tile(x, (k, 1)), np.arange(1000 * k) % 2)[0])
        for k in (1, 3)
    )
    assert short.tolerance.relative == tall.tolerance.relative
