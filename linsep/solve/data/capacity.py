"""Cover's function counting theorem: how likely rows with random labels are to be separable.

Of the labellings of m points in general position in d dimensions, a unit separates the share
2^(1−m) · Σ C(m − 1, k) over k ≤ d (Cover, 1965). Points in special position allow fewer. This is a
remark on a verdict and no part of it, so floating point will do.
"""

from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np

from linsep.model.arrays import Array, integer_matrix
from linsep.model.functions import Sample, SparseColumns
from linsep.solve.data.matrix import ScaledRows, dense

_NOTABLE = 0.2  # from this share on, a report warns that separability means little
_RANKED_CELLS, _RANKED_STEPS = 1 << 23, 10**9  # past these, the rank costs too much for a remark
_FLAT = 1e-6  # a direction with less than this share of the widest spread is rounding noise


class Capacity(NamedTuple):
    rows: int  # that differ
    dimensions: int
    share: float


def separable_share(rows: int, dimensions: int) -> float:
    """
    >>> round(separable_share(4, 2), 3), round(separable_share(40, 19), 3)
    (0.875, 0.5)
    """
    m = rows - 1
    if dimensions >= m:
        return 1.0
    whole = lgamma(m + 1) - m * log(2)
    return sum(exp(whole - lgamma(k + 1) - lgamma(m - k + 1)) for k in range(dimensions + 1))


def notable_capacity(sample: Sample) -> Capacity | None:
    """None if a random labelling is unlikely to be separable."""
    width = len(sample.inputs)
    enough = 3 * width + 10
    if enough < sample.row_count and separable_share(_differing(sample, enough), width) < _NOTABLE:
        return None
    data = ScaledRows(sample)
    distinct = np.unique(data.keys, return_index=True)[1]
    height = len(distinct)
    dimensions = min(_free_columns(data), height - 1)
    if separable_share(height, dimensions) < _NOTABLE:
        return None
    cells = height * data.rows.shape[1]
    if cells <= _RANKED_CELLS and cells * dimensions <= _RANKED_STEPS:
        dimensions = min(dimensions, _affine_rank(dense(data.rows[distinct])))
    share = separable_share(height, dimensions)
    return Capacity(height, dimensions, share) if share >= _NOTABLE else None


def _differing(sample: Sample, height: int) -> int:
    """A lower bound on the distinct rows, from the first few. A tall table needs no more."""
    if isinstance(sample.columns, SparseColumns):
        return len({tuple(sample.columns.entries(k)) for k in range(height)})
    some = sample.columns[:: len(sample.columns) // 64 + 1]
    first = integer_matrix(some, sample.row_count, np.arange(height))
    return len(set(map(tuple, first.T.tolist())))


def _free_columns(data: ScaledRows) -> int:
    """Those that vary, less one for each category, whose levels add up to 1."""
    varying = np.count_nonzero(abs(data.rows).sum(axis=0)) - 1
    sources = data.sample.origin.encoding.sources if data.sample.origin.encoding else ()
    return max(0, int(varying) - sum(source.width > 1 for source in sources))


def _affine_rank(signed: Array) -> int:
    points = signed[:, :-1] * signed[:, -1:]
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return int(np.count_nonzero(spreads > _FLAT * spreads.max(initial=0)))
