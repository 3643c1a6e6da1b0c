"""The fewest inputs that a solution can use, by implicit hitting sets.

Where no solution uses only the inputs T, every solution uses one outside T: those form a cover.
Try a smallest set that meets all the covers so far. It either has a solution, which is then best,
or gives a new cover. The smaller a cover is, the more it rules out, so T is grown first.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from linsep.kernel.boxes import Box
from linsep.runtime.limits import tick
from linsep.solve.integer.feasible import solve_box
from linsep.solve.integer.least import Progress, Proved
from linsep.solve.integer.regions import best_of, explore, is_refuted
from linsep.solve.integer.system import System, Values
from linsep.solve.integer.tree import Node

Inputs = frozenset[int]

_TRIAL_SPLITS = 30


def _used(values: Values) -> Inputs:
    return frozenset(j for j, weight in enumerate(values[:-1]) if weight)


class _Covers:
    def __init__(self, system: System, box: Box, progress: Progress) -> None:
        self._system, self._box, self._progress = system, box, progress
        self.found: list[tuple[Inputs, Node]] = []
        self._enough = [_used(progress.best)]  # sets of inputs that are known to have a solution

    def _only(self, inputs: Inputs) -> Box:
        limits = (
            (low, high) if j in inputs else (max(low, 0), min(high, 0))
            for j, (low, high) in enumerate(self._box[:-1])
        )
        return (*limits, self._box[-1])

    def _keep(self, values: Values) -> None:
        self._enough.append(_used(values))
        if len(_used(values)) < len(_used(self._progress.best)):
            self._progress.best = values

    def _refutation(self, inputs: Inputs) -> Node | None:
        """A proof that these inputs are too few, if one is quick to find."""
        tick()
        if any(known <= inputs for known in self._enough):
            return None
        search = explore(self._system, self._only(inputs), goal="first", splits=_TRIAL_SPLITS)
        if found := best_of(search):
            self._keep(found)
        return search.root if is_refuted(search) else None

    def drop_inputs(self) -> None:
        """A good solution early on, in case time runs out."""
        for j in sorted(_used(self._progress.best), key=lambda j: abs(self._progress.best[j])):
            self._refutation(_used(self._progress.best) - {j})

    def attempt(self, inputs: Inputs) -> None:
        proof = solve_box(self._system, self._only(inputs))
        if not isinstance(proof, Node):
            self._keep(proof)
            return
        # Inputs that covers often hold come first, so that the new cover differs from the old.
        often = Counter(j for cover, _ in self.found for j in cover)
        others = sorted(set(range(self._system.n)) - inputs, key=lambda j: -often[j])
        blocks, left_out = [others], []
        while blocks:
            block = blocks.pop()
            if block and (wider := self._refutation(inputs.union(block))):
                inputs, proof = inputs.union(block), wider
            elif len(block) > 1:
                blocks += [block[len(block) // 2 :], block[: len(block) // 2]]
            else:
                left_out += block
        self.found.append((frozenset(left_out), proof))


def fewest_inputs(system: System, box: Box, progress: Progress) -> None:
    """Improve `progress` until its ends meet. Raises `Undecided` when time runs out."""
    covers = _Covers(system, box, progress)
    covers.drop_inputs()
    while progress.lower_bound < len(_used(progress.best)):
        numbered = list(enumerate(cover for cover, _ in covers.found))
        chosen = _hitting_set(numbered, progress.lower_bound)
        if isinstance(chosen, Node):
            listed = tuple((tuple(sorted(cover)), proof) for cover, proof in covers.found)
            progress.prove(Proved(progress.lower_bound + 1, chosen, listed))
        else:
            covers.attempt(chosen)


def _hitting_set(covers: Sequence[tuple[int, Inputs]], size: int) -> Inputs | Node:
    """At most `size` inputs that meet every cover, or a proof that there are none.

    Covers that share no input need one each. The proof splits on whether an input is used.
    """
    tick()
    if not covers:
        return frozenset()
    covers = sorted(covers, key=lambda cover: len(cover[1]))
    if not covers[0][1]:
        return Node([(covers[0][0], 1)])
    apart = _disjoint(covers)
    if len(apart) > size:
        return Node([(k, 1) for k in apart[: size + 1]])
    j = max(sorted(covers[0][1]), key=lambda j: sum(j in inputs for _, inputs in covers))
    used = _hitting_set([cover for cover in covers if j not in cover[1]], size - 1)
    if not isinstance(used, Node):
        return used | {j}
    unused = _hitting_set([(k, inputs - {j}) for k, inputs in covers], size)
    return Node([], (j, 0, unused, used)) if isinstance(unused, Node) else unused


def _disjoint(covers: Iterable[tuple[int, Inputs]]) -> list[int]:
    taken: set[int] = set()
    apart = []
    for k, inputs in covers:
        if taken.isdisjoint(inputs):
            taken |= inputs
            apart.append(k)
    return apart
