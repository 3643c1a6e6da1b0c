"""Enumerating threshold functions through the canonical self-dual functions of one more input.

The reduction is that of Muroga, Tsuboi and Baugh, "Enumeration of threshold functions of eight
variables" (1967). Here the candidates form a backtracking tree with a warm-started simplex at each
node, so one core prunes a whole branch. The checker sees each leaf's weights and each such core.

A node is a partial table. Its two children make one open row true or false, with all that follows.
A shard is a subtree, which one worker searches and one checkpoint records.
"""

import heapq
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from hashlib import sha256
from itertools import groupby
from math import factorial, prod
from operator import mul
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linsep.errors import InputError, whole_number
from linsep.model import bits, documents
from linsep.model.answers import GE, Core, Decision, Unit
from linsep.model.arrays import Array, as_row_set
from linsep.model.functions import Table, default_inputs
from linsep.model.numbers import whole_numbers
from linsep.runtime.files import write_file
from linsep.runtime.workers import as_finished, available_cores, checked_jobs
from linsep.solve.grouping import Grouping
from linsep.solve.row_generation import RankedSpace, RowBlock
from linsep.solve.simplex import Simplex
from linsep.solve.tables import bit_rows

Shard = tuple[int, ...]  # the rows made true on the way to its root

# By the number of inputs counted. Checkpoints depend on these.
_SHARDS = {6: 4, 7: 32, 8: 1024, 9: 65536}
_FORMAT = 1  # of the checkpoints
_MANIFEST = "census.json"
_MAX_INPUTS = 9  # nine take hours, and ten are out of reach
_WORTH_PROCESSES = 7  # with fewer inputs, starting workers takes longer than the search


class _SearchTree(NamedTuple):
    inputs: int
    above: list[int]  # for each row, those that are true if it is
    settled: list[int]  # these and their complements
    forced: Shard  # the least rows that are above their own complement, and so always true

    def complement(self, row: int) -> int:
        return len(self.above) - 1 - row

    def node(self, rows: Shard) -> tuple[int, int]:
        """The true rows and the open rows once these are made true."""
        true = settled = 0
        for row in (*self.forced, *rows):
            true, settled = true | self.above[row], settled | self.settled[row]
        return true, bits.all_rows(self.inputs) ^ settled


@cache
def _tree(inputs: int) -> _SearchTree:
    # For each row and each k: how many more of its first k inputs are on than off.
    leads = (2 * bit_rows(np.arange(1 << inputs), inputs) - 1).cumsum(axis=1)
    below = (leads[:, None] <= leads).all(axis=2)
    forced = (leads >= 0).all(axis=1).nonzero()[0]
    least = forced[below[np.ix_(forced, forced)].sum(axis=0) == 1]
    above, settled = (list(map(as_row_set, marks)) for marks in (below, below | below[:, ::-1]))
    return _SearchTree(inputs, above, settled, tuple(least.tolist()))


def shards(n: int) -> list[Shard]:
    """Disjoint subtrees that hold all leaves for `n` inputs, the likely largest first."""
    tree = _tree(n + 1)
    nodes: list[tuple[int, Shard]] = [(0, ())]
    while len(nodes) < _SHARDS.get(n, 1):
        _, shard = heapq.heappop(nodes)
        _, undecided = tree.node(shard)
        gains = {
            row: (tree.settled[row] & undecided).bit_count() for row in bits.members(undecided)
        }
        row = max(gains, key=lambda row: gains[row] * gains[tree.complement(row)])
        for child in (row, tree.complement(row)):
            heapq.heappush(nodes, (gains[child] - len(gains), (*shard, child)))
    return [shard for _, shard in sorted(nodes)]


class Tally(NamedTuple):
    functions: int = 0
    np_classes: int = 0
    npn_classes: int = 0
    separators: int = 0  # certificates that the checker accepted
    cores: int = 0

    def plus(self, other: Sequence[int]) -> "Tally":
        return Tally(*map(sum, zip(self, other, strict=True)))


class Findings(NamedTuple):
    tally: Tally
    weights: list[list[int]] | None  # of each leaf, when the classes are to be listed


def search_shard(shard: Shard, n: int, listing: bool) -> Findings:
    tree = _tree(n + 1)
    tally, found = Tally(), []
    for leaf in _leaves(tree, shard):
        if leaf is None:
            tally = tally.plus(Tally(cores=1))
            continue
        true, weights = leaf
        tally = tally.plus(_counts(true, n + 1))
        if listing:
            found.append(weights)
    return Findings(tally, found if listing else None)


@cache
def _row_constraints(inputs: int) -> Array:
    """For each row, the constraint that makes it true and its complement false.

    It is the sum of their two inequalities, in which the threshold cancels: a self-dual unit fires
    when its on inputs outweigh its off inputs.
    """
    space, x = RankedSpace([1] * inputs), bit_rows(np.arange(1 << inputs), inputs)
    ones = np.ones(len(x), dtype=np.int64)
    both: Array = space.constraints(RowBlock(x, ones)) + space.constraints(
        RowBlock(1 - x, 1 - ones)
    )
    return both[:, :-1]


def _leaves(tree: _SearchTree, shard: Shard) -> Iterator[tuple[int, list[int]] | None]:
    """Each threshold function's true rows and weights, and None for each branch that is cut off."""
    space, constraints = RankedSpace([1] * tree.inputs), _row_constraints(tree.inputs)
    constants, coefficients = constraints[:, 0].tolist(), constraints[:, 1:].tolist()
    path = [*tree.forced, *shard]
    rows = np.zeros((len(path) + len(constraints), constraints.shape[1]), dtype=np.int64)
    rows[: len(path)] = constraints[path]
    root: Simplex[int] = Simplex(space.cost[:-1])
    pending = [(*tree.node(shard), len(path) - 1, path[-1], root, root.vertex())]
    while pending:
        true, undecided, depth, row, simplex, vertex = pending.pop()
        path[depth:], rows[depth] = [row], constraints[row]
        # One of two siblings usually keeps its parent's weights, and then costs no pivot.
        constant = constants[row] * vertex.denominator
        if sum(map(mul, coefficients[row], vertex.variables), constant) < 0:
            simplex = simplex.copy()
            if infeasible := simplex.satisfy(rows[: depth + 1], path.__getitem__):
                _certify(tree, true, undecided, _core(tree, infeasible))
                yield None
                continue
            vertex = simplex.vertex()
        if not undecided:
            fractional, _ = space.unit([*vertex.variables, 0])
            weights = whole_numbers(fractional)
            _certify(tree, true, 0, Unit(tuple(weights), -sum(weights) // 2))
            yield true, weights
            continue
        row = undecided.bit_length() - 1
        for child in (row, tree.complement(row)):
            node = true | tree.above[child], undecided & ~tree.settled[child]
            pending.append((*node, depth + 1, child, simplex, vertex))


def _core(tree: _SearchTree, infeasible: list[tuple[int, int]]) -> Core:
    rows = (
        ((bits.row_at(row if y else tree.complement(row), tree.inputs), y), multiplier)
        for row, multiplier in infeasible
        for y in (0, 1)
    )
    return Grouping.separate(tree.inputs).real_rows(rows)


def _certify(tree: _SearchTree, true: int, undecided: int, certificate: Unit | Core) -> None:
    false = bits.all_rows(tree.inputs) ^ true ^ undecided
    table = Table(default_inputs(tree.inputs), true, false)
    documents.accept(documents.answer_to_json("check", table, GE, Decision(certificate, "simplex")))


def _orbits(true: int, inputs: int) -> list[tuple[int, bool]]:
    """The size of each run of interchangeable inputs, and whether the function uses them.

    Inputs of a threshold function are interchangeable exactly when their Chow parameters are equal.
    """
    counts = [(true & bits.input_mask(inputs, i)).bit_count() for i in range(inputs)]
    return [(len(list(run)), 4 * count != 1 << inputs) for count, run in groupby(counts)]


def _counts(true: int, inputs: int) -> Tally:
    orbits = _orbits(true, inputs)
    orders = factorial(inputs) // prod(factorial(size) for size, _ in orbits)
    signs = 1 << sum(size for size, used in orbits if used)
    np_classes = sum(2 if used else 1 for _, used in orbits)
    return Tally(orders * signs, np_classes, len(orbits), separators=1)


def classes_of_leaf(weights: Sequence[int]) -> Iterator[tuple[Table, Unit]]:
    """A function from each class that one leaf stands for: the leaf with one input fixed."""
    bias, start = -sum(weights) // 2, 0
    names, everywhere = default_inputs(len(weights) - 1), bits.all_rows(len(weights) - 1)
    for size, used in _orbits(bits.unit_mask(weights, bias), len(weights)):
        rest = (*weights[:start], *weights[start + 1 :])
        for value in (0, 1) if used else (0,):
            unit = Unit(rest, bias + value * weights[start])
            true = bits.unit_mask(unit.weights, unit.bias)
            vote = f"[{-unit.bias}; {','.join(map(str, rest))}]"
            yield Table(names, true, everywhere ^ true, vote if rest else str(true)), unit
        start += size


# A whole census: every shard once, from a checkpoint or from a worker.


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()


class _Checkpoints:
    """A folder with one file for each finished shard. A file is never half written."""

    def __init__(self, folder: str | Path, n: int, shards: list[Shard]) -> None:
        self._folder, self._n, self._shards = Path(folder), n, shards
        manifest = {"format": _FORMAT, "n": n, "shards": len(shards), "division": _digest(shards)}
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not any(file.suffix != ".part" for file in self._folder.iterdir()):
                write_file(self._folder / _MANIFEST, json.dumps(manifest) + "\n")
            found = json.loads((self._folder / _MANIFEST).read_bytes())
        except (FileNotFoundError, ValueError, RecursionError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(
                f"{folder} holds other files, and no census. Name a new folder."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot keep a census in {folder}: {error.strerror}.") from None
        if found != manifest:
            same_format = isinstance(found, dict) and found.get("format") == _FORMAT
            other = (
                f"of {found.get('n')} inputs"
                if same_format and found.get("n") != n
                else "in another format"
            )
            raise InputError(f"{folder} holds a census {other}. Name a new folder.")

    def _file(self, index: int) -> Path:
        return self._folder / f"shard-{index:05}.json"

    def save(self, index: int, findings: Findings) -> None:
        content = {"n": self._n, "shard": self._shards[index], **findings.tally._asdict()}
        content["weights"] = findings.weights
        write_file(self._file(index), json.dumps(content | {"sha256": _digest(content)}) + "\n")

    def load(self, index: int) -> Findings | None:
        """None if the shard is still to do. A damaged or misplaced file is simply done again."""
        try:
            content = json.loads(self._file(index).read_bytes())
            whole = content.pop("sha256") == _digest(content)
            if whole and (content["n"], tuple(content["shard"])) == (self._n, self._shards[index]):
                return Findings(Tally(*(content[key] for key in Tally._fields)), content["weights"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            pass
        return None


def checked_inputs(n: int) -> int:
    return whole_number(n, "The number of inputs of a census", 0, _MAX_INPUTS)


def shard_findings(
    n: int,
    *,
    listing: bool = False,
    jobs: int | None = None,
    resume: str | Path | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Iterator[Findings]:
    """The findings of each shard, always in the same order. `progress` gets (done, total)."""
    n = checked_inputs(n)
    if jobs is None:
        jobs = available_cores() if n >= _WORTH_PROCESSES else 1
    jobs = checked_jobs(jobs)
    division = shards(n)
    saved = None if resume is None else _Checkpoints(resume, n, division)

    def stored(index: int) -> Findings | None:
        found = saved.load(index) if saved else None
        return found if found and (found.weights is not None or not listing) else None

    to_do = {shard: index for index, shard in enumerate(division) if not stored(index)}
    done, ready = len(division) - len(to_do), {}
    progress(done, len(division))
    work = partial(search_shard, n=n, listing=listing)
    with closing(as_finished(work, to_do, jobs, scheduler)) as finishing:
        for index, shard in enumerate(division):
            while shard in to_do and index not in ready:
                finished, found = next(finishing)
                ready[to_do[finished]] = found
                if saved:
                    saved.save(to_do[finished], found)
                progress(done := done + 1, len(division))
            yield ready.pop(index) if index in ready else stored(index) or work(shard)
        next(finishing, None)  # lets the workers end in peace
