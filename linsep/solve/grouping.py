"""Symmetry reduction: interchangeable inputs share a weight, and a row is a count for each group.

A core found over counts balances in each group's total, but not yet in each input. So inputs are
moved between its rows until it does. The theory of simple games calls such moves a trade; the
procedure is our own.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from linsep.model import bits
from linsep.model.answers import Core, CoreRow
from linsep.model.functions import LabelledRow
from linsep.runtime.limits import tick


@dataclass(frozen=True)
class Grouping:
    """Groups of interchangeable inputs. An input in no group is unused.

    A flipped input counts as on when it is 0. In a ranked grouping the function stays true when an
    input is turned on, or is replaced by one of an earlier group.
    """

    n: int
    groups: tuple[tuple[int, ...], ...]
    flipped: frozenset[int] = frozenset()
    ranked: bool = False

    @classmethod
    def separate(cls, n: int) -> "Grouping":
        return cls(n, tuple((i,) for i in range(n)))

    def expand(self, weights: Sequence[int], bias: int = 0) -> tuple[list[int], int]:
        """One weight for each group as one for each input, with the bias that keeps each score."""
        full = [0] * self.n
        for group, weight in zip(self.groups, weights, strict=True):
            for i in group:
                full[i] = -weight if i in self.flipped else weight
        return full, bias - sum(full[i] for i in self.flipped)

    def counts(self, x: Sequence[int]) -> list[int]:
        return [sum(x[i] ^ (i in self.flipped) for i in group) for group in self.groups]

    def real_rows(self, rows: Iterable[tuple[LabelledRow, int]]) -> Core:
        """Rows of counts with multipliers as real rows that balance in every single input."""
        trade = _Trade(self, rows)
        strongest_first = [i for group in self.groups for i in group]
        givers = iter([i for i in strongest_first if trade.deficit[i] > 0])
        giver = None
        for taker in strongest_first:
            while trade.deficit[taker] < 0:
                if giver is None or not trade.deficit[giver]:
                    giver = next(givers)
                trade.exchange(giver, taker)
        for i in strongest_first:
            while trade.deficit[i] > 0:
                trade.turn_on(i)
        flips = sum(1 << i for i in self.flipped)
        return Core(
            CoreRow(bits.row_at(on ^ flips, self.n)[::-1], y, multiplier)
            for y in (0, 1)
            for on, multiplier in trade.sides[y].items()
        )


class _Trade:
    """True and false rows as sets of inputs, changed only in ways that keep their outputs."""

    def __init__(self, grouping: Grouping, rows: Iterable[tuple[LabelledRow, int]]) -> None:
        self.sides: tuple[Counter[int], Counter[int]] = (Counter(), Counter())
        self.deficit = [0] * grouping.n  # how much the true side lacks of each input
        for (counts, y), multiplier in rows:
            pairs = zip(grouping.groups, counts, strict=True)
            on = [i for group, count in pairs for i in group[: int(count)]]
            self.sides[y][sum(1 << i for i in on)] += multiplier
            for i in on:
                self.deficit[i] += -multiplier if y else multiplier
        # A ranked search takes for granted that the row with nothing on is false.
        if spare := self.sides[1].total() - self.sides[0].total():
            self.sides[0][0] += spare

    def exchange(self, stronger: int, weaker: int) -> None:
        """Put the stronger input for the weaker in a true row, or the reverse in a false row."""
        # If no true row has only the weaker, the counts force a false row with only the stronger.
        pair = 1 << stronger | 1 << weaker
        wanted = min(self.deficit[stronger], -self.deficit[weaker])
        moved = self._toggle(1, pair, 1 << weaker, wanted)
        moved = moved or self._toggle(0, pair, 1 << stronger, wanted)
        if not moved:
            raise RuntimeError("The counts of a core do not balance.")
        self.deficit[stronger] -= moved
        self.deficit[weaker] += moved

    def turn_on(self, i: int) -> None:
        self.deficit[i] -= self._toggle(1, 1 << i, 0, self.deficit[i])

    def _toggle(self, y: int, inputs: int, pattern: int, wanted: int) -> int:
        tick()
        side = self.sides[y]
        on = next((on for on in side if on & inputs == pattern), None)
        if on is None:
            return 0
        moved = min(side[on], wanted)
        side[on ^ inputs] += moved
        side[on] -= moved
        if not side[on]:
            del side[on]
        return moved
