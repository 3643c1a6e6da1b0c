import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import LinearConstraint, minimize
from sklearn import datasets
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import linsep
from linsep.questions.multiclass import widest
from linsep.sklearn import LinearSeparator


def bundled(name):
    return getattr(datasets, f"load_{name}")(return_X_y=True)


@parametrize_with_checks([LinearSeparator()])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_matrix, pd.DataFrame])
@pytest.mark.parametrize(("name", "errors"), [("breast_cancer", 0), ("wine", 0), ("iris", 2)])
def test_its_views_agree(name, errors, form):
    x, y = bundled(name)
    model = pickle.loads(pickle.dumps(LinearSeparator().fit(form(x), y)))
    assert model.separable_ == model.result_.separable == (errors == 0)
    assert np.count_nonzero(model.predict(form(x)) != y) <= errors
    scores = (x @ model.coef_.T + model.intercept_).squeeze()
    assert model.decision_function(form(x)) == pytest.approx(scores, abs=1e-6)
    assert ((scores > 0 if scores.ndim == 1 else scores.argmax(1)) == model.predict(form(x))).all()
    assert (LinearSeparator().fit(form(x), y).coef_ == model.coef_).all()


def test_two_classes_get_the_hard_margin_of_svc():
    x, y = bundled("iris")
    model, peer = LinearSeparator().fit(x, y > 0), SVC(kernel="linear", C=1e9, tol=1e-9)
    peer.fit(x, y > 0)
    assert model.coef_ == pytest.approx(peer.coef_, abs=1e-4)
    assert model.intercept_ == pytest.approx(peer.intercept_, abs=1e-4)


@pytest.mark.parametrize("zeroed", range(4))
def test_many_classes_get_the_shortest_weights(zeroed, monkeypatch):
    for limit in ["_LISTED_CELLS", "_NARROW", "_DIRECT_CELLS"][:zeroed]:
        monkeypatch.setattr(widest, limit, 0)
    x, y = datasets.make_blobs(40, centers=4, random_state=11)
    one, points = np.eye(4), np.column_stack([x, np.ones(40)])
    leads = [np.kron(points[k], one[y[k]] - one[c]) for k in range(40) for c in {*y} - {y[k]}]
    best = minimize(
        lambda w: w[:8] @ w[:8], np.zeros(12), constraints=LinearConstraint(leads, 1), tol=1e-10
    )
    assert LinearSeparator().fit(x, y).coef_ == pytest.approx(best.x[:8].reshape(2, 4).T, abs=2e-3)


def test_long_noisy_data_is_fitted_as_well_as_by_the_unit_that_labelled_it():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(30_000, 3)).round(4)
    y = (x @ [1, -2, 0.5] > 1) ^ (np.arange(len(x)) < 300)
    assert (LinearSeparator().fit(x, y).predict(x) != y).sum() <= 305


def test_overlapping_classes_get_the_closest_unit():
    x, y = (part[50:] for part in bundled("iris"))
    model = LinearSeparator().fit(x, y)
    assert (model.separable_, model.score(x, y)) == (False, 0.99)
    assert model.result_.core


@pytest.mark.filterwarnings("ignore:The classifier is right")
@pytest.mark.parametrize("count", [2, 3])
def test_rows_that_floats_cannot_tell_apart(count):
    x, y = 2**60 + np.arange(count)[:, None], np.arange(count)
    model = LinearSeparator().fit(x, y)
    assert model.separable_
    assert (model.predict(x) == y).all()


def test_labels_and_names_stay_as_given():
    x = pd.DataFrame({"dose": [1.0, 2, 3, 4], "age": [0, 0, 0, 0]})
    y = ["NA", "?", "x", "X"]
    model = LinearSeparator().fit(x, y)
    assert model.predict(x).tolist() == model.result_.predict(x).tolist() == y
    assert model.result_.inputs == ("dose", "age")


def test_it_works_in_a_search():
    x, y = bundled("wine")
    pipeline = make_pipeline(StandardScaler(), LinearSeparator())
    assert cross_val_score(pipeline, x, y, cv=3).mean() > 0.9
    grid = {"standardscaler": [StandardScaler(), MinMaxScaler()], "linearseparator__timeout": [60]}
    assert GridSearchCV(pipeline, grid, cv=3).fit(x, y).best_estimator_[-1].separable_


@pytest.mark.parametrize("name", ["breast_cancer", "wine"])
def test_a_time_out_claims_nothing(name):
    model = LinearSeparator().fit(*bundled(name))
    with pytest.raises(linsep.Undecided, match="time limit"):
        model.set_params(timeout=1e-9).fit(*bundled(name))
    with pytest.raises(NotFittedError):
        _ = model.separable_


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="only one class"):
        LinearSeparator().fit([[1], [2]], [1, 1])


def test_without_scikit_learn_the_package_is_named():
    program = "import sys, linsep; sys.modules['sklearn'] = None; linsep.sklearn.LinearSeparator"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "pip install scikit-learn" in ran.stderr
