"""`linsep.separable`: bare verdicts for a whole matrix of tables or labellings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from linsep.answers.noise import may_hold_noise
from linsep.answers.reading import Reader, unit_convention
from linsep.errors import InputError, Undecided, offers_calls
from linsep.inequalities import readings
from linsep.kernel.batch import BatchChecker, UnbiasedBatchChecker, cube_columns
from linsep.kernel.sample import Radii
from linsep.model import bits
from linsep.model.answers import Convention, ConventionName
from linsep.model.documents import kernel_sample
from linsep.model.functions import Function, Sample, Table, default_inputs
from linsep.model.numbers import counted
from linsep.model.rows import as_sample
from linsep.questions.check.answer import Checking
from linsep.readers.labellings import LabelMatrix
from linsep.readers.options import LazyFunction
from linsep.runtime.limits import MAX_TABLE_INPUTS, tick, time_limit
from linsep.solve import batch
from linsep.solve.batch import OPEN, Proposals, accepted, as_row_sets, propose_for_tables
from linsep.solve.decide import MAX_BATCH_INPUTS

Booleans = NDArray[np.bool_]


@offers_calls
def separable(
    tables: Any,
    labellings: Any = None,
    *,
    convention: ConventionName = "ge",
    bias: bool = True,
    timeout: float | None = None,
    tolerance: float | None = None,
) -> NDArray[np.bool_]:
    """For each truth table, whether a single perceptron can compute it.

    `tables` is a matrix with a truth table in each row. Or it is the points X, and `labellings` is
    a matrix with a label for every point in each row. Entries are 0 and 1, or else −1 and 1.

    The checker has accepted a certificate for every entry of the result; `check_many` gives the
    certificates themselves. If the whole call takes over `timeout` seconds it raises `Undecided`.
    `convention`, `bias` and `tolerance` are as for `check`.

    >>> separable([[0, 0, 0, 1], [0, 1, 1, 0]]).tolist()
    [True, False]
    >>> separable([[1.5], [2.5], [4.0]], [[0, 0, 1], [0, 1, 0]]).tolist()
    [True, False]
    """
    units = unit_convention(convention, bias)
    reader = Reader.of({"drop_incomplete": True, "tolerance": tolerance})
    with time_limit(timeout):
        if labellings is None:
            matrix = LabelMatrix.of(tables, "tables")
            rows: _Rows = _Cube(matrix, units)
        else:
            matrix = LabelMatrix.of(labellings, "labellings")
            rows = _Points(tables, matrix, reader, units)
        verdicts = np.empty(len(matrix), dtype=bool)
        done = 0
        try:
            for labels in matrix.blocks():
                verdicts[done : done + len(labels)] = rows.verdicts(labels, units)
                done += len(labels)
        except Undecided as error:
            raise Undecided(
                f"No verdicts: {error}, after {done:,} of {len(matrix):,} rows."
            ) from None
    return verdicts


class _Rows:
    """The points that all labellings share."""

    checker: BatchChecker
    proposers: Sequence[Callable[[Booleans], Proposals]] = ()  # each gets what is still open

    def function(self, labels: Booleans) -> Function:
        raise NotImplementedError

    def verdicts(self, labels: Booleans, convention: Convention) -> Booleans:
        verdicts = np.full(len(labels), OPEN, dtype=np.int8)
        for k, propose in enumerate(self.proposers):
            places = verdicts == OPEN if k else slice(None)  # which spares the first a copy
            if len(part := labels[places]):
                verdicts[places] = accepted(self.checker, as_row_sets(part), propose(part))
        checking = Checking(convention, timeout=None, bulk=True)
        for row in (verdicts == OPEN).nonzero()[0]:
            tick()
            result = checking.answer(LazyFunction.of(self.function(labels[row])))
            if result.reason is not None:
                raise Undecided(result.reason)
            verdicts[row] = result.separable
        found: Booleans = verdicts == 1
        return found


def _checker(
    columns: list[list[int]], height: int, convention: Convention, radii: Radii | None = None
) -> BatchChecker:
    if convention.has_bias:  # then all conventions have one verdict
        return BatchChecker(columns, height, strict=False, tick=tick, radii=radii)
    return UnbiasedBatchChecker(columns, height, readings(convention), tick, radii)


class _Cube(_Rows):
    def __init__(self, matrix: LabelMatrix, convention: Convention) -> None:
        self.n = n = max(matrix.width, 1).bit_length() - 1
        if len(matrix) and (matrix.width != 1 << n or n > MAX_TABLE_INPUTS):
            raise InputError(
                f"Each row of tables has {counted(matrix.width, 'entry', 'entries')}, but a truth "
                f"table has 2^n, for n up to {MAX_TABLE_INPUTS}. For labellings of your own "
                "points, call separable(X, labellings)."
            )
        if n <= MAX_BATCH_INPUTS:
            self.checker = _checker(columns := cube_columns(n), 1 << n, convention)
            self.proposers = [partial(propose_for_tables, units=convention.has_bias)]
            if n and not convention.has_bias:
                points = batch.PointsProposer(columns, None, convention)
                self.proposers = [*self.proposers, points.propose]

    def function(self, labels: Booleans) -> Table:
        (true,) = as_row_sets(labels[None])
        return Table(default_inputs(self.n), true, true ^ bits.all_rows(self.n))


class _Points(_Rows):
    def __init__(self, x: Any, matrix: LabelMatrix, reader: Reader, convention: Convention) -> None:
        self.sample = _read_points(x, matrix, reader)
        if may_hold_noise(self.sample):
            return  # each labelling that is separable needs a closer look
        n, height = len(self.sample.inputs), self.sample.row_count
        if 0 < n <= batch.MAX_INPUTS and n * height <= batch.MAX_CELLS:
            # Scaling a column changes no verdict, so its numerators can stand for it.
            columns = [list(column) for column in self.sample.columns]
            radii = kernel_sample(self.sample).radii
            self.checker = _checker(columns, height, convention, radii)
            if self.checker.largest.bit_length() <= batch.MAX_BITS:
                self.proposers = [batch.PointsProposer(columns, radii, convention).propose]

    def function(self, labels: Booleans) -> Sample:
        return replace(self.sample, labels=tuple(labels.astype(int).tolist()))


def _read_points(x: Any, matrix: LabelMatrix, reader: Reader) -> Sample:
    """X as `check` reads it, with one row for each of its rows."""
    if isinstance(x, Iterator):
        x = list(x)
    if isinstance(x, str | bytes) or not hasattr(x, "__len__") or getattr(x, "ndim", 1) == 0:
        raise InputError(f"X must be a list, an array or a data frame of points, not {x!r:.40}.")
    height = x.shape[0] if hasattr(x, "shape") else len(x)
    if len(matrix) and matrix.width != height:
        mend = " Pass its transpose." if len(matrix) == height else ""
        raise InputError(
            f"X has {counted(height, 'point')}, but each row of labellings has "
            f"{counted(matrix.width, 'label')}.{mend}"
        )
    function = reader.one(x, np.arange(height) % 2).build()
    sample = as_sample(cast(Table | Sample, function))
    if sample.row_count != height:
        gap = min(set(range(height)).difference(sample.origin.lines))
        raise InputError(
            f"X, row {gap}: a cell is missing. Fill it in, or drop that point and its labels."
        )
    return sample
