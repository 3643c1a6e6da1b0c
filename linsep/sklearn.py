"""A scikit-learn classifier that says, with proof, whether it could fit its training data."""

import warnings
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import isqrt
from typing import Any, NamedTuple, Self

import numpy as np

from linsep.answers.reading import Reader
from linsep.errors import Undecided, missing_package
from linsep.model.answers import GT
from linsep.model.arrays import Array
from linsep.model.functions import Sample
from linsep.model.numbers import Number
from linsep.questions.margin.answer import MarginResult, margin_of
from linsep.questions.margin.search import least_score, root
from linsep.questions.multiclass.answer import MulticlassResult
from linsep.questions.multiclass.search import (
    Machine,
    ScaledClasses,
    decide_classes,
    fits,
    in_own_units,
)
from linsep.questions.multiclass.widest import widest_machine
from linsep.readers.datasets import origin_of, read_dataset
from linsep.readers.new_rows import rows_to_predict
from linsep.readers.options import LazyFunction, ReadOptions
from linsep.runtime.limits import dependable_ctrl_c, grace_period, time_limit
from linsep.solve.data.fewest_errors import good_unit

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(str(missing_package("scikit-learn", "linsep.sklearn"))) from error

__all__ = ["LinearSeparator"]

_FITTING_STEPS = 300  # of L-BFGS, where no machine fits and so the loss never reaches zero
_LARGEST_FLOAT = int(np.finfo(float).max)


class _FittedClassifier(NamedTuple):
    result: MarginResult | MulticlassResult
    coef: Array
    intercept: Array
    units: Machine | None = None  # the same exactly, times `divisor`
    divisor: Number = 1

    @classmethod
    def of(cls, result: MarginResult | MulticlassResult, units: Machine, divisor: Number) -> Self:
        largest = max(abs(v) for unit in units for v in (*unit.weights, unit.bias))
        if largest > divisor * _LARGEST_FLOAT:  # so the nearest rows have to score less than 1
            divisor = Fraction(largest, isqrt(_LARGEST_FLOAT))
        top, bottom = divisor.as_integer_ratio()
        numbers = np.array([[v * bottom / top for v in (*u.weights, u.bias)] for u in units])
        return cls(result, numbers[:, :-1].copy(), numbers[:, -1].copy(), units, divisor)


class LinearSeparator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The linear classifier of widest margin, or where none fits, the closest that was found.

    Parameters
    ----------
    timeout : float or None, default=None
        Seconds for `fit`. Without a verdict by then it raises `linsep.Undecided`. With a verdict
        it warns, and keeps the best classifier so far.
    tolerance : float or None, default=None
        How far values that are not integers may be off, as a share of their column's largest
        magnitude. By default that follows from their type, and `fit` raises a `ValueError` if only
        what looks like further rounding noise separates the classes. 0 takes the values exactly.

    Attributes
    ----------
    separable_ : bool
        Whether a linear classifier is right on all training rows. Either way it has been proved.
    result_ : MarginResult or MulticlassResult
        That proof, for two classes or for more. It holds the training data.
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        On separable data, scaled so that the nearest rows score ±1, or win by 1; or by less, where
        the inputs are so tiny that no float could hold such weights.
    intercept_ : ndarray of shape (1,) or (n_classes,)
    classes_ : ndarray of shape (n_classes,)
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features,), if X had names

    Examples
    --------
    >>> model = LinearSeparator().fit([[1.0], [2.0], [4.0]], ["low", "low", "high"])
    >>> model.separable_, model.coef_.tolist(), model.intercept_.tolist()
    (True, [[-1.0]], [3.0])
    """

    def __init__(self, timeout: float | None = None, tolerance: float | None = None) -> None:
        self.timeout = timeout
        self.tolerance = tolerance

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Decide whether the classes are separable, and find the classifier."""
        self.__dict__.pop("_model", None)  # so that a fit that fails leaves no earlier verdict
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("y has only one class, and a classifier needs two or more.")
        options = Reader.of({"tolerance": self.tolerance}).options
        names = getattr(self, "feature_names_in_", ())
        sample = _sample(X, codes, classes.tolist(), names, options)
        with time_limit(self.timeout), dependable_ctrl_c():
            if len(classes) == 2:
                model = _two_classes(sample)
            else:
                model = _many_classes(sample, tuple(map(str, classes)))
        self.classes_, self.coef_, self.intercept_ = classes, model.coef, model.intercept
        self._model = model
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    @property
    def result_(self) -> MarginResult | MulticlassResult:
        check_is_fitted(self)
        return self._model.result

    @property
    def separable_(self) -> bool:
        return self.result_.separable

    def decision_function(self, X: Any) -> Array:
        """`X @ coef_.T + intercept_`. Rows too close to call in floats are worked out exactly."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        scores: Array = X @ self.coef_.T + self.intercept_
        if self._model.units is not None and len(close := self._too_close(X, scores)):
            scores[close] = _exact_scores(self._model, self._model.units, X, close)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Array:
        """The class with the highest score; of two, the second where the score is above 0."""
        scores = self.decision_function(X)
        winners = scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)
        return np.asarray(self.classes_[winners])

    def _too_close(self, X: Any, scores: Array) -> Array:
        # A float may stand for the short decimal that it prints as, which is one more rounding.
        error = (X.shape[1] + 4) * np.finfo(float).eps
        error += np.finfo(X.dtype).eps if X.dtype.kind == "f" else 0
        sizes = abs(X.astype(float, copy=False)) @ np.abs(self.coef_).max(axis=0)
        if scores.shape[1] == 1:
            gaps = np.abs(scores[:, 0])
        else:
            gaps = np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0]
        return np.flatnonzero(gaps <= 2 * error * (sizes + np.abs(self.intercept_).max()))


def _sample(
    X: Any, codes: Array, classes: list[object], names: Any, options: ReadOptions
) -> Sample:
    """The labels go past the reader, to which some words are gaps or don't-cares."""
    dataset = read_dataset(X, codes, options)
    features, origin = dataset.features, origin_of(dataset, labels=classes)
    origin = replace(origin, notes=())
    if len(classes) == 2:
        origin = replace(origin, classes=(str(classes[0]), str(classes[1])))
    inputs = features.names
    if len(set(names)) == len(inputs):
        inputs = tuple(map(str, names))
        encoding = replace(features.encoding, named=True, labels=tuple(classes))
        origin = replace(origin, encoding=encoding)
    return replace(features, names=inputs).sample(tuple(codes.tolist()), "y", origin)


def _two_classes(sample: Sample) -> _FittedClassifier:
    result = margin_of(LazyFunction.of(sample), GT, None)
    if result.separable and result.found:
        if not result.finished:
            _warn_of_margin()
        with grace_period():
            divisor = least_score(sample, result.found.unit)
        return _FittedClassifier.of(result, Machine([result.found.unit]), divisor)
    with grace_period():
        unit = good_unit(sample, GT)
    length = Fraction(root(sum(weight * weight for weight in unit.weights) or 1))
    return _FittedClassifier.of(result, Machine([unit]), length)


def _many_classes(sample: Sample, classes: tuple[str, ...]) -> _FittedClassifier:
    result = MulticlassResult(sample, classes, *decide_classes(sample))
    with grace_period():
        rows = ScaledClasses(sample)
        if result.units is None:
            (fit,) = fits(rows, (_FITTING_STEPS,))
            return _FittedClassifier(result, *in_own_units(rows, fit.weights))
    machine, wider = result.units, None
    with suppress(Undecided):
        wider = widest_machine(rows)
    with grace_period():
        if wider is None:
            _warn_of_margin()
        else:
            machine, result = wider, replace(result, evidence=wider)
        return _FittedClassifier.of(result, machine, min(machine.leads(sample)))


def _warn_of_margin() -> None:
    message = "The classifier is right on every training row, but its margin may not be the widest."
    warnings.warn(message, ConvergenceWarning, stacklevel=4)


def _exact_scores(model: _FittedClassifier, units: Machine, X: Any, rows: Array) -> Array:
    """Rounded so that the winner stays ahead. What a float means depends on its whole column."""
    numerators, denominator = units.scores(rows_to_predict(model.result.function, X))
    exact = np.array(numerators, dtype=object).T[rows]
    scores: Array = (exact / Fraction(denominator * model.divisor)).astype(float)
    if len(units) > 1:
        winners = np.arange(len(rows)), exact.argmax(axis=1)
        scores[winners] = np.nextafter(scores[winners], np.inf)
    return scores
