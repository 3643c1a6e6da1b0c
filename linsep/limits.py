"""Limits on size that several layers share, and the time limit that every search obeys."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from linsep.errors import InputError, Undecided

MAX_TABLE_INPUTS = 26
MAX_INPUTS = 100_000
MAX_GATES = 1_000_000
MAX_DIGITS = 1_000
MAX_FILE_BYTES = 256 << 20

# The moment to stop and the seconds that were allowed. Each thread has its own.
_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(math.inf, math.inf))


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Make `tick` raise inside the block after so many seconds. An outer limit still holds."""
    if seconds is None:
        seconds = math.inf
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds > 0:
        raise InputError(f"The time limit must be a positive number of seconds, not {seconds!r}.")
    token = _deadline.set(min(_deadline.get(), (time.monotonic() + seconds, seconds)))
    try:
        yield
    finally:
        _deadline.reset(token)


@contextmanager
def no_time_limit() -> Iterator[None]:
    """Lift the limit, for the short work of packing up the best answer so far."""
    token = _deadline.set((math.inf, math.inf))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float:
    return _deadline.get()[0] - time.monotonic()


def out_of_time() -> Undecided:
    return Undecided(f"the time limit of {_deadline.get()[1]:g} s ran out")


def tick() -> None:
    """Raise `Undecided` once the time is up. Every long loop calls this."""
    if time.monotonic() > _deadline.get()[0]:
        raise out_of_time()
