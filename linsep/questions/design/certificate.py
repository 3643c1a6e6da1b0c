"""What is asked of a unit, and what `design` found, with its proofs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from linsep.inequalities import SIGNS, Relation
from linsep.kernel import Json
from linsep.kernel.rules.design import measure
from linsep.model.answers import Unit
from linsep.model.codec import ALWAYS, INLINE, Stored, first_keys, to_json
from linsep.model.functions import LabelledRow
from linsep.model.moved import MovedRows
from linsep.model.numbers import number_text
from linsep.present.wording import listed, sum_text

Least = Literal["sum", "max", "inputs"]


@dataclass(frozen=True)
class WeightLimit:
    kind: Literal["lowest", "highest"]
    weight: int

    def text(self, inputs: Sequence[str]) -> str:
        return f"every weight {'≥' if self.kind == 'lowest' else '≤'} {number_text(self.weight)}"


@first_keys("kind")
@dataclass(frozen=True)
class WeightValues:
    values: tuple[int, ...]  # in order
    kind: Annotated[Literal["values"], ALWAYS] = "values"

    @property
    def choices(self) -> str:
        return listed(list(map(number_text, self.values)), "or")

    def text(self, inputs: Sequence[str]) -> str:
        return f"every weight {self.choices}"


@dataclass(frozen=True)
class NoBias:
    kind: Annotated[Literal["no-bias"], ALWAYS] = "no-bias"

    def text(self, inputs: Sequence[str]) -> str:
        return "bias = 0"


@first_keys("kind")
@dataclass(frozen=True)
class Linear:
    """The weights and then the bias, each times its coefficient, compared with a constant."""

    coefficients: tuple[int, ...]
    relation: Relation
    constant: int
    kind: Annotated[Literal["linear"], ALWAYS] = "linear"

    def sides(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """Each side's coefficients and positions. Negative terms go right, unless all are so."""
        terms = [(c, j) for j, c in enumerate(self.coefficients) if c]
        left = [(c, j) for c, j in terms if c > 0]
        return (left, [(-c, j) for c, j in terms if c < 0]) if left else (terms, [])

    def text(self, inputs: Sequence[str]) -> str:
        names = [*("“bias”" if name == "bias" else name for name in inputs), "bias"]
        left, right = ([(c, [names[j]]) for c, j in side] for side in self.sides())
        return f"{sum_text(left)} {SIGNS[self.relation]} {sum_text([*right, (self.constant, [])])}"


Condition = WeightLimit | WeightValues | NoBias | Linear


@dataclass(frozen=True)
class Specification:
    conditions: Annotated[tuple[Condition, ...], ALWAYS] = ()
    least: Least | None = None
    every: bool = False


class Branch(NamedTuple):
    """An unknown is at most `at`, or at least `at + 1`. Unknown n is the bias."""

    variable: int
    at: int


class Leaf(NamedTuple):
    """Inequalities, numbered through the linear conditions and then the rows, to be added up."""

    premises: tuple[int, ...]
    multipliers: tuple[int, ...]


Steps = tuple[Branch | Leaf, ...]  # in preorder: a branch, its lower part, and its upper part


class InputCover(NamedTuple):
    """Every unit that meets the conditions uses one of these inputs."""

    inputs: tuple[int, ...]
    proof: Steps


_StoredRow = Annotated[LabelledRow, Stored(keys=("x", "y"))]


@first_keys("solutions", "rows", "proof", "moved")
@dataclass(frozen=True)
class Design:
    """The unit itself is the decision's. `feasible` is None when the search stopped."""

    spec: Annotated[Specification, INLINE]
    feasible: bool | None
    clash: tuple[int, ...] = ()  # positions of conditions that no separator meets together
    lower_bound: int = 0
    rows: Annotated[tuple[_StoredRow, ...], ALWAYS] = ()  # that the proofs use
    proof: Annotated[Steps, ALWAYS] = ()  # of the clash, or of the lower bound
    covers: tuple[InputCover, ...] | None = None
    solutions: tuple[Unit, ...] = ()
    completeness: Steps = ()  # the proof that there are no other solutions
    moved: MovedRows = ()  # rows that the proofs may use beside the stored ones


def design_to_json(found: Design, unit: Unit | None) -> Json:
    """The keys beside the verdict's. `unit` is the separator that the decision holds, if any."""
    asked = to_json(found.spec)
    keys = {"conditions": asked["conditions"], "feasible": found.feasible} | asked
    if unit is None:
        return keys
    if found.feasible is None:
        return keys | {"separator": to_json(unit)}
    if not found.feasible:
        return keys | {"separator": to_json(unit), "clash": found.clash} | to_json(found)
    if found.spec.least is None:
        return keys
    value = measure(found.spec.least, unit.weights)
    return keys | {"value": value, "lower_bound": found.lower_bound} | to_json(found)
