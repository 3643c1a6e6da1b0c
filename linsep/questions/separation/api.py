"""`linsep.separation`."""

from dataclasses import replace
from typing import Any, Unpack

from linsep.errors import InputError, Undecided, one_of, switch
from linsep.questions.arguments import CHECK_SECONDS
from linsep.questions.reading import Reader, Reading
from linsep.questions.separation.answer import SeparationResult
from linsep.questions.separation.certificate import Family, regression_of
from linsep.questions.separation.near_aliases import near_alias_cautions
from linsep.questions.separation.reading import as_regression, read_observations
from linsep.questions.separation.search import find_separation
from linsep.readers.options import ReadOptions
from linsep.readers.tabular.dataset import Dataset
from linsep.runtime.interrupts import dependable_ctrl_c
from linsep.runtime.limits import time_limit


def separation_of(
    source: Any, y: Any, reader: Reader, family: Family, bias: bool, timeout: float | None
) -> SeparationResult:
    if reader.bipolar or reader.notation != "bias":
        raise InputError(
            "--bipolar and --notation (bipolar=, notation=) are for units, not for a regression."
        )
    time_limit(timeout)  # refuses a bad limit before any data is read

    def verdict(dataset: Dataset, options: ReadOptions) -> object:
        sample, model = as_regression(dataset, family, bias, options.positive)
        found = find_separation(regression_of(sample, model))
        return SeparationResult(sample, model, found).kind, len(found.rows)

    dataset = read_observations(source, y, reader.options, verdict)
    sample, model = as_regression(dataset, family, bias, reader.options.positive)
    try:
        with time_limit(timeout), dependable_ctrl_c():
            regression = regression_of(sample, model)
            found = find_separation(regression)
            notes = (*sample.origin.notes, *near_alias_cautions(regression, found))
            noted = replace(sample, origin=replace(sample.origin, notes=notes))
            return SeparationResult(noted, model, found)
    except Undecided as error:
        return SeparationResult(sample, model, None, str(error))


def separation(
    function: Any,
    y: Any = None,
    *,
    family: Family = "binomial",
    bias: bool = True,
    timeout: float | None = CHECK_SECONDS,
    **reading: Unpack[Reading],
) -> SeparationResult:
    """Whether a logistic, probit or Poisson regression on this data has finite estimates.

    `y` holds labels; or two columns, of successes and failures; or with `family="poisson"`, counts.
    An intercept is added unless `bias` is False or a column is a nonzero constant.

    >>> found = separation([[0], [0], [1], [1]], [0, 1, 1, 1])
    >>> found.kind, found.rows, found.coefficients
    ('quasi-complete', (2, 3), {'intercept': 'finite', 'x1': '+inf'})
    """
    family = one_of(family, "family=", ("binomial", "poisson"))
    return separation_of(function, y, Reader.of(reading), family, switch(bias, "bias"), timeout)
