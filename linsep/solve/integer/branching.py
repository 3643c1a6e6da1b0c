"""Where to split: at the unknown whose splits have so far cost the most margin (pseudo-costs)."""

import numpy as np

from linsep.model.arrays import Array

_UNTRIED = 1e3  # times the average loss, so that each unknown gets its trial
_FLOOR = 1e-4  # times the average loss, so that a side that loses nothing does not hide the other


class PseudoCosts:
    def __init__(self, unknowns: int) -> None:
        # For the lower part and the upper part: margin lost for each step, and how often.
        self._losses, self._counts = np.zeros((2, unknowns)), np.zeros((2, unknowns))

    def record(self, variable: int, upper: bool, loss: float, distance: float) -> None:
        self._losses[int(upper), variable] += max(loss, 0) / max(distance, 1e-3)
        self._counts[int(upper), variable] += 1

    def choose(self, fractions: Array, candidates: Array) -> int:
        average = (self._losses.sum() + 1e-9) / (self._counts.sum() + 1)
        known = self._losses / np.maximum(self._counts, 1)
        lower, upper = np.where(self._counts > 0, known, _UNTRIED * average)
        losses = np.maximum([lower * fractions, upper * (1 - fractions)], _FLOOR * average)
        return int(np.where(candidates, losses[0] * losses[1], -1).argmax())
