"""The answer of `census`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass

from linsep.kernel import FORMAT
from linsep.model.answers import Decision
from linsep.questions.check.answer import Result

_RESTS_ON = (
    "The counts also rest on the code that enumerates the candidates and applies the symmetries, "
    "which the checker does not see."
)


def class_results(leaves: Iterable[Sequence[int]] | None) -> Iterator[Result]:
    from linsep.questions.census.search import classes_of

    for weights in leaves or ():
        for table, unit in classes_of(weights):
            yield Result(table, "ge", Decision(unit, "simplex"))


def threshold_classes(n: int, *, jobs: int = 1) -> Iterator[Result]:
    """One threshold function from each class under negating and permuting `n` inputs, lazily."""
    from linsep.questions.census.run import findings

    for found in findings(n, listing=True, jobs=jobs):
        yield from class_results(found.weights)


@dataclass(frozen=True)
class CensusResult:
    """Iterating gives a certified result for each of the `np_classes`."""

    n: int
    functions: int
    np_classes: int
    npn_classes: int
    separators: int  # the certificates of each kind that the checker accepted
    cores: int

    finished = True

    def __iter__(self) -> Iterator[Result]:
        return threshold_classes(self.n)

    def to_json(self) -> str:
        head = {"format": FORMAT, "question": "census"}
        return json.dumps(head | asdict(self) | {"decided_by": "simplex", "notes": [_RESTS_ON]})

    def __str__(self) -> str:
        width = len(f"{self.functions:,}")
        return (
            f"Threshold functions of {self.n} input{'s' * (self.n != 1)}\n"
            f"  {self.functions:>{width},}  functions\n"
            f"  {self.np_classes:>{width},}  classes under negating and permuting inputs (NP)\n"
            f"  {self.npn_classes:>{width},}  classes under negating the output too (NPN)\n"
            f"Every candidate was settled by a certificate that the checker accepted: "
            f"{self.separators:,} by weights, {self.cores:,} by a core.\n{_RESTS_ON}"
        )
