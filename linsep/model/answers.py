"""Certificates as plain values. They are untrusted until the checker has accepted them."""

from __future__ import annotations

from dataclasses import dataclass
from operator import mul
from typing import ClassVar, Literal, NamedTuple

from linsep.model.functions import Row
from linsep.model.numbers import Number

# A unit outputs 1 when its score is ≥ 0 ("ge") or > 0 ("gt").
Convention = Literal["ge", "gt"]
Verdict = Literal["separable", "not-separable", "unknown"]


def fires(score: Number, convention: Convention) -> bool:
    return score >= 0 if convention == "ge" else score > 0


@dataclass(frozen=True, slots=True)
class Unit:
    """Weights and a bias. A unit that agrees with a function on every row is its separator."""

    weights: tuple[int, ...]
    bias: int

    verdict: ClassVar[Verdict] = "separable"

    def score(self, x: Row) -> Number:
        total: Number = sum(map(mul, self.weights, x), self.bias)
        return total

    def under(self, convention: Convention) -> Unit:
        """This `ge` unit, for the same outputs on integer rows under `convention`."""
        return self if convention == "ge" else Unit(self.weights, self.bias + 1)

    @property
    def weight_sum(self) -> int:
        return sum(map(abs, self.weights))


class CoreRow(NamedTuple):
    x: Row
    y: int
    multiplier: int
    line: int | None = None  # where the row stands in the user's file


class Core(tuple[CoreRow, ...]):
    """Its true rows and false rows balance, in count and in every input, so no separator exists."""

    __slots__ = ()
    verdict: ClassVar[Verdict] = "not-separable"


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str  # a clause, such as "the time limit of 5 s ran out"

    verdict: ClassVar[Verdict] = "unknown"


Certificate = Unit | Core | Unknown


class Decision(NamedTuple):
    certificate: Certificate
    decided_by: str
    order: tuple[int, ...] = ()  # for a circuit: the order of inputs for the checker's diagram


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


class LocatedRow(NamedTuple):
    x: Row
    y: int
    line: int | None = None


@dataclass(frozen=True)
class Nearest:
    """A unit with the rows it gets wrong. Every unit errs on each of the disjoint cores."""

    unit: Unit
    wrong: tuple[LocatedRow, ...]
    cores: tuple[Core, ...]
    lower_bound: int  # above the number of cores it rests on the solver's word


@dataclass(frozen=True)
class Network:
    """With no hidden units, or with `skip`, the output unit also sees the inputs, after them."""

    hidden: tuple[Unit, ...]
    output: Unit
    skip: bool
    lower_bound: int

    @property
    def proved_bound(self) -> int:
        """The lower bound that a core alone gives."""
        return min(len(self.hidden), 1 if self.skip else 2)


class Term(NamedTuple):
    inputs: tuple[str, ...]
    coefficient: int


@dataclass(frozen=True)
class Polynomial:
    """True where the terms sum to 0 or more. The core balances on all monomials below the bound."""

    terms: tuple[Term, ...]
    lower_bound: int
    core: Core

    @property
    def degree(self) -> int:
        return max((len(term.inputs) for term in self.terms), default=0)


class Step(NamedTuple):
    """One row shown to the learning unit, and the weights and bias after it."""

    epoch: int
    x: Row
    y: int
    score: Number
    output: int
    weights: Row
    bias: Number


@dataclass(frozen=True)
class Run:
    """A run of the perceptron rule."""

    outcome: Literal["converged", "cycle", "stopped"]
    rule: Literal["online", "batch"]
    rate: Number
    start: Row  # the weights and then the bias
    threshold: Number | None
    weights: Row
    bias: Number
    updates: int
    errors: tuple[int, ...]  # in each epoch
    period: int = 0  # of a cycle, in epochs
    novikoff: int | None = None
    path: tuple[Row, ...] = ()  # weights and bias along the way, for pictures
    steps: tuple[Step, ...] = ()
