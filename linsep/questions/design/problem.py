"""A function's rows under some conditions, and proofs about them as a certificate holds them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from linsep.kernel.boxes import Box
from linsep.kernel.conditions import allowed_box, linear_premises
from linsep.model.functions import LabelledRow
from linsep.model.numbers import whole_numbers
from linsep.questions.design.certificate import Cut, Leaf, Steps
from linsep.questions.design.conditions import Condition
from linsep.solve.integer.system import System
from linsep.solve.integer.tree import Node


class Problem(NamedTuple):
    system: System
    box: Box

    @classmethod
    def of(cls, rows: System, conditions: Sequence[Condition]) -> Problem:
        stored = [condition.to_json() for condition in conditions]
        return cls(rows.under(linear_premises(stored)), allowed_box(stored, rows.n))


class ProofWriter:
    """Numbers the rows as proofs come to use them."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._numbers: dict[LabelledRow, int] = {}

    @property
    def rows(self) -> tuple[LabelledRow, ...]:
        return tuple((self._system.unscaled(x), y) for x, y in self._numbers)

    def steps(self, root: Node, own: int | None = None) -> Steps:
        """The first `own` inequalities come before the rows: by default, the linear conditions."""
        own = len(self._system.conditions) if own is None else own
        return tuple(
            Cut(*node.split[:2]) if node.split else self._leaf(node, own)
            for node in root.preorder()
        )

    def _leaf(self, node: Node, own: int) -> Leaf:
        used = {}
        for tag, multiplier in node.prices:
            if not isinstance(tag, int):
                used[own + self._numbers.setdefault(tag, len(self._numbers))] = multiplier
            elif tag < own:  # the others are limits of the box, which the checker knows
                used[tag] = multiplier
        premises = sorted(used)
        return Leaf(tuple(premises), tuple(whole_numbers([used[k] for k in premises])))
