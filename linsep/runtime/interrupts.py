"""Keeping Ctrl-C from being lost in Z3's bindings.

Python drops a KeyboardInterrupt that is raised in a destructor, and ctypes turns one into an
ArgumentError. Z3's bindings spend much of their time in both.
"""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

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
    in_main = threading.current_thread() is threading.main_thread()
    if not in_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
