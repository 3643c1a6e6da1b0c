"""The result of `network`, and the public function."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from linsep.answers.contract import unit_outputs
from linsep.answers.reading import SEARCH_SECONDS, Reading, checked_convention
from linsep.answers.runner import Question, run
from linsep.errors import InputError, Undecided, offers_calls, one_of, spelled, switch
from linsep.inequalities import fires
from linsep.model.answers import Convention, ConventionName, Core, Unit
from linsep.model.documents import exact_scores
from linsep.model.functions import Sample
from linsep.present.blocks import WriteUp
from linsep.present.plots.canvas import Picture, Views
from linsep.present.plots.networks import network_picture, network_views
from linsep.questions.check.answer import FollowUp, Result, follow_up
from linsep.questions.network.combine import smallest_combinations
from linsep.questions.network.layers import Combination, Combine, Network, network_from_json
from linsep.questions.network.present import (
    combination_proof,
    combination_report,
    gate_names,
    network_proof,
    network_report,
)
from linsep.questions.network.search import smallest_networks
from linsep.readers.options import LazyFunction


@dataclass(frozen=True, repr=False)
class NetworkResult(FollowUp[Network]):
    """The `layers` of the smallest network found, and a `lower_bound` on the hidden units.

    It is `finished` when `hidden` equals `lower_bound`, or when a row is `enclosed`.
    """

    question = "network"
    _found_from_json = staticmethod(network_from_json)

    @property
    def lower_bound(self) -> int | None:
        return self.found.lower_bound if self.found and not self.enclosed else None

    @property
    def hidden(self) -> int | None:
        """The number of hidden units, or None if no network was found."""
        return len(self.found.hidden) if self.found and self.found.layers else None

    @property
    def combine(self) -> Combine | None:
        return self.found.combine if isinstance(self.found, Combination) else None

    @property
    def enclosed(self) -> Core | None:
        """With `combine`: shows a row in the other class's convex hull, so no network exists."""
        return self.found.enclosed if isinstance(self.found, Combination) else None

    @property
    def layers(self) -> tuple[tuple[Unit, ...], ...]:
        """The hidden units, unless there are none, and then the output unit."""
        return self.found.layers if self.found else ()

    @property
    def bipolar(self) -> bool:
        """Whether a hidden unit that does not fire gives −1, in place of 0."""
        return bool(self.found and self.found.bipolar)

    @property
    def skip(self) -> bool:
        return bool(self.found and self.found.skip)

    @property
    def finished(self) -> bool:
        found = self.found
        if found is None or self.enclosed:
            return found is not None
        return self.hidden == found.lower_bound <= found.proved_bound

    @property
    def _network(self) -> Network:
        found = self._certified
        if self.enclosed:
            raise InputError(f"No {str(self.combine).upper()} of units computes {self.name}.")
        if not found.layers:
            raise Undecided(f"No network was found for {self.name}, only a bound on its units.")
        return found

    def _outputs(self, rows: Sample) -> Sequence[int]:
        network, convention = self._network, self._convention
        count, off = len(network.hidden), -1 if network.bipolar else 0
        votes, direct = network.output.weights[:count], network.output.weights[count:]
        scores, one = exact_scores(rows, direct or [0] * len(rows.inputs), network.output.bias)
        for unit, vote in zip(network.hidden, votes, strict=True):
            fired = unit_outputs(rows, unit.weights, unit.bias, convention)
            values = (1 if on else off for on in fired)
            scores = [s + vote * one * value for s, value in zip(scores, values, strict=True)]
        return [int(fires(score, convention)) for score in scores]

    def _findings(self) -> dict[str, object]:
        return {"count of hidden units": self.hidden}

    def __str__(self) -> str:
        found = self.found
        if isinstance(found, Combination):
            return combination_report(self.function, self._convention, found)
        return (
            network_report(self.function, self._convention, found) if found else super().__str__()
        )

    def _write_up(self) -> WriteUp:
        if isinstance(self.found, Combination):
            return combination_proof(self.function, self._convention, self.certificate, self.found)
        return network_proof(self.function, self._convention, self.certificate, self._certified)

    def _picture(self) -> Picture | None:
        if not self._certified.layers:
            return None
        gates = gate_names(self.function, self._certified, self._convention)
        return network_picture(self.function, self._convention, self._certified, gates)

    def _views(self) -> Views:
        return network_views(self.function, self._convention, self._network, signed=self.bipolar)

    def _theorem(self, prover: str) -> str:
        from linsep.questions.network.theorem import network_theorem  # loads the provers

        found = self._certified
        return network_theorem(prover, self.function, self._convention, self.certificate, found)

    def _unproved(self, prover: str) -> str:
        from linsep.questions.network.theorem import unproved  # loads the provers

        return unproved(prover, self.function, self._certified)


def asking(
    convention: Convention, timeout: float | None, skip: bool, combine: Combine | None
) -> Callable[[LazyFunction], NetworkResult]:
    if skip and combine:
        raise InputError(
            f"An {combine.upper()} of the hidden units cannot see the inputs, so leave out "
            f"{spelled({'skip': True})}."
        )

    def search(checked: Result) -> Iterator[Network]:
        if combine:
            return smallest_combinations(checked.function, convention, checked.certificate, combine)
        return smallest_networks(checked.function, convention, checked.certificate, skip=skip)

    return partial(follow_up, NetworkResult, search, convention=convention, timeout=timeout)


@offers_calls
def network(
    function: Any,
    y: Any = None,
    *,
    skip: bool = False,
    combine: Combine | None = None,
    convention: ConventionName = "ge",
    timeout: float | None = SEARCH_SECONDS,
    **reading: Unpack[Reading],
) -> NetworkResult:
    """The network with the fewest hidden units. With `skip` its output sees the inputs too.

    After `timeout` seconds it is the smallest found so far, and `lower_bound` is below `hidden`.
    The bound is proved even after a time-out.

    With `combine` "and" or "or" the output is that gate, and a separable function has one hidden
    unit. Under "and" their number is a voting rule's dimension.

    >>> network("xor").hidden, network("xor", skip=True).hidden
    (2, 1)
    >>> network("parity:3", combine="and").hidden
    4
    """
    if combine is not None:
        one_of(combine, "combine=", ("and", "or"))
    ask = asking(checked_convention(convention), timeout, switch(skip, "skip"), combine)
    return run(Question(ask, timeout), function, y, reading)
