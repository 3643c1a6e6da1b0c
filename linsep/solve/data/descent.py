"""L-BFGS, from SciPy.

The wheels of SciPy and NumPy each bring a BLAS with its own threads. A descent calls the two in
turn, and their waiting threads then slow it up to tenfold. So SciPy's, which has little to do here,
gets one thread.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import scipy
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

from linsep.model.arrays import Array


@cache
def _scipys_own_blas() -> Any:
    libraries, home = ThreadpoolController(), str(Path(scipy.__file__).resolve().parent)
    paths = [library["filepath"] for library in libraries.info()]
    return libraries.select(filepath=[path for path in paths if path.startswith(home)])


def descend(
    loss: Callable[..., tuple[float, Array]],
    start: Array,
    arguments: tuple[Any, ...] = (),
    callback: Callable[..., None] | None = None,
    **options: float,
) -> Array:
    """Where the descent ends. `loss` gives its value and its gradient."""
    with _scipys_own_blas().limit(limits=1):
        found = minimize(
            loss, start, arguments, "L-BFGS-B", True, callback=callback, options=options
        )
    end: Array = found.x
    return end
