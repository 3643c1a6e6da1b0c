"""Certificates as plain values. They are untrusted until the checker has accepted them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from typing import Any, ClassVar, Literal, NamedTuple

from linsep.kernel import cleared
from linsep.model.functions import Row
from linsep.model.numbers import Number

# A unit outputs 1 when its score is ≥ 0 ("ge") or > 0 ("gt"). Under "strict" no row may score 0.
ConventionName = Literal["ge", "gt", "strict"]
Verdict = Literal["separable", "not-separable", "unknown"]


@dataclass(frozen=True, slots=True)
class Convention:
    """Which units are meant: how they treat a score of 0, and whether they have a bias.

    Users give and see its two parts: `convention=` is the name, and `bias=` the rest.

    >>> Convention("ge", has_bias=False) == GE
    False
    """

    name: ConventionName
    has_bias: bool = True

    @property
    def is_restricted(self) -> bool:
        """Whether it has no bias, or keeps rows off the boundary."""
        return self.name == "strict" or not self.has_bias

    def with_name(self, name: ConventionName) -> Convention:
        """The same units, but for how they treat a score of 0."""
        return Convention(name, self.has_bias)

    def opposite(self) -> Convention:
        """The one under which a score of 0 gives the other output. Under "strict" it gives none.

        >>> Convention("gt", has_bias=False).opposite()
        Convention(name='ge', has_bias=False)
        """
        return (
            self if self.name == "strict" else self.with_name("gt" if self.name == "ge" else "ge")
        )


GE, GT = Convention("ge"), Convention("gt")
# Tiny calls ask for one several times, and looking it up is quicker than making it.
shared_convention = lru_cache(typed=True)(Convention)


def score_of(weights: Sequence[Number], bias: Number, x: Row) -> Number:
    """w·x + b."""
    total: Number = sum(map(mul, weights, x), bias)
    return total


@dataclass(frozen=True, slots=True)
class Unit:
    """Weights and a bias. A unit that agrees with a function on every row is its separator."""

    weights: tuple[int, ...]
    bias: int

    verdict: ClassVar[Verdict] = "separable"

    def score(self, x: Row) -> Number:
        return score_of(self.weights, self.bias, x)

    @classmethod
    def scaled_up(cls, weights: Sequence[Number], bias: Number) -> Unit:
        """Fractions times their common denominator, which changes no output."""
        *whole, whole_bias = cleared([*weights, bias])
        return cls(tuple(whole), whole_bias)

    @property
    def weight_sum(self) -> int:
        return sum(map(abs, self.weights))


class CoreRow(NamedTuple):
    x: Row
    y: int
    multiplier: int
    line: int | None = None  # where the row stands in the user's file


class Core(tuple[CoreRow, ...]):
    """Its true rows and false rows balance, in count and in every input, so no separator exists.

    Where units have no bias, they need not balance in count.
    """

    __slots__ = ()
    verdict: ClassVar[Verdict] = "not-separable"
    within_tolerance: ClassVar[bool] = False


class NearCore(Core):
    """It balances in count, and in every input once the values move within their tolerance."""

    __slots__ = ()
    within_tolerance = True


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str  # a clause, such as "the time limit of 5 s ran out"

    verdict: ClassVar[Verdict] = "unknown"


Certificate = Unit | Core | Unknown


GIVEN = "given"  # the `decided_by` of a function that was made from its unit


class Decision(NamedTuple):
    certificate: Certificate
    decided_by: str
    order: tuple[int, ...] = ()  # for a circuit: the order of inputs for the checker's diagram
    adders: dict[str, Any] | None = None  # for one that counts its inputs: the steps, as stored


class LocatedRow(NamedTuple):
    x: Row
    y: int
    line: int | None = None
