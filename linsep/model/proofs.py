"""Parts of long proofs: cores over a list of rows, and branch-and-bound on the weight sum."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from linsep.model.answers import CoreRow, LocatedRow
from linsep.model.moved import MovedRows


class ListedCore(NamedTuple):
    """A core that names its rows by their positions in a list, which many cores share."""

    rows: tuple[int, ...]
    multipliers: tuple[int, ...]  # positive on one side, and negative on the other
    patterns: tuple[int, ...] = ()  # for a network's output: the hidden values beside each row

    def spelled(self, listed: Sequence[LocatedRow]) -> list[CoreRow]:
        """Its rows themselves, given that list."""
        pairs = zip(self.rows, self.multipliers, strict=True)
        return [CoreRow(listed[k].x, listed[k].y, abs(m)) for k, m in pairs]


@dataclass(frozen=True)
class DualBound:
    """Rows and the splits above them, with multipliers, that add up to a bound on Σ|w|."""

    rows: tuple[CoreRow, ...]
    splits: tuple[int, ...]  # a multiplier for each split on the way here, root first


@dataclass(frozen=True)
class Split:
    """An integer is at most `at` or at least `at + 1`. Variable n is the bias."""

    variable: int
    at: int
    below: DualBound | Split
    above: DualBound | Split


@dataclass(frozen=True)
class WeightBound:
    """No separator with integer weights and bias has Σ|w| below `lower_bound`."""

    lower_bound: int
    proof: DualBound | Split
    moved: MovedRows = ()  # rows that the proof may use beside the stored ones


NO_BOUND = WeightBound(0, DualBound((), ()))
