"""One thread for the BLAS that the wheel of NumPy or of SciPy brings.

Between many small matrix products, its other threads only wait, and that slows a search up to
tenfold. A BLAS that was installed apart from the package is left as it is.
"""

import threading
from functools import cache
from pathlib import Path
from types import ModuleType

from threadpoolctl import ThreadpoolController


class _OneThread:
    """The limit is the whole process's. So the first user sets it, and the last lifts it."""

    def __init__(self, package: ModuleType) -> None:
        libraries, home = ThreadpoolController(), str(Path(str(package.__file__)).resolve().parent)
        paths = [library["filepath"] for library in libraries.info()]
        self._blas = libraries.select(filepath=[path for path in paths if path.startswith(home)])
        self._users = 0

    def __enter__(self) -> None:
        with _lock:
            if not self._users:
                self._limit = self._blas.limit(limits=1)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with _lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_lock = threading.Lock()
_limit_for = cache(_OneThread)


def one_thread(package: ModuleType) -> _OneThread:
    """A context manager. The package's BLAS must be loaded by now."""
    with _lock:  # two threads must not each make their own
        return _limit_for(package)
