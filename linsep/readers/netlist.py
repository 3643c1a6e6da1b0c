"""Putting the gates of a file in an order in which each follows what it uses."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from linsep.errors import InputError

Signal = TypeVar("Signal", bound=Hashable)


def in_order(
    uses: Mapping[Signal, Iterable[Signal]], looping: Callable[[Signal], InputError]
) -> list[Signal]:
    try:
        return [signal for signal in TopologicalSorter(uses).static_order() if signal in uses]
    except CycleError as error:
        raise looping(error.args[1][0]) from None
