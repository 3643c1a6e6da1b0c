"""The answer of `census`, with its report, its write-up and its picture."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import permutations, product
from pathlib import Path
from typing import Any

from linsep.answers.contract import Presentable
from linsep.errors import whole_number
from linsep.kernel import FORMAT
from linsep.model.answers import Decision
from linsep.model.bits import index_of
from linsep.model.numbers import counted, number_text
from linsep.present.blocks import Figure, Remark, TableBlock, Theorem, WriteUp, say
from linsep.present.plots import marks
from linsep.present.plots.canvas import Picture
from linsep.present.wording import CHECKER
from linsep.questions.census.search import Tally, checked_inputs, classes_of_leaf, shard_findings
from linsep.questions.check.answer import Result
from linsep.runtime.files import replacing
from linsep.runtime.limits import time_limit
from linsep.runtime.progress import Stage

_RESTS_ON = (
    "The counts also rest on the code that enumerates the candidates and applies the symmetries, "
    "which the checker does not see."
)
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LISTED_INPUTS = 4  # five have 2³² functions
_COMPARED = 6  # the picture counts again for fewer inputs, which is quick up to so many


def _class_results(leaves: Iterable[Sequence[int]] | None) -> Iterator[Result]:
    for weights in leaves or ():
        for table, unit in classes_of_leaf(weights):
            yield Result(table, "ge", Decision(unit, "simplex"))


def threshold_classes(n: int, *, jobs: int = 1) -> Iterator[Result]:
    """One threshold function from each class under negating and permuting `n` inputs, lazily.

    >>> sum(1 for _ in threshold_classes(3))
    10
    """
    for found in shard_findings(n, listing=True, jobs=jobs):
        yield from _class_results(found.weights)


def function_classes(n: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each class of all Boolean functions under negating and permuting `n` inputs, up to 4.

    It yields the outputs of one function, and the size of its class. A class's functions share
    their verdict, degree, fewest errors and fewest hidden units, so one answer serves them all.

    >>> list(function_classes(1))
    [((0, 0), 1), ((0, 1), 2), ((1, 1), 1)]
    """
    n = whole_number(n, "The number of inputs", 0, _LISTED_INPUTS)
    rows = list(product((0, 1), repeat=n))
    # Each lists where it sends the rows, as bytes, so that `translate` looks up all their outputs.
    symmetries = [
        bytes(index_of(row[i] for i in order) ^ flips for row in rows)
        for order in permutations(range(n))
        for flips in range(len(rows))
    ]
    seen: set[bytes] = set()
    for column in map(bytes, product((0, 1), repeat=len(rows))):
        if column not in seen:
            outputs = column.ljust(256)
            alike = {symmetry.translate(outputs) for symmetry in symmetries}
            seen |= alike
            yield tuple(column), len(alike)


@dataclass(frozen=True)
class CensusResult(Presentable):
    """Iterating gives a certified result for each of the `np_classes`."""

    n: int
    functions: int
    np_classes: int
    npn_classes: int
    separators: int  # the certificates of each kind that the checker accepted
    cores: int

    finished = True

    @property
    def share(self) -> Fraction:
        """The threshold functions' share of all Boolean functions of `n` inputs."""
        return Fraction(self.functions, 2**2**self.n)

    def __iter__(self) -> Iterator[Result]:
        return threshold_classes(self.n)

    def to_json(self) -> str:
        head = {"format": FORMAT, "question": "census"}
        return json.dumps(head | asdict(self) | {"decided_by": "simplex", "notes": [_RESTS_ON]})

    def __str__(self) -> str:
        width = len(f"{self.functions:,}")
        return (
            f"Threshold functions of {counted(self.n, 'input')}\n"
            f"  {self.functions:>{width},}  functions\n"
            f"  {self.np_classes:>{width},}  classes under negating and permuting inputs (NP)\n"
            f"  {self.npn_classes:>{width},}  classes under negating the output too (NPN)\n"
            f"{_share_sentence(self)}\n"
            f"Every candidate was settled by a certificate that the checker accepted: "
            f"{self.separators:,} by weights, {self.cores:,} by a core.\n{_RESTS_ON}"
        )

    def _write_up(self) -> WriteUp:
        return _counts_write_up(self)

    def _picture(self) -> Picture:
        return _bar_chart(self)


def census(
    n: int,
    *,
    jobs: int | None = None,
    resume: str | Path | None = None,
    scheduler: str | None = None,
    list_file: str | Path | None = None,
    timeout: float | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> CensusResult:
    """Count the threshold functions of `n` inputs.

    Iterating over the result gives one function from each class under negating and permuting
    inputs.

    `jobs` is the number of processes, by default one for each core from seven inputs on. `resume`
    is a folder of checkpoints, `scheduler` the address of a Dask cluster, and `list_file` gets a
    certificate for each class. Raises `Undecided` after `timeout` seconds.

    >>> census(4).functions
    1882
    """
    total, listing = Tally(), list_file is not None
    with (
        time_limit(timeout),
        nullcontext() if list_file is None else replacing(list_file) as stream,
        Stage("enumeration") as stage,
    ):
        for found in shard_findings(
            n, listing=listing, jobs=jobs, resume=resume, scheduler=scheduler, progress=progress
        ):
            total = total.plus(found.tally)
            if stream:
                stream.writelines(
                    f"{r.to_json()}\n".encode() for r in _class_results(found.weights)
                )
        stage.outcome = f"{counted(total.separators, 'separator')}, {counted(total.cores, 'core')}"
    return CensusResult(checked_inputs(n), *total)


def _share_text(share: Fraction) -> str:
    if share >= Fraction(1, 100):
        percent = round(100 * share, 1)
        return f"{'' if percent == 100 * share else 'about '}{number_text(percent)}%"
    return f"about 1 in {_count_text(round(1 / share))}"


def _count_text(count: int) -> str:
    if count < 10**12:
        return f"{count:,}"
    digits, power = f"{count:.1e}".split("e+")
    return f"{digits} × 10{power.translate(_SUPERSCRIPTS)}"


def _share_sentence(result: CensusResult) -> str:
    total = 2**2**result.n
    count = f"{total:,}" if total < 10**20 else f"2{str(2**result.n).translate(_SUPERSCRIPTS)}"
    return (
        f"Of all {count} Boolean functions, the share of threshold functions is "
        f"{_share_text(result.share)}."
    )


def _bar_chart(result: CensusResult) -> Picture:
    """On a linear scale, since logarithms would make a share of 1 in 10¹² look like a third."""
    results = [*(census(n) for n in range(1, min(result.n, _COMPARED + 1))), result]
    names = [counted(each.n, "input") for each in results]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        whole = axes.barh(names, 100, color=marks.GREY, alpha=0.2)
        axes.barh(names, [100 * float(each.share) for each in results], color=marks.COLOURS[1])
        axes.bar_label(whole, [_share_text(each.share) for each in results], padding=4, fontsize=9)
        axes.set(xlabel="share of all Boolean functions, in %", xlim=(0, 100))
        axes.invert_yaxis()

    caption = "The share of the Boolean functions that a perceptron computes."
    return Picture(caption, (5.8, 0.9 + 0.3 * len(results)), draw)


def _counts_write_up(result: CensusResult) -> WriteUp:
    inputs = counted(result.n, "input")
    counts = [
        ["functions", f"{result.functions:,}"],
        ["classes under negating and permuting inputs", f"{result.np_classes:,}"],
        ["classes under negating the output too", f"{result.npn_classes:,}"],
    ]
    claim = (
        f"A perceptron computes exactly {result.functions:,} of the Boolean functions of {inputs}. "
        "These are called threshold functions, and they fall into classes as follows."
    )
    method = (
        "With one more input, every threshold function becomes self-dual, and negating and "
        "permuting the inputs brings that into a standard form. "
        "The census lists all candidates in that form, decides each, and counts the "
        f"functions in each class. Of the candidates, {result.separators:,} had weights, and "
        f"{result.cores:,} had rows that contradict each other."
    )
    return WriteUp(
        f"The threshold functions of {inputs}",
        [
            Theorem([say(claim), TableBlock("lr", counts, ["", "count"])]),
            say(_share_sentence(result)),
            Remark([say(method)], "Method"),
            Figure(),
            Remark([say(f"{CHECKER} confirmed each of those decisions exactly. {_RESTS_ON}")]),
        ],
    )
