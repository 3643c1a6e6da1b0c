"""The network with the fewest units in its one hidden layer.

A construction gives a first network. Z3 then tries each size from below, and when that gets slow,
from above. A size that it rules out counts towards the bound only once its proof is written.
"""

from contextlib import suppress

import numpy as np

from linsep.errors import Undecided
from linsep.model.answers import Convention, Core, Unit
from linsep.model.functions import Function
from linsep.model.numbers import counted
from linsep.questions.network.by_clauses import ClauseSearch
from linsep.questions.network.by_weights import network_or_obstacle
from linsep.questions.network.certificate import Network, NoNetwork, core_bound
from linsep.questions.network.construction import constructed
from linsep.questions.network.layers import Layers, tidied
from linsep.questions.network.view import View
from linsep.runtime.limits import share_of_time
from linsep.runtime.progress import report
from linsep.solve.data.points import Points

_SEARCHED_UNITS = 8  # Z3 does not finish with more
_TIDIED_UNITS = 16
_TABLE_INPUTS = 9  # up to so many, the clauses of all rows are few enough
_FACE_ROWS = 64  # the first rows of a larger table often rule a size out, with a shorter proof


def smallest_network(
    function: Function, convention: Convention, found: Unit | Core, *, skip: bool
) -> Network:
    """The smallest network found in the time allowed, given the function's certificate."""
    if isinstance(found, Unit):
        return Network((), found, skip, 0)
    view = View(function)
    search = _Search(view.points, skip=skip)
    with suppress(Undecided), share_of_time(0.4):
        search.from_below()
    with suppress(Undecided), share_of_time(0.6):
        search.from_above()
    best = search.best
    if len(best.hidden) <= _TIDIED_UNITS:
        with suppress(Undecided), share_of_time(0.5):
            best = tidied(view.points, best, skip=skip)
    proof: NoNetwork | None = None
    # Each proof costs many times as much as the one before, so those are a cheap fallback.
    with suppress(Undecided), share_of_time(0.95):
        for failed in search.ruled_out:
            report(f"proving that {counted(failed.units, 'hidden unit')} cannot do")
            proof = failed.proof(view.rows(failed.points))
    hidden, output = view.layers(best, convention, skip=skip)
    bound = proof.units + 1 if proof else core_bound(skip)
    return Network(tuple(hidden), output, skip, bound, proof, view.bipolar)


class _Search:
    def __init__(self, points: Points, *, skip: bool) -> None:
        self._points, self._skip = points, skip
        with share_of_time(0.5):
            self.best = constructed(points, skip=skip)
        self.ruled_out: list[ClauseSearch] = []  # in rising order of size

    @property
    def _open_sizes(self) -> range:
        least = self.ruled_out[-1].units + 1 if self.ruled_out else core_bound(self._skip)
        return range(least, min(len(self.best.hidden), _SEARCHED_UNITS + 1))

    def from_below(self) -> None:
        while self._open_sizes:
            self._try(self._open_sizes[0])

    def from_above(self) -> None:
        while self._open_sizes:
            self._try(self._open_sizes[-1])

    def _try(self, units: int) -> None:
        report(f"trying {counted(units, 'hidden unit')}; the best has {len(self.best.hidden)}")
        outcome = self._outcome(units)
        if isinstance(outcome, Layers):
            self.best = outcome
        else:
            self.ruled_out.append(outcome)

    def _outcome(self, units: int) -> Layers | ClauseSearch:
        points, skip = self._points, self._skip
        if points.boolean and len(points) > _FACE_ROWS:
            face = points.only(np.arange(_FACE_ROWS))
            if (
                _is_small_table(face)
                and not (part := ClauseSearch(face, units, skip=skip)).network()
            ):
                return part
        if _is_small_table(points):
            whole = ClauseSearch(points, units, skip=skip)
            return whole.network() or whole
        found = network_or_obstacle(points, units, skip=skip)
        return found if isinstance(found, Layers) else ClauseSearch(found, units, skip=skip)


def _is_small_table(points: Points) -> bool:
    return points.boolean and int(np.ptp(points.x, axis=0).sum()) <= _TABLE_INPUTS
