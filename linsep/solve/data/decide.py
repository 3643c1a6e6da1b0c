"""Deciding labelled points: floating point proposes, and exact arithmetic concludes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from linsep.inequalities import from_ge
from linsep.model.answers import Convention, Decision, Unit
from linsep.model.functions import Sample
from linsep.model.packing import Array
from linsep.model.stored_samples import exact_scores
from linsep.runtime.progress import report
from linsep.solve.data import rounding
from linsep.solve.data.exactly import by_simplex, widened, with_inputs
from linsep.solve.data.hints import Hint
from linsep.solve.data.lifting import lifted_null_vector
from linsep.solve.data.matrix import Data, Floats, core_of
from linsep.solve.data.points import Balance, Points
from linsep.solve.data.propose import propose, propose_past_outliers
from linsep.solve.data.residues import residues

_SORTED_CELLS = 1 << 22  # a larger matrix is not worth copying for the order of its rows


def decide_sample(sample: Sample, convention: Convention) -> Decision:
    found, method = separate_sample(sample, convention)
    report("checking the answer")
    return Decision(found if isinstance(found, Unit) else core_of(sample, found), method)


def separate_sample(sample: Sample, convention: Convention = "ge") -> tuple[Unit | Balance, str]:
    """A separator with few digits, or rows that balance; and the name of what found it."""
    if len(set(sample.labels)) < 2:
        return Unit((0,) * len(sample.inputs), -1 if 0 in sample.labels else 1), "constant"
    return _separate(Data(sample), convention)


def separate(
    points: Points, convention: Convention = "ge", *, sparse: bool = False
) -> tuple[Unit | Balance, str]:
    """The same for points. Rows of 0s and 1s may lie on the boundary, as in a truth table.

    With `sparse` the weights have a least sum, not a wide margin. That is slow on many columns.
    """
    if len(set(points.y.tolist())) < 2:
        return from_ge(Unit((0,) * points.x.shape[1], -int(0 in points.y)), convention), "constant"
    data = Data(points.sample())
    if sparse and not data.twins():
        return by_simplex(data, convention), "simplex"
    found, method = _separate(data, convention)
    if isinstance(found, Unit) and points.boolean:
        found = rounding.few_digits(points, found.weights, convention)
    return found, method


def _separate(data: Data, convention: Convention) -> tuple[Unit | Balance, str]:
    if twins := data.twins():
        return dict.fromkeys(twins, 1), "duplicate"
    hint = _hint(data, propose)
    found = _confirmed(data, hint, convention)
    if found is None and (extra := residues(data)):
        hint, found = _with_residues(data, extra, convention)
    if found is None:
        hint = _hint(data, propose_past_outliers)
        found = _confirmed(data, hint, convention)
    return (by_simplex(data, convention), "simplex") if found is None else (found, hint.method)


def _hint(data: Data, proposer: Callable[[Floats], Hint]) -> Hint:
    if data.rows.size > _SORTED_CELLS:
        return proposer(data.rows)
    order = data.order
    hint = proposer(data.rows[order])
    return hint if hint.rows is None else hint._replace(rows=order[hint.rows])


def _confirmed(data: Data, hint: Hint, convention: Convention) -> Unit | Balance | None:
    """The hint in exact numbers, if it holds there."""
    if hint.rows is not None:
        return exact_balance(data, hint.rows)
    if hint.weights is None or not np.isfinite(hint.weights).all():
        return None
    unit = rounding.rounded_unit(data, hint.weights)
    return unit or _exact_unit(data.sample, data.direction(hint.weights), convention)


def exact_balance(data: Data, rows: Array) -> Balance | None:
    """The multipliers of rows that balance in one way only, and need their last row for it."""
    from linsep.solve.backends.flint import null_vector

    if len(rows) < 2:
        return None
    report(f"finding exact multipliers for {len(rows):,} rows")
    _, equations = data.integers(rows)
    equations //= np.abs(np.gcd.reduce(equations, axis=1, keepdims=True))
    equations = np.vstack([np.ones(len(rows), dtype=np.int64), equations])
    vector = lifted_null_vector(equations) or null_vector(equations.tolist())
    if vector is None:
        return None
    # The vector's entries must be positive on one class and negative on the other.
    last, labels = data.y[rows[-1]], data.y[rows].tolist()
    multipliers = [v if y == last else -v for v, y in zip(vector, labels, strict=True)]
    if min(multipliers) < 0:
        return None
    return {k: m for k, m in zip(rows.tolist(), multipliers, strict=True) if m}


def _exact_unit(sample: Sample, direction: Sequence[int], convention: Convention) -> Unit | None:
    sums, true = np.array(exact_scores(sample, direction, 0)[0], object), np.array(sample.labels)
    if sums[true == 0].max() >= sums[true == 1].min():
        return None
    inputs = [j for j, weight in enumerate(direction) if weight]
    points = Points.of(with_inputs(sample, inputs))
    unit = rounding.few_digits(points, [direction[j] for j in inputs], convention)
    return widened(unit, inputs, sample)


def _with_residues(
    data: Data, extra: list[list[int]], convention: Convention
) -> tuple[Hint, Unit | Balance | None]:
    """Try again with more columns, each an exact combination of the inputs. No verdict changes."""
    used = data.used.tolist()
    sample = with_inputs(data.sample, used)
    columns, scales = zip(*(exact_scores(data.sample, w, 0) for w in extra), strict=True)
    wider = Data(
        replace(
            sample,
            inputs=sample.inputs + ("",) * len(extra),
            columns=(*sample.columns, *columns),
            scales=sample.scales + scales,
        )
    )
    hint = _hint(wider, propose)
    if hint.weights is None:
        return hint, _confirmed(data, hint, convention)
    weights = np.array(wider.direction(hint.weights), dtype=object)
    direction = weights[len(used) :].dot(np.array(extra, dtype=object))
    direction[used] += weights[: len(used)]
    return hint, _exact_unit(data.sample, direction.tolist(), convention)
