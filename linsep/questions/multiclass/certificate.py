"""A machine, or comparisons that refute all machines, as plain values and in JSON.

The data is a `Sample` whose labels are the positions of its classes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import lcm
from typing import Annotated, ClassVar, NamedTuple

from linsep.kernel import Json, natural
from linsep.model import documents
from linsep.model.answers import Unit, Unknown, Verdict
from linsep.model.codec import (
    NOT_STORED,
    from_json,
    to_json,
    unit_from_json,
)
from linsep.model.documents import exact_scores, rows_at
from linsep.model.functions import Row, Sample
from linsep.model.rows import line_at


class Machine(tuple[Unit, ...]):
    """A unit for each class. The class whose unit scores highest wins."""

    __slots__ = ()
    verdict: ClassVar[Verdict] = "separable"

    def scores(self, sample: Sample) -> tuple[list[list[int]], int]:
        """For each class its score on every row, as numerators over one denominator."""
        points, common = unlabelled(sample), lcm(*set(sample.scales))
        scored = (exact_scores(points, unit.weights, unit.bias) for unit in self)
        return [[top * (common // bottom) for top in tops] for tops, bottom in scored], common

    def leads(self, sample: Sample) -> list[Fraction]:
        """For each row, by how much its own class outscores the best of the others."""
        scores, denominator = self.scores(sample)
        by_row = zip(sample.labels, zip(*scores, strict=True), strict=True)
        return [Fraction(row[y] - max(row[:y] + row[y + 1 :]), denominator) for y, row in by_row]

    def winners(self, sample: Sample) -> list[int]:
        """Of classes that tie, the first."""
        return [row.index(max(row)) for row in zip(*self.scores(sample)[0], strict=True)]


class Comparison(NamedTuple):
    """On this row its own class `y` must score above the class `rival`."""

    row: int  # its position in the data, from 0
    x: Annotated[Row, NOT_STORED]
    y: int
    rival: int
    multiplier: int
    line: int | None = None


class Comparisons(tuple[Comparison, ...]):
    """For each class, the rows that it must win add up to those that it must lose."""

    __slots__ = ()
    verdict: ClassVar[Verdict] = "not-separable"
    within_tolerance: ClassVar[bool] = False

    @property
    def classes(self) -> list[int]:
        return sorted({c for entry in self for c in (entry.y, entry.rival)})


class NearComparisons(Comparisons):
    """They add up alike once the values move within their tolerance."""

    __slots__ = ()
    within_tolerance = True


Evidence = Machine | Comparisons | Unknown
Multipliers = dict[tuple[int, int], int]  # by the position of a row and its rival


class NearMultipliers(Multipliers):
    """Multipliers under which the comparisons balance only within their tolerance."""


def unlabelled(sample: Sample) -> Sample:
    return replace(sample, labels=(0,) * sample.row_count)


def comparisons_of(sample: Sample, multipliers: Multipliers) -> Comparisons:
    pairs = sorted(multipliers)
    points = rows_at(sample, [k for k, _ in pairs])
    kind = NearComparisons if isinstance(multipliers, NearMultipliers) else Comparisons
    return kind(
        Comparison(k, x, sample.labels[k], rival, multipliers[k, rival], line_at(sample, k))
        for (k, rival), x in zip(pairs, points, strict=True)
    )


def evidence_to_json(evidence: Evidence) -> Json:
    if isinstance(evidence, Machine):
        return {
            "verdict": evidence.verdict,
            "units": list(map(to_json, evidence)),
        }
    if isinstance(evidence, Comparisons):
        near = {"within_tolerance": True} if evidence.within_tolerance else {}
        return {"verdict": evidence.verdict, **near, "core": list(map(to_json, evidence))}
    return documents.verdict_to_json(evidence)


def evidence_from_json(document: Json, sample: Sample) -> Machine | Comparisons:
    if "units" in document:
        return Machine(map(unit_from_json, document["units"]))
    core: Sequence[Json] = document["core"]
    points = rows_at(sample, [natural(entry["row"]) for entry in core])
    kind = NearComparisons if document.get("within_tolerance") else Comparisons
    return kind(from_json(Comparison, entry, x=x) for entry, x in zip(core, points, strict=True))
