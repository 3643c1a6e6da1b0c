"""A network of a given size by gradient descent, which is quick on data but proves nothing.

The hidden units are sigmoids, pushed ever harder towards their ends, and a row that stays wrong
weighs ever more. Only the way in which they split the rows is kept: the weights are then
found again, exactly.
"""

from dataclasses import replace

import numpy as np

from linsep.model.answers import Unit
from linsep.model.arrays import Array
from linsep.questions.network.layers import Layers, seen_by_output
from linsep.runtime.limits import tick
from linsep.solve.data.points import Points
from linsep.solve.fit import fit

_STAGES = 16
_PUSH = 0.02  # the price of a hidden value between 0 and 1 rises by this at each stage
_VOTE_DECAY = 0.01  # with small votes, the hidden units can be right only by saturating
_STEPS = 80  # in each stage


def trained(points: Points, count: int, seed: int, *, skip: bool) -> Layers | None:
    """A network that gets every row right, if this start leads to one."""
    from linsep.solve.data.descent import descend

    x, _ = points.standardised()
    x = np.column_stack([(x - x.mean(axis=0)) / (x.std(axis=0) + 0.02), np.ones(len(x))])
    direct, signs = x if skip else x[:, -1:], 2.0 * points.y - 1
    size, heed = x.shape[1] * count, np.ones(len(x))

    def parts(variables: Array) -> tuple[Array, Array, Array]:
        weights, votes, others = np.split(variables, [size, size + count])
        return weights.reshape(-1, count), votes, others

    def loss(variables: Array, push: float, decay: float) -> tuple[float, Array]:
        tick()
        weights, votes, others = parts(variables)
        hidden = np.tanh(x @ weights)
        margins, slopes = signs * (hidden @ votes + direct @ others), 1 - hidden**2
        value = heed @ np.logaddexp(0, -margins) + push * slopes.sum()
        value += (decay * np.square(weights).sum() + _VOTE_DECAY * votes @ votes) / 2
        pull = heed * signs * (np.tanh(margins / 2) - 1) / 2
        inward = x.T @ (slopes * (np.outer(pull, votes) - 2 * push * hidden)) + decay * weights
        gradient = [inward.ravel(), pull @ hidden + _VOTE_DECAY * votes, pull @ direct]
        return value, np.concatenate(gradient)

    variables = np.random.default_rng(seed).normal(size=size + count + direct.shape[1])
    variables /= np.sqrt(x.shape[1])
    for stage in range(_STAGES):
        prices = (stage * _PUSH / count, 0.02 * 0.7**stage)
        variables = descend(loss, variables, prices, maxiter=_STEPS)
        weights, votes, others = parts(variables)
        sums = x @ weights
        values = (sums > 0).astype(np.int64)
        heed[signs * (np.sign(sums) @ votes + direct @ others) <= 0] *= 2
        # A saturated unit would not feel the rows that are still wrong. This changes `variables`.
        weights /= np.maximum(1, np.abs(sums).mean(axis=0) / (2 + stage / 2))
        output = fit(seen_by_output(points, values, skip=skip))
        if isinstance(output, Unit):
            hidden = [fit(replace(points, y=column)) for column in values.T]
            units = [unit for unit in hidden if isinstance(unit, Unit)]
            return Layers(units, output) if len(units) == count else None
    return None
