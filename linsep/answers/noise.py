"""Refusing a verdict of "separable" that rests only on rounding noise.

Data can hold more noise than its type suggests. The signs are columns that are almost constant, and
a gap in the singular values (the numerical rank is low). The data is then decided again without
those columns, or on its leading principal components. If it is no longer separable, the user is
asked for a tolerance. Floating point is enough here, since it leads to no verdict.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import floor, log10
from typing import NamedTuple

import numpy as np

from linsep.errors import Ambiguous
from linsep.model.answers import Unit
from linsep.model.arrays import Array, packed_columns
from linsep.model.functions import Packed, Sample, SparseColumns, Tolerance, default_inputs
from linsep.model.numbers import counted
from linsep.readers.radii import faint_columns, in_units, restated
from linsep.readers.tabular.columns import abridged
from linsep.runtime.limits import tick
from linsep.solve.data.decide import separate_sample
from linsep.solve.data.matrix import ScaledRows, dense, is_positive_definite

_DROP = 30  # the ratio of two successive singular values that counts as a gap
_BY_CHANCE = 0.002  # a drop that few random rows show more often than this is no sign of noise
_REDUNDANT = 3  # typed columns; with fewer it may well be an example that is meant exactly
_FEW = 200  # on so few rows or columns, the singular values cost less than the scores
# Standardised weights of length 1 whose scores deviate by more than this do not rest on noise.
_LITTLE = 0.25
_MOST_SPARSE_CELLS = 1 << 22  # noise leaves no zeros, so a large sparse matrix holds none


class _Noise(NamedTuple):
    sign: str  # how it shows, as a clause
    without: Sample  # the data with the noise removed
    tolerance: float  # the one to offer, which covers the noise


def _is_separable(sample: Sample) -> bool:
    return isinstance(separate_sample(sample)[0], Unit)


def refuse_noise(
    sample: Sample,
    units: Sequence[Unit] = (),
    is_separable: Callable[[Sample], bool] = _is_separable,
) -> None:
    """Raises `Ambiguous` if the rows are separable only by what looks like rounding noise.

    `units` separates them: one unit, or one for each class. Where they still do so without the
    noise, `is_separable` need not be asked.
    """
    is_constant = units and not any(any(unit.weights) for unit in units)
    if is_constant or not may_hold_noise(sample, units):
        return
    for noise in _noises(_Standardised(sample), units):
        if is_separable(noise.without):
            continue
        stated = Fraction(repr(noise.tolerance))
        # Integers stay exact under any tolerance, so what they separate is in no doubt.
        if 1 in sample.scales and is_separable(restated(sample, stated)):
            continue
        raise Ambiguous(
            f"{sample.name} is separable only by what looks like rounding noise: {noise.sign}. "
            f"A tolerance of {noise.tolerance:g} ignores it, and 0 takes the values exactly.",
            choices=[{"tolerance": noise.tolerance}, {"tolerance": 0}],
        )


def may_hold_noise(sample: Sample, units: Sequence[Unit] = ()) -> bool:
    """A quick look at some of the rows, for noise that the units may rest on."""
    height, width = sample.row_count, len(sample.inputs)
    if not sample.origin.default_radii or width < 2 or height < 3:
        return False
    if sample.tolerance is None and width - sample.scales.count(1) < _REDUNDANT:
        return False
    if isinstance(sample.columns, SparseColumns):
        if height * width > max(_MOST_SPARSE_CELLS, 2 * len(sample.columns.values)):
            return False
    elif (step := height // max(1000, 3 * width)) > 1:
        sample = _every(step, sample)
    table = _Standardised(sample)
    if table.faint():
        return True
    if units and min(table.z.shape) > _FEW:
        weights = table.weights(units)[0]
        weights -= weights.mean(axis=1, keepdims=True)
        if (
            np.linalg.norm(table.z @ weights)
            > _LITTLE * np.linalg.norm(weights) * len(table.z) ** 0.5
        ):
            return False
    return table.rank() is not None


def _every(step: int, sample: Sample) -> Sample:
    columns = [
        Packed(np.frombuffer(c.data, f"V{c.width}")[::step].tobytes(), c.width, c.signed)
        if type(c) is Packed
        else c[::step]
        for c in sample.columns
    ]
    return replace(sample, columns=tuple(columns), labels=sample.labels[::step])


class _Standardised:
    """The columns that vary, as `z`: stored integer = low + span·(mean + deviation·z)."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        data = ScaledRows(replace(sample, labels=(1,) * sample.row_count, tolerance=None))
        z = dense(data.rows)[:, :-1]
        means = z.sum(axis=0) / len(z)
        least, most = z.min(axis=0), z.max(axis=0)
        varying = (least < most).nonzero()[0]
        z = z if len(varying) == len(means) else z[:, varying]
        self.means, self.least, self.most = means[varying], least[varying], most[varying]
        z -= self.means
        self.deviations = np.sqrt(np.einsum("ij,ij->j", z, z) / len(z))
        z /= self.deviations
        self.z, self.inputs = z, data.used[varying].tolist()
        kept = varying.tolist()
        self.lows, self.spans = [data.lows[i] for i in kept], [data.spans[i] for i in kept]

    def faint(self) -> dict[int, float]:
        """By input, as `faint_columns` gives them."""
        tolerance = self.sample.tolerance
        if not (tolerance and tolerance.relative):
            return {}
        scales = [self.sample.scales[j] for j in self.inputs]
        lows, spans = in_units(self.lows, scales), in_units(self.spans, scales)
        taus = np.array([tolerance.relative[j] for j in self.inputs]) / tolerance.denominator
        found = faint_columns(lows + spans * self.least, spans * (self.most - self.least), taus)
        return {self.inputs[i]: share for i, share in found.items()}

    def covering(self, errors: Array) -> float:
        """The least tolerance that covers these errors in `z`, where it applies."""
        offsets = in_units(self.lows, self.spans)
        tops = np.maximum(-offsets - self.least, offsets + self.most)
        caps = self.sample.tolerance.caps if self.sample.tolerance else None
        inexact = [self.sample.scales[j] > 1 or bool(caps and caps[j]) for j in self.inputs]
        return float((errors * self.deviations / tops)[inexact].max(initial=0))

    def rank(self) -> int | None:
        """How many singular values stand before the first sudden drop."""
        height, width = self.z.shape
        if width < 2:
            return None
        gram = self._gram()
        if height > width and _is_well_conditioned(gram):
            return None
        values = np.sqrt(np.abs(np.linalg.eigvalsh(gram)))[::-1][: height - 1]
        if values[-1] < 1e-6 * values[0] and not (_DROP * values[1:] < values[:-1]).any():
            values = np.linalg.svd(self.z, compute_uv=False)[: height - 1]  # squares lose these
        for k in (np.flatnonzero(_DROP * values[1:] < values[:-1]) + 1).tolist():
            share = float(values[k] / values[k - 1])
            if self.sample.tolerance is None and width - k < _REDUNDANT:
                break
            if share ** ((height - 1 - k) * (width - k)) < _BY_CHANCE:
                return k
        return None

    def _gram(self) -> Array:
        tick()
        gram: Array = self.z.T @ self.z if len(self.z) > self.z.shape[1] else self.z @ self.z.T
        return gram

    def leading(self, rank: int) -> Array:
        """Orthonormal columns that span the strongest directions."""
        vectors = np.linalg.eigh(self._gram())[1][:, -rank:]
        return vectors if len(self.z) > self.z.shape[1] else np.linalg.qr(self.z.T @ vectors)[0]

    def weights(self, units: Sequence[Unit]) -> tuple[Array, Array]:
        """The weights on `z` and the biases, with a column for each class."""
        scales = [self.sample.scales[j] for j in self.inputs]
        exact = []
        for unit in units:
            terms = list(zip(self.inputs, self.lows, self.spans, scales, strict=True))
            line = [(unit.weights[j] * span << 64) // scale for j, _, span, scale in terms]
            shift = sum((unit.weights[j] * low << 64) // scale for j, low, _, scale in terms)
            exact.append([*line, (unit.bias << 64) + shift])
        top = max(abs(value) for line in exact for value in line) or 1
        floats = np.array([[value / top for value in line] for line in exact]).T
        if len(units) == 1:
            floats = np.hstack([0 * floats, floats])
        return floats[:-1] * self.deviations[:, None], floats[-1] + self.means @ floats[:-1]


def _is_well_conditioned(gram: Array) -> bool:
    """A sure sign that the singular values have no gap.

    Each eigenvalue must pass what is taken off the diagonal, and none passes the Frobenius norm.
    """
    lowered = gram.copy()
    lowered.flat[:: len(gram) + 1] -= np.vdot(gram, gram) ** 0.5 / _DROP**2
    return is_positive_definite(lowered)


def _noises(table: _Standardised, units: Sequence[Unit]) -> Iterator[_Noise]:
    sample = table.sample
    if faint := table.faint():
        names = abridged([sample.inputs[j] for j in faint])
        verb = "varies" if len(faint) == 1 else "vary"
        sign = f"{names} {verb} by less than the rounding of the largest values"
        rest = sample.with_inputs([j for j in range(len(sample.inputs)) if j not in faint])
        yield _Noise(sign, rest, _rounded_up(max(faint.values())))
    if (rank := table.rank()) is None:
        return
    basis = table.leading(rank)
    kept = table.z @ basis
    if units and _still_separate(*table.weights(units), basis, kept, sample.labels):
        return
    errors = np.abs(table.z - kept @ basis.T).max(axis=0)
    if (tolerance := _rounded_up(table.covering(errors))) < 1:
        sign = (
            f"the {len(table.inputs):,} inputs lie almost in {counted(rank, 'dimension')}, and "
            "without the faint directions that remain the classes overlap"
        )
        yield _Noise(sign, _as_sample(kept, sample.labels), tolerance)


def _still_separate(
    weights: Array, biases: Array, basis: Array, kept: Array, labels: Sequence[int]
) -> bool:
    """Whether each row's own class scores highest on the principal components that are kept."""
    scores = kept @ (basis.T @ weights) + biases
    own = np.arange(len(scores)), np.array(labels)
    leads = scores[own][:, None] - scores
    leads[own] = np.inf
    return bool(leads.min() > 1e-12 * np.abs(weights).sum())


def _as_sample(points: Array, labels: tuple[int, ...]) -> Sample:
    width, whole = points.shape[1], np.rint(points / np.abs(points).max(axis=0) * 2**46)
    columns = tuple(packed_columns(whole.T.astype(np.int64)))
    tolerance = Tolerance(1, (1 << 10,) * width)  # the decomposition has rounded them
    return Sample(default_inputs(width), columns, (1,) * width, labels, tolerance=tolerance)


def _rounded_up(share: float) -> float:
    """To 1, 2 or 5 times a power of ten, with a little to spare."""
    share = max(1.1 * share, 1e-14)
    exponent = floor(log10(share))
    return next(t for digit in (1, 2, 5, 10) if (t := float(f"{digit}e{exponent}")) >= share)
