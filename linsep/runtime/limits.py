"""Limits on size that several layers share, the time limit that searches obey, and Ctrl-C."""

import _thread
import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real
from types import FrameType

from linsep.errors import InputError, Undecided

# Input past these is refused at once, before it can fill the memory.
MAX_TABLE_INPUTS = 26  # a set of rows then takes 8 MB
MAX_INPUTS = 100_000
MAX_OUTPUTS = 100_000
MAX_GATES = 1_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000_000
MAX_CELLS = 128_000_000  # of a sparse matrix, the values that it stores
MAX_DIGITS = 1_000
MAX_FILE_BYTES = 256 << 20

_GRACE_SECONDS = 30  # past the limit, since an answer that is not checked is lost

Deadline = tuple[float, float]  # the moment to stop, and the seconds that were allowed

# Each thread has its own.
_deadline: ContextVar[Deadline] = ContextVar("deadline", default=(math.inf, math.inf))


class TimeLimit:
    """A class and not a generator, since bulk work enters one for every function."""

    __slots__ = ("_deadline", "_token")

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline

    def __enter__(self) -> None:
        self._token = _deadline.set(self._deadline)

    def __exit__(self, *_: object) -> None:
        _deadline.reset(self._token)


def time_limit(seconds: float | None) -> TimeLimit:
    """Make `tick` raise inside the block after so many seconds. An outer limit still holds."""
    if seconds is None:
        seconds = math.inf
    if type(seconds) is not float and isinstance(seconds, Real) and not isinstance(seconds, bool):
        seconds = float(seconds)
    if type(seconds) is not float or not seconds > 0:
        raise InputError(
            f"--timeout (timeout=) must be a positive number of seconds, not {seconds!r:.40}."
        )
    return TimeLimit(min(_deadline.get(), (time.monotonic() + seconds, seconds)))


def share_of_time(part: float) -> TimeLimit:
    """A limit for one stage of a search, which leaves the rest of the time to the others."""
    return time_limit(max(seconds_left() * part, 1e-9))


def grace_period() -> TimeLimit:
    """A little more time, to pack up and check the best answer so far."""
    deadline, allowed = _deadline.get()
    return TimeLimit((max(deadline, time.monotonic() + _GRACE_SECONDS), allowed))


def current_deadline() -> Deadline:
    return _deadline.get()


def seconds_left() -> float:
    return _deadline.get()[0] - time.monotonic()


def out_of_time() -> Undecided:
    return Undecided(f"the time limit of {_deadline.get()[1]:g} s ran out")


def tick() -> None:
    """Raise `Undecided` once the time is up. Every long loop calls this."""
    if time.monotonic() > _deadline.get()[0]:
        raise out_of_time()


# Python drops a KeyboardInterrupt that is raised in a destructor, and ctypes turns one into an
# ArgumentError. Z3's bindings spend much of their time in both, so there it is sent again shortly.
_RETRY_SECONDS = 0.002


def _press_again() -> None:
    time.sleep(_RETRY_SECONDS)
    _thread.interrupt_main()


def _interrupt(number: int, frame: FrameType | None) -> None:
    while frame and not frame.f_globals.get("__name__", "").startswith("z3."):
        frame = frame.f_back
    if frame is None:
        raise KeyboardInterrupt
    # `threading` takes locks, which the interrupted code may hold.
    _thread.start_new_thread(_press_again, ())


@contextmanager
def dependable_ctrl_c() -> Iterator[None]:
    """Inside the block, Ctrl-C waits until Z3's bindings return. A program's own handler stays."""
    is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not is_usual or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
